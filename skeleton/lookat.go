package skeleton

import (
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A LookAt says how a model's eyes follow a [Gaze], as in VRM 1.0. At rest they look to the model's front.
type LookAt struct {
	Head   int
	Offset mgl32.Vec3 // The point between the eyes, in the head's space.
	// LeftEye and RightEye are the joints that turn, or -1 for none. With neither, the expressions
	// lookLeft, lookRight, lookUp and lookDown show the gaze, and Outer serves both sides.
	LeftEye, RightEye int
	// Inner is towards the nose, and Outer away from it. An eye does not turn in a direction whose range is zero.
	Inner, Outer, Down, Up GazeRange
}

// A GazeRange maps an angle of gaze to an eye's turn or an expression's weight, in proportion. Angles are in radians.
type GazeRange struct {
	Input  float32 // The angle beyond which nothing changes.
	Output float32 // The turn or the weight there.
}

// A Gaze is a direction from the head, in radians. The zero value is straight ahead.
type Gaze struct {
	Yaw   float32 // To the character's left.
	Pitch float32 // Downwards.
}

func (r GazeRange) at(angle float32) float32 {
	return r.Output * min(max(angle, 0)/max(r.Input, 1e-5), 1)
}

// GazeAt returns the gaze towards a point, given the head's matrix in the same space. The model must have a LookAt.
func (m *Model) GazeAt(head mgl32.Mat4, point mgl32.Vec3) Gaze {
	toHead, ok := Inverse(head)
	if !ok {
		return Gaze{}
	}
	line := toHead.Mul4x1(point.Vec4(1)).Vec3().Sub(m.LookAt.Offset)
	return gazeAlong(m.toFace(m.LookAt.Head).Rotate(line))
}

// GazeOf returns the gaze that a rotation of [Rigging.GazeJoint] stands for.
func GazeOf(rotation mgl32.Quat) Gaze { return gazeAlong(unit(rotation).Rotate(mgl32.Vec3{0, 0, 1})) }

func gazeAlong(line mgl32.Vec3) Gaze {
	x, y, z := float64(line[0]), float64(line[1]), float64(line[2])
	return Gaze{float32(math.Atan2(x, z)), float32(math.Atan2(-y, math.Hypot(x, z)))}
}

// Forward returns the way that the model faces at rest, in a joint's space, for [AimIK.Forward]. That
// is not +Z in a VRM 0.x, or where joints have axes of their own. It is zero if the joint has no size.
func (m *Model) Forward(joint int) mgl32.Vec3 {
	rest := mgl32.Ident4()
	for ; joint >= 0; joint = m.Skeleton.Joints[joint].Parent {
		rest = m.Skeleton.Joints[joint].Rest.Matrix().Mul4(rest)
	}
	toJoint, ok := Inverse(rest)
	if !ok {
		return mgl32.Vec3{}
	}
	return toJoint.Mat3().Mul3x1(m.Facing()).Normalize()
}

// toFace returns the rotation from a joint's space at rest to that in which the model faces +Z.
func (m *Model) toFace(joint int) mgl32.Quat {
	turn, front := mgl32.QuatIdent(), m.Facing()
	for ; joint >= 0; joint = m.Skeleton.Joints[joint].Parent {
		turn = m.Skeleton.Joints[joint].Rest.Rotation.Mul(turn)
	}
	return mgl32.QuatRotate(-gazeAlong(front).Yaw, mgl32.Vec3{0, 1, 0}).Mul(unit(turn))
}

// EyeRotation returns the rotation that a gaze gives an eye of the model's LookAt, in its parent's space.
func (m *Model) EyeRotation(eye int, gaze Gaze) mgl32.Quat {
	l := m.LookAt
	left, right := l.Outer, l.Inner
	if eye != l.LeftEye {
		left, right = right, left
	}
	yaw := mgl32.QuatRotate(left.at(gaze.Yaw)-right.at(-gaze.Yaw), mgl32.Vec3{0, 1, 0})
	pitch := mgl32.QuatRotate(l.Down.at(gaze.Pitch)-l.Up.at(-gaze.Pitch), mgl32.Vec3{1, 0, 0})
	toFace := m.toFace(eye)
	return unit(m.Skeleton.Joints[eye].Rest.Rotation.Mul(toFace.Conjugate()).Mul(yaw).Mul(pitch).Mul(toFace))
}

// ExpressGaze adds a gaze to the weights of lookLeft, lookRight, lookUp and lookDown, in a list with one
// for each of Expressions. It does nothing if there is no LookAt, or if that has an eye to turn.
func (r *Rigging) ExpressGaze(weights []float32, gaze Gaze) {
	l := r.LookAt
	if l == nil || l.LeftEye >= 0 || l.RightEye >= 0 {
		return
	}
	for i := range r.Expressions {
		switch r.Expressions[i].Name {
		case "lookLeft":
			weights[i] += l.Outer.at(gaze.Yaw)
		case "lookRight":
			weights[i] += l.Outer.at(-gaze.Yaw)
		case "lookDown":
			weights[i] += l.Down.at(gaze.Pitch)
		case "lookUp":
			weights[i] += l.Up.at(-gaze.Pitch)
		}
	}
}

func (l *LookAt) validate(s *Skeleton) error {
	switch {
	case l == nil:
	case !within(l.Head, s.Joints) || min(l.LeftEye, l.RightEye) < -1 || max(l.LeftEye, l.RightEye) >= len(s.Joints):
		return errors.New("its head or an eye is not a joint")
	case !finite(l.Offset.LenSqr(), l.Inner.Input, l.Inner.Output, l.Outer.Input, l.Outer.Output, l.Down.Input, l.Down.Output, l.Up.Input, l.Up.Output):
		return errors.New("a number is not finite")
	}
	return nil
}
