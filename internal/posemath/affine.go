package posemath

import "github.com/go-gl/mathgl/mgl32"

// An Affine is a matrix whose last row is 0, 0, 0, 1, as its four columns.
type Affine struct{ X, Y, Z, Origin Vec3 }

// Identity changes nothing.
var Identity = Affine{X: Vec3{X: 1}, Y: Vec3{Y: 1}, Z: Vec3{Z: 1}}

// FromMat4 drops a matrix's last row.
func FromMat4(m *mgl32.Mat4) Affine {
	return Affine{Vec3{m[0], m[1], m[2]}, Vec3{m[4], m[5], m[6]}, Vec3{m[8], m[9], m[10]}, Vec3{m[12], m[13], m[14]}}
}

// Mat4 adds the last row.
func (m Affine) Mat4() mgl32.Mat4 {
	return mgl32.Mat4{m.X.X, m.X.Y, m.X.Z, 0, m.Y.X, m.Y.Y, m.Y.Z, 0, m.Z.X, m.Z.Y, m.Z.Z, 0, m.Origin.X, m.Origin.Y, m.Origin.Z, 1}
}

// Direction transforms a vector, leaving the translation out.
func (m *Affine) Direction(v Vec3) Vec3 {
	return Vec3{m.X.X*v.X + m.Y.X*v.Y + m.Z.X*v.Z, m.X.Y*v.X + m.Y.Y*v.Y + m.Z.Y*v.Z, m.X.Z*v.X + m.Y.Z*v.Y + m.Z.Z*v.Z}
}

// Point transforms a point.
func (m *Affine) Point(v Vec3) Vec3 { return m.Direction(v).Add(m.Origin) }

// Transposed transforms a vector by the transpose, as a normal goes back through the matrix.
func (m *Affine) Transposed(v Vec3) Vec3 { return Vec3{m.X.Dot(v), m.Y.Dot(v), m.Z.Dot(v)} }

// Matrix returns the transform as a matrix.
func (t *Transform) Matrix() (m Affine) {
	m.Compose(&Identity, t)
	return m
}

// Compose sets m to the matrix of a joint, from its parent's and its local transform. The parent may be m.
func (m *Affine) Compose(parent *Affine, local *Transform) {
	q, s := local.Rotation, local.Scale
	k := 2 / q.Dot(q)
	kx, ky, kz := k*q.X, k*q.Y, k*q.Z
	xx, yy, zz, xy, xz, yz, wx, wy, wz := q.X*kx, q.Y*ky, q.Z*kz, q.X*ky, q.X*kz, q.Y*kz, q.W*kx, q.W*ky, q.W*kz
	m.X, m.Y, m.Z, m.Origin = parent.Direction(Vec3{1 - yy - zz, xy + wz, xz - wy}.Times(s.X)),
		parent.Direction(Vec3{xy - wz, 1 - xx - zz, yz + wx}.Times(s.Y)),
		parent.Direction(Vec3{xz + wy, yz - wx, 1 - xx - yy}.Times(s.Z)),
		parent.Direction(local.Translation).Add(parent.Origin)
}

// Mul returns m × other.
func (m *Affine) Mul(other *Affine) Affine {
	return Affine{m.Direction(other.X), m.Direction(other.Y), m.Direction(other.Z), m.Point(other.Origin)}
}

// Lerp goes a fraction of the way to another matrix, number by number.
func (m *Affine) Lerp(to Affine, fraction float32) Affine {
	return Affine{m.X.Lerp(to.X, fraction), m.Y.Lerp(to.Y, fraction), m.Z.Lerp(to.Z, fraction), m.Origin.Lerp(to.Origin, fraction)}
}

// Inverse returns the inverse, if there is one.
func (m *Affine) Inverse() (inverse Affine, ok bool) {
	ok = inverse.Invert(m)
	return inverse, ok
}

// Invert sets m to the inverse of another matrix, and reports whether there is one.
func (m *Affine) Invert(other *Affine) bool {
	x, y, z := other.Y.Cross(other.Z), other.Z.Cross(other.X), other.X.Cross(other.Y)
	k := 1 / other.X.Dot(x)
	x, y, z = x.Times(k), y.Times(k), z.Times(k)
	origin := Vec3{-x.Dot(other.Origin), -y.Dot(other.Origin), -z.Dot(other.Origin)}
	m.X, m.Y, m.Z, m.Origin = Vec3{x.X, y.X, z.X}, Vec3{x.Y, y.Y, z.Y}, Vec3{x.Z, y.Z, z.Z}, origin
	return k != 0 && origin.Finite() // It is not, if any other number is not.
}

// Finite reports whether no number is NaN or infinite.
func (m *Affine) Finite() bool { return m.X.Add(m.Y).Add(m.Z).Add(m.Origin).Finite() }

// Rotation returns the rotation that has the given axes, which are right-handed and of any length.
func Rotation(x, y, z Vec3) Quat {
	x, y, z = x.Times(1/x.Len()), y.Times(1/y.Len()), z.Times(1/z.Len())
	// Each case is the quaternion times four of one of its numbers. The largest loses least to rounding.
	switch {
	case x.X+y.Y+z.Z > 0:
		return Quat{y.Z - z.Y, z.X - x.Z, x.Y - y.X, 1 + x.X + y.Y + z.Z}.Unit()
	case x.X > y.Y && x.X > z.Z:
		return Quat{1 + x.X - y.Y - z.Z, y.X + x.Y, z.X + x.Z, y.Z - z.Y}.Unit()
	case y.Y > z.Z:
		return Quat{y.X + x.Y, 1 + y.Y - x.X - z.Z, z.Y + y.Z, z.X - x.Z}.Unit()
	}
	return Quat{z.X + x.Z, z.Y + y.Z, 1 + z.Z - x.X - y.Y, x.Y - y.X}.Unit()
}
