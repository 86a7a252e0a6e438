package pack

import (
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// A value holds any channel, in the form that stays in registers.
type value = posemath.Quat

// nearGap is the largest 1-cos(θ) at which [SlerpSeries] is right to within rounding.
const nearGap = 0.01

// appendExact stores a track's own keys. Rotations are given unit length now, unless tangents go with them.
func appendExact(c Clip, track *skeleton.Track) Clip {
	c = appendFloats(append(c, uint32(len(track.Times)), uint32(track.Interpolation)), track.Times...)
	if track.Interpolation == skeleton.CubicSpline {
		return appendFloats(c, track.Values...)
	}
	for k := range track.Times {
		key := track.Key(k)
		c = appendFloats(c, key[:track.Channel.Width()]...)
	}
	return c
}

// exactKeys returns an exact track's interpolation and times, and its values followed by the rest of the clip.
func (c Clip) exactKeys(track Track) (interpolation skeleton.Interpolation, times, values []float32) {
	words := c[track.Place():]
	data := floats(words[2:])
	return skeleton.Interpolation(words[1]), data[:words[0]], data[words[0]:]
}

// SampleExact is [skeleton.Track.Sample] for an exact track, made for a frame's inner loop.
func (c Clip) SampleExact(track Track, channel skeleton.Channel, time float64) posemath.Quat {
	interpolation, times, values := c.exactKeys(track)
	width, key := channel.Width(), lastAtOrBefore(times, float32(time))
	var fraction, interval float32
	if key+1 < len(times) && interpolation != skeleton.Step && times[key] <= float32(time) {
		interval = times[key+1] - times[key]
		fraction = float32(max(0, time-float64(times[key]))) / interval
	}
	if interpolation == skeleton.CubicSpline {
		result := hermite(values[(3*key+1)*width:], width, fraction, interval)
		if channel == skeleton.Rotation {
			return result.Unit()
		}
		return result
	}
	from := loadValue(values[key*width:], width)
	if fraction == 0 {
		return from
	}
	to := loadValue(values[(key+1)*width:], width)
	if channel == skeleton.Rotation {
		return slerp(from, to, fraction)
	}
	return addTimes(from, addTimes(to, from, -1), fraction)
}

// lastAtOrBefore returns the last key at or before a time, or else the first.
func lastAtOrBefore(times []float32, time float32) (key int) {
	// Keys are mostly about evenly spaced, so look first where that would put it.
	const near = 4
	count := len(times)
	if last := times[count-1]; count > near && time < last && time > 0 {
		guess := max(0, min(int(time/last*float32(count-1))-1, count-1-near))
		if times[guess] <= time && time < times[guess+near] {
			key, count = guess, near
		}
	}
	for ; count > 1; count -= count / 2 {
		if middle := key + count/2; times[middle] <= time {
			key = middle
		}
	}
	return key
}

// loadValue leaves 0 in the numbers that a channel lacks.
func loadValue(numbers []float32, width int) value {
	switch width {
	case 1:
		return value{X: numbers[0]}
	case 3:
		return value{Z: numbers[2], X: numbers[0], Y: numbers[1]}
	}
	return value{W: numbers[3], X: numbers[0], Y: numbers[1], Z: numbers[2]}
}

func addTimes(sum, v value, k float32) value {
	return value{X: sum.X + v.X*k, Y: sum.Y + v.Y*k, Z: sum.Z + v.Z*k, W: sum.W + v.W*k}
}

// hermite takes a key's value and out-tangent, followed by the next key's in-tangent and value.
func hermite(numbers []float32, width int, f, interval float32) value {
	sum, g := loadValue(numbers, width), 1-f
	if f == 0 {
		return sum
	}
	sum = addTimes(sum.Times(g*g*(1+2*f)), loadValue(numbers[width:], width), interval*f*g*g)
	sum = addTimes(sum, loadValue(numbers[2*width:], width), -interval*f*f*g)
	return addTimes(sum, loadValue(numbers[3*width:], width), f*f*(1+2*g))
}

// slerp turns the short way. It halves the arc until the series holds, and so needs no trigonometry.
func slerp(from, to value, fraction float32) value {
	to = to.Times(posemath.WithSign(1, from.Dot(to)))
	gap := 1 - from.Dot(to)
	const mostHalvings = 8 // Four suffice for keys of unit length. A key that has overflowed to 0 would never come near.
	for halvings := 0; gap > nearGap && halvings < mostHalvings; halvings++ {
		middle := addTimes(from, to, 1).Unit()
		if fraction < 0.5 {
			to, fraction = middle, 2*fraction
		} else {
			from, fraction = middle, 2*fraction-1
		}
		gap = 1 - from.Dot(to)
	}
	return addTimes(from.Times(slerpWeight(1-fraction, gap)), to, slerpWeight(fraction, gap))
}
