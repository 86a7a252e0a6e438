package animator

import (
	"cmp"
	"math"
	"slices"

	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/internal/pace"
	"github.com/sinew/sinew/internal/prefetch"
)

// An animator skips only time in which its clips run on at the same weights, which the service
// does by itself. So its transitions keep their frames, and a skip holds back only travel and events.

func init() { bridge.PaceOf = func(a any) *pace.State { return a.(*Animator).pace } }

// Skip reports whether the animator sits this frame out, as the [sinew.Level.Rate] of a distant
// character lets it. If not, update it as usual. Package ecs does so, and another game writes:
//
//	if !a.Skip(dt) {
//		err = a.Update(dt)
//	}
//
// The next update has the travel and the events of the skipped frames too. No frame with a transition or a change by
// the game is skipped, except that floats and a speed that change in every frame are read only when the animator is due.
func (a *Animator) Skip(dt float64) bool { return a.pace != nil && a.pace.Skip(pace.Ticks(dt)) }

// request has a layer carry something out in the next frame.
func (a *Animator) request(m *machine, r request) {
	m.enqueue(r)
	a.pace.Wake()
}

// prefetchLate asks for all that an update after a skip reads, which has long left the caches.
func (a *Animator) prefetchLate() {
	prefetch.Value(a)
	prefetch.Value(a.pace)
	prefetch.Slice(a.values)
	prefetch.Slice(a.events[:cap(a.events)])
	prefetch.All(a.machines)
	for i := range a.machines {
		m := &a.machines[i]
		prefetch.All(m.tracks)
		prefetch.Slice(m.recentEvents[:cap(m.recentEvents)])
		prefetch.Value(m.history)
	}
	bridge.Open(&a.character).Prefetch()
}

// behind returns the time that the animator has yet to play, in its character's seconds.
func (a *Animator) behind() float64 { return a.overdue + a.pace.Behind()*float64(a.timeScale) }

// dropsLateTravel reports whether the time that the animator is behind by lies before a teleport.
func (a *Animator) dropsLateTravel() bool {
	return (a.teleported || a.pace.Teleported()) && a.behind() > 0
}

// catchUp plays the time that the animator is behind by, with the weights and speeds of the last
// update. It returns the travel, and adds the events with their ages as of the end.
func (a *Animator) catchUp() (whole travel) {
	dt := a.behind()
	for left := dt; left > 0; {
		seconds := left
		for i := range a.machines {
			if m := &a.machines[i]; m.state.turns && len(m.tracks)+len(a.machines) > 2 { // Curves are blended a little at a time.
				seconds = lesser(seconds, longestSlice)
			}
		}
		left -= seconds
		sum, first := layeredTravel{facing: restHeading}, len(a.events)
		for i := range a.machines {
			m := &a.machines[i]
			s := a.newStep(m, seconds, m.sentWeight)
			m.coast(&s)
			sum.add(&s, m.layer)
		}
		age(a.events[first:], left)
		whole = whole.then(sum.travel.scaled(float64(a.stride)))
	}
	if dt > 0 && a.easing && !a.buffering && a.pace.Steered() { // Any other began to ease only now.
		a.finishTimings(dt)
		a.changed = true
	}
	for i := 0; dt > 0 && !a.changed && i < len(a.machines); i++ { // The frame that follows is then most often a fast one.
		a.machines[i].measureQuiet(&step{Animator: a})
	}
	a.overdue = 0
	return whole
}

func age(events []Event, seconds float64) {
	for i := range events {
		events[i].Age += seconds
	}
}

// coast plays a skipped step at one go.
func (m *machine) coast(s *step) {
	var blend blend
	change, rate := m.changeIn(s.dt)
	m.moveTracks(s, &blend, change, s.dt, 1, 1)
	s.add(&blend, s.dt)
	m.rate, m.checked, m.quietFor = rate, m.progress, 0
	for i := range m.tracks {
		m.tracks[i].followService(s.dt)
	}
}

// changeIn returns the phase that a quiet layer plays in some seconds, and its rate then. That differs from one footfall to the next.
func (m *machine) changeIn(seconds float64) (change, rate float64) {
	rate = m.rate
	if !m.state.style.byFeet || rate == 0 {
		return rate * seconds, rate
	}
	length := func(step float64) float64 {
		return m.mean(func(p *stateClip) float64 { return p.length * p.slope(step) })
	}
	step, direction := stepAt(m.phase, rate), math.Copysign(1, rate)
	tempo := rate * length(step)
	for count := 0; count < mostSlices && tempo != 0; count++ {
		toMarker := (step+max(0, direction))/2 - m.phase - change
		if toMarker/rate >= seconds {
			break
		}
		change, seconds, step = change+toMarker, seconds-toMarker/rate, step+direction
		rate = tempo / length(step)
	}
	return change + rate*seconds, rate
}

// evaluateLate is evaluate for an animator that may have skipped frames, and may again.
func (a *Animator) evaluateLate(dt float64) {
	dropped := a.dropsLateTravel()
	late := a.catchUp()
	if dropped {
		late, a.teleported = travel{}, false
	}
	if a.pace != nil {
		a.pace.Resume()
	}
	count := len(a.events)
	whole := a.evaluate(dt)
	late.then(whole).narrow(&a.travel)
	age(a.events[:count], dt*float64(a.timeScale))
	if count > 0 && len(a.machines) > 1 {
		slices.SortStableFunc(a.events, func(x, y Event) int { return cmp.Compare(x.Layer, y.Layer) })
	}
	if a.pace != nil && a.err == nil && !a.changed && !a.buffering && (!a.easing || a.pace.Steered()) {
		a.allowSkips()
	}
}

func (a *Animator) allowSkips() {
	detail := bridge.Open(&a.character).Detail(false)
	seconds := math.MaxFloat64
	for i := 0; i < len(a.machines) && detail.Idle > 0; i++ {
		seconds = lesser(seconds, a.machines[i].skippable(a))
	}
	if seconds > 0 {
		a.pace.Allow(detail.Idle, seconds/float64(a.timeScale), detail.ViewHeight)
	}
}

// skippable returns for how many seconds nothing happens in the layer but footfalls and events with no length.
func (m *machine) skippable(a *Animator) float64 {
	const mostStray = 1e-3 // A speed that changed at the very end of a step has not been sent yet.
	s := step{Animator: a}
	if m.quietFor == 0 {
		m.measureQuiet(&s)
	}
	for i := range m.tracks {
		if t := &m.tracks[i]; math.Abs(t.sentRate-t.rate)*t.stateClip.length > mostStray {
			return 0
		}
	}
	if m.quietFor <= 0 || m.layer.hasSpans || m.untilExit(&s, m.rate) < math.MaxFloat64 {
		return m.quietFor
	}
	return math.MaxFloat64
}
