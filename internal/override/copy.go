package override

import "slices"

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
