package forward

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
)

// A Camera orbits a point. Its clip planes follow its distance, so it suits any scale.
type Camera struct {
	Target   mgl32.Vec3
	Distance float32 // From the target. 0 means 1.
	Yaw      float32 // In radians. At 0 the camera is towards +Z of the target, and at π/2 towards +X.
	Pitch    float32 // In radians, up from level. At π/2 it looks straight down.

	FieldOfView  float32 // From the picture's bottom to its top, in radians. 0 means 30 degrees.
	Orthographic bool    // No perspective. Things at the target keep their size.
}

func (c Camera) distance() float32 {
	if c.Distance > 0 {
		return c.Distance
	}
	return 1
}

// slope is half the picture's height at a distance of 1.
func (c Camera) slope() float32 {
	if c.FieldOfView > 0 {
		return float32(math.Tan(float64(c.FieldOfView) / 2))
	}
	return float32(math.Tan(math.Pi / 12))
}

// Axes returns the unit vectors that point right and up in the picture, and back out of it.
func (c Camera) Axes() (right, up, back mgl32.Vec3) {
	turn := mgl32.Rotate3DY(c.Yaw).Mul3(mgl32.Rotate3DX(-c.Pitch))
	return turn.Cols()
}

// Eye returns where the camera is.
func (c Camera) Eye() mgl32.Vec3 {
	_, _, back := c.Axes()
	return c.Target.Add(back.Mul(c.distance()))
}

// ViewProjection returns the matrix from the world to clip space, for a picture
// whose width is aspect times its height. Depth falls from 1 to 0 with distance.
// It suits [sinew.Service.SetView].
func (c Camera) ViewProjection(aspect float32) mgl32.Mat4 {
	right, up, back := c.Axes()
	eye, distance := c.Eye(), c.distance()
	along := func(axis mgl32.Vec3, scale float32) mgl32.Vec4 { return axis.Vec4(-axis.Dot(eye)).Mul(scale) }
	if c.Orthographic {
		half := c.slope() * distance
		depth := along(back, 1/(200*distance)).Add(mgl32.Vec4{3: 0.5})
		return mgl32.Mat4FromRows(along(right, 1/(half*aspect)), along(up, 1/half), depth, mgl32.Vec4{3: 1})
	}
	return mgl32.Mat4FromRows(along(right, 1/(c.slope()*aspect)), along(up, 1/c.slope()), mgl32.Vec4{3: distance / 200}, along(back, -1))
}

// Ray returns the line of sight through a point of the picture, which runs from -1, -1
// at its bottom left to 1, 1 at its top right. The direction has a length of 1 along the camera's axis.
func (c Camera) Ray(x, y, aspect float32) (origin, direction mgl32.Vec3) {
	right, up, back := c.Axes()
	aside := right.Mul(x * aspect * c.slope()).Add(up.Mul(y * c.slope()))
	if c.Orthographic {
		return c.Eye().Add(aside.Mul(c.distance())), back.Mul(-1)
	}
	return c.Eye(), aside.Sub(back)
}

// Framing returns the camera with its angles kept, moved so that a box just fits
// the picture. A box that is empty or a point counts as one of a metre.
func (c Camera) Framing(box sinew.Box, aspect float32) Camera {
	const margin = 1.08
	centre, half := measure(box)
	right, up, back := c.Axes()
	c.Target, c.Distance = centre, half.Len()
	if c.Orthographic {
		c.Distance /= 16 // It only sets the size, since the depth range reaches far behind the eye.
	}
	for corner := range 8 {
		offset := half
		for axis := range 3 {
			if corner>>axis&1 == 1 {
				offset[axis] = -offset[axis]
			}
		}
		need := margin * max(mgl32.Abs(offset.Dot(right))/aspect, mgl32.Abs(offset.Dot(up))) / c.slope()
		if !c.Orthographic {
			need += offset.Dot(back)
		}
		c.Distance = max(c.Distance, need)
	}
	return c
}

// measure returns a box's centre and half its size, which is finite and not 0.
func measure(box sinew.Box) (centre, half mgl32.Vec3) {
	centre, half = box.Max.Add(box.Min).Mul(0.5), box.Max.Sub(box.Min).Mul(0.5)
	switch size := half.Len(); {
	case !(min(half[0], half[1], half[2]) >= 0 && size < math.MaxFloat32):
		return mgl32.Vec3{0, 0.5, 0}, mgl32.Vec3{0.5, 0.5, 0.5}
	case size == 0:
		return centre, mgl32.Vec3{0.5, 0.5, 0.5}
	}
	return centre, half
}
