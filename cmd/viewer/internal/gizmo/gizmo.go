// Package gizmo is the geometry of the rings and arrows by which a joint is turned and moved: where
// they show, which is under the pointer, and what a drag does. Places are in points from the picture's top left.
package gizmo

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/forward"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// A Tool says which handles there are.
type Tool int

// The tools.
const (
	None Tool = iota
	Rotate
	Move
)

// Free is the axis of the handle that faces the camera: the outer ring, or the disc between the arrows.
const Free = 3

// Sizes, in points.
const (
	Radius     = 64 // Of a ring.
	arrow      = 84 // The length of one that lies across the view.
	DiscRadius = 9
	freeRadius = 78
	grip       = 7
)

// A Gizmo is a joint, as a camera sees it.
type Gizmo struct {
	Tool   Tool
	World  bool       // The axes are the world's, and not the joint's own.
	Parent mgl32.Mat4 // From the parent's space to the world. It may scale unevenly, shear or mirror.
	Local  skeleton.Transform
	Camera forward.Camera
	Size   mgl32.Vec2 // Of the picture.
}

// A Handle is a ring or an arrow. The disc between the arrows is one line of no length.
type Handle struct {
	Axis   int
	Lines  [][2]mgl32.Vec2 // What can be grabbed. An arrow's one line ends at its tip.
	Behind [][2]mgl32.Vec2 // The far side of a ring.
}

// A sight is the projection close about the joint, less its scale. Handles are drawn with it, so that they keep their size.
type sight struct {
	Gizmo
	origin      mgl32.Vec3 // Of the joint, in the world.
	centre      mgl32.Vec2
	right, down mgl32.Vec3
	toward      mgl32.Vec3 // The unit vector to the camera.
	toParent    mgl32.Mat3
}

// look reports false for a joint that is behind the camera, or whose parent has no size.
func (g Gizmo) look() (s sight, ok bool) {
	inverse, ok := skeleton.Inverse(g.Parent)
	s = sight{Gizmo: g, origin: g.Parent.Mul4x1(g.Local.Translation.Vec4(1)).Vec3(), toParent: inverse.Mat3()}
	clip := g.Camera.ViewProjection(g.Size.X() / g.Size.Y()).Mul4x1(s.origin.Vec4(1))
	s.centre = mgl32.Vec2{(1 + clip.X()/clip.W()) / 2 * g.Size.X(), (1 - clip.Y()/clip.W()) / 2 * g.Size.Y()}
	right, up, back := g.Camera.Axes()
	if way := s.origin.Sub(g.Camera.Eye()); !g.Camera.Orthographic { // Away from the picture's middle, depth shows too.
		right, up = right.Add(back.Mul(right.Dot(way)/clip.W())), up.Add(back.Mul(up.Dot(way)/clip.W()))
	}
	s.right, s.down, s.toward = right, up.Mul(-1), space.Unit(right.Cross(up))
	return s, ok && clip.W() > 0 && g.Tool != None
}

// flat returns how a direction in the world shows.
func (s sight) flat(v mgl32.Vec3) mgl32.Vec2 { return mgl32.Vec2{s.right.Dot(v), s.down.Dot(v)} }

// direction returns an arrow's, or the normal of a ring's plane. Under an uneven scale
// the two differ: a ring lies in the plane that the joint's other two axes sweep.
func (s sight) direction(axis int) (v mgl32.Vec3) {
	if axis == Free {
		return s.toward
	}
	v[axis] = 1
	if s.World {
		return v
	}
	v = s.Local.Rotation.Normalize().Rotate(v).Mul(float32(math.Copysign(1, float64(s.Local.Scale[axis]))))
	if s.Tool == Rotate {
		return space.Unit(s.toParent.Transpose().Mul3x1(v))
	}
	return space.Unit(s.Parent.Mat3().Mul3x1(v))
}

// A ring is a circle in the world, whose angles count from the point that is nearest the camera.
type ring struct {
	normal, near, across mgl32.Vec3
	facing               float32 // 1 if it is seen as a circle, and 0 if as a line.
}

func (s sight) ring(axis int) ring {
	r := ring{normal: s.direction(axis)}
	if r.near = space.Reject(s.toward, r.normal); r.near.Len() < 1e-3 {
		r.near = space.Reject(s.right, r.normal)
	}
	r.near = space.Unit(r.near)
	r.across, r.facing = r.normal.Cross(r.near), mgl32.Abs(r.normal.Dot(s.toward))
	return r
}

func (r ring) at(angle float32) mgl32.Vec3 {
	sin, cos := math.Sincos(float64(angle))
	return r.near.Mul(float32(cos)).Add(r.across.Mul(float32(sin)))
}

// Handles returns those that show. An arrow that points at the camera does not, since no drag could follow it.
func (g Gizmo) Handles() (handles []Handle) {
	s, ok := g.look()
	for axis := 0; ok && axis <= Free; axis++ {
		switch along := s.flat(s.direction(axis)); {
		case g.Tool == Rotate:
			handles = append(handles, s.ringHandle(axis))
		case axis == Free:
			handles = append(handles, Handle{Axis: axis, Lines: [][2]mgl32.Vec2{{s.centre, s.centre}}})
		case along.Len() > 0.3:
			handles = append(handles, Handle{Axis: axis, Lines: [][2]mgl32.Vec2{{s.centre.Add(along.Normalize().Mul(DiscRadius)), s.centre.Add(along.Mul(arrow))}}})
		}
	}
	return handles
}

func (s sight) ringHandle(axis int) Handle {
	const steps, whole = 64, 0.9 // A ring that faces the camera more than this has no far side.
	h, r := Handle{Axis: axis}, s.ring(axis)
	place := func(step int) mgl32.Vec2 {
		offset := s.flat(r.at(2 * math.Pi * float32(step) / steps))
		if axis == Free {
			return s.centre.Add(offset.Normalize().Mul(freeRadius))
		}
		return s.centre.Add(offset.Mul(Radius))
	}
	for step := range steps {
		line := [2]mgl32.Vec2{place(step), place(step + 1)}
		if r.facing < whole && step >= steps/4 && step < 3*steps/4 {
			h.Behind = append(h.Behind, line)
		} else {
			h.Lines = append(h.Lines, line)
		}
	}
	return h
}

// At returns the axis of the handle at a place, or -1.
func (g Gizmo) At(at mgl32.Vec2) int {
	axis, nearest := -1, float32(grip)
	for _, h := range g.Handles() {
		for _, line := range h.Lines {
			distance := Distance(at, line[0], line[1])
			if g.Tool == Move && h.Axis == Free {
				distance = max(distance-DiscRadius, 0)
			}
			if distance <= nearest {
				axis, nearest = h.Axis, distance
			}
		}
	}
	return axis
}

// Distance returns how far a place is from the line between two others.
func Distance(at, from, to mgl32.Vec2) float32 {
	along := to.Sub(from)
	share := mgl32.Clamp(at.Sub(from).Dot(along)/max(along.Dot(along), 1e-6), 0, 1)
	return from.Add(along.Mul(share)).Sub(at).Len()
}
