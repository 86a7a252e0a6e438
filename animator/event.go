package animator

import (
	"cmp"
	"math"
	"slices"

	"github.com/sinew/sinew"
)

// An Event is a marked moment of a clip that an update went past, or a change of state.
type Event struct {
	Name string
	Clip *sinew.Clip // Nil for a change of state.
	// Age is how many of the character's seconds before the end of the update it happened.
	Age float64
	// Weight is how much the clips that have the event showed, from 0 to 1, masks
	// aside. An [End] has that of its [Begin], and a change of state has 1.
	Weight float32
	Layer  sinew.Layer

	Kind      EventKind
	FadingOut bool   // Its State has been left.
	State     string // The state, the sub-state machine or the shot that it comes from.
	// Text and Number are its payload.
	Text   string
	Number float64
}

// An EventKind is what an event marks. More kinds may be added.
type EventKind uint8

// The kinds of event.
const (
	Moment       EventKind = iota // A clip's event of no length.
	Begin                         // One with a length has begun, in whichever direction the clip plays.
	End                           // It is over, or its clip no longer plays. Every Begin gets one.
	StateEntered                  // A state's OnEnter.
	StateLeft                     // A state's OnLeave.
)

// An origin is what a track's events come from.
type origin struct {
	layer             *layer
	state             *state
	fadingOut, silent bool
}

// origin returns that of one of the machine's own tracks, which through a transition in step may be the old state's.
func (m *machine) origin(t *track) origin {
	if t.targetWeight == 0 && m.fading > 0 {
		return origin{layer: m.layer, state: m.history.source, fadingOut: true}
	}
	return origin{layer: m.layer, state: m.state}
}

func (o origin) skips(mark *eventMark) bool {
	return o.silent || o.fadingOut && (mark.SkipFadingOut || o.state.skipFadingOut) || mark.footfall && !o.layer.movesFeet
}

func (o origin) event(mark *eventMark, p *stateClip, age float64) Event {
	return Event{Name: mark.Name, Clip: p.clip, Age: age, Layer: o.layer.id, State: o.state.name, FadingOut: o.fadingOut, Text: mark.Text, Number: mark.Number}
}

// announce adds the events of a change of state: those of the states and machines that are
// left, innermost first, and then of those that are entered. Either state may be nil.
func (s *step) announce(l *layer, from, to *state) {
	shared := from // The innermost machine that the layer stays in.
	if shared != nil {
		shared = shared.parent
	}
	for shared != nil && !to.within(shared) {
		shared = shared.parent
	}
	for ; from != shared; from = from.parent {
		if from.onLeave != "" {
			s.events = append(s.events, Event{Name: from.onLeave, Age: s.dt - s.elapsed, Weight: 1, Layer: l.id, Kind: StateLeft, State: from.name, FadingOut: true})
		}
	}
	first := len(s.events)
	for ; to != shared; to = to.parent {
		if to.onEnter != "" {
			s.events = append(s.events, Event{Name: to.onEnter, Age: s.dt - s.elapsed, Weight: 1, Layer: l.id, Kind: StateEntered, State: to.name})
		}
	}
	slices.Reverse(s.events[first:])
}

// Events returns those of the last update, layer by layer and oldest first. The next update reuses the slice.
//
// An event fires once for each pass, in either direction and for any size of
// step. Where clips in step have one of the same name and text at about the same phase,
// as a walk and a run have footsteps, it fires once for them all.
func (a *Animator) Events() []Event {
	if a.pace.Skipping() {
		return nil
	}
	return a.events
}

// mostEvents bounds those of one layer in one update, which only an absurd speed or step reaches.
const mostEvents = 1 << 16

// fire adds the events on the way to a position. One at either end of the clip
// fires in the pass that it belongs to: on arriving at that end, or on leaving the other.
func (t *track) fire(s *step, o origin, to, seconds float64, atStart bool) {
	if to == t.position || s.weight == 0 {
		return
	}
	from, backwards := t.position, to < t.position
	if backwards {
		from, to = -from, -to
	}
	start := from + slack
	if atStart && math.Abs(from-math.Round(from)) > 2*slack { // An event right where a state starts has not fired yet.
		start = from - slack
	}
	for i := range t.stateClip.eventMarks {
		eventMark := &t.stateClip.eventMarks[i]
		if o.skips(eventMark) {
			continue
		}
		at := eventMark.at
		if backwards {
			at = 1 - at
		}
		if at < 2*slack {
			at = 2 * slack
		}
		pass, last := math.Floor(start-at)+1, math.Floor(to+slack-at)
		for ; pass <= last && s.fired < mostEvents; pass, s.fired = pass+1, s.fired+1 {
			// Until finishEvents, ages count back from the end of the slice. They are not clamped, to keep their order.
			age := seconds * (to - (pass + at)) / (to - from)
			s.events = append(s.events, o.event(eventMark, t.stateClip, age))
		}
	}
}

// untilEvent returns some seconds in which the track will fire nothing.
func (t *track) untilEvent() float64 {
	cycles := math.MaxFloat64
	for i := range t.stateClip.eventMarks {
		ahead := t.stateClip.eventMarks[i].at - t.position
		if t.rate < 0 {
			ahead = -ahead
		}
		ahead += 4 * slack // One that is only just behind may be yet to fire.
		cycles = lesser(cycles, ahead-math.Floor(ahead)-8*slack)
	}
	return lesser(cycles, t.untilSpanEdge()-4*slack) / math.Abs(t.rate)
}

// A recentEvent is the last of its name, which other clips of the sync group should not repeat.
type recentEvent struct {
	name, text  string
	clip        *sinew.Clip
	phasePlayed float64
}

// sameEventWithin is how far apart in phase two clips' events can be, and be one.
const sameEventWithin = 0.3

// finishEvents merges and weighs the events, from the first on, that a group's tracks have fired in a slice.
func (v *syncGroup) finishEvents(s *step, first int, change, seconds float64, share float32) {
	v.phasePlayed += math.Abs(change)
	if first < len(s.events) {
		v.mergeEvents(s, first, math.Abs(change), seconds, share)
	}
}

func (v *syncGroup) mergeEvents(s *step, first int, played, seconds float64, share float32) {
	slices.SortStableFunc(s.events[first:], oldestFirst)
	kept := s.events[:first]
	for _, event := range s.events[first:] {
		if v.repeats(recentEvent{event.Name, event.Text, event.Clip, v.phasePlayed - played*event.Age/seconds}) {
			continue
		}
		for i := range v.tracks {
			if v.tracks[i].stateClip.has(&event) {
				event.Weight += v.tracks[i].weight * share * s.weight
			}
		}
		event.Age = max(0, clamp(event.Age, 0, seconds)+(s.dt-(s.elapsed+seconds)))
		kept = append(kept, event)
	}
	s.events = kept
}

func oldestFirst(a, b Event) int { return cmp.Compare(b.Age, a.Age) }

// repeats reports whether another clip has just fired an event, and otherwise notes that this one has.
func (v *syncGroup) repeats(e recentEvent) bool {
	v.recentEvents = slices.DeleteFunc(v.recentEvents, func(old recentEvent) bool {
		return e.phasePlayed-old.phasePlayed >= sameEventWithin || old.name == e.name && old.text == e.text && old.clip == e.clip
	})
	if slices.ContainsFunc(v.recentEvents, func(old recentEvent) bool { return old.name == e.name && old.text == e.text }) {
		return true
	}
	v.recentEvents = append(v.recentEvents, e)
	return false
}
