package sinew

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/mix"
	"github.com/sinew/sinew/internal/override"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/internal/residency"
	"github.com/sinew/sinew/internal/saved"
	"github.com/sinew/sinew/skeleton"
)

// Restore gives the character a snapshot's state, from which it goes on with
// the same pose. The rig must have the clips, layers, joints and meshes that the
// snapshot names, in any order. If it lacks one, or a heap is full, nothing changes.
//
// What constraint stacks had done to the saved character shows until time passes
// or a stack is solved. Each stack takes its constraints' state when it is next solved.
func (h Character) Restore(snapshot *Snapshot) error {
	if err := h.restore(snapshot); err != nil {
		return fmt.Errorf("sinew: Restore: %w", err)
	}
	return nil
}

func (h Character) restore(snapshot *Snapshot) error {
	switch {
	case !h.Alive():
		return ErrStale
	case snapshot == nil:
		return errors.New("the snapshot is nil")
	}
	r := restoration{rig: h.Rig(), from: &snapshot.character}
	defer r.release()
	if err := r.resolve(); err != nil {
		return err
	}
	var err error
	r.propModel, err = h.spawnProp(r.prop)
	if err != nil {
		return err
	}
	c := h.lookUp() // Spawning may have moved it.
	plays := mix.Mixer{Plays: r.plays, Rig: (*mixRig)(r.rig), Clock: r.clock}
	size := footprint{plays: plays.EncodedSize(), overrides: len(r.overrides.Merged(&h.service.merged, r.clock)), hiddenMeshes: len(r.hiddenMeshes)}
	size.offsets = len(r.offsets)
	if err := c.reserve(&r.room, size); err != nil {
		return err
	}
	r.commit(c)
	return nil
}

// A restoration is a saved character, looked up in a rig and given room in the heaps.
type restoration struct {
	rig    *Rig
	from   *saved.Character
	faults []error

	clock        uint64 // The one that the plays were saved at.
	timeScale    float64
	plays        []mix.Play
	offsets      frame.Offsets
	layers       []layerState
	shape        *shared
	hiddenMeshes []uint32
	overrides    override.Set
	prop         PropID
	propModel    Character
	room         frame.Reservation
}

// release gives back whatever the character did not take.
func (r *restoration) release() {
	r.room.Cancel()
	assign(&r.shape, nil)
	for i := range r.layers {
		assign(&r.layers[i].mask, nil)
	}
	if r.propModel.Alive() {
		r.propModel.Remove()
	}
}

func (r *restoration) commit(c *character) {
	c.clear()
	r.room.Commit()
	e, m := c.extra(), c.mixer()
	m.Adopt(r.plays)
	c.keep(&m)
	for _, layer := range r.layers {
		state := c.editLayer(layer.layer)
		state.weight = layer.weight
		assign(&state.mask, layer.mask)
	}
	assign(&e.shape, r.shape)
	e.overrides, e.hiddenMeshes, e.prop, e.propModel = r.overrides, r.hiddenMeshes, r.prop, r.propModel
	e.restores, e.restoredStates, e.statesTakenIn = e.restores+1, r.from.Constraints, 0
	r.propModel = Character{}
	if r.offsets != nil {
		e.inertia.offsets = r.offsets
		e.inertia.serial++
	}
	e.timing = timing{scale: r.timeScale}
	if r.from.Stopped {
		e.timing.stoppedAt = r.clock
	}
	c.passTimeScaleOn()
	c.status &^= neverDrawn
	c.editRecord().Value = r.from.Value
	c.shift = 0
	c.setRate(r.from.Rate, r.clock)
	if r.takesTurn() {
		c.setRate(Frozen, r.clock)
	}
	c.republish()
	c.handle().Teleport(r.from.Placement)
	e.resumed = true
	c.hide(invisible, r.from.Invisible)
	if r.takesTurn() {
		c.holdUntilDue(r.from.Rate, *r.from.Turn)
	}
}

