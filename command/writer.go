package command

import "sync"

// A Writer adds items to a [Queue]. It is a small handle, safe to copy and to
// use from several goroutines at once. Once it is closed it does nothing, even
// when the queue has given its storage to another. The zero value is closed.
type Writer[T any] struct {
	buffer *buffer[T]
	round  uint64 // Of the buffer's signal, which moves on when the writer is closed.
}

// buffer is the pooled storage behind a writer.
type buffer[T any] struct {
	key    uint64
	signal Signal
	open   Dependency

	mu    sync.Mutex
	after Dependency // What CloseAfter was given.
	items []T
	runs  []run
	stale int // How many items an earlier writer left in that memory.
}

// A run is the items, from start to the next run's, that were written at one index.
type run struct{ index, start int }

// Write adds an item, and reports false if the writer is closed and the item dropped.
//
// Items come out by index, and those of one index in the order written. One
// goroutine can pass 0 throughout. A parallel loop passes its loop index, so
// that the order does not depend on which worker came first.
func (w Writer[T]) Write(index int, item T) bool {
	b := w.buffer
	if b == nil {
		return false
	}
	b.mu.Lock()
	// After CloseAfter, the handle is good until that work is done or the buffer is reopened.
	open := !b.signal.done(w.round) || b.open.round == w.round && !b.after.Done()
	if open {
		if last := len(b.runs) - 1; last < 0 || b.runs[last].index != index {
			b.runs = append(b.runs, run{index, len(b.items)})
		}
		b.items = append(b.items, item)
	}
	b.mu.Unlock()
	return open
}

// Close completes the writer. The queue waits for every writer, so each must be
// closed. Only the first call of Close or CloseAfter counts.
func (w Writer[T]) Close() { w.CloseAfter(Dependency{}) }

// CloseAfter leaves the writer open until work is complete, and returns at once.
func (w Writer[T]) CloseAfter(work Dependency) {
	b := w.buffer
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.signal.done(w.round) {
		b.after = work
		b.signal.Complete()
	}
}

func (b *buffer[T]) begin(key uint64) Writer[T] {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.key, b.open, b.after = key, b.signal.Begin(), Dependency{}
	return Writer[T]{b, b.open.round}
}

// wait returns when the buffer takes no more writes, and none is under way.
func (b *buffer[T]) wait() {
	b.open.Wait()
	b.after.Wait()
	b.mu.Lock()
	b.after = Dependency{}
	b.mu.Unlock()
}

func (b *buffer[T]) run(i int) []T {
	if i+1 < len(b.runs) {
		return b.items[b.runs[i].start:b.runs[i+1].start]
	}
	return b.items[b.runs[i].start:]
}

// empty leaves the items to be overwritten by the next writer. It clears only
// those that the last did not overwrite, so that they keep no memory alive.
func (b *buffer[T]) empty() {
	written := len(b.items)
	clear(b.items[written:max(written, b.stale)])
	b.items, b.runs, b.stale = b.items[:0], b.runs[:0], written
}
