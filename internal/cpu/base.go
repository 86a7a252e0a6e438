package cpu

import (
	"slices"

	"github.com/sinew/sinew/internal/frame"
)

// A base is a bottom layer that hides the rest pose, as most do. It needs one
// pass where other layers need two, and a whole block's take one call of a kernel.

// resolveBase takes the bottom layer's plays if they make a base: their weights add up
// to 1, there is no mask, and they key the same joints. It returns how many it took, and how many groups they move.
func (w *worker) resolveBase(plays []frame.Play, pose int32) (taken, moved int) {
	t, clips := w.tables, w.plans.clips
	w.bases = slices.Grow(w.bases, len(plays))
	samples, count := w.bases[len(w.bases):][:len(plays)], 0
	var held, total float32
	var keyed, scaled int
	for ; taken < len(plays); taken++ {
		play := &plays[taken]
		if taken > 0 && play.Flags&frame.StartsLayer != 0 {
			break
		}
		weight := play.Weigh(t.Clock, &held)
		if weight == 0 {
			continue
		}
		clip := clips[t.BindingAt(play.Binding).ID]
		if play.Mask != 0 || play.Flags&frame.Additive != 0 || clip.keyed == 0 || count > 0 && clip.keyed != keyed {
			return 0, 0
		}
		s := &samples[count]
		clip.locate(s, play.Phase(t.Clock))
		s.Weight, s.Vectors, s.Pose, s.Later = weight, clip.moving, pose, int32(count)
		count, total, keyed, moved, scaled = count+1, total+weight, clip.keyed, max(moved, clip.reach.moved), max(scaled, clip.reach.scaled)
	}
	if total < 1-1e-6 {
		return 0, 0
	}
	w.bases = w.bases[:len(w.bases)+count]
	w.reach = reach{max(w.reach.moved, moved), max(w.reach.scaled, scaled)}
	return taken, moved
}

// blendBases starts the pose of each character in the block that has a base.
func (w *worker) blendBases() {
	job := &w.blendJob
	job.Samples, job.Pose, job.Below = w.bases, &w.poses[0], &w.rig.rest[0]
	job.Groups, job.Moved, job.Scaled = w.rig.groups, w.reach.moved, w.reach.scaled
	w.kernels.Base(job)
}
