package command_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sinew/sinew/command"
)

// checkFor checks that each index is visited once, in whole pieces, by a worker that is not busy.
func checkFor(t *testing.T, p *command.Pool, count, grain int) {
	visits := make([]int, max(count, 0))
	busy := make([]atomic.Bool, p.Workers())
	p.For(count, grain, func(worker, from, to int) {
		if busy[worker].Swap(true) {
			t.Errorf("worker %d runs twice at once", worker)
		}
		defer busy[worker].Store(false)
		if size := max(grain, 1); from%size != 0 || to != min(from+size, count) {
			t.Errorf("For(%d, %d) made the piece [%d, %d)", count, grain, from, to)
		}
		for i := from; i < to; i++ {
			visits[i]++
		}
	})
	for i, n := range visits {
		if n != 1 {
			t.Errorf("For(%d, %d) visited %d %d times", count, grain, i, n)
		}
	}
}

func TestForCoversTheRange(t *testing.T) {
	closed := command.NewPool(4)
	closed.Close()
	for _, p := range []*command.Pool{nil, closed, command.NewPool(0), command.NewPool(1), command.NewPool(8)} {
		for _, count := range []int{-1, 0, 1, 7, 64, 1000} {
			for _, grain := range []int{0, 1, 7, 5000} {
				checkFor(t, p, count, grain)
			}
		}
		p.Close()
	}
}

func TestForNestedAndConcurrent(t *testing.T) {
	p := command.NewPool(4)
	defer p.Close()
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for range 100 {
				p.For(4, 1, func(_, _, _ int) { checkFor(t, p, 20, 3) })
			}
		})
	}
	callers.Wait()
}

func TestForWakesEveryWorker(t *testing.T) {
	p := command.NewPool(4)
	defer p.Close()
	for round := range 20 {
		time.Sleep(time.Duration(round) * 20 * time.Microsecond) // Some rounds find the helpers asleep.
		var met sync.WaitGroup
		var seen [4]bool
		met.Add(4)
		p.For(4, 1, func(worker, _, _ int) {
			met.Done()
			met.Wait()
			seen[worker] = true
		})
		if seen != [4]bool{true, true, true, true} {
			t.Fatalf("workers seen: %v", seen)
		}
	}
}

func TestForAllocatesNothing(t *testing.T) {
	p := command.NewPool(4)
	defer p.Close()
	if n := testing.AllocsPerRun(100, func() { p.For(64, 1, func(_, _, _ int) {}) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkFor(b *testing.B) {
	p := command.NewPool(0)
	defer p.Close()
	for b.Loop() {
		p.For(16, 1, func(_, _, _ int) {})
	}
}
