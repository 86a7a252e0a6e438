package override

import (
	"slices"

	"github.com/sinew/sinew/internal/frame"
)

// A Copy is a set in one block with the memory that a stack's results need, so that one wait brings it all into the cache.
type Copy struct {
	Set
	holdMemory     [1]hold
	overrideMemory [10]frame.Override
}

// Keep makes the copy equal to a set.
func (c *Copy) Keep(from *Set) {
	if c.holds == nil {
		c.holds, c.holdMemory[0].overrides = c.holdMemory[:0], c.overrideMemory[:0]
	}
	c.CopyFrom(from)
}

// CopyFrom makes the set equal to another, in memory of its own that it uses again.
func (s *Set) CopyFrom(from *Set) {
	s.Game, s.Unowned = append(s.Game[:0], from.Game...), append(s.Unowned[:0], from.Unowned...)
	s.holds, s.deferred = copyHolds(s.holds, from.holds), copyHolds(s.deferred, from.deferred)
}

func copyHolds(to, from []hold) []hold {
	to = slices.Grow(to[:0], len(from))[:len(from)]
	for i, h := range from {
		h.overrides = append(to[i].overrides[:0], h.overrides...)
		to[i] = h
	}
	return to
}

// Shift adds to the clocks and the frame numbers that the set has. Both wrap, so they may stand for negative numbers.
func (s *Set) Shift(ticks uint64, frames uint32) {
	for _, holds := range [...][]hold{s.holds, s.deferred} {
		for i := range holds {
			holds[i].clock += ticks
			holds[i].frame += frames
		}
	}
}
