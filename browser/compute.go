//go:build js

package browser

import (
	"maps"
	"syscall/js"

	"github.com/sinew/sinew/gpu/driver"
)

const (
	mapRead = 1 // As a usage, and as a mode.
	// keptBytes is the most staging memory that is kept from call to call.
	keptBytes = 16 << 20
)

func newBytes(from any) js.Value { return js.Global().Get("Uint8Array").New(from) }

// stage returns an array that starts with some data. JavaScript cannot be lent Go's own memory.
func (d *Device) stage(data []byte) js.Value {
	staging := d.staging
	if len(data) > staging.Length() {
		if staging = newBytes(len(data) + len(data)/4); len(data) <= keptBytes {
			d.staging = staging
		}
	}
	js.CopyBytesToJS(staging, data)
	return staging
}

// submit records commands into a new encoder, and submits them.
func (d *Device) submit(record func(encoder js.Value)) error {
	return d.do(func() {
		encoder := d.device.Call("createCommandEncoder")
		record(encoder)
		d.queue.Call("submit", array{encoder.Call("finish")})
	})
}

// NewBuffer implements [driver.Device].
func (d *Device) NewBuffer(label string, size int, usage driver.BufferUsage) (driver.Buffer, error) {
	return d.create(func() js.Value {
		return d.device.Call("createBuffer", object{"label": label, "size": size, "usage": uint32(usage)})
	}, "out-of-memory")
}

// Write implements [driver.Device].
func (d *Device) Write(to driver.Buffer, offset int, data []byte) error {
	return d.do(func() { d.queue.Call("writeBuffer", value(to), offset, d.stage(data), 0, len(data)) })
}

// Copy implements [driver.Device].
func (d *Device) Copy(to driver.Buffer, toOffset int, from driver.Buffer, fromOffset, size int) error {
	return d.submit(func(encoder js.Value) {
		encoder.Call("copyBufferToBuffer", value(from), fromOffset, value(to), toOffset, size)
	})
}

// Read implements [driver.Device].
func (d *Device) Read(from driver.Buffer, offset int, data []byte) error {
	return d.readBack(data, func(encoder, staging js.Value) {
		encoder.Call("copyBufferToBuffer", value(from), offset, staging, 0, len(data))
	})
}

// readBack has a staging buffer filled, waits for that, and copies it to data.
func (d *Device) readBack(data []byte, fill func(encoder, staging js.Value)) error {
	staging, err := d.NewBuffer("read-back", len(data), mapRead|driver.BufferCopyDestination)
	if err != nil {
		return err
	}
	defer staging.Release()
	if err := d.submit(func(encoder js.Value) { fill(encoder, value(staging)) }); err != nil {
		return err
	}
	if err := d.finish(value(staging).Call("mapAsync", mapRead)); err != nil {
		return err
	}
	return d.do(func() { js.CopyBytesToGo(data, newBytes(value(staging).Call("getMappedRange"))) })
}

var bindingTypes = [...]object{
	driver.BindingUniform:           {"buffer": object{"type": "uniform"}},
	driver.BindingReadOnlyStorage:   {"buffer": object{"type": "read-only-storage"}},
	driver.BindingStorage:           {"buffer": object{"type": "storage"}},
	driver.BindingTexture:           {"texture": object{"sampleType": "float"}},
	driver.BindingDepthTextureArray: {"texture": object{"sampleType": "depth", "viewDimension": "2d-array"}},
	driver.BindingSampler:           {"sampler": object{"type": "filtering"}},
	driver.BindingComparisonSampler: {"sampler": object{"type": "comparison"}},
}

// NewLayout implements [driver.Device].
func (d *Device) NewLayout(entries []driver.LayoutEntry) (driver.Layout, error) {
	var list array
	for _, e := range entries {
		entry := object{"binding": e.Binding, "visibility": uint32(e.Stages)}
		maps.Copy(entry, bindingTypes[e.Type])
		list = append(list, entry)
	}
	return d.create(func() js.Value { return d.device.Call("createBindGroupLayout", object{"entries": list}) })
}

// NewBindGroup implements [driver.Device].
func (d *Device) NewBindGroup(layout driver.Layout, entries []driver.Binding) (driver.BindGroup, error) {
	var list array
	for _, e := range entries {
		entry := object{"binding": e.Binding}
		switch {
		case e.Buffer != nil:
			entry["resource"] = object{"buffer": value(e.Buffer)}
		case e.View != nil:
			entry["resource"] = value(e.View)
		default:
			entry["resource"] = value(e.Sampler)
		}
		list = append(list, entry)
	}
	return d.create(func() js.Value {
		return d.device.Call("createBindGroup", object{"layout": value(layout), "entries": list})
	})
}

func (d *Device) module(label, source string) js.Value {
	return d.device.Call("createShaderModule", object{"label": label, "code": source})
}

func (d *Device) pipelineLayout(layouts ...driver.Layout) js.Value {
	var list array
	for _, l := range layouts {
		list = append(list, value(l))
	}
	return d.device.Call("createPipelineLayout", object{"bindGroupLayouts": list})
}

// NewKernel implements [driver.Device]. The browser compiles it off the page's thread.
func (d *Device) NewKernel(label, source string, layout driver.Layout) (driver.Kernel, error) {
	return d.create(func() js.Value {
		return d.device.Call("createComputePipeline", object{
			"label": label, "layout": d.pipelineLayout(layout), "compute": object{"module": d.module(label, source), "entryPoint": "main"},
		})
	}, "internal")
}

// Compute implements [driver.Device].
func (d *Device) Compute(p driver.ComputePass) error {
	return d.submit(func(encoder js.Value) {
		pass := encoder.Call("beginComputePass")
		for _, dispatch := range p.Dispatches {
			pass.Call("setPipeline", value(dispatch.Kernel))
			pass.Call("setBindGroup", 0, value(dispatch.BindGroup))
			pass.Call("dispatchWorkgroups", dispatch.X, dispatch.Y)
		}
		pass.Call("end")
	})
}
