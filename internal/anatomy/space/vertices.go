package space

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// A Vertex is one vertex of a posed model.
type Vertex struct {
	Mesh       *skeleton.Mesh
	Primitive  *skeleton.Primitive
	Index      int
	At         mgl32.Vec3           // In model space, with no morphs.
	Influences []skeleton.Influence // In the mesh's [SkinOf].
	Skin       *skeleton.Skin
}

// MainJoint returns the joint of the skeleton that moves the vertex most.
func (v *Vertex) MainJoint() int { return MainJoint(v.Mesh, v.Primitive, v.Index) }

// SkinOf returns a mesh's skin or, for a rigid mesh, one that has only its joint.
func SkinOf(mesh *skeleton.Mesh) *skeleton.Skin {
	if mesh.Skin != nil {
		return mesh.Skin
	}
	return &skeleton.Skin{Joints: []int{mesh.Joint}, InverseBinds: []mgl32.Mat4{mgl32.Ident4()}}
}

// EachVertex visits every vertex of a pose. The vertex is reused, and must not be kept.
func EachVertex(pose *skeleton.Pose, visit func(*Vertex)) {
	var v Vertex
	var palette []mgl32.Mat4
	for _, v.Mesh = range pose.Model().Meshes {
		v.Skin, v.Influences, palette = SkinOf(v.Mesh), append(v.Influences[:0], skeleton.Influence{Weight: 1}), palette[:0]
		for i, joint := range v.Skin.Joints {
			palette = append(palette, pose.Matrices[joint].Mul4(v.Skin.InverseBinds[i]))
		}
		for _, v.Primitive = range v.Mesh.Primitives {
			for index, p := range v.Primitive.Positions {
				if v.Mesh.Skin != nil {
					v.Influences = v.Primitive.AppendInfluences(v.Influences[:0], index)
				}
				v.Index, v.At = index, mgl32.Vec3{}
				for _, influence := range v.Influences {
					m := &palette[influence.Joint]
					for a := range v.At {
						v.At[a] += influence.Weight * (m[a]*p[0] + m[4+a]*p[1] + m[8+a]*p[2] + m[12+a])
					}
				}
				visit(&v)
			}
		}
	}
}

// MainJoint returns the joint that moves a vertex most.
func MainJoint(mesh *skeleton.Mesh, p *skeleton.Primitive, vertex int) int {
	if mesh.Skin == nil {
		return mesh.Joint
	}
	return mesh.Skin.Joints[MainInfluence(p, vertex)]
}

// MainInfluence is like [MainJoint], but gives an index in the skin.
func MainInfluence(p *skeleton.Primitive, vertex int) int {
	first := vertex * p.Influences
	best := first
	for i := first; i < first+p.Influences; i++ {
		if p.Weights[i] > p.Weights[best] {
			best = i
		}
	}
	return int(p.Joints[best])
}

// Deformers reports, for each joint, whether vertices are weighted to it, or a rigid mesh is on it.
func Deformers(model *skeleton.Model) []bool {
	deforms := make([]bool, len(model.Skeleton.Joints))
	var influences []skeleton.Influence
	for _, mesh := range model.Meshes {
		if mesh.Skin == nil {
			deforms[mesh.Joint] = true
			continue
		}
		for _, p := range mesh.Primitives {
			for v := range p.Positions {
				influences = p.AppendInfluences(influences[:0], v)
				for _, influence := range influences {
					deforms[mesh.Skin.Joints[influence.Joint]] = true
				}
			}
		}
	}
	return deforms
}
