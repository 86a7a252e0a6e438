package skeleton

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Vertices are a primitive's vertices in some pose. Normals and Tangents are
// empty where the primitive has none; each has unit length, or none at all
// where a scale of 0 has collapsed the surface.
type Vertices struct {
	Positions []mgl32.Vec3
	Normals   []mgl32.Vec3
	Tangents  []mgl32.Vec4
}

// A skinner holds the matrices of the mesh being skinned.
type skinner struct {
	matrices   []mgl32.Mat4
	joints     []skinJoint
	influences []Influence
}

type skinJoint struct {
	matrix   mgl32.Mat4
	normal   mgl32.Mat3
	side     float32    // -1 where the matrix mirrors, else 1.
	rotation mgl32.Quat // Only for dual quaternions.
}

func newSkinner(model *Model) skinner {
	joints, influences := 1, 1
	for _, mesh := range model.Meshes {
		if mesh.Skin != nil {
			joints = max(joints, len(mesh.Skin.Joints))
		}
		for _, primitive := range mesh.Primitives {
			influences = max(influences, primitive.Influences)
		}
	}
	return skinner{make([]mgl32.Mat4, 0, joints), make([]skinJoint, 0, joints), make([]Influence, 0, influences)}
}

// AppendSkinningMatrices appends to dst the matrices that take one of the
// model's meshes to this pose, in model space: for each of Skin.Joints, its
// matrix times its inverse bind. A rigid mesh has one, that of its joint.
func (p *Pose) AppendSkinningMatrices(dst []mgl32.Mat4, mesh *Mesh) []mgl32.Mat4 {
	if mesh.Skin == nil {
		return append(dst, p.Matrices[mesh.Joint])
	}
	for i, joint := range mesh.Skin.Joints {
		dst = append(dst, p.Matrices[joint].Mul4(mesh.Skin.InverseBinds[i]))
	}
	return dst
}

// Skin morphs and skins one primitive of one of the model's meshes into dst,
// in model space. It reuses dst's slices where they are large enough.
func (p *Pose) Skin(dst *Vertices, mesh *Mesh, primitive int) {
	source := mesh.Primitives[primitive]
	p.morph(dst, mesh, source)
	k, dual := &p.skinner, mesh.DualQuaternions
	k.matrices, k.joints = p.AppendSkinningMatrices(k.matrices[:0], mesh), k.joints[:0]
	for _, matrix := range k.matrices {
		joint := newSkinJoint(matrix)
		if dual != 0 {
			joint.rotation = skinRotation(&matrix)
		}
		k.joints = append(k.joints, joint)
	}
	k.influences = append(k.influences[:0], Influence{0, 1})
	for v := range dst.Positions {
		if mesh.Skin != nil {
			k.influences = source.AppendInfluences(k.influences[:0], v)
		}
		var sum skinJoint
		for _, influence := range k.influences {
			joint := &k.joints[influence.Joint]
			sum.matrix = sum.matrix.Add(joint.matrix.Mul(influence.Weight))
			sum.normal = sum.normal.Add(joint.normal.Mul(influence.Weight))
			sum.side += joint.side * influence.Weight
		}
		if dual != 0 {
			other := k.blendDual()
			sum.matrix = sum.matrix.Mul(1 - dual).Add(other.matrix.Mul(dual))
			sum.normal = sum.normal.Mul(1 - dual).Add(other.normal.Mul(dual))
		}
		dst.Positions[v] = sum.matrix.Mul4x1(dst.Positions[v].Vec4(1)).Vec3()
		if len(dst.Normals) > 0 {
			dst.Normals[v] = direction(sum.normal.Mul3x1(dst.Normals[v]))
		}
		if len(dst.Tangents) > 0 {
			tangent := dst.Tangents[v]
			if sum.side < 0 {
				tangent[3] = -tangent[3]
			}
			dst.Tangents[v] = direction(sum.matrix.Mat3().Mul3x1(tangent.Vec3())).Vec4(tangent[3])
		}
	}
}

func (p *Pose) morph(dst *Vertices, mesh *Mesh, source *Primitive) {
	dst.Positions = append(dst.Positions[:0], source.Positions...)
	dst.Normals = append(dst.Normals[:0], source.Normals...)
	dst.Tangents = append(dst.Tangents[:0], source.Tangents...)
	for t, target := range source.Targets {
		weight := p.Weights[mesh.Morphs[t]]
		if weight == 0 {
			continue
		}
		for v, delta := range target.Positions {
			dst.Positions[v] = dst.Positions[v].Add(delta.Mul(weight))
		}
		for v := range min(len(target.Normals), len(dst.Normals)) {
			dst.Normals[v] = dst.Normals[v].Add(target.Normals[v].Mul(weight))
		}
		for v := range min(len(target.Tangents), len(dst.Tangents)) {
			dst.Tangents[v] = dst.Tangents[v].Add(target.Tangents[v].Mul(weight).Vec4(0))
		}
	}
}

// newSkinJoint turns normals by cofactors, which stand in for the inverse
// transpose that a scale of 0 does not have. They are sized like the matrix,
// so that without uneven scale the two are equal and a back end can use one.
func newSkinJoint(m mgl32.Mat4) skinJoint {
	x, y, z := m.Col(0).Vec3(), m.Col(1).Vec3(), m.Col(2).Vec3()
	joint := skinJoint{matrix: m, side: 1}
	size := float32(math.Sqrt(float64(x.LenSqr() + y.LenSqr() + z.LenSqr())))
	if size == 0 {
		return joint
	}
	x, y, z = x.Mul(1/size), y.Mul(1/size), z.Mul(1/size)
	a, b, c := y.Cross(z), z.Cross(x), x.Cross(y)
	if a.Dot(x) < 0 {
		joint.side = -1
	}
	if area := float32(math.Sqrt(float64(a.LenSqr() + b.LenSqr() + c.LenSqr()))); area > 0 {
		joint.normal = mgl32.Mat3FromCols(a, b, c).Mul(joint.side * size / area)
	}
	return joint
}

func direction(v mgl32.Vec3) mgl32.Vec3 {
	if size := v.Len(); size > 0 {
		return v.Mul(1 / size)
	}
	return mgl32.Vec3{}
}
