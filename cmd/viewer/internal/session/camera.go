package session

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/render"
)

// The views.
const (
	ThreeQuarter = "three-quarter"
	Front        = "front"
	Side         = "side"
	Top          = "top"
)

// Views holds each view's angles, for a model that faces +Z.
var Views = map[string]Camera{
	ThreeQuarter: {Yaw: 0.45, Pitch: 0.2},
	Front:        {Orthographic: true},
	Side:         {Yaw: math.Pi / 2, Orthographic: true},
	Top:          {Pitch: math.Pi / 2, Orthographic: true},
}

// framing is what the camera is to do once a frame has been evaluated.
type framing struct {
	wanted    bool
	crowds    bool // Go on framing until they have all come.
	gathering bool // Take the crowd's own view, once it is there.
	following bool
	followed  mgl32.Vec3 // Where the root was.
}

func (s *Session) camera() render.Camera { return render.Camera(s.Camera) }

func (s *Session) aspect() float32 { return max(s.Size.X(), 1) / max(s.Size.Y(), 1) }

// Frame fits everything in the viewport, at the next Update.
func (s *Session) Frame() { s.framing.wanted, s.stale = true, true }

// SetView looks from one of the Views, and frames.
func (s *Session) SetView(name string) {
	s.Camera, s.framing = s.ViewAngles(name), framing{wanted: true}
}

// ViewAngles returns one of the Views, turned to the way that the model faces.
func (s *Session) ViewAngles(name string) Camera {
	view := Views[name]
	view.Yaw += s.frontYaw()
	return view
}

func (s *Session) frontYaw() float32 {
	front := s.Library.Model.Facing()
	return float32(math.Atan2(float64(front.X()), float64(front.Z())))
}

// Orbit turns the camera by a drag of some points, and gives it its perspective back.
func (s *Session) Orbit(drag mgl32.Vec2) {
	const perPoint = 0.006
	s.Camera.Yaw = float32(math.Remainder(float64(s.Camera.Yaw-perPoint*drag.X()), 2*math.Pi))
	s.Camera.Pitch = mgl32.Clamp(s.Camera.Pitch+perPoint*drag.Y(), -math.Pi/2, math.Pi/2)
	s.Camera.Orthographic = false
}

// Pan moves the scene along with a drag.
func (s *Session) Pan(drag mgl32.Vec2) {
	middle, target := s.Size.Mul(0.5), s.Camera.Target
	s.Camera.Target = target.Mul(2).Sub(s.pointFacing(middle.Add(drag), target))
}

// Zoom moves in by some notches of the wheel, or below 0 out.
func (s *Session) Zoom(notches float32) {
	distance := s.Camera.Distance * float32(math.Pow(0.86, float64(notches)))
	s.Camera.Distance = mgl32.Clamp(distance, s.Library.Scale/100, s.Library.Scale*5000)
}

// Project returns a point's place in the viewport, from its top left. It reports false for one behind the camera.
func (s *Session) Project(point mgl32.Vec3) (mgl32.Vec2, bool) {
	p := s.camera().ViewProjection(s.aspect()).Mul4x1(point.Vec4(1))
	return mgl32.Vec2{(1 + p.X()/p.W()) / 2 * s.Size.X(), (1 - p.Y()/p.W()) / 2 * s.Size.Y()}, p.W() > 0
}

// pointOn returns where the line of sight through a place in the viewport meets a plane, if it does.
func (s *Session) pointOn(at mgl32.Vec2, anchor, normal mgl32.Vec3) (mgl32.Vec3, bool) {
	origin, direction := s.camera().Ray(2*at.X()/s.Size.X()-1, 1-2*at.Y()/s.Size.Y(), s.aspect())
	slope := direction.Dot(normal)
	way := anchor.Sub(origin).Dot(normal) / slope
	if mgl32.Abs(slope) < 0.01 || way < 0 && !s.Camera.Orthographic {
		return anchor, false
	}
	return origin.Add(direction.Mul(way)), true
}

// pointFacing returns the point under a place in the viewport that is as far away as another.
func (s *Session) pointFacing(at mgl32.Vec2, anchor mgl32.Vec3) mgl32.Vec3 {
	_, _, back := s.camera().Axes()
	point, _ := s.pointOn(at, anchor, back)
	return point
}

func (s *Session) pointOnGround(at mgl32.Vec2) (mgl32.Vec3, bool) {
	point, ok := s.pointOn(at, mgl32.Vec3{0, s.Library.Ground, 0}, mgl32.Vec3{0, 1, 0})
	point[1] = s.Library.Ground
	return point, ok
}

func (s *Session) aimCamera() {
	f := &s.framing
	if f.wanted {
		f.wanted, f.following = s.waiting && f.crowds, false
		s.Camera = Camera(s.camera().Framing(s.subject(), s.aspect()))
	}
	if gathered := s.crowds.groups[gathering]; f.gathering && gathered != nil {
		f.gathering, s.Camera = s.grows(gathered), Camera(gathered.Camera(s.aspect()))
	}
	if s.Follow {
		root := s.JointPosition(s.Library.Pivot)
		if root[1] = 0; f.following {
			s.Camera.Target = s.Camera.Target.Add(root.Sub(f.followed))
		}
		f.followed = root
	}
	f.following = s.Follow
}

// ToggleFollow makes the camera keep up with the root, or stay.
func (s *Session) ToggleFollow() {
	if s.Follow = !s.Follow; s.Follow {
		root := s.JointPosition(s.Library.Pivot)
		s.Camera.Target[0], s.Camera.Target[2] = root.X(), root.Z()
	}
}

// boxOf returns the box about a take as it is now.
func (s *Session) boxOf(t *take) sinew.Box {
	if box := t.Bounds(); box.Min.X() <= box.Max.X() {
		return box
	}
	return moved(s.Library.BoneBox(s.poseOf(t)), t.Placement().Col(3).Vec3(), 0.05*s.Library.Scale)
}

// moved returns a box at an offset, with a margin.
func moved(box sinew.Box, offset mgl32.Vec3, margin float32) sinew.Box {
	extra := mgl32.Vec3{margin, margin, margin}
	return sinew.Box{Min: box.Min.Add(offset).Sub(extra), Max: box.Max.Add(offset).Add(extra)}
}

// subject returns what to frame: the crowds, and each take all through its clip. One that goes far is followed instead.
func (s *Session) subject() sinew.Box {
	box := s.crowds.box()
	for _, t := range s.activeTakes() {
		now := s.boxOf(t)
		box = library.Join(box, now)
		clip := s.cast.keys([]string{s.Clip, s.Compare}[t.index], s.InPlace)
		if clip == nil || s.Pose != Animated || s.graph != nil {
			continue
		}
		whole, bones := s.Library.ClipBox(clip), s.Library.BoneBox(s.poseOf(t))
		if whole.Max.Sub(whole.Min).Len() > 2*s.Library.Scale && s.Library.Root >= 0 {
			s.Follow = true
		}
		// The skin goes about as far beyond where it is now as the bones do.
		reach := sinew.Box{Min: now.Min.Add(whole.Min.Sub(bones.Min)), Max: now.Max.Add(whole.Max.Sub(bones.Max))}
		if s.Follow {
			reach.Min[0], reach.Min[2], reach.Max[0], reach.Max[2] = now.Min.X(), now.Min.Z(), now.Max.X(), now.Max.Z()
		}
		box = library.Join(box, reach)
	}
	return box
}
