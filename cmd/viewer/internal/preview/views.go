package preview

import (
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/render"
)

// levelsHeight is that of the view, in pixels, for which a model's levels of detail are sized.
const levelsHeight = 1080

// views are what the service culls crowds by, and chooses their levels of detail by.
type views struct {
	size image.Point // Of the last picture that was drawn.
	set  []sinew.View
}

// Set brings all of a picture but its overlays up to date.
func (s *Stage) Set(scene *render.Scene) {
	scene.Camera, scene.Bounds, scene.Ground, scene.Scale = s.view.Lens(), library.Join(s.Crowds.box(), s.Source.box()), s.Library.Ground, s.Library.Scale
	scene.Sun = mgl32.Vec3{}
	if s.Camera.Orthographic { // A fixed view is lit from its own side.
		scene.Sun = SunFor(s.Camera.Yaw)
	} else if yaw := s.view.FrontYaw(); yaw != 0 {
		scene.Sun = SunFor(yaw)
	}
	for _, t := range s.Takes.Active() {
		scene.Bounds = library.Join(scene.Bounds, s.Takes.BoxOf(t))
	}
}

// SunFor returns a sun that is above, and to the left of, a camera with some yaw.
func SunFor(yaw float32) mgl32.Vec3 { return mgl32.Rotate3DY(yaw).Mul3x1(mgl32.Vec3{-0.4, 0.7, 0.7}) }

// setViews gives the service a scene's views while there is a crowd, and reports whether they have changed.
func (s *Stage) setViews(scene *render.Scene) (changed bool) {
	var next []sinew.View
	if s.Crowds.Population() > len(s.Takes.Active()) {
		size := s.views.size
		if size.Y == 0 {
			size = image.Pt(int(s.Size.X()), int(s.Size.Y()))
		}
		next = scene.Views(size.X, size.Y)
		next[0].Detail = float32(size.Y) / levelsHeight
	}
	changed = !slices.Equal(next, s.views.set)
	s.views.set = next
	s.svc.SetViews(next...)
	return changed
}

// LookAt readies the batches for a picture. The last Update has done so, unless the size is new or the camera has followed the pose since.
func (s *Stage) LookAt(scene *render.Scene, size image.Point) error {
	s.views.size = size
	if !s.setViews(scene) {
		return nil
	}
	return s.svc.Update(0)
}
