package posemath

// flat is the share of a matrix's size below which its areas and its volume are only rounding.
const flat = 1e-5

// SkinRotation returns the rotation that dual quaternions take a skinning matrix to make, given its axes. It is
// near that of the polar decomposition, by one step of Newton's method, and exact without uneven scale. A matrix
// that mirrors has that of its negative, and one that collapses to a line or a point has none.
func SkinRotation(x, y, z Vec3) Quat {
	unit := 1 / Sqrt(x.Dot(x)+y.Dot(y)+z.Dot(z))
	x, y, z = x.Times(unit), y.Times(unit), z.Times(unit)
	a, b, c := y.Cross(z), z.Cross(x), x.Cross(y)
	area := Sqrt(a.Dot(a) + b.Dot(b) + c.Dot(c))
	if !(area > flat) {
		return Quat{W: 1}
	}
	scale := area
	if a.Dot(x) < -flat*area {
		scale = -area
	}
	x, y = a.Add(x.Times(scale)), b.Add(y.Times(scale))
	z = x.Cross(y)
	if !(z.Dot(z) > 0) {
		return Quat{W: 1}
	}
	return Rotation(x, z.Cross(x), z)
}

// Before returns the product of the vector, as a quaternion with no real part, and a quaternion.
func (v Vec3) Before(q Quat) Quat {
	return Quat{q.W*v.X + v.Y*q.Z - v.Z*q.Y, q.W*v.Y + v.Z*q.X - v.X*q.Z, q.W*v.Z + v.X*q.Y - v.Y*q.X, -v.X*q.X - v.Y*q.Y - v.Z*q.Z}
}
