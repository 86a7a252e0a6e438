//go:build report

package bench_test

import (
	"os"
	"slices"
	"testing"
)

// TestMain makes the package's tests into the program that make gpu-report builds.
func TestMain(m *testing.M) {
	os.Args = slices.Insert(os.Args, 1, "-test.run=^TestGPUReport$", "-report")
	os.Setenv("SINEW_REQUIRE_GPU", "1")
	os.Exit(m.Run())
}
