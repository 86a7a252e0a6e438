//go:build cgo && (!linux || amd64)

package cli

import (
	"github.com/sinew/sinew"
	"github.com/sinew/sinew/wgpu"
)

func (f *BackendFlags) openGPU() (sinew.Backend, func(), error) {
	options := f.options()
	if f.Backend == BackendAuto {
		options = append(options, wgpu.HardwareOnly())
	}
	gpu, err := wgpu.Open(options...)
	if err != nil {
		return nil, nil, err
	}
	return gpu, gpu.Close, nil
}

func (f *BackendFlags) options() []wgpu.Option {
	return []wgpu.Option{wgpu.WithAPI(f.API), wgpu.WithAdapter(f.Adapter)}
}

// OpenToDraw opens a GPU to draw with, a software one if need be, and returns
// the back end whose results it will hold. The caller closes the GPU.
func (f *BackendFlags) OpenToDraw() (*wgpu.GPU, sinew.Backend, error) {
	if err := f.Check(); err != nil {
		return nil, nil, err
	}
	gpu, err := wgpu.Open(f.options()...)
	if err != nil {
		return nil, nil, err
	}
	if f.Backend == BackendCPU || f.Backend == BackendAuto && gpu.Adapter().Software {
		return gpu, gpu.OnCPU(0), nil
	}
	return gpu, gpu, nil
}
