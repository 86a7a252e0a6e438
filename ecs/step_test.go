package ecs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/ecs"
)

// The systems solve the nine stacks in SIMD lanes, and Step solves one alone.
func TestStepGivesTheBitsThatTheSystemsGave(t *testing.T) {
	const dt, frames = 0.07, 6
	s := newStage(t, nil, nil)
	var crowd []ark.Entity
	for i := range 9 {
		crowd = append(crowd, s.actor(at(float32(i), 0, 0), 0.2*float64(i)))
		s.reach(crowd[i], animator.Target{Point: mgl32.Vec3{float32(i) + 1, 1, 0.5}})
	}
	hero := crowd[4]
	sword := give(s, give(s, s.character(at(0, 1, 0)), ecs.Parent{Entity: hero}), ecs.ParentJoint{Index: arm.Tip})
	joints := func(entities ...ark.Entity) (all []mgl32.Mat4) {
		for _, entity := range entities {
			all = of[ecs.Character](s, entity).Joints(all, nil)
		}
		return all
	}
	s.run(3, dt)
	var saved sinew.Checkpoint
	must(t, of[ecs.Animator](s, hero).Save(&saved))
	transform := *of[ecs.Transform](s, hero)
	var want [][]mgl32.Mat4
	for range frames {
		s.run(1, dt)
		want = append(want, joints(hero, sword))
	}
	everyone := joints(crowd...)

	must(t, of[ecs.Animator](s, hero).Load(&saved))
	*of[ecs.Transform](s, hero) = transform
	for frame := range frames {
		must(t, s.animation.Step(dt, hero, sword))
		if !slices.Equal(joints(hero, sword), want[frame]) {
			t.Errorf("frame %d differs", frame)
		}
	}
	if !slices.Equal(joints(crowd...), everyone) {
		t.Error("the others have moved")
	}
	if err := s.animation.Step(dt, ark.Entity{}); err == nil || !strings.Contains(err.Error(), "has no Character") {
		t.Errorf("stepping no entity gives %v", err)
	}
}
