package prefetch_test

import (
	"testing"

	"github.com/sinew/sinew/internal/prefetch"
)

func TestTakesAnythingAndAllocatesNothing(t *testing.T) {
	if n := testing.AllocsPerRun(1, func() {
		var local [4096]byte
		prefetch.Value(&local)
		prefetch.Value(new(struct{}))
		prefetch.Value((*int)(nil))
		prefetch.Following(&local, 1<<16)
		prefetch.Slice(local[1:])
		prefetch.Slice(local[len(local):])
		prefetch.Slice(make([]struct{}, 3))
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
