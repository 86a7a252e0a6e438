package humanoid

import (
	"slices"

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
	rest     *skeleton.Pose
}

// A Clue is what a rig's roles were told from.
type Clue int

// The clues, from the surest.
const (
	ByTable Clue = iota // VRM's table of human bones.
	ByNames
	ByShape // The lengths and forks of the bones, for some limb or for all.
)

// Find returns the roles that can be told from a valid model. Poses is called
// only if names do not suffice, and gives some in which the body has its own shape.
func Find(model *skeleton.Model, poses func() []*skeleton.Pose) (Rig, Clue) {
	f := newFinder(model)
	if f.readTable() {
		return f.Rig, ByTable
	}
	for _, side := range Sides {
		f.findLimb(side, UpperLeg, LowerLeg, Foot)
		f.findLimb(side, UpperArm, LowerArm, Hand)
	}
	var s *shape
	if slices.ContainsFunc(f.Missing(), func(role string) bool { return role != Hips.String() }) {
		s = f.findByShape(poses())
	}
	for _, side := range Sides {
		f.findExtremities(side)
	}
	f.findHips()
	if s == nil {
		f.findTrunk(-1)
		return f.Rig, ByNames
	}
	f.findTrunk(s.head())
	s.findExtremities()
	return f.Rig, ByShape
}

func newFinder(model *skeleton.Model) *finder {
	joints := model.Skeleton.Joints
	f := &finder{skeleton: model.Skeleton, deforms: space.Deformers(model), rest: space.RestPose(model), names: parseAll(joints), Rig: noRoles()}
	// A node that only shows a skinned mesh is often named like a limb.
	holder := make([]bool, len(joints))
	for _, mesh := range model.Meshes {
		holder[mesh.Joint] = mesh.Skin != nil && !f.deforms[mesh.Joint] && !slices.Contains(mesh.Skin.Joints, mesh.Joint)
		if parent := joints[mesh.Joint].Parent; mesh.Skin == nil && parent >= 0 {
			f.deforms[parent] = true
		}
	}
	var others []int
	for j := range joints {
		switch {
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
		joint = f.skeleton.Joints[joint].Parent
		if joint == ancestor {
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
	f.Rig[side.Of(upper)] = above
	if above < 0 {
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
	if joint < 0 && end == Foot { // A leg with no foot ends where its shin does.
		joint = slices.IndexFunc(f.skeleton.Joints, func(j skeleton.Joint) bool { return j.Parent == f.Rig[side.Of(lower)] })
		if joint >= 0 && space.IsStray(f.skeleton, joint) {
			joint = -1
		}
	}
	f.Rig[side.Of(end)] = f.pivotOf(joint, f.Rig[side.Of(lower)], partWords[end][1])
}

// pivotOf returns the ankle or wrist that a foot or a hand hangs from, if it has one: SMPL's
// "foot" is the ball. CMU's "wrist" lies two thirds along the forearm, and is not one.
func (f *finder) pivotOf(end, lower int, word string) int {
	const nearEnd = 0.7
	pivot := f.first([]string{word}, func(j int) bool { return f.below(j, lower) && f.below(end, j) })
	if pivot >= 0 && f.distance(lower, pivot) > nearEnd*f.distance(lower, end) {
		return pivot
	}
	return end
}

func (f *finder) distance(a, b int) float32 {
	return space.Position(f.rest.Matrices[a]).Sub(space.Position(f.rest.Matrices[b])).Len()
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
	if hips < 0 || f.deforms[left] && !f.deforms[hips] && f.names[hips].is("spine") {
		hips = max(hips, f.first([]string{"hips hip pelvis", "spine"}, func(j int) bool { return f.names[j].side == middle && f.deforms[j] }))
	}
	if hips < 0 {
		hips = f.first([]string{"hips hip pelvis", "spine"}, func(j int) bool { return f.names[j].side == middle })
	}
	if hips < 0 && !slices.Contains(f.Rig[:], fork) {
		hips = fork
	}
	f.Rig[Hips] = hips
	f.findRoot()
}

func (f *finder) findRoot() {
	for _, j := range f.skeleton.Chain(nil, f.Rig[Hips]) {
		if j != f.Rig[Hips] && f.names[j].is("root") {
			f.Rig[Root] = j
		}
	}
}

// findTrunk takes a joint for the head if none is named so. That may be -1.
func (f *finder) findTrunk(unnamedHead int) {
	hips := f.Rig[Hips]
	if hips < 0 {
		return
	}
	const necks = "neck lowerneck upperneck necklower neckupper"
	central := func(j int) bool { return f.names[j].side == middle }
	top := f.first([]string{"head", "skull"}, func(j int) bool { return central(j) && f.below(j, hips) })
	chest := f.fork(f.Rig[Left.Of(UpperArm)], f.Rig[Right.Of(UpperArm)])
	if top < 0 {
		top = unnamedHead
	}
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
