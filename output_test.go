package sinew_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

func (s *stage) vertices() sinew.Vertices {
	drawn := must(s.hero.Read())
	return drawn.Vertices(0, 0)
}

func TestNormalsUnderUnevenScaleAndMirroring(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.hero.Play(s.clip("wide"))
		update(s, s.svc, 0)
		near(s, "the stretched normal", s.vertices().Surface[0].Normal.Normalize(), mgl32.Vec3{0.4472, 0.8944, 0}, 1e-4)
		s.hero.Play(s.clip("mirrored"))
		update(s, s.svc, 0)
		near(s, "the mirrored normal", s.vertices().Surface[1].Normal, mgl32.Vec3{-1, 0, 0}, 1e-6)
		if got := s.vertices().Tangents[2]; got != (mgl32.Vec4{-1, 0, 0, 1}) {
			s.Errorf("the mirrored tangent is %v, want its direction and its side turned", got)
		}
		s.hero.Play(s.clip("flat"))
		update(s, s.svc, 0)
		near(s, "the flattened normal", s.vertices().Surface[0].Normal.Normalize(), mgl32.Vec3{0, 1, 0}, 1e-6)
	}, func(m *skeleton.Model) {
		addClip(m, "wide", hold(skeleton.Scale, 2, 1, 1))
		addClip(m, "mirrored", hold(skeleton.Scale, -1, 1, 1))
		addClip(m, "flat", hold(skeleton.Scale, 1, 0, 1))
	})
}

func TestLargeSkeletons(t *testing.T) {
	for _, joints := range []int{1, 63, 65, 257, 450, skeleton.MaxJoints} {
		model := newRandom(1).model(joints, 1)
		pose := skeleton.NewPose(model, 0)
		pose.Sample(model.Clips[0], 0.3)
		t.Run(fmt.Sprint(joints), func(t *testing.T) {
			onEachPath(t, func(t *testing.T, start starter) {
				svc := start(sinew.Config{})
				rig := must(svc.Add(model, sinew.EveryJoint()))
				hero := must(svc.Spawn(rig))
				hero.Play(rig.Clips()[0])
				update(t, svc, 0.3)
				matchesPose(t, hero, pose)
			})
		})
	}
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	_, err := svc.Add(newRandom(1).model(4097, 0))
	wantError(t, err, "4097 joints, and the limit is 4096")
}

func TestCharactersAreIndependent(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		other := must(s.svc.Spawn(s.rig))
		s.hero.Play(s.clip("slide"), sinew.At(0.3))
		update(s, s.svc, 0)
		before := slices.Clone(must(s.hero.Read()).Palette)
		for _, change := range []func(){func() { other.Play(s.clip("x7")) }, other.Remove} {
			change()
			update(s, s.svc, 0)
			if after := must(s.hero.Read()).Palette; !slices.Equal(before, after) {
				s.Errorf("the palette went from %v to %v", before, after)
			}
		}
	})
}

// world returns where the glove's vertices are, and were a frame earlier.
func (s *stage) world() (now, before []mgl32.Vec3) {
	drawn := must(s.hero.Read())
	vertices := drawn.Vertices(0, 0)
	for v := range vertices.Surface {
		now = append(now, mgl32.TransformCoordinate(vertices.Surface[v].Position, drawn.Placement))
		before = append(before, mgl32.TransformCoordinate(vertices.Previous[v].Position, drawn.PreviousPlacement))
	}
	return now, before
}

func TestHistoryEqualsThePresentAfterAJump(t *testing.T) {
	onEachStage(t, sinew.Config{Output: sinew.Output{MotionVectors: true}}, func(s *stage) {
		respawn := func() {
			s.hero.Remove()
			for range 4 { // The slot and its output are free again.
				update(s, s.svc, 0.01)
			}
			s.hero = must(s.svc.Spawn(s.rig))
			s.hero.Play(s.clip("slide"), sinew.At(0.5))
			s.hero.Place(mgl32.Translate3D(100, 0, 0))
		}
		for _, jump := range []func(){
			respawn, respawn,
			func() { s.hero.Teleport(mgl32.Translate3D(0, 50, 0)) },
			func() {
				_ = errors.Join(s.svc.SetOutput(sinew.Output{}), s.svc.SetOutput(sinew.Output{MotionVectors: true}))
			},
		} {
			jump()
			update(s, s.svc, 0.01)
			if now, before := s.world(); !slices.Equal(now, before) {
				s.Errorf("after a jump the vertices are at %v and were at %v", now, before)
			}
			update(s, s.svc, 0.01)
			if now, before := s.world(); mgl32.Abs(now[0].Sub(before[0]).Len()-0.01) > 1e-4 {
				s.Errorf("a frame later they are at %v and were at %v", now, before)
			}
		}
	})
}

