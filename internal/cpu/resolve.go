package cpu

import (
	"slices"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/skeleton"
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

// resolve turns the block's plays into layers of samples, at this frame's clock, and
// finds its reach. Doing so for all before blending any lets the kernels prefetch.
func (w *worker) resolve(slots []uint32) {
	t, rig := w.tables, w.rig
	w.layers, w.samples, w.notes, w.reach = w.layers[:0], w.samples[:0], w.notes[:0], rig.reach
	w.exact.reset()
	for l, slot := range slots {
		record := &t.Records.Data[slot]
		w.resolvePlays(t.Plays.Data[record.Plays:][:record.PlayCount])
		if record.Shape != 0 {
			shape := t.Shape(rig.Rig, record.Shape)
			w.reach.include(reach{rig.groupsFor(shape.Moved), rig.groupsFor(shape.Scaled)})
		}
		if record.OverrideCount != 0 {
			w.reach.include(reach{scaled: rig.groupsFor(int(t.Overrides(record)[record.OverrideCount-1].Joint) + 1)})
		}
		w.lanes[l] = lane{record, len(w.layers)}
	}
	w.padSamples()
}

func (w *worker) resolvePlays(plays []frame.Play) {
	t, clips := w.tables, w.plans.clips
	var held float32
	var current *layer
	var all reach // Of the plays so far.
	below := 0    // The groups that the layers below have moved.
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
		w.addSample(clip, play.Phase(t.Clock), weight, below)
		w.endLayer(current)
		all.include(clip.reach)
	}
	w.reach.include(all)
}

func (w *worker) startLayer(mask uint32) layer {
	return layer{first: int32(len(w.samples)), firstNote: int32(len(w.notes)), mask: mask}
}

func (w *worker) endLayer(l *layer) { l.end, l.endNote = int32(len(w.samples)), int32(len(w.notes)) }

// padSamples makes it safe for a kernel to look ahead of the last.
func (w *worker) padSamples() { w.samples = slices.Grow(w.samples, kernel.LookAhead) }

// addSample adds a play that lies over a pose of which some groups have left the rest pose.
func (w *worker) addSample(clip *clipPlan, phase uint32, weight float32, below int) {
	if len(w.samples) == cap(w.samples) {
		w.padSamples()
	}
	w.samples = w.samples[:len(w.samples)+1]
	s := &w.samples[len(w.samples)-1]
	row, fraction := clip.header.Locate(phase)
	s.Rotations, s.Vectors, s.Weight = &clip.sheets[0][0], clip.vectors[:clip.within[below]], weight
	s.Row, s.RowBytes, s.SecondBytes = int32(4*(clip.keys+row)), int32(4*clip.header.RowWords), int32(4*clip.header.Columns)
	s.Series[0][0], s.Series[0][1], s.Series[0][2] = pack.SlerpSeries(1 - fraction)
	s.Series[1][0], s.Series[1][1], s.Series[1][2] = pack.SlerpSeries(fraction)
	if len(clip.sheets) > 1 || len(clip.exactRotations)+len(clip.scalars) > 0 {
		w.addIrregular(*s, note{clip, phase, weight})
	}
}

func (w *worker) addIrregular(s kernel.Sample, n note) {
	s.Vectors = nil
	for _, sheet := range n.clip.sheets[1:] {
		s.Rotations = &sheet[0]
		w.samples = append(w.samples, s)
	}
	if len(n.clip.exactRotations) > 0 {
		s.Rotations = w.exact.sheet(w.rig, pack.Clip(w.tables.Animation.Data[n.clip.keys:]), n)
		w.samples = append(w.samples, s)
	}
	if len(n.clip.scalars) > 0 {
		w.notes = append(w.notes, n)
	}
}

// exactRotations is the memory of a block's exact rotations. Go samples them, and
// the kernels take them as constants, so that they are blended in their turn.
type exactRotations struct {
	ops   []kernel.Op
	lanes []float32
}

func (e *exactRotations) reset() { e.ops, e.lanes = e.ops[:0], e.lanes[:0] }

// sheet may move the slices, but what earlier sheets point to stays as it is.
func (e *exactRotations) sheet(rig *rigPlan, clip pack.Clip, n note) *kernel.Op {
	e.ops = append(e.ops, make([]kernel.Op, rig.groups)...)
	ops, size := e.ops[len(e.ops)-rig.groups:], kernel.LaneRows*rig.width
	for _, t := range n.clip.exactRotations {
		if op := &ops[t.joint/rig.width]; op.Lanes == nil {
			e.lanes = append(e.lanes, make([]float32, size)...)
			op.Lanes = &e.lanes[len(e.lanes)-size]
		}
		lane := e.lanes[len(e.lanes)-size+t.joint%rig.width:]
		lane[kernel.LaneKeyed*rig.width] = 1
		for c, number := range clip.Sample(t.track, skeleton.Rotation, n.phase) {
			lane[(kernel.LaneBias+c)*rig.width] = number
		}
	}
	return &ops[0]
}
