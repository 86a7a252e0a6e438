package mix

import (
	"slices"

	"github.com/sinew/sinew/internal/frame"
)

// A Layers gives a character's weight for a layer, and the address of its mask or 0.
type Layers func(layer uint8) (weight float32, mask uint32)

// Encode appends the plays as a back end reads them, and returns the clock at which that next changes.
func (m *Mixer) Encode(plays []frame.Play, layers Layers) (_ []frame.Play, next uint64) {
	next = frame.Never
	var starts, flags frame.PlayFlags
	var scale, layerWeight float32
	var mask uint32
	for i := range m.Plays {
		p := &m.Plays[i]
		if p.Layer == InertiaLayer {
			plays, end := p.encodeInertia(plays, m.Clock)
			return plays, min(next, end)
		}
		if i == 0 || p.Layer != m.Plays[i-1].Layer {
			starts, flags, scale = frame.StartsLayer, 0, m.rescale(p.Layer)
			layerWeight, mask = layers(p.Layer)
			if m.Rig.Additive(p.Layer) {
				flags = frame.Additive
			} else if mask != 0 && m.Rig.ModelSpace(p.Layer) {
				flags = frame.ModelSpace
			}
		}
		plays = append(plays, frame.Play{}) // Copying it in just after writing its parts would stall the processor.
		last := len(plays) - 1
		out := &plays[last]
		p.encodeWeight(out, scale)
		out.Weight *= layerWeight
		var binding, reference uint32
		if p.Shown != 0 {
			binding = m.Rig.Binding(p.Shown)
			reference = binding
		}
		if p.Reference != 0 {
			reference = m.Rig.Binding(p.Reference)
		}
		if binding == 0 || reference == 0 {
			out.Weight = 0
		}
		if layerWeight == 0 || out.Weight == 0 && out.Share == 0 || p.Finished(m.Clock) {
			plays = plays[:last]
			continue
		}
		if p.Role == Outgoing {
			next = min(next, p.fadeEnd)
		}
		if out.Weight != 0 || flags == frame.ModelSpace {
			out.Mask = mask
		}
		if out.Weight != 0 {
			out.Binding = binding
			next = min(next, p.encodeClock(out, m.Clock))
			if flags == frame.Additive {
				plays = slices.Insert(plays, last, frame.Play{Offset: uint64(p.ReferencePhase) << 32, Binding: reference, Flags: frame.Additive | frame.Reference | starts})
				out, starts = &plays[last+1], 0
			}
		}
		out.Flags, starts = out.Flags|flags|starts, 0
	}
	return plays, next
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
func (p *Playhead) encodeClock(out *frame.Play, clock uint64) (end uint64) {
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
