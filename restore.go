package sinew

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/skeleton"
)

// A resolver finds what a saved character names in a rig. It notes each fault, and goes on without that part.
type resolver struct {
	rig    *Rig
	saved  *savedCharacter
	faults []error

	clock     uint64 // The one that the plays were saved at.
	plays     []play
	layers    []resolvedLayer
	hidden    []uint32
	shape     *skeleton.Shape
	overrides []skeleton.Override
}

type resolvedLayer struct {
	layer  Layer
	weight float32
	mask   skeleton.Mask
}

func (r *Rig) resolve(saved *savedCharacter) (*resolver, error) {
	v := &resolver{rig: r, saved: saved, clock: r.service.tables.Clock}
	if saved.Rate == Frozen {
		v.clock -= min(saved.FrozenFor, 1<<61)
	}
	if !finite(saved.Placement[:]) {
		v.ok(errNotFinite)
	}
	for i := range saved.Plays {
		v.addPlay(&saved.Plays[i])
	}
	for _, layer := range saved.Layers {
		v.addLayer(layer)
	}
	for _, name := range saved.Hidden {
		if mesh, err := name.find("mesh", r.meshNames()); v.ok(err) {
			v.hidden = append(v.hidden, make([]uint32, (len(r.Model().Meshes)+31)/32-len(v.hidden))...)
			v.hidden[mesh/32] |= 1 << (mesh % 32)
		}
	}
	if saved.Shape != nil {
		v.shape = &skeleton.Shape{Morphs: saved.Shape.Morphs, Proportions: map[string]skeleton.Proportion{}, Floating: saved.Shape.Floating}
		for name, proportion := range saved.Shape.Proportions {
			v.shape.Proportions[name] = skeleton.Proportion(proportion)
		}
		if !v.ok(v.shape.Validate(r.Model().Skeleton)) {
			trimShape(v.shape, r.Model().Skeleton)
		}
	}
	for _, o := range saved.Overrides {
		local := frame.Transform([3]mgl32.Vec4{o.Translation.Vec4(0), o.Rotation, o.Scale.Vec4(0)})
		if joint, err := r.Joint(o.Joint); v.ok(err) && v.ok(local.Validate()) && v.ok(checkShare("an override's weight", o.Weight)) {
			v.overrides = append(v.overrides, skeleton.Override{Joint: joint, Local: local, Weight: o.Weight})
		}
	}
	return v, errors.Join(v.faults...)
}

// trimShape leaves out of a shape what does not suit a skeleton.
func trimShape(shape *skeleton.Shape, s *skeleton.Skeleton) {
	misfit := func(part skeleton.Shape) bool { return part.Validate(s) != nil }
	shape.Morphs = maps.Clone(shape.Morphs)
	maps.DeleteFunc(shape.Morphs, func(name string, weight float32) bool {
		return misfit(skeleton.Shape{Morphs: map[string]float32{name: weight}})
	})
	maps.DeleteFunc(shape.Proportions, func(name string, p skeleton.Proportion) bool {
		return misfit(skeleton.Shape{Proportions: map[string]skeleton.Proportion{name: p}, Floating: true})
	})
}

func (v *resolver) ok(err error) bool {
	if err != nil {
		v.faults = append(v.faults, err)
	}
	return err == nil
}

func (n *savedName) find(kind string, all []string) (int, error) {
	skip := n.Nth
	for i, name := range all {
		if name == n.Name {
			if skip--; skip == -1 {
				return i, nil
			}
		}
	}
	return -1, names.Missing(kind, n.Name, all)
}

// clip returns the index of a saved clip, or 0.
func (v *resolver) clip(name *savedName) uint16 {
	switch {
	case name == nil:
		return 0
	case name.clip.alive():
		return name.clip.index
	case name.clip != nil:
		return 0
	}
	clips := v.rig.Clips()
	i, err := name.find("clip", clipNames(clips))
	if !v.ok(err) {
		return 0
	}
	clip := clips[i]
	if name.InPlace != nil {
		if clip, err = clip.form(*name.InPlace); !v.ok(err) {
			return 0
		}
	}
	return clip.index
}

