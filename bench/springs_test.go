package bench_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

// springChains swings some of the chains of four that hang from a hand of the sweep's model, against a sphere and a capsule.
func springChains(model *skeleton.Model, count int) *skeleton.Springs {
	springs := &skeleton.Springs{Colliders: []skeleton.Collider{
		{Joint: 11, Offset: mgl32.Vec3{0.08, -0.05, 0}, Radius: 0.04},
		{Joint: 10, Shape: skeleton.ColliderCapsule, Tail: mgl32.Vec3{0.18, 0, 0}, Radius: 0.05},
	}}
	for _, root := range []int{12, 16, 20, 24, 28, 36, 40, 44, 48, 52}[:count] {
		settings := skeleton.SpringJoint{Joint: root, Stiffness: 0.6, Drag: 0.4, Gravity: mgl32.Vec3{0, -0.3, 0}, Radius: 0.01}
		chain := model.Skeleton.SpringTree(settings, 0.03)[0]
		chain.Colliders = []int{0, 1}
		springs.Chains = append(springs.Chains, chain)
	}
	return springs
}

// swinging gives each character the springs of some chains, and solves them together or one by one.
func (s *scene) swinging(chains int, together bool) *scene {
	setup := springChains(s.rig.Model(), chains)
	constraints := func() []animator.Constraint { return []animator.Constraint{&animator.Springs{Setup: setup, Weight: 1}} }
	if !together {
		return s.constrained(constraints)
	}
	var stacks []*animator.Stack
	for _, character := range s.characters {
		stacks = append(stacks, animator.NewStack(character, constraints()...))
	}
	s.before = append(s.before, func() {
		animator.SolveEach(frameSeconds, stacks...)
		for _, stack := range stacks {
			succeed(stack.Publish())
		}
	})
	return s
}

// BenchmarkSprings gives what 20 spring joints and two colliders add to a character of pose2, in whole frames.
func BenchmarkSprings(b *testing.B) {
	crowd := func() *scene { return newScene(posesOnly, pose2.characters, pose2.model()).blending(pose2.blended) }
	for _, path := range testpath.Names()[:len(testpath.Names())-1] {
		for _, way := range []string{"together", "alone"} {
			b.Run(path+"/"+way, func(b *testing.B) {
				b.Setenv("SINEW_SIMD", path)
				scenes := []*scene{crowd().swinging(5, way == "together"), crowd()}
				defer closeAll(scenes...)
				best := bestTimes(15, scenes...)
				for b.Loop() {
					for i, time := range bestTimes(1, scenes...) {
						best[i] = min(best[i], time)
					}
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(best[1], "pose2-ns/char")
				b.ReportMetric(best[0]-best[1], "added-ns/char")
				b.ReportMetric(best[0]/best[1]-1, "added-x-pose2")
				b.ReportMetric(testing.AllocsPerRun(5, scenes[0].frame), "allocs/frame")
			})
		}
	}
}
