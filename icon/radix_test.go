package icon

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRadixSortIsStable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var r radixSorter
	for shift := range 33 {
		r.reset()
		for i := range 500 {
			r.add(random.Uint32()>>shift, i)
		}
		want := slices.Clone(r.items)
		slices.SortStableFunc(want, func(a, b sortItem) int { return cmp.Compare(a.key, b.key) })
		r.sort()
		if !slices.Equal(r.items, want) {
			t.Errorf("keys of %d bits are out of order", 32-shift)
		}
	}
}
