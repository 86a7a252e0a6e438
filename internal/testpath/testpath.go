// Package testpath supports tests. It runs one test on every way that a service
// can evaluate on this machine: each SIMD path of the CPU, and the GPU.
package testpath

import (
	"os"
	"testing"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/cpu/kernel"
)

// Names returns the paths: those that SINEW_SIMD can name here, then "gpu".
func Names() (names []string) {
	for _, set := range kernel.Available() {
		names = append(names, set.Name)
	}
	return append(names, "gpu")
}

// Each runs a subtest for every path. Start returns a service on that path, which is closed with the subtest.
func Each(t *testing.T, test func(t *testing.T, start func(sinew.Config) *sinew.Service)) {
	for _, path := range Names() {
		t.Run(path, func(t *testing.T) {
			test(t, func(config sinew.Config) *sinew.Service { return Start(t, path, config) })
		})
	}
}

// Start returns a service on one path, which is closed with the test.
func Start(t testing.TB, path string, config sinew.Config) *sinew.Service {
	t.Helper()
	if path != "gpu" {
		t.Setenv("SINEW_SIMD", path)
	} else if config.Backend == nil {
		config.Backend, _, _ = Backend(t)
	}
	svc, err := sinew.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(svc.Close)
	return svc
}

// noGPU skips a test, or fails it where SINEW_REQUIRE_GPU is set, as it is by make test.
func noGPU(t testing.TB, why any) {
	t.Helper()
	if os.Getenv("SINEW_REQUIRE_GPU") != "" {
		t.Fatalf("SINEW_REQUIRE_GPU is set, but there is no GPU to test on: %v", why)
	}
	t.Skipf("there is no GPU to test on: %v", why)
}
