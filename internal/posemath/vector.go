// Package posemath has the scalar rules of a pose: how values blend, and what a
// shape and an override do to a joint. The exact evaluation, the CPU back end
// and the constraints all use these.
//
// Its types are structs of single numbers, which Go keeps in registers. It keeps
// arrays, and so all of mathgl's types, in memory, which is several times slower.
package posemath

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A Vec3 is a point or a direction.
type Vec3 struct{ X, Y, Z float32 }

// FromVec3 converts mathgl's vector.
func FromVec3(v mgl32.Vec3) Vec3 { return Vec3{v[0], v[1], v[2]} }

// Array returns mathgl's vector.
func (v Vec3) Array() mgl32.Vec3 { return mgl32.Vec3{v.X, v.Y, v.Z} }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Times returns v × k.
func (v Vec3) Times(k float32) Vec3 { return Vec3{v.X * k, v.Y * k, v.Z * k} }

// Scaled multiplies axis by axis.
func (v Vec3) Scaled(by Vec3) Vec3 { return Vec3{v.X * by.X, v.Y * by.Y, v.Z * by.Z} }

// Dot returns the dot product.
func (v Vec3) Dot(w Vec3) float32 { return v.X*w.X + v.Y*w.Y + v.Z*w.Z }

// Cross returns the cross product.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{v.Y*w.Z - v.Z*w.Y, v.Z*w.X - v.X*w.Z, v.X*w.Y - v.Y*w.X}
}

// Len returns the length.
func (v Vec3) Len() float32 { return Sqrt(v.Dot(v)) }

// Lerp goes a fraction of the way to w. Where the two are equal, so is the result.
func (v Vec3) Lerp(w Vec3, fraction float32) Vec3 {
	return Vec3{v.X + (w.X-v.X)*fraction, v.Y + (w.Y-v.Y)*fraction, v.Z + (w.Z-v.Z)*fraction}
}

// Finite reports whether no number is NaN or infinite.
func (v Vec3) Finite() bool { return v.X*0+v.Y*0+v.Z*0 == 0 }

// Sqrt compiles to one instruction.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// A Quat is a quaternion. As a rotation it need not have unit length, unless a method says so.
type Quat struct{ X, Y, Z, W float32 }

// FromQuat converts mathgl's quaternion.
func FromQuat(q mgl32.Quat) Quat { return Quat{q.V[0], q.V[1], q.V[2], q.W} }

// FromVec4 converts a quaternion that is stored as x, y, z, w.
func FromVec4(v mgl32.Vec4) Quat { return Quat{v[0], v[1], v[2], v[3]} }

// Quat returns mathgl's quaternion.
func (q Quat) Quat() mgl32.Quat { return mgl32.Quat{W: q.W, V: mgl32.Vec3{q.X, q.Y, q.Z}} }

// Vec4 returns x, y, z and w.
func (q Quat) Vec4() mgl32.Vec4 { return mgl32.Vec4{q.X, q.Y, q.Z, q.W} }

// Times returns q × k.
func (q Quat) Times(k float32) Quat { return Quat{q.X * k, q.Y * k, q.Z * k, q.W * k} }

// Dot returns the dot product.
func (q Quat) Dot(r Quat) float32 { return (q.X*r.X + q.Y*r.Y) + (q.Z*r.Z + q.W*r.W) }

// Conjugate returns the inverse of a unit quaternion.
func (q Quat) Conjugate() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Mul returns the rotation that does r first, and then q.
func (q Quat) Mul(r Quat) Quat {
	return Quat{
		q.W*r.X + q.X*r.W + q.Y*r.Z - q.Z*r.Y,
		q.W*r.Y + q.Y*r.W + q.Z*r.X - q.X*r.Z,
		q.W*r.Z + q.Z*r.W + q.X*r.Y - q.Y*r.X,
		q.W*r.W - q.X*r.X - q.Y*r.Y - q.Z*r.Z,
	}
}

// Unit returns q at unit length, or the identity if it has no length.
func (q Quat) Unit() Quat {
	square := q.Dot(q)
	if square == 0 {
		return Quat{W: 1}
	}
	return q.Times(1 / Sqrt(square))
}

// Rotate turns a vector by a unit quaternion.
func (q Quat) Rotate(v Vec3) Vec3 {
	axis := Vec3{q.X, q.Y, q.Z}
	twice := axis.Cross(v).Times(2)
	return v.Add(twice.Times(q.W)).Add(axis.Cross(twice))
}

// WithSign negates x if sign is negative, without the branch that random signs would mispredict.
func WithSign(x, sign float32) float32 {
	return math.Float32frombits(math.Float32bits(x) ^ math.Float32bits(sign)&(1<<31))
}
