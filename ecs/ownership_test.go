package ecs_test

import (
	"testing"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/ecs"
)

func TestResetRemovesTheCharactersThatEntitiesOwned(t *testing.T) {
	s := newStage(t, nil, nil)
	for range 2 {
		spawn := func() (ark.Entity, ecs.Character) {
			entity := s.actor(at(0, 0, 0), ahead)
			return entity, *of[ecs.Character](s, entity)
		}
		_, left := spawn()
		_, carried := spawn()
		lender, givenBack := spawn()
		s.run(1, 0.1)
		ark.NewMap[ecs.Character](s.world).Remove(lender)
		last, neverUpdated := spawn()
		commands := s.scheduler.Barrier().Open(0)
		ecs.Set(commands.Edit(0, last), ecs.Hidden{})
		commands.Close()

		s.world.Reset()
		if lookup := ecs.NewLookup[ecs.Character](s.world); lookup.Get(last) != nil || lookup.Has(last) {
			t.Error("an entity from before the reset still has a character")
		}
		hero := give(s, s.world.NewEntity(), carried)
		s.run(1, 0.1)
		if left.Alive() || neverUpdated.Alive() || !carried.Alive() || !givenBack.Alive() {
			t.Errorf("alive: left %v, never updated %v, carried over %v, given back %v", left.Alive(), neverUpdated.Alive(), carried.Alive(), givenBack.Alive())
		}
		s.world.RemoveEntity(hero)
		s.run(1, 0.1)
		if carried.Alive() {
			t.Error("after a reset, a character outlives its entity")
		}
	}
}
