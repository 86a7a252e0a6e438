//go:build !amd64

package frame

import "github.com/go-gl/mathgl/mgl32"

func setAffines(to []Affine, from []mgl32.Mat4) int { return setAffinesInGo(to, from) }

func changing(moves []Move) uint64 { return changingInGo(moves) }

func outside(planes *[6]mgl32.Vec4, placements []Affine, radii []float32) uint64 {
	return outsideInGo(planes, placements, radii)
}
