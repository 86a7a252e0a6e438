package cpu

import (
	"slices"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
)

// A layer is one call of a kernel: the plays of a layer that overrides, or one additive play.
type layer struct {
	first, end     int32 // Its samples.
	mask           uint32
	referencePhase uint32
	weight         float32   // Of all its plays, if it is in model space. Otherwise 0.
	reference      *clipPlan // Nil unless it is additive.
}

// resolve turns the block's plays into samples, and widens the reach to all that they
// move. Doing so for every lane before blending any lets the kernels prefetch.
func (w *worker) resolve() {
	w.bases.count, w.mostLanes = 0, max(w.mostLanes, w.laneCount)
	w.exact.reset()
	early := min(w.laneCount, kernel.LookAhead)
	w.resolveBases(0, early)
	w.blendJob.Samples = w.bases.samples[:min(w.bases.count, kernel.LookAhead)] // No sample comes before these, to fetch them.
	w.kernels.Fetch(&w.blendJob)
	w.resolveBases(early, w.laneCount)
	if w.layered == 0 {
		return
	}
	w.layers, w.samples = w.layers[:0], w.samples[:0]
	for l := range w.layered.all {
		lane, first := &w.lanes[l], len(w.layers)
		plays := w.resolveInertia(l, lane.plays[w.bases.plays[l]:])
		if len(plays) == 0 && w.bases.plays[l] > 0 {
			w.layered &^= 1 << l
			continue
		}
		w.resolveLayers(plays, w.bases.moved[l])
		lane.layers = [2]int{first, len(w.layers)}
	}
	w.samples = padded(w.samples)
}

var padding = slices.Repeat([]kernel.Sample{{Program: &kernel.Program{Lanes: &unmasked[0]}}}, kernel.LookAhead)

// padded makes it safe for a kernel to look ahead of the last sample.
func padded(samples []kernel.Sample) []kernel.Sample {
	return append(samples, padding...)[:len(samples)]
}

// resolveLayers takes any plays, over a pose of which some groups have left the rest pose.
func (w *worker) resolveLayers(plays []frame.Play, below int) {
	t, clips := w.tables, w.clips
	var held float32
	var current *layer
	all := reach{moved: below} // Of the plays so far.
	for i := range plays {
		play := &plays[i]
		if play.Flags&frame.StartsLayer != 0 {
			held, current = 0, nil
		}
		weight := play.Weigh(w.clock, &held)
		if weight == 0 {
			continue
		}
		if current == nil || current.reference != nil {
			w.layers = append(w.layers, w.startLayer(play.Mask))
			current, below = &w.layers[len(w.layers)-1], all.moved
		}
		if play.Flags&frame.Additive != 0 {
			current.reference, current.referencePhase = clips[t.BindingAt(plays[i-1].Binding).ID], plays[i-1].Phase(w.clock)
			all.include(current.reference.reach)
			below = current.reference.reach.moved
		}
		if play.Flags&frame.ModelSpace != 0 {
			current.weight += weight
		}
		clip := clips[t.BindingAt(play.Binding).ID]
		w.addSample(current, clip, play.Phase(w.clock), weight, below)
		all.include(clip.reach)
	}
	w.reach.include(all)
}

func (p *clipPlan) locate(s *kernel.Sample, phase uint32) {
	row, fraction := p.header.Locate(phase)
	s.Program, s.Row, s.Fraction = &p.program, int32(4*(p.keys+row)), fraction
}

// complete adds to a located sample what STEP keys and exact tracks need.
func (w *worker) complete(s *kernel.Sample, clip *clipPlan, phase uint32) {
	s.Held = float32(clip.header.Held(phase))
	if len(clip.exact) > 0 {
		s.Program = w.exactProgram(clip, phase, int(s.Vectors))
	}
}

func (w *worker) startLayer(mask uint32) layer {
	return layer{first: int32(len(w.samples)), mask: mask}
}

// addSample adds a play to the last layer, which lies over a pose of which some groups have left the rest pose.
func (w *worker) addSample(l *layer, clip *clipPlan, phase uint32, weight float32, below int) {
	s := kernel.Sample{Weight: weight, Vectors: clip.within[below], Later: int32(len(w.samples)) - l.first}
	clip.locate(&s, phase)
	if clip.irregular {
		w.complete(&s, clip, phase)
	}
	w.samples = append(w.samples, s)
	for i := range clip.more {
		s.Program, s.Vectors, s.Later = &clip.more[i], 0, 1
		w.samples = append(w.samples, s)
	}
	l.end = int32(len(w.samples))
}
