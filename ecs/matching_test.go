package ecs_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

// newMatchingStage has the built-in avatar, which matches its idle, walk and run. It looks down -Z from the origin.
func newMatchingStage(t *testing.T, pool *command.Pool) *stage {
	s := newStage(t, testpath.Start(t, testpath.Names()[0], sinew.Config{Output: sinew.Output{SkinInShader: true}}), pool)
	var err error
	s.rig, err = s.svc.Add(demo.Avatar(), sinew.Levels(sinew.Level{MinSize: 0.03}, sinew.Level{Rate: 4, Unconstrained: true}))
	must(t, err)
	s.graph, err = animator.LoadBytes([]byte(`{"version": 2, "parameters": [{"name": "x"}], "layers": [{"states": [{"name": "move",
		"matching": {"mirror": true, "clips": [{"clip": "idle"}, {"clip": "walk"}, {"clip": "run"}]}}, {"name": "wait", "clip": "idle"}]}]}`), s.rig)
	must(t, err)
	s.x, err = s.graph.Parameter("x")
	must(t, err)
	s.svc.SetView(mgl32.Perspective(math.Pi/2, 1, 0.1, 1e4))
	s.animation.ParallelThreshold = 1
	return s
}

// steerCrowd steers a crowd that reaches from behind the camera into the distance, and returns where its joints end up.
func steerCrowd(t *testing.T, pool *command.Pool) (joints []mgl32.Mat4) {
	const (
		count      = 260 // Enough for three workers.
		dt, frames = 1.0 / 10, 12
		speed      = 1.3
	)
	s := newMatchingStage(t, pool)
	long := skeleton.Proportion{Length: 1.2}
	tall := &skeleton.Shape{Proportions: map[string]skeleton.Proportion{"thigh.l": long, "thigh.r": long, "shin.l": long, "shin.r": long}}
	actors, wanted := make([]ark.Entity, count), make([]mgl32.Vec3, count)
	for i := range actors {
		actors[i] = s.actor(at(float32(i%7), 0, 10-float32(i)/2), 0)
		character, a := *of[ecs.Character](s, actors[i]), of[ecs.Animator](s, actors[i])
		if i%3 == 0 {
			character.SetShape(tall)
		}
		character.SetTimeScale([]float64{1, 1, 1.5, 0}[i%4])
		sin, cos := math.Sincos(float64(i))
		velocity := mgl32.Vec3{float32(sin), 0, float32(cos)}.Mul(speed)
		a.Steer(velocity, mgl32.Vec3{})
		wanted[i] = velocity.Mul(float32(character.TimeScale()))
		constraints := []animator.Constraint{a.NewFeet()}
		if i%25 == 0 {
			constraints = append(constraints, &animator.Springs{Weight: 1})
		}
		give(s, actors[i], ecs.Constraints{Stack: animator.NewStack(character, constraints...)})
	}
	s.run(frames, dt)
	from := make([]mgl32.Vec3, count)
	for i, actor := range actors {
		from[i] = s.origin(actor)
	}
	s.run(frames, dt)
	for i, actor := range actors {
		if got := s.origin(actor).Sub(from[i]).Mul(1 / (frames * dt)); !(got.Sub(wanted[i]).Len() <= 0.2*wanted[i].Len()) {
			t.Errorf("character %d goes at %v, want %v", i, got, wanted[i])
		}
		joints = of[ecs.Character](s, actor).Joints(joints, nil)
	}
	return joints
}

func TestAMatchingCrowdIsTheSameOnAnyNumberOfWorkers(t *testing.T) {
	pool := command.NewPool(4)
	defer pool.Close()
	if !slices.Equal(steerCrowd(t, nil), steerCrowd(t, pool)) {
		t.Error("four workers give other poses than one")
	}
}

// A character that is new, or whose transform the game has just set, has not been placed there yet.
func TestMatchingStartsFromTheTransform(t *testing.T) {
	const dt = 1.0 / 20
	s := newMatchingStage(t, nil)
	follower, walker := s.actor(at(0, 0, 0), 0), s.actor(at(0, 0, 0), 0)
	for _, by := range []string{"the systems", "Step"} {
		for _, start := range []mgl32.Vec3{{100, 0, 0}, {-50, 0, 20}} {
			of[ecs.Transform](s, follower).Translation, of[ecs.Transform](s, walker).Translation = start, start
			end := start.Add(mgl32.Vec3{0, 0, 3})
			of[ecs.Animator](s, follower).Follow(start, 0.1)
			of[ecs.Animator](s, walker).SteerAlong([]mgl32.Vec3{end}, 1.3, mgl32.Vec3{})
			for range 100 {
				if by == "Step" {
					must(t, s.animation.Step(dt, follower, walker))
				} else {
					s.run(1, dt)
				}
			}
			if got := of[ecs.Transform](s, follower).Translation; got.Sub(start).Len() > 0.1 {
				t.Errorf("by %s, the follower is at %v, want %v", by, got, start)
			}
			if got := of[ecs.Transform](s, walker).Translation; got.Sub(end).Len() > 0.5 {
				t.Errorf("by %s, the walker is at %v, want %v", by, got, end)
			}
		}
	}
	if allocations := testpath.Allocations(t, 2, func() { s.run(4, dt) }); allocations != 0 {
		t.Errorf("frames allocate %v times", allocations)
	}
}

func TestMatchingStartsFromTheTransformAfterASkip(t *testing.T) {
	const dt = 1.0 / 60
	s := newMatchingStage(t, nil)
	actor, start := s.actor(at(0, 0, -500), 0), mgl32.Vec3{100, 0, -500}
	a := of[ecs.Animator](s, actor).Animator
	snapshot, err := a.Snapshot()
	must(t, err)
	must(t, a.Restore(snapshot))
	a.Enter(sinew.Body, "wait", 0)
	for s.run(2, dt); s.animation.Stats().Animators > 0; {
		s.run(1, dt)
	}
	of[ecs.Transform](s, actor).Translation = start
	a.Enter(sinew.Body, "move", 0)
	a.Follow(start, 0.1)
	s.run(1, dt)
	if got := s.origin(actor); got.Sub(start).Len() > 0.1 {
		t.Errorf("it is at %v, want %v", got, start)
	}
}
