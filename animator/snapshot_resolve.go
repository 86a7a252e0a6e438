package animator

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/mix"
	"github.com/sinew/sinew/internal/saved"
)

// A resolver finds what a snapshot names in a graph, and keeps the first fault.
type resolver struct {
	*Graph
	err error
}

func (r *resolver) ok(err error) bool {
	if r.err == nil {
		r.err = err
	}
	return err == nil
}

func (r *resolver) within(low, high float64, numbers ...float64) {
	for _, number := range numbers {
		if !(number >= low && number <= high) {
			r.ok(fmt.Errorf("the number %v is not from %v to %v", number, low, high))
		}
	}
}

// farthest bounds saved phases and rates, far beyond any that play can reach.
const farthest = 1e30

// longestSkip is above the seconds that an animator can skip, at the greatest time scale.
const longestSkip = 1e4

func (g *Graph) resolve(character sinew.Character, snapshot *sinew.Snapshot) (*Animator, *saved.Animator, error) {
	if snapshot == nil {
		return nil, nil, errors.New("the snapshot has no animator")
	}
	from, err := saved.DecodeAnimator(snapshot.Extras[saved.AnimatorKey])
	if err != nil {
		return nil, nil, err
	}
	a, r := g.start(character), resolver{Graph: g}
	a.speed, a.rootMotion = from.Speed, RootMotion(from.RootMotion)
	a.inPose = (a.rootMotion == InPose) != from.RootMotionPending
	r.ok(checkNumber(from.Speed))
	r.within(0, float64(InPose), float64(from.RootMotion))
	for _, name := range slices.Sorted(maps.Keys(from.Values)) {
		if i, err := g.parameter(name); r.ok(err) {
			a.values[i], err = g.parameters[i].valueOf(from.Values[name])
			if err != nil {
				r.ok(fmt.Errorf("parameter %q: %w", name, err))
			}
		}
	}
	a.overdue, a.teleported = from.Skipped, from.Teleported && from.Skipped > 0
	r.within(0, longestSkip, from.Skipped)
	r.timings(a, from.Timings)
	r.steering(a.steering, from.Steering)
	for i := range from.Warps {
		r.warp(a, &from.Warps[i])
	}
	for _, l := range from.Layers {
		i := r.layer(l.Name)
		if r.err != nil {
			break
		}
		a.machines[i].history, a.machines[i].hasRequests = nil, false // It is not to start again.
		r.machine(&a.machines[i], &l)
		if a.overdue > 0 {
			a.machines[i].rate, a.machines[i].sentWeight = l.Coasting.Rate, l.Coasting.Weight
			r.within(-fastest, fastest, l.Coasting.Rate)
			r.within(0, 1, float64(l.Coasting.Weight))
		}
		if r.err != nil {
			return nil, nil, fmt.Errorf("layer %q: %w", l.Name, r.err)
		}
	}
	return a, from, r.err
}

func (r *resolver) layer(name string) int {
	i, err := find("layer", name, r.layers, func(l *layer) string { return l.name })
	r.ok(err)
	return i
}

// timings follows the parameters' values. One that was saved with no timing is at rest, or has its whole buffer.
func (r *resolver) timings(a *Animator, from map[string]saved.Timing) {
	for _, i := range r.timed {
		p := &r.parameters[i]
		timing := a.timing(p)
		stored, found := from[p.name]
		if !found {
			stored = saved.Timing{Target: a.values[i], Left: p.buffer}
		}
		r.ok(checkNumber(stored.Target))
		r.within(-farthest, farthest, stored.Velocity)
		r.within(0, longestFade, stored.Left)
		if p.damping > 0 {
			timing[timingTarget], timing[timingValue], timing[timingVelocity] = stored.Target, a.values[i], stored.Velocity
			a.easing = a.easing || stored.Target != a.values[i] || stored.Velocity != 0
		} else {
			timing[timingLeft] = stored.Left
		}
	}
}

func (r *resolver) warp(a *Animator, from *saved.Warp) {
	w, err := a.setWarp(from.Event, from.Place, from.Facing)
	if !r.ok(err) || from.Layer == "" {
		return
	}
	r.within(-farthest, farthest, from.Turned)
	if i := r.layer(from.Layer); i != none {
		w.layer, w.turned = r.layers[i], from.Turned
	}
}

// playable returns a state that plays, or a shot, or nil after a fault.
func (r *resolver) playable(l *layer, name string) *state {
	if i := slices.IndexFunc(l.shots, func(s *state) bool { return s.name == name }); i >= 0 {
		return l.shots[i]
	}
	s, err := l.state(name)
	if r.ok(err) && s.isMachine() {
		r.ok(fmt.Errorf("state %q is now a sub-state machine", name))
	}
	return s
}

func (r *resolver) machine(m *machine, from *saved.Machine) {
	m.syncGroup, m.state = r.syncGroup(m, &from.SyncGroup, len(from.Outgoing)), r.playable(m.layer, from.State)
	m.phase, m.progress, m.checked, m.atStart = from.Phase, from.Progress, from.Checked, from.Fresh
	r.within(-farthest, farthest, m.phase, m.progress, m.checked)
	if r.err == nil && m.state.matcher != nil {
		r.checkMatched(m)
	}
	for i := range m.tracks {
		if r.err == nil && m.state.matcher == nil && m.tracks[i].stateClip.style != m.state.style {
			r.ok(fmt.Errorf("state %q no longer plays clip %q in the same way", from.State, m.tracks[i].stateClip.name))
		}
	}
	if t := from.Transition; t != nil {
		h := m.editHistory()
		r.checkRamp(t.Ramp)
		h.duration, h.eased, m.fading = t.Duration, t.Eased, t.Left
		h.source, h.interruption, h.inStep, h.tempo, h.match = r.playable(m.layer, t.From), Interruption(t.Interruption), t.InStep, t.Tempo, t.Match
		r.within(-farthest, farthest, t.Tempo, t.Match)
	}
	for i := range from.Outgoing {
		r.fade(m, &from.Outgoing[i])
		m.history.sortOpenEvents()
	}
	for i := range from.Requests {
		m.enqueue(r.request(m.layer, &from.Requests[i]))
	}
	if r.err == nil && (m.state.shot != nil || from.Base != nil) {
		r.shot(m, from)
	}
}

