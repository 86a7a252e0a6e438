package frame

import "github.com/go-gl/mathgl/mgl32"

//go:noescape
func setAffines(to []Affine, from []mgl32.Mat4) int

//go:noescape
func changing(moves []Move) uint64

//go:noescape
func outside(planes *[6]mgl32.Vec4, placements []Affine, radii []float32) uint64
