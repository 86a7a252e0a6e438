//go:build !cgo || (linux && !amd64)

package testpath

import (
	"testing"

	"github.com/sinew/sinew"
)

// Backend skips the test, since this build has no GPU back end.
func Backend(t testing.TB) (backend sinew.Backend, adapter string, wait func()) {
	t.Helper()
	noGPU(t, "this build has no cgo, or no WebGPU library for its platform")
	return nil, "", nil
}
