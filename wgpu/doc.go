// Package wgpu is the GPU back end, on WebGPU: Vulkan, Metal or DX12. It needs cgo.
//
//	gpu, err := wgpu.Open() // or wgpu.Share(device), on the game's own device
//	svc, err := sinew.New(sinew.Config{Backend: gpu})
//	for running {
//		err = svc.Update(dt)
//		gpu.Lock()
//		for _, batch := range gpu.Batches() {
//			batch.Draw(pass, 0) // with a pipeline made from wgsl.Snippet, DrawLayout and InstanceLayout
//		}
//		gpu.Unlock()
//	}
//
// The WebGPU binding is not safe for concurrent use. Hold [GPU.Lock] around every
// call to it, but not around calls to the service or to methods here that do
// not say so. Never call the binding's Buffer.MapAsync or Queue.OnSubmittedWorkDone,
// which crash when the garbage collector runs, nor its Device.Poll(true), which
// crashes if the work takes over five seconds: use [GPU.ReadBuffer] and [GPU.Wait].
package wgpu
