package preview

import (
	"testing"
	"time"
)

func TestTimesFromFineAndCoarseClocks(t *testing.T) {
	cycle := func(times ...time.Duration) func() (time.Duration, bool) {
		run := 0
		return func() (time.Duration, bool) {
			run++
			return times[run%len(times)], true
		}
	}
	if got := typical(cycle(90, 40, 70)); got != 40 {
		t.Errorf("from a fine clock, got %v, want the best", got)
	}
	if got := typical(cycle(0, 0, 0, 1000)); got < 240 || got > 260 {
		t.Errorf("from a clock that ticks in one run of four, got %v, want about a quarter of the tick", got)
	}
}
