package cpu

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// samplings counts the sets of joints that a block may sample: all, and then those of each level of detail.
const samplings = 1 + frame.MaxLevels

// plans are the tables' rigs and bindings, by ID, as programs for the kernels.
type plans struct {
	width    int
	revision int // 0 until they are first needed.
	rigs     []*rigPlan
	clips    [samplings][]*clipPlan
	shared   sharedPlans
	largest  sizes
}

// sizes are what a worker needs room for.
type sizes struct{ pose, groups, worlds, palette, skinJoints int }

// update plans what has changed in the tables.
func (p *plans) update(t *frame.Tables) {
	rigs, bindings := t.Rigs.ByID, t.Bindings.ByID
	changedRigs, changedBindings := t.Rigs.Changed, t.Bindings.Changed
	if p.revision == 0 {
		changedRigs, changedBindings = everyID(len(rigs)), everyID(len(bindings))
	}
	p.revision++
	p.rigs = append(p.rigs, make([]*rigPlan, len(rigs)-len(p.rigs))...)
	for _, id := range changedRigs {
		if rigs[id] == nil {
			p.rigs[id] = nil
		} else if p.rigs[id] == nil || p.rigs[id].Rig != rigs[id] {
			p.rigs[id] = planRig(rigs[id], p.width)
		}
	}
	for _, id := range changedBindings {
		for sampling := range p.clips {
			p.planBinding(t, id, sampling)
		}
	}
	if len(changedRigs) > 0 || p.revision == 1 {
		p.measure()
	}
	t.Rigs.Changed, t.Bindings.Changed = t.Rigs.Changed[:0], t.Bindings.Changed[:0]
}

// planBinding plans a binding for a sampling, if that is the first level of its rig to sample those joints.
func (p *plans) planBinding(t *frame.Tables, id uint32, sampling int) {
	binding, clips := t.Bindings.ByID[id], p.clips[sampling]
	if int(id) < len(clips) && clips[id] != nil {
		if clips[id].binding == binding {
			return
		}
		p.shared.release(clips[id], p.width)
		clips[id] = nil
	}
	if level := sampling - 1; binding != nil && binding.Rig.Sampling(level) == level {
		p.clips[sampling] = append(clips, make([]*clipPlan, len(t.Bindings.ByID)-len(clips))...)
		p.clips[sampling][id] = planClip(t, binding, p.rigs[binding.Rig.ID], level, &p.shared)
	}
}

func everyID(count int) []uint32 {
	ids := make([]uint32, count)
	for i := range ids {
		ids[i] = uint32(i)
	}
	return ids
}

func (p *plans) measure() {
	s := sizes{1, 1, 1, 1, 1}
	for _, rig := range p.rigs {
		if rig == nil {
			continue
		}
		s.pose, s.groups = max(s.pose, len(rig.rest)), max(s.groups, rig.groups)
		s.worlds, s.palette = max(s.worlds, rig.worlds), max(s.palette, int(rig.Weights))
		for _, part := range rig.Parts {
			s.skinJoints = max(s.skinJoints, len(part.Geometry.Joints))
		}
	}
	p.largest = s
}

// A reach is how many of the first groups may differ from the rest pose in
// translation and in scale. The other groups are neither blended nor transposed.
type reach struct{ moved, scaled int }

func (r *reach) include(other reach) {
	r.scaled = max(r.scaled, other.scaled)
	r.moved = max(r.moved, other.moved, r.scaled)
}

