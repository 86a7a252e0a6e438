// Package jobs keeps slow work off the viewer's goroutine.
package jobs

import "sync"

// A Queue runs work in the background, and hands the results to the one goroutine that collects them.
type Queue struct {
	wake     func()
	finished chan func()
	closed   chan struct{}
	pending  int
	writing  sync.WaitGroup
	waking   sync.Mutex // Held so that nothing wakes a window that has gone.
}

// New returns a queue that calls wake, unless that is nil, from any goroutine when there is something to collect.
func New(wake func()) *Queue {
	return &Queue{wake: wake, finished: make(chan func(), 64), closed: make(chan struct{})}
}

// Write is Start for work that Close must wait for.
func (j *Queue) Write(work func() func()) {
	j.writing.Add(1)
	j.Start(func() func() {
		defer j.writing.Done()
		return work()
	})
}

// Pending reports whether any work is yet to be collected.
func (j *Queue) Pending() bool { return j.pending > 0 }

// Start runs work in the background. The function that it returns is then called by Collect.
func (j *Queue) Start(work func() func()) {
	j.pending++
	go func() {
		then := work()
		j.Post(func() {
			j.pending--
			then()
		})
	}()
}

// Post has a function called by Collect. It may be called from any goroutine.
func (j *Queue) Post(call func()) {
	select {
	case j.finished <- call:
	case <-j.closed:
	}
	j.waking.Lock()
	defer j.waking.Unlock()
	if j.wake != nil {
		j.wake()
	}
}

// Collect takes in all the work that has finished.
func (j *Queue) Collect() {
	for len(j.finished) > 0 {
		j.Await()
	}
}

// Await waits for one result, and takes it in.
func (j *Queue) Await() { (<-j.finished)() }

// Close waits until the files that are being written are whole.
func (j *Queue) Close() {
	j.waking.Lock()
	j.wake = nil
	j.waking.Unlock()
	close(j.closed)
	j.writing.Wait()
}