func (v *resolver) addPlay(saved *savedPlay) {
	layer, err := v.rig.Layer(saved.Layer)
	if !v.ok(err) || !v.ok(saved.validate()) {
		return
	}
	p := play{layer: layer, weight: saved.Weight, clip: v.clip(saved.Clip), shown: v.clip(saved.Shown), reference: v.clip(saved.Reference)}
	p.instance, p.speed, p.mode = saved.Instance, saved.Speed, mode(slices.Index(modeNames, saved.Mode))
	if p.reference != 0 {
		p.referencePhase = saved.ReferencePhase
	}
	if fade := saved.Fade; fade != nil {
		p.share, p.fadePerTick, p.fadeEnd, p.eased = fade.Share, 1/fade.Ticks, v.clock+fade.Left, fade.Eased
		if fade.Waiting {
			p.fadeEnd = frame.Never
		}
	}
	switch {
	case p.clip == 0 && p.fading():
		p.shown, p.weight, p.until = 0, 0, frame.Never // It still holds its share.
	case p.clip == 0:
		return
	default:
		if p.shown == 0 {
			p.shown = p.clip
		}
		v.startPlay(&p, saved)
	}
	blending := slices.DeleteFunc(slices.Clone(v.plays), func(other play) bool { return other.layer != layer || other.fading() })
	if !p.fading() && len(blending) == MaxBlend {
		v.ok(fmt.Errorf("layer %q blends more than %d clips", saved.Layer, MaxBlend))
		return
	}
	v.plays = append(v.plays, p)
}

// startPlay keeps the time in seconds, where the clip's length has changed.
func (v *resolver) startPlay(p *play, saved *savedPlay) {
	duration := v.rig.clips[p.shown].duration
	cycle := uint64(math.MaxUint64)
	if saved.Cycle < 1 {
		cycle = uint64(saved.Cycle * (1 << 64))
	}
	if duration != saved.Duration {
		time := saved.Cycle * saved.Duration
		if p.mode == pingPong {
			time *= 2
		}
		cycle = p.cycleOf(time, duration)
	}
	p.start(cycle, v.clock, duration)
}

func (p *savedPlay) validate() error {
	if !slices.Contains(modeNames, p.Mode) {
		return names.Missing("mode", p.Mode, modeNames)
	}
	valid := p.Cycle >= 0 && p.Cycle <= 1 && p.Duration >= 0 && p.Duration <= math.MaxFloat32 && p.Weight >= 0 && p.Weight <= maxWeight
	if f := p.Fade; f != nil {
		valid = valid && f.Share >= 0 && f.Share <= 1 && f.Ticks >= 0.5 && f.Ticks < 1<<61 && f.Left < 1<<61
	}
	if !valid {
		return fmt.Errorf("a play on layer %q has a number out of range", p.Layer)
	}
	return nil
}

func (v *resolver) addLayer(saved savedLayer) {
	layer, err := v.rig.Layer(saved.Layer)
	if !v.ok(err) || !v.ok(checkShare("a layer's weight", saved.Weight)) {
		return
	}
	resolved := resolvedLayer{layer: layer, weight: saved.Weight}
	if saved.Masked {
		s := v.rig.Model().Skeleton
		given := map[int]float32{}
		for _, name := range slices.Sorted(maps.Keys(saved.Mask)) {
			if joint, err := s.Find(name); v.ok(err) && v.ok(checkShare("a weight of a mask", saved.Mask[name])) {
				given[joint] = saved.Mask[name]
			}
		}
		resolved.mask = s.NewMask()
		for j, joint := range s.Joints {
			weight, found := given[j]
			if !found && joint.Parent >= 0 {
				weight = resolved.mask[joint.Parent]
			}
			resolved.mask[j] = weight
		}
	}
	v.layers = append(v.layers, resolved)
}

// restore gives a stripped character what was resolved. Only a full heap can make it fail.
func (c *character) restore(v *resolver) error {
	l := &c.rig.service.library
	c.rate, c.record().Value = v.saved.Rate, v.saved.Value
	c.extra().frozenAt, c.extras.layers = v.clock, nil
	for _, p := range v.plays {
		c.insert(p)
		for _, index := range [...]uint16{p.shown, p.reference} {
			if p.held() || index != 0 && !l.request(c.rig.clips[index]) {
				c.startWaiting()
			}
		}
	}
	faults := []error{c.setHidden(v.hidden), c.setShape(v.shape), c.override(v.overrides)}
	for _, layer := range v.layers {
		faults = append(faults, c.setLayerWeight(layer.layer, layer.weight), c.setMask(layer.layer, layer.mask))
	}
	c.state &^= newborn | frozenEarly | outdated
	c.touch(retake)
	return errors.Join(append(faults, c.publish())...)
}
