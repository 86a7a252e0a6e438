package sinew

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
)

// A View is a camera that characters are drawn for.
type View struct {
	// ViewProjection goes from the world to clip space, with depth from 0 to 1 as in WebGPU, or from -1 to 1.
	// Depth may be reversed, and the far plane at infinity.
	ViewProjection mgl32.Mat4
	// Shadow keeps the view out of the choice of [Levels], unless every view has it.
	Shadow bool
	// Detail multiplies the sizes on screen that choose levels, as a game's quality setting would. 0 means 1.
	Detail float32
}

// SetViews gives the cameras of the next Update and those after it, up to 8, such as
// a split screen's or a sun's cascades. On the GPU each has its own batches.
//
// A character that no view can see is neither posed nor skinned. Its clips go on, and
// questions about it are still answered. With no views, every character is evaluated.
func (s *Service) SetViews(views ...View) { s.report("SetViews", s.setViews(views)) }

// SetView is [Service.SetViews] with one camera.
func (s *Service) SetView(viewProjection mgl32.Mat4) {
	s.report("SetView", s.setViews([]View{{ViewProjection: viewProjection}}))
}

// ClearView stops culling.
func (s *Service) ClearView() { s.report("ClearView", s.setViews(nil)) }

func (s *Service) setViews(views []View) error {
	switch {
	case s.evaluator == nil:
		return ErrClosed
	case len(views) > frame.MaxViews:
		return fmt.Errorf("there are %d views, and the limit is %d", len(views), frame.MaxViews)
	}
	var next frame.Views
	onlyShadows := !slices.ContainsFunc(views, func(v View) bool { return !v.Shadow })
	for i := range views {
		v := &views[i]
		detail := cmp.Or(v.Detail, 1)
		switch {
		case !finite(v.ViewProjection[:]) || !finite([]float32{detail}):
			return errNotFinite
		case detail < 0:
			return fmt.Errorf("view %d: Detail is %v, but must not be negative", i, detail)
		case v.Shadow && !onlyShadows:
			detail = 0
		}
		next.Add(v.ViewProjection, detail)
	}
	s.views = next
	s.paces.Follow(&s.views)
	for i := range views {
		s.viewMatrices[i] = views[i].ViewProjection
	}
	return nil
}

// InView reports whether the last Update's view of an index may see the character. It goes by a sphere that holds any
// pose of what is playing, so it takes a few nanoseconds on either back end. With no views, view 0 gives [Character.Visible].
func (h Character) InView(view int) bool {
	c := h.find("InView")
	if c == nil {
		return false
	}
	t := c.tables()
	switch {
	case view < 0 || view >= t.Lists():
		h.service.report("InView", fmt.Errorf("there is no view %d: the last Update had %d", view, t.ViewCount))
		return false
	case t.ViewCount == 0:
		return c.status&unseen == 0
	}
	return t.Seeing(&t.Placements.Data[c.slot], t.Radii.Data[c.slot])>>view&1 != 0
}
