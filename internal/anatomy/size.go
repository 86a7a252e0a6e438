package anatomy

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// A Box is empty until a point is added. A pose's is about its vertices or, if they have no extent, its joints.
type Box struct {
	Low, High mgl32.Vec3
	filled    bool
}

// Size returns the longest side of a pose's box.
func Size(pose *skeleton.Pose) float32 {
	b := BoxOf(pose)
	return b.LongestSide()
}

// BoxOf returns a pose's box.
func BoxOf(pose *skeleton.Pose) (b Box) {
	space.EachVertex(pose, func(v *space.Vertex) { b.Add(v.At) })
	b.fallBackOnJoints(pose)
	return b
}

// Add grows the box to hold a point.
func (b *Box) Add(point mgl32.Vec3) {
	if !b.filled {
		*b = Box{point, point, true}
	}
	for a, value := range point {
		b.Low[a], b.High[a] = min(b.Low[a], value), max(b.High[a], value)
	}
}

func (b *Box) fallBackOnJoints(pose *skeleton.Pose) {
	if b.Low != b.High {
		return
	}
	for _, matrix := range pose.Matrices {
		b.Add(space.Position(matrix))
	}
}

// LongestSide is above 0: a lone joint has no size to go by, and is taken for a metre.
func (b *Box) LongestSide() float32 {
	sides := b.High.Sub(b.Low)
	return cmp.Or(max(sides[0], sides[1], sides[2]), 1)
}

// Diagonal is above 0, as [Box.LongestSide] is.
func (b *Box) Diagonal() float32 { return cmp.Or(b.High.Sub(b.Low).Len(), 1) }
