package command

import (
	"cmp"
	"math"
	"slices"
	"sync"
)

// A Queue collects items from many goroutines for one reader. The same writes
// give the same order, however the goroutines ran. The zero value is ready; do
// not copy it after use.
type Queue[T any] struct {
	mu    sync.Mutex
	open  []*buffer[T] // In the order opened.
	spare []*buffer[T]

	reading sync.Mutex // Held by Wait, Drain and Reset, and guards what follows.
	taken   []*buffer[T]
	byKey   []*buffer[T]
	places  []place
	drained []T
}

// place says where a run lies among the buffers of one key.
type place struct {
	index       int
	buffer, run int32
}

// Open registers a writer, which the caller must close. It may be called from
// any goroutine; a writer opened while Drain runs belongs to the next Drain.
//
// The key names the caller and decides the order. Writers with one key are
// merged by index, and ties go to the one opened first. That is repeatable if
// one goroutine opens them all, or if their indices differ.
func (q *Queue[T]) Open(key uint64) Writer[T] {
	q.mu.Lock()
	defer q.mu.Unlock()
	var b *buffer[T]
	if last := len(q.spare) - 1; last >= 0 {
		b, q.spare = q.spare[last], q.spare[:last]
	} else {
		b = new(buffer[T])
	}
	q.open = append(q.open, b)
	return b.begin(key)
}

// opened returns the buffers opened so far. The caller must hold q.reading while it uses them.
func (q *Queue[T]) opened() []*buffer[T] {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.open
}

// Wait returns when the writers opened so far are closed.
func (q *Queue[T]) Wait() {
	q.reading.Lock()
	defer q.reading.Unlock()
	for _, b := range q.opened() {
		b.wait()
	}
}

// Drain waits for the writers opened so far and returns their items, sorted by
// key, then index, then the order written. The caller may change the slice
// until the next Drain, which reuses it. Items already in order take linear time.
func (q *Queue[T]) Drain() []T {
	q.reading.Lock()
	defer q.reading.Unlock()
	q.take()
	old := q.drained
	if len(q.taken)+len(old) == 0 { // Most barriers of most frames. The last call left nothing to clear.
		return old
	}
	q.drained = old[:0]
	q.byKey = append(q.byKey[:0], q.taken...)
	slices.SortStableFunc(q.byKey, func(a, b *buffer[T]) int { return cmp.Compare(a.key, b.key) })
	for rest := q.byKey; len(rest) > 0; {
		same := 1
		for same < len(rest) && rest[same].key == rest[0].key {
			same++
		}
		q.merge(rest[:same])
		rest = rest[same:]
	}
	clear(old[min(len(q.drained), len(old)):]) // What was not overwritten must not keep memory alive.
	q.recycle()
	return q.drained
}

// Reset waits for the writers opened so far, drops their items and frees the
// queue's memory. The queue can be used again.
func (q *Queue[T]) Reset() {
	q.reading.Lock()
	defer q.reading.Unlock()
	q.take()
	for _, b := range q.taken {
		b.items, b.runs, b.stale = nil, nil, 0 // A game may keep the handle.
	}
	q.taken, q.byKey, q.places, q.drained = nil, nil, nil, nil
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, b := range q.spare {
		b.items, b.runs, b.stale = nil, nil, 0
	}
	q.spare = nil
	q.open = slices.Clone(q.open)
}

// take moves the open buffers to taken, and waits for them.
func (q *Queue[T]) take() {
	q.mu.Lock()
	q.taken = append(q.taken[:0], q.open...)
	clear(q.open)
	q.open = q.open[:0]
	q.mu.Unlock()
	for _, b := range q.taken {
		b.wait()
	}
}

// merge appends the items of buffers that share a key.
func (q *Queue[T]) merge(buffers []*buffer[T]) {
	if inOrder(buffers) {
		for _, b := range buffers {
			q.drained = append(q.drained, b.items...)
		}
		return
	}
	q.places = q.places[:0]
	for i, b := range buffers {
		for j, r := range b.runs {
			q.places = append(q.places, place{r.index, int32(i), int32(j)})
		}
	}
	slices.SortFunc(q.places, func(a, b place) int {
		if a.index != b.index {
			return cmp.Compare(a.index, b.index)
		}
		return cmp.Or(cmp.Compare(a.buffer, b.buffer), cmp.Compare(a.run, b.run))
	})
	for _, p := range q.places {
		q.drained = append(q.drained, buffers[p.buffer].run(int(p.run))...)
	}
}

func inOrder[T any](buffers []*buffer[T]) bool {
	last := math.MinInt
	for _, b := range buffers {
		for _, r := range b.runs {
			if r.index < last {
				return false
			}
			last = r.index
		}
	}
	return true
}

// recycle stacks the buffers so that next frame's writers, if opened in the
// same order, each get the one that has already grown to their size.
func (q *Queue[T]) recycle() {
	for _, b := range q.taken {
		b.empty()
	}
	slices.Reverse(q.taken)
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, unused := range q.spare {
		unused.empty()
	}
	q.spare = append(q.spare, q.taken...)
}