func (r *resolver) fade(m *machine, from *saved.Outgoing) {
	h := m.editHistory()
	timing := mix.Fade{Left: from.Left, Duration: from.Duration, Share: from.Share, Eased: from.Eased}
	f := fade{syncGroup: r.syncGroup(m, &from.SyncGroup, h.group), Fade: timing, rate: from.Rate, state: m.state, group: h.group, inertialized: from.Inertialized}
	playsIt := func(s *state) bool { return len(f.tracks) > 0 && slices.Contains(s.clips, f.tracks[0].stateClip) }
	if from.State != "" {
		f.state = r.playable(m.layer, from.State)
	} else if i := slices.IndexFunc(m.layer.states, playsIt); i >= 0 {
		f.state = m.layer.states[i]
	}
	h.fades, h.group = append(h.fades, f), h.group+1
	r.checkRamp(from.Ramp)
	r.within(-farthest, farthest, from.Rate)
	r.within(0, 1, float64(from.Share))
}

func (r *resolver) request(l *layer, from *saved.Request) request {
	asked := request{kind: seekRequest, seconds: from.Seconds}
	err := checkNumber(from.Seconds)
	switch {
	case err != nil:
	case from.Enter != "":
		asked.kind = enterRequest
		asked.state, err = l.state(from.Enter)
		r.ok(checkFade(from.Seconds))
	case from.StopShot:
		asked.kind, err = stopShotRequest, checkFade(from.Seconds)
	case from.Shot != "":
		asked, err = l.sectionRequest(from.Shot, from.Section, from.Queue)
	case from.Start:
		asked.kind = startRequest
	case from.Advance:
		asked.kind = advanceRequest
	}
	r.ok(err)
	return asked
}

func (r *resolver) shot(m *machine, from *saved.Machine) {
	if m.state.shot == nil || from.Base == nil || from.Base.Base != nil || len(from.Base.Requests) > 0 {
		r.ok(fmt.Errorf("%q is a shot in only one of the graph and the snapshot", from.State))
		return
	}
	playing, err := m.layer.sectionRequest(from.State, from.Section, false)
	r.ok(err)
	next, err := m.layer.sectionRequest(from.State, from.Next, true)
	r.ok(err)
	h := m.editHistory()
	h.editBase().layer, h.section, h.next = m.layer, playing.section, next.section
	r.machine(h.base, from.Base)
	for i := range h.base.tracks { // The shot may end before the base is next weighed, and would leave these out.
		h.base.tracks[i].targetWeight = h.base.tracks[i].weight
	}
}

func (r *resolver) checkRamp(from saved.Ramp) {
	r.within(math.SmallestNonzeroFloat64, longestFade, from.Left, from.Duration)
}

// syncGroup returns one of a machine's groups, and gives the machine that group's open events.
func (r *resolver) syncGroup(m *machine, from *saved.SyncGroup, group int) syncGroup {
	v := syncGroup{phasePlayed: from.PhasePlayed}
	r.within(0, sinew.MaxBlend, float64(len(from.Tracks)))
	for _, t := range from.Tracks {
		i := slices.IndexFunc(r.stateClips, func(p *stateClip) bool { return p.save() == t.StateClip })
		if i < 0 {
			r.ok(fmt.Errorf("the graph does not play clip %.100q in the way that was saved", t.Clip))
			continue
		}
		r.within(-farthest, farthest, t.Position, t.Sent.Position, t.Sent.Rate)
		r.within(-fastest*10, fastest*10, t.Rate)
		r.within(0, 1.001, float64(t.Weight), float64(t.InitialWeight))
		v.tracks = append(v.tracks, track{stateClip: r.stateClips[i], position: r.stateClips[i].limit(t.Position), rate: t.Rate, weight: t.Weight, initialWeight: t.InitialWeight, sentWeight: -1})
	}
	for _, e := range from.RecentEvents {
		if clip := r.clip(e.Clip); clip != nil {
			v.recentEvents = append(v.recentEvents, recentEvent{e.Name, e.Text, clip, e.PhasePlayed})
		}
	}
	for _, e := range from.OpenEvents {
		begun := Event{Name: e.Name, Clip: r.clip(e.Clip), Weight: e.Weight, Layer: m.layer.id, Kind: Begin, State: e.State, Text: e.Text, Number: e.Number}
		if begun.Clip == nil || !m.layer.hasSpans {
			r.ok(fmt.Errorf("the layer does not have the event %.100q of clip %.100q, which had begun", e.Name, e.Clip))
		}
		m.editHistory().openEvents = append(m.editHistory().openEvents, openEvent{Event: begun, group: group})
	}
	return v
}

// clip returns one that the graph plays, or nil.
func (r *resolver) clip(name string) *sinew.Clip {
	if i := slices.IndexFunc(r.stateClips, func(p *stateClip) bool { return p.name == name }); i >= 0 {
		return r.stateClips[i].clip
	}
	return nil
}
