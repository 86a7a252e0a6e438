package sinew_test

import (
	"math"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/skeleton"
)

func TestTheFinalPoseCanBeRead(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.hero.Place(mgl32.Translate3D(100, 0, 0))
		s.hero.Play(s.clip("x2"))
		s.hero.SetShape(&skeleton.Shape{Morphs: map[string]float32{"reach": 0.5}})
		s.hero.Override(skeleton.Override{Joint: shoulder, Local: at(8), Weight: 0.5})
		s.solve(animator.NewStack(s.hero, pushing(1)), 0.1, 107)
		pose := skeleton.NewPose(s.rig.Model(), s.hero.Slot())
		for _, source := range []string{"played", "uploaded"} {
			if err := s.hero.CopyPose(pose); err != nil {
				s.Fatal(err)
			}
			near(s, "the "+source+" locals", mgl32.Vec3{pose.Locals[shoulder].Translation[0], pose.Locals[hand].Translation[0]}, mgl32.Vec3{4, 3}, 1e-5)
			near(s, "the "+source+" matrix and morph", mgl32.Vec3{pose.Matrices[hand][12], pose.Weights[0]}, mgl32.Vec3{7, 0.5}, 1e-5)
			s.svc.Upload(pose)
			s.step(0.1, 107)
		}
		some := s.hero.Joints(make([]mgl32.Mat4, 1), []int{hand, 9, shoulder})
		near(s, "three joints", mgl32.Vec3{some[1][12], some[2][12], some[3][12]}, mgl32.Vec3{107, 0, 104}, 1e-4)
		s.refuses("there is no joint 9")
		wantError(s, s.hero.CopyPose(nil), "NewPose")
		wantError(s, s.hero.CopyPose(skeleton.NewPose(newRandom(1).model(9, 0), 0)), "has 9 joints")
	})
}

func TestVelocities(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		expect := func(what string, linear, angular mgl32.Vec3) {
			s.Helper()
			got := s.hero.Velocities(nil, []int{hand})[0]
			near(s, what+", the linear velocity", got.Linear, linear, 0.02)
			near(s, what+", the angular velocity", got.Angular, angular, 0.02)
		}
		var still mgl32.Vec3
		expect("untracked", still, still)
		s.refuses("call TrackVelocities")
		s.hero.Play(s.clip("slide"), sinew.Speed(0.5))
		s.hero.TrackVelocities(true)
		update(s, s.svc, 0.01)
		s.hero.Place(mgl32.Translate3D(0, 0, 0.03))
		update(s, s.svc, 0.01)
		expect("sliding and walking", mgl32.Vec3{0.5, 0, 3}, still)
		update(s, s.svc, 0)
		expect("paused", mgl32.Vec3{0.5, 0, 3}, still)
		s.hero.SetRate(4)
		for frame := range 12 {
			update(s, s.svc, 0.01)
			if frame > 0 {
				expect("at a lower rate", mgl32.Vec3{0.5, 0, 0}, still)
			}
		}
		s.hero.SetRate(1)
		s.hero.Play(s.clip("x2"))
		s.hero.Teleport(mgl32.Scale3D(1, 1, -1))
		update(s, s.svc, 0.01)
		expect("teleported", still, still)
		turned := skeleton.Identity()
		turned.Rotation = mgl32.QuatRotate(0.002*math.Pi, mgl32.Vec3{0, 0, 1})
		s.hero.Override(skeleton.Override{Joint: shoulder, Local: turned, Weight: 1})
		update(s, s.svc, 0.01)
		expect("turned by the shoulder, and mirrored", mgl32.Vec3{0, 0.4 * math.Pi, 0}, mgl32.Vec3{0, 0, 0.2 * math.Pi})
		s.hero.SetRate(sinew.Frozen)
		update(s, s.svc, 0.01)
		expect("frozen", still, still)
	})
}

