package ecs_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/internal/testpath"
)

// newDistantStage looks down -Z from the origin. Its arm of 2 m has the second level from 100 m.
func newDistantStage(t *testing.T, pool *command.Pool) *stage {
	s := newStage(t, nil, pool, sinew.Levels(sinew.Level{MinSize: 0.01}, sinew.Level{Rate: 8, Unconstrained: true}))
	s.svc.SetView(mgl32.Perspective(math.Pi/2, 1, 0.1, 1e4))
	return s
}

func TestDistantAnimatorsAreSteppedLessOften(t *testing.T) {
	const count, frames = 300, 64
	pool := command.NewPool(4)
	defer pool.Close()
	s := newDistantStage(t, pool)
	actors := []ark.Entity{s.actor(at(0, 0, -20), ahead)}
	for range count - 1 {
		actors = append(actors, s.actor(at(0, 0, -500), ahead))
	}
	s.run(1, 0)
	moved, evaluated := make([]float32, count), 0
	var fired []float64
	for frame := 1; frame <= frames; frame++ {
		if frame == frames {
			s.svc.ClearView() // All catch up.
		}
		s.run(1, 1.0/frames)
		evaluated += s.animation.Stats().Animators
		for i, actor := range actors {
			a := of[ecs.Animator](s, actor)
			moved[i] += a.Moved.Translation.Z()
			for _, event := range a.Events() {
				fired = append(fired, float64(frame)/frames-event.Age)
			}
		}
		s.near("the one that is close", s.origin(actors[0]), mgl32.Vec3{0, 0, -20 + float32(frame)/frames})
	}
	for i, actor := range actors[1:] {
		s.near("a distant one", s.origin(actor), mgl32.Vec3{0, 0, -499})
		s.near("what it reported", mgl32.Vec3{moved[1+i]}, mgl32.Vec3{1})
	}
	if len(fired) != count || slices.Min(fired) < 0.2999 || slices.Max(fired) > 0.3001 {
		t.Errorf("the events were at %v, want one at 0.3 s for each actor", fired)
	}
	if most := frames + count*(frames/8+3); evaluated > most {
		t.Errorf("animators were evaluated %d times, want at most %d", evaluated, most)
	}
}

func TestANewActorIsSteppedByWhereItsEntityIs(t *testing.T) {
	s := newDistantStage(t, nil)
	s.svc.SetView(mgl32.Perspective(math.Pi/2, 1, 0.1, 1e4).Mul4(mgl32.Translate3D(-900, 0, 0)))
	actor := s.actor(at(900, 0, -20), ahead) // Its character is at the origin until the frame places it.
	for frame := range 4 {
		s.run(1, 0.1)
		s.near("the actor", s.origin(actor), mgl32.Vec3{900, 0, -20 + 0.1*float32(frame+1)})
	}
}

func TestADistantAnimatorsFaultsAreReportedAtOnce(t *testing.T) {
	s := newDistantStage(t, nil)
	actor := s.actor(at(0, 0, -500), ahead)
	for s.run(2, 0.01); s.animation.Stats().Animators > 0; {
		s.run(1, 0.01)
	}
	twin := give(s, s.character(at(0, 0, 0)), *of[ecs.Animator](s, actor))
	for range 10 {
		if err := s.scheduler.Update(0.01); err == nil || !strings.Contains(err.Error(), "another entity") {
			t.Fatalf("with an animator on two entities, the error is %v", err)
		}
	}
	s.world.RemoveEntity(twin)
	for s.run(1, 0.01); s.animation.Stats().Animators > 0; {
		s.run(1, 0.01)
	}
	of[ecs.Character](s, actor).Remove()
	s.fails(sinew.ErrStale.Error())
}

func TestAStackThatStartsFarAwayIsNeverSolved(t *testing.T) {
	s := newDistantStage(t, nil)
	actor := s.actor(at(0, 0, -500), ahead)
	give(s, actor, ecs.Constraints{Stack: animator.NewStack(*of[ecs.Character](s, actor), &animator.Custom{Solve: func(*animator.Pose) error {
		return errors.New("it was solved")
	}})})
	s.run(3, 0.01)
}

func TestDistantConstraintsFadeOutAndBackIn(t *testing.T) {
	s := newDistantStage(t, nil)
	actor := s.actor(at(0, 0, 0), lifting)
	of[ecs.Animator](s, actor).SetSpeed(0)
	s.reach(actor, animator.Target{Point: mgl32.Vec3{1, 1, 0}})
	for _, c := range []struct {
		distance float32
		tip      mgl32.Vec3
	}{{10, mgl32.Vec3{1, 1, 0}}, {500, mgl32.Vec3{2, 0, 0}}, {10, mgl32.Vec3{1, 1, 0}}, {500, mgl32.Vec3{2, 0, 0}}} {
		s.svc.SetView(mgl32.Perspective(math.Pi/2, 1, 0.1, 1e4).Mul4(mgl32.Translate3D(0, 0, -c.distance)))
		s.run(16, 0.05)
		s.near("the tip", s.tip(actor), c.tip)
	}
	if allocations := testpath.Allocations(t, 2, func() { s.run(8, 0.05) }); allocations != 0 || s.animation.Stats().Stacks != 1 {
		t.Errorf("distant frames allocate %v times, and count %d stacks", allocations, s.animation.Stats().Stacks)
	}
}
