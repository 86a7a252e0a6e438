package frame

import "github.com/go-gl/mathgl/mgl32"

// An Affine is the top three rows of a matrix.
type Affine [3]mgl32.Vec4

// NewAffine drops a matrix's last row.
func NewAffine(m *mgl32.Mat4) Affine {
	return Affine{{m[0], m[4], m[8], m[12]}, {m[1], m[5], m[9], m[13]}, {m[2], m[6], m[10], m[14]}}
}

// Matrix adds the last row.
func (a *Affine) Matrix() mgl32.Mat4 {
	return mgl32.Mat4FromRows(a[0], a[1], a[2], mgl32.Vec4{3: 1})
}

// SetAffines is [NewAffine] for many. It stops at a matrix that holds a number that is not finite, and returns how many it set.
func SetAffines(to []Affine, from []mgl32.Mat4) int { return setAffines(to[:len(from)], from) }

func setAffinesInGo(to []Affine, from []mgl32.Mat4) int {
	for i := range from {
		var zero float32
		for _, number := range &from[i] {
			zero += number - number
		}
		if zero != 0 {
			return i
		}
		to[i] = NewAffine(&from[i])
	}
	return len(from)
}
