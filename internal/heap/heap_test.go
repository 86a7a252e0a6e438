package heap

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// model keeps one flag for each unit, and searches them all.
type model []bool

func (m model) firstFit(size int) (offset int, ok bool) {
	run := 0
	for i, used := range m {
		if run++; used {
			run = 0
		}
		if run == size {
			return i + 1 - size, true
		}
	}
	return 0, false
}

func (m model) mark(s span, used bool) {
	for i := range s.size {
		m[s.offset+i] = used
	}
}

func (m model) measure() (used, end int) {
	for i, taken := range m {
		if taken {
			used, end = used+1, i+1
		}
	}
	return used, end
}

func TestMatchesModel(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		var h Heap
		var m model
		var live []span
		for step := range 3000 {
			switch roll := random.IntN(1000); {
			case roll == 0:
				h.Reset()
				clear(m)
				live = nil
			case roll < 30:
				capacity := random.IntN(800)
				h.Resize(capacity)
				_, end := m.measure()
				m = append(m[:end], make(model, max(capacity-end, 0))...)
			case roll < 550 || len(live) == 0:
				size := 1 + random.IntN(1+int(seed))
				want, fits := m.firstFit(size)
				if got, ok := h.Alloc(size); got != want || ok != fits {
					t.Fatalf("seed %d, step %d: Alloc(%d) = %d, %v, want %d, %v", seed, step, size, got, ok, want, fits)
				}
				if fits {
					live = append(live, span{want, size})
					m.mark(span{want, size}, true)
				}
			default:
				i := random.IntN(len(live))
				h.Free(live[i].offset, live[i].size)
				m.mark(live[i], false)
				live = slices.Delete(live, i, i+1)
			}
			used, end := m.measure()
			got, want := [4]int{h.Used(), h.End(), h.Count(), h.Capacity()}, [4]int{used, end, len(live), len(m)}
			if got != want {
				t.Fatalf("seed %d, step %d: used, end, count, capacity = %v, want %v", seed, step, got, want)
			}
		}
	}
}

func TestRefusesImpossibleSizes(t *testing.T) {
	var h Heap
	h.Resize(8)
	h.Alloc(1)
	for _, size := range []int{-1, 0, 8, math.MaxInt} {
		if offset, ok := h.Alloc(size); ok {
			t.Errorf("Alloc(%d) gave offset %d", size, offset)
		}
	}
}

// chequered returns a heap of single slots, of which the even ones are free.
func chequered(slots int) *Heap {
	h := new(Heap)
	h.Resize(slots)
	for range slots {
		h.Alloc(1)
	}
	for slot := 0; slot < slots; slot += 2 {
		h.Free(slot, 1)
	}
	return h
}

func TestHolesInAddressOrderMakeAShallowTree(t *testing.T) {
	h := chequered(100_000)
	var depth func(int32) int
	depth = func(at int32) int {
		if at == 0 {
			return 0
		}
		return 1 + max(depth(h.holes.nodes[at].left), depth(h.holes.nodes[at].right))
	}
	// A random tree of n nodes is about 3 log2(n) deep.
	if got := depth(h.holes.root); got > 4*16 {
		t.Errorf("50,000 holes lie %d deep", got)
	}
}

func TestSteadyCycleAllocatesNothing(t *testing.T) {
	h := chequered(1000)
	allocations := testing.AllocsPerRun(1, func() {
		for range 10_000 {
			offset, _ := h.Alloc(1)
			h.Free(offset, 1)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkAllocFree(b *testing.B) {
	h := chequered(100_000)
	for b.Loop() {
		offset, _ := h.Alloc(1)
		h.Free(offset, 1)
	}
}
