package mix

import (
	"slices"

	"github.com/sinew/sinew/internal/frame"
)

// A Layers gives a character's weight for a layer, and the address of its mask or 0.
type Layers func(layer uint8) (weight float32, mask uint32)

// Encode appends the plays as a back end reads them, and returns the clock at which that next changes.
func (m *Mixer) Encode(plays []frame.Play, layers Layers) (_ []frame.Play, next uint64) {
	var e encoder
	e.rig, e.clock, e.out, e.next = m.Rig, m.Clock, plays, frame.Never
	for i := range m.Plays {
		p := &m.Plays[i]
		if p.Layer == InertiaLayer {
			plays, end := p.encodeInertia(e.out, m.Clock)
			return plays, min(e.next, end)
		}
		if i == 0 || p.Layer != e.layer {
			e.startLayer(p.Layer, m.rescale(p.Layer), layers)
		}
		if e.weight != 0 && !p.Finished(m.Clock) {
			e.add(p)
		}
	}
	return e.out, e.next
}

type encoder struct {
	rig   Rig
	clock uint64
	out   []frame.Play
	next  uint64

	layer         uint8
	starts, flags frame.PlayFlags
	scale, weight float32
	mask          uint32
}

func (e *encoder) startLayer(layer uint8, scale float32, layers Layers) {
	e.layer, e.starts, e.flags, e.scale = layer, frame.StartsLayer, 0, scale
	e.weight, e.mask = layers(layer)
	if e.rig.Additive(layer) {
		e.flags = frame.Additive
	} else if e.mask != 0 && e.rig.ModelSpace(layer) {
		e.flags = frame.ModelSpace
	}
}

func (e *encoder) add(p *Play) {
	var binding, reference uint32
	if p.Shown != 0 {
		binding = e.rig.Binding(p.Shown)
		reference = binding
	}
	if p.Reference != 0 {
		reference = e.rig.Binding(p.Reference)
	}
	last := len(e.out)
	e.out = append(e.out, frame.Play{}) // Copying it in just after writing its parts would stall the processor.
	out := &e.out[last]
	p.encodeWeight(out, e.scale)
	out.Weight *= e.weight
	if binding == 0 || reference == 0 {
		out.Weight = 0
	}
	if out.Weight == 0 && out.Share == 0 {
		e.out = e.out[:last]
		return
	}
	if p.Role == Outgoing {
		e.next = min(e.next, p.fadeEnd)
	}
	if out.Weight != 0 || e.flags == frame.ModelSpace {
		out.Mask = e.mask
	}
	if out.Weight != 0 {
		out.Binding = binding
		e.next = min(e.next, p.encodeClock(out, e.clock))
		if e.flags == frame.Additive {
			e.out = slices.Insert(e.out, last, frame.Play{Offset: uint64(p.ReferencePhase) << 32, Binding: reference, Flags: frame.Additive | frame.Reference | e.starts})
			out, e.starts = &e.out[last+1], 0
		}
	}
	out.Flags, e.starts = out.Flags|e.flags|e.starts, 0
}

// EncodedSize returns the most plays that Encode would append, whichever clips are resident.
func (m *Mixer) EncodedSize() (size int) {
	for i := range m.Plays {
		p := &m.Plays[i]
		if p.Finished(m.Clock) || p.Weight == 0 && p.share == 0 {
			continue
		}
		size++
		if p.Layer != InertiaLayer && m.Rig.Additive(p.Layer) {
			size++
		}
	}
	return size
}

// encodeWeight sets the part of a play that says how its weight changes. Scale is its layer's, from rescale.
func (p *Play) encodeWeight(out *frame.Play, scale float32) {
	out.Weight = p.Weight
	switch p.Role {
	case Current:
		out.Weight *= scale
	case Outgoing:
		out.FadeEnd, out.FadePerTick, out.Share = p.fadeEnd, p.fadePerTick, p.share
		if p.eased {
			out.Flags = frame.Eased
		}
	}
}

// encodeClock sets a play's clock, and returns when its clip will end.
func (p *Play) encodeClock(out *frame.Play, clock uint64) (end uint64) {
	if p.Ended(clock) {
		out.Offset = p.Cycle(clock)
		return frame.Never
	}
	out.Offset, out.Rate = p.offset, p.rate
	if p.Mode == PingPong {
		out.Flags |= frame.PingPong
	}
	if p.Mode != Once {
		return frame.Never
	}
	return p.end
}
