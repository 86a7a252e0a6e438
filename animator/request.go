package animator

import (
	"fmt"
	"math"
)

// A request is a call that takes effect at the start of the next update.
type request struct {
	kind    requestKind
	state   *state  // To enter, or the shot to play.
	section int     // Of that shot, or none.
	seconds float64 // A time, or a fade's length.
}

type requestKind uint8

const (
	seekRequest requestKind = iota
	advanceRequest
	enterRequest
	startRequest // The layer's first update is to choose an entry, and announce it.
	playShotRequest
	queueSectionRequest
	stopShotRequest
)

func (r request) changesState() bool { return r.kind == enterRequest || r.kind == playShotRequest }

func (m *machine) enqueue(r request) {
	m.editHistory().requests, m.hasRequests = append(m.editHistory().requests, r), true
}

// applyRequests carries out what the game has asked for since the last update.
func (m *machine) applyRequests(s *step) {
	for _, r := range m.history.requests {
		switch {
		case r.kind == startRequest:
			m.begin(s)
		case r.kind == playShotRequest:
			m.playShot(s, r.state, r.section)
		case r.kind == queueSectionRequest:
			if m.state == r.state {
				m.history.next = r.section
			}
		case r.kind == stopShotRequest:
			if m.state.shot != nil {
				m.endShot(s, r.seconds)
			}
		case m.state.shot != nil:
			m.applyUnderShot(s, r)
		default:
			m.apply(s, r)
		}
	}
	m.history.requests, m.hasRequests = m.history.requests[:0], false
}

// begin puts a layer in its first state.
func (m *machine) begin(s *step) {
	entry := m.entry(s, m.layer.start)
	m.useTriggers(s, entry.when)
	m.state, m.tracks = entry.to, m.tracks[:0]
	m.updateWeights(s.Animator)
	s.announce(m.layer, nil, m.state)
}

// apply carries out a call of Enter, Seek or AdvanceTo.
func (m *machine) apply(s *step, r request) {
	if r.kind == enterRequest {
		m.enter(s, &transition{route: m.entry(s, r.state), duration: r.seconds})
		return
	}
	if m.state.matcher != nil {
		s.report("Update", fmt.Errorf("state %q matches motion, so it has no time to seek or advance to", m.state.name))
		return
	}
	length := m.length(s.Animator)
	phase := m.state.style.limit(r.seconds / length)
	if r.kind == advanceRequest {
		m.advance(s, phase-m.phase, length)
		return
	}
	m.jump(phase)
	m.progress, m.checked, m.atStart, m.recentEvents = math.Abs(phase), math.Abs(phase), false, m.recentEvents[:0]
}

// advance plays some phase in no time. Length is the seconds that a unit of it would take.
func (m *machine) advance(s *step, change, length float64) {
	share, first := 1-m.held(0), len(s.events)
	// The move is given one second, so that its events can be put in order.
	for count, left := 1, 1.0; left > 0; count++ {
		for i := range m.tracks {
			t := &m.tracks[i]
			t.rate = change * t.stateClip.slope(stepAt(m.phase, change))
			if t.stateClip.free {
				t.rate = change * length / t.stateClip.length
			}
		}
		part := left
		if m.layer.hasSpans && count < mostSlices {
			m.updateSpans(s)
			part = m.syncGroup.withinSpans(left)
		}
		var blend blend
		warping := m.findWarp(s)
		m.moveTracks(s, &blend, change*part, part, share, shareOfRoot(m.group(), m.rootOwner(), share))
		if warping.warp != nil {
			warping.apply(s, &blend)
		}
		s.add(&blend, 0)
		left -= part
	}
	for i := first; i < len(s.events); i++ {
		s.events[i].Age = s.dt
	}
}
