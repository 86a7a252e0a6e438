package export

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/cmd/viewer/internal/picture"
	"github.com/sinew/sinew/cmd/viewer/internal/preview"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/sprite"
	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/skeleton"
)

// sprites is a sheet in the making. It goes through the clip twice: to measure it, and then to draw it.
type sprites struct {
	*Exporter
	layout   *sprite.Layout
	clip     sprite.Clip
	start    float64    // The first frame's time.
	origin   mgl32.Vec3 // The pivot then.
	vertices skeleton.Vertices
}

// ExportSprites starts to write what plays as a sprite sheet, at about some frames a second, and its atlas beside that.
func (x *Exporter) ExportSprites(path string, o sprite.Options, rate float64) error {
	if x.stage.Animator.Running() || x.stage.Crowds.Population() > 1 {
		return errors.New("sprites show one character in a clip, so there must be no graph, second take, crowd or zone")
	}
	if pair := x.stage.Source.Current(); pair != nil && !pair.Source.Bare() {
		return errors.New("the clip's source would be in the sprites too, so hide it first")
	}
	if err := x.SpareAtlas(path); err != nil {
		return err
	}
	from, to := x.timeline.Span()
	s := &sprites{Exporter: x, start: from, clip: sprite.Clip{Name: cmp.Or(x.Clip, scene.Rest), Interval: 1 / rate}}
	if x.Pose != scene.Animated {
		s.clip.Name, to = x.Pose, from
	}
	s.follow(from, to)
	count := 1
	if to > from {
		count = max(int(math.Round((to-from)*rate)), 1)
		s.clip.Interval, s.clip.Events = (to-from)/float64(count), x.eventsIn(from, to)
		if !s.clip.Loops { // A loop's last pose is its first.
			count++
		}
	}
	s.layout = sprite.New(o, count, x.view.FrontYaw(), x.Library.Scale)
	return x.begin(&export{
		path: path, steps: 2 * count,
		time: func(step int) float64 { return from + float64(step%count)*s.clip.Interval },
		take: func(step int) error {
			if step >= count {
				return s.draw(step - count)
			}
			pose, _ := x.stage.Takes.ShownPose()
			s.layout.Include(s.points(pose), s.pivot())
			if step < count-1 {
				return nil
			}
			return s.layout.Fit()
		},
		finish: func() { x.write(path, func() ([]string, error) { return s.save(path) }) },
	})
}

// SpareAtlas returns an error if the atlas of a sheet would replace another kind of file. The user did not name that one.
func (x *Exporter) SpareAtlas(sheet string) error {
	path := sprite.AtlasPath(sheet)
	if data, err := os.ReadFile(path); err == nil && !sprite.IsAtlas(data) {
		return fmt.Errorf("the atlas would replace %s, which is not one; give the sheet another name", path)
	}
	return nil
}

func (x *Exporter) eventsIn(from, to float64) (events []skeleton.Event) {
	if keys := x.timeline.Keys(); keys != nil {
		for _, e := range keys.Events {
			if e.Time >= from && e.Time <= to {
				events = append(events, skeleton.Event{Name: e.Name, Time: e.Time - from})
			}
		}
	}
	return events
}

// follow finds whether the clip loops, and the pivot's path. That is at a steady speed, as a game moves a sprite:
// to hold the root still would make the feet slide whenever the hips sway.
func (s *sprites) follow(from, to float64) {
	l, takes := s.Library, s.stage.Takes
	rest, first, last := skeleton.NewPose(l.Model, 0), skeleton.NewPose(l.Model, 0), skeleton.NewPose(l.Model, 0)
	s.Report(errors.Join(rest.SetShape(takes.Shape()), first.SetShape(takes.Shape()), last.SetShape(takes.Shape())))
	rest.Sample(nil, 0)
	takes.Sample(first, 0, from, s.InPlace)
	takes.Sample(last, 0, to, s.InPlace)
	var offset, travel mgl32.Vec3
	if root := l.RootOf(l.Keys(s.Clip)); root >= 0 {
		rootOf := func(pose *skeleton.Pose) mgl32.Vec3 { return pose.Matrices[root].Col(3).Vec3() }
		offset, travel = rootOf(first).Sub(rootOf(rest)), rootOf(last).Sub(rootOf(first))
		offset[1], travel[1] = 0, 0
	}

	const seam = 0.08 // Of the height. A cycle that is cut from a capture misses by less.
	meets := func(a, b mgl32.Vec3) bool { return b.Sub(a).Sub(travel).Len() < seam*l.Scale }
	s.clip.Loops = !s.Once && slices.EqualFunc(s.points(first), s.points(last), meets)
	// A fall or a lunge stays inside its cell, where a game need not move it.
	if (s.clip.Loops || travel.Len() > l.Scale) && travel.Len() > 1e-3*l.Scale {
		s.clip.Velocity = travel.Mul(1 / float32(to-from))
	}

	for _, axis := range []int{0, 2} {
		if l.Box.Min[axis] > 0 || l.Box.Max[axis] < 0 { // The model does not stand at its origin.
			s.origin[axis] = (l.Box.Min[axis] + l.Box.Max[axis]) / 2
		}
	}
	if s.origin[1] = l.Ground; s.clip.Velocity.Len() > 0 || offset.Len() > l.Scale/2 {
		s.origin = s.origin.Add(offset)
	}
}

func (s *sprites) pivot() mgl32.Vec3 {
	return s.origin.Add(s.clip.Velocity.Mul(float32(s.Time - s.start)))
}

// points returns the vertices that a pose shows.
func (s *sprites) points(pose *skeleton.Pose) (points []mgl32.Vec3) {
	for i, mesh := range s.Library.Model.Meshes {
		for primitive, p := range mesh.Primitives {
			if len(p.Indices) > 0 && !slices.Contains(s.Hidden, s.Library.MeshNames[i]) {
				pose.Skin(&s.vertices, mesh, primitive)
				points = append(points, s.vertices.Positions...)
			}
		}
	}
	return points
}

// draw draws the pose on show from every direction. The sun goes round with the camera, as if the character turned.
func (s *sprites) draw(frame int) error {
	var view render.Scene
	s.stage.Set(&view)
	view.Transparent = true
	size := s.layout.Cell.Mul(sprite.Oversampling)
	for direction := range s.layout.Directions {
		view.Camera = s.layout.Camera(direction, s.pivot())
		view.Sun = preview.SunFor(view.Camera.Yaw)
		drawn, err := s.picture.Renderer.Image(&view, size.X, size.Y)
		if err != nil {
			return err
		}
		s.layout.Put(direction, frame, drawn)
	}
	return nil
}

func (s *sprites) save(path string) (notes []string, err error) {
	atlas, err := s.layout.Atlas(filepath.Base(path), s.clip)
	if err == nil {
		err = save(path, func() ([]byte, error) { return picture.PNG(s.layout.Sheet()) })
	}
	if err == nil {
		err = save(sprite.AtlasPath(path), func() ([]byte, error) { return atlas, nil })
	}
	return []string{"Wrote " + filepath.Base(sprite.AtlasPath(path)) + "."}, err
}
