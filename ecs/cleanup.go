package ecs

import (
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
)

// CleanUpSystem ends a frame: it destroys what is [Deleted] and clears [Created],
// [Updated] and [Applied]. A [Scheduler] has one of its own, so only a game that
// calls systems by hand needs to make one.
type CleanUpSystem struct{ sweeps []sweep }

// A sweep does something to all the entities that have one mark.
type sweep struct {
	marked *ark.Filter0
	do     func(ark.Batch, func(ark.Entity))
}

// NewCleanUpSystem returns a clean-up system for the world.
func NewCleanUpSystem(world *ark.World) *CleanUpSystem {
	marked := func(mark ark.Comp) *ark.Filter0 { return ark.NewFilter0(world).With(mark) }
	return &CleanUpSystem{[]sweep{
		{marked(ark.C[Deleted]()), world.RemoveEntities},
		{marked(ark.C[Applied]()), ark.NewMap[Applied](world).RemoveBatch},
		{marked(ark.C[Created]()), ark.NewMap[Created](world).RemoveBatch},
		{marked(ark.C[Updated]()), ark.NewMap[Updated](world).RemoveBatch},
	}}
}

// Access is exclusive.
func (*CleanUpSystem) Access() Access { return Access{Exclusive: true} }

// Update cleans up. It cannot fail.
func (s *CleanUpSystem) Update(Frame) (command.Dependency, error) {
	s.run()
	return command.Dependency{}, nil
}

func (s *CleanUpSystem) run() {
	for _, sweep := range s.sweeps {
		sweep.do(sweep.marked.Batch(), nil)
	}
}
