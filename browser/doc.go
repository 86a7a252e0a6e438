// Package browser is the driver for a browser's WebGPU, in a program built for js/wasm.
//
//	device, err := browser.Open() // or browser.Share(device), on the page's own
//	backend, err := gpu.New(device, gpu.Config{})
//	svc, err := sinew.New(sinew.Config{Backend: backend})
//	renderer, err := forward.New(backend)
//	canvas, err := device.NewCanvas(element)
//	for {
//		now := browser.NextFrame()
//		err = svc.Update(now - last)
//		err = renderer.Draw(scene, canvas.Target())
//	}
//
// # Waiting
//
// Nothing blocks the page. A call that waits parks its goroutine until a promise settles, so it must
// not be made inside a function that JavaScript calls: start a goroutine there. Those calls are [Open],
// [NextFrame], whatever reads back, such as Character.Read and Renderer.Image, and whatever takes a
// service off the GPU: SetBackend, Reset and Close. Update and Draw never wait.
//
// The browser reports errors late, so the call that returns one is the next Update or the next that waits.
// For the same reason, running out of memory counts as a lost device.
package browser
