package gpu_test

import (
	"slices"
	"testing"

	"github.com/sinew/sinew/gpu/driver"
)

// A failingDevice fails the calls in a range, which it counts from 1, and passes the others on.
type failingDevice struct {
	driver.Device
	calls, from, to int
	err             error
}

func (d *failingDevice) failed() bool { return d.calls >= d.from }

func (d *failingDevice) do(call func() error) error {
	if d.calls++; d.calls >= d.from && d.calls <= d.to {
		return d.err
	}
	return call()
}

func (d *failingDevice) create(call func() (driver.Resource, error)) (r driver.Resource, err error) {
	err = d.do(func() error { r, err = call(); return err })
	return r, err
}

func (d *failingDevice) NewBuffer(label string, size int, usage driver.BufferUsage) (driver.Buffer, error) {
	return d.create(func() (driver.Resource, error) { return d.Device.NewBuffer(label, size, usage) })
}

func (d *failingDevice) NewLayout(entries []driver.LayoutEntry) (driver.Layout, error) {
	return d.create(func() (driver.Resource, error) { return d.Device.NewLayout(entries) })
}

func (d *failingDevice) NewBindGroup(layout driver.Layout, entries []driver.Binding) (driver.BindGroup, error) {
	return d.create(func() (driver.Resource, error) { return d.Device.NewBindGroup(layout, entries) })
}

func (d *failingDevice) NewKernel(label, source string, layout driver.Layout) (driver.Kernel, error) {
	return d.create(func() (driver.Resource, error) { return d.Device.NewKernel(label, source, layout) })
}

func (d *failingDevice) Write(to driver.Buffer, offset int, data []byte) error {
	return d.do(func() error { return d.Device.Write(to, offset, data) })
}

func (d *failingDevice) Copy(to driver.Buffer, toOffset int, from driver.Buffer, fromOffset, size int) error {
	return d.do(func() error { return d.Device.Copy(to, toOffset, from, fromOffset, size) })
}

func (d *failingDevice) Read(from driver.Buffer, offset int, data []byte) error {
	return d.do(func() error { return d.Device.Read(from, offset, data) })
}

func (d *failingDevice) Compute(pass driver.ComputePass) error {
	return d.do(func() error { return d.Device.Compute(pass) })
}

func (d *failingDevice) BeginFrame() error { return d.do(d.Device.BeginFrame) }
func (d *failingDevice) Wait() error       { return d.do(d.Device.Wait) }

// A blankDevice computes nothing. It holds the back end to what package driver promises a driver.
type blankDevice struct {
	*testing.T
	live int
}

type blankResource struct {
	device   *blankDevice
	size     int
	parts    []driver.Resource
	released bool
}

func (r *blankResource) Release() {
	r.device.use(r, 0)
	r.released = true
	r.device.live--
}

func (d *blankDevice) create(size int, parts ...driver.Resource) driver.Resource {
	d.live++
	return &blankResource{device: d, size: size, parts: parts}
}

// use checks that a resource is alive, and has some words.
func (d *blankDevice) use(resource driver.Resource, size int) {
	if r := resource.(*blankResource); r.released || size > r.size || size%4 != 0 {
		d.Fatalf("%d bytes of %+v are used", size, r)
	}
}

func (d *blankDevice) Limits() driver.Limits { return driver.Limits{BufferSize: 128 << 20} }

func (d *blankDevice) NewBuffer(_ string, size int, _ driver.BufferUsage) (driver.Buffer, error) {
	return d.create(size), nil
}

func (d *blankDevice) NewLayout([]driver.LayoutEntry) (driver.Layout, error) { return d.create(0), nil }

func (d *blankDevice) NewBindGroup(layout driver.Layout, entries []driver.Binding) (driver.BindGroup, error) {
	parts := []driver.Resource{layout}
	for _, e := range entries {
		parts = append(parts, e.Buffer)
	}
	return d.create(0, parts...), nil
}

func (d *blankDevice) NewKernel(string, string, driver.Layout) (driver.Kernel, error) {
	return d.create(0), nil
}

func (d *blankDevice) Write(to driver.Buffer, offset int, data []byte) error {
	d.use(to, offset+len(data))
	return nil
}

func (d *blankDevice) Copy(to driver.Buffer, toOffset int, from driver.Buffer, fromOffset, size int) error {
	d.use(to, toOffset+size)
	d.use(from, fromOffset+size)
	return nil
}

func (d *blankDevice) Read(from driver.Buffer, offset int, data []byte) error {
	d.use(from, offset+len(data))
	return nil
}

func (d *blankDevice) Compute(pass driver.ComputePass) error {
	for _, dispatch := range pass.Dispatches {
		for _, r := range slices.Concat(dispatch.BindGroup.(*blankResource).parts, []driver.Resource{dispatch.Kernel, dispatch.BindGroup}) {
			d.use(r, 0)
		}
	}
	return nil
}

func (d *blankDevice) BeginFrame() error { return nil }
func (d *blankDevice) Wait() error       { return nil }
