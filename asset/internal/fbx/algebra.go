package fbx

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

var zeros, ones = mgl64.Vec3{}, mgl64.Vec3{1, 1, 1}

func narrow(v mgl64.Vec3) mgl32.Vec3   { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }
func times(a, b mgl64.Vec3) mgl64.Vec3 { return mgl64.Vec3{a[0] * b[0], a[1] * b[1], a[2] * b[2]} }
func inverse(v mgl64.Vec3) mgl64.Vec3  { return mgl64.Vec3{1 / v[0], 1 / v[1], 1 / v[2]} }

func compose(translation mgl64.Vec3, rotation mgl64.Quat, scale mgl64.Vec3) mgl64.Mat4 {
	return mgl64.Translate3D(translation.Elem()).Mul4(rotation.Mat4()).Mul4(mgl64.Scale3D(scale.Elem()))
}

func uniformScale(factor float64) mgl64.Mat4 { return mgl64.Scale3D(factor, factor, factor) }

// cofactors turn normals as m turns a surface, even where m has no inverse. They are sized like a rotation.
func cofactors(m mgl64.Mat3) mgl64.Mat3 {
	x, y, z := m.Cols()
	c := mgl64.Mat3FromCols(y.Cross(z), z.Cross(x), x.Cross(y))
	size := max(c.Col(0).Len(), c.Col(1).Len(), c.Col(2).Len())
	if size == 0 {
		return mgl64.Ident3()
	}
	return c.Mul(math.Copysign(1/size, m.Det()))
}

// invert is mathgl's Inv for an affine matrix of any scale. That one takes a small determinant for 0.
func invert(m mgl64.Mat4) (inverse mgl64.Mat4, ok bool) {
	x, y, z := m.Mat3().Cols()
	linear := mgl64.Mat3FromRows(y.Cross(z), z.Cross(x), x.Cross(y)).Mul(1 / m.Mat3().Det())
	inverse = linear.Mat4()
	inverse.SetCol(3, linear.Mul3x1(m.Col(3).Vec3()).Mul(-1).Vec4(1))
	for _, number := range inverse {
		if !finite(number) {
			return mgl64.Mat4{}, false
		}
	}
	return inverse, true
}

// multiply is mathgl's Mul, written out because it runs for every key.
func multiply(a, b mgl64.Quat) mgl64.Quat {
	return mgl64.Quat{
		W: a.W*b.W - a.V[0]*b.V[0] - a.V[1]*b.V[1] - a.V[2]*b.V[2],
		V: mgl64.Vec3{
			a.W*b.V[0] + a.V[0]*b.W + a.V[1]*b.V[2] - a.V[2]*b.V[1],
			a.W*b.V[1] + a.V[1]*b.W + a.V[2]*b.V[0] - a.V[0]*b.V[2],
			a.W*b.V[2] + a.V[2]*b.W + a.V[0]*b.V[1] - a.V[1]*b.V[0],
		},
	}
}

// An eulerOrder lists the axes in the order that they are applied, so XYZ is Rz · Ry · Rx.
type eulerOrder struct {
	first, second, third int
	parity               float64 // 1 where the axes follow each other as X, Y and Z do, and else -1.
}

// eulerOrders are by the value of RotationOrder.
var eulerOrders = [...]eulerOrder{{0, 1, 2, 1}, {0, 2, 1, -1}, {1, 2, 0, 1}, {1, 0, 2, -1}, {2, 0, 1, 1}, {2, 1, 0, -1}}

// quat returns the rotation by some degrees about X, Y and Z.
func (o eulerOrder) quat(degrees mgl64.Vec3) (q mgl64.Quat) {
	const halfRadians = math.Pi / 360
	s1, c1 := math.Sincos(degrees[o.first] * halfRadians)
	s2, c2 := math.Sincos(degrees[o.second] * halfRadians)
	s3, c3 := math.Sincos(degrees[o.third] * halfRadians)
	q.W = c1*c2*c3 + o.parity*s1*s2*s3
	q.V[o.first] = s1*c2*c3 - o.parity*c1*s2*s3
	q.V[o.second] = c1*s2*c3 + o.parity*s1*c2*s3
	q.V[o.third] = c1*c2*s3 - o.parity*s1*s2*c3
	return q
}

// angles is the inverse of quat.
func (o eulerOrder) angles(q mgl64.Quat) (degrees mgl64.Vec3) {
	m, i, j, k := q.Mat4(), o.first, o.second, o.third
	cosSecond := math.Hypot(m.At(i, i), m.At(j, i))
	degrees[j] = math.Atan2(-o.parity*m.At(k, i), cosSecond)
	if cosSecond < 1e-9 { // In gimbal lock, the first angle can do the third's work.
		degrees[i] = math.Atan2(-o.parity*m.At(j, k), m.At(j, j))
	} else {
		degrees[i] = math.Atan2(o.parity*m.At(k, j), m.At(k, k))
		degrees[k] = math.Atan2(o.parity*m.At(j, i), m.At(i, i))
	}
	return degrees.Mul(180 / math.Pi)
}

// slerp goes the short way, which mathgl's does not.
func slerp(from, to mgl64.Quat, fraction float64) mgl64.Quat {
	if from.Dot(to) < 0 {
		to = to.Scale(-1)
	}
	return mgl64.QuatSlerp(from, to, fraction)
}
