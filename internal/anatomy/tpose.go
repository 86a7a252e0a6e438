package anatomy

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
)

// The way that each limb points in the T pose, and its hinge: knees bend the shin back, and elbows the forearm forwards.
var (
	limbsInT  = [4]mgl32.Vec3{{0, -1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}}
	hingesInT = [4]mgl32.Vec3{{1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}}
)

// TPosture returns the T pose: legs straight down, arms straight out, palms down, and feet and trunk as they are.
func (b *Body) TPosture() Posture {
	p := b.Standing()
	for i, bone := range b.Bones {
		p[i].Turn = bone.ToT
	}
	b.Arrange(p)
	// Straight legs are longer, so the hips rise to leave the feet on the ground.
	b.Shift(p, mgl32.Vec3{0, b.Ankles(b.Standing())[1] - b.Ankles(p)[1], 0})
	return p
}

// straighten works out each bone's turn in the T pose. A hinge that is not zero says how
// its limb is twisted in the neutral pose. Other limbs are swung into place with no twist.
func (b *Body) straighten(hinges [4]mgl32.Vec3) {
	p := b.Standing()
	face := b.facing(p)
	b.Rotate(p, b.Bone(humanoid.Hips), face)
	for l, limb := range b.Limbs {
		aim := func(bone int, keep ...int) {
			b.Rotate(p, bone, space.Swing(p[bone].Turn.Rotate(b.Bones[bone].Direction), limbsInT[l]), keep...)
		}
		var foot []int
		if l < LeftArm {
			foot = []int{limb.End}
		}
		aim(limb.Upper, foot...)
		if hinges[l] != (mgl32.Vec3{}) {
			twist := space.About(limbsInT[l], p[limb.Upper].Turn.Rotate(hinges[l]), hingesInT[l])
			b.Rotate(p, limb.Upper, mgl32.QuatRotate(twist, limbsInT[l]), foot...)
		}
		aim(limb.Lower, foot...)
		if l >= LeftArm && limb.End >= 0 {
			b.turnPalmDown(p, humanoid.Side(l-LeftArm))
			aim(limb.End)
		}
		b.Limbs[l].Hinge = p[limb.Upper].Turn.Conjugate().Rotate(hingesInT[l])
	}
	for i := range b.Bones {
		b.Bones[i].ToT = p[i].Turn
	}
}

// facing returns the turn that faces a body forwards.
func (b *Body) facing(p Posture) mgl32.Quat {
	const asymmetry = 10 * space.Degree
	yaw := space.About(space.Up, b.across(p), space.Left)
	if mgl32.Abs(yaw) < asymmetry {
		return mgl32.QuatIdent()
	}
	return mgl32.QuatRotate(yaw, space.Up)
}

// across leads from the right hip and shoulder to the left ones.
func (b *Body) across(p Posture) (sum mgl32.Vec3) {
	for l, limb := range b.Limbs {
		sum = sum.Add(p[limb.Upper].At.Mul(humanoid.Side(l % 2).Sign()))
	}
	return sum
}

// turnPalmDown twists an outstretched forearm until the index finger's knuckle is at the front.
func (b *Body) turnPalmDown(p Posture, side humanoid.Side) {
	const natural = 20 * space.Degree // Knuckles are not level even on a flat hand.
	index, little := b.Bone(side.Of(humanoid.Finger(1, 0))), b.Bone(side.Of(humanoid.Finger(4, 0)))
	if index < 0 || little < 0 {
		return
	}
	knuckles := p[index].At.Sub(p[little].At)
	if angle := space.About(space.Left, knuckles, space.Front); mgl32.Abs(angle) >= natural && knuckles.Len() >= 0.01*b.Leg {
		b.Rotate(p, b.Limbs[LeftArm+side].Lower, mgl32.QuatRotate(angle, space.Left))
	}
}

// bentHinges returns the hinges of the limbs that the neutral pose bends plainly, and in
// about the way that people's bend. Straighten must have been called.
func (b *Body) bentHinges() (hinges [4]mgl32.Vec3) {
	const plain = 25 * space.Degree
	mostTwist := [4]float32{45, 45, 75, 75}
	for l, limb := range b.Limbs {
		upper, lower := b.Bones[limb.Upper].Direction, b.Bones[limb.Lower].Direction
		if hinge := upper.Cross(lower); space.Between(upper, lower) > plain && space.Between(hinge, limb.Hinge) < mostTwist[l]*space.Degree {
			hinges[l] = space.Unit(hinge)
		}
	}
	return hinges
}
