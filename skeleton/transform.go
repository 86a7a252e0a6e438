package skeleton

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinew/sinew/internal/posemath"
)

// A Transform scales, then rotates, then translates. Start from [Identity]:
// the zero value has a scale of 0 and no valid rotation.
type Transform struct {
	Translation mgl32.Vec3
	Rotation    mgl32.Quat
	Scale       mgl32.Vec3
}

// Identity returns the transform that changes nothing.
func Identity() Transform {
	return Transform{Rotation: mgl32.QuatIdent(), Scale: mgl32.Vec3{1, 1, 1}}
}

// Matrix returns the transform as a matrix. The rotation need not have unit length.
func (t Transform) Matrix() (m mgl32.Mat4) {
	posemath.SetMatrix(&m, &t.Translation, &t.Rotation, &t.Scale)
	return m
}

// Decompose returns the transform whose matrix is m. A mirror becomes a
// negative X scale, an axis of scale 0 gets a direction that suits the others,
// and shear is dropped.
func Decompose(m mgl32.Mat4) Transform {
	t := Transform{Translation: m.Col(3).Vec3()}
	var axes [3]mgl64.Vec3
	for a := range axes {
		axes[a] = mgl64.Vec3{float64(m[4*a]), float64(m[4*a+1]), float64(m[4*a+2])}
		size := axes[a].Len()
		t.Scale[a] = float32(size)
		if size > 0 {
			axes[a] = axes[a].Mul(1 / size)
		}
	}
	if axes[0].Cross(axes[1]).Dot(axes[2]) < 0 {
		t.Scale[0], axes[0] = -t.Scale[0], axes[0].Mul(-1)
	}
	completeBasis(&axes)
	q := mgl64.Mat4ToQuat(mgl64.Mat3FromCols(axes[0], axes[1], axes[2]).Mat4()).Normalize()
	t.Rotation = mgl32.Quat{W: float32(q.W), V: mgl32.Vec3{float32(q.V[0]), float32(q.V[1]), float32(q.V[2])}}
	return t
}

// completeBasis replaces zero axes so that the three are right-handed.
func completeBasis(axes *[3]mgl64.Vec3) {
	var zero mgl64.Vec3
	if *axes == [3]mgl64.Vec3{} {
		*axes = [3]mgl64.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	}
	for a := range axes {
		next, last := &axes[(a+1)%3], &axes[(a+2)%3]
		if axes[a] != zero && *next == zero && *last == zero {
			other := mgl64.Vec3{1, 0, 0}
			if math.Abs(axes[a][0]) > 0.5 {
				other = mgl64.Vec3{0, 1, 0}
			}
			*next = axes[a].Cross(other).Normalize()
		}
	}
	for a := range axes {
		if axes[a] == zero {
			axes[a] = axes[(a+1)%3].Cross(axes[(a+2)%3])
		}
	}
}

// Slerp turns from one unit quaternion to another at an even speed, the short
// way, which mathgl's QuatSlerp does not.
func Slerp(from, to mgl32.Quat, fraction float32) mgl32.Quat {
	cos := float64(from.Dot(to))
	if cos < 0 {
		to, cos = to.Scale(-1), -cos
	}
	a, b := 1-float64(fraction), float64(fraction)
	if cos < 0.99995 { // Nearer than this, the chord is the arc to within rounding.
		angle := math.Acos(cos)
		a, b = math.Sin(a*angle), math.Sin(b*angle)
	}
	return unit(from.Scale(float32(a)).Add(to.Scale(float32(b))))
}

// unit normalises q. Unlike mathgl's Normalize, it does so however near to 1 the length is.
func unit(q mgl32.Quat) mgl32.Quat {
	size := q.Len()
	if size == 0 {
		return mgl32.QuatIdent()
	}
	return q.Scale(1 / size)
}

// Inverse returns the inverse of an affine matrix, if it has one. Unlike
// mathgl's Inv, it works at any scale, such as that of a rig in millimetres.
func Inverse(m mgl32.Mat4) (inverse mgl32.Mat4, ok bool) {
	var columns [4]mgl64.Vec3
	for c := range columns {
		columns[c] = mgl64.Vec3{float64(m[4*c]), float64(m[4*c+1]), float64(m[4*c+2])}
	}
	determinant := columns[0].Cross(columns[1]).Dot(columns[2])
	for r := range 3 {
		row := columns[(r+1)%3].Cross(columns[(r+2)%3]).Mul(1 / determinant)
		inverse.SetRow(r, mgl32.Vec4{float32(row[0]), float32(row[1]), float32(row[2]), float32(-row.Dot(columns[3]))})
	}
	inverse[15] = 1
	if !finite(inverse[:]...) {
		return mgl32.Mat4{}, false
	}
	return inverse, true
}
