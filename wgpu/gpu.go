package wgpu

import (
	"errors"
	"fmt"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/gpu"
	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/frame"
)

// A GPU is a device that serves as the [sinew.Backend] of one service at a time.
// For a second service on the same device, [Share] it [WithLock].
type GPU struct {
	opener
	core   *gpu.GPU
	native *native

	instance *webgpu.Instance // These two are nil on a shared device.
	adapter  *webgpu.Adapter
	info     Adapter
	batches  batchCache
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

func newGPU(device *webgpu.Device, s settings) (*GPU, error) {
	s.Lock.Lock()
	n, err := newNative(device)
	s.Lock.Unlock()
	if err != nil {
		return nil, err
	}
	core, err := gpu.New(n, s.Config)
	if err != nil {
		s.Lock.Lock()
		defer s.Lock.Unlock()
		n.close()
		return nil, err
	}
	return &GPU{opener: func() (frame.Evaluator, error) { return frame.Open(core) }, core: core, native: n}, nil
}

// Core returns the same back end in terms that name no binding, for code that also runs on other drivers.
// Its resources are the binding's pointers, and its device is a [driver.Graphics]. Close this GPU, not that.
func (g *GPU) Core() *gpu.GPU { return g.core }

// OnCPU returns a back end that evaluates on the CPU, with some workers or with
// 0 all cores, and uploads the results each frame, so that batches draw them all the same.
func (g *GPU) OnCPU(workers int) sinew.Backend { return g.core.OnCPU(workers) }

// Compile compiles every variant of every kernel that is not compiled yet, so that no later Update waits for one.
// Otherwise each is compiled by the first Update that needs it, which says so in FrameStats.Compile. Call it
// while a game loads, above all on DX12, whose compiler takes seconds.
func (g *GPU) Compile() error { return g.core.Compile() }

// Lock takes the lock that guards every call to the device. It is not reentrant,
// and the service takes it too: calling that with the lock held never returns.
func (g *GPU) Lock() { g.core.Lock() }

// Unlock releases it.
func (g *GPU) Unlock() { g.core.Unlock() }

// Device returns the device, or nil once the GPU is closed.
func (g *GPU) Device() *webgpu.Device { return g.native.device }

// Origin returns the instance and the adapter that [Open] used, which a window's surface needs. They are nil on a shared device.
func (g *GPU) Origin() (*webgpu.Instance, *webgpu.Adapter) { return g.instance, g.adapter }

// Adapter describes the adapter. It is empty on a shared device.
func (g *GPU) Adapter() Adapter { return g.info }

var errClosed = errors.New("the GPU is closed")

// Wait returns when the device has finished all that was submitted.
func (g *GPU) Wait() {
	g.Lock()
	defer g.Unlock()
	if g.native.device != nil {
		g.native.wait()
	}
}

// Close releases everything. A service that still uses the GPU gets errors from then on.
func (g *GPU) Close() {
	g.core.Close()
	g.Lock()
	defer g.Unlock()
	device := g.native.device
	if device == nil {
		return
	}
	g.native.close()
	if g.instance != nil {
		device.Release()
		g.adapter.Release()
		g.instance.Release()
	}
	g.instance, g.adapter = nil, nil
}

// Submit calls record with a new encoder, submits its commands unless record
// fails, and releases both. Hold the lock.
func (g *GPU) Submit(record func(*webgpu.CommandEncoder) error) error {
	if g.native.device == nil {
		return errClosed
	}
	return g.native.submit(record)
}

// Record records the last Update's passes into a game's own encoder, for a GPU
// that was opened with [RecordManually]. Hold the lock, and submit the encoder
// before the next Update. A frame that is not recorded is submitted by that Update.
func (g *GPU) Record(encoder *webgpu.CommandEncoder) error {
	if encoder == nil {
		return errors.New("wgpu: Record: the encoder is nil")
	}
	return g.core.Record(func(pass driver.ComputePass) error { return recordCompute(encoder, pass) })
}

// ReadBuffer waits for the device and returns part of a buffer, which needs
// CopySrc usage. Offset and size are multiples of 4.
func (g *GPU) ReadBuffer(source *webgpu.Buffer, offset, size int) ([]byte, error) {
	g.Lock()
	defer g.Unlock()
	switch {
	case g.native.device == nil:
		return nil, fmt.Errorf("wgpu: ReadBuffer: %w", errClosed)
	case source == nil || offset < 0 || size < 0 || offset%4 != 0 || size%4 != 0 || uint64(offset)+uint64(size) > source.GetSize():
		return nil, fmt.Errorf("wgpu: ReadBuffer: %d bytes from %d on are not whole words within the buffer", size, offset)
	case size == 0:
		return nil, nil
	}
	data := frame.Cast[byte](make([]uint32, size/4)) // Aligned for any number.
	err := g.native.Read(source, offset, data)
	if errors.Is(err, driver.ErrOutOfMemory) {
		err = fmt.Errorf("%w: %w", frame.ErrFull, err)
	}
	if err != nil {
		return nil, fmt.Errorf("wgpu: ReadBuffer: %w", err)
	}
	return data, nil
}