func TestPreviousIsWhatWasDrawnAFrameEarlier(t *testing.T) {
	for _, rate := range []int{1, 2, 3, sinew.Frozen} {
		onEachStage(t, sinew.Config{Output: sinew.Output{MotionVectors: true}}, func(s *stage) {
			s.hero.Play(s.clip("grow"), sinew.Once())
			s.hero.SetRate(rate)
			update(s, s.svc, 0)
			last, _ := s.world()
			for frame := range 16 { // The clip ends on the way, and the character comes to rest.
				s.hero.Place(mgl32.Translate3D(0, 0, float32(frame/4)))
				update(s, s.svc, 0.1)
				now, before := s.world()
				if !slices.Equal(before, last) {
					s.Fatalf("rate %d, frame %d: previous is %v, but %v was drawn", rate, frame, before, last)
				}
				last = now
			}
		}, func(m *skeleton.Model) {
			addClip(m, "grow", slide(0, 1), skeleton.Track{Channel: skeleton.MorphWeight, Times: []float32{0, 1}, Values: []float32{0, 1}})
		})
	}
}

func TestBoundsFollowThePoseAndCull(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.hero.Play(s.clip("leave"), sinew.Once())
		s.svc.SetView(mgl32.Ortho(8, 12, -5, 5, -5, 5))
		update(s, s.svc, 0)
		if must(s.hero.Read()).InView {
			s.Error("at rest it is in view")
		}
		update(s, s.svc, 1)
		drawn := must(s.hero.Read())
		for _, box := range []sinew.Box{drawn.Bounds, s.hero.Bounds()} {
			near(s, "the high corner", box.Max, mgl32.Vec3{11, 1, 1}, 1e-3)
			near(s, "the low corner", box.Min, mgl32.Vec3{10, -1, 0}, 1e-3) // A morph's reach counts both ways.
		}
		if !drawn.InView {
			s.Error("it moved into view, but is culled")
		}
		s.hero.Show(0, false)
		update(s, s.svc, 0)
		if drawn, box := must(s.hero.Read()), s.hero.Bounds(); drawn.InView || box.Min[0] <= box.Max[0] {
			s.Errorf("with its mesh hidden it has the bounds %v", box)
		}
	}, func(m *skeleton.Model) {
		addClip(m, "leave", slide(0, 10), skeleton.Track{Channel: skeleton.MorphWeight, Times: []float32{0, 1}, Values: []float32{0, 1}})
	})
}

func TestHiddenMeshIsNotSkinned(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.hero.Play(s.clip("slide"))
		s.step(0.25, 0.25)
		s.hero.Show(must(s.rig.Mesh("glove")), false)
		s.step(0.25, 0.5)
		near(s, "the hidden vertex", s.vertices().Surface[0].Position, mgl32.Vec3{0.25, 0, 0}, 1e-5)
		s.hero.SetSpeed(s.clip("slide"), 0)
		s.step(0.25, 0.5)
		s.hero.Show(0, true)
		s.step(0.25, 0.5)
		near(s, "the vertex, shown again", s.vertices().Surface[0].Position, mgl32.Vec3{0.5, 0, 0}, 1e-5)
	})
}

func TestRatesAreSpreadAndClocksRunOn(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		var crowd []sinew.Character
		for range 12 {
			crowd = append(crowd, must(s.svc.Spawn(s.rig)))
			crowd[len(crowd)-1].Play(s.clip("slide"))
			crowd[len(crowd)-1].SetRate(4)
		}
		s.hero.Play(s.clip("slide"), sinew.At(0.125))
		s.hero.SetRate(sinew.Frozen)
		s.step(0, 0.125)
		for frame := 1; frame <= 8; frame++ {
			s.step(0.01, 0.125)
			current := 0
			for _, h := range crowd {
				x := h.Joint(hand)[12]
				s.expect(h, x)
				if mgl32.Abs(x-0.01*float32(frame)) < 1e-4 {
					current++
				}
			}
			if evaluated := s.svc.Stats().Frame.Evaluated; current != 3 || evaluated != 3 {
				s.Fatalf("frame %d: %d of 12 are up to date and %d were evaluated, want 3", frame, current, evaluated)
			}
		}
		s.hero.SetRate(1)
		s.step(0, 0.205)
	})
}

