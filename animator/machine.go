package animator

import (
	"math"
	"slices"
)

// A machine is an animator's place in one layer.
type machine struct {
	syncGroup // The state's clips, and after a transition in step the old state's too.
	layer     *layer
	state     *state
	phase     float64
	// progress is the phase that has been played, in whichever direction, and
	// checked how far exit times have been looked for.
	progress, checked float64
	fading            float64 // Seconds.
	quietFor, rate    float64 // For so many seconds nothing happens but that the phase runs on, at that rate.
	history           *history
	sentWeight        float32
	atStart           bool // The state has not moved yet.
	hasRequests       bool // The history has requests.
}

// A step is one layer's share of one update.
type step struct {
	*Animator
	dt, elapsed float64
	weight      float32 // The layer's,
	rootShare   float32 // and that at the root joint. With 0, travel is not needed.
	isUnseen    bool    // It is that of a state beneath a shot.
	displaced   bool    // A request takes the layer back from the game.

	fired  int
	travel travel
	// How much of the root's position and rotation the layer's clips gave, over the step.
	positionShare, rotationShare float32
	heading                      heading // The weighted sum of theirs.
}

const (
	// slack, in cycles, lets steps whose sum is a moment reach it despite rounding.
	slack = 1e-7
	// longestSlice, in seconds, is how long weights that are changing count as constant.
	longestSlice = 0.02
	// mostSlices bounds the work of a step. The last takes all the time that is left.
	mostSlices = 4096
)

func (a *Animator) newStep(m *machine, dt float64, weight float32) step {
	var rootShare float32
	if !a.inPose {
		rootShare = weight * m.layer.rootShare
	}
	return step{Animator: a, dt: dt, weight: weight, rootShare: rootShare}
}

func (m *machine) weight(a *Animator) float32 {
	if m.layer.weightBy == none {
		return 1
	}
	return float32(clamp(a.values[m.layer.weightBy], 0, 1))
}

// run plays a step in slices, within each of which rates and weights are constant.
// So a long step goes through the same states, by the same path, as many short ones,
// except that a state which could be left at once still gets its slice.
func (m *machine) run(s *step) {
	if !s.changed && !m.hasRequests && s.dt < m.quietFor && m.steadyFor(s.dt) == s.dt {
		m.advanceFast(s)
		return
	}
	s.displaced = m.hasRequests && slices.ContainsFunc(m.history.requests, request.changesState) && m.displaced(s.Animator)
	if s.changed {
		m.updateWeights(s.Animator)
	}
	if m.hasRequests {
		m.applyRequests(s)
		s.displaced = false
	}
	first := len(s.events)
	m.playSlices(s)
	if len(s.events) > first+1 { // Those of the fades and of the state are each in order already.
		slices.SortStableFunc(s.events[first:], oldestFirst)
	}
	m.quietFor = 0
	if !s.changed { // A parameter that has changed is likely to again.
		m.measureQuiet(s)
	}
}

func (m *machine) playSlices(s *step) {
	for count := 1; ; count++ {
		left := s.dt - s.elapsed
		seconds := left
		if s.easing && s.dt > longestSlice && count < mostSlices {
			seconds = min(left, longestSlice)
			s.ease(s.elapsed + seconds)
			m.updateWeights(s.Animator)
		}
		if m.state.shot != nil {
			m.followSections(s)
		}
		t := m.choose(s)
		if t != nil && s.graph.observer != nil {
			m.observe(s, t)
		}
		m.checked = m.progress
		if t != nil {
			m.enter(s, t)
		}
		if m.state.matcher != nil {
			if allowed := m.searchIfDue(s, seconds); count < mostSlices {
				seconds = allowed
			}
		}
		if count < mostSlices {
			seconds = m.steadyFor(seconds)
		}
		m.mix(seconds / 2)
		rate := m.updateRates(s.Animator)
		if m.atStart && rate < 0 {
			m.startBackwards()
			rate = m.updateRates(s.Animator)
		}
		if until := m.untilChange(s, rate); until+slack < math.Abs(rate)*seconds && count < mostSlices {
			seconds = until / math.Abs(rate)
		}
		if m.layer.hasSpans && count < mostSlices {
			m.updateSpans(s)
			seconds = m.withinSpans(seconds)
		}
		if m.state.shot != nil {
			m.playBase(s, seconds)
		}
		m.play(s, rate*seconds, seconds)
		if m.state.matcher != nil {
			m.steer(s, seconds)
		}
		if seconds == left {
			break
		}
	}
	if m.layer.hasSpans {
		s.elapsed = s.dt
		m.updateSpans(s)
	}
}

