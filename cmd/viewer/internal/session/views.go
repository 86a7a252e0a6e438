package session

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

// stage brings all of the picture but its overlays up to date.
func (s *Session) stage() *render.Scene {
	scene := &s.picture
	scene.Camera, scene.Bounds, scene.Ground, scene.Scale = s.camera(), s.crowds.box(), s.Library.Ground, s.Library.Scale
	scene.Sun = mgl32.Vec3{}
	if s.Camera.Orthographic { // A fixed view is lit from its own side.
		scene.Sun = mgl32.Rotate3DY(s.Camera.Yaw).Mul3x1(mgl32.Vec3{-0.4, 0.7, 0.7})
	} else if yaw := s.frontYaw(); yaw != 0 {
		scene.Sun = mgl32.Rotate3DY(yaw).Mul3x1(mgl32.Vec3{-0.4, 0.7, 0.7})
	}
	for _, t := range s.activeTakes() {
		scene.Bounds = library.Join(scene.Bounds, s.boxOf(t))
	}
	return scene
}

// setViews gives the service a scene's views while there is a crowd, and reports whether they have changed.
func (s *Session) setViews(scene *render.Scene) (changed bool) {
	var next []sinew.View
	if s.Population() > len(s.activeTakes()) {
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

// lookAt readies the batches for a picture. The last Update has done so, unless the size is new or the camera has followed the pose since.
func (s *Session) lookAt(scene *render.Scene, size image.Point) error {
	s.views.size = size
	if !s.setViews(scene) {
		return nil
	}
	return s.svc.Update(0)
}

// Draw draws the last Update's picture.
func (s *Session) Draw(target render.Target) error {
	scene := s.Picture()
	s.Report(s.lookAt(scene, image.Pt(target.Width, target.Height)))
	return s.Renderer.Draw(scene, target)
}
