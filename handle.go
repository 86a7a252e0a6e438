package sinew

import (
	"errors"
	"sync"

	"github.com/sinew/sinew/skeleton"
)

// A Character is a handle to one animated instance of a rig. It is small and
// comparable. Once the character is removed the handle is stale, and never
// reaches another. The zero value is stale too, and ignores every call.
type Character struct {
	service        *Service
	id, generation uint32
}

// Alive reports whether the character has been spawned and not removed.
func (h Character) Alive() bool { return h.service != nil && h.service.handles.slot(h) != 0 }

// Slot returns the draw slot that links a [skeleton.Pose] to this character; see [Service.Upload].
func (h Character) Slot() skeleton.Slot { return skeleton.Slot(h.id)<<32 | skeleton.Slot(h.generation) }

// find returns the character, or reports the call and returns nil.
func (h Character) find(call string) *character {
	if s := h.service; s != nil {
		if slot := s.handles.slot(h); slot != 0 {
			return &s.characters[slot]
		}
		s.report(call, ErrStale)
	}
	return nil
}

// get is find for calls that return their error.
func (h Character) get() (*character, error) {
	if !h.Alive() {
		return nil, ErrStale
	}
	return &h.service.characters[h.service.handles.slot(h)], nil
}

var errOtherService = errors.New("the character belongs to another service")

// handles lead from IDs to slots. Any goroutine may take an ID, in whatever
// order; slots, which decide every result, are assigned in the order of playback.
type handles struct {
	seats []handleSeat // By ID. Only the service's goroutine uses them.

	mu     sync.Mutex
	free   []Character
	issued uint32
	oldest uint32 // No handle of an earlier generation is valid.
	newest uint32
}

type handleSeat struct{ slot, generation uint32 }

func (t *handles) slot(h Character) uint32 {
	if int(h.id) < len(t.seats) && t.seats[h.id].generation == h.generation {
		return t.seats[h.id].slot
	}
	return 0
}

// run returns the first character's slot, and how many live characters of a service have the slots that follow it.
func (t *handles) run(s *Service, characters []Character) (first uint32, count int) {
	const longest = 256 // A run that fails halfway is looked for again.
	characters = characters[:min(len(characters), longest)]
	if first = t.slot(characters[0]); first == 0 {
		return 0, 0
	}
	for i, h := range characters {
		if h.service != s || t.slot(h) != first+uint32(i) {
			return first, i
		}
	}
	return first, len(characters)
}

func (t *handles) reserve(s *Service) Character {
	t.mu.Lock()
	defer t.mu.Unlock()
	if last := len(t.free) - 1; last >= 0 {
		h := t.free[last]
		t.free = t.free[:last]
		return h
	}
	t.issued++
	return Character{s, t.issued - 1, t.oldest + 1}
}

// assign reports false for a handle that was reserved before a reset.
func (t *handles) assign(h Character, slot uint32) bool {
	if h.generation <= t.oldest {
		return false
	}
	for len(t.seats) <= int(h.id) {
		t.seats = append(t.seats, handleSeat{})
	}
	t.seats[h.id] = handleSeat{slot, h.generation}
	return true
}

func (t *handles) release(h Character) {
	t.assign(h, 0)
	t.recycle(h)
}

// recycle gives back an ID that has no slot.
func (t *handles) recycle(h Character) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if h.generation > t.oldest {
		h.generation++
		t.free, t.newest = append(t.free, h), max(t.newest, h.generation)
	}
}

func (t *handles) releaseAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.seats, t.free, t.issued, t.oldest = nil, nil, 0, max(t.newest, t.oldest+1)
}
