package frame

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// An Affine is the top three rows of a matrix.
type Affine [3]mgl32.Vec4

// NewAffine drops a matrix's last row.
func NewAffine(m *mgl32.Mat4) Affine {
	return Affine{{m[0], m[4], m[8], m[12]}, {m[1], m[5], m[9], m[13]}, {m[2], m[6], m[10], m[14]}}
}

// Matrix adds the last row.
func (a *Affine) Matrix() (m mgl32.Mat4) {
	a.CopyTo(&m)
	return m
}

// CopyTo is Matrix without the copy of its result, which stalls the processor.
func (a *Affine) CopyTo(m *mgl32.Mat4) {
	for c := range 4 {
		m[4*c], m[4*c+1], m[4*c+2], m[4*c+3] = a[0][c], a[1][c], a[2][c], 0
	}
	m[15] = 1
}

// Is reports whether [NewAffine] would make this of a matrix.
func (a *Affine) Is(m *mgl32.Mat4) bool {
	return a[0][3] == m[12] && a[2][3] == m[14] && a[1][3] == m[13] &&
		a[0][0] == m[0] && a[1][0] == m[1] && a[2][0] == m[2] &&
		a[0][1] == m[4] && a[1][1] == m[5] && a[2][1] == m[6] &&
		a[0][2] == m[8] && a[1][2] == m[9] && a[2][2] == m[10]
}

// A Move is a placement, and the matrix that it is to be.
type Move struct {
	From *Affine
	To   *mgl32.Mat4
}

// Changing returns a bit for each of up to 64 moves that would change its placement.
func Changing(moves []Move) uint64 { return changing(moves) }

func changingInGo(moves []Move) (bits uint64) {
	for i, move := range moves {
		if !move.From.Is(move.To) {
			bits |= 1 << i
		}
	}
	return bits
}

// Columns returns the matrix in the form for scalar arithmetic.
func (a *Affine) Columns() (m posemath.Affine) {
	a.CopyColumns(&m)
	return m
}

// CopyColumns is Columns with no second copy.
func (a *Affine) CopyColumns(to *posemath.Affine) {
	to.X, to.Y, to.Z, to.Origin = a.column(0), a.column(1), a.column(2), a.column(3)
}

func (a *Affine) column(c int) posemath.Vec3 {
	return posemath.Vec3{X: a[0][c], Y: a[1][c], Z: a[2][c]}
}

// Carry moves a placement by some travel, unless a number would not be finite. It turns in
// float64, since the same rounded turn, made in every frame, would slowly scale the character.
func (a *Affine) Carry(t *skeleton.Travel) (ok bool) {
	x, z := a.column(0), a.column(2)
	origin := a.column(3).Add(x.Times(t.Translation[0]).Add(a.column(1).Times(t.Translation[1])).Add(z.Times(t.Translation[2])))
	if t.Yaw != 0 {
		sin, cos := math.Sincos(float64(t.Yaw))
		turn := func(x, z float32) (float32, float32) {
			return float32(cos*float64(x) - sin*float64(z)), float32(sin*float64(x) + cos*float64(z))
		}
		x.X, z.X = turn(x.X, z.X)
		x.Y, z.Y = turn(x.Y, z.Y)
		x.Z, z.Z = turn(x.Z, z.Z)
		if !x.Finite() || !z.Finite() {
			return false
		}
	}
	if !origin.Finite() {
		return false
	}
	a[0][0], a[1][0], a[2][0] = x.X, x.Y, x.Z
	a[0][2], a[1][2], a[2][2] = z.X, z.Y, z.Z
	a[0][3], a[1][3], a[2][3] = origin.X, origin.Y, origin.Z
	return true
}

// Product sets result to a × b.
func Product(result *mgl32.Mat4, a, b *Affine) {
	for r := range a {
		x, y, z := a[r][0], a[r][1], a[r][2]
		result[r] = x*b[0][0] + y*b[1][0] + z*b[2][0]
		result[4+r] = x*b[0][1] + y*b[1][1] + z*b[2][1]
		result[8+r] = x*b[0][2] + y*b[1][2] + z*b[2][2]
		result[12+r] = x*b[0][3] + y*b[1][3] + z*b[2][3] + a[r][3]
	}
	result[3], result[7], result[11], result[15] = 0, 0, 0, 1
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
