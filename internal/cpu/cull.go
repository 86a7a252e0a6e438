package cpu

import (
	"time"

	"github.com/sinew/sinew/internal/frame"
)

// cull decides who is evaluated, and returns how long that took.
func (e *Evaluator) cull() time.Duration {
	t := e.host.tables
	if t.Options&frame.Culling == 0 {
		e.sights = nil
		return 0
	}
	start := time.Now()
	if len(e.sights) != t.Slots() {
		sights := make([]frame.Sight, t.Slots())
		copy(sights, e.sights)
		e.sights = sights
	}
	e.live = t.Cull(e.sights, e.live)
	return time.Since(start)
}

func (e *Evaluator) sight(slot uint32) frame.Sight {
	if e.sights != nil {
		return e.sights[slot]
	}
	t := e.host.tables
	return t.Records.Data[slot].PlainSight(slot, t.Frame)
}

// Sights returns those of every slot in use, or nil after a frame without Culling.
func (e *Evaluator) Sights() []frame.Sight {
	return e.sights[:min(len(e.sights), e.host.tables.Records.End())]
}

// ReadSight implements [frame.Evaluator].
func (e *Evaluator) ReadSight(slot uint32) (frame.Sight, error) { return e.sights[slot], nil }

// findSeen is findDue for a frame with Culling. It returns how many are posed.
func (e *Evaluator) findSeen() (count int) {
	t := e.host.tables
	e.composed, e.wanted = e.composed[:0], e.wanted[:0]
	for _, slot := range e.live {
		sight := e.sights[slot]
		if sight&frame.Posed == 0 {
			continue
		}
		count++
		record := &t.Records.Data[slot]
		age, sampling := record.Age(slot, t.Frame), 1+t.Rigs.ByID[record.RigID].Sampling(sight.Level())
		if record.Uploaded != 0 || age == 0 && sampling == 0 {
			e.queue(record, slot)
		} else {
			e.postpone(int(age)*samplings+sampling, slot)
		}
	}
	return count
}

// postpone keeps a slot for the batch of its kind: the frames since its record was due, times samplings, plus its sampling.
func (e *Evaluator) postpone(kind int, slot uint32) {
	for len(e.unusual) <= kind {
		e.unusual = append(e.unusual, nil)
	}
	e.unusual[kind] = append(e.unusual[kind], slot)
}

func (e *Evaluator) poseUnusual() {
	t := e.host.tables
	for kind, slots := range e.unusual {
		if len(slots) == 0 {
			continue
		}
		for _, slot := range slots {
			e.batch.add(t.Records.Data[slot].RigID, slot)
		}
		e.batch.runAt(toPalettes, t.ClockOf(t.Frame-uint32(kind/samplings)), kind%samplings)
		e.unusual[kind] = slots[:0]
	}
}