// takesTurn reports whether the character goes on at a rate above 1, in the saved one's frames. Version 1 did not save those.
func (r *restoration) takesTurn() bool { return r.from.Rate > 1 && r.from.Turn != nil }

func (r *restoration) ok(err error) bool {
	if err != nil {
		r.faults = append(r.faults, err)
	}
	return err == nil
}

// resolve goes on after a fault, so that its error lists them all.
func (r *restoration) resolve() error {
	from, s := r.from, r.rig.service
	r.clock = s.tables.Clock
	if from.Rate == Frozen || r.takesTurn() {
		r.clock -= min(from.FrozenFor, 1<<61)
	}
	if !finite(from.Placement[:]) {
		r.ok(errNotFinite)
	}
	r.timeScale = 1
	if from.TimeScale != nil && r.ok(checkTimeScale(*from.TimeScale)) {
		r.timeScale = max(*from.TimeScale, leastTimeScale)
	}
	for i := range from.Plays {
		r.addPlay(&from.Plays[i])
	}
	r.addInertia(from.Inertia)
	for i := range from.Layers {
		r.addLayer(&from.Layers[i])
	}
	var err error
	r.hiddenMeshes, err = findMeshes(from.HiddenMeshes, r.rig.Model())
	r.ok(err)
	shape, err := r.rig.storeShape(from.Shape.Shape())
	r.ok(err)
	assign(&r.shape, shape)
	r.overrides = r.findOverrides(from.Overrides)
	r.overrides.Restore(append(r.findResults(from.Constrained), r.findAddedWeights(from.Expressed)...), r.clock)
	if r.faults == nil {
		r.prop = s.PropID(from.Prop)
	}
	return errors.Join(r.faults...)
}

// findMeshes returns a bit for each of some meshes of a model, and an error that names those that it lacks.
func findMeshes(meshes []saved.Name, model *skeleton.Model) (bits []uint32, err error) {
	for i, name := range meshes {
		mesh, missing := name.Find("mesh", meshNames(model))
		if missing != nil {
			err = errors.Join(err, missing)
		} else if !slices.Contains(meshes[:i], name) {
			bits = toggleMesh(bits, mesh, len(model.Meshes))
		}
	}
	return bits, err
}

func (r *restoration) findOverrides(list []saved.Override) (set override.Set) {
	for i := range list {
		if joint, err := r.rig.Joint(list[i].Joint); r.ok(err) {
			r.addOverride(&set, joint, &list[i])
		}
	}
	return set
}

func (r *restoration) findResults(list []saved.Result) []frame.Override {
	set := override.Set{Game: make([]frame.Override, 0, len(list))}
	for i := range list {
		if joint, err := r.rig.Joint(list[i].Joint); r.ok(err) {
			r.addOverride(&set, joint, new(list[i].Override(&r.rig.Model().Skeleton.Joints[joint].Rest)))
		}
	}
	return set.Game
}

func (r *restoration) addOverride(set *override.Set, joint int, from *saved.Override) {
	o := skeleton.Override{Joint: joint, Weight: from.Weight, Local: skeleton.Transform{
		Translation: from.Translation, Rotation: mgl32.Quat{V: from.Rotation.Vec3(), W: from.Rotation[3]}, Scale: from.Scale,
	}}
	if !r.ok(r.rig.checkOverride(&o)) {
		return
	}
	set.Put([]skeleton.Override{o}, 0)
	if at, found := frame.FindOverride(set.Game, joint); found && mgl32.Abs(from.Rotation.LenSqr()-1) < 1e-6 {
		set.Game[at].Rotation = posemath.FromQuat(o.Local.Rotation) // Normalising it again would change its last bits.
	}
	if from.Unowned && o.Weight > 0 {
		set.Unowned = append(set.Unowned, joint)
	}
}

