package ecs

import (
	"errors"
	"fmt"
	"math"
	"slices"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
)

// A Scheduler runs systems, phase by phase. Within a phase, systems that
// conflict run in the order added, and the others run together. Call its methods
// from one goroutine.
type Scheduler struct {
	pool     *command.Pool
	barrier  *Barrier
	cleanUp  *CleanUpSystem
	phases   [Render + 1][]*scheduled
	updating bool
	closed   bool
}

// scheduled is a system, its place among the others, and its state in this frame.
type scheduled struct {
	system System
	access Access
	after  []*scheduled // The earlier systems of the phase that it conflicts with.
	// overlaps says that a later system could run meanwhile. If none can, a
	// goroutine would gain nothing.
	overlaps bool
	start    func() // run, bound once.

	frame            Frame
	returned, handed command.Dependency
	err              error
}

// NewScheduler returns a scheduler for the world. With a nil pool, or one of a
// single worker, every system runs on the caller. The pool stays the caller's to close.
func NewScheduler(world *ark.World, pool *command.Pool) *Scheduler {
	return &Scheduler{pool: pool, barrier: NewBarrier(world), cleanUp: NewCleanUpSystem(world)}
}

// Barrier returns the scheduler's barrier, for goroutines that are not systems.
// Their buffers are played before the systems', if their keys are below 1<<63.
// The scheduler calls Play; a system that did would wait for its own buffer.
func (s *Scheduler) Barrier() *Barrier { return s.barrier }

// Add appends systems to a phase. If it fails, it adds none.
func (s *Scheduler) Add(phase Phase, systems ...System) error {
	switch {
	case s == nil || s.barrier == nil:
		return unmade("Scheduler")
	case phase < Input || phase > Render:
		return fmt.Errorf("ecs: there is no %v", phase)
	case s.closed:
		return errClosed
	case s.updating:
		return errors.New("ecs: systems cannot be added during Update")
	}
	for i, system := range systems {
		if system == nil {
			return fmt.Errorf("ecs: system %d for the %v phase is nil", i, phase)
		}
	}
	for _, system := range systems {
		added := &scheduled{system: system, access: system.Access()}
		added.start = added.run
		for _, earlier := range s.phases[phase] {
			if earlier.access.conflicts(added.access) {
				added.after = append(added.after, earlier)
			} else {
				earlier.overlaps = true
			}
		}
		s.phases[phase] = append(s.phases[phase], added)
	}
	return nil
}

// Update runs one frame of dt seconds, and cleans up after it. A system that
// fails does not stop the others: their errors are returned together.
func (s *Scheduler) Update(dt float64) error {
	switch {
	case s == nil || s.barrier == nil:
		return unmade("Scheduler")
	case math.IsNaN(dt) || math.IsInf(dt, 0):
		return fmt.Errorf("ecs: the time step is %v", dt)
	case s.closed:
		return errClosed
	case s.updating:
		return errors.New("ecs: Update was called from a system")
	case s.barrier.world.IsLocked():
		return errLocked
	}
	s.updating = true
	defer func() {
		s.updating = false
		if s.closed {
			s.Close()
		}
	}()

	var errs []error
	s.barrier.Play()
	for phase, systems := range s.phases {
		s.runPhase(systems, dt)
		for i, system := range systems {
			if system.err != nil {
				errs = append(errs, fmt.Errorf("ecs: %v system %d (%T): %w", Phase(phase), i, system.system, system.err))
			}
		}
	}
	s.cleanUp.run()
	return errors.Join(errs...)
}

var errClosed = errors.New("ecs: the scheduler is closed")

// Close stops each system that is a [Stopper], in the reverse of the order that
// they run. Add and Update fail from then on, and Close does nothing more. If an
// exclusive system calls it, the frame ends first. The world is left as it is.
func (s *Scheduler) Close() {
	if s == nil {
		return
	}
	s.closed = true
	if s.updating {
		return
	}
	phases := s.phases
	clear(s.phases[:])
	for _, systems := range slices.Backward(phases[:]) {
		waitFor(systems) // A frame that panicked may have left work running.
		for _, next := range slices.Backward(systems) {
			if stopper, ok := next.system.(Stopper); ok {
				stopper.Stop()
			}
		}
	}
}

func (s *Scheduler) runPhase(systems []*scheduled, dt float64) {
	const firstKey = 1 << 63
	for i, next := range systems {
		if next.access.Exclusive {
			waitFor(next.after)
			s.barrier.Play()
		}
		next.frame = Frame{Delta: dt, Pool: s.pool, Commands: s.barrier.Open(firstKey + uint64(i))}
		if next.overlaps && s.pool.Workers() > 1 {
			next.returned = command.Go(next.start)
		} else {
			next.run()
		}
	}
	waitFor(systems)
	s.barrier.Play()
}

func (s *scheduled) run() {
	// Deferred, so that a game that recovers from a panic finds no buffer left open.
	defer func() { s.frame.Commands.CloseAfter(s.handed) }()
	waitFor(s.after)
	s.handed, s.err = s.system.Update(s.frame)
}

func waitFor(systems []*scheduled) {
	for _, s := range systems {
		s.returned.Wait()
		s.handed.Wait()
	}
}
