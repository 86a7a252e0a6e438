package library

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
)

// EmptyBox is about nothing.
var EmptyBox = sinew.Box{
	Min: mgl32.Vec3{math.MaxFloat32, math.MaxFloat32, math.MaxFloat32},
	Max: mgl32.Vec3{-math.MaxFloat32, -math.MaxFloat32, -math.MaxFloat32},
}

// Grow returns a box that also holds some points.
func Grow(box sinew.Box, points ...mgl32.Vec3) sinew.Box {
	for _, point := range points {
		box = Join(box, sinew.Box{Min: point, Max: point})
	}
	return box
}

// Join returns the box about two others, either of which may be empty.
func Join(a, b sinew.Box) sinew.Box {
	for axis := range 3 {
		a.Min[axis], a.Max[axis] = min(a.Min[axis], b.Min[axis]), max(a.Max[axis], b.Max[axis])
	}
	return a
}
