package gizmo

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// Snap is the step of a turn that snaps, in degrees.
const Snap = 5

// A Drag is a handle that is held.
type Drag struct {
	Axis   int
	Amount float32 // How far it has gone: degrees, or a length in the world.

	sight
	start mgl32.Vec2
	last  skeleton.Transform
}

// Grab takes hold of the handle at a place, or returns nil.
func (g Gizmo) Grab(at mgl32.Vec2) *Drag {
	axis := g.At(at)
	if axis < 0 {
		return nil
	}
	s, _ := g.look()
	return &Drag{Axis: axis, sight: s, start: at, last: g.Local}
}

// To returns the joint's local transform with the pointer at a place.
func (d *Drag) To(at mgl32.Vec2, snap bool) skeleton.Transform {
	if d.Tool == Rotate {
		d.turn(at, snap)
	} else {
		d.move(at)
	}
	return d.last
}

// turn keeps the point that was grabbed in line with the pointer. A ring that is seen from its edge is rolled instead, as a wheel is.
func (d *Drag) turn(at mgl32.Vec2, snap bool) {
	const edgeOn = 0.3
	r := d.ring(d.Axis)
	near, across := d.flat(r.near), d.flat(r.across)
	from, to := float32(0), at.Sub(d.start).Dot(across.Normalize())/Radius
	if r.facing > edgeOn {
		toRing := mgl32.Mat2FromCols(near, across).Inv()
		angle := func(place mgl32.Vec2) float32 {
			v := toRing.Mul2x1(place.Sub(d.centre))
			return space.Atan2(v.Y(), v.X())
		}
		from, to = angle(d.start), angle(at)
	}
	// The angle is measured again in the parent's space, where a mirror reverses it and an uneven scale bends it.
	axis := space.Unit(d.Parent.Mat3().Transpose().Mul3x1(r.normal))
	d.Amount = mgl32.RadToDeg(space.About(axis, space.Unit(d.toParent.Mul3x1(r.at(from))), space.Unit(d.toParent.Mul3x1(r.at(to)))))
	if snap {
		d.Amount = Snap * float32(math.Round(float64(d.Amount/Snap)))
	}
	d.last.Rotation = mgl32.QuatRotate(mgl32.DegToRad(d.Amount), axis).Mul(d.Local.Rotation).Normalize()
}

// move makes the joint go as far in the picture as the pointer has. Near the point where an arrow's line vanishes, it stays where it last was.
func (d *Drag) move(at mgl32.Vec2) {
	const leastSlope = 0.05
	way, along := at.Sub(d.start), d.direction(d.Axis)
	_, _, normal := d.Camera.Axes()
	if d.Axis != Free {
		shown := d.flat(along).Normalize()
		way, normal = shown.Mul(way.Dot(shown)), space.Unit(space.Reject(d.toward, along))
	}
	place := d.centre.Add(way)
	origin, ray := d.Camera.Ray(2*place.X()/d.Size.X()-1, 1-2*place.Y()/d.Size.Y(), d.Size.X()/d.Size.Y())
	if -ray.Dot(normal) < leastSlope {
		return
	}
	offset := origin.Sub(d.origin)
	shift := offset.Sub(ray.Mul(offset.Dot(normal) / ray.Dot(normal)))
	if d.Amount = shift.Len(); d.Axis != Free {
		d.Amount = shift.Dot(along)
		shift = along.Mul(d.Amount)
	}
	d.last.Translation = d.Local.Translation.Add(d.toParent.Mul3x1(shift))
}