// measureQuiet finds for how long there will be no event, marker or transition, unless the game steps in.
func (m *machine) measureQuiet(s *step) {
	const longest = 4 // Seconds, which bounds the rounding of many fast steps.
	if m.atStart || m.fading > 0 || len(m.fades()) > 0 || m.state.shot != nil || m.state.matcher != nil || s.isWarping() || m.choose(s) != nil {
		return
	}
	m.rate = m.updateRates(s.Animator)
	m.quietFor = longest
	if speed := math.Abs(m.rate); speed > 0 {
		m.quietFor = lesser(m.quietFor, (m.untilChange(s, m.rate)-4*slack)/speed)
	}
	for i := range m.tracks {
		m.quietFor = lesser(m.quietFor, m.tracks[i].untilEvent())
	}
}

// advanceFast handles a step with no event, marker or transition, which is most steps of most animators.
func (m *machine) advanceFast(s *step) {
	var blend blend
	change := m.rate * s.dt
	m.phase, m.quietFor = m.state.style.limit(m.phase+change), m.quietFor-s.dt
	m.progress += math.Abs(change)
	m.phasePlayed += math.Abs(change)
	m.checked = m.progress
	for i := range m.tracks {
		t := &m.tracks[i]
		from := t.position
		t.position = t.stateClip.limit(from + t.rate*s.dt)
		if s.rootShare > 0 {
			blend.add(t.stateClip, from, t.position, t.weight)
		}
	}
	s.add(&blend, s.dt)
}

// steadyFor returns for how many of some seconds the weights, and the curve of a turning blend, are near enough constant.
func (m *machine) steadyFor(seconds float64) float64 {
	if m.state.turns && len(m.tracks) > 1 {
		seconds = min(seconds, longestSlice)
	}
	if m.fading > 0 {
		seconds = min(seconds, longestSlice, m.fading)
	}
	for i := range m.fades() {
		seconds = min(seconds, longestSlice, m.history.fades[i].Left)
		if owned := m.history.fades[i].ownsFor(); owned > 0 {
			seconds = min(seconds, owned)
		}
	}
	return seconds
}

// untilChange returns the phase to be played before the next foot marker, or the next exit that will be taken.
func (m *machine) untilChange(s *step, rate float64) float64 {
	if m.state.shot != nil {
		return m.untilSectionEnds(rate)
	}
	phase := m.untilExit(s, rate)
	if m.state.style.byFeet {
		step := stepAt(m.phase, rate)
		if rate > 0 {
			step++
		}
		phase = lesser(phase, math.Abs(step/2-m.phase))
	}
	return phase
}

// lesser is min without its care for NaN and -0, which is slow.
func lesser(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}

// stepAt returns the half of a stride that a phase is about to play.
func stepAt(phase, direction float64) float64 {
	return math.Floor(2*phase + math.Copysign(slack, direction))
}

func (m *machine) startBackwards() {
	m.phase = -m.progress
	if m.state.style.once {
		m.phase++
	}
	m.jump(m.phase)
}

// play moves the state on by some phase, and the fades by some seconds.
func (m *machine) play(s *step, change, seconds float64) {
	var blend blend
	var warping warping
	if s.warps != nil {
		warping = m.findWarp(s)
	}
	share, rootShare := float32(1), float32(1)
	if len(m.fades()) > 0 {
		share, rootShare = m.playFades(s, &blend, seconds)
	}
	m.checked = max(m.checked, m.progress+math.Abs(change)-3*slack) // An exit that the slice went past was not open.
	m.moveTracks(s, &blend, change, seconds, share, rootShare)
	if warping.warp != nil {
		warping.apply(s, &blend)
	}
	s.add(&blend, seconds)
	s.elapsed += seconds
	if m.fading > 0 {
		m.mix(seconds)
		m.fading -= seconds
		if m.fading < instant {
			m.endTransition(s.Animator)
		}
	}
}

// moveTracks plays the state's own clips. They have a share of the layer, and one of its root motion.
func (m *machine) moveTracks(s *step, b *blend, change, seconds float64, share, rootShare float32) {
	m.phase = m.state.style.limit(m.phase + change)
	m.progress += math.Abs(change)
	first := len(s.events)
	for i := range m.tracks {
		t := &m.tracks[i]
		to := t.stateClip.positionAt(m.phase)
		if t.stateClip.free {
			to = t.stateClip.limit(t.position + t.rate*seconds)
		}
		if len(t.stateClip.eventMarks) > 0 {
			t.fire(s, m.origin(t), to, seconds, m.atStart)
		}
		t.move(s, b, to, rootShare)
	}
	m.atStart = m.atStart && change == 0
	m.finishEvents(s, first, change, seconds, share)
}

// jump sets the phase with nothing played on the way.
func (m *machine) jump(phase float64) {
	m.phase = m.state.style.limit(phase)
	for i := range m.tracks {
		m.tracks[i].position = m.tracks[i].stateClip.positionAt(m.phase)
	}
}
