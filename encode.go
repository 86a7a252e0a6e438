package sinew

import "github.com/sinew/sinew/internal/frame"

// encode appends the plays as a back end reads them at a clock, and returns when that next changes.
func (c *character) encode(plays []frame.Play, clock uint64) (_ []frame.Play, next uint64) {
	next = frame.Never
	var starts, flags frame.PlayFlags
	var scale float32
	var state layerState
	for i := range c.plays {
		p := &c.plays[i]
		if i == 0 || p.layer != c.plays[i-1].layer {
			starts, flags, scale, state = frame.StartsLayer, 0, c.rescale(p.layer), c.layerState(p.layer)
			if c.rig.layer(p.layer).mode == Additive {
				flags = frame.Additive
			}
		}
		out := p.ramp(scale)
		if out.Weight *= state.weight; !c.resident(p) {
			out.Weight = 0
		}
		if state.weight == 0 || out.Weight == 0 && out.Share == 0 {
			continue
		}
		if p.fading() {
			next = min(next, p.fadeEnd)
		}
		if out.Weight != 0 {
			out.Binding, out.Mask = c.rig.clips[p.shown].binding.Span.At, state.mask.address()
			next = min(next, p.encodeClock(&out, clock))
			if flags == frame.Additive {
				plays, starts = append(plays, c.encodeReference(p, starts)), 0
			}
		}
		out.Flags, starts = out.Flags|flags|starts, 0
		plays = append(plays, out)
	}
	return plays, next
}

// encodeClock sets a play's clock, and returns when its clip will end.
func (p *playhead) encodeClock(out *frame.Play, clock uint64) (until uint64) {
	if p.ended(clock) {
		out.Offset = p.cycle(clock)
		return frame.Never
	}
	if out.Offset, out.Rate = p.offset, p.rate; p.mode == pingPong {
		out.Flags |= frame.PingPong
	}
	return p.until
}

func (c *character) encodeReference(p *play, starts frame.PlayFlags) frame.Play {
	clip := p.reference
	if clip == 0 {
		clip = p.shown
	}
	return frame.Play{
		Offset: uint64(p.referencePhase) << 32, Binding: c.rig.clips[clip].binding.Span.At,
		Flags: frame.Additive | frame.Reference | starts,
	}
}
