// Package viewport is the viewer's camera: its views, its moves, and the way between the picture and the world.
package viewport

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/state"
	"github.com/sinew/sinew/render"
)

// The views.
const (
	ThreeQuarter = "three-quarter"
	Front        = "front"
	Back         = "back"
	Side         = "side"
	Top          = "top"
)

// Views holds each view's angles, for a model that faces +Z.
var Views = map[string]scene.Camera{
	ThreeQuarter: {Yaw: 0.45, Pitch: 0.2},
	Front:        {Orthographic: true},
	Back:         {Yaw: math.Pi, Orthographic: true},
	Side:         {Yaw: math.Pi / 2, Orthographic: true},
	Top:          {Pitch: math.Pi / 2, Orthographic: true},
}

// A View is the scene's camera, as the user moves it and points through it. Places are in points from the top left.
type View struct {
	*state.State
	Framing Framing
}

// Framing is what the camera is to do once a frame has been evaluated.
type Framing struct {
	Wanted    bool
	Crowds    bool // Go on framing until they have all come.
	Placed    bool // The camera is a new one, so it has not been following anything.
	Gathering bool // Take the crowd's own view, once it is there.
}

// Lens returns the camera as the renderer takes it.
func (v *View) Lens() render.Camera { return render.Camera(v.Camera) }

// Aspect returns the viewport's width over its height.
func (v *View) Aspect() float32 { return max(v.Size.X(), 1) / max(v.Size.Y(), 1) }

// Frame fits everything in the viewport, at the next Update.
func (v *View) Frame() { v.Framing.Wanted, v.Stale = true, true }

// SetView looks from one of the Views, and frames.
func (v *View) SetView(name string) {
	v.Camera, v.Framing = v.ViewAngles(name), Framing{Wanted: true}
}

// ViewAngles returns one of the Views, turned to the way that the model faces.
func (v *View) ViewAngles(name string) scene.Camera {
	view := Views[name]
	view.Yaw += v.FrontYaw()
	return view
}

// FrontYaw returns the angle about +Y from +Z to the way that the model faces.
func (v *View) FrontYaw() float32 {
	front := v.Library.Model.Facing()
	return float32(math.Atan2(float64(front.X()), float64(front.Z())))
}

// Orbit turns the camera by a drag of some points, and gives it its perspective back.
func (v *View) Orbit(drag mgl32.Vec2) {
	const perPoint = 0.006
	v.Camera.Yaw = float32(math.Remainder(float64(v.Camera.Yaw-perPoint*drag.X()), 2*math.Pi))
	v.Camera.Pitch = mgl32.Clamp(v.Camera.Pitch+perPoint*drag.Y(), -math.Pi/2, math.Pi/2)
	v.Camera.Orthographic = false
}

// Pan moves the scene along with a drag.
func (v *View) Pan(drag mgl32.Vec2) {
	middle, target := v.Size.Mul(0.5), v.Camera.Target
	v.Camera.Target = target.Mul(2).Sub(v.PointFacing(middle.Add(drag), target))
}

// Zoom moves in by some notches of the wheel, or below 0 out.
func (v *View) Zoom(notches float32) {
	distance := v.Camera.Distance * float32(math.Pow(0.86, float64(notches)))
	v.Camera.Distance = mgl32.Clamp(distance, v.Library.Scale/100, v.Library.Scale*5000)
}

// Project returns a point's place in the viewport, from its top left. It reports false for one behind the camera.
func (v *View) Project(point mgl32.Vec3) (mgl32.Vec2, bool) {
	p := v.Lens().ViewProjection(v.Aspect()).Mul4x1(point.Vec4(1))
	return mgl32.Vec2{(1 + p.X()/p.W()) / 2 * v.Size.X(), (1 - p.Y()/p.W()) / 2 * v.Size.Y()}, p.W() > 0
}

// pointOn returns where the line of sight through a place in the viewport meets a plane, if it does.
func (v *View) pointOn(at mgl32.Vec2, anchor, normal mgl32.Vec3) (mgl32.Vec3, bool) {
	origin, direction := v.Lens().Ray(2*at.X()/v.Size.X()-1, 1-2*at.Y()/v.Size.Y(), v.Aspect())
	slope := direction.Dot(normal)
	way := anchor.Sub(origin).Dot(normal) / slope
	if mgl32.Abs(slope) < 0.01 || way < 0 && !v.Camera.Orthographic {
		return anchor, false
	}
	return origin.Add(direction.Mul(way)), true
}

// PointFacing returns the point under a place in the viewport that is as far away as another.
func (v *View) PointFacing(at mgl32.Vec2, anchor mgl32.Vec3) mgl32.Vec3 {
	_, _, back := v.Lens().Axes()
	point, _ := v.pointOn(at, anchor, back)
	return point
}

// PointOnGround returns the point under a place in the viewport, if the ground is there.
func (v *View) PointOnGround(at mgl32.Vec2) (mgl32.Vec3, bool) {
	point, ok := v.pointOn(at, mgl32.Vec3{0, v.Library.Ground, 0}, mgl32.Vec3{0, 1, 0})
	point[1] = v.Library.Ground
	return point, ok
}

// Grip is how near to a handle the pointer must be, in points.
const Grip = 12

// IsNear reports whether a point shows within the grip of a place.
func (v *View) IsNear(point mgl32.Vec3, at mgl32.Vec2) bool {
	place, ok := v.Project(point)
	return ok && place.Sub(at).Len() < Grip
}
