package demo

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

type (
	vec  = mgl32.Vec3
	quat = mgl32.Quat
)

// A curve passes smoothly through keys of a time and a value. Like an
// animator's automatic tangents, it never overshoots them.
type curve [][2]float32

// at eases out of the first key and into the last, and holds them beyond.
func (c curve) at(time float32) float32 { return c.sample(time, 0) }

// looped repeats a curve whose last value is its first.
func (c curve) looped(time float32) float32 {
	last := len(c) - 1
	start, period := c[0][0], c[last][0]-c[0][0]
	return c.sample(start+period*fraction((time-start)/period), c.tangent(last-1, 0))
}

func (c curve) sample(time, endTangent float32) float32 {
	key := 0
	for key < len(c)-2 && c[key+1][0] <= time {
		key++
	}
	out, in := endTangent, endTangent
	if key > 0 {
		out = c.tangent(key-1, key)
	}
	if key < len(c)-2 {
		in = c.tangent(key, key+1)
	}
	interval := c[key+1][0] - c[key][0]
	f := mgl32.Clamp((time-c[key][0])/interval, 0, 1)
	return mix(c[key][1], c[key+1][1], ease(0, 1, f)) + interval*f*(1-f)*(out*(1-f)-in*f)
}

// tangent returns the slope where two spans meet: Fritsch and Butland's weighted harmonic mean.
func (c curve) tangent(before, after int) float32 {
	a, b := c[before+1][0]-c[before][0], c[after+1][0]-c[after][0]
	from, to := (c[before+1][1]-c[before][1])/a, (c[after+1][1]-c[after][1])/b
	if from*to <= 0 {
		return 0
	}
	return 3 * (a + b) / ((a+2*b)/from + (2*a+b)/to)
}

// ease goes smoothly from 0 to 1 as x goes from one bound to the other, up or down.
func ease(from, to, x float32) float32 {
	f := mgl32.Clamp((x-from)/(to-from), 0, 1)
	return f * f * (3 - 2*f)
}

func mix(a, b, f float32) float32 { return a + (b-a)*f }
func fraction(x float32) float32  { return x - float32(math.Floor(float64(x))) }
func sqrt(x float32) float32      { return float32(math.Sqrt(float64(max(x, 0)))) }

// sine and cosine take whole turns, as a loop's phase is.
func sine(turns float32) float32   { return float32(math.Sin(2 * math.Pi * float64(turns))) }
func cosine(turns float32) float32 { return sine(turns + 0.25) }

// pitch, yaw and roll turn about X, Y and Z, in degrees. Positive ones tip an
// upright body forward, turn it to its left, and lean it to its right.
func pitch(degrees float32) quat { return mgl32.QuatRotate(mgl32.DegToRad(degrees), vec{1, 0, 0}) }
func yaw(degrees float32) quat   { return mgl32.QuatRotate(mgl32.DegToRad(degrees), vec{0, 1, 0}) }
func roll(degrees float32) quat  { return mgl32.QuatRotate(mgl32.DegToRad(degrees), vec{0, 0, 1}) }

// euler pitches, then rolls, then yaws.
func euler(x, y, z float32) quat { return yaw(y).Mul(roll(z)).Mul(pitch(x)) }
