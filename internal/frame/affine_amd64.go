package frame

import "github.com/go-gl/mathgl/mgl32"

//go:noescape
func setAffines(to []Affine, from []mgl32.Mat4) int
