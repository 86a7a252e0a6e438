package sinew

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/mix"
	"github.com/sinew/sinew/internal/saved"
)

// A Snapshot is a character's state, keyed by name so that it can be restored in
// another process: its plays, fades, inertialization, time scale, layers, shape, overrides, constraints' state,
// prop, visibility, rate, value and placement. What it is attached to is left to
// the game. One that a call has changed since it was frozen, or last due, is saved as it would be now.
type Snapshot struct {
	// Extras are saved with it, for others that have state to keep, such as an animator. Each is JSON.
	Extras map[string]json.RawMessage

	character saved.Character
}

// Snapshot returns the character's state.
func (h Character) Snapshot() (*Snapshot, error) {
	c := h.lookUp()
	if c == nil {
		return nil, fmt.Errorf("sinew: Snapshot: %w", ErrStale)
	}
	snapshot := &Snapshot{Extras: map[string]json.RawMessage{}}
	if err := c.save(&snapshot.character); err != nil {
		return nil, fmt.Errorf("sinew: Snapshot: %w", err)
	}
	return snapshot, nil
}

// MarshalJSON returns the snapshot as a versioned JSON object, which every later release will read. It has no line break.
func (s Snapshot) MarshalJSON() ([]byte, error) {
	return (&saved.Snapshot{Character: s.character, Extras: s.Extras}).Encode()
}

// UnmarshalJSON reads what MarshalJSON wrote. An error changes nothing.
func (s *Snapshot) UnmarshalJSON(data []byte) error {
	file, err := saved.DecodeSnapshot(data)
	if err == nil {
		s.character, s.Extras = file.Character, file.Extras
	}
	return err
}

func (c *character) save(to *saved.Character) (err error) {
	r, e, clock := c.rig, c.extras, c.savedClock()
	*to = saved.Character{Placement: c.placement(), Value: c.record().Value, Rate: c.rate, Invisible: c.status&invisible != 0}
	m := c.mixerAt(clock)
	for i := range c.plays {
		if p := &c.plays[i]; !p.Finished(m.Clock) && p.Layer != mix.InertiaLayer {
			to.Plays = append(to.Plays, r.savePlay(p, &m))
		}
	}
	to.FrozenFor = c.tables().Clock - clock
	if c.rate > 1 {
		to.Turn = new(c.turn(c.tables().Frame))
	}
	if e == nil {
		return nil
	}
	to.Inertia = c.saveInertia(clock)
	if scale := e.timing.scale; scale != 0 && scale != 1 {
		to.TimeScale = &scale
	}
	to.Stopped = c.stopped()
	to.HiddenMeshes = c.hiddenMeshNames()
	if e.prop != NoProp {
		to.Prop = r.service.props[e.prop-1]
	}
	if e.shape != nil {
		to.Shape = saved.NewShape(e.shape.shape)
	}
	for _, state := range e.layers {
		to.Layers = append(to.Layers, r.saveLayer(state))
	}
	to.Overrides = r.saveOverrides(e.overrides.Game, e.overrides.Unowned)
	joints, morphs := frame.SplitOverrides(e.overrides.Held(new([]frame.Override), clock))
	to.Constrained, to.Expressed = r.saveResults(joints), r.saveAddedWeights(morphs)
	to.Constraints, err = e.constraintStates()
	return err
}

func (c *character) hiddenMeshNames() (hidden []saved.Name) {
	if c.extras == nil || c.extras.hiddenMeshes == nil {
		return nil
	}
	all := meshNames(c.rig.Model())
	for m := range all {
		if !c.shows(m) {
			hidden = append(hidden, saved.NameOf(all, m))
		}
	}
	return hidden
}

func (r *Rig) saveOverride(o *frame.Override) saved.Override {
	return saved.Override{
		Joint: r.jointNames()[int(o.Joint)], Weight: o.Weight, Translation: o.Translation.Array(), Rotation: o.Rotation.Vec4(), Scale: o.Scale.Array(),
	}
}

func (r *Rig) saveOverrides(overrides []frame.Override, unowned []int) (list []saved.Override) {
	for i := range overrides {
		list = append(list, r.saveOverride(&overrides[i]))
		list[i].Unowned = slices.Contains(unowned, int(overrides[i].Joint))
	}
	return list
}

func (r *Rig) saveResults(results []frame.Override) []saved.Result {
	list, joints := make([]saved.Result, len(results)), r.Model().Skeleton.Joints
	for i := range results {
		o := r.saveOverride(&results[i])
		list[i] = saved.NewResult(&o, &joints[int(results[i].Joint)].Rest)
	}
	return list
}

func (r *Rig) saveAddedWeights(overrides []frame.Override) (list []saved.AddedWeight) {
	if len(overrides) == 0 {
		return nil
	}
	names := morphNames(r.Model().Skeleton)
	for i := range overrides {
		morph, amount := overrides[i].Morph()
		list = append(list, saved.AddedWeight{Morph: saved.NameOf(names, morph), Weight: amount})
	}
	return list
}

func (r *Rig) saveClip(id mix.ClipID) *saved.Name {
	clip := r.clips.byID[id]
	switch {
	case clip == nil:
		return nil
	case clip.base == nil:
		return &saved.Name{Name: clip.Name(), Nth: r.clips.nth(clip)}
	}
	name := r.saveClip(clip.base.id)
	name.Mirrored = clip.mirrored
	if clip.removed.Axes != 0 {
		name.InPlace = new(saved.InPlace(clip.removed))
	}
	return name
}

func (r *Rig) savePlay(p *mix.Play, m *mix.Mixer) saved.Play {
	play := saved.Play{
		Layer: r.layers[p.Layer].name, Clip: r.saveClip(p.Clip), Reference: r.saveClip(p.Reference), ReferencePhase: p.ReferencePhase,
		Instance: p.Instance, Mode: saved.Modes[p.Mode], Cycle: float64(p.Cycle(m.Clock)) / (1 << 64), Speed: p.Speed, Weight: p.Weight,
		Duration: r.clips.byID[p.Shown].Duration(),
	}
	if p.Shown != p.Clip {
		play.Shown = r.saveClip(p.Shown)
	}
	if p.Role != mix.Current {
		fade := p.Fade(m.Clock)
		play.Fade = &saved.Fade{Share: fade.Share, Ticks: float32(fade.Duration), Eased: fade.Eased, Waiting: p.Role == mix.StandIn}
		if p.Role == mix.Outgoing {
			play.Fade.Left = uint64(fade.Left)
		}
	}
	return play
}

func (r *Rig) saveLayer(state layerState) saved.Layer {
	layer := saved.Layer{Layer: r.layers[state.layer].name, Weight: state.weight, Masked: state.mask != nil, Mask: map[string]float32{}}
	if state.mask == nil {
		return layer
	}
	mask := state.mask.mask
	for j, joint := range r.Model().Skeleton.Joints {
		if mask[j] != inherited(mask, joint.Parent) {
			layer.Mask[r.jointNames()[j]] = mask[j]
		}
	}
	return layer
}
