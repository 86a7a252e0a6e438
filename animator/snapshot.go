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

func (p *stateClip) save() saved.StateClip {
	return saved.StateClip{Clip: p.name, Once: p.once, PingPong: p.pingPong, ByFeet: p.byFeet, Axes: p.axes, Reference: p.reference.Name()}
}

// Snapshot returns the character's snapshot, with the animator's state among its
// Extras, under "animator". Take it between frames.
func (a *Animator) Snapshot() (*sinew.Snapshot, error) {
	snapshot, err := a.character.Snapshot()
	if err != nil {
		return nil, err
	}
	to := saved.Animator{Speed: a.speed, RootMotion: uint8(a.rootMotion), Values: map[string]any{}}
	for i, p := range a.graph.parameters {
		to.Values[p.name] = a.values[i]
		if !p.isNumber() {
			to.Values[p.name] = a.values[i] != 0
		}
	}
	for i := range a.machines {
		to.Layers = append(to.Layers, a.graph.saveMachine(&a.machines[i]))
	}
	snapshot.Extras[saved.AnimatorKey], err = to.Encode()
	if err != nil {
		return nil, fmt.Errorf("animator: Snapshot: %w", err)
	}
	return snapshot, nil
}

func (g *Graph) saveMachine(m *machine) saved.Machine {
	to := saved.Machine{
		SyncGroup: g.saveGroup(&m.syncGroup), Name: m.layer.name, State: m.state.name,
		Phase: m.phase, Progress: m.progress, Checked: m.checked, Fresh: m.atStart,
	}
	h := m.history
	if h == nil {
		return to
	}
	if m.fading > 0 {
		to.Transition = &saved.Transition{
			Ramp: saved.Ramp{Left: m.fading, Duration: h.duration, Eased: h.eased},
			From: h.source.name, Interruption: string(h.interruption), InStep: h.inStep, Tempo: h.tempo, Match: h.match,
		}
	}
	for i := range h.fades {
		f := &h.fades[i]
		to.Outgoing = append(to.Outgoing, saved.Outgoing{
			SyncGroup: g.saveGroup(&f.syncGroup), Ramp: saved.Ramp{Left: f.Left, Duration: f.Duration, Eased: f.Eased}, Rate: f.rate, Share: f.Share,
		})
	}
	for _, r := range h.requests {
		request := saved.Request{Seconds: r.seconds, Advance: r.advance}
		if r.enter != nil {
			request.Enter = r.enter.name
		}
		to.Requests = append(to.Requests, request)
	}
	return to
}

func (g *Graph) saveGroup(v *syncGroup) saved.SyncGroup {
	to := saved.SyncGroup{PhasePlayed: v.phasePlayed}
	for _, t := range v.tracks {
		to.Tracks = append(to.Tracks, saved.Track{StateClip: t.stateClip.save(), Position: t.position, Rate: t.rate, Weight: t.weight, InitialWeight: t.initialWeight})
	}
	for _, e := range v.recentEvents {
		of := slices.IndexFunc(g.stateClips, func(p *stateClip) bool { return p.clip == e.clip })
		to.RecentEvents = append(to.RecentEvents, saved.RecentEvent{Name: e.name, Clip: g.stateClips[of].name, PhasePlayed: e.phasePlayed})
	}
	return to
}

// Restore gives the character and the animator the state of a snapshot, from
// which they go on as the saved ones would have, and repeat no event. The graph
// may be another, if it has the parameters, layers, states and clips that the
// snapshot names. If it lacks one, the error names it and nothing changes.
func (a *Animator) Restore(snapshot *sinew.Snapshot) error {
	restored, err := a.graph.resolve(a.character, snapshot)
	if err != nil {
		return fmt.Errorf("animator: Restore: %w", err)
	}
	if err := a.character.Restore(snapshot); err != nil {
		return err
	}
	*a = *restored
	a.prop, _ = a.character.Prop()
	// The service keeps its fades. The rest is sent afresh, in case the graph has changed.
	// Plays that go on are not dropped first: if their clips are loading, that would fade them in from nothing.
	for play := range a.character.Playing() {
		if !play.Fading && a.isStale(play) {
			a.character.Drop(play.Clip, sinew.On(play.Layer))
		}
	}
	for i := range a.machines {
		m := &a.machines[i]
		a.character.SetMask(m.layer.id, m.layer.mask)
		m.sentWeight = -1
		m.send(a, 0)
	}
	return a.Publish()
}

