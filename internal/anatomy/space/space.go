// Package space has the geometry that work on whole models shares: positions,
// turns and vertices in model space.
package space

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// The axes of a body that stands as glTF says.
var (
	Left  = mgl32.Vec3{1, 0, 0}
	Up    = mgl32.Vec3{0, 1, 0}
	Front = mgl32.Vec3{0, 0, 1}
)

// RestPose returns a valid model in its nodes' own pose.
func RestPose(model *skeleton.Model) *skeleton.Pose {
	pose := skeleton.NewPose(model, 0)
	pose.Sample(nil, 0)
	return pose
}

// Position returns where a matrix puts the origin.
func Position(m mgl32.Mat4) mgl32.Vec3 { return mgl32.Vec3{m[12], m[13], m[14]} }

// Rotation returns how a matrix turns the axes.
func Rotation(m mgl32.Mat4) mgl32.Quat { return skeleton.Decompose(m).Rotation }

// Scale returns how much a matrix enlarges lengths, on average.
func Scale(m mgl32.Mat4) float32 {
	return (m.Col(0).Len() + m.Col(1).Len() + m.Col(2).Len()) / 3
}

// LongestAxis returns the most that a matrix enlarges one of the axes.
func LongestAxis(m mgl32.Mat4) float32 {
	x, y, z := m[0]*m[0]+m[1]*m[1]+m[2]*m[2], m[4]*m[4]+m[5]*m[5]+m[6]*m[6], m[8]*m[8]+m[9]*m[9]+m[10]*m[10]
	return float32(math.Sqrt(float64(max(x, y, z))))
}

// IsIdentity reports whether no entry of a matrix is further than a tolerance from the identity's.
func IsIdentity(m mgl32.Mat4, tolerance float32) bool {
	return m.ApproxFuncEqual(mgl32.Ident4(), func(a, b float32) bool { return mgl32.Abs(a-b) <= tolerance })
}

// ParentMatrix returns the matrix of a joint's parent, or the identity.
func ParentMatrix(pose *skeleton.Pose, joint int) mgl32.Mat4 {
	if parent := pose.Model().Skeleton.Joints[joint].Parent; parent >= 0 {
		return pose.Matrices[parent]
	}
	return mgl32.Ident4()
}

// LocalFor returns the transform that gives a joint a matrix under a parent.
// It mirrors the axes that like does, so that the two can be blended.
func LocalFor(parent, matrix mgl32.Mat4, like skeleton.Transform) skeleton.Transform {
	inverse, ok := skeleton.Inverse(parent)
	if !ok {
		return like
	}
	var signs mgl32.Vec3
	for a, size := range like.Scale {
		signs[a] = float32(math.Copysign(1, float64(size)))
	}
	local := skeleton.Decompose(inverse.Mul4(matrix).Mul4(mgl32.Scale3D(signs.Elem())))
	for a, sign := range signs {
		local.Scale[a] *= sign
	}
	return local
}

// Snapped returns a transform with the channels of another where they differ only by rounding. Size is the model's, in their space.
func Snapped(t, to skeleton.Transform, size float32) skeleton.Transform {
	const rounding = 3e-6
	if t.Translation.Sub(to.Translation).Len() <= rounding*size {
		t.Translation = to.Translation
	}
	if Angle(t.Rotation, to.Rotation) <= rounding {
		t.Rotation = to.Rotation
	}
	if t.Scale.Sub(to.Scale).Len() <= rounding*to.Scale.Len() {
		t.Scale = to.Scale
	}
	return t
}

// IsStray reports whether a joint is a leaf that rests exactly where some joint far above it does. Exporters
// that rebuild a rig from its inverse binds leave end joints so, at the origin, where they mark no end.
func IsStray(s *skeleton.Skeleton, joint int) bool {
	if slices.ContainsFunc(s.Joints, func(other skeleton.Joint) bool { return other.Parent == joint }) {
		return false
	}
	offset := s.Joints[joint].Rest.Translation
	for j := s.Joints[joint].Parent; j >= 0; j = s.Joints[j].Parent {
		local := s.Joints[j].Rest
		before := offset.Len() * Scale(local.Matrix())
		offset = mgl32.TransformCoordinate(offset, local.Matrix())
		if offset.Len() < 1e-3*before {
			return true
		}
	}
	return false
}