// A pose that stands still is evaluated in no frame, but a change to it still waits for the character's turn.
func TestVelocitiesAtALowerRateSpanItsFramesFromTheStart(t *testing.T) {
	const rate, dt = 3, 0.1
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.hero.SetRate(rate)
		for wait := range rate {
			s.hero.TrackVelocities(false)
			for range rate + wait {
				update(s, s.svc, dt)
			}
			s.hero.TrackVelocities(true)
			x := float32(wait + 1)
			s.hero.Override(skeleton.Override{Joint: hand, Local: at(x), Weight: 1})
			for s.hero.Joint(hand)[12] != x {
				update(s, s.svc, dt)
			}
			near(s, "the velocity", s.hero.Velocities(nil, []int{hand})[0].Linear, mgl32.Vec3{1 / (rate * dt), 0, 0}, 1e-3)
		}
	})
}

func TestVelocitiesOutlastNewOutput(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		sword := must(s.svc.Spawn(must(s.svc.Add(newArm()))))
		sword.Attach(s.hero, hand, mgl32.Ident4())
		sword.TrackVelocities(true)
		s.hero.TrackVelocities(true)
		s.hero.Play(s.clip("slide"), sinew.Speed(0.5))
		expect := func(what string, err error, speed float32) {
			s.Helper()
			if err != nil {
				s.Fatal(err)
			}
			update(s, s.svc, 0.02)
			for _, h := range []sinew.Character{s.hero, sword} {
				near(s, what+", the velocity", h.Velocities(nil, []int{hand})[0].Linear, mgl32.Vec3{speed, 0, 0}, 0.02)
			}
		}
		expect("spawned", nil, 0)
		s.svc.SetView(mgl32.Perspective(1, 1, 0.1, 100))
		expect("with a view", nil, 0.5)
		expect("with motion vectors", s.svc.SetOutput(sinew.Output{MotionVectors: true}), 0.5)
		s.hero.Teleport(mgl32.Translate3D(9, 0, 0))
		expect("teleported too", s.svc.SetOutput(sinew.Output{}), 0)
		expect("on another back end", s.svc.SetBackend(nil), 0.5)
		expect("replaced", s.rig.Replace(newStageModel()), 0)
		expect("a frame later", nil, 0.5)
	})
}

func TestAWholeCharacterCanBeHidden(t *testing.T) {
	onEachStage(t, sinew.Config{Output: sinew.Output{Bounds: true}}, func(s *stage) {
		cane := s.svc.PropID("cane")
		if err := s.rig.SetPropModel(cane, s.rig, hand, mgl32.Ident4()); err != nil {
			s.Fatal(err)
		}
		s.hero.SetProp(cane)
		_, model := s.hero.Prop()
		s.hero.Play(s.clip("slide"))
		for i, visible := range []bool{false, true, false} {
			s.hero.SetVisible(visible)
			s.step(0.25, 0.25*float32(i+1))
			for _, h := range []sinew.Character{s.hero, model} {
				if box := h.Bounds(); h.Visible() != visible || must(h.Read()).InView != visible || box.Min[0] <= box.Max[0] != visible || !h.Shows(0) {
					s.Errorf("after SetVisible(%t) it is in view: %t, within %v", visible, must(h.Read()).InView, box)
				}
			}
		}
	})
}

// A crowd's frame keeps only the joints that were asked for before. Any other must still be right, whoever asks at the same time.
func TestAJointMayBeAskedForAtAnyTime(t *testing.T) {
	const crowd, joints = 19, 300
	onEachPath(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		svc := start(sinew.Config{})
		r := newRandom(3)
		rig := must(svc.Add(r.model(joints, 1)))
		var some, all []sinew.Character
		for _, group := range []*[]sinew.Character{&some, &all} {
			for i := range crowd {
				h := must(svc.Spawn(rig))
				h.Play(rig.Clips()[0], sinew.Speed(1+float64(i)/crowd))
				*group = append(*group, h)
			}
		}
		for frame := range 6 {
			update(t, svc, 0.05)
			for i, h := range some {
				want := all[i].Joints(nil, nil)
				var asking sync.WaitGroup
				for _, joint := range []int{5, 5 + frame/2*r.IntN(joints/3), 5 + frame/4*290} {
					asking.Go(func() {
						if got := h.Joint(joint); got != want[joint] {
							t.Errorf("frame %d: character %d has joint %d at %v, want %v", frame, i, joint, got, want[joint])
						}
					})
				}
				asking.Wait()
			}
		}
	})
}
