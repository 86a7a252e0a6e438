package area

import (
	"slices"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/ecs"
)

// What the tool has asked for.
const (
	undecided = iota
	applying
	cancelling
)

// Apply asks the next Update to apply every preview. It may be called from any
// goroutine, and takes back an earlier Cancel.
func (s *System) Apply() { s.verdict.Store(applying) }

// Cancel asks the next Update to drop every preview and unhide the originals.
// It may be called from any goroutine, and takes back an earlier Apply.
func (s *System) Cancel() { s.verdict.Store(cancelling) }

func (s *System) cancel() {
	s.gather(s.previews)
	commands := s.barrier.Open(0)
	for _, preview := range s.work {
		ecs.Set(commands.Edit(0, preview), ecs.Deleted{})
		ecs.Remove[ecs.Hidden](commands.Edit(0, s.temps.Get(preview).Original))
	}
	commands.Close()
	s.barrier.Play()
}

func (s *System) apply(pool *command.Pool) {
	s.gather(s.previews)
	if len(s.work) == 0 {
		return
	}
	slices.Reverse(s.work) // Ark fills a gap in a table with its last row, so take from the end.
	for _, preview := range s.work {
		s.patchOwner(preview)
		s.relist(preview)
	}

	// Deletions go first, so that an update finds out that its original is going.
	commands := s.barrier.Open(0)
	for _, preview := range s.work {
		if temp := s.temps.Get(preview); temp.Delete {
			ecs.Set(commands.Edit(0, preview), ecs.Deleted{})
			ecs.Set(commands.Edit(0, temp.Original), ecs.Deleted{})
		}
	}
	commands.Close()
	s.barrier.Play()

	pool.For(len(s.work), grain, s.applyJob)
	// Two previews may have one original, so the copies are not made in parallel.
	for _, preview := range s.work {
		if s.record(preview).checked {
			s.copyToOriginal(preview)
		}
	}
	s.barrier.Play()
	// The previews left with no fault are the updates, and ark marks whole tables quickly.
	s.addDeleted.AddBatchFn(s.faultless.Batch(), nil)
}

// patchOwner passes a new area from a temporary owner, which is about to go, to
// that owner's original.
func (s *System) patchOwner(preview ark.Entity) {
	temp, owner := s.temps.Get(preview), s.owners.Get(preview)
	if owner == nil || !temp.Original.IsZero() || temp.Delete {
		return
	}
	if above := s.temps.Get(owner.Entity); above != nil && !above.Replace && s.world.Alive(above.Original) {
		owner.Entity = above.Original
	}
}

func (s *System) applyPiece(worker, from, to int) {
	o, commands := s.outlines[worker], s.barrier.Open(uint64(from))
	defer commands.Close()
	o.gathered = o.gathered[:0]
	for _, preview := range s.work[from:to] { // Apart, so that the waits for memory overlap.
		if area := s.areas.Get(preview); area != nil {
			o.gathered = append(o.gathered, area.Nodes...)
		}
	}
	nodes := o.gathered
	for _, preview := range s.work[from:to] {
		area := s.areas.Get(preview)
		if area == nil { // An observer of the deletions has destroyed it.
			continue
		}
		o.load(nodes[:len(area.Nodes)])
		if nodes = nodes[len(area.Nodes):]; s.deleted.Has(preview) {
			continue
		}
		fault := s.judge(preview, o.check())
		if s.report(commands, preview, fault); fault.Reason != sound {
			continue
		}
		s.records[preview.ID()].checked = true
		if original := s.temps.Get(preview).Original; original.IsZero() {
			edit := commands.Edit(0, preview)
			ecs.Remove[ecs.Temp](edit)
			ecs.Set(edit, ecs.Applied{})
			ecs.Set(edit, ecs.Created{})
			ecs.Set(edit, ecs.Updated{})
		} else {
			ecs.Remove[ecs.Hidden](commands.Edit(0, original))
			ecs.Set(commands.Edit(0, original), ecs.Updated{})
		}
	}
}

// judge returns a preview's fault, given that of its outline.
func (s *System) judge(preview ark.Entity, outline Fault) Fault {
	temp := s.temps.Get(preview)
	switch {
	case temp == nil || temp.Delete:
		return Fault{}
	case outline.Reason == sound && !temp.Original.IsZero() && !s.applied(temp.Original):
		return Fault{OriginalGone, s.areas.Get(preview).Nodes[0]}
	}
	return outline
}

func (s *System) applied(area ark.Entity) bool {
	return s.areas.Has(area) && !s.temps.Has(area) && !s.deleted.Has(area)
}

func (s *System) copyToOriginal(preview ark.Entity) {
	original := s.temps.Get(preview).Original
	area := s.areas.Get(original)
	if area == nil {
		return
	}
	area.Nodes = append(area.Nodes[:0], s.areas.Get(preview).Nodes...)
	s.record(original).checked = true
	switch from, to := s.caches.Get(preview), s.caches.Get(original); {
	case from != nil && to != nil:
		to.Nodes = append(to.Nodes[:0], from.Nodes...)
	case from != nil:
		s.addCache.Add(original, &LocalNodes{slices.Clone(from.Nodes)})
	case to != nil:
		s.addCache.Remove(original)
	}
}
