package testpath

import (
	"runtime/debug"
	"slices"
	"testing"
)

// Allocations is [testing.AllocsPerRun] for code that takes scratch from a sync.Pool. Under
// the race detector a pool drops items on purpose, so there it runs the code and skips the test.
func Allocations(t testing.TB, runs int, run func()) float64 {
	t.Helper()
	// Scratch is made anew after a collection, and when a worker first takes a turn. Only what is steady shows in every count.
	count := testing.AllocsPerRun(runs, run)
	for tries := 1; count > 0 && tries < 3; tries++ {
		count = testing.AllocsPerRun(runs, run)
	}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("allocations cannot be counted under the race detector")
	}
	return count
}
