package sinew_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/skeleton"
)

// around returns a view of a cube about a point.
func around(point mgl32.Vec3, half float32) mgl32.Mat4 {
	return mgl32.Ortho(-half, half, -half, half, -half, half).Mul4(mgl32.Translate3D(-point[0], -point[1], -point[2]))
}

var here, away = around(mgl32.Vec3{}, 20), around(mgl32.Vec3{500, 0, 0}, 20)

// evaluates checks how many characters the last frame posed, where the host can tell.
func (s *stage) evaluates(want int) {
	s.Helper()
	if stats := s.svc.Stats(); stats.Backend == "cpu" && stats.Frame.Evaluated != want {
		s.Errorf("%d characters were evaluated, want %d", stats.Frame.Evaluated, want)
	}
}

func TestASkippedCharacterStillAnswers(t *testing.T) {
	onEachStage(t, sinew.Config{Output: sinew.Output{MotionVectors: true}}, func(s *stage) {
		s.hero.Play(s.clip("slide"))
		s.svc.SetView(away)
		for _, x := range []float32{0.25, 0.5} {
			s.step(0.25, x)
			s.evaluates(0)
			drawn := must(s.hero.Read())
			near(s, "a vertex", drawn.Vertices(0, 0).Surface[1].Position, mgl32.Vec3{x + 1, 0, 0}, 1e-4)
			near(s, "its last position", drawn.Vertices(0, 0).Previous[1].Position, mgl32.Vec3{x + 1, 0, 0}, 1e-4)
			near(s, "the box that was read", drawn.Bounds.Max, mgl32.Vec3{x + 1, 0, 1}, 1e-3)
			near(s, "the host's box", s.hero.Bounds().Max, mgl32.Vec3{x + 1, 0, 1}, 1e-3)
			if drawn.InView || s.hero.InView(0) {
				s.Error("it is in view")
			}
		}
		s.svc.SetViews(sinew.View{ViewProjection: away}, sinew.View{ViewProjection: here})
		s.step(0.25, 0.75)
		s.evaluates(1)
		if must(s.hero.Read()).InView || s.hero.InView(0) || !s.hero.InView(1) {
			s.Error("it should be in the second view alone")
		}
	})
}

func TestTheFirstFrameBackHasThePoseAndNoMotion(t *testing.T) {
	for _, rate := range []int{1, 4, sinew.Frozen} {
		onEachStage(t, sinew.Config{Output: sinew.Output{MotionVectors: true}}, func(s *stage) {
			twin := newStage(s.T, must(sinew.New(sinew.Config{Workers: 1}))) // It has no view.
			defer twin.svc.Close()
			for _, each := range []*stage{s, twin} {
				each.hero.Play(each.clip("slide"), sinew.Once())
				each.hero.SetRate(rate)
			}
			var last []mgl32.Vec3
			for frame, view := range "..hhaahhhaaahaa...hh.aaahh" { // None, here or away. The clip ends on the way.
				s.svc.SetView(map[rune]mgl32.Mat4{'h': here, 'a': away}[view])
				if view == '.' {
					s.svc.ClearView()
				}
				s.hero.Place(mgl32.Translate3D(0, 0, float32(frame)/10))
				update(s, twin.svc, 0.045)
				s.step(0.045, twin.hero.Joint(hand)[12])
				now, before := s.world()
				if last == nil || view == 'a' {
					last = now
				}
				if !slices.Equal(before, last) {
					s.Fatalf("rate %d, frame %d: previous is %v, want %v", rate, frame, before, last)
				}
				if last = now; view == 'a' {
					last = nil
				}
			}
		})
	}
}

