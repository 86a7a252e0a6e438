package skeleton

import "math"

// A curve gives the values of a translation track, but finds its keys through
// a table. The zero value is 0 at all times.
type curve struct {
	pieces    []piece
	cells     []int32 // For each equal cell of the clip's time, the piece that it starts in. Few have two.
	perSecond float64 // Cells.
	cubic     bool
}

// A piece is a cubic in the fraction of the way from one key to the next.
type piece struct {
	end         float32
	start, rate float64 // The rate is in fractions per second.
	terms       [4]vector
}

func newCurve(t *Track, duration float64) curve {
	last := len(t.Times) - 1
	c := curve{pieces: make([]piece, 0, last+2), cells: make([]int32, 8*last+1), cubic: t.Interpolation == CubicSpline}
	c.pieces = append(c.pieces, piece{end: t.Times[0], terms: [4]vector{widen(t.Key(0).Vec3())}})
	for key := range last {
		if p := newPiece(t, key); finite(float32(p.rate)) { // A cut takes no time.
			c.pieces = append(c.pieces, p)
		}
	}
	c.pieces = append(c.pieces, piece{end: float32(math.Inf(1)), terms: [4]vector{widen(t.Key(last).Vec3())}})

	c.perSecond = float64(len(c.cells)) / duration
	var in int32
	for cell := range c.cells {
		for c.pieces[in].end <= float32(float64(cell)/c.perSecond) {
			in++
		}
		c.cells[cell] = in
	}
	return c
}

func newPiece(t *Track, key int) piece {
	interval := float64(t.Times[key+1]) - float64(t.Times[key])
	p := piece{start: float64(t.Times[key]), end: t.Times[key+1], rate: 1 / interval}
	p.terms[0] = widen(t.Key(key).Vec3())
	change := widen(t.Key(key + 1).Vec3()).sub(p.terms[0])
	switch t.Interpolation {
	case Linear:
		p.terms[1] = change
	case CubicSpline:
		out, in := widen(t.stored(3*key+2).Vec3()).times(interval), widen(t.stored(3*key+3).Vec3()).times(interval)
		p.terms[1] = out
		p.terms[2] = change.times(3).sub(out.times(2)).sub(in)
		p.terms[3] = out.add(in).sub(change.times(2))
	}
	return p
}

func (c *curve) at(time float64) vector {
	if len(c.pieces) == 0 {
		return vector{}
	}
	i := int(c.cells[max(0, min(int(time*c.perSecond), len(c.cells)-1))])
	for c.pieces[i].end <= float32(time) && i+1 < len(c.pieces) { // As float32, like Track.Sample.
		i++
	}
	p := &c.pieces[i]
	f, slope := (time-p.start)*p.rate, p.terms[1]
	if c.cubic {
		slope = p.terms[3].times(f).add(p.terms[2]).times(f).add(slope)
	}
	return slope.times(f).add(p.terms[0])
}
