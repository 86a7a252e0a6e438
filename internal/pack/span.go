package pack

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// Span returns the corners of a box that holds every value of a keyed translation, scale or morph weight.
func (c Clip) Span(track Track, channel skeleton.Channel) (low, high mgl32.Vec3) {
	h, width := c.Header(), channel.Width()
	for a := range width {
		low[a], high[a] = math.MaxFloat32, -math.MaxFloat32
	}
	include := func(a int, value float32) { low[a], high[a] = min(low[a], value), max(high[a], value) }
	switch {
	case track.Kind() == Constant:
		value := c.Sample(track, channel, 0).Vec3()
		return value, value
	case track.Kind() == Exact:
		c.eachControlPoint(track, width, include)
	case channel == skeleton.MorphWeight:
		for row := range int(h.Intervals) + 1 {
			include(0, math.Float32frombits(c[int(h.Rows)+row*int(h.RowWords)+track.Place()]))
		}
	default:
		r := c.Range(channel, track.Place())
		for a, bias := range r.Bias {
			low[a], high[a] = bias-r.Scale*(1<<31), bias+r.Scale*(1<<31)
		}
	}
	return low, high
}

// eachControlPoint gives the numbers of an exact track's keys and, for a spline, of the Bézier points whose hull holds it.
func (c Clip) eachControlPoint(track Track, width int, visit func(axis int, value float32)) {
	interpolation, times, values := c.exactKeys(track)
	for k := range times {
		for a := range width {
			if interpolation != skeleton.CubicSpline {
				visit(a, values[k*width+a])
				continue
			}
			in, value, out := values[3*k*width+a], values[(3*k+1)*width+a], values[(3*k+2)*width+a]
			visit(a, value)
			visit(a, value-in*(times[k]-times[max(k-1, 0)])/3)
			visit(a, value+out*(times[min(k+1, len(times)-1)]-times[k])/3)
		}
	}
}
