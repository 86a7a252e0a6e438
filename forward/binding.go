package forward

import "github.com/sinew/sinew/gpu/driver"

// newLayout returns the layout of a uniform, and then of some textures and samplers.
func newLayout(device driver.Device, types ...driver.BindingType) (driver.Layout, error) {
	entries := []driver.LayoutEntry{{Stages: driver.StageVertex | driver.StageFragment, Type: driver.BindingUniform}}
	for _, t := range types {
		entries = append(entries, driver.LayoutEntry{Binding: len(entries), Stages: driver.StageFragment, Type: t})
	}
	return device.NewLayout(entries)
}

// A binding is a bind group of such a layout, and its uniform.
type binding struct {
	uniform driver.Buffer
	group   driver.BindGroup
}

// newBinding numbers the resources itself.
func newBinding(device driver.Device, layout driver.Layout, contents []byte, resources ...driver.Binding) (b binding, err error) {
	if b.uniform, err = device.NewBuffer("uniforms", len(contents), driver.BufferUniform|driver.BufferCopyDestination); err != nil {
		return binding{}, err
	}
	entries := append([]driver.Binding{{Buffer: b.uniform}}, resources...)
	for i := range entries {
		entries[i].Binding = i
	}
	if err = device.Write(b.uniform, 0, contents); err == nil {
		b.group, err = device.NewBindGroup(layout, entries)
	}
	if err != nil {
		b.uniform.Release()
		return binding{}, err
	}
	return b, nil
}

func (b binding) release() {
	if b.group != nil {
		b.group.Release()
		b.uniform.Release()
	}
}
