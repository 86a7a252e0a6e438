//go:build !js && (!cgo || (linux && !amd64))

package testpath

import (
	"testing"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/gpu"
)

// Backend skips the test, since this build has no GPU back end.
func Backend(t testing.TB) (backend sinew.Backend, adapter string, wait func()) {
	t.Helper()
	return Core(t), "", nil
}

// Core skips the test too.
func Core(t testing.TB) *gpu.GPU {
	t.Helper()
	noGPU(t, "this build has no cgo, or no WebGPU library for its platform")
	return nil
}
