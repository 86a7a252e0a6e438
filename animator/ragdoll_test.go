package animator_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

// ragdoll lists its joints in no order.
func (s *scene) ragdoll() *animator.Ragdoll {
	doll := &animator.Ragdoll{}
	for _, name := range []string{"head", "shin.l", "hips", "forearm.r", "thigh.l", "chest", "upper_arm.r", "thigh.r", "upper_arm.l"} {
		doll.Joints = append(doll.Joints, must(s.rig.Joint(name)))
	}
	return doll
}

func (s *scene) capture(doll *animator.Ragdoll) {
	s.Helper()
	if err := doll.Capture(s.hero); err != nil {
		s.Fatal(err)
	}
}

func (s *scene) nearMatrix(what string, got, want mgl32.Mat4, within float32) {
	s.Helper()
	for column := range 4 {
		s.nearPoint(what, got.Col(column).Vec3(), want.Col(column).Vec3(), within)
	}
}

// move moves a ragdoll as a whole.
func move(doll *animator.Ragdoll, turn mgl32.Quat, by vec) {
	for i := range doll.Bodies {
		body := &doll.Bodies[i]
		body.Position, body.Rotation = turn.Rotate(body.Position).Add(by), turn.Mul(body.Rotation)
	}
}

func TestARagdollTakesOverWithNoJumpAndFollowsItsBodies(t *testing.T) {
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		s := sceneOf(t, start(sinew.Config{}), fighterModel(), single(animator.State{}))
		s.hero.Play(must(s.rig.Clip("run")))
		s.hero.TrackVelocities(true)
		for _, scale := range []vec{{1, 1, 1}, {-2, 2, 2}} {
			doll := s.ragdoll()
			stack := animator.NewStack(s.hero, doll)
			s.hero.Teleport(mgl32.Translate3D(3, 1, 2).Mul4(mgl32.HomogRotate3DY(2)).Mul4(mgl32.Scale3D(scale.Elem())))
			s.solve(stack, 0.1)
			earlier := s.at(doll.Joints[1])
			s.solve(stack, 0.01)
			s.capture(doll)
			s.nearPoint("a body's velocity", doll.Bodies[1].Linear, s.at(doll.Joints[1]).Sub(earlier).Mul(100), 0.02)

			before := s.hero.Joints(nil, nil)
			doll.Weight = 1
			s.solve(stack, 0)
			for j, m := range s.hero.Joints(nil, nil) {
				s.nearMatrix("a joint at the hand-over", m, before[j], 0.1*mm)
			}
			move(doll, mgl32.QuatRotate(1.5, vec{1}), vec{0, 2, 1})
			doll.Bodies[0].Rotation = mgl32.QuatIdent()
			s.solve(stack, 0.1)
			for i, joint := range doll.Joints {
				s.nearPoint("a joint", s.at(joint), doll.Bodies[i].Position, mm)
				s.hasAxes(joint, doll.Bodies[i].Rotation)
			}
			stack.Release()
		}
	})
}

func TestAPartOfARagdollKeepsLimbsWhole(t *testing.T) {
	s := armScene(t, newService(t))
	up := mgl32.QuatRotate(math.Pi/2, vec{0, 0, 1})
	doll := &animator.Ragdoll{Joints: []int{arm.Lower, arm.Upper}, Bodies: []animator.RagdollBody{{Position: vec{0, 1}, Rotation: up}, {Rotation: up}}, Weight: 0.5}
	s.solve(animator.NewStack(s.hero, doll), 0.1)
	s.nearPoint("the tip", s.at(arm.Tip), vec{math.Sqrt2, math.Sqrt2}, mm)
}

func TestFitFindsWhereAndHowToGetUp(t *testing.T) {
	s := sceneOf(t, newService(t), fighterModel(), single(animator.State{}))
	var clips []*sinew.Clip
	for _, side := range []float32{1, -1} { // On its front, and on its back.
		lying := mgl32.QuatRotate(side*math.Pi/2, vec{1})
		must(s.rig.AddClips(&skeleton.Clip{Name: fmt.Sprint(side), Skeleton: s.rig.Model().Skeleton, Duration: 1, Tracks: []skeleton.Track{
			{Channel: skeleton.Rotation, Times: []float32{0}, Values: append(lying.V[:], lying.W)},
		}}))
		clips = append(clips, must(s.rig.Clip(fmt.Sprint(side))))
	}
	doll, turn, size := s.ragdoll(), mgl32.QuatRotate(2.5, vec{0, 1}), mgl32.Scale3D(1.5, 1.5, 1.5)
	s.hero.TrackVelocities(true)
	for i, clip := range clips {
		s.hero.Play(clip)
		s.hero.Place(size)
		s.run(0.2, 2)
		s.capture(doll)
		move(doll, turn, vec{4, 2, -3})
		s.hero.Place(mgl32.HomogRotate3DY(-1).Mul4(size))
		placement, misfit, err := doll.Fit(s.hero, clip, 2)
		_, otherMisfit, otherErr := doll.Fit(s.hero, clips[1-i], 2)
		if err = errors.Join(err, otherErr); err != nil || misfit > mm || otherMisfit < 0.2 {
			t.Errorf("the misfits are %v and, for the wrong side, %v; the error: %v", misfit, otherMisfit, err)
		}
		s.nearMatrix("the placement", placement, mgl32.Translate3D(4, 2, -3).Mul4(turn.Mat4()).Mul4(size), mm)
	}
	if _, _, err := doll.Fit(s.hero, nil, 0); err == nil {
		t.Error("no clip gives no error")
	}
	if err := doll.Capture(sinew.Character{}); !errors.Is(err, sinew.ErrStale) {
		t.Errorf("no character gives %v", err)
	}
}

func TestStairsChainsAndRagdollsAllocateNothing(t *testing.T) {
	s := sceneOf(t, newService(t), fighterModel(), single(animator.State{}))
	s.hero.TrackVelocities(true)
	doll, feet := s.ragdoll(), s.feet(stairs{0.3, 0.1}.ground)
	feet.Smoothing, doll.Weight = 0.12, 0.5
	leg := feet.Legs[0]
	stack := animator.NewStack(s.hero, feet, &animator.Chain{Joints: []int{leg.Upper, leg.Lower, leg.Tip}, Weight: 1},
		&animator.TwoBone{Limb: feet.Legs[1], Rotation: mgl32.QuatIdent(), Softness: 0.1, Weight: 1}, doll)
	s.step(0.1)
	var saved sinew.Checkpoint
	var err error
	frame := func() {
		err = errors.Join(err, doll.Capture(s.hero), stack.Update(0.02), s.svc.Update(0.02), s.Save(&saved), s.Load(&saved))
	}
	frame()
	if count := testpath.Allocations(t, 20, frame); count != 0 || err != nil {
		t.Errorf("got %v allocations and %v", count, err)
	}
}
