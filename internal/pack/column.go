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
	worst     float32
	worstTime float64
}

func (c *column) kind() Kind {
	if c.track.Interpolation == skeleton.Step {
		return Stepped
	}
	return Sampled
}

// rowValue returns what a row holds of a track. A step is read between rows, where the rounding of its time cannot matter.
func rowValue(track *skeleton.Track, row int, duration float64, intervals int) mgl32.Vec4 {
	step := duration / float64(intervals)
	if track.Interpolation == skeleton.Step {
		return track.Sample(min((float64(row)+0.5)*step, duration))
	}
	return track.Sample(float64(row) * step)
}

// resample returns a track's column, or nil if that is off by more than tolerance.
func resample(track *skeleton.Track, duration float64, intervals int, tolerance float32) *column {
	if track.Interpolation == skeleton.Step && (intervals > mostSteps || !stepsOnGrid(track, duration, intervals)) {
		return nil
	}
	values := make([]mgl32.Vec4, intervals+1)
	var around anatomy.Box
	for i := range values {
		values[i] = rowValue(track, i, duration, intervals)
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
	step := duration / float64(intervals)
	if c.kind() == Stepped && c.holds(values, step, tolerance) || c.kind() == Sampled && c.follows(duration, tolerance) {
		return c
	}
	return nil
}

// measure returns how far the column's value at a time is off, and notes the worst.
func (c *column) measure(time float64, got, want mgl32.Vec4) float32 {
	off := difference(c.track.Channel, got, want)
	if c.track.Channel == skeleton.Rotation {
		// A blend takes a sample's length for weight, so that must be near 1 too.
		off = max(off, float32(math.Abs(float64(got.LenSqr()-1)))/8)
	}
	if off > c.worst {
		c.worst, c.worstTime = off, time
	}
	return off
}

// holds reports whether each row is within tolerance of its value.
func (c *column) holds(values []mgl32.Vec4, step float64, tolerance float32) bool {
	for i, k := range c.keys {
		if !(c.measure(float64(i)*step, interpolate(c.track.Channel, c.scale, k, k, 0), values[i]) <= tolerance) {
			return false
		}
	}
	return true
}

// follows reports whether interpolating the rows stays within tolerance of the track.
func (c *column) follows(duration float64, tolerance float32) bool {
	track, intervals := c.track, len(c.keys)-1
	step := duration / float64(intervals)
	fits := func(time float64) bool {
		time = max(0, min(time, duration))
		i := min(int(time/step), intervals-1)
		got := interpolate(track.Channel, c.scale, c.keys[i], c.keys[i+1], float32(time/step-float64(i)))
		return c.measure(time, got, track.Sample(time)) <= tolerance
	}
	// Corners are at the source's keys. Between ours, a curve strays most in
	// the middle, and the slerp series a quarter of the way in.
	for k, time := range track.Times {
		if !fits(float64(time)) {
			return false
		}
		if track.Interpolation == skeleton.CubicSpline && k > 0 {
			before := float64(track.Times[k-1])
			if !fits((2*before+float64(time))/3) || !fits((before+2*float64(time))/3) {
				return false
			}
		}
	}
	for i := range intervals {
		if !fits((float64(i)+0.25)*step) || track.Interpolation == skeleton.CubicSpline && !fits((float64(i)+0.5)*step) {
			return false
		}
	}
	return true
}
