package area

import (
	"slices"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/internal/worldreset"
)

// What System.Apply or System.Cancel has asked the next update to do.
const (
	requestNone = iota
	requestApply
	requestCancel
)

// Apply asks the next Update to apply every preview. It may be called from any
// goroutine, and takes back an earlier Cancel.
func (s *System) Apply() { s.requested.Store(requestApply) }

// Cancel asks the next Update to drop every preview and unhide the originals.
// It may be called from any goroutine, and takes back an earlier Apply.
func (s *System) Cancel() { s.requested.Store(requestCancel) }

func (s *System) cancel() {
	s.gather(s.previews)
	commands := s.barrier.Open(0)
	for _, preview := range s.work {
		ecs.Set(commands.Edit(0, preview), ecs.Deleted{})
		unhide(commands.Edit(0, s.temps.Get(preview).Original))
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

	// Deletions go first, so that an update finds out that its original is going.
	commands := s.barrier.Open(0)
	for i, preview := range s.work {
		s.prefetchRecord(i)
		s.patchOwner(preview)
		s.relist(preview)
		if temp := s.temps.Get(preview); temp != nil && temp.Delete {
			ecs.Set(commands.Edit(0, temp.Original), ecs.Deleted{})
		}
	}
	commands.Close()
	s.barrier.Play()

	pool.For(len(s.work), grain, s.applyJob)
	s.unhideEdited()
	s.barrier.Play()
	// The previews left with no fault are the updates and deletions, and ark marks a whole table at once.
	s.addDeleted.AddBatchFn(s.validPreviews.Batch(), nil)
}

// patchOwner passes a new area from a temporary owner, which is about to go, to
// that owner's original.
func (s *System) patchOwner(preview ark.Entity) {
	temp, owner := s.temps.Get(preview), s.owners.Get(preview)
	if temp == nil || owner == nil || !temp.Original.IsZero() || temp.Delete {
		return
	}
	if above := s.temps.Get(owner.Entity); above != nil && !above.Replace && worldreset.Alive(s.world, above.Original) {
		owner.Entity = above.Original
	}
}

func (s *System) applyRange(worker, from, to int) {
	o, commands := s.outlines[worker], s.barrier.Open(uint64(from))
	defer commands.Close()
	for i := from; i < to; i++ {
		s.prefetchUpdates(s.work[i:to])
		if s.isPreview(s.work[i]) { // The deletions, or an observer of them, may have taken it.
			s.applyOne(commands, s.work[i], o)
		}
	}
}

func (s *System) applyOne(commands ecs.Commands, preview ark.Entity, o *outline) {
	temp := s.temps.Get(preview)
	var fault Fault
	if !temp.Delete {
		fault = s.previewFault(preview, o.load(s.areas.Get(preview).Nodes))
	}
	s.setFault(commands, preview, fault)
	switch {
	case temp.Delete || fault.Reason != noFault:
	case temp.Original.IsZero():
		edit := commands.Edit(0, preview)
		ecs.Remove[ecs.Temp](edit)
		ecs.Set(edit, ecs.Applied{})
		ecs.Set(edit, ecs.Created{})
		ecs.Set(edit, ecs.Updated{})
	case s.canUpdateInPlace(preview, temp.Original):
		s.updateInPlace(commands, preview, temp.Original, o)
	default:
		s.updateLater(commands, preview, temp.Original)
	}
}

// previewFault returns a preview's fault, given that of its outline.
func (s *System) previewFault(preview ark.Entity, outline Fault) Fault {
	temp := s.temps.Get(preview)
	switch {
	case temp == nil || temp.Delete:
		return Fault{}
	case outline.Reason == noFault && !temp.Original.IsZero() && !s.isApplied(temp.Original):
		return Fault{OriginalGone, s.areas.Get(preview).Nodes[0]}
	}
	return outline
}

func (s *System) isApplied(area ark.Entity) bool {
	return s.areas.Has(area) && !s.temps.Has(area) && !s.deleted.Has(area)
}
