package ecs

import (
	"math"
	"slices"
	"sync/atomic"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/internal/prefetch"
	"github.com/sinew/sinew/internal/worldreset"
)

// A Barrier lets workers change a world's structure: they record in [Commands],
// and Play makes the changes. The order is that of a [command.Queue], so the
// same records give the same entities, however the workers ran.
type Barrier struct {
	world   *ark.World
	queue   command.Queue[change]
	columns atomic.Pointer[[]any] // Each is a *typedColumn; copied on write.
	births  atomic.Uint64

	// Scratch for Play.
	born           []ark.Entity // By birth, from firstBirth.
	firstBirth     uint64
	net            []*change
	added, removed []ark.ID
}

// A subject is an entity, or else the serial number of one yet to be made.
type subject struct {
	entity ark.Entity
	birth  uint64
}

type action uint8

const (
	set action = iota
	remove
	destroy
	call
)

type change struct {
	subject
	column *column
	then   func(ark.Entity)
	slot   int32
	action action
}

// NewBarrier returns a barrier for the world.
func NewBarrier(world *ark.World) *Barrier {
	b := &Barrier{world: world}
	b.columns.Store(new([]any))
	return b
}

// Open returns a buffer, which the caller must close. It may be called from any
// goroutine. Buffers are played in the order of their keys.
func (b *Barrier) Open(key uint64) Commands { return Commands{b, b.queue.Open(key)} }

// Play waits for the buffers opened so far, and makes their changes. Nothing
// else may use the world meanwhile, and no query may be open.
//
// Consecutive changes to one entity move it between tables once. So ark's
// observers of creation and addition see zero values; OnSetComponents follows
// with the real ones.
func (b *Barrier) Play() {
	const ahead = 16
	changes := b.queue.Drain()
	b.expectBirths(changes)
	for unasked := changes; len(changes) > 0; {
		if len(changes)-len(unasked) < ahead {
			next := unasked[:min(ahead, len(unasked))]
			b.prefetch(next)
			unasked = unasked[len(next):]
		}
		count := 0
		for count < len(changes) && changes[count].subject == changes[0].subject && changes[count].action <= remove {
			count++
		}
		entity := b.reshape(changes[0].subject, changes[:count])
		if count < len(changes) && changes[count].subject == changes[0].subject {
			b.finish(entity, &changes[count])
			count++
		}
		changes = changes[count:]
	}
}

// prefetch asks for the components of the entities that some changes will move.
func (b *Barrier) prefetch(changes []change) {
	unsafe := b.world.Unsafe()
	for i := range changes {
		if entity := changes[i].entity; (i == 0 || entity != changes[i-1].entity) && worldreset.Alive(b.world, entity) {
			ids := unsafe.IDs(entity)
			for j := range ids.Len() {
				prefetch.Value((*byte)(unsafe.GetUnchecked(entity, ids.Get(j))))
			}
		}
	}
}

func (b *Barrier) expectBirths(changes []change) {
	first, last := uint64(math.MaxUint64), uint64(0)
	for i := range changes {
		if birth := changes[i].birth; birth != 0 {
			first, last = min(first, birth), max(last, birth)
		}
	}
	if last != 0 {
		b.firstBirth = first
		b.born = slices.Grow(b.born[:0], int(last-first+1))[:last-first+1]
		clear(b.born)
	}
}

// reshape makes a run of Set and Remove changes, and returns the entity.
func (b *Barrier) reshape(s subject, changes []change) ark.Entity {
	b.keepLastOfEach(changes)
	entity, unsafe := s.entity, b.world.Unsafe()
	if s.birth != 0 {
		entity = b.born[s.birth-b.firstBirth]
	}
	alive := worldreset.Alive(b.world, entity)
	b.added, b.removed = b.added[:0], b.removed[:0]
	for _, c := range b.net {
		switch has := alive && unsafe.HasUnchecked(entity, c.column.id); {
		case c.action == set && !has:
			b.added = append(b.added, c.column.id)
		case c.action == remove && has:
			b.removed = append(b.removed, c.column.id)
		}
	}
	if s.birth != 0 && entity.IsZero() {
		entity = unsafe.NewEntity(b.added...)
		b.born[s.birth-b.firstBirth] = entity
	} else if alive && len(b.added)+len(b.removed) > 0 {
		unsafe.Exchange(entity, b.added, b.removed)
	}
	for _, c := range b.net {
		if c.action == set {
			c.column.values.assign(entity, c.slot)
		}
	}
	return entity
}

// keepLastOfEach fills net with the last change to each component.
func (b *Barrier) keepLastOfEach(changes []change) {
	b.net = b.net[:0]
	for i := range changes {
		c := &changes[i]
		if !c.column.registered {
			c.column.values.register(b.world)
		}
		earlier := slices.IndexFunc(b.net, func(other *change) bool { return other.column == c.column })
		if earlier < 0 {
			b.net = append(b.net, c)
			continue
		}
		if b.net[earlier].action == set {
			c.column.values.drop(b.net[earlier].slot)
		}
		b.net[earlier] = c
	}
}

func (b *Barrier) finish(entity ark.Entity, c *change) {
	switch {
	case !worldreset.Alive(b.world, entity):
	case c.action == destroy:
		b.world.RemoveEntity(entity)
	case c.then != nil:
		c.then(entity)
	}
}
