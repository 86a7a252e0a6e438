package cpu

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/skeleton"
)

// finishPose adds all else to one character's local pose.
func (w *worker) finishPose(pose []float32, record *frame.Record, based bool, layers []layer) {
	rig, k := w.rig, w.kernels
	if based {
		copy(pose[rig.planes[skeleton.MorphWeight]:][:rig.Morphs], rig.rest[rig.planes[skeleton.MorphWeight]:])
	} else if w.copyVectors(pose, rig.rest); len(layers) == 0 || layers[0].reference != nil {
		copy(pose[:rig.planes[skeleton.Translation]], rig.rest)
	}
	for i := range layers {
		switch l := &layers[i]; {
		case l.reference != nil:
			reference := w.referencePose(l.reference, l.referencePhase)
			w.run(k.Add, l, pose, reference, reference)
		case i == 0 && !based:
			w.run(k.Blend, l, pose, rig.rest, rig.rest)
		case l.end-l.first == 1:
			w.run(k.Blend, l, pose, pose, pose)
		default:
			w.copyVectors(w.below, pose)
			w.run(k.Blend, l, pose, w.below, pose)
		}
	}
	if record.Shape != 0 {
		w.applyShape(pose, w.tables.Shape(rig.Rig, record.Shape))
	}
	if record.OverrideCount != 0 {
		w.applyOverrides(pose, w.tables.Overrides(record))
	}
	if rig.Morphs != 0 {
		copy(frame.Cast[float32](w.output(record)[rig.Weights:rig.Carried]), pose[rig.planes[skeleton.MorphWeight]:][:rig.Morphs])
	}
}

// run applies a layer to a pose: by a kernel, and then in Go for what the kernels leave.
func (w *worker) run(apply func(*kernel.BlendJob), l *layer, pose, below, belowRotations []float32) {
	job, mask := &w.blendJob, unmasked
	if l.mask != 0 {
		mask = frame.Cast[float32](w.tables.Bones.Data[l.mask:])
	}
	job.Samples, job.Mask = w.samples[l.first:l.end], &mask[0]
	job.Pose, job.Below, job.BelowRotations = &pose[0], &below[0], &belowRotations[0]
	apply(job)
	for _, n := range w.notes[l.firstNote:l.endNote] {
		rig, clip := w.rig, pack.Clip(w.tables.Animation.Data[n.clip.keys:])
		for _, t := range n.clip.scalars {
			weight := n.weight * mask[t.joint]
			if weight == 0 {
				continue
			}
			value := clip.Sample(t.track, t.channel, n.phase)
			for c, at := 0, rig.index(t.channel, t.target); c < t.channel.Width(); c, at = c+1, at+rig.width {
				pose[at] += weight * (value[c] - below[at])
			}
		}
	}
}

// copyVectors copies all of a pose that is within reach, but for its rotations.
func (w *worker) copyVectors(to, from []float32) {
	planes, group := &w.rig.planes, kernel.VectorRows*w.rig.width
	if size := w.reach.moved * group; size > 0 {
		copy(to[planes[skeleton.Translation]:][:size], from[planes[skeleton.Translation]:])
	}
	if size := w.reach.scaled * group; size > 0 {
		copy(to[planes[skeleton.Scale]:][:size], from[planes[skeleton.Scale]:])
	}
	if w.rig.Morphs > 0 {
		copy(to[planes[skeleton.MorphWeight]:][:w.rig.Morphs], from[planes[skeleton.MorphWeight]:])
	}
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
	w.addSample(&l, note{clip, phase, 1}, 0)
	w.samples = padded(w.samples)
	w.run(w.kernels.Blend, &l, known.pose, w.rig.rest, w.rig.rest)
	return known.pose
}

func (w *worker) applyShape(pose []float32, shape frame.Shape) {
	rig, job := w.rig, &w.shapeJob
	job.Translations, job.Scales = &pose[rig.planes[skeleton.Translation]], &pose[rig.planes[skeleton.Scale]]
	job.Moved, job.Scaled = rig.groupsFor(shape.Moved), rig.groupsFor(shape.Scaled)
	job.Planes, job.PlaneBytes = &shape.Planes[0], 4*shape.Stride
	w.kernels.Shape(job)
	for m, weight := range shape.Weights {
		pose[rig.planes[skeleton.MorphWeight]+m] += weight
	}
}

func (w *worker) applyOverrides(pose []float32, overrides []frame.Override) {
	for i := range overrides {
		joint := int(overrides[i].Joint)
		var channels [3]mgl32.Vec4
		for c := range channels {
			channels[c] = w.rig.load(pose, skeleton.Channel(c), joint)
		}
		channels[skeleton.Rotation] = channels[skeleton.Rotation].Normalize()
		for c, value := range pack.Channels(overrides[i].Apply(frame.Transform(channels))) {
			w.rig.store(pose, skeleton.Channel(c), joint, value)
		}
	}
}
