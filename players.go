package sinew

import (
	"slices"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/mix"
)

// A playerIndex finds the characters of a rig that use a clip. It is built when first needed, and
// catches up with later changes from a log. When that is full the index is dropped: by then the
// changes have paid for building another, and so logging one never allocates.
type playerIndex struct {
	slots   map[clipUse][]uint32 // A slot may be listed twice, or no longer use the clip.
	changed []uint32             // The slots whose plays have changed.
	read    int                  // How many of those are in the index.
}

// A clipUse is either a clip that a character plays, or the address of a binding that its record has.
type clipUse struct{ clip, binding uint32 }

// players returns the characters that play any of some clips, or are still drawn with one, by slot.
func (r *Rig) players(clips []*Clip) (players []Character) {
	// A play that shows a variant does not count as a use of the clip itself.
	if !slices.ContainsFunc(clips, func(c *Clip) bool { return c.binding.InUse() || len(c.variants) > 0 }) {
		return nil
	}
	r.indexPlayers()
	var slots []uint32
	for _, clip := range clips {
		slots = append(slots, r.index.slots[clipUse{clip: uint32(clip.id)}]...)
		slots = append(slots, r.index.slots[clipUse{binding: clip.binding.Address}]...)
	}
	slices.Sort(slots)
	for _, slot := range slices.Compact(slots) {
		if c := r.member(slot); c != nil && slices.ContainsFunc(clips, c.uses) {
			players = append(players, c.handle())
		}
	}
	return players
}

func (r *Rig) indexPlayers() {
	if r.index == nil {
		r.index = &playerIndex{slots: map[clipUse][]uint32{}, changed: make([]uint32, 0, len(r.service.characters))}
		for _, h := range r.members() {
			r.index.add(h.lookUp())
		}
	}
	for _, slot := range r.index.changed[r.index.read:] {
		if c := r.member(slot); c != nil {
			r.index.add(c)
		}
	}
	r.index.read = len(r.index.changed)
}

// member returns the character in a slot, or nil unless it is one of the rig's.
func (r *Rig) member(slot uint32) *character {
	if all := r.service.characters; int(slot) < len(all) && all[slot].rig == r {
		return &all[slot]
	}
	return nil
}

func (x *playerIndex) add(c *character) {
	add := func(use clipUse) {
		if use != (clipUse{}) {
			x.slots[use] = append(x.slots[use], c.slot)
		}
	}
	for _, p := range c.plays {
		add(clipUse{clip: uint32(p.Clip)})
		add(clipUse{clip: uint32(p.Reference)})
		if p.Shown != p.Clip {
			add(clipUse{clip: uint32(p.Shown)})
		}
	}
	for _, p := range c.tables().PlaysOf(c.record()) {
		add(clipUse{binding: p.Binding})
	}
}

// logPlays tells the rig's index, if it has one, that a character's plays have changed.
func (r *Rig) logPlays(slot uint32) {
	switch x := r.index; {
	case x == nil:
	case len(x.changed) == cap(x.changed):
		r.index = nil
	default:
		x.changed = append(x.changed, slot)
	}
}

func (c *character) uses(clip *Clip) bool {
	played := func(p mix.Play) bool { return p.Clip == clip.id || p.Shown == clip.id || p.Reference == clip.id }
	drawn := func(p frame.Play) bool { return p.Binding != 0 && p.Binding == clip.binding.Address }
	return slices.ContainsFunc(c.plays, played) || slices.ContainsFunc(c.tables().PlaysOf(c.record()), drawn)
}
