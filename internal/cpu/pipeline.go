package cpu

import (
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/prefetch"
	"github.com/sinew/sinew/skeleton"
)

// pose runs every stage on the worker's block. Constraints arrive among the overrides.
func (w *worker) pose(to outputs) {
	w.blendAndShape()
	w.override()
	w.compose(to)
}

// blendAndShape runs the stages that follow from the plays and the clock alone, or takes their result from a cache.
func (w *worker) blendAndShape() {
	w.resolve()
	w.blend()
	w.shape()
	w.settle()
	w.exchangeWithCaches()
}

// A lane is one character of a block.
type lane struct {
	plays     []frame.Play
	overrides []frame.Override
	cache     *cache // Or nil.
	shape     uint32
	slot      uint32
	layers    [2]int // Its range of the worker's.
}

func (w *worker) startBlock(rig *rigPlan, clock uint64) {
	w.rig, w.clock, w.reach, w.laneCount, w.laneSets = rig, clock, rig.reach, 0, laneSets{}
	w.clips = w.plans.clips[0]
}

func (w *worker) loadBlock(b block, clock uint64, sampling int) {
	t := w.tables
	w.startBlock(b.rig, clock)
	w.clips = w.plans.clips[sampling]
	for _, slot := range b.slots { // Ask in a separate loop, so that cache misses overlap.
		if record := &t.Records.Data[slot]; record.OverrideCount != 0 {
			prefetch.All(t.Overrides(record))
		}
	}
	for l, slot := range b.slots {
		record, lane := &t.Records.Data[slot], &w.lanes[l]
		lane.slot = slot
		c := w.caches[slot].Load()
		if sampling != 0 {
			c = nil // Caches hold whole poses.
		}
		if c == nil && record.Shape|record.OverrideCount == 0 { // Most of a crowd.
			lane.plays = t.PlaysOf(record)
			w.laneCount++
		} else {
			w.addLane(t.PlaysOf(record), record.Shape, t.Overrides(record), c)
		}
	}
}

// addLane adds a character to the block, and widens the reach to all that its shape and overrides move.
func (w *worker) addLane(plays []frame.Play, shape uint32, overrides []frame.Override, c *cache) {
	rig, lane, bit := w.rig, &w.lanes[w.laneCount], laneSet(1)<<w.laneCount
	w.laneCount++
	lane.plays, lane.shape, lane.overrides, lane.cache = plays, shape, overrides, c
	if len(overrides) > 0 {
		w.overridden |= bit
		joints, _ := frame.SplitOverrides(overrides)
		w.reach = rig.reachOf(joints, w.reach)
	}
	if len(plays) <= w.kernels.CheapPlays {
		c = nil
	}
	if c != nil && c.hasBlend(Input{Plays: plays, Shape: shape, Clock: w.clock}, w.tables.Frame) {
		w.cached |= bit
		c.blended.prefetch()
		w.reach.include(c.blended.reach)
		return
	}
	if c != nil && w.pass-c.blendAsked <= 1 {
		w.toCache |= bit
		c.blended.prefetch()
	}
	if shape != 0 {
		s := w.tables.Shape(rig.Rig, shape)
		w.shaped |= bit
		w.reach.include(reach{rig.groupsFor(s.Moved), rig.groupsFor(s.Scaled)})
	}
}

// reachOf returns a known reach, widened to all that some overrides move.
func (r *rigPlan) reachOf(overrides []frame.Override, known reach) reach {
	for i := len(overrides) - 1; i >= 0; i-- {
		o := &overrides[i]
		place := &r.places[int(o.Joint)]
		switch groups := int(place.group) + 1; {
		case groups <= known.scaled:
			return known
		case o.Scale != place.restScale:
			known.include(reach{scaled: groups})
		case groups > known.moved && o.Translation != place.restTranslation:
			known.moved = groups
		}
	}
	return known
}

func (w *worker) shape() {
	rig, job := w.rig, &w.shapeJob
	for l := range w.shaped.all {
		pose, shape := w.poseOf(l), w.tables.Shape(rig.Rig, w.lanes[l].shape)
		job.Translations, job.Scales = &pose[rig.planes[skeleton.Translation]], &pose[rig.planes[skeleton.Scale]]
		job.Moved, job.Scaled = rig.groupsFor(shape.Moved), rig.groupsFor(shape.Scaled)
		job.Planes, job.PlaneBytes = &shape.Planes[0], 4*shape.Stride
		w.kernels.Shape(job)
		weights := rig.weights(pose)
		for m, weight := range shape.Weights {
			weights[m] += weight
		}
	}
}

// exchangeWithCaches fills the lanes that were blended earlier in the frame, and keeps the blends that will be asked for.
func (w *worker) exchangeWithCaches() {
	rig := w.rig
	for l := range w.cached.all {
		pose, known := w.poseOf(l), &w.lanes[l].cache.blended
		if known.reach != w.reach {
			rig.copyVectors(pose, rig.rest, w.reach)
		}
		rig.copyRotations(pose, known.floats)
		rig.copyVectors(pose, known.floats, known.reach)
	}
	for l := range w.toCache.all {
		lane := &w.lanes[l]
		c := lane.cache
		c.blended.set(rig, w.reach, w.poseOf(l))
		c.input, c.frame = Input{Plays: append(c.input.Plays[:0], lane.plays...), Shape: lane.shape, Clock: w.clock}, w.tables.Frame
	}
}

func (w *worker) override() {
	for l := range w.overridden.all {
		joints, morphs := frame.SplitOverrides(w.lanes[l].overrides)
		w.rig.applyOverrides(w.poseOf(l), w.reach, joints)
		for i := range morphs {
			morph, amount := morphs[i].Morph()
			w.rig.weights(w.poseOf(l))[morph] += amount
		}
	}
}
