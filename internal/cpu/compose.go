package cpu

import (
	"unsafe"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
)

// composeMatrices is the host's last stage: it leaves every joint's matrix in the lane's cache.
func (w *worker) composeMatrices() {
	for l := range w.laneCount {
		c := w.lanes[l].cache
		if c.storage == nil {
			c.allocateMatrices()
		}
		w.composeAlone(l, &c.storage[0], w.rig.everyStep, nil, nil)
		copy(c.weights, w.rig.weights(w.poseOf(l)))
		c.composed = true
	}
}

// composePalettes is the back end's last stage.
func (w *worker) composePalettes() {
	rig, palettes := w.rig, &w.blockJob.Palettes
	for l := range w.laneCount {
		output := w.backend.output(&w.tables.Records.Data[w.lanes[l].slot])
		palettes[l] = &output[0][0]
		if rig.Morphs != 0 {
			copy(frame.Cast[float32](output[rig.Weights:rig.Carried]), rig.weights(w.poseOf(l)))
		}
	}
	if w.laneCount > w.kernels.MostSolo {
		w.composeTogether()
		return
	}
	for l := range w.laneCount {
		w.composeAlone(l, &w.matrices[0], rig.solo.steps, rig.solo.entries, palettes[l])
	}
}

// composeAlone walks one lane's hierarchy, and multiplies some entries into a palette.
func (w *worker) composeAlone(lane int, matrices *float32, steps []kernel.Step, entries []kernel.Entry, palette *float32) {
	rig, job, pose := w.rig, &w.soloJob, w.poseOf(lane)
	job.Rotations, job.Translations, job.Scales = &pose[0], &pose[rig.planes[skeleton.Translation]], &pose[rig.planes[skeleton.Scale]]
	// The kernel reads every group, and those beyond the reach are at rest.
	group := kernel.VectorRows * rig.width
	from, to := rig.planes[skeleton.Translation]+w.reach.moved*group, rig.planes[skeleton.Scale]
	copy(pose[from:to], rig.rest[from:])
	from, to = to+w.reach.scaled*group, rig.planes[skeleton.MorphWeight]
	copy(pose[from:to], rig.rest[from:])
	job.Groups, job.Matrices, job.Steps, job.Entries, job.Palette = rig.groups, matrices, steps, entries, palette
	w.kernels.Solo(job)
}

// bind writes the palette of matrices that are in model space already.
func (w *worker) bind(rig *rigPlan, matrices []frame.Affine, palette *float32) {
	job := &w.soloJob
	job.Groups, job.Matrices, job.Steps, job.Entries, job.Palette = 0, (*float32)(unsafe.Pointer(&matrices[0])), nil, rig.bindEntries, palette
	w.kernels.Solo(job)
}

// composeTogether turns the block's poses into palettes, with a character in each lane.
func (w *worker) composeTogether() {
	rig, k, job := w.rig, w.kernels, &w.blockJob
	for l := w.laneCount; l < k.Width; l++ {
		job.Palettes[l] = &w.discard[0]
	}
	job.PoseBytes = 4 * len(rig.rest)
	emit := k.Emit
	if w.backend.stream && w.laneCount == k.Width {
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
