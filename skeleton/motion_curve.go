package skeleton

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A curve gives the values of a translation track, but finds its keys through
// a table. The zero value is 0 at all times.
type curve struct {
	pieces    []piece
	cells     []int32 // For each equal cell of the clip's time, the piece that it starts in.
	perSecond float64 // Cells.
}

// A piece is a cubic in the fraction of the way from one key to the next.
type piece struct {
	start, end float32
	rate       float32 // Fraction per second.
	terms      [4]mgl32.Vec3
}

func newCurve(t *Track, duration float64) curve {
	last := len(t.Times) - 1
	c := curve{pieces: make([]piece, 0, last+2), cells: make([]int32, 2*last+1)}
	c.pieces = append(c.pieces, piece{end: t.Times[0], terms: [4]mgl32.Vec3{t.Key(0).Vec3()}})
	for key := range last {
		if p := newPiece(t, key); finite(p.rate) { // A cut takes no time.
			c.pieces = append(c.pieces, p)
		}
	}
	c.pieces = append(c.pieces, piece{end: float32(math.Inf(1)), terms: [4]mgl32.Vec3{t.Key(last).Vec3()}})

	c.perSecond = float64(len(c.cells)) / duration
	var in int32
	for cell := range c.cells {
		for float64(c.pieces[in].end) < float64(cell)/c.perSecond {
			in++
		}
		c.cells[cell] = in
	}
	return c
}

func newPiece(t *Track, key int) piece {
	interval := t.Times[key+1] - t.Times[key]
	p := piece{start: t.Times[key], end: t.Times[key+1], rate: 1 / interval}
	p.terms[0] = t.Key(key).Vec3()
	change := t.Key(key + 1).Vec3().Sub(p.terms[0])
	switch t.Interpolation {
	case Linear:
		p.terms[1] = change
	case CubicSpline:
		out, in := t.stored(3*key+2).Vec3().Mul(interval), t.stored(3*key+3).Vec3().Mul(interval)
		p.terms[1] = out
		p.terms[2] = change.Mul(3).Sub(out.Mul(2)).Sub(in)
		p.terms[3] = out.Add(in).Sub(change.Mul(2))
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
	f := (time - float64(p.start)) * float64(p.rate)
	sum := widen(p.terms[3]).times(f).add(widen(p.terms[2]))
	return sum.times(f).add(widen(p.terms[1])).times(f).add(widen(p.terms[0]))
}
