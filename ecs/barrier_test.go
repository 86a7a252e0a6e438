package ecs_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/ecs"
)

type (
	number struct{ Value int }
	label  struct{ Text string }
)

func newWorld() *ark.World {
	world := ark.NewWorld()
	return &world
}

func TestBarrierGivesTheSameEntitiesWithAnyWorkers(t *testing.T) {
	for _, workers := range []int{1, 8} {
		world, pool := newWorld(), command.NewPool(workers)
		barrier := ecs.NewBarrier(world)
		var made []ark.Entity
		for _, key := range []int{1, 0} {
			commands := barrier.Open(uint64(key))
			commands.CloseAfter(command.Go(func() {
				pool.For(500, 1, func(_, i, _ int) {
					edit := commands.Create(i)
					ecs.Set(edit, number{500*key + i})
					edit.Then(func(e ark.Entity) { made = append(made, e) })
				})
			}))
		}
		barrier.Play()
		pool.Close()
		if len(made) != 1000 {
			t.Fatalf("%d workers made %d entities", workers, len(made))
		}
		numbers := ecs.NewLookup[number](world)
		for i, e := range made {
			if numbers.Get(e).Value != i || e.ID() != made[0].ID()+uint32(i) {
				t.Fatalf("%d workers: place %d has entity %d with %v", workers, i, e.ID(), numbers.Get(e))
			}
		}
	}
}

// Changes to old, new and destroyed entities are interleaved at random, and
// must give what making them one by one would.
func TestBarrierMatchesImmediateChanges(t *testing.T) {
	type state struct {
		dead, hidden bool
		number       int
		label        string
	}
	world := newWorld()
	barrier := ecs.NewBarrier(world)
	numbers, labels, hidden := ecs.NewLookup[number](world), ecs.NewLookup[label](world), ecs.NewLookup[ecs.Hidden](world)
	read := func(e ark.Entity) state {
		s := state{dead: !world.Alive(e), hidden: hidden.Has(e)}
		if n := numbers.Get(e); n != nil {
			s.number = n.Value
		}
		if l := labels.Get(e); l != nil {
			s.label = l.Text
		}
		return s
	}
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 300 {
		commands := barrier.Open(0)
		entities := []ark.Entity{world.NewEntity(), world.NewEntity(), {}, {}}
		edits := []ecs.Edit{commands.Edit(0, entities[0]), commands.Edit(0, entities[1]), commands.Create(0), commands.Create(0)}
		edits[2].Then(func(e ark.Entity) { entities[2] = e })
		want, i := make([]state, 4), 0
		for step := range 30 {
			if random.IntN(3) == 0 {
				i = random.IntN(4)
			}
			switch roll := random.IntN(31); {
			case roll == 30:
				edits[i].Destroy()
				want[i].dead = true
			case roll%6 == 0:
				ecs.Set(edits[i], number{step + 1})
				want[i].number = step + 1
			case roll%6 == 1:
				ecs.Remove[number](edits[i])
				want[i].number = 0
			case roll%6 == 2:
				want[i].label = string(rune('a' + step))
				ecs.Set(edits[i], label{want[i].label})
			case roll%6 == 3:
				ecs.Set(edits[i], ecs.Hidden{})
				want[i].hidden = true
			case roll%6 == 4:
				ecs.Remove[ecs.Hidden](edits[i])
				want[i].hidden = false
			default:
				soFar := want[i]
				edits[i].Then(func(e ark.Entity) {
					if read(e) != soFar {
						t.Errorf("round %d, step %d: Then saw %+v, want %+v", round, step, read(e), soFar)
					}
				})
			}
			if want[i].dead {
				want[i] = state{dead: true}
			}
		}
		edits[3].Then(func(e ark.Entity) { entities[3] = e })
		commands.Close()
		barrier.Play()
		got := []state{read(entities[0]), read(entities[1]), read(entities[2]), read(entities[3])}
		if !slices.Equal(got, want) {
			t.Fatalf("round %d: got %+v, want %+v", round, got, want)
		}
	}
}

func TestClosedCommandsRecordNothing(t *testing.T) {
	world := newWorld()
	barrier := ecs.NewBarrier(world)
	entity := world.NewEntity()
	closed := barrier.Open(0)
	closed.Close()
	for _, commands := range []ecs.Commands{closed, {}} {
		ecs.Set(commands.Create(0), number{1})
		ecs.Remove[number](commands.Edit(0, entity))
		commands.Edit(0, entity).Destroy()
	}
	barrier.Play()
	if !world.Alive(entity) || world.Stats().Entities.Used != 1 {
		t.Error("a closed buffer changed the world")
	}
}

func TestObserversSeeValuesWhenTheyAreSet(t *testing.T) {
	world := newWorld()
	var seen int
	ark.Observe1[number](ark.OnSetComponents).Do(func(_ ark.Entity, n *number) { seen = n.Value }).Register(world)
	barrier := ecs.NewBarrier(world)
	commands := barrier.Open(0)
	ecs.Set(commands.Create(0), number{7})
	commands.Close()
	barrier.Play()
	if seen != 7 {
		t.Errorf("the observer saw %d", seen)
	}
}

func TestSteadyBarrierAllocatesNothing(t *testing.T) {
	world := newWorld()
	barrier, old := ecs.NewBarrier(world), world.NewEntity()
	if n := testing.AllocsPerRun(1, func() {
		for range 20 {
			commands := barrier.Open(0)
			for i := range 50 {
				edit := commands.Create(i)
				ecs.Set(edit, number{i})
				ecs.Set(edit, number{-i})
				edit.Destroy()
				ecs.Set(edit, label{"too late"})
				ecs.Set(commands.Edit(i, old), number{i})
			}
			commands.Close()
			ecs.Set(commands.Create(0), number{})
			barrier.Play()
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