func TestStillCharactersAreEvaluatedOnce(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		evaluated := func(want ...int) {
			s.Helper()
			for frame, count := range want {
				update(s, s.svc, 0.6)
				if s.svc.Stats().Frame.Evaluated != count {
					s.Errorf("frame %d evaluated %d, want %d", frame, s.svc.Stats().Frame.Evaluated, count)
				}
			}
		}
		evaluated(1, 0)
		s.hero.Play(s.clip("slide"), sinew.Once())
		evaluated(1, 1, 0)
		pose := skeleton.NewPose(s.rig.Model(), s.hero.Slot())
		pose.Matrices[hand], pose.Weights[0] = mgl32.Translate3D(7, 0, 0), 0.5
		for _, want := range []int{1, 0, 0} {
			s.svc.Upload(pose)
			evaluated(want)
			matchesPose(s, s.hero, pose)
		}
		s.hero.Play(s.clip("x2"))
		s.step(0, 2)
	})
}

func TestShapesAreSharedAndDropped(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		bones, other := s.svc.Stats().Bones.Count, must(s.svc.Spawn(s.rig))
		shape := &skeleton.Shape{Morphs: map[string]float32{"reach": 0.5}, Proportions: map[string]skeleton.Proportion{"shoulder": {Length: 2}}}
		s.hero.SetShape(shape)
		other.SetShape(shape)
		shape.Morphs["reach"] = 9 // It was copied.
		s.step(0, 2)
		near(s, "a vertex", s.vertices().Surface[0].Position, mgl32.Vec3{2, 0.5, 0}, 1e-6)
		s.hero.Play(s.clip("x3"))
		s.step(0, 6)
		if got := s.svc.Stats().Bones.Count; got != bones+1 {
			s.Errorf("two equal shapes take %d ranges", got-bones)
		}
		s.hero.SetShape(nil)
		other.Remove()
		for range 4 {
			s.step(0, 3)
		}
		if got := s.svc.Stats().Bones.Count; got != bones {
			s.Errorf("%d ranges are left", got-bones)
		}
	}, func(m *skeleton.Model) { m.Skeleton.Joints[hand].Rest.Translation[0] = 1 })
}

func TestOutputLimitLeavesOthersAlone(t *testing.T) {
	onEachStage(t, sinew.Config{OutputLimit: 4096}, func(s *stage) {
		s.hero.Play(s.clip("x3"))
		var err error
		for i := 0; err == nil && i < 100; i++ {
			_, err = s.svc.Spawn(s.rig)
		}
		wantError(s, err, "OutputLimit is 4096")
		if !errors.Is(err, sinew.ErrFull) {
			s.Errorf("%v is not ErrFull", err)
		}
		wantError(s, s.svc.SetOutput(sinew.Output{MotionVectors: true}), "out of memory")
		s.step(0, 3)
	})
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	onEachStage(t, sinew.Config{Output: sinew.Output{MotionVectors: true, Bounds: true}}, func(s *stage) {
		if s.svc.Stats().Backend == "gpu" {
			s.Skip("the binding allocates; package wgpu tests whose allocations they are")
		}
		slide, x2, pose := s.clip("slide"), s.clip("x2"), skeleton.NewPose(s.rig.Model(), must(s.svc.Spawn(s.rig)).Slot())
		must(s.svc.Spawn(s.rig)).Attach(s.hero, hand, mgl32.Ident4())
		var forecast sinew.Forecast
		frame := func() {
			w, _ := s.svc.Writer(1)
			w.Place(s.hero, mgl32.Ident4())
			w.Blend(s.hero, x2, 0.5, sinew.On(sinew.Face))
			w.Close()
			s.hero.Play(slide, sinew.Fade(0.05), sinew.At(0))
			s.hero.Override(skeleton.Override{Local: skeleton.Identity(), Weight: 1})
			pose.Sample(s.rig.Model().Clips[0], 0)
			s.svc.Upload(pose)
			_ = forecast.Set(s.hero, 0.01)
			_ = s.svc.Update(0.01)
			s.hero.Joint(hand)
		}
		for range 20 {
			frame()
		}
		if allocations := testpath.Allocations(s, 50, frame); allocations != 0 {
			s.Errorf("a frame allocates %v times", allocations)
		}
	})
}
