package space

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Degree is one degree, in radians.
const Degree = math.Pi / 180

// Unit returns a direction with a length of 1, or zero if it has none.
func Unit(v mgl32.Vec3) mgl32.Vec3 {
	if size := v.Len(); size > 0 {
		return v.Mul(1 / size)
	}
	return mgl32.Vec3{}
}

// Reject returns the part of a vector that is square to a unit axis.
func Reject(v, axis mgl32.Vec3) mgl32.Vec3 { return v.Sub(axis.Mul(v.Dot(axis))) }

// Level returns a vector without its height.
func Level(v mgl32.Vec3) mgl32.Vec3 { return mgl32.Vec3{v[0], 0, v[2]} }

// NearestAxis returns the one of the six axis directions that is nearest to a vector.
func NearestAxis(v mgl32.Vec3) (axis mgl32.Vec3) {
	longest := 0
	for a := range v {
		if mgl32.Abs(v[a]) > mgl32.Abs(v[longest]) {
			longest = a
		}
	}
	axis[longest] = float32(math.Copysign(1, float64(v[longest])))
	return axis
}

// Angle returns the angle from one unit quaternion to another, in radians, and is exact for small ones.
func Angle(a, b mgl32.Quat) float32 {
	turn := a.Conjugate().Mul(b)
	return 2 * Atan2(turn.V.Len(), mgl32.Abs(turn.W))
}

// Between returns the angle between two directions, in radians.
func Between(a, b mgl32.Vec3) float32 { return Atan2(a.Cross(b).Len(), a.Dot(b)) }

// About returns the signed angle from one direction to another, as seen along a unit axis.
func About(axis, from, to mgl32.Vec3) float32 {
	return Atan2(from.Cross(to).Dot(axis), Reject(from, axis).Dot(to))
}

// Atan2 is [math.Atan2] for float32.
func Atan2(y, x float32) float32 { return float32(math.Atan2(float64(y), float64(x))) }

// Swing returns the least turn from one direction to another, or none if either has no length.
// Unlike mathgl's QuatBetweenVectors, it is exact for directions that are nearly opposite.
func Swing(from, to mgl32.Vec3) mgl32.Quat {
	from, to = Unit(from), Unit(to)
	if from == (mgl32.Vec3{}) || to == (mgl32.Vec3{}) {
		return mgl32.QuatIdent()
	}
	half := from.Add(to)
	if half.Len() < 1e-4 {
		axis := from.Cross(Left)
		if axis.Len() < 0.1 {
			axis = from.Cross(Up)
		}
		return mgl32.Quat{V: Unit(axis)}
	}
	half = Unit(half)
	return mgl32.Quat{W: from.Dot(half), V: from.Cross(half)}.Normalize()
}

// Basis returns the rotation that takes +Y to up, and +X as near to left as it can.
func Basis(left, up mgl32.Vec3) mgl32.Quat {
	tilt := Swing(Up, up)
	return tilt.Mul(mgl32.QuatRotate(About(Up, Left, tilt.Conjugate().Rotate(left)), Up))
}

// Ramp goes smoothly from 0 at one value to 1 at another, which may be the smaller.
func Ramp(x, zero, one float32) float32 {
	t := mgl32.Clamp((x-zero)/(one-zero), 0, 1)
	return t * t * (3 - 2*t)
}

// Euler returns the degrees about X, then Y, then Z that make a rotation.
func Euler(q mgl32.Quat) mgl32.Vec3 {
	m := q.Normalize().Mat4()
	angle := func(y, x float32) float32 { return mgl32.RadToDeg(Atan2(y, x)) }
	level := mgl32.Vec2{m.At(0, 0), m.At(1, 0)}.Len()
	if level < 1e-4 { // X and Z turn about the same line.
		return mgl32.Vec3{angle(-m.At(1, 2), m.At(1, 1)), angle(-m.At(2, 0), level), 0}
	}
	return mgl32.Vec3{angle(m.At(2, 1), m.At(2, 2)), angle(-m.At(2, 0), level), angle(m.At(1, 0), m.At(0, 0))}
}

// FromEuler is the inverse of [Euler].
func FromEuler(degrees mgl32.Vec3) mgl32.Quat {
	turn := mgl32.QuatIdent()
	for a, axis := range []mgl32.Vec3{Left, Up, Front} {
		turn = mgl32.QuatRotate(mgl32.DegToRad(degrees[a]), axis).Mul(turn)
	}
	return turn
}
