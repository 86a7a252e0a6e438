package command

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// spinTime is how long a worker watches for more work before it sleeps. Waking
// a thread takes tens of microseconds, and the loops of one frame come in a burst.
const spinTime = 100 * time.Microsecond

// A Pool spreads loops over a fixed set of goroutines. A nil Pool has one
// worker: the caller.
type Pool struct {
	helpers []sleeper // Every worker but the caller.
	caller  sleeper
	exited  sync.WaitGroup
	closed  atomic.Bool

	running      sync.Mutex // Held by the For that has the helpers.
	job          func(worker, from, to int)
	count, grain int
	pieces       int64

	// gate holds the loop's serial number, whether helpers may still join it,
	// and how many have. The caller never waits for one that has not woken.
	gate atomic.Uint64
	_    [64]byte // Keeps the two counters on different cache lines.
	next atomic.Int64
}

const (
	gateOpen   = 1 << 31
	gateJoined = gateOpen - 1
	gateSerial = 1 << 32
)

// NewPool starts a pool, which the caller must close. The goroutine that calls
// For is one of the workers. 0 or less means GOMAXPROCS.
func NewPool(workers int) *Pool {
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	p := &Pool{helpers: make([]sleeper, workers-1)}
	p.caller.alarm = make(chan struct{}, 1)
	for i := range p.helpers {
		p.helpers[i].alarm = make(chan struct{}, 1)
		p.exited.Go(func() { p.help(i + 1) })
	}
	return p
}

// Workers returns the number of workers, the caller included.
func (p *Pool) Workers() int {
	if p == nil {
		return 1
	}
	return len(p.helpers) + 1
}

// For splits [0, count) into pieces of grain (at least 1), calls job for each,
// and returns when all are done. Workers take pieces as they become free.
// worker is below Workers, and no two calls that one For runs at the same time
// share it, so it can index scratch memory.
//
// A For that finds the pool busy or closed, such as one inside another, runs on
// its caller as worker 0. For allocates nothing, but a closure passed to it
// escapes: build the job once and keep it.
func (p *Pool) For(count, grain int, job func(worker, from, to int)) {
	grain = max(grain, 1)
	if count <= grain || p.Workers() == 1 || p.closed.Load() || !p.running.TryLock() {
		for from := 0; from < count; {
			to := from + min(grain, count-from)
			job(0, from, to)
			from = to
		}
		return
	}
	defer p.finish() // Even if job panics, no helper is left running it.
	p.job, p.count, p.grain, p.pieces = job, count, grain, int64((count-1)/grain+1)
	p.next.Store(0)
	p.gate.Add(gateSerial + gateOpen)
	for i := range min(int64(len(p.helpers)), p.pieces-1) {
		p.helpers[i].wake()
	}
	p.work(0)
}

// Close stops the pool's goroutines, once they have finished the loop that they
// are in. Do not call it from a job.
func (p *Pool) Close() {
	if p == nil {
		return
	}
	p.closed.Store(true)
	for i := range p.helpers {
		p.helpers[i].wake()
	}
	p.exited.Wait()
}

func (p *Pool) work(worker int) {
	for piece := p.next.Add(1) - 1; piece < p.pieces; piece = p.next.Add(1) - 1 {
		from := int(piece) * p.grain
		p.job(worker, from, from+min(p.grain, p.count-from))
	}
}

func (p *Pool) finish() {
	p.gate.And(^uint64(gateOpen))
	p.caller.until(func() bool { return p.gate.Load()&gateJoined == 0 })
	p.job = nil
	p.running.Unlock()
}

func (p *Pool) help(worker int) {
	var serial uint64 // Of the last loop seen.
	for {
		p.helpers[worker-1].until(func() bool { return p.gate.Load()/gateSerial != serial || p.closed.Load() })
		if p.closed.Load() {
			return
		}
		gate := p.gate.Load()
		if gate&gateOpen != 0 {
			if !p.gate.CompareAndSwap(gate, gate+1) {
				continue
			}
			p.work(worker)
			if p.gate.Add(^uint64(0))&(gateOpen|gateJoined) == 0 {
				p.caller.wake()
			}
		}
		serial = gate / gateSerial
	}
}

// A sleeper waits for a condition: busily at first, then asleep.
type sleeper struct {
	asleep atomic.Bool
	alarm  chan struct{}
}

func (s *sleeper) until(ready func() bool) {
	if ready() {
		return
	}
	for start := time.Now(); time.Since(start) < spinTime; runtime.Gosched() {
		for range 256 {
			if ready() {
				return
			}
		}
	}
	for s.asleep.Store(true); !ready(); {
		<-s.alarm
	}
	s.asleep.Store(false)
}

// wake must follow the change that makes the condition true.
func (s *sleeper) wake() {
	if s.asleep.Load() {
		select {
		case s.alarm <- struct{}{}:
		default:
		}
	}
}
