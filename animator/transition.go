package animator

import (
	"math"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/mix"
)

// A history is what a machine needs only once it has left its first state.
type history struct {
	// The last transition. How long is left of it is the machine's.
	duration     float64
	eased        bool
	source       *state
	interruption Interruption
	inStep       bool
	tempo, match float64 // The source's, if in step.

	fades    []fade
	requests []request
}

// A request is a call of Enter, or else of Seek or AdvanceTo.
type request struct {
	enter   *state
	seconds float64
	advance bool
}

// A fade is a state that has been left. Its weights and rates stay as they were,
// so the service plays it out by itself, and this copy gives its events and travel.
type fade struct {
	syncGroup
	mix.Fade
	rate float64
}

// instant, in seconds, is too short a time to be left of a fade.
const instant = 1e-9

// remaining returns how much shows of the state that the last transition left, with some seconds to go.
func (h *history) remaining(secondsLeft float64) float32 {
	fade := mix.Fade{Left: secondsLeft, Duration: h.duration, Eased: h.eased}
	return fade.Remaining(0)
}

func (m *machine) editHistory() *history {
	if m.history == nil {
		m.history = &history{}
	}
	return m.history
}

func (m *machine) fades() []fade {
	if m.history == nil {
		return nil
	}
	return m.history.fades
}

func (m *machine) enqueue(r request) {
	m.editHistory().requests, m.hasRequests = append(m.editHistory().requests, r), true
}

// choose returns the transition to take now, if there is one.
func (m *machine) choose(a *Animator) (chosen *transition) {
	interruption := ByTarget
	if m.fading > 0 {
		interruption = m.history.interruption
	}
	if interruption != Never {
		chosen = m.first(a, m.layer.fromAny, func(t *transition) bool { return (t.to != m.state || t.restart) && m.due(t) })
	}
	if chosen == nil && (interruption == BySource || interruption == ByEither) {
		chosen = m.first(a, m.history.source.transitions, func(t *transition) bool { return t.to != m.state && t.exit == 0 })
	}
	if chosen == nil && interruption != BySource && interruption != Never {
		chosen = m.first(a, m.state.transitions, m.due)
	}
	return chosen
}

func (m *machine) first(a *Animator, transitions []*transition, open func(*transition) bool) *transition {
	for _, t := range transitions {
		if m.allows(a, t) && open(t) {
			return t
		}
	}
	return nil
}

// usedBy is the value of a trigger that this layer has used. Later layers still see it.
func (m *machine) usedBy() float64 { return -1 - float64(m.layer.id) }

func (m *machine) allows(a *Animator, t *transition) bool {
	for i := range t.when {
		c := &t.when[i]
		value := a.values[c.parameter]
		if value < 0 && a.graph.parameters[c.parameter].kind == Trigger {
			value = truth(value != m.usedBy())
		}
		if !c.holds(value) {
			return false
		}
	}
	return true
}

// due reports whether a transition's exit time has come.
func (m *machine) due(t *transition) bool {
	if t.exit == 0 || m.state.style.once {
		return m.progress+slack >= t.exit
	}
	return m.progress+slack >= nextExit(t, m.checked)
}

// nextExit returns the first of a repeating state's exit moments after some progress.
func nextExit(t *transition, progress float64) float64 {
	return t.exit + max(0, math.Floor(progress+slack-t.exit)+1)
}

// untilExit returns the phase to be played before an exit time whose conditions hold.
func (m *machine) untilExit(a *Animator) float64 {
	soonest := math.MaxFloat64
	for _, transitions := range [...][]*transition{m.layer.fromAny, m.state.transitions} {
		for _, t := range transitions {
			if t.exit > 0 && (!m.state.style.once || t.exit > m.progress+slack) && m.allows(a, t) {
				soonest = min(soonest, nextExit(t, m.progress)-m.progress)
			}
		}
	}
	return soonest
}

func (m *machine) enter(s *step, t *transition) {
	for _, c := range t.when {
		if c.trigger {
			s.values[c.parameter], s.triggerUsed = m.usedBy(), true
		}
	}
	inStep := t.inStep && t.to.style == m.state.style
	// The old clips and the new are one blend, if the service has room for it.
	joined := inStep && len(m.tracks)+min(len(t.to.space.points), len(t.to.space.by)+1) <= sinew.MaxBlend
	h := m.editHistory()
	if joined {
		h.tempo, h.match = m.tempo(s.Animator), m.match(s.Animator)
		for i := range m.tracks {
			m.tracks[i].initialWeight = m.tracks[i].weight
		}
	} else {
		m.release(s, t)
	}
	if inStep {
		m.progress = m.phase - math.Floor(m.phase+slack)
	} else {
		m.phase, m.progress, m.atStart, m.recentEvents = t.offset, t.offset, true, m.recentEvents[:0]
	}
	h.duration, h.eased, h.source, h.interruption, h.inStep = t.duration, t.eased, m.state, t.interruption, joined
	m.state, m.checked, m.fading = t.to, m.progress, t.duration
	m.updateWeights(s.Animator)
	if m.fading == 0 {
		m.endTransition(s.Animator)
	}
}

func (m *machine) endTransition(a *Animator) {
	m.fading = 0
	for i := range m.tracks {
		m.tracks[i].initialWeight, m.tracks[i].weight = 0, m.tracks[i].targetWeight
	}
	m.prune(a)
}

// release leaves the tracks to fade out by themselves.
func (m *machine) release(s *step, t *transition) {
	h := m.history
	if t.duration == 0 {
		h.fades, m.tracks = h.fades[:0], m.tracks[:0]
		m.stop(s.Animator, 0, false)
		return
	}
	rate, share := m.updateRates(s.Animator), 1-m.held(0)
	m.handOver(s)
	// The service can start a fade only with its frame, so it gets one that ends at the same moment.
	m.stop(s.Animator, s.elapsed+t.duration, t.eased)
	for i := range h.fades {
		h.fades[i].Interrupt(t.duration, t.eased)
	}
	if share > 0 {
		var spare syncGroup
		if len(h.fades) < cap(h.fades) {
			spare = h.fades[:len(h.fades)+1][len(h.fades)].syncGroup
		}
		kept := syncGroup{append(spare.tracks[:0], m.tracks...), m.phasePlayed, append(spare.recentEvents[:0], m.recentEvents...)}
		h.fades = append(h.fades, fade{kept, mix.NewFade(t.duration, share, t.eased), rate})
	}
	m.tracks = m.tracks[:0]
}

// held returns the share of the layer that the fades will have some seconds on.
func (m *machine) held(ahead float64) (share float32) {
	for i := range m.fades() {
		share += m.history.fades[i].Held(ahead)
	}
	return min(share, 1)
}

// playFades moves the fades on, and returns the share of the layer that they had meanwhile.
func (m *machine) playFades(s *step, b *blend, seconds float64) (held float32) {
	fades := m.fades()
	if len(fades) == 0 {
		return 0
	}
	held = m.held(seconds / 2)
	kept := 0
	for i := range fades {
		f := &fades[i]
		share, first := f.Held(seconds/2), len(s.events)
		for j := range f.tracks {
			t := &f.tracks[j]
			t.move(s, m.layer, b, t.stateClip.limit(t.position+t.rate*seconds), seconds, share, false)
		}
		f.finishEvents(s, first, f.rate*seconds, seconds, share)
		f.Left -= seconds
		if f.Left >= instant {
			fades[kept], fades[i] = fades[i], fades[kept] // A swap leaves its memory to a later fade.
			kept++
		}
	}
	m.history.fades = fades[:kept]
	return held
}