func (r *restoration) findAddedWeights(list []saved.AddedWeight) (overrides []frame.Override) {
	if len(list) == 0 {
		return nil
	}
	names := morphNames(r.rig.Model().Skeleton)
	for _, from := range list {
		if morph, err := from.Morph.Find("morph", names); r.ok(err) {
			overrides = override.Merge(&overrides, overrides, []frame.Override{frame.MorphOverride(morph, from.Weight)})
		}
	}
	return overrides
}

// findClip returns the ID of a saved clip, or 0.
func (r *restoration) findClip(name *saved.Name) mix.ClipID {
	if name == nil {
		return 0
	}
	namesakes := r.rig.clips.byName[name.Name]
	if uint(name.Nth) >= uint(len(namesakes)) {
		_, err := name.Find("clip", clipNames(r.rig.Clips()))
		r.ok(err)
		return 0
	}
	wanted := form{mirrored: name.Mirrored}
	if name.InPlace != nil {
		wanted.removed = residency.RootMotion(*name.InPlace)
	}
	clip, err := namesakes[name.Nth].inForm(wanted)
	if !r.ok(err) {
		return 0
	}
	return clip.id
}

func (r *restoration) addPlay(from *saved.Play) {
	layer, err := r.rig.Layer(from.Layer)
	if !r.ok(err) || !r.ok(from.Validate(maxWeight)) {
		return
	}
	p := mix.Play{Layer: uint8(layer), Instance: from.Instance, Role: mix.Current, Clip: r.findClip(from.Clip)}
	if f := from.Fade; f != nil && f.Waiting {
		p.SetStandIn(mix.Fade{Duration: float64(f.Ticks), Eased: f.Eased})
	} else if f != nil {
		p.SetFade(r.clock, mix.Fade{Left: float64(f.Left), Duration: float64(f.Ticks), Share: f.Share, Eased: f.Eased})
	}
	if p.Clip != 0 {
		r.startPlay(&p, from)
	} else if p.Role == mix.Current {
		return
	}
	plays := mix.Mixer{Plays: r.plays}
	if p.Role == mix.Current && plays.Count(p.Layer, mix.Current) == MaxBlend {
		r.ok(fmt.Errorf("layer %q blends more than %d clips", from.Layer, MaxBlend))
		return
	}
	r.plays = append(r.plays, p)
}

func (r *restoration) startPlay(p *mix.Play, from *saved.Play) {
	p.Shown, p.Reference, p.Weight = r.findClip(from.Shown), r.findClip(from.Reference), from.Weight
	p.Speed, p.Mode = from.Speed, mix.Mode(slices.Index(saved.Modes, from.Mode))
	if p.Shown == 0 {
		p.Shown = p.Clip
	}
	if p.Reference != 0 {
		p.ReferencePhase = from.ReferencePhase
	}
	cycle := uint64(math.MaxUint64)
	if from.Cycle < 1 {
		cycle = uint64(from.Cycle * (1 << 64))
	}
	p.Continue(cycle, r.clock, from.Duration/r.timeScale, r.rig.clips.byID[p.Shown].Duration()/r.timeScale)
}

func (r *restoration) addLayer(from *saved.Layer) {
	layer, err := r.rig.Layer(from.Layer)
	if !r.ok(err) || !r.ok(checkShare("a layer's weight", from.Weight)) {
		return
	}
	r.layers = append(r.layers, layerState{layer: layer, weight: from.Weight})
	if !from.Masked {
		return
	}
	s, given := r.rig.Model().Skeleton, map[int]float32{}
	for _, name := range slices.Sorted(maps.Keys(from.Mask)) {
		joint, err := r.rig.Joint(name)
		if r.ok(err) {
			given[joint] = from.Mask[name]
		}
	}
	mask, err := r.rig.storeMask(fillMask(s, func(joint int) (float32, bool) {
		weight, found := given[joint]
		return weight, found
	}))
	r.ok(err)
	assign(&r.layers[len(r.layers)-1].mask, mask)
}
