package command

import (
	"slices"
	"sync"
	"sync/atomic"
)

// A Dependency stands for work that may still be running. It is a small value,
// safe to copy and to use from any goroutine. Once complete it stays so, and
// the zero value is complete.
type Dependency struct {
	work  work
	round uint64
}

// work is reused; round says which use is meant.
type work interface {
	done(round uint64) bool
	wait(round uint64)
}

// Done reports whether the work is complete. If so, its writes are visible to the caller.
func (d Dependency) Done() bool { return d.work == nil || d.work.done(d.round) }

// Wait returns when the work is complete.
func (d Dependency) Wait() {
	if d.work != nil {
		d.work.wait(d.round)
	}
}

// All returns a dependency that is complete when all of deps are. It allocates
// only if two or more of them are still running.
func All(deps ...Dependency) Dependency {
	var running Dependency
	for i, d := range deps {
		if d.Done() {
			continue
		}
		if running.work != nil {
			return Dependency{work: &group{slices.Concat([]Dependency{running}, deps[i:])}}
		}
		running = d
	}
	return running
}

type group struct{ members []Dependency }

func (g *group) done(uint64) bool {
	return !slices.ContainsFunc(g.members, func(d Dependency) bool { return !d.Done() })
}

func (g *group) wait(uint64) {
	for _, d := range g.members {
		d.Wait()
	}
}

// Go calls f on a goroutine of its own once all of after are complete, and
// returns a dependency that is complete when f has returned.
func Go(f func(), after ...Dependency) Dependency {
	t := newTask()
	t.after, t.f = All(after...), f
	d := t.finished.Begin()
	go t.start()
	return d
}

// spareTasks is not a sync.Pool, which would allocate again after collections.
var spareTasks struct {
	sync.Mutex
	first *task
}

type task struct {
	after    Dependency
	f        func()
	finished Signal
	start    func() // run, bound once so that the go statement allocates nothing.
	next     *task  // Among the spares.
}

func newTask() *task {
	spareTasks.Lock()
	defer spareTasks.Unlock()
	t := spareTasks.first
	if t == nil {
		t = new(task)
		t.start = t.run
	}
	spareTasks.first = t.next
	return t
}

func (t *task) run() {
	defer t.finish() // f may end its goroutine, as a failing test does.
	t.after.Wait()
	t.f()
}

func (t *task) finish() {
	t.after, t.f = Dependency{}, nil
	spareTasks.Lock()
	defer spareTasks.Unlock()
	t.next, spareTasks.first = spareTasks.first, t
	t.finished.Complete()
}

// A Signal makes dependencies that are completed by hand, one after another and
// with no allocation. The zero value is ready; do not copy it after use.
type Signal struct {
	round   atomic.Uint64 // Odd between Begin and Complete.
	mu      sync.Mutex
	changed sync.Cond
}

// Begin returns a dependency that the next Complete completes. Until then,
// further calls return the same one.
func (s *Signal) Begin() Dependency { return Dependency{s, s.round.Or(1) | 1} }

// Complete completes the dependency that Begin returned, if there is one.
func (s *Signal) Complete() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.round.Load()&1 == 1 {
		s.round.Add(1)
		s.changed.Broadcast()
	}
}

func (s *Signal) done(round uint64) bool { return s.round.Load() != round }

func (s *Signal) wait(round uint64) {
	if s.done(round) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.changed.L == nil {
		s.changed.L = &s.mu
	}
	for !s.done(round) {
		s.changed.Wait()
	}
}
