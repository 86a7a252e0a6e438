package ecs

import (
	"slices"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
)

// CleanUpSystem ends a frame: it destroys what is [Deleted] and clears [Created],
// [Updated] and [Applied]. A [Scheduler] has one of its own, so only a game that
// calls systems by hand needs to make one.
type CleanUpSystem struct {
	world  *ark.World
	sweeps []sweep
}

// A sweep does something to all the entities that have some marks.
type sweep struct {
	marked *ark.Filter0
	all    func(ark.Batch, func(ark.Entity))
	one    func(ark.Entity)
	most   int // That it has found at once.
	found  []ark.Entity
}

// NewCleanUpSystem returns a clean-up system for the world.
func NewCleanUpSystem(world *ark.World) *CleanUpSystem {
	marked := func(marks ...ark.Comp) *ark.Filter0 { return ark.NewFilter0(world).With(marks...) }
	created, updated, applied := ark.NewMap[Created](world), ark.NewMap[Updated](world), ark.NewMap[Applied](world)
	both := ark.NewMap2[Created, Updated](world) // They mostly come together, and then one move takes off the two.
	return &CleanUpSystem{world, []sweep{
		{marked: marked(ark.C[Deleted]()), all: world.RemoveEntities, one: world.RemoveEntity},
		{marked: marked(ark.C[Applied]()), all: applied.RemoveBatch, one: applied.Remove},
		{marked: marked(ark.C[Created](), ark.C[Updated]()), all: both.RemoveBatch, one: both.Remove},
		{marked: marked(ark.C[Created]()), all: created.RemoveBatch, one: created.Remove},
		{marked: marked(ark.C[Updated]()), all: updated.RemoveBatch, one: updated.Remove},
	}}
}

// Access is exclusive.
func (*CleanUpSystem) Access() Access { return Access{Exclusive: true} }

// Update cleans up.
func (s *CleanUpSystem) Update(Frame) (command.Dependency, error) {
	if s == nil || s.world == nil {
		return command.Dependency{}, unmade("CleanUpSystem")
	}
	if s.world.IsLocked() {
		return command.Dependency{}, errLocked
	}
	s.run()
	return command.Dependency{}, nil
}

func (s *CleanUpSystem) run() {
	for i := range s.sweeps {
		s.sweeps[i].run()
	}
}

// run goes one by one through a few entities where there once were many. Ark
// zeroes all the capacity of a table that it empties at once, which after a
// level's loading would cost megabytes in every frame.
func (s *sweep) run() {
	const rowsZeroedPerMove = 48
	query := s.marked.Query()
	count := query.Count()
	if count == 0 {
		query.Close()
		return
	}
	if s.most = max(s.most, count); count*rowsZeroedPerMove > s.most {
		query.Close()
		s.all(s.marked.Batch(), nil)
		return
	}
	s.found = s.found[:0]
	for query.Next() {
		s.found = append(s.found, query.Entity())
	}
	for _, entity := range slices.Backward(s.found) { // Ark fills a gap with the last row.
		s.one(entity)
	}
}
