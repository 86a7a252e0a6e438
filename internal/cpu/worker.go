package cpu

import (
	"math/bits"
	"slices"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
)

// A worker is the scratch memory of one goroutine.
type worker struct {
	*Host
	backend  *Evaluator // Nil if it works for the host.
	revision int        // Of the plans that it has room for.

	// The block being posed.
	rig       *rigPlan
	clips     []*clipPlan // By binding, for the joints that the block samples.
	clock     uint64
	reach     reach
	lanes     [frame.Lanes]lane
	offsets   frame.Offsets // See Input.
	laneCount int
	mostLanes int // Since the work began.
	laneSets
	palettes, worlds [frame.Lanes]*float32 // Where each lane's outputs go.
	bases            bases
	layers           []layer
	samples          []kernel.Sample // Of the layers.

	poses      []float32 // One for each lane.
	below      []float32 // The layers below the one being blended.
	sums       []float32 // The sums and totals of blendJob.
	exact      exactPrograms
	references references
	rises      rises
	discard    []float32 // The palette of a lane with no character.
	hierarchy  []float32 // The locals and worlds of blockJob.
	matrices   []float32 // Those of soloJob.

	skinner   skinner
	blendJob  kernel.BlendJob
	shapeJob  kernel.ShapeJob
	settleJob kernel.SettleJob
	blockJob  kernel.BlockJob
	soloJob   kernel.SoloJob

	_ [64]byte // Keeps the next worker's writes off this one's cache line.
}

// laneSets say which lanes of a block each stage has work for.
type laneSets struct {
	layered         laneSet // They have more to blend than a base.
	shaped          laneSet
	settling        laneSet
	cached, toCache laneSet // Their blend and shape are in their caches, or should be.
	overridden      laneSet
}

// A laneSet has a bit for some characters of a block.
type laneSet uint32

func (s laneSet) all(yield func(lane int) bool) {
	for s != 0 && yield(bits.TrailingZeros32(uint32(s))) {
		s &= s - 1
	}
}

// unmasked is the mask of a play that has none.
var unmasked = slices.Repeat([]float32{1}, skeleton.MaxJoints)

// fit makes room for the largest rig.
func (w *worker) fit() {
	width, largest := w.kernels.Width, w.plans.largest
	pose, groups, worlds, palette, joints := largest.pose, largest.groups, largest.worlds, largest.palette, largest.skinJoints
	w.poses, w.below = resized(w.poses, width*pose), resized(w.below, pose)
	w.references, w.discard = references{}, resized(w.discard, max(4*palette, groups*width*kernel.MatrixRows))
	w.skinner.fit(joints)
	w.bases.forget()
	w.sums = resized(w.sums, groups*(kernel.RotationRows+1)*width)
	w.blendJob.Sums, w.blendJob.Totals = &w.sums[0], &w.sums[groups*kernel.RotationRows*width]

	locals := width * kernel.LocalRows * width
	w.hierarchy, w.matrices = resized(w.hierarchy, locals+worlds*kernel.MatrixRows*width), resized(w.matrices, (1+groups*width)*kernel.MatrixRows)
	w.blockJob.Locals, w.blockJob.Worlds = &w.hierarchy[0], &w.hierarchy[locals]
	for diagonal := range 3 {
		copy(w.hierarchy[locals+5*diagonal*width:], unmasked[:width])
		w.matrices[5*diagonal] = 1
	}
}

// begin readies the worker for a piece of work.
func (w *worker) begin() {
	if w.revision != w.plans.revision {
		w.revision = w.plans.revision
		w.fit()
	}
	w.blendJob.Keys = &w.tables.Animation.Data[0]
}

// end follows a piece of work. It drops the pointers into pages and tables, which would keep those alive after they are replaced.
func (w *worker) end() {
	if w.backend != nil {
		w.skinner.dropPointers()
	}
	for l := range w.mostLanes { // Calls of clear would cost a lone character more.
		w.lanes[l], w.palettes[l], w.worlds[l] = lane{}, nil, nil
	}
	w.mostLanes, w.offsets, w.clips, w.rises.mask = 0, nil, nil, 0
	if w.settleJob.Next != nil {
		w.settleJob = kernel.SettleJob{}
	}
	w.blendJob.Keys, w.blendJob.Mask, w.shapeJob.Planes, w.soloJob.Palette, w.soloJob.Matrices = nil, nil, nil, nil, nil
}

func (w *worker) poseOf(lane int) []float32 { return w.poses[lane*len(w.rig.rest):][:len(w.rig.rest)] }
