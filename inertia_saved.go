package sinew

import (
	"github.com/sinew/sinew/internal/cpu"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/mix"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/internal/saved"
	"github.com/sinew/sinew/skeleton"
)

// An inertiaState is an inertia in a checkpoint.
type inertiaState struct {
	offsets frame.Offsets // Empty unless one is running.
	from    cpu.Motion    // With no joints, unless it has just begun.
}

func (s *inertiaState) save(c *character) {
	s.offsets, s.from.Joints = append(s.offsets[:0], c.lastOffsets()...), s.from.Joints[:0]
	if len(s.offsets) > 0 && c.extras.inertia.change != nil {
		begun := c.extras.inertia.change
		s.from.Set(begun.from.Joints, begun.from.Morphs)
	}
}

func (s *inertiaState) load(c *character) {
	c.extras.inertia.endChange()
	if len(s.offsets) == 0 {
		return
	}
	in := c.ownInertia()
	in.offsets, in.serial = append(in.offsets[:0], s.offsets...), in.serial+1
	if len(s.from.Joints) > 0 {
		in.change = c.newChange()
		in.change.from.Set(s.from.Joints, s.from.Morphs)
	}
}

// saveInertia returns the inertialization that runs at a clock, or nil.
func (c *character) saveInertia(clock uint64) *saved.Inertia {
	offsets := c.offsets(clock)
	if offsets == nil {
		return nil
	}
	r, m := c.rig, c.mixerAt(clock)
	running := m.Inertia()
	fade := running.Fade(m.Clock)
	in := &saved.Inertia{Ticks: float32(fade.Duration), Left: uint64(fade.Left)}
	if running.Instance != mix.AnyLayer {
		in.Layer = r.layers[running.Instance].name
	}
	for j, name := range r.jointNames() {
		if offset := offsets.Joint(j); offset != (posemath.Offset{}) {
			in.Joints = append(in.Joints, saved.NewJointOffset(name, &offset))
		}
	}
	morphs := morphNames(r.Model().Skeleton)
	for i := range morphs {
		if offset := offsets.Morph(i); offset != (posemath.MorphOffset{}) {
			in.Morphs = append(in.Morphs, saved.WeightOffset{Morph: saved.NameOf(morphs, i), Start: offset.Start, Slope: offset.Slope})
		}
	}
	return in
}

func morphNames(s *skeleton.Skeleton) (all []string) {
	for _, morph := range s.Morphs {
		all = append(all, morph.Name)
	}
	return all
}

// addInertia follows the other plays.
func (r *restoration) addInertia(from *saved.Inertia) {
	if from == nil || !r.ok(from.Validate()) {
		return
	}
	layer := Layer(mix.AnyLayer)
	if from.Layer != "" {
		var err error
		layer, err = r.rig.Layer(from.Layer)
		r.ok(err)
	}
	names := morphNames(r.rig.Model().Skeleton)
	joints, morphs := make([]posemath.Offset, r.rig.tables.Joints), make([]posemath.MorphOffset, len(names))
	for i := range from.Joints {
		if joint, err := r.rig.Joint(from.Joints[i].Joint); r.ok(err) {
			joints[joint] = from.Joints[i].Offset()
		}
	}
	for _, offset := range from.Morphs {
		if morph, err := offset.Morph.Find("morph", names); r.ok(err) {
			morphs[morph] = posemath.MorphOffset{Start: offset.Start, Slope: offset.Slope}
		}
	}
	r.offsets.Set(joints, morphs)
	r.plays = append(r.plays, mix.NewInertia(uint8(layer), r.clock, mix.Fade{Left: float64(from.Left), Duration: float64(from.Ticks)}))
}
