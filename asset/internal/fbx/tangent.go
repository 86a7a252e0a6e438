package fbx

import (
	"math"

	"github.com/sinew/sinew/asset/internal/fbx/record"
)

// The flags of a cubic key. With neither flagTCB nor flagUser, its tangent is automatic.
const (
	flagTCB             = 0x200
	flagUser            = 0x400
	flagClamp           = 0x1000 // Flat where a neighbour has the same value.
	flagTimeIndependent = 0x2000
	flagNoOvershoot     = 0x4000
	flagWeightedRight   = 0x1000000
	flagWeightedNext    = 0x2000000
)

// A bezier is the segment that starts at a key. Its times run from 0 to 1.
type bezier struct {
	key           int
	times, values [4]float64
	weighted      bool
}

func (b *bezier) at(time float64) float64 {
	if !b.weighted { // Time is then the Bézier's own parameter.
		return cubic(&b.values, time)
	}
	low, high := 0.0, 1.0
	for range 32 {
		if middle := (low + high) / 2; cubic(&b.times, middle) < time {
			low = middle
		} else {
			high = middle
		}
	}
	return cubic(&b.values, (low+high)/2)
}

func cubic(p *[4]float64, u float64) float64 {
	v := 1 - u
	return v*v*(v*p[0]+3*u*p[1]) + u*u*(3*v*p[2]+u*p[3])
}

func (c *curve) segment(key int) *bezier {
	if c.cubic.key != key {
		span, from, to := c.times[key+1]-c.times[key], float64(c.values[key]), float64(c.values[key+1])
		out, in := c.weights(key)
		c.cubic = bezier{
			key:      key,
			times:    [4]float64{0, out, 1 - in, 1},
			values:   [4]float64{from, from + c.slope(key, justAfter)*out*span, to - c.slope(key+1, justBefore)*in*span, to},
			weighted: c.flags(key)&(flagWeightedRight|flagWeightedNext) != 0,
		}
	}
	return &c.cubic
}

// data returns a run's four numbers: the slope after a key, the slope before the next, their weights and their velocities.
// For a TCB key, the first three are its tension, continuity and bias.
func (c *curve) data(run int) (data [4]float32) {
	if c.runData == nil {
		c.runData = readRunData(c.source.Child("KeyAttrDataFloat"))
	}
	copy(data[:], c.runData[min(4*run, len(c.runData)):])
	return data
}

// readRunData allows for text from version 7.2, which prints the floats' bits as integers.
func readRunData(array record.Record) []float32 {
	if !array.HoldsIntegers() || array.Version() < 7200 {
		return append(record.Array[float32](array), 0)
	}
	bits := record.Array[int64](array)
	data := make([]float32, len(bits))
	for i := range data {
		data[i] = math.Float32frombits(uint32(bits[i]))
	}
	return data
}

// weights returns how far the two handles of a key's segment reach, as shares of its time.
func (c *curve) weights(key int) (out, in float64) {
	out, in = 1.0/3, 1.0/3
	if key < 0 || c.flags(key)&flagCubic == 0 {
		return out, in
	}
	packed := math.Float32bits(c.data(c.run(key))[2]) // Two 16-bit numbers, in ten-thousandths.
	if c.flags(key)&flagWeightedRight != 0 {
		out = float64(packed&0xffff) / 1e4
	}
	if c.flags(key)&flagWeightedNext != 0 {
		in = float64(packed>>16) / 1e4
	}
	return out, in
}

// chord returns the slope of the line between two keys, if there are both and they are apart.
func (c *curve) chord(from, to int) (slope float64, ok bool) {
	if from < 0 || to >= len(c.times) || c.times[to] <= c.times[from] {
		return 0, false
	}
	return (float64(c.values[to]) - float64(c.values[from])) / (c.times[to] - c.times[from]), true
}

// slope returns the tangent on one side of a key, in units per second.
func (c *curve) slope(key, side int) float64 {
	var stored float64
	if side == justAfter {
		stored = float64(c.data(c.run(key))[0])
	} else if c.flags(key-1)&flagTCB == 0 {
		stored = float64(c.data(c.run(key - 1))[1])
	}
	if !finite(stored) {
		stored = 0
	}
	switch flags := c.flags(key); {
	case flags&flagCubic == 0:
		return stored
	case flags&flagTCB != 0:
		return c.tcbSlope(key, side)
	case flags&flagUser != 0:
		return stored
	}
	return c.autoSlope(key, float64(side)*stored/100)
}

// tcbSlope is Kochanek and Bartels's.
func (c *curve) tcbSlope(key, side int) float64 {
	data := c.data(c.run(key))
	tension, continuity, bias := float64(data[0]), float64(side)*float64(data[1]), float64(data[2])
	left, hasLeft := c.chord(key-1, key)
	right, hasRight := c.chord(key, key+1)
	slope := (1 - tension) * ((1+bias)*(1+continuity)*left + (1-bias)*(1-continuity)*right)
	if hasLeft && hasRight {
		return slope / 2
	}
	return slope
}

// autoSlope takes a tangent from a key's neighbours. In place of a slope,
// such a key stores a lean, from -1 for the line before it to 1 for the line after it.
func (c *curve) autoSlope(key int, lean float64) float64 {
	flags := c.flags(key)
	left, hasLeft := c.chord(key-1, key)
	right, hasRight := c.chord(key, key+1)
	switch {
	case flags&flagClamp != 0 && (hasLeft && left == 0 || hasRight && right == 0):
		return 0
	case flags&flagNoOvershoot != 0 && left*right <= 0: // A peak, or an end.
		return 0
	case (!hasLeft || !hasRight) && flags&flagTimeIndependent == 0:
		return left + right + steepening(lean, 0)
	case !hasLeft || !hasRight:
		return left + right
	}
	slope, _ := c.chord(key-1, key+1)
	if flags&flagTimeIndependent == 0 {
		along := (c.times[key] - c.times[key-1]) / (c.times[key+1] - c.times[key-1])
		slope = (slope + left*(1-along) + right*along) / 2
		towards := right
		if lean < 0 {
			towards = left
		}
		slope += math.Abs(lean)*(towards-slope) + steepening(lean, towards-slope)
	}
	if flags&flagNoOvershoot != 0 {
		_, in := c.weights(key - 1)
		out, _ := c.weights(key)
		sign := math.Copysign(1, left)
		slope = sign * max(0, min(sign*slope, sign*left/in, sign*right/out))
	}
	return slope
}

// steepening is what a lean of over 5 adds to a slope, in the direction that it already pushes.
// MotionBuilder uses such leans to store a key's velocity.
func steepening(lean, push float64) float64 {
	excess := math.Abs(lean) - 5
	if excess <= 0 {
		return 0
	}
	if math.Abs(push) < 1e-5 {
		push = lean
	}
	return math.Copysign(40*excess*excess, push)
}
