package command

import "iter"

// Pending waits for the writers opened so far and lists their items, in no set order, without
// removing them. The loop holds the queue, so its body must not call Wait, Drain, Reset or Pending.
func (q *Queue[T]) Pending() iter.Seq[T] {
	return func(yield func(T) bool) {
		q.reading.Lock()
		defer q.reading.Unlock()
		for _, b := range q.opened() {
			b.wait()
			for _, item := range b.items {
				if !yield(item) {
					return
				}
			}
		}
	}
}
