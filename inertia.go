package sinew

import (
	"slices"
	"sync"

	"github.com/sinew/sinew/internal/cpu"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/mix"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// An inertia is the offsets of a character's inertialization. Its time is kept among the
// plays; see mix.InertiaLayer. Its memory stays with the character, for the next one.
type inertia struct {
	offsets frame.Offsets
	at      frame.Span
	serial  uint64  // Counts the changes of the offsets, which no cache may outlive.
	stored  uint64  // The serial of those in the span.
	change  *change // Nil unless the inertialization began since the last Update.
	listed  bool    // It is in Service.inertializing.
}

// A change is an inertialization that has just begun. The old motion is measured at once. The new one is
// whatever plays when the frame is evaluated, so the offsets wait until then, or until a forecast needs them.
type change struct {
	from cpu.Motion

	mu      sync.Mutex        // Calls that only ask may run at the same time.
	patched []posemath.Moving // The joints of from, with the released ones as they were drawn.
	// What the offsets were last worked out for.
	measured bool
	plays    []frame.Play
	shape    uint32
	released []frame.Override
}

// A measurement is the scratch memory for working out offsets.
type measurement struct {
	moments  cpu.Moments
	to       cpu.Motion
	released []frame.Override
	merged   []frame.Override
	joints   []posemath.Offset
	morphs   []posemath.MorphOffset
}

var (
	spareChanges      = sync.Pool{New: func() any { return new(change) }}
	spareMeasurements = sync.Pool{New: func() any { return new(measurement) }}
)

// velocityStep is the time over which velocities are measured: 1 ms, in ticks.
const velocityStep = frame.TicksPerSecond / 1000

// inertialize starts the inertialization that a request asks for, and leaves the request a cut.
func (c *character) inertialize(m *mix.Mixer, r *mix.Request) {
	in := c.ownInertia()
	if in.change == nil || m.Inertia() == nil {
		in.endChange()
		begun := c.newChange()
		c.measureShown(&begun.from)
		in.change = begun
	}
	in.change.measured = false
	m.Inertialize(r.Layer, r.Fade)
	r.Fade = 0
}

func (c *character) newChange() *change {
	begun, _ := spareChanges.Get().(*change)
	begun.measured, begun.released = false, begun.released[:0]
	if in := c.extras.inertia; !in.listed {
		s := c.rig.service
		s.inertializing, in.listed = append(s.inertializing, c.handle()), true
	}
	return begun
}

// joints returns the old motion that the offsets were last worked out from.
func (c *change) joints() []posemath.Moving {
	if len(c.released) > 0 {
		return c.patched
	}
	return c.from.Joints
}

func (c *character) ownInertia() *inertia {
	e := c.extra()
	if e.inertia == nil {
		e.inertia = &inertia{}
	}
	return e.inertia
}

// measureShown gives the motion that the character has now, but for its overrides.
func (c *character) measureShown(dst *cpu.Motion) {
	if c.extras.uploaded != nil {
		c.measureUploaded(dst)
		return
	}
	scratch, _ := spareMeasurements.Get().(*measurement)
	c.setMoments(&scratch.moments)
	scratch.moments.Offsets = c.offsets(c.tables().Clock)
	c.rig.service.host.Measure(dst, c.rig.tables, &scratch.moments)
	scratch.moments.Offsets = nil
	spareMeasurements.Put(scratch)
}

// setMoments gives the character's plays now and over the next two steps, as if it were not stopped.
func (c *character) setMoments(moments *cpu.Moments) {
	m := c.mixer()
	moments.Step, moments.Shape = float32(velocityStep)/frame.TicksPerSecond, c.extras.shape.address()
	for i := range moments.Plays {
		moments.Plays[i], _ = c.encodeMixer(moments.Plays[i][:0], &m)
		freeze(moments.Plays[i], m.Clock)
		m.Clock += m.Ticks(velocityStep)
	}
}

func freeze(plays []frame.Play, clock uint64) {
	for i := range plays {
		plays[i].Freeze(clock)
	}
}

// offsets returns those of the inertialization that runs at a clock, or nil. It only asks.
func (c *character) offsets(clock uint64) frame.Offsets {
	if m := c.mixerAt(clock); m.Inertia() == nil {
		return nil
	}
	return c.lastOffsets()
}

// lastOffsets is offsets for as long as the character has the inertialization's play, which a pose that lags may still need.
func (c *character) lastOffsets() frame.Offsets {
	if last := len(c.plays) - 1; last < 0 || c.plays[last].Layer != mix.InertiaLayer {
		return nil
	}
	in := c.extras.inertia
	if in.change != nil {
		c.workOutOffsets(in)
	}
	return in.offsets
}

// workOutOffsets brings the offsets of a change up to date.
func (c *character) workOutOffsets(in *inertia) {
	change := in.change
	change.mu.Lock()
	defer change.mu.Unlock()
	scratch, _ := spareMeasurements.Get().(*measurement)
	defer spareMeasurements.Put(scratch)

	m, moments := c.mixer(), &scratch.moments
	running := m.Inertia()
	if running == nil {
		return
	}
	moments.Plays[0], _ = c.encodeMixer(moments.Plays[0][:0], &m)
	plays, shape := withoutInertia(moments.Plays[0]), c.extras.shape.address()
	scratch.released = c.appendReleased(scratch.released[:0], change.released, &scratch.merged)
	if change.measured && shape == change.shape && slices.Equal(plays, change.plays) && slices.Equal(scratch.released, change.released) {
		return
	}
	change.measured, change.shape = true, shape
	change.plays, change.released = append(change.plays[:0], plays...), append(change.released[:0], scratch.released...)

	c.setMoments(moments)
	for i, plays := range moments.Plays {
		moments.Plays[i] = withoutInertia(plays)
	}
	c.rig.service.host.Measure(&scratch.to, c.rig.tables, moments)
	if len(change.released) > 0 {
		change.patched = append(change.patched[:0], change.from.Joints...)
		c.measureReleased(change.patched, change.released)
	}
	scratch.subtract(change.joints(), change.from.Morphs, float32(m.Seconds(running.Fade(m.Clock).Left)))
	in.set(scratch.joints, scratch.morphs)
}

func withoutInertia(plays []frame.Play) []frame.Play {
	if frame.InertialPlay(plays) != nil {
		return plays[:len(plays)-1]
	}
	return plays
}

// subtract sets the offsets from an old motion to the new one, which last some seconds.
func (m *measurement) subtract(joints []posemath.Moving, morphs []posemath.MovingWeight, seconds float32) {
	m.joints, m.morphs = slices.Grow(m.joints[:0], len(joints))[:len(joints)], slices.Grow(m.morphs[:0], len(morphs))[:len(morphs)]
	for j := range joints {
		m.joints[j].Between(&joints[j], &m.to.Joints[j], seconds)
	}
	for i := range morphs {
		m.morphs[i].Between(morphs[i], m.to.Morphs[i], seconds)
	}
}

func (in *inertia) set(joints []posemath.Offset, morphs []posemath.MorphOffset) {
	in.offsets.Set(joints, morphs)
	in.serial++
}

// endChange makes the offsets final.
func (in *inertia) endChange() {
	if in != nil && in.change != nil {
		spareChanges.Put(in.change)
		in.change = nil
	}
}

// finishChanges works out, on the workers, the offsets of the inertializations that have begun. The clock must not have moved since.
func (s *Service) finishChanges() {
	const grain = 8
	if len(s.inertializing) == 0 {
		return
	}
	if s.finishJob == nil {
		s.finishJob = func(_, from, to int) {
			for _, h := range s.inertializing[from:to] {
				if c := h.lookUp(); c != nil {
					c.lastOffsets()
				}
			}
		}
	}
	s.pool.For(len(s.inertializing), grain, s.finishJob)
	for _, h := range s.inertializing {
		if c := h.lookUp(); c != nil {
			c.extras.inertia.endChange()
			c.extras.inertia.listed = false
		}
	}
	s.inertializing = s.inertializing[:0]
}

// storePlays puts encoded plays in the heaps, with the offsets of an inertial one. An error changes nothing.
func (c *character) storePlays(plays []frame.Play) error {
	t, play := c.tables(), frame.InertialPlay(plays)
	if play == nil {
		return t.Plays.Replace(&c.playsAt, plays)
	}
	in := c.extras.inertia
	offsets, span, err := in.offsets, in.at, error(nil)
	if size := len(offsets) + frame.OffsetsPadding; size > int(span.Len) {
		span, err = t.Bones.Alloc(size)
	}
	if err != nil {
		return err
	}
	play.Mask = frame.OffsetsIn(span)
	err = t.Plays.Replace(&c.playsAt, plays)
	switch {
	case span == in.at:
	case err != nil:
		t.Bones.Release(span)
	default:
		t.Bones.Release(in.at)
		in.at, in.stored = span, 0
	}
	if err == nil && in.stored != in.serial {
		copy(t.Bones.Edit(frame.Span{At: play.Mask, Len: uint32(len(offsets))}), offsets)
		in.stored = in.serial
	}
	return err
}

// reserveOffsets is reserve for some offsets.
func (c *character) reserveOffsets(r *frame.Reservation, vectors int) error {
	if vectors == 0 {
		return nil
	}
	in := c.ownInertia()
	in.stored = 0 // A span that moves loses its contents.
	return c.tables().Bones.Reserve(r, &in.at, vectors+frame.OffsetsPadding)
}

// finalOffsets ends any change, and returns the offsets or nil.
func (c *character) finalOffsets() frame.Offsets {
	offsets := c.lastOffsets()
	if c.extras != nil {
		c.extras.inertia.endChange()
	}
	return offsets
}

// carryOffsets moves the offsets to the rig's new skeleton, which back matches to the old one.
func (c *character) carryOffsets(old frame.Offsets, back skeleton.Match) {
	joints, morphs := make([]posemath.Offset, len(back.Joints)), make([]posemath.MorphOffset, len(back.Morphs))
	for j, from := range back.Joints {
		if from >= 0 {
			joints[j] = old.Joint(from)
		}
	}
	for m, from := range back.Morphs {
		if from >= 0 {
			morphs[m] = old.Morph(from)
		}
	}
	c.extras.inertia.set(joints, morphs)
}
