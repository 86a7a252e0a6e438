package session

import "sync"

// jobs keeps slow work off the session's goroutine.
type jobs struct {
	wake     func()
	finished chan func()
	closed   chan struct{}
	pending  int
	writing  sync.WaitGroup
	waking   sync.Mutex // Held so that nothing wakes a window that has gone.
}

// start runs work in the background. The function that it returns is then called on the session's goroutine.
func (j *jobs) start(work func() func()) {
	j.pending++
	go func() {
		then := work()
		j.post(func() {
			j.pending--
			then()
		})
	}()
}

// post may be called from any goroutine.
func (j *jobs) post(call func()) {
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

func (j *jobs) collectJobs() {
	for len(j.finished) > 0 {
		j.awaitJob()
	}
}

func (j *jobs) awaitJob() { (<-j.finished)() }

func (j *jobs) stopJobs() {
	j.waking.Lock()
	j.wake = nil
	j.waking.Unlock()
	close(j.closed)
	j.writing.Wait()
}
