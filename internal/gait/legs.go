// Package gait finds when a clip's feet are on the ground, how fast it walks,
// and where its feet slide. It goes by the shape of the rig, not by names, so
// it suits any number of legs. Up is +Y.
//
//	if legs, ok := gait.FindLegs(model); ok {
//		g := legs.Analyse(clip) // g.Contacts, g.Speed(), g.Slides
//	}
package gait

import (
	"slices"

	"github.com/sinew/sinew/skeleton"
)

// Legs are what a model stands on. They may be used from many goroutines.
type Legs struct {
	Feet   []int   // Each foot's highest joint, the ankle, in the skeleton's order.
	Hips   int     // The lowest joint that all the feet hang from.
	Length float32 // From the top of a leg to its lowest joint, in model space.

	model    *skeleton.Model
	points   []point
	standing bool // At rest the feet are on the ground. A capture's hang below the origin.
}

// A point is a joint of a foot.
type point struct {
	joint, foot int
	height      float32 // At rest.
}

// FindLegs returns a valid model's legs, if it has two or more. A foot lies low
// in the rest pose and hangs from far above, as roots and IK handles do not.
func FindLegs(model *skeleton.Model) (*Legs, bool) {
	joints := model.Skeleton.Joints
	rest := skeleton.NewPose(model, 0)
	rest.Sample(nil, 0)
	height := func(j int) float32 { return rest.Matrices[j][13] }
	drops := make([]float32, len(joints))
	for j, joint := range joints {
		if joint.Parent >= 0 {
			drops[j] = max(0, drops[joint.Parent]+height(joint.Parent)-height(j))
		}
	}
	for _, mesh := range model.Meshes {
		if mesh.Skin == nil && !slices.ContainsFunc(model.Clips, moves(mesh.Joint)) {
			drops[mesh.Joint] = 0 // A prop's origin may be anywhere.
		}
	}
	hangs, lowest := slices.Max(drops)/4, -1
	for j := range joints {
		if drops[j] > hangs && (lowest < 0 || height(j) < height(lowest)) {
			lowest = j
		}
	}
	if lowest < 0 {
		return nil, false
	}
	const ankleHeight, soleHeight = 0.27, 0.15 // The most, as shares of the leg's length.
	l := &Legs{model: model, Length: drops[lowest], standing: abs(height(lowest)) < ankleHeight*drops[lowest]}
	reaches := make([]bool, len(joints)) // Whether it, or a joint below it, is down at the sole. Long arms are not.
	for j, joint := range slices.Backward(joints) {
		if reaches[j] = reaches[j] || drops[j] > hangs && height(j)-height(lowest) < soleHeight*l.Length; reaches[j] && joint.Parent >= 0 {
			reaches[joint.Parent] = true
		}
	}
	footOf := slices.Repeat([]int{-1}, len(joints))
	for j, joint := range joints {
		if !reaches[j] || drops[j] <= hangs || height(j)-height(lowest) > ankleHeight*l.Length {
			continue
		}
		if footOf[j] = footOf[joint.Parent]; footOf[j] < 0 {
			footOf[j], l.Feet = len(l.Feet), append(l.Feet, j)
		}
		l.points = append(l.points, point{j, footOf[j], height(j)})
	}
	l.Hips = commonAncestor(joints, l.Feet)
	return l, len(l.Feet) >= 2 && l.Hips >= 0
}

func moves(joint int) func(*skeleton.Clip) bool {
	return func(clip *skeleton.Clip) bool {
		return slices.ContainsFunc(clip.Tracks, func(t skeleton.Track) bool { return t.Target == joint && t.Channel == skeleton.Rotation })
	}
}

func commonAncestor(joints []skeleton.Joint, of []int) int {
	common := of[0]
	for _, j := range of {
		for j != common {
			j, common = min(j, common), joints[max(j, common)].Parent
		}
	}
	return common
}

func abs(x float32) float32 { return max(x, -x) }
