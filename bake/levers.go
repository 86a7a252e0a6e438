package bake

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// levers weigh a change in a channel by how far it moves what is seen.
type levers struct {
	rest    *skeleton.Pose
	size    float32
	reach   []float32 // From each joint to the furthest thing that it moves; 0 if there is none.
	morphs  []float32 // Each morph's longest delta.
	carries []bool    // Whether most of the joints hang from it.
}

func newLevers(model *skeleton.Model) *levers {
	joints, measured := model.Skeleton.Joints, anatomy.NewLevers(model)
	l := &levers{rest: space.RestPose(model), size: measured.Box.LongestSide(), reach: measured.Reach, morphs: measured.Morph, carries: carriers(model.Skeleton)}
	seen := space.Deformers(model)
	for j, joint := range slices.Backward(joints) {
		if !seen[j] && len(model.Meshes) > 0 {
			l.reach[j] = 0
			continue
		}
		l.reach[j] = mgl32.Clamp(l.reach[j], l.size/50, l.size) // Even a joint with no extent carries something.
		if joint.Parent >= 0 {
			seen[joint.Parent] = true
		}
	}
	return l
}

// carriers reports, for each joint, whether most of the joints hang from it.
func carriers(s *skeleton.Skeleton) []bool {
	below, carries := make([]int, len(s.Joints)), make([]bool, len(s.Joints))
	for j, joint := range slices.Backward(s.Joints) {
		below[j]++
		carries[j] = 2*below[j] > len(s.Joints)
		if joint.Parent >= 0 {
			below[joint.Parent] += below[j]
		}
	}
	return carries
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
		return space.ParentMatrix(l.rest, p.target).Mat3().Mul3x1(a.Sub(b).Vec3()).Len()
	case skeleton.Rotation:
		return space.Angle(quatOf(a), quatOf(b))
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
