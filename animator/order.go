package animator

import (
	"fmt"
	"math"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/frame"
)

// An order is a call on the character that waits for Publish.
type order struct {
	part          *part
	seconds       float64 // The clip's time, or the fade's.
	speed, weight float32
	kind          orderKind
	layer         sinew.Layer
	inPose, eased bool
}

type orderKind uint8

const (
	weighClip orderKind = iota
	timeClip            // It sets the weight too.
	dropClip
	stopLayer
	weighLayer
)

func (o *order) carryOut(character sinew.Character, prop sinew.PropID) {
	on := sinew.On(o.layer)
	switch {
	case o.kind == weighLayer:
		character.SetLayerWeight(o.layer, o.weight)
	case o.kind == stopLayer && o.eased:
		character.Stop(on, sinew.EasedFade(o.seconds))
	case o.kind == stopLayer:
		character.Stop(on, sinew.Fade(o.seconds))
	case o.kind == dropClip:
		character.Drop(o.clip(), on)
	case o.kind == weighClip:
		character.Blend(o.clip(), o.weight, on)
	default:
		stretch := 1.0 // A prop's variant is played at the same phase, whatever its length.
		if shown := o.clip().Variant(prop); shown != o.clip() && o.clip().Duration() > 0 {
			stretch = shown.Duration() / o.clip().Duration()
		}
		options := [...]sinew.Option{on, sinew.At(stretch * o.seconds), sinew.Speed(stretch * float64(o.speed)), sinew.Loop(), sinew.Reference(o.part.reference, 0)}
		if o.part.once {
			options[3] = sinew.Once()
		} else if o.part.pingPong {
			options[3] = sinew.PingPong()
		}
		if o.part.reference == nil {
			character.Blend(o.clip(), o.weight, options[:4]...)
		} else {
			character.Blend(o.clip(), o.weight, options[:]...)
		}
	}
}

func (o *order) clip() *sinew.Clip {
	if o.inPose {
		return o.part.clip
	}
	return o.part.inPlace
}

// mostDrift is how far, in seconds, a clip in the service may stray before it is put right.
const mostDrift = 2e-5

// checkClips reports a clip of the machine's that has been removed from the rig, and returns whether none has.
func (m *machine) checkClips(a *Animator) bool {
	for i := range m.tracks {
		if p := m.tracks[i].part; !p.inPlace.Alive() {
			a.report("Update", fmt.Errorf("clip %q was removed from the rig, so compile the graph again: %w", p.name, sinew.ErrStale))
			return false
		}
	}
	return true
}

// tell orders whatever the service needs to show the end of a step, given that its own clocks run on.
func (m *machine) tell(a *Animator, dt float64) {
	if weight := m.weight(a); weight != m.toldWeight {
		a.orders, m.toldWeight = append(a.orders, order{kind: weighLayer, layer: m.layer.id, weight: weight}), weight
	}
	ticked := math.Floor(dt*frame.TicksPerSecond+0.5) * (1.0 / frame.TicksPerSecond)
	for i := range m.tracks {
		t := &m.tracks[i]
		t.toldPosition = t.part.limit(t.toldPosition + t.toldRate*ticked)
		switch {
		case t.toldWeight < 0 || a.newProp || math.Abs(t.toldPosition-t.position)*t.part.length > mostDrift:
			t.retime(a, m.layer, ticked)
		case t.weight != t.toldWeight:
			a.orders = append(a.orders, order{kind: weighClip, layer: m.layer.id, part: t.part, inPose: a.inPose, weight: t.weight})
			t.toldWeight = t.weight
		}
	}
}

// retime orders the time and speed that bring a clip to the track's position in some seconds.
func (t *track) retime(a *Animator, l *layer, seconds float64) {
	p, rate := t.part, t.rate
	start := t.position - rate*seconds
	if !p.once {
		start -= math.Floor(start)
	} else if limited := p.limit(start); limited != start { // It began during the step.
		start, rate = limited, (t.position-limited)/seconds
	}
	speed := float32(rate * p.length)
	a.orders = append(a.orders, order{
		kind: timeClip, layer: l.id, part: p, inPose: a.inPose, weight: t.weight, seconds: start * p.length, speed: speed,
	})
	t.toldWeight, t.toldPosition, t.toldRate = t.weight, t.position, float64(speed)/p.length
}

// handOver brings the tracks up to date in the service, which is about to play them out alone.
func (m *machine) handOver(s *step) {
	for i := range m.tracks {
		m.tracks[i].retime(s.Animator, m.layer, s.elapsed)
	}
}

func (m *machine) stop(a *Animator, seconds float64, eased bool) {
	a.orders = append(a.orders, order{kind: stopLayer, layer: m.layer.id, seconds: min(seconds, longestStep), eased: eased})
}

// withdraw takes every track out of the service, until it is next told.
func (m *machine) withdraw(a *Animator) {
	for i := range m.tracks {
		m.tracks[i].withdraw(a, m.layer)
	}
}

func (t *track) withdraw(a *Animator, l *layer) {
	if t.toldWeight >= 0 {
		a.orders = append(a.orders, order{kind: dropClip, layer: l.id, part: t.part, inPose: a.inPose})
	}
	t.toldWeight = -1
}
