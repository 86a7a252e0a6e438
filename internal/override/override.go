// Package override keeps one character's joint overrides by owner: the game's
// own, and the results of each constraint stack. A stack's hides the game's on the
// same joint, which shows again when the stack lets go.
package override

import (
	"cmp"
	"iter"
	"slices"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/prefetch"
	"github.com/sinew/sinew/skeleton"
)

// A Set is empty as its zero value. Every list of overrides is sorted by joint.
type Set struct {
	Game []frame.Override
	// Unowned lists the joints of Game that came from a snapshot that did not say
	// whose they were. They may be a stack's old results, so a stack that takes one clears it.
	Unowned []int

	holds    []hold // No two have the same joint.
	deferred []hold // Those given while the character is frozen.
}

// A hold is the results of one stack.
type hold struct {
	owner     any    // Nil for results that came from a snapshot.
	frame     uint32 // For which they were given.
	clock     uint64 // At which a snapshot's were restored.
	overrides []frame.Override
}

// PrefetchOwners asks for the memory that [Set.PrefetchResults] reads.
func (s *Set) PrefetchOwners() { prefetch.Slice(s.holds) }

// PrefetchResults asks for the stacks' results.
func (s *Set) PrefetchResults() {
	for i := range s.holds {
		prefetch.Slice(s.holds[i].overrides)
	}
}

// Put sets some of the game's overrides, or with weight 0 removes them, and reports
// whether anything changed. It also frees their joints from any stack that has not
// been solved for this frame, since that may have been thrown away.
func (s *Set) Put(overrides []skeleton.Override, now uint32) (changed bool) {
	at := 0
	for i := range overrides {
		o := &overrides[i]
		if len(s.holds)+len(s.Unowned) > 0 {
			changed = s.free(o.Joint, now) || changed
		}
		// A ragdoll gives the same joints in the same order in every frame.
		found := at < len(s.Game) && s.Game[at].Joint == float32(o.Joint)
		if !found {
			at, found = frame.FindOverride(s.Game, o.Joint)
		}
		switch {
		case o.Weight == 0:
			changed = remove(&s.Game, o.Joint) || changed
			continue
		case !found:
			s.Game = slices.Insert(s.Game, at, frame.Override{})
		}
		s.Game[at].Set(o)
		at, changed = at+1, true
	}
	return changed
}

func (s *Set) free(joint int, now uint32) (changed bool) {
	s.claim(joint)
	for i := range s.holds {
		if h := &s.holds[i]; h.frame != now {
			changed = remove(&h.overrides, joint) || changed
		}
	}
	return changed
}

// claim reports whether a joint's override was unowned, which it no longer is.
func (s *Set) claim(joint int) bool {
	at := slices.Index(s.Unowned, joint)
	if at >= 0 {
		s.Unowned = slices.Delete(s.Unowned, at, at+1)
	}
	return at >= 0
}

func remove(list *[]frame.Override, joint int) bool {
	at, found := frame.FindOverride(*list, joint)
	if found {
		*list = slices.Delete(*list, at, at+1)
	}
	return found
}

// Clear removes the game's overrides, and the results of stacks that have not
// been solved for this frame. It reports whether there were any.
func (s *Set) Clear(now uint32) (changed bool) {
	changed = len(s.Game) > 0
	s.Game, s.Unowned = s.Game[:0], nil
	for i := range s.holds {
		if h := &s.holds[i]; h.frame != now {
			changed = changed || len(h.overrides) > 0
			h.overrides = h.overrides[:0]
		}
	}
	return changed
}

// Hold replaces a stack's results, and reports whether anything changed. Of two stacks, the later takes a joint.
func (s *Set) Hold(owner any, now uint32, results []frame.Override) (changed bool) {
	for i := 0; len(s.Unowned) > 0 && i < len(results); i++ {
		joint := int(results[i].Joint)
		if s.claim(joint) {
			remove(&s.Game, joint)
		}
	}
	if len(s.holds) != 1 || s.holds[0].owner != owner {
		changed = s.makeWay(owner, now, results)
	}
	own := &s.holds[len(s.holds)-1]
	own.frame = now
	if slices.Equal(own.overrides, results) {
		return changed
	}
	own.overrides = append(own.overrides[:0], results...)
	return true
}

// makeWay takes some joints from every other owner, and leaves this one's hold last.
func (s *Set) makeWay(owner any, now uint32, results []frame.Override) (changed bool) {
	own, kept := hold{owner: owner}, s.holds[:0]
	for _, h := range s.holds {
		switch h.owner {
		case owner:
			own = h
		case nil:
			changed = true
		default:
			for i := range results {
				changed = remove(&h.overrides, int(results[i].Joint)) || changed
			}
			if len(h.overrides) > 0 || now-h.frame <= 1 {
				kept = append(kept, h)
			}
		}
	}
	clear(s.holds[len(kept):])
	s.holds = append(s.holds[:len(kept)], own)
	return changed
}

// Defer keeps a stack's results for [Set.Resume], and changes nothing that shows.
func (s *Set) Defer(owner any, now uint32, results []frame.Override) {
	s.deferred = slices.DeleteFunc(s.deferred, func(h hold) bool { return h.owner != owner && now-h.frame > 1 })
	at := slices.IndexFunc(s.deferred, func(h hold) bool { return h.owner == owner })
	if at < 0 {
		at, s.deferred = len(s.deferred), append(s.deferred, hold{owner: owner})
	}
	own := &s.deferred[at]
	own.frame, own.overrides = now, append(own.overrides[:0], results...)
}

