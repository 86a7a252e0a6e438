package animator

import (
	"math"
	"slices"

	"github.com/sinew/sinew/internal/names"
)

// A span is an event with a length, from one place in a cycle to another.
//
// Spans do not fire as they are crossed. A step is cut at each of their edges, and there the
// spans that the tracks are in are compared with the events that are open. So however a
// clip starts, jumps or stops, each Begin gets one End.
type span struct {
	eventMark
	end  float64
	path []float64 // For warping; see measurePath.
}

// An openEvent has begun and not ended.
type openEvent struct {
	Event
	group int  // The sync group whose clips have it.
	found bool // Scratch: one of them is still in it.
}

// InEvent reports whether an event with a length has begun and not yet ended, on any layer.
// A name that no such event of the graph has is a bad call.
func (a *Animator) InEvent(event string) bool {
	for i := range a.machines {
		if h := a.machines[i].history; h != nil && slices.ContainsFunc(h.openEvents, func(open openEvent) bool { return open.Name == event }) {
			return true
		}
	}
	a.report("InEvent", a.graph.checkSpan(event))
	return false
}

func (g *Graph) checkSpan(name string) error {
	if slices.Contains(g.spanNames, name) {
		return nil
	}
	return names.Missing("event with a length", name, g.spanNames)
}

func (p *stateClip) hasSpan(name string) bool {
	return slices.ContainsFunc(p.spans, func(s span) bool { return s.Name == name })
}

// edgeMargin is how near, in cycles, a track must come to the edge of a span to count as past it.
const edgeMargin = 2 * slack

// cyclePlace returns the place in the cycle that a track is about to play.
func (t *track) cyclePlace() float64 {
	place := t.position + edgeMargin
	if t.rate < 0 {
		place = t.position - edgeMargin
	}
	if t.stateClip.once {
		return place
	}
	return place - math.Floor(place)
}

func (s *span) holds(place float64) bool { return place >= s.at && place < s.end }

// spanNamed returns the span of a name that a track is in, or nil.
func (t *track) spanNamed(name string) *span {
	for i := range t.stateClip.spans {
		if s := &t.stateClip.spans[i]; s.Name == name && s.holds(t.cyclePlace()) {
			return s
		}
	}
	return nil
}

// inSpan reports whether one of the state's own clips is in an event with a length.
func (m *machine) inSpan(name string) bool {
	for i := range m.tracks {
		if t := &m.tracks[i]; t.targetWeight > 0 && t.spanNamed(name) != nil {
			return true
		}
	}
	return false
}

// untilSpanEdge returns the cycles that a track will play before it enters or leaves a span.
func (t *track) untilSpanEdge() float64 {
	cycles := math.MaxFloat64
	for i := range t.stateClip.spans {
		for _, edge := range [...]float64{t.stateClip.spans[i].at, t.stateClip.spans[i].end} {
			distance := edge - t.position
			if t.rate < 0 {
				distance = -distance
			}
			cycles = lesser(cycles, t.stateClip.ahead(distance, edgeMargin))
		}
	}
	return cycles
}

// withinSpans returns how many of some seconds pass before a track comes to the edge of a span.
func (v *syncGroup) withinSpans(seconds float64) float64 {
	for i := range v.tracks {
		t := &v.tracks[i]
		if cycles := t.untilSpanEdge(); cycles+slack < math.Abs(t.rate)*seconds {
			seconds = cycles / math.Abs(t.rate)
		}
	}
	return seconds
}

// withinSpans does so for the fades too.
func (m *machine) withinSpans(seconds float64) float64 {
	for i := range m.fades() {
		seconds = m.history.fades[i].withinSpans(seconds)
	}
	return m.syncGroup.withinSpans(seconds)
}

// updateSpans ends the open events that no track is in any longer, and then begins those that are new.
func (m *machine) updateSpans(s *step) {
	h := m.editHistory()
	old := len(h.openEvents)
	for i := range h.openEvents {
		h.openEvents[i].found = false
	}
	if s.weight > 0 {
		for i := range h.fades {
			f := &h.fades[i]
			for j := range f.tracks {
				h.findSpans(&f.tracks[j], f.origin(m.layer), f.group, s.weight*f.Held(0), old)
			}
		}
		for i := range m.tracks {
			h.findSpans(&m.tracks[i], m.origin(&m.tracks[i]), h.group, s.weight*(1-m.held(0)), old)
		}
	}
	for i := range h.openEvents {
		open := &h.openEvents[i]
		if i < old && open.found {
			continue
		}
		event := open.Event
		event.Age = s.dt - s.elapsed
		if i < old {
			event.Kind, event.FadingOut = End, open.group != h.group || open.State != m.state.name
		}
		s.events = append(s.events, event)
	}
	h.openEvents = slices.DeleteFunc(h.openEvents, func(open openEvent) bool { return !open.found })
	h.sortOpenEvents()
}

// findSpans marks the open events that a track is in, and adds those that are not among the old ones.
func (h *history) findSpans(t *track, o origin, group int, share float32, old int) {
	for i := range t.stateClip.spans {
		span := &t.stateClip.spans[i]
		if !span.holds(t.cyclePlace()) || o.skips(&span.eventMark) {
			continue
		}
		at := slices.IndexFunc(h.openEvents, func(open openEvent) bool {
			return open.group == group && open.Name == span.Name && open.Text == span.Text && open.Number == span.Number
		})
		if at < 0 {
			at, h.openEvents = len(h.openEvents), append(h.openEvents, openEvent{Event: o.event(&span.eventMark, t.stateClip, 0), group: group})
			h.openEvents[at].Kind = Begin
		}
		h.openEvents[at].found = true
		if at >= old {
			h.openEvents[at].Weight += share * t.weight
		}
	}
}

// sortOpenEvents puts the oldest group's first, which is an order that a snapshot keeps.
func (h *history) sortOpenEvents() {
	slices.SortStableFunc(h.openEvents, func(a, b openEvent) int { return a.group - b.group })
}