// A rigPlan lays a rig's pose out in lanes, and walks its hierarchy a group at a time.
type rigPlan struct {
	*frame.Rig
	width, groups int
	shift         int       // Of a joint, to get its group.
	planes        [4]int    // Where each channel starts in a pose.
	rest          []float32 // A pose, in whole cache lines.
	reach         reach     // The least, which takes in every rest scale that is not 1.
	stages        []stage   // One for each group.
	solo          stage     // All of the hierarchy, for a character that is alone.
	worlds        int       // The matrices that are kept at once.
	keyedSets     map[string]int

	// For the host.
	places      []jointPlace
	everyJoint  []stage        // As stages, but they also emit each joint's own matrix.
	everyStep   []kernel.Step  // As solo's, with the joints that no entry needs.
	bindEntries []kernel.Entry // As solo's, for matrices with no identity before them.
	spareCaches sync.Pool
}

// A stage composes one group, then emits every whole quad of entries that is ready.
type stage struct {
	steps      []kernel.Step
	entries    []kernel.Entry
	firstEntry int
	joints     []kernel.Entry // The group's own matrices, in whole quads, or nil.
}

var channelRows = [...]int{skeleton.Translation: kernel.VectorRows, skeleton.Rotation: kernel.RotationRows, skeleton.Scale: kernel.VectorRows, skeleton.MorphWeight: 1}

// index returns where a pose has a morph, or the first number of a joint's channel. The next lie width apart.
func (r *rigPlan) index(channel skeleton.Channel, target int) int {
	if channel == skeleton.MorphWeight {
		return r.planes[channel] + target
	}
	return r.planes[channel] + target&^(r.width-1)*channelRows[channel] + target&(r.width-1)
}

func (r *rigPlan) groupsFor(joints int) int { return (joints + r.width - 1) >> r.shift }

func planRig(rig *frame.Rig, width int) *rigPlan {
	s := rig.Model.Skeleton
	r := &rigPlan{Rig: rig, width: width, shift: bits.TrailingZeros(uint(width)), keyedSets: map[string]int{}}
	r.groups = r.groupsFor(len(s.Joints))
	size := 0
	for _, channel := range []skeleton.Channel{skeleton.Rotation, skeleton.Translation, skeleton.Scale} {
		r.planes[channel], size = size, size+r.groups*channelRows[channel]*width
	}
	r.planes[skeleton.MorphWeight] = size
	// An odd number of cache lines spreads a block's poses over the cache's sets.
	r.rest = resized(nil, ((size+len(s.Morphs)+15)/16|1)*16)
	for j := range r.groups * width {
		rest := skeleton.Identity()
		if j < len(s.Joints) {
			rest = s.Joints[j].Rest
		}
		if one := skeleton.Identity().Scale; same(rest.Scale.Vec4(0), one.Vec4(0)) {
			rest.Scale = one
		} else {
			r.reach.include(reach{scaled: r.groupsFor(j + 1)})
		}
		for channel, value := range pack.Channels(rest) {
			r.store(r.rest, skeleton.Channel(channel), j, value)
		}
		r.places = append(r.places, jointPlace{
			rotation: offset(r.index(skeleton.Rotation, j)), translation: offset(r.index(skeleton.Translation, j)), scale: offset(r.index(skeleton.Scale, j)),
			group: int32(j >> r.shift), restTranslation: posemath.FromVec3(rest.Translation), restScale: posemath.FromVec3(rest.Scale),
		})
	}
	for m, morph := range s.Morphs {
		r.rest[r.index(skeleton.MorphWeight, m)] = morph.Rest
	}
	r.stages, r.everyJoint = r.planStages(false), r.planStages(true)
	r.planSolo()
	return r
}

// paddedEntries returns the palette's in whole quads.
func (r *rigPlan) paddedEntries() []frame.Entry {
	entries := slices.Clone(r.Entries)
	for len(entries)%frame.EntryQuad != 0 {
		entries = append(entries, entries[len(entries)-1])
	}
	return entries
}

func kernelEntry(entry *frame.Entry, world int32) kernel.Entry {
	rows := frame.NewAffine(&entry.InverseBind)
	return kernel.Entry{World: world, InverseBind: [kernel.MatrixRows]float32(frame.Cast[float32](rows[:]))}
}

