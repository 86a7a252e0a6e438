package animator

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/jsonfile"
	"github.com/sinew/sinew/skeleton"
)

const (
	snapshotKey     = "animator"
	snapshotVersion = 1
)

type savedAnimator struct {
	Speed      float64        `json:"speed"`
	RootMotion RootMotion     `json:"rootMotion,omitempty"`
	Values     map[string]any `json:"values,omitempty"`
	Layers     []savedLayer   `json:"layers"`
}

type savedLayer struct {
	savedVoice
	Name       string           `json:"name"`
	State      string           `json:"state"`
	Phase      float64          `json:"phase"`
	Progress   float64          `json:"progress"`
	Checked    float64          `json:"checked"`
	Fresh      bool             `json:"fresh,omitempty"`
	Transition *savedTransition `json:"transition,omitempty"`
	Fades      []savedFade      `json:"fades,omitempty"`
	Requests   []savedRequest   `json:"requests,omitempty"`
}

type savedRamp struct {
	Left     float64 `json:"left"`
	Duration float64 `json:"duration"`
	Eased    bool    `json:"eased,omitempty"`
}

type savedTransition struct {
	savedRamp
	From         string       `json:"from"`
	Interruption Interruption `json:"interruption,omitempty"`
	InStep       bool         `json:"inStep,omitempty"`
	Tempo        float64      `json:"tempo,omitempty"`
	Match        float64      `json:"match,omitempty"`
}

type savedFade struct {
	savedVoice
	savedRamp
	Rate  float64 `json:"rate"`
	Share float32 `json:"share"`
}

type savedRequest struct {
	Enter   string  `json:"enter,omitempty"`
	Seconds float64 `json:"seconds"`
	Advance bool    `json:"advance,omitempty"`
}

type savedVoice struct {
	Tracks   []savedTrack `json:"tracks,omitempty"`
	Odometer float64      `json:"odometer,omitempty"`
	Echoes   []savedEcho  `json:"echoes,omitempty"`
}

type savedEcho struct {
	Name     string  `json:"name"`
	Clip     string  `json:"clip"`
	Odometer float64 `json:"odometer"`
}

type savedTrack struct {
	savedPart
	Position float64 `json:"position"`
	Rate     float64 `json:"rate"`
	Weight   float32 `json:"weight"`
	Was      float32 `json:"was,omitempty"`
}

type savedPart struct {
	Clip      string        `json:"clip"`
	Once      bool          `json:"once,omitempty"`
	PingPong  bool          `json:"pingPong,omitempty"`
	ByFeet    bool          `json:"byFeet,omitempty"`
	Axes      skeleton.Axes `json:"axes,omitempty"`
	Reference string        `json:"reference,omitempty"`
}

func (p *part) save() savedPart {
	saved := savedPart{Clip: p.name, Once: p.once, PingPong: p.pingPong, ByFeet: p.byFeet, Axes: p.axes}
	if p.reference != nil {
		saved.Reference = p.reference.Name()
	}
	return saved
}

// Snapshot returns the character's snapshot, with the animator's state among its
// Extras, under "animator". Take it between frames.
func (a *Animator) Snapshot() (*sinew.Snapshot, error) {
	snapshot, err := a.character.Snapshot()
	if err != nil {
		return nil, err
	}
	saved := savedAnimator{Speed: a.speed, RootMotion: a.rootMotion, Values: map[string]any{}}
	for i, p := range a.graph.parameters {
		if saved.Values[p.name] = a.values[i]; !p.isNumber() {
			saved.Values[p.name] = a.values[i] != 0
		}
	}
	for i := range a.machines {
		saved.Layers = append(saved.Layers, a.graph.saveMachine(&a.machines[i]))
	}
	if snapshot.Extras[snapshotKey], err = jsonfile.Encode(snapshotVersion, saved); err != nil {
		return nil, fmt.Errorf("animator: Snapshot: %w", err)
	}
	return snapshot, nil
}

func (g *Graph) saveMachine(m *machine) savedLayer {
	saved := savedLayer{
		savedVoice: g.saveVoice(&m.voice), Name: m.layer.name, State: m.state.name,
		Phase: m.phase, Progress: m.progress, Checked: m.checked, Fresh: m.fresh,
	}
	h := m.history
	if h == nil {
		return saved
	}
	if m.fading > 0 {
		saved.Transition = &savedTransition{savedRamp{m.fading, h.duration, h.eased}, h.source.name, h.interruption, h.inStep, h.tempo, h.match}
	}
	for i := range h.fades {
		f := &h.fades[i]
		saved.Fades = append(saved.Fades, savedFade{g.saveVoice(&f.voice), savedRamp{f.left, f.duration, f.eased}, f.rate, f.share})
	}
	for _, r := range h.requests {
		request := savedRequest{Seconds: r.seconds, Advance: r.advance}
		if r.enter != nil {
			request.Enter = r.enter.name
		}
		saved.Requests = append(saved.Requests, request)
	}
	return saved
}

