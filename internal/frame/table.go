package frame

import (
	"math/bits"
	"unsafe"

	"github.com/sinew/sinew/internal/hugepage"
)

// mergeBytes is the longest run of unchanged bytes that is uploaded rather than start another range.
const mergeBytes = 256

// A Table is an array that knows which of its elements changed in this frame.
type Table[T any] struct {
	Data []T

	changed     []uint64 // A bit for each element.
	first, last int      // The words of changed that may be set are [first, last).
}

// A Source is a table of any type, as a back end copies it.
type Source interface {
	// Bytes returns all of the table.
	Bytes() []byte
	// NextChange returns the first changed range of bytes at or after an offset, or an empty one.
	NextChange(offset int) (from, to int)
}

// Edit returns the elements of a span, and notes that they change.
func (t *Table[T]) Edit(span Span) []T {
	from, to := int(span.At), int(span.End())
	for i := from; i < to; i = i&^63 + 64 {
		t.mark(i>>6, ^uint64(0)>>(64-min(to-i, 64-i&63))<<(i&63))
	}
	return t.Data[from:to]
}

// EditOne is Edit for one element.
func (t *Table[T]) EditOne(at uint32) *T {
	t.mark(int(at>>6), 1<<(at&63))
	return &t.Data[at]
}

func (t *Table[T]) mark(word int, mask uint64) {
	if t.changed[word] == 0 {
		if t.last == 0 {
			t.first = word
		}
		t.first, t.last = min(t.first, word), max(t.last, word+1)
	}
	t.changed[word] |= mask
}

// Resize keeps what fits. New elements are zero.
func (t *Table[T]) Resize(size int) {
	if size == len(t.Data) {
		return
	}
	data, changed := hugepage.Make[T](size), make([]uint64, (size+63)/64)
	copy(data, t.Data)
	copy(changed, t.changed)
	t.Data, t.changed, t.last = data, changed, min(t.last, len(changed))
	if t.first >= t.last {
		t.first, t.last = 0, 0
	}
}

// Bytes implements [Source].
func (t *Table[T]) Bytes() []byte { return Cast[byte](t.Data) }

// NextChange implements [Source].
func (t *Table[T]) NextChange(offset int) (from, to int) {
	size := int(unsafe.Sizeof(t.Data[0]))
	from = t.next(offset/size, 0)
	to = from
	for start := from; start < len(t.Data) && (start-to)*size <= mergeBytes; start = t.next(to, 0) {
		to = t.next(start, ^uint64(0))
	}
	return from * size, to * size
}

// changes yields each element that changed in this frame.
func (t *Table[T]) changes(yield func(*T) bool) {
	for w := t.first; w < t.last; w++ {
		for word := t.changed[w]; word != 0; word &= word - 1 {
			if i := w<<6 + bits.TrailingZeros64(word); i >= len(t.Data) || !yield(&t.Data[i]) {
				return
			}
		}
	}
}

// next returns the first element from i on that changed or, with flip all ones,
// that did not. With none it returns the table's length.
func (t *Table[T]) next(i int, flip uint64) int {
	if flip == 0 {
		i = max(i, t.first<<6)
	}
	for ; i>>6 < t.last; i = i&^63 + 64 {
		if word := (t.changed[i>>6] ^ flip) >> (i & 63); word != 0 {
			return min(i+bits.TrailingZeros64(word), len(t.Data))
		}
	}
	if flip == 0 {
		return len(t.Data)
	}
	return min(i, len(t.Data))
}

func (t *Table[T]) forgetChanges() {
	clear(t.changed[t.first:t.last])
	t.first, t.last = 0, 0
}

// Cast returns the same memory as another type, which holds no pointers and needs no stricter alignment.
func Cast[To, From any](from []From) []To {
	size := len(from) * int(unsafe.Sizeof(*new(From))) / int(unsafe.Sizeof(*new(To)))
	if size == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(from))), size)
}
