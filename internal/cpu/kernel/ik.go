package kernel

import (
	"unsafe"

	"github.com/sinew/sinew/internal/posemath"
)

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
	// Compose runs Steps.
	Compose func(*IKJob)
	// Turn turns a joint by the job's Turn, in model space. TurnPartly takes the share Weight of that, and at 1 gives the same bits.
	Turn, TurnPartly func(*IKJob)
	// Raise moves a joint up by Rise in model space, given it and its parent.
	Raise func(*IKJob)

	// TwoBone sets the limb's Turns.
	TwoBone LimbKernel
	// FitFoot works the limb's foothold out.
	FitFoot LimbKernel
	// PlaceFoot turns the limb's joints by its Turns, and gives the ankle its Rotation.
	PlaceFoot LimbKernel

	// StartAim sets Eye, Sight and Up, and lowers Weight for a target that is too near, given the chain's first and last joints.
	StartAim func(*IKJob)
	// Aim sets the link's Turn for one joint of a chain, and carries Target and Up back by it.
	Aim func(*IKJob)
}

// PairLanes is the most characters that leave room in a vector for two limbs of each.
const PairLanes = IKLanes / 2

// A LimbKernel takes the job's Limb or, to the same bits, the next in memory with it. Then it takes only the
// first [PairLanes] lanes, and the second's bits of Irregular follow the first's.
type LimbKernel struct{ One, Pair func(*IKJob) }

// An IKJob points to vectors, which lie in memory of their own so that they are aligned.
type IKJob struct {
	Joints    [2]*IKJoint
	Data      *IKData
	Limb      *IKLimb
	Link      *IKLink
	Turn      *Rotations
	Irregular uint32 // The kernels set a bit for each lane whose result is not to be used.

	All   *IKJoint // The first of those that offsets count from.
	Steps []IKStep
}

// An IKOffset is how many bytes a joint lies after a job's All.
type IKOffset uint32

// OffsetOf returns that of the joint at an index.
func OffsetOf(index uint16) IKOffset { return IKOffset(index) * IKOffset(unsafe.Sizeof(IKJoint{})) }

// An IKStep works a joint out in model space from its parent.
type IKStep struct{ Joint, Parent IKOffset }

// An IKJoint is one joint of each character.
type IKJoint struct {
	IKLocal
	ModelRotation Rotations
	Position      Vectors
	Size          Lanes
}

// An IKLocal is a joint in its parent's space.
type IKLocal struct {
	Rotation           Rotations // Of any length.
	Translation, Scale Vectors
}

// From returns the joint's local transform from one lane on, so that the lane's numbers are at index 0. Using any
// other index is a mistake. It spares loops that move a character in or out an addition for each number.
func (j *IKJoint) From(lane int) *IKLocal { return (*IKLocal)(unsafe.Add(unsafe.Pointer(j), 4*lane)) }

// IKData are a constraint's fields and what its kernels hand on, in model space.
type IKData struct {
	Weight Lanes

	Target, Forward, Offset Vectors // As for skeleton.AimIK, but Forward is not zero.
	Eye, Sight, Up          Vectors

	Rise             Lanes // Of a joint.
	MaxStep, MaxTilt Lanes // As for animator.Feet, but MaxTilt is not zero.

	Scratch [48]Lanes
}

// An IKLink is what belongs to one joint of an aim's chain.
type IKLink struct {
	Share, Limit Lanes
	Posed        Rotations // Its own, before it was turned.
	Turn         Rotations
}

// Straightest is how far, as a share of its length, a leg is straightened to reach the ground. A knee that is pulled quite straight snaps.
const Straightest = 0.98

// An IKLimb is what belongs to one limb.
type IKLimb struct {
	Joints [IKLanes]IKOffset // The upper joint, the lower and the tip. The others keep the vectors aligned.

	Target, Pole, Hinge Vectors      // As for skeleton.TwoBoneIK.
	Turns               [2]Rotations // Of the upper and the lower joint, both as they were posed. They may have any length.

	// FitFoot takes these,
	Shift, Normal Vectors // Of the foot, and of the ground under it.
	Ground        Lanes   // Its height.
	// and gives the ankle's Target and these.
	Rotation Rotations
	Length   Lanes // The leg's.
	Rise     Lanes // The ground's, as far as the foot follows it.
	Limit    Lanes // The most that the pelvis can rise with the ankle still in reach.
}
