package wgpu

import (
	"errors"
	"fmt"
	"sync"
	"time"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/cpu"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/shader"
)

// A GPU is a device that serves as the [sinew.Backend] of one service at a time.
// For a second service on the same device, [Share] it [WithLock].
type GPU struct {
	opener
	lock sync.Locker

	instance *webgpu.Instance // These two are nil on a shared device.
	adapter  *webgpu.Adapter
	device   *webgpu.Device // Nil once closed.
	queue    *webgpu.Queue
	info     Adapter
	limit    int
	manual   bool

	kernels    map[*shader.Variant]*kernel // Each is compiled when first used.
	compiling  time.Duration               // All the time that took.
	draw       *layout
	tickPeriod float64 // Of timestamps, in nanoseconds, once it has been measured.
	current    *evaluator
	generation uint64
	writes     int // Calls of WriteBuffer.
}

type opener = frame.Opener

// Open opens a device with WebGPU's default limits on the best adapter. The caller must close it.
func Open(options ...Option) (*GPU, error) {
	s := gather(options)
	instance := newInstance()
	adapter, err := chooseAdapter(instance, s.choice)
	if err != nil {
		instance.Release()
		return nil, fmt.Errorf("wgpu: %w", err)
	}
	descriptor := webgpu.DeviceDescriptor{Label: "Sinew", RequiredLimits: &webgpu.RequiredLimits{Limits: webgpu.DefaultLimits()}}
	if adapter.HasFeature(webgpu.FeatureName_TimestampQuery) {
		descriptor.RequiredFeatures = []webgpu.FeatureName{webgpu.FeatureName_TimestampQuery}
	}
	device, err := adapter.RequestDevice(&descriptor)
	var g *GPU
	if err == nil {
		if g, err = newGPU(device, s); err != nil {
			device.Release()
		}
	}
	if err != nil {
		err = fmt.Errorf("wgpu: opening %v: %w", describe(adapter), err)
		adapter.Release()
		instance.Release()
		return nil, err
	}
	g.instance, g.adapter, g.info = instance, adapter, describe(adapter)
	return g, nil
}

// Share uses a game's own device, which needs WebGPU's default limits and no
// features; with timestamp queries, passes are timed. Close leaves the device open.
func Share(device *webgpu.Device, options ...Option) (*GPU, error) {
	if device == nil {
		return nil, errors.New("wgpu: Share: the device is nil")
	}
	s := gather(options)
	if s.choice != (choice{}) {
		return nil, errors.New("wgpu: Share: the device has its adapter already; WithAPI, WithAdapter and HardwareOnly are for Open")
	}
	g, err := newGPU(device, s)
	if err != nil {
		return nil, fmt.Errorf("wgpu: Share: %w", err)
	}
	return g, nil
}

func newGPU(device *webgpu.Device, s settings) (g *GPU, err error) {
	g = &GPU{lock: s.lock, device: device, manual: s.manual, kernels: map[*shader.Variant]*kernel{}}
	g.opener = func() (frame.Evaluator, error) { return g.newEvaluator(nil), nil }
	g.Lock()
	defer g.Unlock()
	limits := device.GetLimits().Limits
	if limits.MaxStorageBuffersPerShaderStage < 8 || limits.MaxComputeInvocationsPerWorkgroup < 64 || limits.MaxComputeWorkgroupsPerDimension < mostGroups {
		return nil, errors.New("the device's limits are below WebGPU's defaults for storage buffers or workgroups")
	}
	g.limit = int(min(uint64(s.limit), limits.MaxStorageBufferBindingSize, limits.MaxBufferSize)) &^ 255
	if g.draw, err = g.newDrawLayout(); err != nil {
		return nil, err
	}
	g.queue = device.GetQueue()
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

// Device returns the device, or nil once the GPU is closed.
func (g *GPU) Device() *webgpu.Device { return g.device }

// Origin returns the instance and the adapter that [Open] used, which a window's surface needs. They are nil on a shared device.
func (g *GPU) Origin() (*webgpu.Instance, *webgpu.Adapter) { return g.instance, g.adapter }

// Adapter describes the adapter. It is empty on a shared device.
func (g *GPU) Adapter() Adapter { return g.info }

var errClosed = errors.New("the GPU is closed")

// Wait returns when the device has finished all that was submitted.
func (g *GPU) Wait() {
	g.Lock()
	defer g.Unlock()
	if g.device != nil {
		g.wait()
	}
}

func (g *GPU) wait() {
	submitted := requestSubmitted(g.queue)
	submitted.finish(g.device)
}

// Close releases everything. A service that still uses the GPU gets errors from then on.
func (g *GPU) Close() {
	g.Lock()
	defer g.Unlock()
	if g.device == nil {
		return
	}
	if g.current != nil {
		g.current.release()
	}
	g.wait()
	for _, k := range g.kernels {
		k.release()
	}
	g.draw.Release()
	g.queue.Release()
	if g.instance != nil {
		g.device.Release()
		g.adapter.Release()
		g.instance.Release()
	}
	g.device, g.instance, g.adapter = nil, nil, nil
}

// Submit calls record with a new encoder, submits its commands unless record
// fails, and releases both. Hold the lock.
func (g *GPU) Submit(record func(*webgpu.CommandEncoder) error) error {
	if g.device == nil {
		return errClosed
	}
	encoder, err := g.device.CreateCommandEncoder(nil)
	if err != nil {
		return err
	}
	defer encoder.Release()
	if err := record(encoder); err != nil {
		return err
	}
	commands, err := encoder.Finish(nil)
	if err != nil {
		return err
	}
	defer commands.Release()
	g.queue.Submit(commands)
	return nil
}
