package humanoid

import (
	"slices"
	"strings"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// A finder looks for one model's roles. Names say which limb a joint is in,
// and the hierarchy says which joint of it, and where the trunk is.
type finder struct {
	Rig
	skeleton *skeleton.Skeleton
	names    []name
	order    []int // The joints that may have a role, those that move the skin first.
	deforms  []bool
}

// Find returns the roles that can be told from a valid model.
func Find(model *skeleton.Model) Rig {
	f := newFinder(model)
	for _, side := range Sides {
		f.findLimb(side, UpperLeg, LowerLeg, Foot)
		f.findLimb(side, UpperArm, LowerArm, Hand)
		f.findExtremities(side)
	}
	f.findHips()
	f.findTrunk()
	return f.Rig
}

func newFinder(model *skeleton.Model) *finder {
	joints := model.Skeleton.Joints
	f := &finder{skeleton: model.Skeleton, deforms: space.Deformers(model)}
	for r := range f.Rig {
		f.Rig[r] = -1
	}
	// A node that only shows a skinned mesh is often named like a limb.
	holder := make([]bool, len(joints))
	for _, mesh := range model.Meshes {
		holder[mesh.Joint] = mesh.Skin != nil && !f.deforms[mesh.Joint] && !slices.Contains(mesh.Skin.Joints, mesh.Joint)
		if parent := joints[mesh.Joint].Parent; mesh.Skin == nil && parent >= 0 {
			f.deforms[parent] = true
		}
	}
	var others []int
	prefix := commonPrefix(joints)
	for j, joint := range joints {
		switch f.names = append(f.names, parse(strings.TrimPrefix(joint.Name, prefix))); {
		case holder[j]:
			f.names[j] = name{side: middle}
		case f.deforms[j]:
			f.order = append(f.order, j)
		default:
			others = append(others, j)
		}
	}
	f.order = append(f.order, others...)
	return f
}

// first returns the first free joint that has one of the highest ranked words and fits, or -1.
func (f *finder) first(ranks []string, fits func(joint int) bool) int {
	for _, words := range ranks {
		for _, j := range f.order {
			if f.names[j].is(words) && !slices.Contains(f.Rig[:], j) && fits(j) {
				return j
			}
		}
	}
	return -1
}

func (f *finder) below(joint, ancestor int) bool {
	for joint > ancestor && ancestor >= 0 {
		if joint = f.skeleton.Joints[joint].Parent; joint == ancestor {
			return true
		}
	}
	return false
}

// fork returns the lowest joint that is, or is above, all of some joints, or -1.
func (f *finder) fork(joints ...int) int {
	fork := joints[0]
	for _, j := range joints {
		for fork >= 0 && fork != j && !f.below(j, fork) {
			fork = f.skeleton.Joints[fork].Parent
		}
	}
	return fork
}

func (f *finder) findLimb(side Side, upper, lower, end Part) {
	onSide := func(j int) bool { return f.names[j].side == side }
	above := f.first(partWords[upper], func(j int) bool {
		return onSide(j) && f.first(partWords[lower], func(k int) bool { return f.below(k, j) }) >= 0
	})
	if f.Rig[side.Of(upper)] = above; above < 0 {
		return
	}
	f.Rig[side.Of(lower)] = f.first(partWords[lower], func(j int) bool { return f.below(j, above) })
	for j := above; j < len(f.names) && f.names[above].is("hip shoulder"); j++ { // Of "LHipJoint" and "LeftHip", the second is the thigh.
		if f.names[j].is("hip shoulder") && f.below(f.Rig[side.Of(lower)], j) {
			f.Rig[side.Of(upper)] = j
		}
	}
	joint := f.first(partWords[end], func(j int) bool {
		return f.below(j, f.Rig[side.Of(lower)]) && (f.names[j].word != "palm" || f.names[j].number == "")
	})
	if joint < 0 { // In a rig made for IK, it may hang from the root.
		joint = f.first(partWords[end][:2], onSide)
	}
	f.Rig[side.Of(end)] = joint
}

func (f *finder) findExtremities(side Side) {
	foot, arm := f.Rig[side.Of(Foot)], f.Rig[side.Of(UpperArm)]
	f.Rig[side.Of(Toes)] = f.first(partWords[Toes], func(j int) bool { return f.below(j, foot) })
	f.Rig[side.Of(Shoulder)] = f.first(partWords[Shoulder], func(j int) bool { return f.names[j].side == side && f.below(arm, j) })
	if f.Rig[side.Of(Shoulder)] < 0 && arm >= 0 && f.skeleton.Joints[arm].Parent >= 0 { // Rigify's may lie beside the arm, and not above it.
		parent := f.skeleton.Joints[arm].Parent
		f.Rig[side.Of(Shoulder)] = f.first(partWords[Shoulder], func(j int) bool {
			return f.names[j].side == side && f.skeleton.Joints[j].Parent == parent && f.names[parent].is("root")
		})
	}
	for finger := range Fingers {
		above := f.Rig[side.Of(LowerArm)]
		if hand := f.Rig[side.Of(Hand)]; hand >= 0 {
			above = hand
		}
		for segment, j := 0, above+1; above >= 0 && segment < Segments && j < len(f.names); j++ {
			if f.names[j].finger() == finger && !f.names[j].helper && f.below(j, above) && !slices.Contains(f.Rig[:], j) {
				f.Rig[side.Of(Finger(finger, segment))], above = j, j
				segment++
			}
		}
	}
}

func (f *finder) findHips() {
	left, right := f.Rig[Left.Of(UpperLeg)], f.Rig[Right.Of(UpperLeg)]
	if left < 0 || right < 0 {
		f.Rig[Hips] = f.first([]string{"hips hip pelvis"}, func(j int) bool { return f.names[j].side == middle })
		return
	}
	fork := f.fork(left, right)
	hips := f.first([]string{"hips hip pelvis"}, func(j int) bool { return j == fork || f.below(fork, j) })
	if hips < 0 && fork >= 0 && !f.names[fork].is("root") {
		hips = fork
	}
	// Rigify's deforming joints hang from its controls, or all from the root, and its hips are "spine".
	if hips < 0 || !f.deforms[hips] && f.names[hips].is("spine") {
		hips = max(hips, f.first([]string{"hips hip pelvis", "spine"}, func(j int) bool { return f.names[j].side == middle && f.deforms[j] }))
	}
	if hips < 0 {
		hips = f.first([]string{"hips hip pelvis", "spine"}, func(j int) bool { return f.names[j].side == middle })
	}
	if hips < 0 && !slices.Contains(f.Rig[:], fork) {
		hips = fork
	}
	f.Rig[Hips] = hips
	for _, j := range f.skeleton.Chain(nil, hips) {
		if j != hips && f.names[j].is("root") {
			f.Rig[Root] = j
		}
	}
}

func (f *finder) findTrunk() {
	hips := f.Rig[Hips]
	if hips < 0 {
		return
	}
	const necks = "neck lowerneck upperneck necklower neckupper"
	central := func(j int) bool { return f.names[j].side == middle }
	top := f.first([]string{"head"}, func(j int) bool { return central(j) && f.below(j, hips) })
	chest := f.fork(f.Rig[Left.Of(UpperArm)], f.Rig[Right.Of(UpperArm)])
	if top < 0 { // The last joint of the neck or the spine stands in for it.
		top = chest
		for j := range f.names {
			if f.names[j].is(necks+" spine") && central(j) && (f.below(j, top) || f.below(j, hips) && !f.below(top, hips)) {
				top = j
			}
		}
	}
	if top < 0 {
		return
	}
	trunk := slices.DeleteFunc(f.skeleton.Chain(nil, top), func(j int) bool { return slices.Contains(f.Rig[:], j) || f.below(hips, j) })
	if len(trunk) > 0 && top != chest {
		f.Rig[Head], trunk = trunk[len(trunk)-1], trunk[:len(trunk)-1]
	}
	// The arms of some rigs hang from the neck, and those of others from no part of the trunk.
	end := slices.Index(trunk, chest) + 1
	if neck := slices.IndexFunc(trunk, func(j int) bool { return f.names[j].is(necks) }); neck >= 0 && (end == 0 || neck < end) {
		end = neck
	} else if end == 0 {
		end = (3*len(trunk) + 2) / 5
	}
	if end > 0 {
		f.Rig[Chest] = trunk[end-1]
	}
	if end > 1 {
		f.Rig[Spine] = trunk[0]
	}
	if end < len(trunk) {
		f.Rig[Neck] = trunk[end]
	}
}
