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
	all      *ark.Filter1[Character]
	released []Character // To be removed from the service.

	// A reset leaves no trace of the entities, so these say beforehand what they own.
	owned   []Character // At the last update.
	changes []transfer  // Since then, in order.
}

// A transfer is a character given to an entity, or given back to the game.
type transfer struct {
	character Character
	owned     bool
}

func (o *ownership) init(world *ark.World) {
	o.world, o.all = world, ark.NewFilter1[Character](world)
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

// update lists what the entities own. After a reset it releases what they owned before, and do not now.
func (o *ownership) update() {
	var before []Character
	if o.watch.Happened() {
		before = o.ownedBeforeReset()
	}
	o.owned, o.changes = o.owned[:0], o.changes[:0]
	for query := o.all.Query(); query.Next(); {
		o.owned = append(o.owned, *query.Get())
	}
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
