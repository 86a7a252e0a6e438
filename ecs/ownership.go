package ecs

import (
	"slices"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/internal/worldreset"
)

// ownership finds the characters whose entities have gone, one by one or by a reset of the world.
type ownership struct {
	world    *ark.World
	watch    *worldreset.Watch
	released []Character // To be removed from the service.

	// A reset leaves no trace of the entities, so these say beforehand what they own.
	owned   []Character // At the last update.
	before  []Character // After a reset, until the new list is whole.
	changes []transfer  // Since then, in order.
}

// A transfer is a character given to an entity, or given back to the game.
type transfer struct {
	character Character
	owned     bool
}

func (o *ownership) init(world *ark.World) {
	o.world = world
	o.watch = worldreset.NewWatch(world, o.observe)
}

func (o *ownership) observe() {
	ark.Observe1[Character](ark.OnRemoveEntity).Do(func(_ ark.Entity, character *Character) {
		o.released = append(o.released, *character)
	}).Register(o.world)
	for _, event := range []ark.EventType{ark.OnCreateEntity, ark.OnAddComponents, ark.OnSetComponents, ark.OnRemoveComponents} {
		ark.Observe1[Character](event).Do(func(_ ark.Entity, character *Character) {
			o.changes = append(o.changes, transfer{*character, event != ark.OnRemoveComponents})
		}).Register(o.world)
	}
}

// begin starts a new list of what the entities own.
func (o *ownership) begin() {
	if o.watch.Happened() {
		o.before = o.ownedBeforeReset()
	}
	o.changes = o.changes[:0]
}

// list makes a character the nth. A large crowd's list seldom changes, and reading it costs less than writing it.
func (o *ownership) list(n int, character Character) {
	if n == len(o.owned) {
		o.owned = append(o.owned, character)
	} else if o.owned[n] != character {
		o.owned[n] = character
	}
}

// end closes the list. After a reset it releases what the entities owned before, and do not now.
func (o *ownership) end(count int) {
	before := o.before
	o.owned, o.before = o.owned[:count], nil
	if len(before) == 0 {
		return
	}
	kept := make(map[Character]bool, len(o.owned))
	for _, character := range o.owned {
		kept[character] = true
	}
	o.released = append(o.released, slices.DeleteFunc(before, func(c Character) bool { return kept[c] })...)
}

func (o *ownership) ownedBeforeReset() []Character {
	before, givenBack := slices.Clone(o.owned), map[Character]bool{}
	for _, t := range o.changes {
		before, givenBack[t.character] = append(before, t.character), !t.owned
	}
	return slices.DeleteFunc(before, func(c Character) bool { return givenBack[c] })
}
