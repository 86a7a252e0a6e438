package ecs_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/skeleton"
)

func at(x, y, z float32) ecs.Transform {
	local := skeleton.Identity()
	local.Translation = mgl32.Vec3{x, y, z}
	return local
}

func spawn(world *ark.World, local ecs.Transform, parent ark.Entity) ark.Entity {
	if parent.IsZero() {
		return ark.NewMap[ecs.Transform](world).NewEntity(&local)
	}
	return ark.NewMap2[ecs.Transform, ecs.Parent](world).NewEntity(&local, &ecs.Parent{Entity: parent})
}

func expectAt(t *testing.T, world *ark.World, entity ark.Entity, want mgl32.Vec3) {
	t.Helper()
	if got := ecs.NewLookup[ecs.WorldMatrix](world).Get(entity).Col(3).Vec3(); !(got.Sub(want).Len() < 1e-5) {
		t.Fatalf("entity %d is at %v, want %v", entity.ID(), got, want)
	}
}

func place(t *testing.T, s *ecs.TransformSystem, pool *command.Pool) {
	t.Helper()
	_, err := s.Update(ecs.Frame{Pool: pool})
	must(t, err)
}

func TestUnevenScaleShearsChildren(t *testing.T) {
	world := newWorld()
	stretched, turned := at(10, 0, 0), at(1, 0, 0)
	stretched.Scale = mgl32.Vec3{2, 3, 1}
	turned.Rotation = mgl32.QuatRotate(math.Pi/2, mgl32.Vec3{0, 0, 1})
	leaf := spawn(world, at(1, 0, 0), spawn(world, turned, spawn(world, stretched, ark.Entity{})))
	s := ecs.NewTransformSystem(world)
	for range 2 {
		place(t, s, nil)
		expectAt(t, world, leaf, mgl32.Vec3{12, 3, 0})
	}
}

func TestDeepChainInAnyStorageOrder(t *testing.T) {
	world, pool := newWorld(), command.NewPool(8)
	defer pool.Close()
	chain := make([]ark.Entity, 10_000)
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(len(chain)) {
		chain[i] = spawn(world, at(1, 0, 0), world.NewEntity())
	}
	parents := ecs.NewLookup[ecs.Parent](world)
	for i, entity := range chain[1:] {
		parents.Get(entity).Entity = chain[i]
	}
	place(t, ecs.NewTransformSystem(world), pool)
	for i, entity := range chain {
		expectAt(t, world, entity, mgl32.Vec3{float32(i + 1), 0, 0})
	}
}

func TestParentThatTheGamePlacesOrRemoves(t *testing.T) {
	world := newWorld()
	s := ecs.NewTransformSystem(world)
	parent := ark.NewMap[ecs.WorldMatrix](world).NewEntity(&ecs.WorldMatrix{Mat4: mgl32.Translate3D(0, 5, 0)})
	child := spawn(world, at(1, 0, 0), parent)
	place(t, s, nil)
	expectAt(t, world, child, mgl32.Vec3{1, 5, 0})

	world.RemoveEntity(parent)
	reusesID := spawn(world, at(0, 0, 7), child)
	place(t, s, nil)
	expectAt(t, world, child, mgl32.Vec3{1, 0, 0})
	expectAt(t, world, reusesID, mgl32.Vec3{1, 0, 7})
}

func TestCycleIsAnErrorAndSparesTheRest(t *testing.T) {
	for length := 1; length <= 3; length++ {
		world := newWorld()
		first := spawn(world, at(1, 0, 0), world.NewEntity())
		last := first
		for range length - 1 {
			last = spawn(world, at(1, 0, 0), last)
		}
		ecs.NewLookup[ecs.Parent](world).Get(first).Entity = last
		sound := spawn(world, at(1, 0, 0), spawn(world, at(0, 1, 0), ark.Entity{}))
		s := ecs.NewTransformSystem(world)
		for range 2 {
			if _, err := s.Update(ecs.Frame{}); err == nil || !strings.Contains(err.Error(), "its own ancestor") {
				t.Fatalf("a cycle of %d gave %v", length, err)
			}
			expectAt(t, world, first, mgl32.Vec3{float32(length), 0, 0})
			expectAt(t, world, sound, mgl32.Vec3{1, 1, 0})
		}
	}
}
