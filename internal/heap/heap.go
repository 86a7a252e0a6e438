// Package heap hands out ranges of a buffer that it never sees: offsets and
// sizes only, in whatever unit the caller counts.
package heap

// A Heap is a first-fit allocator. It always takes the lowest address that
// fits, so that the tail of a buffer drains and can be given back. The zero
// value is empty and has a capacity of 0.
type Heap struct {
	holes    holes // The free ranges below end; no two touch, and none touches end.
	end      int
	capacity int
	used     int
	count    int
}

// Alloc takes the lowest free range of the given size, in O(log n). It reports
// false if nothing fits, or if size is not positive.
func (h *Heap) Alloc(size int) (offset int, ok bool) {
	if size <= 0 {
		return 0, false
	}
	if hole, found := h.holes.firstFit(size); found {
		offset = hole.offset
		h.holes.replace(offset, span{offset + size, hole.size - size})
	} else if size <= h.capacity-h.end {
		offset = h.end
		h.end += size
	} else {
		return 0, false
	}
	h.used += size
	h.count++
	return offset, true
}

// Free gives back a range, exactly as Alloc gave it and only once, and merges
// it with its free neighbours.
func (h *Heap) Free(offset, size int) {
	h.used -= size
	h.count--
	freed := span{offset, size}
	before, after := h.holes.around(offset)
	if after.size > 0 && after.offset == freed.end() {
		h.holes.replace(after.offset, span{})
		freed.size += after.size
	}
	if before.size > 0 && before.end() == offset {
		h.holes.replace(before.offset, span{})
		freed = span{before.offset, before.size + freed.size}
	}
	if freed.end() == h.end {
		h.end = freed.offset
		return
	}
	h.holes.insert(freed)
}

// Resize grows or shrinks the heap. It shrinks no further than [Heap.End].
func (h *Heap) Resize(capacity int) { h.capacity = max(capacity, h.end) }

// Reset frees every range. The capacity stays.
func (h *Heap) Reset() {
	*h = Heap{capacity: h.capacity, holes: holes{nodes: h.holes.nodes[:0]}}
}

// End returns the offset one past the last unit in use.
func (h *Heap) End() int { return h.end }

// Used returns the number of units in use.
func (h *Heap) Used() int { return h.used }

// Capacity returns the number of units, free or in use.
func (h *Heap) Capacity() int { return h.capacity }

// Count returns the number of live allocations.
func (h *Heap) Count() int { return h.count }
