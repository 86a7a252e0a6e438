package ecs

import (
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/internal/worldreset"
)

// A Lookup finds one component of any entity. Unlike ark's Map, it accepts dead
// and zero entities, and those from before a World.Reset, so it suits references
// that may have gone stale. It may be used from several goroutines while nothing
// changes the world's structure.
type Lookup[T any] struct {
	world  *ark.World
	mapper *ark.Map[T]
}

// NewLookup returns a lookup for T. No query may be open.
func NewLookup[T any](world *ark.World) Lookup[T] {
	return Lookup[T]{world, ark.NewMap[T](world)}
}

// Get returns the entity's component, or nil. The pointer is good until the
// next structural change.
func (l Lookup[T]) Get(entity ark.Entity) *T {
	if !worldreset.Alive(l.world, entity) {
		return nil
	}
	return l.mapper.GetUnchecked(entity)
}

// Has reports whether the entity is alive and has the component.
func (l Lookup[T]) Has(entity ark.Entity) bool {
	return worldreset.Alive(l.world, entity) && l.mapper.HasUnchecked(entity)
}
