package cpu

import (
	"slices"
	"unsafe"

	"github.com/sinew/sinew/internal/cpu/kernel"
)

// sharedPlans holds one copy of each part that clip plans have in common. Most lanes
// are alike from clip to clip, and rigs of one skeleton have the same ops for a clip.
type sharedPlans struct {
	lanes  interner[float32]
	ops    interner[kernel.Op]
	counts interner[int32]
}

func (s *sharedPlans) release(p *clipPlan, width int) {
	for i := range p.ops {
		s.lanes.release(lanesOf(&p.ops[i], width))
	}
	s.ops.release(p.ops)
	s.counts.release(p.within)
}

// An interner keeps one copy of equal slices, for as long as any has a user. T must have no padding.
type interner[T any] map[string]interned[T]

type interned[T any] struct {
	first *T
	users int
}

// acquire returns the shared copy of a slice that is not empty. It must not be changed.
func (in *interner[T]) acquire(values []T) []T {
	if *in == nil {
		*in = interner[T]{}
	}
	entry, found := (*in)[bytesOf(values)]
	if !found {
		entry.first = &slices.Clone(values)[0]
	}
	shared := unsafe.Slice(entry.first, len(values))
	entry.users++
	(*in)[bytesOf(shared)] = entry
	return shared
}

func (in *interner[T]) release(shared []T) {
	key := bytesOf(shared)
	entry := (*in)[key]
	entry.users--
	if entry.users == 0 {
		delete(*in, key)
	} else {
		(*in)[key] = entry
	}
}

// bytesOf returns a slice's own memory as a string.
func bytesOf[T any](values []T) string {
	return unsafe.String((*byte)(unsafe.Pointer(&values[0])), len(values)*int(unsafe.Sizeof(values[0])))
}
