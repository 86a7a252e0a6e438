package cpu

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/skeleton"
)

// lookAhead is how many samples ahead keys are prefetched.
const lookAhead = 4

// A sample is a play at this frame's clock.
type sample struct {
	clip     *clipPlan
	row      int // In Animation.
	fraction float32
	weight   float32
	phase    uint32
	mask     uint32
	flags    frame.PlayFlags
}

// A referencePose is the one that an additive play last used. It seldom changes within a crowd.
type referencePose struct {
	clip  *clipPlan
	phase uint32
	pose  []float32
}

// resolve lists the block's samples and finds its reach. Plays of weight 0 drop out here.
func (w *worker) resolve(slots []uint32) {
	t, clips, rig := w.tables, w.plans.clips, w.rig
	samples, whole := w.samples[:0], rig.reach
	for l, slot := range slots {
		record := &t.Records.Data[slot]
		plays := t.Plays.Data[record.Plays:][:record.PlayCount]
		var held float32
		var starts frame.PlayFlags
		for i := range plays {
			play := &plays[i]
			if play.Flags&frame.StartsLayer != 0 {
				held, starts = 0, frame.StartsLayer
			}
			weight := play.Weigh(t.Clock, &held)
			if weight == 0 && play.Flags&frame.Reference == 0 {
				continue
			}
			clip, phase := clips[t.BindingAt(play.Binding).ID], play.Phase(t.Clock)
			row, fraction := clip.header.Locate(phase)
			samples = append(samples, sample{})
			s := &samples[len(samples)-1]
			s.clip, s.row, s.fraction, s.weight = clip, int(clip.binding.Clip)+row, fraction, weight
			s.phase, s.mask, s.flags = phase, play.Mask, play.Flags|starts
			starts = 0
			whole.include(clip.reach)
		}
		if record.Shape != 0 {
			shape := t.Shape(rig.Rig, record.Shape)
			whole.include(reach{rig.groupsFor(shape.Moved), rig.groupsFor(shape.Scaled)})
		}
		if record.OverrideCount != 0 {
			whole.include(reach{scaled: rig.groupsFor(int(t.Overrides(record)[record.OverrideCount-1].Joint) + 1)})
		}
		w.lanes[l] = lane{record, len(samples)}
	}
	w.samples, w.reach = samples, whole
}

// blend works out one character's local pose, from samples [first, end).
func (w *worker) blend(pose []float32, record *frame.Record, first, end int) {
	rig, k, job := w.rig, w.kernels, &w.blendJob
	rotations := rig.planes[skeleton.Translation]
	w.copyVectors(pose, rig.rest)
	job.Pose, job.Groups = &pose[0], rig.groups
	if first == end || w.samples[first].flags&frame.Additive != 0 {
		copy(pose[:rotations], rig.rest)
	}
	for i := first; i < end; {
		switch s := &w.samples[i]; {
		case s.flags&frame.Reference != 0:
			i++
		case s.flags&frame.Additive != 0:
			w.accumulate(i, &s.clip.whole, pose, w.referenceOf(i-1, pose))
			k.Add(job)
			i++
		case i == first:
			i = w.accumulateLayer(i, end, true, pose, rig.rest)
			k.Settle(job)
		default:
			k.Normalize(job)
			w.copyVectors(w.below, pose)
			i = w.accumulateLayer(i, end, false, pose, w.below)
			job.Below = job.Pose
			k.Settle(job)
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

// accumulateLayer adds the samples of the layer that starts at i, and returns the next layer's start.
func (w *worker) accumulateLayer(i, end int, overRest bool, pose, below []float32) int {
	for start := i; i < end && (i == start || w.samples[i].flags&frame.StartsLayer == 0); i++ {
		program := &w.samples[i].clip.whole
		if overRest {
			program = &w.samples[i].clip.overRest
		}
		w.accumulate(i, program, pose, below)
	}
	return i
}

// accumulate adds a sample's rotations to the sums, and its other differences from below to pose.
func (w *worker) accumulate(i int, program *kernel.Program, pose, below []float32) {
	s, job, animation := &w.samples[i], &w.blendJob, w.tables.Animation.Data
	mask := unmasked
	if s.mask != 0 {
		mask = frame.Cast[float32](w.tables.Bones.Data[s.mask:])
	}
	job.Program, job.Below, job.Mask, job.Weight = program, &below[0], &mask[0], s.weight
	job.Row, job.Ahead = &animation[s.row], &animation[w.samples[min(i+lookAhead, len(w.samples)-1)].row]
	job.Series[0][0], job.Series[0][1], job.Series[0][2] = pack.SlerpSeries(1 - s.fraction)
	job.Series[1][0], job.Series[1][1], job.Series[1][2] = pack.SlerpSeries(s.fraction)
	w.kernels.Sample(job)
	if len(s.clip.scalars) > 0 {
		w.accumulateScalars(s, pose, below, mask)
	}
}

func (w *worker) accumulateScalars(s *sample, pose, below, mask []float32) {
	rig, clip := w.rig, pack.Clip(w.tables.Animation.Data[s.clip.binding.Clip:])
	for _, t := range s.clip.scalars {
		weight := s.weight * mask[t.joint]
		if weight == 0 {
			continue
		}
		value := clip.Sample(t.track, t.channel, s.phase)
		if t.channel != skeleton.Rotation {
			for c, at := 0, rig.index(t.channel, t.target); c < t.channel.Width(); c, at = c+1, at+rig.width {
				pose[at] += weight * (value[c] - below[at])
			}
			continue
		}
		sums, width := w.sums[t.joint/rig.width*kernel.SumRows*rig.width+t.joint%rig.width:], rig.width
		sums[4*width] += weight
		if value.Dot(mgl32.Vec4{sums[0], sums[width], sums[2*width], sums[3*width]}) < 0 {
			weight = -weight
		}
		for c, number := range value {
			sums[c*width] += weight * number
		}
	}
}

// referenceOf returns the pose of a reference sample, and leaves the job pointing to pose.
func (w *worker) referenceOf(i int, pose []float32) []float32 {
	s, r, job := &w.samples[i], &w.reference, &w.blendJob
	if r.clip != s.clip || r.phase != s.phase {
		r.clip, r.phase, s.weight, s.mask = s.clip, s.phase, 1, 0
		copy(r.pose, w.rig.rest)
		job.Pose = &r.pose[0]
		w.accumulate(i, &s.clip.overRest, r.pose, w.rig.rest)
		w.kernels.Settle(job)
		job.Pose = &pose[0]
	}
	return r.pose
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
	w.kernels.Normalize(&w.blendJob)
	for i := range overrides {
		joint := int(overrides[i].Joint)
		var channels [3]mgl32.Vec4
		for c := range channels {
			channels[c] = w.rig.load(pose, skeleton.Channel(c), joint)
		}
		for c, value := range pack.Channels(overrides[i].Apply(frame.Transform(channels))) {
			w.rig.store(pose, skeleton.Channel(c), joint, value)
		}
	}
}
