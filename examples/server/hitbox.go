package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// A hitBox is a box that a joint carries.
type hitBox struct {
	part    string
	joint   int
	inJoint mgl32.Mat4 // From the cube of -1 to 1 to the joint's space.
}

// Each part but the head lies along a bone, from a joint to one below it.
var parts = []struct {
	name, from, to string
	radius         float32
}{
	{"chest", "chest", "neck", 0.15},
	{"belly", "hips", "chest", 0.14},
	{"left upper arm", "upper_arm.l", "forearm.l", 0.05},
	{"left forearm", "forearm.l", "hand.l", 0.04},
	{"left thigh", "thigh.l", "shin.l", 0.08},
	{"left shin", "shin.l", "foot.l", 0.06},
	{"right upper arm", "upper_arm.r", "forearm.r", 0.05},
	{"right forearm", "forearm.r", "hand.r", 0.04},
	{"right thigh", "thigh.r", "shin.r", 0.08},
	{"right shin", "shin.r", "foot.r", 0.06},
}

// fitHitBoxes sizes the boxes by the rest pose. The head's comes first.
func fitHitBoxes(s *skeleton.Skeleton) ([]hitBox, error) {
	head, err := s.Find("head")
	if err != nil {
		return nil, err
	}
	boxes := []hitBox{{"head", head, boxAlong(mgl32.Vec3{0, 0.23, 0}, 0.1)}}

	rest := skeleton.NewPose(&skeleton.Model{Skeleton: s}, 0)
	for _, part := range parts {
		from, err := s.Find(part.from)
		if err != nil {
			return nil, err
		}
		to, err := s.Find(part.to)
		if err != nil {
			return nil, err
		}
		bone := rest.Matrices[from].Inv().Mul4(rest.Matrices[to]).Col(3).Vec3()
		boxes = append(boxes, hitBox{part.name, from, boxAlong(bone, part.radius)})
	}
	return boxes, nil
}

// boxAlong returns the box that runs from the origin to a point.
func boxAlong(end mgl32.Vec3, radius float32) mgl32.Mat4 {
	return skeleton.Transform{
		Translation: end.Mul(0.5),
		Rotation:    mgl32.QuatBetweenVectors(mgl32.Vec3{0, 1, 0}, end),
		Scale:       mgl32.Vec3{radius, end.Len() / 2, radius},
	}.Matrix()
}

// A ray is a line of fire. Its direction has a length of 1.
type ray struct{ origin, direction mgl32.Vec3 }

// meets returns how far the ray goes before it is inside a box.
func (r ray) meets(box mgl32.Mat4) (distance float32, ok bool) {
	toCube, ok := skeleton.Inverse(box)
	origin, direction := toCube.Mul4x1(r.origin.Vec4(1)), toCube.Mul4x1(r.direction.Vec4(0))
	enter, leave := float32(0), float32(math.Inf(1))
	for axis := range 3 {
		low, high := (-1-origin[axis])/direction[axis], (1-origin[axis])/direction[axis]
		enter, leave = max(enter, min(low, high)), min(leave, max(low, high))
	}
	return enter, ok && enter <= leave && !math.IsInf(float64(enter), 0)
}
