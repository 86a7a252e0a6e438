package schedule

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sinew/sinew/internal/frame"
)

// The reference is a plain list. Steps and delays run from nothing to many rounds of the wheel.
func TestTimersRunOutInTheFirstFrameThatReachesThem(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	span := func() uint64 { return r.Uint64N(1 << r.IntN(36)) }
	bySlot := func(a, b Timer) int { return cmp.Compare(a.Slot, b.Slot) }
	var s Schedule
	var waiting []Timer
	clock, slot := uint64(1<<62), uint32(0)
	for range 3000 {
		shared := clock + span()
		for range r.IntN(60) {
			slot++
			timer := Timer{[...]uint64{shared, shared, clock + span(), clock - span()}[r.IntN(4)], slot}
			s.Wake(timer.Slot, timer.Clock)
			waiting = append(waiting, timer)
		}
		clock += [...]uint64{0, frame.TicksPerSecond / 60, span()}[r.IntN(3)]
		want := slices.DeleteFunc(slices.Clone(waiting), func(timer Timer) bool { return timer.Clock > clock })
		waiting = slices.DeleteFunc(waiting, func(timer Timer) bool { return timer.Clock <= clock })
		if got := slices.SortedFunc(slices.Values(s.Expire(clock)), bySlot); !slices.Equal(got, want) {
			t.Fatalf("at %d these ran out: %v, want %v", clock, got, want)
		}
	}
	if blocks := len(s.timers.blocks); blocks > 2*buckets {
		t.Errorf("%d blocks were made, so they are not used again", blocks)
	}
}
