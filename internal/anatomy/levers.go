package anatomy

import (
	"slices"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// Levers say how far a change in each channel moves what is seen, so that one
// threshold suits turns, shifts and morphs, and a finger counts for less than a thigh.
type Levers struct {
	Box   Box       // At rest.
	Skin  []float32 // By joint: how far its vertices lie from it, in its own space.
	Reach []float32 // By joint: how far all that it moves lies from it, in model space.
	Unit  []float32 // By joint: the length, in model space, of a translation of 1.
	Morph []float32 // By morph: how far a weight of 1 moves a vertex, in model space.
}

// NewLevers measures a model at rest.
func NewLevers(model *skeleton.Model) *Levers {
	joints, rest := model.Skeleton.Joints, space.RestPose(model)
	l := &Levers{
		Skin: make([]float32, len(joints)), Reach: make([]float32, len(joints)),
		Unit: make([]float32, len(joints)), Morph: make([]float32, len(model.Skeleton.Morphs)),
	}
	space.EachVertex(rest, func(v *space.Vertex) {
		l.Box.Add(v.At)
		for _, influence := range v.Influences {
			joint := v.Skin.Joints[influence.Joint]
			local := v.Skin.InverseBinds[influence.Joint].Mul4x1(v.Primitive.Positions[v.Index].Vec4(1))
			l.Skin[joint] = max(l.Skin[joint], local.Vec3().Len())
		}
	})
	l.Box.fallBackOnJoints(rest)
	for _, mesh := range model.Meshes {
		l.addMorphs(rest, mesh)
	}
	for j, joint := range slices.Backward(joints) {
		l.Reach[j] = max(l.Reach[j], l.Skin[j]*space.LongestAxis(rest.Matrices[j]))
		l.Unit[j] = space.LongestAxis(space.ParentMatrix(rest, j))
		if joint.Parent >= 0 {
			l.Reach[joint.Parent] = max(l.Reach[joint.Parent], l.Reach[j]+l.Unit[j]*joint.Rest.Translation.Len())
		}
	}
	return l
}

func (l *Levers) addMorphs(rest *skeleton.Pose, mesh *skeleton.Mesh) {
	var stretch float32
	skin := space.SkinOf(mesh)
	for i, joint := range skin.Joints {
		if l.Skin[joint] > 0 || mesh.Skin == nil {
			stretch = max(stretch, space.LongestAxis(rest.Matrices[joint].Mul4(skin.InverseBinds[i])))
		}
	}
	for _, p := range mesh.Primitives {
		for t, target := range p.Targets {
			for _, delta := range target.Positions {
				l.Morph[mesh.Morphs[t]] = max(l.Morph[mesh.Morphs[t]], delta.Len()*stretch)
			}
		}
	}
}
