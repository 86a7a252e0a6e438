package cpu

import (
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
)

// A worker is the scratch memory of one goroutine.
type worker struct {
	*Evaluator

	// The block being posed.
	rig        *rigPlan
	reach      reach
	bases      bases
	laneLayers [frame.Lanes][2]int // The range of layers that each has.
	layers     []layer
	samples    []kernel.Sample // Of the layers.
	notes      []note

	poses      []float32 // One for each lane.
	below      []float32 // The layers below the one being blended.
	sums       []float32 // The sums and totals of blendJob.
	exact      exactRotations
	references references
	discard    []float32 // The palette of a lane with no character.
	hierarchy  []float32 // The locals and worlds of blockJob.
	matrices   []float32 // Those of soloJob.

	skinner  skinner
	blendJob kernel.BlendJob
	shapeJob kernel.ShapeJob
	blockJob kernel.BlockJob
	soloJob  kernel.SoloJob

	_ [64]byte // Keeps the next worker's writes off this one's cache line.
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
	width := w.kernels.Width
	pose, groups, worlds, palette, joints := 1, 1, 1, 1, 1
	for _, rig := range w.plans.rigs {
		if rig == nil {
			continue
		}
		pose, groups = max(pose, len(rig.rest)), max(groups, rig.groups)
		worlds, palette = max(worlds, rig.worlds), max(palette, int(rig.Weights))
		for _, part := range rig.Parts {
			joints = max(joints, len(part.Geometry.Joints))
		}
	}
	w.poses, w.below = resized(w.poses, width*pose), resized(w.below, pose)
	w.references, w.discard = references{}, resized(w.discard, 4*palette)
	w.skinner.fit(joints)
	w.bases.forget()
	w.sums = resized(w.sums, groups*(kernel.RotationRows+1)*width)
	w.blendJob.Sums, w.blendJob.Totals = &w.sums[0], &w.sums[groups*kernel.RotationRows*width]

	locals := width * kernel.LocalRows * width
	w.hierarchy, w.matrices = resized(w.hierarchy, locals+worlds*kernel.MatrixRows*width), resized(w.matrices, (1+groups*width)*kernel.MatrixRows)
	w.blockJob.Locals, w.blockJob.Worlds, w.soloJob.Matrices = &w.hierarchy[0], &w.hierarchy[locals], &w.matrices[0]
	for diagonal := range 3 {
		copy(w.hierarchy[locals+5*diagonal*width:], unmasked[:width])
		w.matrices[5*diagonal] = 1
	}
}

// letGo drops the jobs' pointers into pages and tables, which would keep those alive after they are replaced.
func (w *worker) letGo() {
	clear(w.blockJob.Palettes[:])
	w.blendJob.Keys, w.blendJob.Mask, w.shapeJob.Planes, w.soloJob.Palette = nil, nil, nil, nil
	w.skinner.job = kernel.SkinJob{Matrices: w.skinner.job.Matrices, NormalMatrices: w.skinner.job.NormalMatrices}
}

func (w *worker) poseBlocks(blocks []block) {
	w.blendJob.Keys = &w.tables.Animation.Data[0]
	for _, b := range blocks {
		w.poseBlock(b)
	}
	if w.stream {
		w.kernels.Fence()
	}
}

func (w *worker) poseBlock(b block) {
	w.rig = b.rig
	unfinished, alone := w.resolve(b.slots), len(b.slots) <= w.kernels.MostSolo
	if alone {
		w.reach = reach{b.rig.groups, b.rig.groups}
	}
	w.blendBases()
	for l := range unfinished.all {
		if record := &w.tables.Records.Data[b.slots[l]]; record.Given != 0 {
			w.bindGiven(record)
			w.blockJob.Palettes[l] = &w.discard[0]
		} else {
			w.finishPose(w.poseOf(l), record, w.bases.plays[l] > 0, w.layers[w.laneLayers[l][0]:w.laneLayers[l][1]])
		}
	}
	if !alone {
		w.compose(len(b.slots))
		return
	}
	for l, palette := range w.blockJob.Palettes[:len(b.slots)] {
		if palette != &w.discard[0] {
			w.composeAlone(w.poseOf(l), palette)
		}
	}
}

