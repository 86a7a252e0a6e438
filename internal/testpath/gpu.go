//go:build cgo && (!linux || amd64)

package testpath

import (
	"errors"
	"testing"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/gpu"
	"github.com/sinew/sinew/wgpu"
)

var spare pool[*wgpu.GPU]

// Backend is [GPU], in a form that builds without cgo too.
func Backend(t testing.TB) (backend sinew.Backend, adapter string, wait func()) {
	t.Helper()
	gpu := GPU(t)
	return gpu, gpu.Adapter().String(), gpu.Wait
}

// Core is [GPU], on any driver that the build has.
func Core(t testing.TB) *gpu.GPU {
	t.Helper()
	return GPU(t).Core()
}

// GPU lends a GPU for as long as a test lasts, or skips the test if there is none.
func GPU(t testing.TB) *wgpu.GPU {
	t.Helper()
	return spare.lend(t, func() *wgpu.GPU { return open(t) })
}

// NewGPU opens a GPU with options, which is closed with the test.
func NewGPU(t testing.TB, options ...wgpu.Option) *wgpu.GPU {
	t.Helper()
	gpu := open(t, options...)
	t.Cleanup(gpu.Close)
	return gpu
}

func open(t testing.TB, options ...wgpu.Option) *wgpu.GPU {
	t.Helper()
	gpu, err := wgpu.Open(options...)
	if errors.Is(err, wgpu.ErrNoAdapter) {
		noGPU(t, err)
	} else if err != nil {
		t.Fatal(err)
	}
	return gpu
}