func TestNothingMakesAVisibleCharacterVanish(t *testing.T) {
	far := skeleton.Identity()
	far.Translation[0] = 100
	for name, c := range map[string]struct {
		vertex mgl32.Vec3 // Where the triangle's second vertex goes.
		change func(s *stage)
	}{
		"a clip":      {mgl32.Vec3{101, 0, 0}, func(s *stage) { s.hero.Play(s.clip("far")) }},
		"a scale":     {mgl32.Vec3{100, 0, 0}, func(s *stage) { s.hero.Play(s.clip("huge")) }},
		"a morph":     {mgl32.Vec3{1, -100, 0}, func(s *stage) { s.hero.Play(s.clip("reach")) }},
		"a spline":    {mgl32.Vec3{101, 0, 0}, func(s *stage) { s.hero.Play(s.clip("overshoot"), sinew.At(0.5)) }},
		"a placement": {mgl32.Vec3{100, 100, 0}, func(s *stage) { s.hero.Place(mgl32.Mat4{100, 100, 0, 0, 5: 1, 10: 1, 15: 1}) }},
		"an override": {mgl32.Vec3{101, 0, 0}, func(s *stage) { s.hero.Override(skeleton.Override{Joint: hand, Local: far, Weight: 1}) }},
		"an attachment": {mgl32.Vec3{101, 0, 0}, func(s *stage) {
			holder := must(s.svc.Spawn(s.rig))
			holder.Play(s.clip("far"))
			holder.SetVisible(false)
			s.hero.Attach(holder, hand, mgl32.Ident4())
		}},
		"a shape's morph": {mgl32.Vec3{1, 100, 0}, func(s *stage) { s.hero.SetShape(&skeleton.Shape{Morphs: map[string]float32{"reach": 100}}) }},
		"a long bone": {mgl32.Vec3{101, 0, 0}, func(s *stage) {
			s.hero.Play(s.clip("x1"))
			s.hero.SetShape(&skeleton.Shape{Proportions: map[string]skeleton.Proportion{"shoulder": {Length: 100}}})
		}},
		"an additive layer": {mgl32.Vec3{-99, 0, 0}, func(s *stage) {
			s.hero.Blend(s.clip("x0"), 10, sinew.On(must(s.rig.AddLayer("added", sinew.Additive))), sinew.Reference(s.clip("x10"), 0))
		}},
		"an inertial change": {mgl32.Vec3{101, 0, 0}, func(s *stage) {
			s.hero.Play(s.clip("far"))
			update(s, s.svc, 0)
			s.hero.Play(s.clip("x0"), sinew.Inertialize(1))
		}},
		"an expression": {mgl32.Vec3{1, 100, 0}, func(s *stage) {
			face := &animator.Face{Expressions: map[string]float32{"reach": 1}}
			if err := animator.NewStack(s.hero, face).Update(0); err != nil {
				s.Fatal(err)
			}
		}},
		"an uploaded pose": {mgl32.Vec3{101, 0, 0}, func(s *stage) {
			pose := skeleton.NewPose(s.rig.Model(), s.hero.Slot())
			pose.Locals[hand] = far
			pose.Compose()
			s.svc.Upload(pose)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, must(sinew.New(sinew.Config{Workers: 1, Output: sinew.Output{MotionVectors: true}})), func(m *skeleton.Model) {
				m.Expressions = []skeleton.Expression{{Name: "reach", Binds: []skeleton.MorphBind{{Weight: 100}}}}
				addClip(m, "far", slide(100, 100))
				addClip(m, "huge", hold(skeleton.Scale, 100, 1, 1))
				addClip(m, "reach", skeleton.Track{Channel: skeleton.MorphWeight, Times: []float32{0, 1}, Values: []float32{-100, 0}})
				addClip(m, "overshoot", skeleton.Track{
					Target: hand, Interpolation: skeleton.CubicSpline, Times: []float32{0, 1}, Values: []float32{6: 400, 9: -400, 17: 0},
				})
			})
			defer s.svc.Close()
			s.svc.SetView(around(c.vertex, 0.5))
			update(t, s.svc, 0)
			if s.hero.InView(0) {
				t.Fatal("at rest it is in view")
			}
			c.change(s)
			update(t, s.svc, 0)
			now, _ := s.world()
			near(t, "the vertex", now[1], c.vertex, 0.1)
			if !s.hero.InView(0) || !must(s.hero.Read()).InView {
				t.Error("it is culled")
			}
		})
	}
}

func TestBadViewsAreRefused(t *testing.T) {
	s := newStage(t, must(sinew.New(sinew.Config{Workers: 1})))
	defer s.svc.Close()
	s.svc.SetView(here)
	for says, views := range map[string][]sinew.View{
		"the limit is 8": make([]sinew.View, 9),
		"Detail is -1":   {{ViewProjection: away, Detail: -1}},
		"NaN":            {{ViewProjection: away}, {ViewProjection: mgl32.Mat4{mgl32.NaN}}},
	} {
		s.svc.SetViews(views...)
		s.refuses(says)
		if !s.hero.InView(0) {
			t.Error("a refused call changed the view")
		}
	}
	for _, view := range []int{-1, 1} {
		s.hero.InView(view)
		s.refuses(fmt.Sprint("no view ", view))
	}
}
