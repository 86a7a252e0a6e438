package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/cpu"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/shader"
)

// A GPU is the [sinew.Backend] of one service at a time. For a second
// service on the same device, make a second GPU whose Config.Lock is the first.
type GPU struct {
	opener
	lock   sync.Locker
	device driver.Device // Nil once closed.
	limit  int
	manual bool

	kernels    map[*shader.Variant]*kernel // Each is compiled when first used.
	compiling  time.Duration               // All the time that took.
	draw       *layout
	current    *evaluator
	generation uint64
}

type opener = frame.Opener

// A Config adjusts a GPU. The zero value suits most games.
type Config struct {
	// Lock is held around every call to the driver. Give the one that the game holds around its own calls to the device, if it has one.
	Lock sync.Locker
	// BufferLimit keeps each buffer within some bytes, at least 64 KiB. Output is
	// then in more, smaller pages. 0 means the device's limit, up to 1 GiB.
	BufferLimit int
	// RecordManually makes Update leave its pass for [GPU.Record].
	RecordManually bool

	_ [0]func() // A Config cannot be compared, so that it may gain fields of any type.
}

// New returns a back end on a device. The caller must close it, before the device.
func New(device driver.Device, config Config) (g *GPU, err error) {
	const leastLimit, defaultLimit = 64 << 10, 1 << 30
	if device == nil {
		return nil, errors.New("gpu: New: the device is nil")
	}
	g = &GPU{lock: config.Lock, device: device, manual: config.RecordManually, kernels: map[*shader.Variant]*kernel{}}
	if g.lock == nil {
		g.lock = new(sync.Mutex)
	}
	g.opener = func() (frame.Evaluator, error) { return g.newEvaluator(nil), nil }
	g.Lock()
	defer g.Unlock()
	g.limit = min(max(cmp.Or(config.BufferLimit, defaultLimit), leastLimit), device.Limits().BufferSize) &^ 255
	if g.limit < leastLimit {
		return nil, fmt.Errorf("gpu: New: the device's buffers hold %d bytes, and must hold %d", g.limit, leastLimit)
	}
	if g.draw, err = g.newDrawLayout(); err != nil {
		return nil, fmt.Errorf("gpu: New: %w", err)
	}
	return g, nil
}

// OnCPU returns a back end that evaluates on the CPU, with some workers or with
// 0 all cores, and uploads the results each frame, so that batches draw them all the same.
func (g *GPU) OnCPU(workers int) sinew.Backend {
	return frame.Opener(func() (frame.Evaluator, error) { return g.newEvaluator(cpu.New(workers)), nil })
}

// Lock takes the lock that guards every call to the device. It is not reentrant,
// and the service takes it too: calling that with the lock held never returns.
func (g *GPU) Lock() { g.lock.Lock() }

// Unlock releases it.
func (g *GPU) Unlock() { g.lock.Unlock() }

// Device returns the driver, or nil once the GPU is closed.
func (g *GPU) Device() driver.Device { return g.device }

var errClosed = errors.New("the GPU is closed")

// Close releases all that the GPU made on the device. A service that still uses it gets errors from then on.
func (g *GPU) Close() {
	g.Lock()
	defer g.Unlock()
	if g.device == nil {
		return
	}
	if g.current != nil {
		g.current.release()
	}
	for _, k := range g.kernels {
		k.release()
	}
	g.draw.Release()
	g.device = nil
}
