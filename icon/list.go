package icon

import (
	"slices"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/internal/worldreset"
)

// List is the component in which an owner lists its icons. The system adds it and keeps it.
type List struct {
	icons []ark.Entity
	// copies has each one's Icon. Most commands change nothing, and comparing with
	// these spares them a cache miss in ark's tables for each icon.
	copies []Icon
}

// All returns the icons, oldest first, those marked [ecs.Deleted] included. Do
// not change the slice, nor keep it over a structural change. A nil List has none.
func (l *List) All() []ark.Entity {
	if l == nil {
		return nil
	}
	return l.icons
}

// observe registers the observers that update the lists when an icon or an owner is removed.
func (s *System) observe() {
	ark.Observe(ark.OnRemoveEntity).For(ark.C[Icon]()).Do(s.unlist).Register(s.world)
	for _, part := range []ark.Comp{ark.C[Icon](), ark.C[Animation](), ark.C[ecs.Owner]()} {
		ark.Observe(ark.OnRemoveComponents).For(part).With(ark.C[Icon]()).Do(s.unlist).Register(s.world)
	}
	ark.Observe1[List](ark.OnRemoveEntity).Do(func(_ ark.Entity, list *List) {
		s.orphans = append(s.orphans, list.icons...)
	}).Register(s.world)
}

func (s *System) onCreated(icon ark.Entity) {
	owner := s.owners.Get(icon).Entity
	if !worldreset.Alive(s.world, owner) { // A template's Init or an observer has destroyed it.
		s.world.RemoveEntity(icon)
		return
	}
	if !s.lists.Has(owner) {
		s.addList.AddFn(owner, nil)
	}
	s.states.add(icon, 0)
	list := s.lists.Get(owner)
	list.icons, list.copies = append(list.icons, icon), append(list.copies, *s.icons.Get(icon))
	if init := s.config.Get().Kinds[s.icons.Get(icon).Kind].Init; init != nil {
		init(icon)
	}
}

func (s *System) unlist(icon ark.Entity) {
	owner := s.owners.Get(icon)
	if owner == nil {
		return
	}
	list := s.lists.Get(owner.Entity)
	if i := slices.Index(list.All(), icon); i >= 0 {
		list.icons, list.copies = slices.Delete(list.icons, i, i+1), slices.Delete(list.copies, i, i+1)
	}
}

func (s *System) deleteOrphans(commands ecs.Commands) {
	query := s.deletedOwners.Query()
	for query.Next() {
		s.orphans = append(s.orphans, query.Get().icons...)
	}
	for _, icon := range s.orphans {
		ecs.Set(commands.Edit(0, icon), ecs.Deleted{})
	}
	s.orphans = s.orphans[:0]
}
