package cpu

import (
	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
)

// blend leaves in each lane's pose what its plays give.
func (w *worker) blend() {
	w.blendBases()
	for l := range w.layered.all {
		layers := w.lanes[l].layers
		w.blendLayers(w.poseOf(l), w.bases.plays[l] > 0, w.layers[layers[0]:layers[1]])
	}
}

// blendLayers lays layers over a character's base or, if it has none, over the rest pose.
func (w *worker) blendLayers(pose []float32, based bool, layers []layer) {
	rig, k := w.rig, w.kernels
	if !based {
		rig.copyVectors(pose, rig.rest, w.reach)
	}
	if !based && (len(layers) == 0 || layers[0].reference != nil || layers[0].weight != 0) {
		rig.copyRotations(pose, rig.rest)
	}
	for i := range layers {
		l := &layers[i]
		if l.weight != 0 {
			w.beginModelSpace(l, pose)
		}
		switch {
		case l.reference != nil:
			reference := w.referencePose(l.reference, l.referencePhase)
			w.run(k.Add, l, pose, reference, reference)
		case i == 0 && !based:
			w.run(k.Blend, l, pose, rig.rest, rig.rest)
		case l.end-l.first == 1:
			w.run(k.Blend, l, pose, pose, pose)
		default:
			rig.copyVectors(w.below, pose, w.reach)
			w.run(k.Blend, l, pose, w.below, pose)
		}
		if l.weight != 0 {
			w.endModelSpace(l, pose)
		}
	}
}

// run applies a layer to a pose.
func (w *worker) run(apply func(*kernel.BlendJob), l *layer, pose, below, belowRotations []float32) {
	job, mask := &w.blendJob, unmasked
	if l.mask != 0 {
		mask = frame.Cast[float32](w.tables.Bones.Data[l.mask:])
	}
	job.Samples, job.Mask = w.samples[l.first:l.end], &mask[0]
	job.Pose, job.Below, job.BelowRotations = &pose[0], &below[0], &belowRotations[0]
	apply(job)
}

// references are the reference poses that a worker last used. A crowd has few.
type references struct {
	known [32]struct {
		clip  *clipPlan
		phase uint32
		pose  []float32
	}
	oldest int
}

func (w *worker) referencePose(clip *clipPlan, phase uint32) []float32 {
	r := &w.references
	for i := range r.known {
		if known := &r.known[i]; known.clip == clip && known.phase == phase {
			return known.pose
		}
	}
	known := &r.known[r.oldest]
	r.oldest = (r.oldest + 1) % len(r.known)
	if len(known.pose) < len(w.rig.rest) {
		known.pose = resized(nil, len(w.below))
	}
	known.clip, known.phase = clip, phase
	copy(known.pose, w.rig.rest)
	l := w.startLayer(0)
	w.addSample(&l, clip, phase, 1, 0)
	w.samples = padded(w.samples)
	w.run(w.kernels.Blend, &l, known.pose, w.rig.rest, w.rig.rest)
	return known.pose
}
