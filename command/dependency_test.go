package command_test

import (
	"slices"
	"testing"
	"testing/synctest"

	"github.com/sinew/sinew/command"
)

// blocks reports whether wait is still blocked once every goroutine is, then
// calls release and lets wait finish. It needs a synctest bubble.
func blocks(wait, release func()) bool {
	done := make(chan struct{})
	go func() { wait(); close(done) }()
	synctest.Wait()
	select {
	case <-done:
		release()
		return false
	default:
		release()
		<-done
		return true
	}
}

func TestZeroDependencyIsComplete(t *testing.T) {
	var d command.Dependency
	d.Wait()
	if !d.Done() || !command.All().Done() || !command.All(d, d).Done() {
		t.Error("nothing to wait for, yet not done")
	}
}

func TestSignalRounds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s command.Signal
		s.Complete() // With nothing begun, this must not complete the next round.
		first := s.Begin()
		if first.Done() || s.Begin() != first {
			t.Fatal("a second Begin should return the running dependency")
		}
		if !blocks(first.Wait, s.Complete) {
			t.Error("Wait returned before Complete")
		}
		if second := s.Begin(); !first.Done() || second.Done() {
			t.Errorf("after reuse, first done = %v, second done = %v", first.Done(), second.Done())
		}
	})
}

func TestAllWaitsForEach(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for last := range 3 {
			var s [3]command.Signal
			all := command.All(s[0].Begin(), command.Dependency{}, s[1].Begin(), s[2].Begin())
			s[(last+1)%3].Complete()
			s[(last+2)%3].Complete()
			if all.Done() || !blocks(all.Wait, s[last].Complete) || !all.Done() {
				t.Errorf("All did not wait for member %d", last)
			}
		}
	})
}

func TestGoRunsInChainOrder(t *testing.T) {
	var start command.Signal
	var got []int
	d := start.Begin()
	for i := range 100 {
		d = command.Go(func() { got = append(got, i) }, d)
	}
	got = append(got, -1)
	start.Complete()
	d.Wait()
	if len(got) != 101 || !slices.IsSorted(got) {
		t.Errorf("ran in the order %v", got)
	}
}

func TestSignalAllocatesNothing(t *testing.T) {
	var s command.Signal
	if n := testing.AllocsPerRun(100, func() {
		d := command.All(s.Begin(), command.Dependency{})
		s.Complete()
		d.Wait()
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