func (g *Graph) saveVoice(v *voice) savedVoice {
	saved := savedVoice{Odometer: v.odometer}
	for _, t := range v.tracks {
		saved.Tracks = append(saved.Tracks, savedTrack{t.part.save(), t.position, t.rate, t.weight, t.was})
	}
	for _, e := range v.echoes {
		of := slices.IndexFunc(g.parts, func(p *part) bool { return p.clip == e.clip })
		saved.Echoes = append(saved.Echoes, savedEcho{e.name, g.parts[of].name, e.odometer})
	}
	return saved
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
	// The service keeps its fades. The rest is told afresh, in case the graph has changed.
	for _, play := range slices.Collect(a.character.Playing()) {
		if !play.Fading && slices.ContainsFunc(a.graph.layers, func(l *layer) bool { return l.id == play.Layer }) {
			a.character.Drop(play.Clip, sinew.On(play.Layer))
		}
	}
	for i := range a.machines {
		m := &a.machines[i]
		a.character.SetMask(m.layer.id, m.layer.mask)
		m.toldWeight = -1
		m.tell(a, 0)
	}
	return a.Publish()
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
	if snapshot == nil || snapshot.Extras[snapshotKey] == nil {
		return nil, errors.New("the snapshot has no animator")
	}
	saved := savedAnimator{Speed: 1}
	if _, err := jsonfile.Decode("the snapshot's animator", snapshot.Extras[snapshotKey], snapshotVersion, &saved); err != nil {
		return nil, err
	}
	a, r := g.start(character), resolver{Graph: g}
	a.speed, a.rootMotion, a.inPose = saved.Speed, saved.RootMotion, saved.RootMotion == InPose
	r.ok(checkNumber(saved.Speed))
	r.within(0, float64(InPose), float64(saved.RootMotion))
	for _, name := range slices.Sorted(maps.Keys(saved.Values)) {
		if i, err := g.parameter(name); r.ok(err) {
			if a.values[i], err = g.parameters[i].valueOf(saved.Values[name]); err != nil {
				r.ok(fmt.Errorf("parameter %q: %w", name, err))
			}
		}
	}
	for _, l := range saved.Layers {
		i, err := find("layer", l.Name, g.layers, func(l *layer) string { return l.name })
		if !r.ok(err) || r.err != nil {
			break
		}
		if r.machine(&a.machines[i], &l); r.err != nil {
			return nil, fmt.Errorf("layer %q: %w", l.Name, r.err)
		}
	}
	return a, r.err
}

func (r *resolver) machine(m *machine, saved *savedLayer) {
	state := func(name string) *state {
		s, err := m.layer.state(name)
		r.ok(err)
		return s
	}
	m.voice, m.state = r.voice(&saved.savedVoice), state(saved.State)
	m.phase, m.progress, m.checked, m.fresh = saved.Phase, saved.Progress, saved.Checked, saved.Fresh
	r.within(-farthest, farthest, m.phase, m.progress, m.checked)
	for i := range m.tracks {
		if r.err == nil && m.tracks[i].part.style != m.state.style {
			r.ok(fmt.Errorf("state %q no longer plays clip %q in the same way", saved.State, m.tracks[i].part.name))
		}
	}
	if t := saved.Transition; t != nil {
		h := m.past()
		h.ramp, m.fading = r.ramp(t.savedRamp), t.Left
		h.source, h.interruption, h.inStep, h.tempo, h.match = state(t.From), t.Interruption, t.InStep, t.Tempo, t.Match
		r.within(-farthest, farthest, t.Tempo, t.Match)
	}
	for _, f := range saved.Fades {
		m.past().fades = append(m.past().fades, fade{r.voice(&f.savedVoice), r.ramp(f.savedRamp), f.Left, f.Rate, f.Share})
		r.within(-farthest, farthest, f.Rate)
		r.within(0, 1, float64(f.Share))
	}
	for _, q := range saved.Requests {
		asked := request{seconds: q.Seconds, advance: q.Advance}
		if r.ok(checkNumber(q.Seconds)); q.Enter != "" {
			asked.enter = state(q.Enter)
			r.within(0, longestFade, q.Seconds)
		}
		m.ask(asked)
	}
}

func (r *resolver) ramp(saved savedRamp) ramp {
	r.within(math.SmallestNonzeroFloat64, longestFade, saved.Left, saved.Duration)
	return ramp{saved.Duration, saved.Eased}
}

func (r *resolver) voice(saved *savedVoice) voice {
	v := voice{odometer: saved.Odometer}
	r.within(0, sinew.MaxBlend, float64(len(saved.Tracks)))
	for _, t := range saved.Tracks {
		i := slices.IndexFunc(r.parts, func(p *part) bool { return p.save() == t.savedPart })
		if i < 0 {
			r.ok(fmt.Errorf("the graph does not play clip %.100q in the way that was saved", t.Clip))
			continue
		}
		r.within(-farthest, farthest, t.Position)
		r.within(-fastest*10, fastest*10, t.Rate)
		r.within(0, 1.001, float64(t.Weight), float64(t.Was))
		v.tracks = append(v.tracks, track{part: r.parts[i], position: r.parts[i].limit(t.Position), rate: t.Rate, weight: t.Weight, was: t.Was, toldWeight: -1})
	}
	for _, e := range saved.Echoes {
		if i := slices.IndexFunc(r.parts, func(p *part) bool { return p.name == e.Clip }); i >= 0 {
			v.echoes = append(v.echoes, echo{e.Name, r.parts[i].clip, e.Odometer})
		}
	}
	return v
}
