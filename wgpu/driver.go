package wgpu

import (
	"errors"
	"fmt"
	"math"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/frame"
)

// A native is the driver for wgpu-native. Its resources are the binding's own pointers.
// It never reports a lost device, since the library aborts first.
type native struct {
	device   *webgpu.Device // Nil once closed.
	queue    *webgpu.Queue
	limits   driver.Limits
	inFlight [frame.ReleaseFrames - 1]request

	tickPeriod float64 // Of timestamps, in nanoseconds, once it has been measured.
	writes     int     // Calls of WriteBuffer.
}

func newNative(device *webgpu.Device) (*native, error) {
	l := device.GetLimits().Limits
	if l.MaxStorageBuffersPerShaderStage < 8 || l.MaxComputeInvocationsPerWorkgroup < 64 || l.MaxComputeWorkgroupsPerDimension < 65535 {
		return nil, errors.New("the device's limits are below WebGPU's defaults for storage buffers or workgroups")
	}
	return &native{device: device, queue: device.GetQueue(), limits: driver.Limits{
		BufferSize: int(min(l.MaxStorageBufferBindingSize, l.MaxBufferSize, math.MaxInt)), TextureSize: int(l.MaxTextureDimension2D),
	}}, nil
}

// close leaves the device open.
func (n *native) close() {
	n.wait()
	for i := range n.inFlight {
		n.inFlight[i].finish(n.device)
	}
	n.queue.Release()
	n.device = nil
}

// resource keeps a nil pointer out of an interface.
func resource[T driver.Resource](made T, err error) (driver.Resource, error) {
	if err != nil {
		return nil, err
	}
	return made, nil
}

func (n *native) Limits() driver.Limits { return n.limits }

func (n *native) NewBuffer(label string, size int, usage driver.BufferUsage) (driver.Buffer, error) {
	return resource(n.createBuffer(label, size, webgpu.BufferUsage(usage)))
}

func (n *native) createBuffer(label string, size int, usage webgpu.BufferUsage) (created *webgpu.Buffer, err error) {
	if ranOutOfMemory(n.device, func() {
		created, err = n.device.CreateBuffer(&webgpu.BufferDescriptor{Label: label, Size: uint64(size), Usage: usage})
	}) {
		if created != nil {
			created.Release()
		}
		return nil, fmt.Errorf("%w: it has no room for %d bytes of %s", driver.ErrOutOfMemory, size, label)
	}
	return created, err
}

func (n *native) Write(to driver.Buffer, offset int, data []byte) error {
	n.writes++
	return n.queue.WriteBuffer(to.(*webgpu.Buffer), uint64(offset), data)
}

// Copy has a submission of its own, since later writes would run before the commands of a shared one.
func (n *native) Copy(to driver.Buffer, toOffset int, from driver.Buffer, fromOffset, size int) error {
	return n.submit(func(encoder *webgpu.CommandEncoder) error {
		return encoder.CopyBufferToBuffer(from.(*webgpu.Buffer), uint64(fromOffset), to.(*webgpu.Buffer), uint64(toOffset), uint64(size))
	})
}

func (n *native) Read(from driver.Buffer, offset int, data []byte) error {
	return n.readBack(len(data), func(encoder *webgpu.CommandEncoder, staging *webgpu.Buffer) error {
		return encoder.CopyBufferToBuffer(from.(*webgpu.Buffer), uint64(offset), staging, 0, uint64(len(data)))
	}, func(mapped []byte) { copy(data, mapped) })
}

// readBack has a staging buffer filled, waits for that, and lends its contents.
func (n *native) readBack(size int, fill func(*webgpu.CommandEncoder, *webgpu.Buffer) error, use func([]byte)) error {
	staging, err := n.createBuffer("read-back", size, webgpu.BufferUsage_MapRead|webgpu.BufferUsage_CopyDst)
	if err != nil {
		return err
	}
	defer staging.Release()
	if err := n.submit(func(encoder *webgpu.CommandEncoder) error { return fill(encoder, staging) }); err != nil {
		return err
	}
	if mapping := requestMapping(staging, uint64(size)); !mapping.finish(n.device) {
		return errors.New("the device could not map a buffer, and may be lost")
	}
	use(staging.GetMappedRange(0, uint(size)))
	return staging.Unmap()
}

var bindingTypes = [...]webgpu.BindGroupLayoutEntry{
	driver.BindingUniform:           {Buffer: webgpu.BufferBindingLayout{Type: webgpu.BufferBindingType_Uniform}},
	driver.BindingReadOnlyStorage:   {Buffer: webgpu.BufferBindingLayout{Type: webgpu.BufferBindingType_ReadOnlyStorage}},
	driver.BindingStorage:           {Buffer: webgpu.BufferBindingLayout{Type: webgpu.BufferBindingType_Storage}},
	driver.BindingTexture:           {Texture: webgpu.TextureBindingLayout{SampleType: webgpu.TextureSampleType_Float, ViewDimension: webgpu.TextureViewDimension_2D}},
	driver.BindingDepthTextureArray: {Texture: webgpu.TextureBindingLayout{SampleType: webgpu.TextureSampleType_Depth, ViewDimension: webgpu.TextureViewDimension_2DArray}},
	driver.BindingSampler:           {Sampler: webgpu.SamplerBindingLayout{Type: webgpu.SamplerBindingType_Filtering}},
	driver.BindingComparisonSampler: {Sampler: webgpu.SamplerBindingLayout{Type: webgpu.SamplerBindingType_Comparison}},
}

