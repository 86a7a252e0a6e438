package animator

import (
	"math"
	"slices"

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

	group      int         // The number of the machine's sync group, which each fade takes with it.
	openEvents []openEvent // Those with a length that have begun and not ended.

	// While a shot shows: the layer's state machine, which runs on unseen, and the section that plays and the one to follow.
	base          *machine
	section, next int
}

// A fade is a state that has been left. Its weights and rates stay as they were,
// so the service plays it out by itself, and this copy gives its events and travel.
type fade struct {
	syncGroup
	mix.Fade
	rate  float64
	state *state
	group int
	// An inertialized state has stopped in the service. It plays on here only so that travel and curves do not jump.
	inertialized bool
}

func (f *fade) origin(l *layer) origin {
	return origin{layer: l, state: f.state, fadingOut: true, silent: f.inertialized}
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

// choose returns the transition to take now, if there is one.
func (m *machine) choose(s *step) (chosen *transition) {
	interruption := ByTarget
	if m.fading > 0 {
		interruption = m.history.interruption
	}
	if interruption == Never || m.state.shot != nil {
		return nil
	}
	chosen = m.first(s, m.layer.fromAny, func(t *transition) bool { return (t.restart || !m.state.within(t.target)) && m.due(t) })
	if chosen == nil && (interruption == BySource || interruption == ByEither) {
		chosen = m.first(s, m.history.source.transitions, func(t *transition) bool { return !m.state.within(t.target) && !t.timed() })
	}
	if chosen == nil && interruption != BySource {
		chosen = m.first(s, m.state.transitions, m.due)
	}
	return chosen
}

func (m *machine) first(s *step, transitions []*transition, open func(*transition) bool) *transition {
	for _, t := range transitions {
		if m.allows(s, t.when) && open(t) {
			return t
		}
	}
	return nil
}

// usedBy is the value of a trigger that this layer has used. Later layers still see it.
func (m *machine) usedBy() float64 { return -1 - float64(m.layer.id) }

func (m *machine) allows(s *step, when []condition) bool {
	for i := range when {
		c := &when[i]
		value := s.values[c.parameter]
		if p := &s.graph.parameters[c.parameter]; value != 0 && p.kind == Trigger {
			value = truth(value != m.usedBy() && !s.hasExpired(p))
		}
		if !c.holds(value) {
			return false
		}
	}
	return true
}

// due reports whether a transition's window is open and its exit time has come.
func (m *machine) due(t *transition) bool {
	switch {
	case t.window != nil && !m.inWindow(t.window), t.during != "" && !m.inSpan(t.during):
		return false
	case t.exit == 0 || m.state.style.once:
		return m.progress+slack >= t.exit
	}
	return m.progress+slack >= nextExit(t, m.checked)
}

func (m *machine) inWindow(window []float64) bool {
	past, length := m.phase+slack-window[0], window[1]-window[0]
	if length < 0 {
		length++
	}
	if !m.state.style.once {
		past -= math.Floor(past)
	}
	return past >= 0 && past <= length+2*slack
}

// untilWindow returns the phase to be played before a window next opens.
func (m *machine) untilWindow(window []float64, rate float64) float64 {
	if rate < 0 {
		return m.state.style.ahead(m.phase-window[1], slack)
	}
	return m.state.style.ahead(window[0]-m.phase, slack)
}

// nextExit returns the first of a repeating state's exit moments after some progress.
func nextExit(t *transition, progress float64) float64 {
	return t.exit + max(0, math.Floor(progress+slack-t.exit)+1)
}

// untilExit returns the phase to be played before an exit time, or the opening of a window, whose conditions hold.
func (m *machine) untilExit(s *step, rate float64) float64 {
	soonest := math.MaxFloat64
	for _, transitions := range [...][]*transition{m.layer.fromAny, m.state.transitions} {
		for _, t := range transitions {
			if t.exit > 0 && (!m.state.style.once || t.exit > m.progress+slack) && m.allows(s, t.when) {
				soonest = min(soonest, nextExit(t, m.progress)-m.progress)
			}
			if t.window != nil && m.allows(s, t.when) {
				soonest = min(soonest, m.untilWindow(t.window, rate))
			}
		}
	}
	return soonest
}

// entry returns the route by which a state or a sub-state machine is entered now.
func (m *machine) entry(s *step, to *state) route {
	return to.entries[slices.IndexFunc(to.entries, func(r route) bool { return m.allows(s, r.when) })]
}

func (m *machine) useTriggers(s *step, when []condition) {
	for _, c := range when {
		if c.trigger {
			s.values[c.parameter], s.triggerUsed = m.usedBy(), true
		}
	}
}

// enter takes a transition of the state machine.
func (m *machine) enter(s *step, t *transition) {
	m.useTriggers(s, t.when)
	s.announce(m.layer, m.state, t.to)
	m.change(s, t)
}

// change starts to play a transition's state, and to fade out what has played so far.
func (m *machine) change(s *step, t *transition) {
	inStep := t.inStep && t.to.style == m.state.style
	// The old clips and the new are one blend, if the service has room for it and they share the root motion.
	joined := inStep && !t.inertialize && len(m.tracks)+t.to.space.width <= sinew.MaxBlend && !t.to.ownsRootMotion && !m.state.ownsRootMotion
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
	h.group++
	if t.duration == 0 {
		h.fades, m.tracks = h.fades[:0], m.tracks[:0]
		m.stop(s.Animator, 0, fadeKind{})
		return
	}
	rate, share := m.updateRates(s.Animator), 1-m.held(0)
	if !t.inertialize {
		m.handOver(s)
	}
	// The service can start a fade only with its frame, so it gets one that ends at the same moment.
	m.stop(s.Animator, s.elapsed+t.duration, t.fadeKind)
	for i := range h.fades {
		h.fades[i].Interrupt(t.duration, t.eased)
		h.fades[i].inertialized = h.fades[i].inertialized || t.inertialize
	}
	if share > 0 {
		var spare syncGroup
		if len(h.fades) < cap(h.fades) {
			spare = h.fades[:len(h.fades)+1][len(h.fades)].syncGroup
		}
		kept := syncGroup{append(spare.tracks[:0], m.tracks...), m.phasePlayed, append(spare.recentEvents[:0], m.recentEvents...)}
		h.fades = append(h.fades, fade{syncGroup: kept, Fade: mix.NewFade(t.duration, share, t.eased), rate: rate, state: m.state, group: h.group - 1, inertialized: t.inertialize})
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

// playFades moves the fades on. It returns the shares of the layer, and of its root motion, that they left to the state meanwhile.
func (m *machine) playFades(s *step, b *blend, seconds float64) (share, rootShare float32) {
	fades, owner := m.history.fades, m.rootOwner()
	share = 1 - m.held(seconds/2)
	kept := 0
	for i := range fades {
		f := &fades[i]
		share, first := f.Held(seconds/2), len(s.events)
		for j := range f.tracks {
			t := &f.tracks[j]
			to := t.stateClip.limit(t.position + t.rate*seconds)
			t.fire(s, f.origin(m.layer), to, seconds, false)
			t.move(s, b, to, shareOfRoot(f.group, owner, share))
		}
		f.finishEvents(s, first, f.rate*seconds, seconds, share)
		f.Left -= seconds
		if f.Left >= instant {
			fades[kept], fades[i] = fades[i], fades[kept] // A swap leaves its memory to a later fade.
			kept++
		}
	}
	m.history.fades = fades[:kept]
	return share, shareOfRoot(m.history.group, owner, share)
}

// rootOwner returns the number of the sync group that has all the root motion, or none. The newest that claims it has it.
func (m *machine) rootOwner() int {
	if m.state.ownsRootMotion {
		return m.group()
	}
	for i := len(m.fades()) - 1; i >= 0; i-- {
		if f := &m.history.fades[i]; f.ownsFor() > 0 {
			return f.group
		}
	}
	return none
}

func (m *machine) group() int {
	if m.history == nil {
		return 0
	}
	return m.history.group
}

// ownsFor returns for how many more seconds a fade claims the root motion. A clip that has ended gives it up.
func (f *fade) ownsFor() (seconds float64) {
	switch {
	case !f.state.ownsRootMotion:
		return 0
	case !f.state.style.once:
		return f.Left
	}
	for i := range f.tracks {
		t := &f.tracks[i]
		if left := math.Abs(truth(t.rate > 0) - t.position); left > slack && t.rate != 0 {
			seconds = max(seconds, left/math.Abs(t.rate))
		}
	}
	return seconds
}

// shareOfRoot returns how much of the root motion a group gives that has some share of the layer.
func shareOfRoot(group, owner int, share float32) float32 {
	if owner == none {
		return share
	}
	return float32(truth(group == owner))
}
