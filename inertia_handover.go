package sinew

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/cpu"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// An inertialization may start from joints that no clip gave: an uploaded pose, or overrides
// that end with it. Their past is known only from the poses that TrackVelocities keeps.

// measureUploaded gives the motion of an uploaded pose: the one that is drawn, if there is one yet.
func (c *character) measureUploaded(dst *cpu.Motion) {
	rig, data := c.rig.tables, c.extras.uploaded
	drawn := c.drawnUpload()
	if drawn != 0 {
		data = c.tables().Bones.Data[drawn:]
	}
	dst.Resize(rig)
	matrices, weights := frame.Cast[frame.Affine](data), frame.Cast[float32](data[3*rig.Joints:])
	for m := range dst.Morphs {
		dst.Morphs[m] = posemath.MovingWeight{Weight: weights[m]}
	}
	for j, joint := range rig.Model.Skeleton.Joints {
		dst.Joints[j] = posemath.Moving{Transform: c.localOf(matrices, j, nil)}
		if drawn != 0 {
			c.addPast(&dst.Joints[j], j, joint.Parent < 0)
		}
	}
}

// drawnUpload returns the address of the game's uploaded pose that is drawn, or 0.
func (c *character) drawnUpload() uint32 {
	if c.extras != nil && c.extras.standsIn {
		return 0
	}
	return c.record().Uploaded
}

// appendReleased appends the overrides that are drawn, of joints that have none now. One that was released
// earlier stays so if a stack has taken it since, as that stack was solved from the offsets that this gave.
func (c *character) appendReleased(released, earlier []frame.Override, scratch *[]frame.Override) []frame.Override {
	t, record := c.tables(), c.record()
	if record.OverrideCount == 0 || c.drawnUpload() != 0 {
		return released
	}
	held := c.extras.overrides.Held(scratch, t.Clock)
	for _, o := range earlier {
		if _, found := frame.FindOverride(held, int(o.Joint)); found {
			released = append(released, o)
		}
	}
	kept := c.extras.overrides.Merged(scratch, t.Clock)
	drawn, _ := frame.SplitOverrides(t.Overrides(record))
	for _, o := range drawn {
		if _, found := frame.FindOverride(kept, int(o.Joint)); !found {
			released = append(released, o)
		}
	}
	slices.SortFunc(released, func(a, b frame.Override) int { return cmp.Compare(a.Joint, b.Joint) })
	return released
}

// measureReleased gives some joints the motion that their overrides gave them.
func (c *character) measureReleased(joints []posemath.Moving, released []frame.Override) {
	all := c.rig.Model().Skeleton.Joints
	for i := range released {
		o, topmost := &released[i], true
		j := int(o.Joint)
		for above := all[j].Parent; above >= 0 && topmost; above = all[above].Parent {
			_, found := frame.FindOverride(released, above)
			topmost = !found
		}
		to, keep := &joints[j], 1-o.Weight
		o.Apply(&to.Transform)
		to.Velocity, to.Spin, to.Growth = to.Velocity.Times(keep), to.Spin.Times(keep), to.Growth.Times(keep)
		c.addPast(to, j, topmost)
	}
}

// addPast gives a joint the velocity that it was drawn with, if that is tracked.
// A topmost joint also stays where it is in the world, if the character has been moved from under it.
func (c *character) addPast(to *posemath.Moving, joint int, topmost bool) {
	past := c.extras.motion
	if past == nil || !past.tracked || c.hasJumped() {
		return
	}
	var shift *mgl32.Mat4
	if topmost {
		if moved, ok := past.shift(c.placement()); ok {
			shift, to.Transform = &moved, c.localOf(past.pose, joint, &moved)
		}
	}
	if past.poseStep == 0 {
		return
	}
	m := c.mixer()
	drawn := posemath.MovingFrom(c.localOf(past.lastPose, joint, shift), c.localOf(past.pose, joint, shift), float32(1/m.Seconds(float64(past.poseStep))))
	to.Velocity, to.Spin, to.Growth = drawn.Velocity, drawn.Spin, drawn.Growth
}

// shift returns the matrix from the model space that was drawn to that of a new
// placement. A placement that only goes on as it was moving shifts nothing.
func (m *motion) shift(placement mgl32.Mat4) (_ mgl32.Mat4, moved bool) {
	expected := m.placement.Matrix()
	toModel, ok := skeleton.Inverse(placement)
	if !ok || placement == expected {
		return mgl32.Mat4{}, false
	}
	if back, ok := skeleton.Inverse(m.lastPlacement.Matrix()); ok && m.step > 0 {
		expected = expected.Mul4(back).Mul4(expected)
	}
	return toModel.Mul4(expected), true
}

// localOf returns a joint's transform in its parent's space, from a pose in model space. Shift, unless nil, moves the joint alone.
func (c *character) localOf(matrices []frame.Affine, joint int, shift *mgl32.Mat4) posemath.Transform {
	of, matrix := &c.rig.Model().Skeleton.Joints[joint], matrices[joint].Matrix()
	if shift != nil {
		matrix = shift.Mul4(matrix)
	}
	parent := mgl32.Ident4()
	if of.Parent >= 0 {
		parent = matrices[of.Parent].Matrix()
	}
	local := deriveLocal(parent, matrix, of)
	return posemath.Transform{Translation: posemath.FromVec3(local.Translation), Rotation: posemath.FromQuat(local.Rotation), Scale: posemath.FromVec3(local.Scale)}
}
