// Package wgpu is the GPU back end on Vulkan, Metal or DX12: package gpu, with a driver for wgpu-native. It needs cgo.
//
//	gpu, err := wgpu.Open() // or wgpu.Share(device), on the game's own device
//	svc, err := sinew.New(sinew.Config{Backend: gpu})
//	for running {
//		err = svc.Update(dt)
//		for _, batch := range gpu.Batches() {
//			batch.Draw(pass, 1)
//		}
//	}
//
// # Drawing
//
// Package render draws the batches for you. A pipeline of your own needs three
// things, which the program in examples/game puts together:
//
//   - wgsl.Snippet(1) before its shader, which calls sinew_vertex
//   - [GPU.DrawLayout] as its bind group 1, or whichever the snippet and [Batch.Draw] are given
//   - [InstanceLayout] as its first vertex buffer
//
// It draws triangle lists, whose fronts are anticlockwise.
//
// # The binding
//
// The binding's package has the same name as this one, so import it under another:
//
//	import webgpu "github.com/rajveermalviya/go-webgpu/wgpu"
//
// It is not safe for concurrent use. Sinew calls it only on the goroutine that
// calls Sinew, so a game that updates and draws on one goroutine needs no lock.
// Any other holds [GPU.Lock] around every call to the binding, and to the methods
// here that say so, but never around the rest or around calls to the service.
//
// Never call the binding's Buffer.MapAsync or Queue.OnSubmittedWorkDone, which
// crash when the garbage collector runs, nor its Device.Poll(true), which crashes
// if the work takes over five seconds: use [GPU.ReadBuffer] and [GPU.Wait].
package wgpu
