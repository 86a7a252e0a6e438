package cpu

import (
	"slices"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/pack"
)

// A layer is one call of a kernel: the plays of a layer that overrides, or one additive play.
type layer struct {
	first, end         int32 // Its samples.
	firstNote, endNote int32
	mask               uint32
	referencePhase     uint32
	reference          *clipPlan // Nil unless it is additive.
}

// A note is a play that has tracks for Go to sample.
type note struct {
	clip   *clipPlan
	phase  uint32
	weight float32
}

// resolve turns the block's plays into samples, at this frame's clock, and finds its reach. Doing
// so for all before blending any lets the kernels prefetch. It returns the lanes that are more than a base.
func (w *worker) resolve(slots []uint32) (unfinished laneSet) {
	t, rig := w.tables, w.rig
	w.bases.count, w.reach = 0, rig.reach
	early := min(len(slots), kernel.LookAhead)
	unfinished = w.resolveBases(slots, 0, early)
	w.blendJob.Samples = w.bases.samples[:min(w.bases.count, kernel.LookAhead)] // No sample comes before these, to fetch them.
	w.kernels.Fetch(&w.blendJob)
	if unfinished |= w.resolveBases(slots, early, len(slots)); rig.Morphs != 0 {
		unfinished = 1<<len(slots) - 1
	}
	if unfinished == 0 {
		return 0
	}
	w.layers, w.samples, w.notes = w.layers[:0], w.samples[:0], w.notes[:0]
	w.exact.reset()
	for l := range unfinished.all {
		record, first := &t.Records.Data[slots[l]], len(w.layers)
		w.resolveLayers(t.Plays.Data[record.Plays:][w.bases.plays[l]:record.PlayCount], w.bases.moved[l])
		if record.Shape != 0 {
			shape := t.Shape(rig.Rig, record.Shape)
			w.reach.include(reach{rig.groupsFor(shape.Moved), rig.groupsFor(shape.Scaled)})
		}
		if record.OverrideCount != 0 {
			w.reach.include(reach{scaled: rig.groupsFor(int(t.Overrides(record)[record.OverrideCount-1].Joint) + 1)})
		}
		w.laneLayers[l] = [2]int{first, len(w.layers)}
	}
	w.samples = padded(w.samples)
	return unfinished
}

var padding = slices.Repeat([]kernel.Sample{{Sheet: &kernel.Sheet{Lanes: &unmasked[0]}}}, kernel.LookAhead)

// padded makes it safe for a kernel to look ahead of the last sample.
func padded(samples []kernel.Sample) []kernel.Sample {
	return append(samples, padding...)[:len(samples)]
}

// resolveLayers takes any plays, over a pose of which some groups have left the rest pose.
func (w *worker) resolveLayers(plays []frame.Play, below int) {
	t, clips := w.tables, w.plans.clips
	var held float32
	var current *layer
	all := reach{moved: below} // Of the plays so far.
	for i := range plays {
		play := &plays[i]
		if play.Flags&frame.StartsLayer != 0 {
			held, current = 0, nil
		}
		weight := play.Weigh(t.Clock, &held)
		if weight == 0 {
			continue
		}
		if current == nil || current.reference != nil {
			w.layers = append(w.layers, w.startLayer(play.Mask))
			current, below = &w.layers[len(w.layers)-1], all.moved
		}
		if play.Flags&frame.Additive != 0 {
			current.reference, current.referencePhase = clips[t.BindingAt(plays[i-1].Binding).ID], plays[i-1].Phase(t.Clock)
			all.include(current.reference.reach)
			below = current.reference.reach.moved
		}
		clip := clips[t.BindingAt(play.Binding).ID]
		w.addSample(current, note{clip, play.Phase(t.Clock), weight}, below)
		all.include(clip.reach)
	}
	w.reach.include(all)
}

func (p *clipPlan) locate(s *kernel.Sample, phase uint32) {
	row, fraction := p.header.Locate(phase)
	s.Sheet, s.Row, s.Fraction = &p.sheet, int32(4*(p.keys+row)), fraction
}

func (w *worker) startLayer(mask uint32) layer {
	return layer{first: int32(len(w.samples)), firstNote: int32(len(w.notes)), mask: mask}
}

// addSample adds a play to the last layer, which lies over a pose of which some groups have left the rest pose.
func (w *worker) addSample(l *layer, n note, below int) {
	s := kernel.Sample{Weight: n.weight, Vectors: n.clip.within[below], Later: int32(len(w.samples)) - l.first}
	n.clip.locate(&s, n.phase)
	if w.samples = append(w.samples, s); n.clip.keyed == 0 {
		w.addIrregular(s, n)
	}
	l.end, l.endNote = int32(len(w.samples)), int32(len(w.notes))
}

func (w *worker) addIrregular(s kernel.Sample, n note) {
	s.Vectors, s.Later = 0, 1
	for i := range n.clip.more {
		s.Sheet = &n.clip.more[i]
		w.samples = append(w.samples, s)
	}
	if len(n.clip.exactRotations) > 0 {
		s.Sheet = w.exact.sheet(w.rig, pack.Clip(w.tables.Animation.Data[n.clip.keys:]), n)
		w.samples = append(w.samples, s)
	}
	if len(n.clip.scalars) > 0 {
		w.notes = append(w.notes, n)
	}
}