// Resume holds the results that were deferred for this frame, and forgets the others.
func (s *Set) Resume(now uint32) {
	for _, h := range s.deferred {
		if h.frame == now {
			s.Hold(h.owner, now, h.overrides)
		}
	}
	s.deferred = nil
}

// Release forgets a stack, and reports whether it held any joint.
func (s *Set) Release(owner any) (changed bool) {
	s.deferred = slices.DeleteFunc(s.deferred, func(h hold) bool { return h.owner == owner })
	s.holds = slices.DeleteFunc(s.holds, func(h hold) bool {
		changed = changed || h.owner == owner && len(h.overrides) > 0
		return h.owner == owner
	})
	return changed
}

// Constrained reports whether any stack holds anything.
func (s *Set) Constrained() bool {
	return slices.ContainsFunc(s.holds, func(h hold) bool { return len(h.overrides) > 0 })
}

// Owners lists the stacks that the set knows.
func (s *Set) Owners() iter.Seq[any] {
	return func(yield func(any) bool) {
		for i := range s.holds {
			if s.holds[i].owner != nil && !yield(s.holds[i].owner) {
				return
			}
		}
		for _, d := range s.deferred {
			if !slices.ContainsFunc(s.holds, func(h hold) bool { return h.owner == d.owner }) && !yield(d.owner) {
				return
			}
		}
	}
}

// Restore makes some results, which no stack owns, the only ones. They give the
// saved pose until the clock moves on or a stack is solved, and then go.
func (s *Set) Restore(results []frame.Override, clock uint64) {
	s.holds, s.deferred = nil, nil
	if len(results) > 0 {
		s.holds = []hold{{clock: clock, overrides: results}}
	}
}

// Expire drops restored results if a clock is past theirs. If they stay, it returns the clock at which they will go.
func (s *Set) Expire(clock uint64) (next uint64) {
	if len(s.holds) == 0 || s.holds[0].owner != nil {
		return frame.Never
	}
	if clock > s.holds[0].clock {
		s.holds = nil
		return frame.Never
	}
	return s.holds[0].clock + 1
}

// Held returns the results of every stack at a clock, as [Set.Merged] does.
func (s *Set) Held(scratch *[]frame.Override, clock uint64) []frame.Override {
	return s.over(nil, scratch, clock)
}

// Merged returns the overrides that show at a clock. The list is one of the set's, or is left in scratch.
func (s *Set) Merged(scratch *[]frame.Override, clock uint64) []frame.Override {
	return s.over(s.Game, scratch, clock)
}

func (s *Set) over(below []frame.Override, scratch *[]frame.Override, clock uint64) []frame.Override {
	switch {
	case len(s.holds) == 0 || s.holds[0].owner == nil && clock > s.holds[0].clock:
		return below
	case len(s.holds) == 1 && len(below) == 0:
		return s.holds[0].overrides
	}
	for i := range s.holds {
		below = Merge(scratch, below, s.holds[i].overrides)
	}
	return below
}

// Below returns what a stack starts from: the game's overrides, under the results that other stacks gave for this frame.
func (s *Set) Below(owner any, now uint32, scratch *[]frame.Override) []frame.Override {
	below := s.Game
	for i := range s.holds {
		if h := &s.holds[i]; h.frame == now && h.owner != nil && h.owner != owner {
			below = Merge(scratch, below, h.overrides)
		}
	}
	return below
}

// Merge lays one list over another, and leaves the result in scratch. The lower list may be scratch itself.
func Merge(scratch *[]frame.Override, below, above []frame.Override) []frame.Override {
	merged := (*scratch)[:0]
	merged = append(merged, below...)
	for _, o := range above {
		if at, found := frame.FindOverride(merged, int(o.Joint)); found {
			merged[at] = o
		} else {
			merged = slices.Insert(merged, at, o)
		}
	}
	*scratch = merged
	return merged
}

// Renumber moves every override to the new index of its joint or morph, and drops those whose index is negative.
func (s *Set) Renumber(to skeleton.Match) {
	s.Game = renumber(s.Game, to)
	for i := range s.holds {
		s.holds[i].overrides = renumber(s.holds[i].overrides, to)
	}
	for i := range s.deferred {
		s.deferred[i].overrides = renumber(s.deferred[i].overrides, to)
	}
	for i, joint := range s.Unowned {
		s.Unowned[i] = to.Joints[joint]
	}
	s.Unowned = slices.DeleteFunc(s.Unowned, func(joint int) bool { return joint < 0 })
}

func renumber(list []frame.Override, to skeleton.Match) []frame.Override {
	for i := range list {
		switch morph, _ := list[i].Morph(); {
		case morph < 0:
			list[i].Joint = float32(to.Joints[int(list[i].Joint)])
		case to.Morphs[morph] < 0:
			list[i].Joint = -1
		default:
			list[i].Joint = float32(frame.FirstMorph + to.Morphs[morph])
		}
	}
	list = slices.DeleteFunc(list, func(o frame.Override) bool { return o.Joint < 0 })
	slices.SortFunc(list, func(a, b frame.Override) int { return cmp.Compare(a.Joint, b.Joint) })
	return list
}