// planStages leaves out the joints that nothing needs, and reuses a matrix's
// memory after the last stage that reads it, so that all of it stays in the first cache.
func (r *rigPlan) planStages(everyJoint bool) []stage {
	joints, entries, stages := r.Model.Skeleton.Joints, r.paddedEntries(), make([]stage, r.groups)
	emittedIn := func(entry int) int { return entries[entry|(frame.EntryQuad-1)].Joint / r.width }
	lastUse := slices.Repeat([]int{-1}, len(joints))
	for i, entry := range entries {
		lastUse[entry.Joint] = emittedIn(i)
	}
	for j := len(joints) - 1; j >= 0; j-- {
		if everyJoint {
			lastUse[j] = max(lastUse[j], j/r.width)
		}
		if parent := joints[j].Parent; parent >= 0 && lastUse[j] >= 0 {
			lastUse[parent] = max(lastUse[parent], j/r.width)
		}
	}

	matrixBytes := kernel.MatrixRows * 4 * r.width
	busyUntil := []int{r.groups} // The first matrix is the identity, the parent of every root.
	world := make([]int32, len(joints))
	for _, j := range r.order() {
		joint, group := joints[j], j/r.width
		if lastUse[j] < 0 {
			continue
		}
		free := slices.IndexFunc(busyUntil, func(stage int) bool { return stage < group })
		if free < 0 {
			free, busyUntil = len(busyUntil), append(busyUntil, 0)
		}
		busyUntil[free], world[j] = lastUse[j], int32(free*matrixBytes)
		step := kernel.Step{Local: int32(j % r.width * kernel.LocalRows * 4 * r.width), World: world[j], Translation: joint.Rest.Translation}
		if joint.Parent >= 0 {
			step.Parent = world[joint.Parent]
		}
		stages[group].steps = append(stages[group].steps, step)
	}
	r.worlds = max(r.worlds, len(busyUntil))
	for i := range entries {
		stage := &stages[emittedIn(i)]
		if stage.entries == nil {
			stage.firstEntry = i
		}
		stage.entries = append(stage.entries, kernelEntry(&entries[i], world[entries[i].Joint]))
	}
	for j := 0; everyJoint && (j < len(joints) || j%frame.EntryQuad != 0); j++ {
		stages[j/r.width].joints = append(stages[j/r.width].joints, kernel.Entry{World: world[min(j, len(joints)-1)]})
	}
	return stages
}

// planSolo plans the hierarchy for a character that is alone.
func (r *rigPlan) planSolo() {
	joints, needed := r.Model.Skeleton.Joints, make([]bool, r.Joints)
	for _, entry := range r.paddedEntries() {
		r.solo.entries = append(r.solo.entries, kernelEntry(&entry, soloMatrix(entry.Joint)))
		r.bindEntries = append(r.bindEntries, kernelEntry(&entry, soloMatrix(entry.Joint-1)))
		for j := entry.Joint; j >= 0 && !needed[j]; j = joints[j].Parent {
			needed[j] = true
		}
	}
	for _, j := range r.order() {
		step := kernel.Step{Parent: soloMatrix(joints[j].Parent), World: soloMatrix(j)}
		r.everyStep = append(r.everyStep, step)
		if needed[j] {
			r.solo.steps = append(r.solo.steps, step)
		}
	}
}

func soloMatrix(joint int) int32 { return int32(4 * kernel.MatrixRows * (joint + 1)) }

// order returns the joints group by group, and in each by depth, so that a step seldom waits for the one before.
func (r *rigPlan) order() []int {
	joints := r.Model.Skeleton.Joints
	order, depths := make([]int, len(joints)), make([]int, len(joints))
	for j, joint := range joints {
		order[j] = j
		if joint.Parent >= j/r.width*r.width {
			depths[j] = depths[joint.Parent] + 1
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(a/r.width-b/r.width, depths[a]-depths[b]) })
	return order
}
