package kernel

import "github.com/sinew/sinew/internal/posemath"

// The spring kernels have a character in each lane. All their data is in one array of rows, each of
// which has one number for every lane. The structs here give the order of some rows, and are what
// one lane would see: so they are the data itself for the portable kernels, whose width is 1.

// MostSpringLanes is the greatest width of the spring kernels.
const MostSpringLanes = 16

// A SpringSet is the spring kernels for one instruction set.
type SpringSet struct {
	Width int
	Run   [springKinds]func(*SpringJob)
	// Load fills Count rows from First on, a multiple of MostSpringLanes, from an array for each lane. Store does the reverse.
	Load, Store func(*SpringJob)
}

// A SpringJob is one call of a kernel.
type SpringJob struct {
	Rows *float32 // They start with a SpringFrame.
	Ops  []SpringOp

	First  *float32
	Count  int
	Arrays [MostSpringLanes]*float32
}

// A SpringKind names a kernel. Each runs a list of ops, of which it reads the fields that its comment names.
type SpringKind uint8

// The spring kernels, in the order in which a frame uses them.
const (
	SpringCompose   SpringKind = iota // To is the matrix of Local under From.
	SpringPrepare                     // Bone gets the tail that Local has at Point plus the vector Other.
	SpringAnchor                      // To is the matrix From at the time of the step. Other is what it was when last sampled.
	SpringCenter                      // To carries points along with From. Other is the inverse of what that was in the last step.
	SpringLine                        // To is the shape from Point to End under From.
	SpringFloor                       // To is the plane at Point with the normal End under From.
	SpringIntegrate                   // Bone gets its Motion's next direction, for Local under From. The matrix Other carries the tails.
	SpringSphere                      // The shape Other pushes Bone, at Radius, to its Side.
	SpringCapsule                     // Likewise.
	SpringPlane                       // Likewise, but always to the side of its normal.
	SpringLimit                       // Bone stays within the angle that has Cos and Sin.
	SpringFinish                      // Motion takes the step of Bone, whose parent is From.
	SpringSeed                        // Motion gets tails that suit its direction, for Local and Bone under From, and keeps its speed.
	SpringSwing                       // To is the matrix of Local under From, with Bone in the direction of Motion.
	SpringShow                        // Local gets the rotation to draw, from Bone and Motion.
	springKinds
)

// A SpringOp is one piece of work for a kernel.
type SpringOp struct {
	From, To, Local, Bone, Motion, Other int32 // The first rows of those.

	Point, End         posemath.Vec3
	Gravity            posemath.Vec3 // These are for one step.
	Stiffness, Inertia float32
	Radius, Side       float32 // The side is 1 for the outside, and -1 for the inside.
	Cos, Sin           float32
}

// A SpringFrame is what all of a character's ops share. A condition holds where it is negative.
type SpringFrame struct {
	Steps float32 // Whether the lane takes this step.
	Last  float32 // Whether that is its last in this frame.
	Back  float32 // The step's time, from 0 at this frame's pose to 1 at the last that was sampled.

	Ahead  float32 // How far the steps have run ahead of the frame, as a share of one.
	Weight float32
	Check  float32 // SpringShow adds to it, so that it is NaN if any result is.

	Wind     posemath.Vec3   // For one step, in model space.
	World    posemath.Affine // Its axes are the world's, in model space.
	Carry    posemath.Affine // From the model space of the last step to that of this one.
	Identity posemath.Affine

	Scratch [24]float32
}

// A SpringLocal is a joint's transform, laid out as a frame.Override.
type SpringLocal struct {
	Translation posemath.Vec3
	Weight      float32
	Rotation    posemath.Quat
	Scale       posemath.Vec3
	Joint       float32
}

// A SpringMotion is what a joint keeps from step to step.
type SpringMotion struct {
	Tail, LastTail           posemath.Vec3 // In model space.
	Direction, LastDirection posemath.Vec3 // In its parent's space. Zero is that of the pose.
}

// A SpringBone is a joint's scratch.
type SpringBone struct {
	Tail, Axis posemath.Vec3 // The line from the joint to its tail as posed, in its parent's space, and that at unit length.

	// These are in model space.
	Head, Carried    posemath.Vec3 // The joint, and the tail before the step.
	Posed, Direction posemath.Vec3 // Of unit length.
	Length           float32
}

// A SpringShape is a collider in model space.
type SpringShape struct {
	Start, Along posemath.Vec3 // Along leads to a capsule's end, or is a plane's normal.
	OverSquare   float32       // 1 over its squared length.
}

const (
	// SpringTiny is the least that a kernel divides by, or takes the root of.
	SpringTiny = 1e-30
	// SpringFlush is added to a tail and taken off again. A coordinate that decays then reaches 0, and never the slow denormal numbers.
	SpringFlush = 1.0 / (1 << 20)
)
