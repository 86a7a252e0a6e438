package animator

import (
	"fmt"
	"math"
	"slices"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/frame"
)

// A call is one on the character that waits for Publish.
type call struct {
	stateClip     *stateClip
	seconds       float64 // The clip's time, or the fade's.
	speed, weight float32
	kind          callKind
	layer         sinew.Layer
	inPose        bool
	fadeKind
}

type callKind uint8

const (
	setClipWeight callKind = iota
	setClipTime            // It sets the weight too.
	dropClip
	stopLayer
	setLayerWeight
)

func (o *call) apply(character sinew.Character, prop sinew.PropID) {
	on := sinew.On(o.layer)
	switch {
	case o.kind == setLayerWeight:
		character.SetLayerWeight(o.layer, o.weight)
	case o.kind == stopLayer && o.inertialize:
		character.Stop(on, sinew.Inertialize(o.seconds))
	case o.kind == stopLayer && o.eased:
		character.Stop(on, sinew.EasedFade(o.seconds))
	case o.kind == stopLayer:
		character.Stop(on, sinew.Fade(o.seconds))
	case o.kind == dropClip:
		character.Drop(o.clip(), on, sinew.Instance(o.stateClip.instance))
	case o.kind == setClipWeight && !o.stateClip.held:
		character.Blend(o.clip(), o.weight, on)
	default:
		o.retime(character, prop)
	}
}

func (o *call) retime(character sinew.Character, prop sinew.PropID) {
	p, seconds, speed, mode := o.stateClip, o.seconds, float64(o.speed), sinew.Loop()
	switch {
	case p.held:
		seconds, speed, mode = p.heldAt, 0, sinew.Once()
	case p.once:
		mode = sinew.Once()
	case p.pingPong:
		mode = sinew.PingPong()
	}
	stretch := 1.0 // A prop's variant is played at the same phase, whatever its length.
	if shown := o.clip().Variant(prop); shown != o.clip() && o.clip().Duration() > 0 {
		stretch = shown.Duration() / o.clip().Duration()
	}
	options := [...]sinew.Option{sinew.On(o.layer), sinew.At(stretch * seconds), sinew.Speed(stretch * speed), mode, sinew.Instance(p.instance), sinew.Reference(p.reference, p.referenceTime)}
	switch {
	case p.reference != nil:
		character.Blend(o.clip(), o.weight, options[:]...)
	case p.held:
		character.Blend(o.clip(), o.weight, options[:5]...)
	default:
		character.Blend(o.clip(), o.weight, options[:4]...)
	}
}

func (o *call) clip() *sinew.Clip {
	if o.inPose {
		return o.stateClip.clip
	}
	return o.stateClip.inPlace
}

// plays reports whether a play of the service's is a track.
func (t *track) plays(a *Animator, play *sinew.Playback) bool {
	sent := call{stateClip: t.stateClip, inPose: a.inPose}
	return sent.clip() == play.Clip && t.stateClip.instance == play.Instance
}

// displaced reports whether the service plays anything else on the layer than what was sent.
func (m *machine) displaced(a *Animator) bool {
	if slices.ContainsFunc(a.calls, func(c call) bool { return c.layer == m.layer.id }) || !a.character.Alive() {
		return false
	}
	missing := len(m.tracks)
	for play := range a.character.Playing() {
		if play.Layer != m.layer.id || play.Fading {
			continue
		}
		if !m.hasTrack(a, &play) {
			return true
		}
		missing--
	}
	return missing > 0
}

func (m *machine) hasTrack(a *Animator, play *sinew.Playback) bool {
	for i := range m.tracks {
		if m.tracks[i].plays(a, play) {
			return true
		}
	}
	return false
}

// mostDrift is how far, in seconds, a clip in the service may stray before it is put right.
const mostDrift = 2e-5

// checkClips reports a clip of the machine's that has been removed from the rig, and returns whether none has.
func (m *machine) checkClips(a *Animator) bool {
	for i := range m.tracks {
		if p := m.tracks[i].stateClip; !p.inPlace.Alive() {
			a.report("Update", fmt.Errorf("clip %q was removed from the rig, so compile the graph again: %w", p.name, sinew.ErrStale))
			return false
		}
	}
	return true
}

// send queues the calls that the service needs to show the end of a step, given that its own clocks run on.
func (m *machine) send(a *Animator, dt float64) {
	if weight := m.weight(a); weight != m.sentWeight {
		a.calls, m.sentWeight = append(a.calls, call{kind: setLayerWeight, layer: m.layer.id, weight: weight}), weight
	}
	ticked := math.Floor(dt*frame.TicksPerSecond+0.5) * (1.0 / frame.TicksPerSecond)
	for i := range m.tracks {
		t := &m.tracks[i]
		t.followService(ticked)
		switch {
		case t.sentWeight < 0 || a.propChanged || math.Abs(t.sentPosition-t.position)*t.stateClip.length > mostDrift:
			t.retime(a, m.layer, ticked)
		case t.weight != t.sentWeight:
			t.addCall(a, setClipWeight, m.layer)
			t.sentWeight = t.weight
		}
	}
}

// addCall queues a call about a track.
func (t *track) addCall(a *Animator, kind callKind, l *layer) *call {
	a.calls = append(a.calls, call{}) // Copying it in just after writing its parts would stall the processor.
	c := &a.calls[len(a.calls)-1]
	c.kind, c.layer, c.stateClip, c.inPose, c.weight = kind, l.id, t.stateClip, a.inPose, t.weight
	return c
}

// followService moves on the position that the service has.
func (t *track) followService(seconds float64) {
	t.sentPosition = t.stateClip.limit(t.sentPosition + t.sentRate*seconds)
}

// retime queues the time and speed that bring a clip to the track's position in some seconds.
func (t *track) retime(a *Animator, l *layer, seconds float64) {
	p, rate := t.stateClip, t.rate
	start := t.position - rate*seconds
	if !p.once {
		start -= math.Floor(start)
	} else if limited := p.limit(start); limited != start { // It began during the step.
		start, rate = limited, (t.position-limited)/seconds
	}
	speed := float32(rate * p.length)
	c := t.addCall(a, setClipTime, l)
	c.seconds, c.speed = start*p.length, speed
	t.sentWeight, t.sentPosition, t.sentRate = t.weight, t.position, float64(speed)/p.length
}

// handOver brings the tracks up to date in the service, which is about to play them out alone.
func (m *machine) handOver(s *step) {
	if s.displaced { // It plays out the game's clips instead.
		return
	}
	for i := range m.tracks {
		m.tracks[i].retime(s.Animator, m.layer, s.elapsed)
	}
}

func (m *machine) stop(a *Animator, seconds float64, kind fadeKind) {
	a.calls = append(a.calls, call{kind: stopLayer, layer: m.layer.id, seconds: min(seconds, longestStep), fadeKind: kind})
}

// unsend takes every track out of the service, until the next send.
func (m *machine) unsend(a *Animator) {
	for i := range m.tracks {
		m.tracks[i].unsend(a, m.layer)
	}
}

func (t *track) unsend(a *Animator, l *layer) {
	if t.sentWeight >= 0 {
		t.addCall(a, dropClip, l)
	}
	t.sentWeight = -1
}
