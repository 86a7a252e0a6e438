package anatomy

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// A Posture is a pose of a body: each bone's placement.
type Posture []Placement

// A Placement is where a bone is, and its rotation away from the neutral pose, both in body space.
type Placement struct {
	At   mgl32.Vec3
	Turn mgl32.Quat
}

// Point returns where something is that has some offset from the bone in the neutral pose.
func (p Placement) Point(offset mgl32.Vec3) mgl32.Vec3 { return p.At.Add(p.Turn.Rotate(offset)) }

// Standing returns a new posture of the neutral pose.
func (b *Body) Standing() Posture {
	p := make(Posture, len(b.Bones))
	for i, bone := range b.Bones {
		p[i] = Placement{bone.At, mgl32.QuatIdent()}
	}
	return p
}

// A Reader turns one body's poses into postures.
type Reader struct {
	body     *Body
	fromAxes []mgl32.Quat
}

// Reader returns a reader for the bones that the body has now.
func (b *Body) Reader() Reader {
	r := Reader{body: b}
	for _, bone := range b.Bones {
		r.fromAxes = append(r.fromAxes, b.axesOf(b.Neutral, bone.read).Conjugate())
	}
	return r
}

// Read returns a new posture of a pose, given the height of its floor in body space.
func (r Reader) Read(pose *skeleton.Pose, floor float32) Posture {
	p := make(Posture, len(r.fromAxes))
	for i := range p {
		bone := &r.body.Bones[i]
		p[i] = Placement{r.body.place(pose, bone.Joint), r.body.axesOf(pose, bone.read).Mul(r.fromAxes[i])}
		if bone.Role != humanoid.Root {
			p[i].At[1] -= floor
		}
	}
	return p
}

// Apply sets a pose to a posture. Bones keep their lengths and scales.
func (b *Body) Apply(pose *skeleton.Pose, p Posture) {
	for j, local := range b.Neutral.Locals {
		parent := space.ParentMatrix(pose, j)
		if i := b.BoneOf[j]; i >= 0 {
			matrix := b.frame.Mul(p[i].Turn).Mul(b.frame.Conjugate()).Normalize().Mat4().Mul4(b.Neutral.Matrices[j])
			matrix.SetCol(3, b.frame.Rotate(p[i].At.Add(mgl32.Vec3{0, b.floor, 0})).Vec4(1))
			wanted := space.LocalFor(parent, matrix, local)
			local.Rotation = wanted.Rotation
			if b.Bones[i].Loose {
				local.Translation = wanted.Translation
			}
		}
		pose.Locals[j], pose.Matrices[j] = local, parent.Mul4(local.Matrix())
	}
}

// Arrange puts each bone where the turns above it carry it. The root and the hips stay where they are.
func (b *Body) Arrange(p Posture) { b.arrange(p, b.Bones[b.Bone(humanoid.Hips)].below[1:]) }

func (b *Body) arrange(p Posture, bones []int) {
	for _, i := range bones {
		parent := b.Bones[i].Parent
		p[i].At = p[parent].Point(b.Bones[i].At.Sub(b.Bones[parent].At))
	}
}

// Shift moves all of a posture but its root.
func (b *Body) Shift(p Posture, by mgl32.Vec3) {
	for _, i := range b.Bones[b.Bone(humanoid.Hips)].below {
		p[i].At = p[i].At.Add(by)
	}
}

// Rotate turns a bone about its joint, with all that hangs from it. The bones to keep
// are carried along, but they and all below them go on facing as they did.
func (b *Body) Rotate(p Posture, bone int, by mgl32.Quat, keep ...int) {
	var buffer [64]int
	kept := append(buffer[:0], keep...)
	for _, i := range b.Bones[bone].below {
		if slices.Contains(keep, i) || slices.Contains(kept, b.Bones[i].Parent) {
			kept = append(kept, i)
			continue
		}
		p[i].Turn = by.Mul(p[i].Turn).Normalize()
	}
	b.arrange(p, b.Bones[bone].below[1:])
}

// Pelvis returns the point between the hip joints.
func (b *Body) Pelvis(p Posture) mgl32.Vec3 {
	return p[b.Limbs[LeftLeg].Upper].At.Add(p[b.Limbs[RightLeg].Upper].At).Mul(0.5)
}

// Shoulders returns the point between the shoulder joints.
func (b *Body) Shoulders(p Posture) mgl32.Vec3 {
	return p[b.Limbs[LeftArm].Upper].At.Add(p[b.Limbs[RightArm].Upper].At).Mul(0.5)
}

// Ankles returns the point between the ankles.
func (b *Body) Ankles(p Posture) mgl32.Vec3 {
	return p[b.Limbs[LeftLeg].End].At.Add(p[b.Limbs[RightLeg].End].At).Mul(0.5)
}

// Tip returns where a limb ends: its ankle or wrist or, in an arm with no hand, the end of its forearm.
func (b *Body) Tip(p Posture, l int) mgl32.Vec3 {
	limb := b.Limbs[l]
	if limb.End < 0 {
		return p[limb.Lower].Point(b.Bones[limb.Lower].Direction)
	}
	return p[limb.End].At
}

// Trunk returns the bones from the hips to the head.
func (b *Body) Trunk() []int {
	trunk := slices.Concat([]int{b.Bone(humanoid.Hips)}, b.Spine, b.Neck, []int{b.Bone(humanoid.Head)})
	return slices.Compact(slices.DeleteFunc(trunk, func(bone int) bool { return bone < 0 }))
}