// isStale reports whether a play is on one of the graph's layers, and is none of that one's tracks.
func (a *Animator) isStale(play sinew.Playback) bool {
	at := slices.IndexFunc(a.machines, func(m machine) bool { return m.layer.id == play.Layer })
	return at >= 0 && play.Instance == 0 && !slices.ContainsFunc(a.machines[at].tracks, func(t track) bool {
		sent := call{stateClip: t.stateClip, inPose: a.inPose}
		return sent.clip() == play.Clip
	})
}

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

func (g *Graph) resolve(character sinew.Character, snapshot *sinew.Snapshot) (*Animator, error) {
	if snapshot == nil {
		return nil, errors.New("the snapshot has no animator")
	}
	from, err := saved.DecodeAnimator(snapshot.Extras[saved.AnimatorKey])
	if err != nil {
		return nil, err
	}
	a, r := g.start(character), resolver{Graph: g}
	a.speed, a.rootMotion, a.inPose = from.Speed, RootMotion(from.RootMotion), RootMotion(from.RootMotion) == InPose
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
	for _, l := range from.Layers {
		i, err := find("layer", l.Name, g.layers, func(l *layer) string { return l.name })
		if !r.ok(err) || r.err != nil {
			break
		}
		r.machine(&a.machines[i], &l)
		if r.err != nil {
			return nil, fmt.Errorf("layer %q: %w", l.Name, r.err)
		}
	}
	return a, r.err
}

func (r *resolver) machine(m *machine, from *saved.Machine) {
	state := func(name string) *state {
		s, err := m.layer.state(name)
		r.ok(err)
		return s
	}
	m.syncGroup, m.state = r.syncGroup(&from.SyncGroup), state(from.State)
	m.phase, m.progress, m.checked, m.atStart = from.Phase, from.Progress, from.Checked, from.Fresh
	r.within(-farthest, farthest, m.phase, m.progress, m.checked)
	for i := range m.tracks {
		if r.err == nil && m.tracks[i].stateClip.style != m.state.style {
			r.ok(fmt.Errorf("state %q no longer plays clip %q in the same way", from.State, m.tracks[i].stateClip.name))
		}
	}
	if t := from.Transition; t != nil {
		h := m.editHistory()
		r.checkRamp(t.Ramp)
		h.duration, h.eased, m.fading = t.Duration, t.Eased, t.Left
		h.source, h.interruption, h.inStep, h.tempo, h.match = state(t.From), Interruption(t.Interruption), t.InStep, t.Tempo, t.Match
		r.within(-farthest, farthest, t.Tempo, t.Match)
	}
	for _, f := range from.Outgoing {
		timing := mix.Fade{Left: f.Left, Duration: f.Duration, Share: f.Share, Eased: f.Eased}
		m.editHistory().fades = append(m.editHistory().fades, fade{r.syncGroup(&f.SyncGroup), timing, f.Rate})
		r.checkRamp(f.Ramp)
		r.within(-farthest, farthest, f.Rate)
		r.within(0, 1, float64(f.Share))
	}
	for _, q := range from.Requests {
		asked := request{seconds: q.Seconds, advance: q.Advance}
		r.ok(checkNumber(q.Seconds))
		if q.Enter != "" {
			asked.enter = state(q.Enter)
			r.within(0, longestFade, q.Seconds)
		}
		m.enqueue(asked)
	}
}

func (r *resolver) checkRamp(from saved.Ramp) {
	r.within(math.SmallestNonzeroFloat64, longestFade, from.Left, from.Duration)
}

func (r *resolver) syncGroup(from *saved.SyncGroup) syncGroup {
	v := syncGroup{phasePlayed: from.PhasePlayed}
	r.within(0, sinew.MaxBlend, float64(len(from.Tracks)))
	for _, t := range from.Tracks {
		i := slices.IndexFunc(r.stateClips, func(p *stateClip) bool { return p.save() == t.StateClip })
		if i < 0 {
			r.ok(fmt.Errorf("the graph does not play clip %.100q in the way that was saved", t.Clip))
			continue
		}
		r.within(-farthest, farthest, t.Position)
		r.within(-fastest*10, fastest*10, t.Rate)
		r.within(0, 1.001, float64(t.Weight), float64(t.InitialWeight))
		v.tracks = append(v.tracks, track{stateClip: r.stateClips[i], position: r.stateClips[i].limit(t.Position), rate: t.Rate, weight: t.Weight, initialWeight: t.InitialWeight, sentWeight: -1})
	}
	for _, e := range from.RecentEvents {
		if i := slices.IndexFunc(r.stateClips, func(p *stateClip) bool { return p.name == e.Clip }); i >= 0 {
			v.recentEvents = append(v.recentEvents, recentEvent{e.Name, r.stateClips[i].clip, e.PhasePlayed})
		}
	}
	return v
}
