package pack

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// A key is one column's words in one row. A morph uses only the first.
type key [2]uint32

// vectorLimit is the largest number that a vector's column holds, short of int32's by room for rounding.
const vectorLimit = 1<<31 - 1<<13

func encode(channel skeleton.Channel, r Range, value mgl32.Vec4) key {
	switch channel {
	case skeleton.MorphWeight:
		return key{math.Float32bits(value[0])}
	case skeleton.Rotation:
		var n [4]float64
		for i, component := range value {
			n[i] = float64(component) / RotationScale
		}
		return key{above(n[0], above(n[1], 0, 16)>>16, 16), above(n[2], above(n[3], 0, 16)>>16, 16)}
	}
	var n [3]float64
	for i := range n {
		n[i] = max(-vectorLimit, min((float64(value[i])-float64(r.Bias[i]))/float64(r.Scale), vectorLimit))
	}
	z := above(n[2], 0, 32-2*LowBits)
	return key{above(n[0], z>>(32-LowBits), LowBits), above(n[1], z<<LowBits>>(32-LowBits), LowBits)}
}

// above returns the word that ends in the given low bits and, as an int32, is nearest to number.
func above(number float64, low uint32, bits int) uint32 {
	return uint32(int32(math.Round((number-float64(low))/float64(int(1)<<bits))))<<bits | low
}

func (k key) rotation() mgl32.Vec4 {
	return mgl32.Vec4{read(k[0]), read(k[0] << 16), read(k[1]), read(k[1] << 16)}.Mul(RotationScale)
}

func (k key) vector() mgl32.Vec3 {
	return mgl32.Vec3{read(k[0]), read(k[1]), read(k[0]<<(32-LowBits) | k[1]<<(32-LowBits)>>LowBits)}
}

func read(word uint32) float32 { return float32(int32(word)) }

func interpolate(channel skeleton.Channel, r Range, from, to key, fraction float32) mgl32.Vec4 {
	switch channel {
	case skeleton.MorphWeight:
		a, b := math.Float32frombits(from[0]), math.Float32frombits(to[0])
		return mgl32.Vec4{a + (b-a)*fraction}
	case skeleton.Rotation:
		a, b := from.rotation(), to.rotation()
		gap := 1 - a.Dot(b)
		return a.Mul(slerpWeight(1-fraction, gap)).Add(b.Mul(slerpWeight(fraction, gap)))
	}
	a, b := from.vector().Mul(r.Scale*(1-fraction)), to.vector().Mul(r.Scale*fraction)
	return r.Bias.Add(a).Add(b).Vec4(0)
}

// SlerpSeries returns the start of the series for sin(tθ)/sin(θ) in powers of
// 1-cos(θ); see Eberly, "A Fast and Accurate Algorithm for Computing SLERP".
// The terms depend on t alone, which all of a clip's joints share, so a true
// slerp between keys costs no more than a normalised lerp.
func SlerpSeries(t float32) (constant, linear, square float32) {
	linear = t * (1 - t*t) * (1.0 / 3)
	return t, linear, linear * (4 - t*t) * (1.0 / 10)
}

func slerpWeight(t, gap float32) float32 {
	constant, linear, square := SlerpSeries(t)
	return constant + gap*(linear+gap*square)
}
