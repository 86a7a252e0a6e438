package cpu

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/skeleton"
)

// plans are the tables' rigs and bindings, by ID, as programs for the kernels.
type plans struct {
	width    int
	revision int
	rigs     []*rigPlan
	clips    []*clipPlan
}

// update plans what is new in the tables, and reports whether anything was.
func (p *plans) update(t *frame.Tables) bool {
	if p.revision == t.Revision {
		return false
	}
	p.revision = t.Revision
	p.rigs = append(p.rigs, make([]*rigPlan, len(t.Rigs)-len(p.rigs))...)
	for id, rig := range t.Rigs {
		if rig == nil {
			p.rigs[id] = nil
		} else if p.rigs[id] == nil || p.rigs[id].Rig != rig {
			p.rigs[id] = planRig(rig, p.width)
		}
	}
	p.clips = append(p.clips, make([]*clipPlan, len(t.Bindings)-len(p.clips))...)
	for id, binding := range t.Bindings {
		if binding == nil {
			p.clips[id] = nil
		} else if p.clips[id] == nil || p.clips[id].binding != binding {
			p.clips[id] = planClip(t, binding, p.rigs[binding.Rig.ID])
		}
	}
	return true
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
	planes        [4]int      // Where each channel starts in a pose.
	rest          []float32   // A pose, in whole cache lines.
	reach         reach       // The least, which takes in every rest scale that is not 1.
	stages        []stage     // One for each group.
	solo          stage       // All of the hierarchy, for a character that is alone.
	worlds        int         // The matrices that are kept at once.
	unkeyed       []kernel.Op // For each group, the rotations of a clip that has none.
	keyedSets     map[string]int

	due []uint32 // The slots of this frame.
}

// A stage composes one group, then emits every whole quad of entries that is ready.
type stage struct {
	steps      []kernel.Step
	entries    []kernel.Entry
	firstEntry int
}

var channelRows = [...]int{skeleton.Translation: kernel.VectorRows, skeleton.Rotation: kernel.RotationRows, skeleton.Scale: kernel.VectorRows}

// index returns where a pose has a morph, or the first number of a joint's channel. The next lie width apart.
func (r *rigPlan) index(channel skeleton.Channel, target int) int {
	if channel == skeleton.MorphWeight {
		return r.planes[channel] + target
	}
	return r.planes[channel] + target/r.width*channelRows[channel]*r.width + target%r.width
}

func (r *rigPlan) groupsFor(joints int) int {
	return (joints + r.width - 1) >> bits.TrailingZeros(uint(r.width))
}

func planRig(rig *frame.Rig, width int) *rigPlan {
	s := rig.Model.Skeleton
	r := &rigPlan{Rig: rig, width: width, keyedSets: map[string]int{}}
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
	}
	for m, morph := range s.Morphs {
		r.rest[r.index(skeleton.MorphWeight, m)] = morph.Rest
	}
	for group := range r.groups {
		r.unkeyed = append(r.unkeyed, kernel.Op{Lanes: &r.restLanes(skeleton.Rotation, group)[0], Kind: kernel.Constant})
	}
	r.planStages()
	return r
}

// planStages leaves out the joints that no entry needs, and reuses a matrix's
// memory after the last stage that reads it, so that all of it stays in the first cache.
func (r *rigPlan) planStages() {
	joints := r.Model.Skeleton.Joints
	r.stages = make([]stage, r.groups)
	entries := slices.Clone(r.Entries)
	for len(entries)%frame.EntryQuad != 0 {
		entries = append(entries, entries[len(entries)-1])
	}
	emittedIn := func(entry int) int { return entries[entry|(frame.EntryQuad-1)].Joint / r.width }
	lastUse := slices.Repeat([]int{-1}, len(joints))
	for i, entry := range entries {
		lastUse[entry.Joint] = emittedIn(i)
	}
	for j := len(joints) - 1; j >= 0; j-- {
		if parent := joints[j].Parent; parent >= 0 && lastUse[j] >= 0 {
			lastUse[parent] = max(lastUse[parent], j/r.width)
		}
	}

	matrixBytes := kernel.MatrixRows * 4 * r.width
	busyUntil := []int{r.groups} // The first matrix is the identity, the parent of every root.
	world := make([]int32, len(joints))
	for _, j := range r.order() {
		if lastUse[j] < 0 {
			continue
		}
		joint, group := joints[j], j/r.width
		free := slices.IndexFunc(busyUntil, func(stage int) bool { return stage < group })
		if free < 0 {
			free, busyUntil = len(busyUntil), append(busyUntil, 0)
		}
		busyUntil[free], world[j] = lastUse[j], int32(free*matrixBytes)
		step := kernel.Step{Local: int32(j % r.width * kernel.LocalRows * 4 * r.width), World: world[j], Translation: joint.Rest.Translation}
		if joint.Parent >= 0 {
			step.Parent = world[joint.Parent]
		}
		r.stages[group].steps = append(r.stages[group].steps, step)
		r.solo.steps = append(r.solo.steps, kernel.Step{Parent: soloMatrix(joint.Parent), World: soloMatrix(j)})
	}
	r.worlds = len(busyUntil)
	for i, entry := range entries {
		stage := &r.stages[emittedIn(i)]
		if stage.entries == nil {
			stage.firstEntry = i
		}
		rows := frame.NewAffine(&entry.InverseBind)
		inverseBind := [kernel.MatrixRows]float32(frame.Cast[float32](rows[:]))
		stage.entries = append(stage.entries, kernel.Entry{World: world[entry.Joint], InverseBind: inverseBind})
		r.solo.entries = append(r.solo.entries, kernel.Entry{World: soloMatrix(entry.Joint), InverseBind: inverseBind})
	}
}

func soloMatrix(joint int) int32 { return int32(4 * kernel.MatrixRows * (joint + 1)) }

// order returns the joints group by group, and in each by depth, so that a step seldom waits for the one before.
func (r *rigPlan) order() []int {
	joints := r.Model.Skeleton.Joints
	order, depths := make([]int, len(joints)), make([]int, len(joints))
	for j, joint := range joints {
		if order[j] = j; joint.Parent >= j/r.width*r.width {
			depths[j] = depths[joint.Parent] + 1
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(a/r.width-b/r.width, depths[a]-depths[b]) })
	return order
}
