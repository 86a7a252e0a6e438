package cpu

import (
	"unsafe"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
)

// outputs say what becomes of a block's poses.
type outputs uint8

const (
	toPalettes outputs = 1 << iota // In the back end's pages.
	toMatrices                     // Every joint's, in the lanes' caches.
)

// compose walks the hierarchy, and writes the outputs.
func (w *worker) compose(to outputs) {
	rig := w.rig
	for l := range w.laneCount {
		lane := &w.lanes[l]
		w.palettes[l], w.worlds[l] = nil, nil
		if to&toPalettes != 0 {
			output := w.backend.output(&w.tables.Records.Data[lane.slot])
			w.palettes[l] = &output[0][0]
			if rig.Morphs != 0 {
				copy(frame.Cast[float32](output[rig.Weights:rig.Carried]), rig.weights(w.poseOf(l)))
			}
		}
		if c := lane.cache; to&toMatrices != 0 {
			if c.storage == nil {
				c.allocateMatrices()
			}
			w.worlds[l], c.composed = &c.storage[kernel.MatrixRows], true
			copy(c.weights, rig.weights(w.poseOf(l)))
		}
	}
	if w.laneCount > w.kernels.MostSolo {
		w.composeTogether(to)
		return
	}
	for l := range w.laneCount {
		matrices, steps, entries := &w.matrices[0], rig.solo.steps, rig.solo.entries
		if to&toMatrices != 0 {
			matrices, steps = &w.lanes[l].cache.storage[0], rig.everyStep
		}
		if to&toPalettes == 0 {
			entries = nil
		}
		w.composeAlone(l, matrices, steps, entries, w.palettes[l])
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

// composeTogether walks the hierarchy with a character in each lane.
func (w *worker) composeTogether(to outputs) {
	rig, k, job := w.rig, w.kernels, &w.blockJob
	for l := w.laneCount; l < k.Width; l++ {
		w.palettes[l], w.worlds[l] = &w.discard[0], &w.discard[0]
	}
	job.PoseBytes = 4 * len(rig.rest)
	stages := rig.stages
	if to&toMatrices != 0 {
		stages = rig.everyJoint
	}
	for group := range stages {
		stage := &stages[group]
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
		job.Steps = stage.steps
		k.Compose[variant](job)
		if to&toPalettes != 0 {
			job.Entries, job.Palettes, job.Offset = stage.entries, &w.palettes, 4*kernel.MatrixRows*stage.firstEntry
			k.Emit(job)
		}
		if to&toMatrices != 0 {
			job.Entries, job.Palettes, job.Offset = stage.joints, &w.worlds, 4*kernel.MatrixRows*group*rig.width
			k.EmitWorlds(job)
		}
	}
}

func (w *worker) gather(channel skeleton.Channel, group, firstRow int) {
	job := &w.blockJob
	job.Rows, job.FirstRow = channelRows[channel], firstRow
	job.Poses = &w.poses[w.rig.planes[channel]+group*job.Rows*w.rig.width]
	w.kernels.Gather(job)
}
