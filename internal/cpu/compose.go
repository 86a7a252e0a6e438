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
	rig, wanted := w.rig, Quads(0)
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
			w.worlds[l], wanted = &c.storage[kernel.MatrixRows], wanted|c.wanted
			if c.partial == 0 {
				copy(c.weights, rig.weights(w.poseOf(l)))
			}
		}
	}
	if w.laneCount > w.kernels.MostSolo {
		w.composeTogether(to, wanted)
		for l := 0; to&toMatrices != 0 && l < w.laneCount; l++ {
			c := w.lanes[l].cache
			c.composed, c.partial = wanted == EveryQuad, wanted
		}
		return
	}
	for l := range w.laneCount {
		entries := rig.solo.entries
		if to&toPalettes == 0 {
			entries = nil
		}
		if to&toMatrices != 0 {
			w.composeIntoCache(l, entries)
		} else {
			w.composeAlone(l, &w.matrices[0], rig.solo.steps, entries, w.palettes[l])
		}
	}
}

func (w *worker) composeIntoCache(lane int, entries []kernel.Entry) {
	c := w.lanes[lane].cache
	c.composed = true
	if c.partial == 0 {
		w.composeAlone(lane, &c.storage[0], w.rig.everyStep, entries, w.palettes[lane])
		return
	}
	// Others may be reading the matrices that are there.
	w.composeAlone(lane, &w.matrices[0], w.rig.everyStep, entries, w.palettes[lane])
	for j, matrix := range frame.Cast[frame.Affine](w.matrices)[1:][:len(c.matrices)] {
		if c.partial&QuadOf(j) == 0 {
			c.matrices[j] = matrix
		}
	}
}

// composeAlone walks one lane's hierarchy, and multiplies some entries into a palette.
func (w *worker) composeAlone(lane int, matrices *float32, steps []kernel.Step, entries []kernel.Entry, palette *float32) {
	rig, job, pose := w.rig, &w.soloJob, w.poseOf(lane)
	job.Rotations, job.Translations, job.Scales = &pose[0], &pose[rig.planes[skeleton.Translation]], &pose[rig.planes[skeleton.Scale]]
	rig.fillRest(pose, w.reach, reach{rig.groups, rig.groups}) // The kernel reads every group.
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
func (w *worker) composeTogether(to outputs, wanted Quads) {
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
			w.emitWorlds(stage.joints, group*rig.width, wanted)
		}
	}
}

// emitWorlds writes the matrices of some joints, from a first on, as far as they are wanted.
func (w *worker) emitWorlds(joints []kernel.Entry, first int, wanted Quads) {
	job := &w.blockJob
	for from := 0; from < len(joints); {
		to := from
		for to < len(joints) && wanted&QuadOf(first+to) != 0 {
			to += frame.EntryQuad
		}
		if to > from {
			job.Entries, job.Palettes, job.Offset = joints[from:to], &w.worlds, 4*kernel.MatrixRows*(first+from)
			w.kernels.EmitWorlds(job)
		}
		from = to + frame.EntryQuad
	}
}

func (w *worker) gather(channel skeleton.Channel, group, firstRow int) {
	job := &w.blockJob
	job.Rows, job.FirstRow = channelRows[channel], firstRow
	job.Poses = &w.poses[w.rig.planes[channel]+group*job.Rows*w.rig.width]
	w.kernels.Gather(job)
}
