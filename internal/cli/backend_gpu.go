//go:build cgo && (!linux || amd64)

package cli

import (
	"github.com/sinew/sinew"
	"github.com/sinew/sinew/wgpu"
)

// Adapters lists this machine's adapters, best first, or says why there are none.
func Adapters() (list []Adapter, err error) {
	for _, a := range wgpu.Adapters() {
		list = append(list, Adapter{a.Name, a.API, a.Driver, a.Software})
	}
	if len(list) > 0 {
		return list, nil
	}
	gpu, err := wgpu.Open() // Its error says what to install.
	if err == nil {
		gpu.Close()
	}
	return nil, err
}

func (f *BackendFlags) open(options ...wgpu.Option) (*wgpu.GPU, error) {
	return wgpu.Open(append(options, wgpu.WithAPI(f.API), wgpu.WithAdapter(f.Adapter))...)
}

func (f *BackendFlags) wantsCPU(gpu *wgpu.GPU) bool {
	return f.Backend == BackendCPU || f.Backend == BackendAuto && gpu.Adapter().Software
}

// openGPU returns a nil back end where the CPU is the better.
func (f *BackendFlags) openGPU(hardwareOnly bool) (sinew.Backend, func(), error) {
	var options []wgpu.Option
	if hardwareOnly {
		options = append(options, wgpu.HardwareOnly())
	}
	gpu, err := f.open(options...)
	if err != nil {
		return nil, nil, err
	}
	if f.wantsCPU(gpu) {
		return nil, gpu.Close, nil
	}
	return gpu, gpu.Close, nil
}

// OpenToDraw opens a GPU to draw with, a software one if need be, and returns
// the back end whose results it will hold. The caller closes the GPU.
func (f *BackendFlags) OpenToDraw() (*wgpu.GPU, sinew.Backend, error) {
	gpu, err := f.open()
	if err != nil {
		return nil, nil, err
	}
	if f.wantsCPU(gpu) {
		return gpu, gpu.OnCPU(0), nil
	}
	return gpu, gpu, nil
}
