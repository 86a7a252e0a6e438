package icon

import "slices"

// A radixSorter is a stable sort of indices by 32-bit keys, in linear time. A
// comparison sort of 100,000 icons would take half of a frame by itself.
type radixSorter struct{ items, spare []sortItem }

type sortItem struct {
	key   uint32
	index int32
}

func (r *radixSorter) reset() { r.items = r.items[:0] }

func (r *radixSorter) add(key uint32, index int) {
	r.items = append(r.items, sortItem{key, int32(index)})
}

// resized returns s with the given length, and whatever its memory held before.
func resized[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }

// sort takes the lowest digit first.
func (r *radixSorter) sort() {
	const digitBits, digitMask = 10, 1<<10 - 1
	var highest uint32
	sorted := true
	for _, item := range r.items {
		sorted = sorted && item.key >= highest
		highest = max(highest, item.key)
	}
	if sorted {
		return
	}
	r.spare = resized(r.spare, len(r.items))
	for shift := 0; highest>>shift != 0; shift += digitBits {
		var next [digitMask + 1]int32
		for _, item := range r.items {
			next[item.key>>shift&digitMask]++
		}
		var start int32
		for digit, count := range &next {
			next[digit], start = start, start+count
		}
		for _, item := range r.items {
			digit := item.key >> shift & digitMask
			r.spare[next[digit]] = item
			next[digit]++
		}
		r.items, r.spare = r.spare, r.items
	}
}
