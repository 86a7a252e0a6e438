package ecs_test

import (
	"testing"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/ecs"
)

// After many marks, a few are taken off one by one.
func TestCleanUpOfManyAndThenFew(t *testing.T) {
	world := newWorld()
	cleanUp := ecs.NewCleanUpSystem(world)
	marks := []ark.ID{
		ark.ComponentID[ecs.Created](world), ark.ComponentID[ecs.Updated](world),
		ark.ComponentID[ecs.Applied](world), ark.ComponentID[ecs.Deleted](world),
	}
	const deleted, combinations = 1 << 3, 1 << 4
	for _, each := range []int{200, 2} {
		entities := make([]ark.Entity, each*combinations)
		for i := range entities {
			entities[i] = world.NewEntity()
			for bit, mark := range marks {
				if i>>bit&1 != 0 {
					world.Unsafe().Add(entities[i], mark)
				}
			}
		}
		if _, err := cleanUp.Update(ecs.Frame{}); err != nil {
			t.Fatal(err)
		}
		for i, entity := range entities {
			if world.Alive(entity) != (i&deleted == 0) {
				t.Fatalf("%d of each: the entity with marks %04b is alive: %t", each, i%combinations, world.Alive(entity))
			}
			if world.Alive(entity) {
				if left := world.Unsafe().IDs(entity); left.Len() != 0 {
					t.Fatalf("%d of each: %d of the marks %04b are left", each, left.Len(), i%combinations)
				}
			}
		}
	}
}
