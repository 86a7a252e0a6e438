package animator

import (
	"slices"

	"github.com/sinew/sinew/skeleton"
)

// A layout gives places to some joints and their ancestors, in the skeleton's order.
// Place 0 is the identity. A crowd's stacks are mostly alike, so a block keeps its last.
type layout struct {
	skeleton *skeleton.Skeleton
	chains   []int    // Each is its length, how many of its first joints are held, and then its joints.
	valid    bool     // Every chain is one of the skeleton's.
	loaded   []uint16 // The joint in each place from 1.
	places   []uint16 // For each joint, its place or 0.
	held     []uint16 // Places, in order.
	family   []relatives
}

// relatives are places. A joint's descendants lie after it and before the end, perhaps among others.
type relatives struct{ parent, end uint16 }

func (l *layout) arrange(s *skeleton.Skeleton, chains []int) {
	const loaded, held = 1, 2
	l.skeleton, l.chains, l.valid = s, append(l.chains[:0], chains...), true
	l.places = slices.Grow(l.places[:0], len(s.Joints))[:len(s.Joints)]
	clear(l.places)
	for ; len(chains) > 0; chains = chains[2+chains[0]:] {
		chain := chains[2 : 2+chains[0]]
		if l.valid = checkChain(s, chain...) == nil; !l.valid {
			break
		}
		for j := chain[len(chain)-1]; j >= 0 && l.places[j] == 0; j = s.Joints[j].Parent {
			l.places[j] = loaded
		}
		for _, j := range chain[:chains[1]] {
			l.places[j] = held
		}
	}
	l.loaded, l.held, l.family = l.loaded[:0], l.held[:0], append(l.family[:0], relatives{})
	for j, use := range l.places {
		if use == 0 {
			continue
		}
		place, parent := uint16(len(l.family)), uint16(0)
		if above := s.Joints[j].Parent; above >= 0 {
			parent = l.places[above]
		}
		l.places[j], l.loaded, l.family = place, append(l.loaded, uint16(j)), append(l.family, relatives{parent, place + 1})
		if use == held {
			l.held = append(l.held, place)
		}
	}
	for _, child := range slices.Backward(l.family) {
		l.family[child.parent].end = max(l.family[child.parent].end, child.end)
	}
}

// nested reports whether some limb moves with another, so that they cannot be solved at once.
func (l *layout) nested(limbs []Limb) bool {
	for i := 1; i < len(limbs); i++ {
		for j := range i {
			first, second := l.places[limbs[i].Upper], l.places[limbs[j].Upper]
			above, place := min(first, second), max(first, second)
			for place > above {
				place = l.family[place].parent
			}
			if place == above {
				return true
			}
		}
	}
	return false
}
