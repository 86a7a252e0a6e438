// Package handle leads from the handles that a game holds to the slots of living characters.
package handle

import (
	"sync"
	"sync/atomic"
)

// A Handle is an index and the generation in which it was issued. The zero value is never valid.
type Handle struct{ Index, Generation uint32 }

// A Table gives handles their slots. Any goroutine may reserve or recycle a handle,
// in whatever order. Slots decide every result, so one goroutine assigns them.
type Table struct {
	entries []entry // By index.
	salt    uint32

	mu     sync.Mutex
	free   []Handle
	issued uint32
	oldest uint32 // No handle of this generation or an earlier one is valid.
	newest uint32
}

type entry struct{ slot, generation uint32 }

var tables atomic.Uint32

// Init makes the table's numbers differ from those of every other; see [Table.Number].
func (t *Table) Init() {
	const golden = 0x9e3779b1 // Its multiples stay far apart.
	t.salt = tables.Add(1) * golden
}

// Number returns a handle as one number, which is never 0 and means nothing to another table.
func (t *Table) Number(h Handle) uint64 { return uint64(h.Index+1)<<32 | uint64(h.Generation+t.salt) }

// FromNumber is the inverse of Number.
func (t *Table) FromNumber(number uint64) Handle {
	return Handle{uint32(number>>32) - 1, uint32(number) - t.salt}
}

// Slot returns a handle's slot, or 0 if it has none.
func (t *Table) Slot(h Handle) uint32 {
	if uint(h.Index) < uint(len(t.entries)) && t.entries[h.Index].generation == h.Generation {
		return t.entries[h.Index].slot
	}
	return 0
}

// At returns the handle that has an index now.
func (t *Table) At(index uint32) Handle { return Handle{index, t.entries[index].generation} }

// Reserve returns a handle that has no slot yet.
func (t *Table) Reserve() Handle {
	t.mu.Lock()
	defer t.mu.Unlock()
	if last := len(t.free) - 1; last >= 0 {
		h := t.free[last]
		t.free = t.free[:last]
		return h
	}
	t.issued++
	return Handle{t.issued - 1, t.oldest + 1}
}

// Assign gives a reserved handle its slot. It reports false for one that was reserved before ReleaseAll.
func (t *Table) Assign(h Handle, slot uint32) bool {
	if h.Generation <= t.oldest {
		return false
	}
	for len(t.entries) <= int(h.Index) {
		t.entries = append(t.entries, entry{})
	}
	t.entries[h.Index] = entry{slot, h.Generation}
	return true
}

// Release makes a handle stale.
func (t *Table) Release(h Handle) {
	t.Assign(h, 0)
	t.Recycle(h)
}

// Recycle gives back a handle that has no slot.
func (t *Table) Recycle(h Handle) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if h.Generation > t.oldest {
		h.Generation++
		t.free, t.newest = append(t.free, h), max(t.newest, h.Generation)
	}
}

// ReleaseAll makes every handle stale.
func (t *Table) ReleaseAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.entries, t.free, t.issued, t.oldest = nil, nil, 0, max(t.newest, t.oldest+1)
}
