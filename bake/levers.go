package bake

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// Levers say how far a change in each channel moves what is seen, so that one
// threshold suits turns, shifts and morphs, and a finger counts for less than a thigh.
type levers struct {
	rest    *skeleton.Pose
	size    float32
	reach   []float32 // From each joint to the furthest thing that it moves; 0 if there is none.
	morphs  []float32 // Each morph's longest delta.
	carries []bool    // Whether most of the joints hang from it.
}

func newLevers(model *skeleton.Model) *levers {
	joints := model.Skeleton.Joints
	l := &levers{rest: restPose(model), reach: make([]float32, len(joints)), morphs: make([]float32, len(model.Skeleton.Morphs)), carries: make([]bool, len(joints))}
	l.size = sizeOf(l.rest)
	at := func(j int) mgl32.Vec3 { return position(l.rest.Matrices[j]) }
	least := l.size / 50 // Even a joint with no extent carries something.
	if len(model.Meshes) == 0 {
		l.reach = slices.Repeat([]float32{least}, len(joints))
	}
	var influences []skeleton.Influence
	eachVertex(l.rest, func(mesh *skeleton.Mesh, p *skeleton.Primitive, vertex int, point mgl32.Vec3) {
		matrix := l.rest.Matrices[mesh.Joint]
		if mesh.Skin == nil {
			l.reach[mesh.Joint] = max(l.reach[mesh.Joint], point.Sub(at(mesh.Joint)).Len(), least)
		} else {
			influences = p.AppendInfluences(influences[:0], vertex)
			for _, influence := range influences {
				j := mesh.Skin.Joints[influence.Joint]
				l.reach[j] = max(l.reach[j], influence.Weight*point.Sub(at(j)).Len(), least)
			}
			if i := mainInfluence(p, vertex); len(p.Targets) > 0 {
				matrix = l.rest.Matrices[mesh.Skin.Joints[i]].Mul4(mesh.Skin.InverseBinds[i])
			}
		}
		for t, target := range p.Targets {
			if len(target.Positions) > 0 {
				l.morphs[mesh.Morphs[t]] = max(l.morphs[mesh.Morphs[t]], matrix.Mat3().Mul3x1(target.Positions[vertex]).Len())
			}
		}
	})
	below := make([]int, len(joints))
	for j, joint := range slices.Backward(joints) {
		below[j]++
		l.carries[j] = 2*below[j] > len(joints)
		if parent := joint.Parent; parent >= 0 {
			if below[parent] += below[j]; l.reach[j] > 0 {
				l.reach[parent] = min(max(l.reach[parent], l.reach[j]+at(j).Sub(at(parent)).Len()), l.size)
			}
		}
	}
	return l
}

// joint returns the joint that a property belongs to.
func (l *levers) joint(p property) int {
	if p.channel == skeleton.MorphWeight {
		return l.rest.Model().Skeleton.Morphs[p.target].Joint
	}
	return p.target
}

// change returns how much two values differ: in model space for a translation, and in radians for a rotation.
func (l *levers) change(p property, a, b mgl32.Vec4) float32 {
	switch p.channel {
	case skeleton.Translation:
		return parentMatrix(l.rest, p.target).Mat3().Mul3x1(a.Sub(b).Vec3()).Len()
	case skeleton.Rotation:
		return angleBetween(quatOf(a), quatOf(b))
	case skeleton.Scale:
		return a.Sub(b).Len() / max(a.Len(), b.Len(), l.rest.Locals[p.target].Scale.Len(), mgl32.MinNormal)
	}
	return a.Sub(b).Len()
}

// percent returns how far a change moves what is seen, against the model's size.
func (l *levers) percent(p property, change float32) float64 {
	switch {
	case p.channel == skeleton.MorphWeight:
		change *= l.morphs[p.target]
	case p.channel != skeleton.Translation || l.reach[p.target] == 0:
		change *= l.reach[p.target]
	}
	return 100 * float64(change) / float64(l.size)
}

// describe words a change as an animator would.
func (l *levers) describe(p property, change float32) string {
	switch p.channel {
	case skeleton.Translation:
		return fmt.Sprintf("%.3g units", change)
	case skeleton.Rotation:
		return fmt.Sprintf("%.1f°", mgl32.RadToDeg(change))
	case skeleton.Scale:
		return fmt.Sprintf("%.0f%% in scale", 100*change)
	}
	return fmt.Sprintf("%.2f in the morph %q", change, l.rest.Model().Skeleton.Morphs[p.target].Name)
}
