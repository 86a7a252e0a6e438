package cpu

import (
	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
)

// mostBasePlays is the most plays that a base has. A layer with more is blended like any other.
const mostBasePlays = 8

// A base is a bottom layer that hides the rest pose, as most do: its weights add
// up to 1, it has no mask, and its clips key the same joints. It needs one pass
// where other layers need two, and all of a block's take one call of a kernel.
type bases struct {
	// Those after count are left from earlier blocks, which makes it safe to look ahead.
	samples [frame.Lanes*mostBasePlays + kernel.LookAhead]kernel.Sample
	count   int
	plays   [frame.Lanes]int // How many of each lane's are in its base.
	moved   [frame.Lanes]int // The groups that each moves.
}

func (b *bases) forget() {
	for i := range b.samples {
		b.samples[i] = padding[0]
	}
}

// resolveBases finds the bases of some of the block's lanes, and notes those that have more to blend.
// It is all the Go that most characters need, so it calls nothing for a regular clip.
func (w *worker) resolveBases(first, end int) {
	t, b, clips := w.tables, &w.bases, w.clips
	for l := first; l < end; l++ {
		bit := laneSet(1) << (l % frame.Lanes)
		if w.cached&bit != 0 {
			continue
		}
		plays, count := w.lanes[l].plays, b.count
		var held, total float32
		var keyed, taken int
		var all reach
		for ; taken < len(plays); taken++ {
			play := &plays[taken]
			if play.Flags&frame.StartsLayer != 0 && taken > 0 {
				break
			}
			weight := play.Weigh(w.clock, &held)
			if weight == 0 {
				continue
			}
			clip := clips[t.BindingAt(play.Binding).ID]
			if play.Mask|uint32(play.Flags&frame.Additive) != 0 || clip.keyed == 0 || keyed != 0 && clip.keyed != keyed || taken >= mostBasePlays {
				total = 0
				break
			}
			s := &b.samples[count]
			s.Weight, s.Vectors, s.Pose, s.Later = weight, clip.moving, int32(4*l*len(w.rig.rest)), int32(count-b.count)
			phase := play.Phase(w.clock)
			clip.locate(s, phase)
			if clip.irregular {
				w.complete(s, clip, phase)
			}
			count, total, keyed = count+1, total+weight, clip.keyed
			all = reach{max(all.moved, clip.reach.moved), max(all.scaled, clip.reach.scaled)}
		}
		if total < 1-1e-6 {
			count, taken, all = b.count, 0, reach{}
		}
		b.count, b.plays[l], b.moved[l] = count, taken, all.moved
		w.reach = reach{max(w.reach.moved, all.moved), max(w.reach.scaled, all.scaled)}
		if taken == 0 || taken < len(plays) {
			w.layered |= bit
		}
	}
}

// blendBases starts the pose of each character in the block that has a base.
func (w *worker) blendBases() {
	job := &w.blendJob
	job.Samples, job.Pose, job.Below = w.bases.samples[:w.bases.count], &w.poses[0], &w.rig.rest[0]
	job.Groups, job.Moved, job.Scaled, job.Morphs = w.rig.groups, w.reach.moved, w.reach.scaled, w.rig.groupsFor(int(w.rig.Morphs))
	w.kernels.Base(job)
}