func (w *worker) poseOf(lane int) []float32 { return w.poses[lane*len(w.rig.rest):][:len(w.rig.rest)] }

// composeAlone turns one pose into a palette.
func (w *worker) composeAlone(pose []float32, palette *float32) {
	rig, job := w.rig, &w.soloJob
	job.Rotations, job.Translations, job.Scales = &pose[0], &pose[rig.planes[skeleton.Translation]], &pose[rig.planes[skeleton.Scale]]
	job.Groups, job.Steps, job.Entries, job.Palette = rig.groups, rig.solo.steps, rig.solo.entries, palette
	w.kernels.Solo(job)
}

// compose turns the block's poses into palettes.
func (w *worker) compose(lanes int) {
	rig, k, job := w.rig, w.kernels, &w.blockJob
	for l := lanes; l < k.Width; l++ {
		job.Palettes[l] = &w.discard[0]
	}
	job.PoseBytes = 4 * len(rig.rest)
	emit := k.Emit
	if w.stream && lanes == k.Width {
		emit = k.Stream
	}
	for group := range rig.stages {
		stage := &rig.stages[group]
		if len(stage.steps) == 0 {
			continue
		}
		variant := kernel.ComposeRotations
		w.gather(skeleton.Rotation, group, kernel.LocalRotation)
		if group < w.reach.moved {
			variant = kernel.ComposeTranslations
			w.gather(skeleton.Translation, group, kernel.LocalTranslation)
		}
		if group < w.reach.scaled {
			variant = kernel.ComposeScales
			w.gather(skeleton.Scale, group, kernel.LocalScale)
		}
		job.Steps, job.Entries, job.Offset = stage.steps, stage.entries, 4*kernel.MatrixRows*stage.firstEntry
		k.Compose[variant](job)
		emit(job)
	}
}

func (w *worker) gather(channel skeleton.Channel, group, firstRow int) {
	job := &w.blockJob
	job.Rows, job.FirstRow = channelRows[channel], firstRow
	job.Poses = &w.poses[w.rig.planes[channel]+group*job.Rows*w.rig.width]
	w.kernels.Gather(job)
}

// bindGiven writes the palette of a pose that the game worked out itself.
func (w *worker) bindGiven(record *frame.Record) {
	matrices, weights := w.tables.Given(w.rig.Rig, record.Given)
	output, job := w.output(record), &w.soloJob
	copy(w.matrices[kernel.MatrixRows:], frame.Cast[float32](matrices))
	job.Groups, job.Steps, job.Entries, job.Palette = 0, nil, w.rig.solo.entries, &output[0][0]
	w.kernels.Solo(job)
	copy(frame.Cast[float32](output[w.rig.Weights:]), weights)
}

// rememberPose keeps a character's palette, weights and placement as last frame's.
func (w *worker) rememberPose(slot uint32) {
	record := &w.tables.Records.Data[slot]
	rig, output := w.tables.Rigs[record.RigID], w.output(record)
	placements := output[rig.Previous+rig.Carried:]
	copy(output[rig.Previous:], output[:rig.Carried])
	copy(placements[:3], placements[3:6])
	copy(placements[3:6], w.tables.Placements.Data[slot][:])
}

// refreshHistory makes history equal the present, where there is none to keep.
func (w *worker) refreshHistory(slot uint32) {
	if w.tables.Records.Data[slot].Fresh == w.tables.Frame {
		w.rememberPose(slot)
	}
}

func (w *worker) encloseCharacter(slot uint32) {
	t := w.tables
	record := &t.Records.Data[slot]
	rig, output := t.Rigs[record.RigID], w.output(record)
	box := t.Enclose(slot, frame.Cast[frame.Affine](output), frame.Cast[float32](output[rig.Weights:]))
	var inView float32
	if !box.Empty() && (t.Options&frame.Culling == 0 || box.InView(&t.Planes)) {
		inView = 1
	}
	*(*[2]mgl32.Vec4)(output[rig.Extent:]) = [2]mgl32.Vec4{box.Low.Vec4(inView), box.High.Vec4(0)}
}
