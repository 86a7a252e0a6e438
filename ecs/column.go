package ecs

import (
	"reflect"
	"slices"
	"sync"

	ark "github.com/mlange-42/ark/ecs"
)

// A column is what playback knows of a component type.
type column struct {
	values interface {
		register(*ark.World)
		assign(entity ark.Entity, slot int32)
		drop(slot int32)
	}
	id         ark.ID
	registered bool
}

// A typedColumn holds recorded values until playback, so that none is boxed.
type typedColumn[T any] struct {
	column
	mark   bool // T has no size, so there is nothing to hold.
	lookup Lookup[T]

	mu    sync.Mutex
	slots []T
	free  []int32
}

// columnOf finds the barrier's column for T, or adds it.
func columnOf[T any](b *Barrier) *typedColumn[T] {
	for {
		known := b.columns.Load()
		for _, c := range *known {
			if typed, ok := c.(*typedColumn[T]); ok {
				return typed
			}
		}
		typed := &typedColumn[T]{mark: reflect.TypeFor[T]().Size() == 0}
		typed.values = typed
		if longer := slices.Concat(*known, []any{typed}); b.columns.CompareAndSwap(known, &longer) {
			return typed
		}
	}
}

// register waits for playback, since ark refuses new types while a query is open.
func (c *typedColumn[T]) register(world *ark.World) {
	c.lookup, c.id, c.registered = NewLookup[T](world), ark.ComponentID[T](world), true
}

func (c *typedColumn[T]) hold(value T) (slot int32) {
	if c.mark {
		return 0
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if last := len(c.free) - 1; last >= 0 {
		slot, c.free = c.free[last], c.free[:last]
		c.slots[slot] = value
		return slot
	}
	c.slots = append(c.slots, value)
	return int32(len(c.slots) - 1)
}

func (c *typedColumn[T]) take(slot int32) (value T) {
	if c.mark {
		return value
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	value, c.slots[slot] = c.slots[slot], value
	c.free = append(c.free, slot)
	return value
}

func (c *typedColumn[T]) drop(slot int32) { c.take(slot) }

func (c *typedColumn[T]) assign(entity ark.Entity, slot int32) {
	// An observer of the addition may have removed the component, or the entity.
	if value := c.take(slot); !c.mark && c.lookup.Has(entity) {
		c.lookup.mapper.Set(entity, &value)
	}
}
