package kernel

import "github.com/sinew/sinew/internal/posemath"

// The IK kernels solve the built-in constraints with a character in each lane. They
// hold joints as rotations and positions, so every scale must be even and positive.
// Their plain twins are the solvers of package skeleton, which also take the lanes
// that a kernel finds irregular: a straight limb with no hinge, a target overhead.

// IKLanes is the number of characters that the IK kernels take. Their cost is small
// beside that of filling the lanes, so every instruction set has this width.
const IKLanes = 8

// EvenScale reports whether a scale is positive, and even but for exporters' rounding.
func EvenScale(s posemath.Vec3) bool {
	y, z := s.Y-s.X, s.Z-s.X
	return s.X > 0 && y*y+z*z < 1e-9*s.X*s.X
}

// Lanes are one number for each character.
type Lanes = [IKLanes]float32

// Vectors are one for each character, as x, y and z.
type Vectors [3]Lanes

// Rotations are one for each character, as x, y, z and w.
type Rotations [4]Lanes

// An IKSet is the IK kernels for one instruction set. The comments name the job's joints in order.
type IKSet struct {
	// Compose works a joint out in model space, given it and its parent.
	Compose func(*IKJob)
	// Turn turns a joint by the job's Turn, in model space. TurnPartly takes the share Weight of that, and at 1 gives the same bits.
	Turn, TurnPartly func(*IKJob)
	// Raise moves a joint up by Rise in model space, given it and its parent.
	Raise func(*IKJob)
	// Orient gives a joint the rotation of Foot in model space, given it and its parent.
	Orient func(*IKJob)

	// TwoBone sets the Turns of an upper and a lower joint, given those and the tip.
	TwoBone func(*IKJob)
	// StartAim sets Eye, Sight and Up, and lowers Weight for a target that is too near, given the chain's first and last joints.
	StartAim func(*IKJob)
	// Aim sets the first of Turns for one joint of a chain, and carries Target and Up back by it.
	Aim func(*IKJob)
	// FitFoot works Foot out, given a hip, a knee and an ankle.
	FitFoot func(*IKJob)
}

// An IKJob points to vectors, which lie in memory of their own so that they are aligned.
type IKJob struct {
	Joints    [3]*IKJoint
	Data      *IKData
	Foot      *Foot
	Turn      *Rotations
	Irregular uint32 // The kernels set a bit for each lane whose result is not to be used.
}

// An IKJoint is one joint of each character.
type IKJoint struct {
	Rotation           Rotations // In its parent's space, and of any length,
	Translation, Scale Vectors

	ModelRotation Rotations // and in model space.
	Position      Vectors
	Size          Lanes
}

// IKData are a constraint's fields and what its kernels hand on, in model space.
type IKData struct {
	Target Vectors
	Weight Lanes
	Turns  [2]Rotations

	Pole, Hinge Vectors // As for skeleton.TwoBoneIK.

	Forward, Offset Vectors // As for skeleton.AimIK, but Forward is not zero.
	Eye, Sight, Up  Vectors
	Share, Limit    Lanes // Of the joint that is to turn.

	Shift, Normal    Vectors // Of a foot, and of the ground under it.
	Rise             Lanes   // Of that ground, or of a joint.
	MaxStep, MaxTilt Lanes   // As for animator.Feet, but MaxTilt is not zero.

	Scratch [48]Lanes
}

// Straightest is how far, as a share of its length, a leg is straightened to reach the ground. A knee that is pulled quite straight snaps.
const Straightest = 0.98

// A Foot is where an ankle should be.
type Foot struct {
	Position Vectors
	Rotation Rotations
	Length   Lanes // The leg's.
	Rise     Lanes // The ground's, as far as the foot follows it.
	Limit    Lanes // The most that the pelvis can rise with the ankle still in reach.
}
