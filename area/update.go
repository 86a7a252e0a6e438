package area

import (
	"slices"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/ecs"
)

// edited marks the originals that Edit has hidden. That keeps them in tables of
// their own, which ark can unhide and mark whole, many times quicker than row by row.
type edited struct{}

// canUpdateInPlace reports whether a preview is the one that Edit made of an original,
// which is still as Edit left it. No other worker will then write to that original.
func (s *System) canUpdateInPlace(preview, original ark.Entity) bool {
	return s.edits.Has(original) && s.records[original.ID()].preview == preview &&
		s.hidden.Has(original) && !s.changes.Has(original) && s.geometries.Has(original)
}

// updateInPlace builds the geometry too, while the preview's outline is loaded.
// It leaves the marks to unhideEdited.
func (s *System) updateInPlace(commands ecs.Commands, preview, original ark.Entity, o *outline) {
	area := s.areas.Get(original)
	area.Nodes = append(area.Nodes[:0], o.nodes...)
	s.geometries.Get(original).build(o)
	s.records[original.ID()].built = true
	switch from, to := s.caches.Get(preview), s.caches.Get(original); {
	case from != nil && to != nil:
		to.Nodes = append(to.Nodes[:0], from.Nodes...)
	case from != nil || to != nil:
		s.copyCache(commands.Edit(0, original), preview)
	}
}

// updateLater goes through the barrier, since other previews may have the same original.
func (s *System) updateLater(commands ecs.Commands, preview, original ark.Entity) {
	edit := commands.Edit(0, original)
	ecs.Set(edit, Area{slices.Clone(s.areas.Get(preview).Nodes)})
	s.copyCache(edit, preview)
	ecs.Set(edit, ecs.Updated{})
	unhide(edit)
	edit.Then(s.markUnbuilt)
}

func (s *System) copyCache(original ecs.Edit, preview ark.Entity) {
	if cache := s.caches.Get(preview); cache != nil {
		ecs.Set(original, LocalNodes{slices.Clone(cache.Nodes)})
	} else {
		ecs.Remove[LocalNodes](original)
	}
}

// unhide undoes what Edit did to an original.
func unhide(original ecs.Edit) {
	ecs.Remove[ecs.Hidden](original)
	ecs.Remove[edited](original)
}

// unhideEdited unhides the originals that were updated in place, and marks them Updated.
func (s *System) unhideEdited() {
	s.gather(s.hiddenOriginals)
	for _, original := range s.work {
		if !s.record(original).built && s.edits.Has(original) { // Its preview was refused, or has gone.
			s.addEdited.Remove(original)
		}
	}
	s.unhideAll.ExchangeBatchFn(s.hiddenOriginals.Batch(), nil)
}
