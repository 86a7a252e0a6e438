package mix

import "github.com/sinew/sinew/internal/frame"

// Shift makes the play be, at each clock plus some ticks, exactly what it was at that clock. The ticks wrap, so they may stand for a negative number.
func (p *Play) Shift(ticks uint64) {
	p.offset -= p.rate * ticks
	if p.end != frame.Never {
		p.end += ticks
	}
	if p.Role == Outgoing {
		p.fadeEnd += ticks
	}
}
