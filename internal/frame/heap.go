package frame

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/sinew/sinew/internal/heap"
)

// ErrFull is wrapped by every error that means there is no room.
var ErrFull = errors.New("out of memory")

// ReleaseFrames is how many frames pass before a released range is used again:
// two that may still be in flight, and one of history.
const ReleaseFrames = 3

// A Span is a range of a table. The zero span is none.
type Span struct{ At, Len uint32 }

// End returns the address after the span.
func (s Span) End() uint32 { return s.At + s.Len }

// Ranges hands out spans, growing up to a limit, and takes them back only once nothing can read them.
type Ranges struct {
	free     heap.Heap
	released [ReleaseFrames][]Span // Those of this frame come first.
}

const (
	minimumCapacity = 64
	// What is full grows by one part in this many. Tables stay lean, since they
	// are the cost of a character; pages take longer steps, since they are slow to copy.
	tableGrowth, pageGrowth = 8, 2
)

func (r *Ranges) alloc(size, limit, growth int) (Span, bool) {
	if size == 0 {
		return Span{}, true
	}
	at, ok := r.free.Alloc(size)
	if !ok {
		needed := r.free.End() + size
		if needed > limit {
			return Span{}, false
		}
		r.free.Resize(min(limit, max(needed, r.Capacity()+max(r.Capacity()/growth, minimumCapacity))))
		at, _ = r.free.Alloc(size)
	}
	return Span{uint32(at), uint32(size)}, true
}

// Release gives a span back, after [ReleaseFrames].
func (r *Ranges) Release(span Span) {
	if span.Len > 0 {
		r.released[0] = append(r.released[0], span)
	}
}

// undo gives back at once a span that nothing has seen.
func (r *Ranges) undo(span Span) {
	if span.Len > 0 {
		r.free.Free(int(span.At), int(span.Len))
	}
}

// Capacity returns the size of the buffer that the spans lie in.
func (r *Ranges) Capacity() int { return r.free.Capacity() }

// End returns the address after the last span.
func (r *Ranges) End() int { return r.free.End() }

func (r *Ranges) unused() int { return r.Capacity() - r.free.Used() }

// growTo makes the capacity at least so much.
func (r *Ranges) growTo(capacity int) { r.free.Resize(max(r.Capacity(), capacity)) }

// endFrame shrinks a buffer that is mostly empty, unless its capacity is within keep.
func (r *Ranges) endFrame(keep int) {
	oldest := r.released[ReleaseFrames-1]
	for _, span := range oldest {
		r.undo(span)
	}
	copy(r.released[1:], r.released[:])
	r.released[0] = oldest[:0]
	if end := r.free.End(); r.free.Capacity() > max(4*end, keep, minimumCapacity) {
		r.free.Resize(max(2*end, minimumCapacity))
	}
}

// A Heap is a table whose spans are handed out. Element 0 is never among them, and stays zero.
type Heap[T any] struct {
	Table[T]
	Ranges
	name  string
	limit *int // In bytes.
}

func (h *Heap[T]) init(name string, limit *int) {
	h.name, h.limit = name, limit
	h.alloc(1, minimumCapacity, tableGrowth)
	h.Resize(h.Capacity())
}

// Alloc returns a span of size elements, whose contents are left from their last use.
func (h *Heap[T]) Alloc(size int) (Span, error) {
	unit := int(unsafe.Sizeof(h.Data[0]))
	span, ok := h.alloc(size, h.most(), tableGrowth)
	if !ok {
		return Span{}, fmt.Errorf("%w: the %s heap holds %d bytes and has no room for %d more within its limit of %d",
			ErrFull, h.name, h.Usage().Bytes, size*unit, *h.limit)
	}
	h.Resize(h.Capacity())
	return span, nil
}

// Store copies data into a new span.
func (h *Heap[T]) Store(data []T) (Span, error) {
	span, err := h.Alloc(len(data))
	copy(h.Edit(span), data)
	return span, err
}

// Replace copies data over the start of a span, which it first exchanges for
// another if it is too small, or releases if there is no data. An error changes nothing.
func (h *Heap[T]) Replace(span *Span, data []T) error {
	if len(data) > int(span.Len) || len(data) == 0 {
		other, err := h.Alloc(len(data))
		if err != nil {
			return err
		}
		h.Release(*span)
		*span = other
	}
	copy(h.Edit(Span{span.At, uint32(len(data))}), data)
	return nil
}

// A Reservation sets room aside for a change that must happen whole or not at all. The zero value is ready.
type Reservation struct{ moves []move }

// A move takes a span to a larger place.
type move struct {
	ranges *Ranges
	span   *Span
	to     Span
}

// Reserve makes sure that, once the reservation is committed, the span has room for size elements.
func (h *Heap[T]) Reserve(r *Reservation, span *Span, size int) error {
	if size <= int(span.Len) {
		return nil
	}
	to, err := h.Alloc(size)
	if err == nil {
		r.moves = append(r.moves, move{&h.Ranges, span, to})
	}
	return err
}

// Commit exchanges the spans that were too small. Their contents are not kept.
func (r *Reservation) Commit() {
	for _, m := range r.moves {
		m.ranges.Release(*m.span)
		*m.span = m.to
	}
	r.moves = nil
}

// Cancel frees at once all that was reserved and not committed.
func (r *Reservation) Cancel() {
	for _, m := range r.moves {
		m.ranges.undo(m.to)
	}
	r.moves = nil
}

// Usage says how full a heap is. Spans that are released but not yet free still count.
type Usage struct {
	Bytes       int
	BufferBytes int
	Count       int
}

// Usage leaves element 0 out.
func (h *Heap[T]) Usage() Usage {
	unit := int(unsafe.Sizeof(h.Data[0]))
	return Usage{(h.free.Used() - 1) * unit, len(h.Data) * unit, h.free.Count() - 1}
}

// makeRoom grows the heap to hold count more elements, as far as its limit allows.
func (h *Heap[T]) makeRoom(count int) {
	h.growTo(min(h.free.Used()+count, h.most()))
	h.Resize(h.Capacity())
}

// most returns how many elements the limit allows.
func (h *Heap[T]) most() int { return *h.limit / int(unsafe.Sizeof(h.Data[0])) }

func (h *Heap[T]) endFrame(keep int) {
	h.forgetChanges()
	h.Ranges.endFrame(keep)
	h.Resize(h.Capacity())
}