func (n *native) NewLayout(entries []driver.LayoutEntry) (driver.Layout, error) {
	d := webgpu.BindGroupLayoutDescriptor{Label: "Sinew"}
	for _, e := range entries {
		entry := bindingTypes[e.Type]
		entry.Binding, entry.Visibility = uint32(e.Binding), webgpu.ShaderStage(e.Stages)
		d.Entries = append(d.Entries, entry)
	}
	return resource(n.device.CreateBindGroupLayout(&d))
}

func (n *native) NewBindGroup(layout driver.Layout, entries []driver.Binding) (driver.BindGroup, error) {
	d := webgpu.BindGroupDescriptor{Label: "Sinew", Layout: layout.(*webgpu.BindGroupLayout)}
	for _, e := range entries {
		entry := webgpu.BindGroupEntry{Binding: uint32(e.Binding), Size: webgpu.WholeSize}
		entry.Buffer, _ = e.Buffer.(*webgpu.Buffer)
		entry.TextureView, _ = e.View.(*webgpu.TextureView)
		entry.Sampler, _ = e.Sampler.(*webgpu.Sampler)
		d.Entries = append(d.Entries, entry)
	}
	return resource(n.device.CreateBindGroup(&d))
}

func (n *native) NewShader(label, source string) (driver.Shader, error) {
	return resource(n.device.CreateShaderModule(&webgpu.ShaderModuleDescriptor{Label: label, WGSLDescriptor: &webgpu.ShaderModuleWGSLDescriptor{Code: source}}))
}

func (n *native) pipelineLayout(layouts ...driver.Layout) (*webgpu.PipelineLayout, error) {
	var d webgpu.PipelineLayoutDescriptor
	for _, l := range layouts {
		d.BindGroupLayouts = append(d.BindGroupLayouts, l.(*webgpu.BindGroupLayout))
	}
	return n.device.CreatePipelineLayout(&d)
}

func (n *native) NewKernel(label, source string, layout driver.Layout) (driver.Kernel, error) {
	module, err := n.NewShader(label, source)
	if err != nil {
		return nil, err
	}
	defer module.Release()
	groups, err := n.pipelineLayout(layout)
	if err != nil {
		return nil, err
	}
	defer groups.Release()
	return resource(n.device.CreateComputePipeline(&webgpu.ComputePipelineDescriptor{
		Label: label, Layout: groups, Compute: webgpu.ProgrammableStageDescriptor{Module: module.(*webgpu.ShaderModule), EntryPoint: "main"},
	}))
}

func (n *native) Compute(pass driver.ComputePass) error {
	return n.submit(func(encoder *webgpu.CommandEncoder) error { return recordCompute(encoder, pass) })
}

// recordCompute records one pass if it can, since a pass costs the host more than its dispatches do.
func recordCompute(encoder *webgpu.CommandEncoder, pass driver.ComputePass) error {
	if t, ok := pass.Timer.(*timer); ok && t.state == idle {
		return t.record(encoder, pass.Dispatches)
	}
	return recordDispatches(encoder, pass.Dispatches)
}

// recordDispatches records some in one pass, or nothing if there are none.
func recordDispatches(encoder *webgpu.CommandEncoder, dispatches []driver.Dispatch) error {
	if len(dispatches) == 0 {
		return nil
	}
	pass := encoder.BeginComputePass(nil)
	defer pass.Release()
	for _, d := range dispatches {
		pass.SetPipeline(d.Kernel.(*webgpu.ComputePipeline))
		pass.SetBindGroup(0, d.BindGroup.(*webgpu.BindGroup), nil)
		pass.DispatchWorkgroups(uint32(d.X), uint32(d.Y), 1)
	}
	return pass.End()
}

func (n *native) submit(record func(*webgpu.CommandEncoder) error) error {
	encoder, err := n.device.CreateCommandEncoder(nil)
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
	n.queue.Submit(commands)
	return nil
}

func (n *native) BeginFrame() error {
	n.device.Poll(false, nil)
	n.inFlight[0].finish(n.device)
	copy(n.inFlight[:], n.inFlight[1:])
	n.inFlight[len(n.inFlight)-1] = requestSubmitted(n.queue)
	return nil
}

func (n *native) Wait() error {
	n.queue.Submit() // Writes stay queued until something is submitted.
	n.wait()
	n.device.Poll(false, nil)
	return nil
}

// wait waits for what has been submitted.
func (n *native) wait() {
	submitted := requestSubmitted(n.queue)
	submitted.finish(n.device)
}
