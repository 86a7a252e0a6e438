package bake

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

var axisY = mgl32.Vec3{0, 1, 0}

func restPose(model *skeleton.Model) *skeleton.Pose {
	pose := skeleton.NewPose(model, 0)
	pose.Sample(nil, 0)
	return pose
}

func position(m mgl32.Mat4) mgl32.Vec3 { return m.Col(3).Vec3() }

// scaleOf returns how much a matrix enlarges lengths, on average.
func scaleOf(m mgl32.Mat4) float32 {
	return (m.Col(0).Len() + m.Col(1).Len() + m.Col(2).Len()) / 3
}

// parentMatrix returns the matrix of a joint's parent, or the identity.
func parentMatrix(pose *skeleton.Pose, joint int) mgl32.Mat4 {
	if parent := pose.Model().Skeleton.Joints[joint].Parent; parent >= 0 {
		return pose.Matrices[parent]
	}
	return mgl32.Ident4()
}

// localFor returns the transform that gives a joint a matrix under a parent.
// It mirrors the axes that like does, so that the two can be blended.
func localFor(parent, matrix mgl32.Mat4, like skeleton.Transform) skeleton.Transform {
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

// angleBetween returns the angle from one unit quaternion to another, in radians, and is exact for small ones.
func angleBetween(a, b mgl32.Quat) float32 {
	turn := a.Conjugate().Mul(b)
	return 2 * float32(math.Atan2(float64(turn.V.Len()), math.Abs(float64(turn.W))))
}

// swing returns the least turn from one direction to another, or none if either has no length.
func swing(from, to mgl32.Vec3) mgl32.Quat {
	if from.LenSqr() == 0 || to.LenSqr() == 0 {
		return mgl32.QuatIdent()
	}
	return mgl32.QuatBetweenVectors(from, to).Normalize()
}

func isIdentity(m mgl32.Mat4, tolerance float32) bool {
	return m.ApproxFuncEqual(mgl32.Ident4(), func(a, b float32) bool { return mgl32.Abs(a-b) <= tolerance })
}

// sizeOf returns the longest side of the box about a pose's vertices or, with none, its joints. It is above 0.
func sizeOf(pose *skeleton.Pose) float32 {
	const far = math.MaxFloat32
	low, high := mgl32.Vec3{far, far, far}, mgl32.Vec3{-far, -far, -far}
	include := func(point mgl32.Vec3) {
		for a, x := range point {
			low[a], high[a] = min(low[a], x), max(high[a], x)
		}
	}
	eachVertex(pose, func(_ *skeleton.Mesh, _ *skeleton.Primitive, _ int, at mgl32.Vec3) { include(at) })
	if low[0] > high[0] {
		for _, m := range pose.Matrices {
			include(position(m))
		}
	}
	if size := max(high[0]-low[0], high[1]-low[1], high[2]-low[2]); size > 0 {
		return size
	}
	return 1
}

// eachVertex visits every vertex of a pose, with its position in model space.
func eachVertex(pose *skeleton.Pose, visit func(mesh *skeleton.Mesh, p *skeleton.Primitive, vertex int, at mgl32.Vec3)) {
	var vertices skeleton.Vertices
	for _, mesh := range pose.Model().Meshes {
		for i, p := range mesh.Primitives {
			pose.Skin(&vertices, mesh, i)
			for v, at := range vertices.Positions {
				visit(mesh, p, v, at)
			}
		}
	}
}

// mainJoint returns the joint that moves a vertex most.
func mainJoint(mesh *skeleton.Mesh, p *skeleton.Primitive, vertex int) int {
	if mesh.Skin == nil {
		return mesh.Joint
	}
	return mesh.Skin.Joints[mainInfluence(p, vertex)]
}

// mainInfluence is like mainJoint, but gives an index in the skin.
func mainInfluence(p *skeleton.Primitive, vertex int) int {
	first := vertex * p.Influences
	best := first
	for i := first; i < first+p.Influences; i++ {
		if p.Weights[i] > p.Weights[best] {
			best = i
		}
	}
	return int(p.Joints[best])
}
