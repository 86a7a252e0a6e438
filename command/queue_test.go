package command_test

import (
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"weak"

	"github.com/sinew/sinew/command"
)

func expect[T comparable](t *testing.T, q *command.Queue[T], want ...T) {
	t.Helper()
	if got := q.Drain(); !slices.Equal(got, want) {
		t.Errorf("drained %v, want %v", got, want)
	}
}

func TestOrderIsKeyIndexSequence(t *testing.T) {
	const keys, indices = 8, 200
	pool := command.NewPool(4)
	defer pool.Close()
	want := make([]int, keys*indices*2)
	for i := range want {
		want[i] = i
	}
	var q command.Queue[int]
	for range 5 {
		var opened sync.WaitGroup
		opened.Add(keys)
		for key := range keys {
			go func() {
				w := q.Open(uint64(key))
				defer w.Close()
				opened.Done()
				pool.For(indices, 1, func(_, from, _ int) {
					index := indices - 1 - from
					w.Write(index, 2*(key*indices+index))
					w.Write(index, 2*(key*indices+index)+1)
				})
			}()
		}
		opened.Wait()
		expect(t, &q, want...)
	}
	expect(t, &q)
}

func TestWritersOfOneKeyMergeByIndex(t *testing.T) {
	var q command.Queue[string]
	first, second := q.Open(1), q.Open(1)
	second.Write(1, "c")
	second.Write(-5, "a")
	first.Write(1, "b")
	first.Write(2, "d")
	first.Close()
	second.Close()
	expect(t, &q, "a", "b", "c", "d")
}

func TestClosedWriterDoesNothing(t *testing.T) {
	var q command.Queue[string]
	var zero command.Writer[string]
	zero.Close()
	old := q.Open(0)
	old.Close()
	if old.Write(0, "late") || zero.Write(0, "zero") {
		t.Error("a closed writer took an item")
	}
	expect(t, &q)

	var work command.Signal
	reused := q.Open(0)
	old.Close()
	reused.Write(0, "a")
	old.Write(0, "stale")
	reused.CloseAfter(work.Begin())
	reused.Close()
	reused.Write(0, "b")
	old.Write(0, "stale")
	work.Complete()
	reused.Write(0, "late")
	expect(t, &q, "a", "b")
}

func TestReadersWaitForWriters(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var q command.Queue[int]
		for name, read := range map[string]func(){"Wait": q.Wait, "Reset": q.Reset, "Drain": func() { q.Drain() }} {
			if !blocks(read, q.Open(0).Close) {
				t.Errorf("%s did not wait for Close", name)
			}
			var work command.Signal
			q.Open(0).CloseAfter(work.Begin())
			if !blocks(read, work.Complete) {
				t.Errorf("%s did not wait for the dependency", name)
			}
		}
	})
}

func TestWriterOpenedDuringDrainBelongsToTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var q command.Queue[string]
		var late command.Writer[string]
		early := q.Open(1)
		blocks(func() { expect(t, &q, "early") }, func() {
			late = q.Open(0)
			late.Write(0, "late")
			early.Write(0, "early")
			early.Close()
		})
		late.Close()
		expect(t, &q, "late")
	})
}

func TestWaitKeepsAndResetDrops(t *testing.T) {
	var q command.Queue[int]
	write := func(item int) {
		w := q.Open(0)
		w.Write(0, item)
		w.Close()
	}
	write(1)
	q.Reset()
	write(2)
	q.Wait()
	expect(t, &q, 2)
}

func TestQueueLetsGoOfItemsAtTheNextDrain(t *testing.T) {
	for _, writersNext := range []int{0, 1} {
		var q command.Queue[*[64]byte]
		item, w := new([64]byte), q.Open(0)
		held := weak.Make(item)
		w.Write(0, nil)
		w.Write(0, item)
		w.Close()
		q.Drain()
		for range writersNext {
			w = q.Open(0)
			w.Write(0, nil)
			w.Close()
		}
		q.Drain()
		if runtime.GC(); held.Value() != nil {
			t.Errorf("with %d writers since, the queue still holds an item", writersNext)
		}
		runtime.KeepAlive(&q)
	}
}

func TestSteadyQueueAllocatesNothing(t *testing.T) {
	var q command.Queue[int]
	if n := testing.AllocsPerRun(1, func() {
		for key := range 5 {
			w := q.Open(uint64(5 - key))
			for i := range 100 * key {
				w.Write(i%7, i)
			}
			w.Close()
		}
		q.Drain()
		q.Drain()
	}); n != 0 {
		t.Errorf("%v allocations in the second frame", n)
	}
}

func BenchmarkQueue(b *testing.B) {
	var q command.Queue[[4]uint64]
	for b.Loop() {
		w := q.Open(0)
		for i := range 1000 {
			w.Write(i, [4]uint64{})
		}
		w.Close()
		q.Drain()
	}
}
