package pack

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/skeleton"
)

// A column is one track, resampled and quantised.
type column struct {
	track     *skeleton.Track
	keys      []key
	scale     Range
	worstTime float64
}

// resample returns a track's column, or nil if that is off by more than tolerance.
func resample(track *skeleton.Track, duration float64, intervals int, tolerance float32) *column {
	step := duration / float64(intervals)
	values := make([]mgl32.Vec4, intervals+1)
	var around anatomy.Box
	for i := range values {
		values[i] = track.Sample(float64(i) * step)
		if track.Channel == skeleton.Rotation && i > 0 && values[i].Dot(values[i-1]) < 0 {
			values[i] = values[i].Mul(-1)
		}
		around.Add(values[i].Vec3())
	}
	half := around.High.Sub(around.Low).Mul(0.5)
	c := &column{track: track, keys: make([]key, len(values))}
	c.scale = Range{around.Low.Add(half), max(half[0], half[1], half[2], 1e-20) / vectorLimit}
	for i, value := range values {
		c.keys[i] = encode(track.Channel, c.scale, value)
	}

	var worst float32
	fits := func(time float64) bool {
		time = max(0, min(time, duration))
		i := min(int(time/step), intervals-1)
		got := interpolate(track.Channel, c.scale, c.keys[i], c.keys[i+1], float32(time/step-float64(i)))
		off := difference(track.Channel, got, track.Sample(time))
		if track.Channel == skeleton.Rotation {
			// A blend takes a sample's length for weight, so that must be near 1 too.
			off = max(off, float32(math.Abs(float64(got.LenSqr()-1)))/8)
		}
		if off > worst {
			worst, c.worstTime = off, time
		}
		return off <= tolerance
	}
	// Corners are at the source's keys. Between ours, a curve strays most in
	// the middle, and the slerp series a quarter of the way in.
	for k, time := range track.Times {
		if !fits(float64(time)) {
			return nil
		}
		if track.Interpolation == skeleton.CubicSpline && k > 0 {
			before := float64(track.Times[k-1])
			if !fits((2*before+float64(time))/3) || !fits((before+2*float64(time))/3) {
				return nil
			}
		}
	}
	for i := range intervals {
		if !fits((float64(i)+0.25)*step) || track.Interpolation == skeleton.CubicSpline && !fits((float64(i)+0.5)*step) {
			return nil
		}
	}
	return c
}
