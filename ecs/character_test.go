package ecs_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/ecs"
)

// The system takes characters in blocks, so the crowd grows past the ends of two.
func TestEveryCharacterOfAGrowingCrowdIsPlaced(t *testing.T) {
	s := newStage(t, nil, nil)
	stale := s.character(at(1, 0, 0))
	of[ecs.Character](s, stale).Remove()
	var crowd []ark.Entity
	for range 131 {
		crowd = append(crowd, s.character(at(0, 5, 0)))
		for i := len(crowd) % 3; i < len(crowd); i += 3 {
			of[ecs.Transform](s, crowd[i]).Translation = mgl32.Vec3{float32(i), 0, float32(len(crowd))}
		}
		s.run(1, 0)
		for i, entity := range crowd {
			if got, want := of[ecs.Character](s, entity).Placement(), of[ecs.Transform](s, entity).Matrix(); got != want {
				t.Fatalf("character %d of %d is at %v, want %v", i, len(crowd), got.Col(3), want.Col(3))
			}
		}
	}
}
