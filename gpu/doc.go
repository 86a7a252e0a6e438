// Package gpu is the GPU back end, in pure Go. It runs on any WebGPU binding for which there is a
// [driver.Device]. Package wgpu has one for Vulkan, Metal and DX12, and opens it for you; package browser has the browser's.
//
//	backend, err := gpu.New(device, gpu.Config{})
//	svc, err := sinew.New(sinew.Config{Backend: backend})
//	for running {
//		err = svc.Update(dt)
//		for _, batch := range backend.Batches() {
//			// Draw it with the game's own binding.
//		}
//	}
//
// # Drawing
//
// Package forward draws the batches for you. A pipeline of your own draws triangle
// lists, whose fronts are anticlockwise, and needs three things:
//
//   - wgsl.Snippet(1) before its shader, which calls sinew_vertex
//   - [GPU.DrawLayout] as its bind group 1, or whichever the snippet is given
//   - [InstanceLayout] as its first vertex buffer
//
// # A lost device
//
// Once the driver reports one, Update returns an error that wraps [driver.ErrLost]. The service
// has lost nothing: SetBackend moves it to the CPU, or to a GPU on a new device.
package gpu
