//go:build js

package testpath

import (
	"errors"
	"testing"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/browser"
	"github.com/sinew/sinew/gpu"
)

var spare pool[*gpu.GPU]

// Backend is [Core], in the form that every build has.
func Backend(t testing.TB) (backend sinew.Backend, adapter string, wait func()) {
	t.Helper()
	g := Core(t)
	return g, "the browser's", func() {
		if err := g.Device().Wait(); err != nil {
			t.Error(err)
		}
	}
}

// Core lends a GPU for as long as a test lasts, or skips the test if there is none.
func Core(t testing.TB) *gpu.GPU {
	t.Helper()
	return spare.lend(t, func() *gpu.GPU {
		device, err := browser.Open()
		if errors.Is(err, browser.ErrNoWebGPU) {
			noGPU(t, err)
		} else if err != nil {
			t.Fatal(err)
		}
		g, err := gpu.New(device, gpu.Config{})
		if err != nil {
			t.Fatal(err)
		}
		return g
	})
}
