package sinew

import (
	"github.com/sinew/sinew/internal/prefetch"
	"github.com/sinew/sinew/internal/schedule"
)

// A crowd with constraints outgrows the processor's cache, and each character's state is a chain of pointers.
// So the loops over a crowd ask for one link of each of the next few characters, and their waits overlap.

// prefetchState asks for what the character in a slot points to. There may be none.
func (s *Service) prefetchState(slot uint32) {
	if int(slot) < len(s.characters) {
		c := &s.characters[slot]
		prefetch.Value(c.extras)
		prefetch.Slice(c.plays)
	}
}

// extrasIn returns those of the character in a slot, or nil.
func (s *Service) extrasIn(slot uint32) *extras {
	if int(slot) < len(s.characters) {
		return s.characters[slot].extras
	}
	return nil
}

// prefetchWoken asks for a character whose timer comes some way after the first. The loop does little else, so it looks far ahead.
func (s *Service) prefetchWoken(timers []schedule.Timer) {
	const ahead = 16
	if len(timers) > ahead && int(timers[ahead].Slot) < len(s.characters) {
		prefetch.Value(&s.characters[timers[ahead].Slot])
	}
}

// prefetchPending asks for what it takes to publish the slots that follow the first.
func (s *Service) prefetchPending(slots []uint32) {
	if len(slots) < 4 {
		return
	}
	// Where a few of a large crowd change, their records and plays lie far apart, and have left the cache.
	if len(slots) > 8 && slots[8] != slots[7]+1 && int(slots[8]) < len(s.characters) {
		at := s.characters[slots[8]].playsAt
		prefetch.Value(&s.tables.Records.Data[slots[8]])
		prefetch.Slice(s.tables.Plays.Data[at.At:at.End()])
	}
	s.prefetchState(slots[3])
	if e := s.extrasIn(slots[2]); e != nil {
		e.overrides.PrefetchOwners()
	}
	if e := s.extrasIn(slots[1]); e != nil {
		e.overrides.PrefetchResults()
		prefetch.Slice(s.tables.Bones.Data[e.overridesAt.At:][:e.overridesAt.Len])
	}
}
