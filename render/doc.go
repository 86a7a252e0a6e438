// Package render is a small forward renderer for a service's characters: lit,
// textured and anti-aliased, on a ground plane with soft shadows. It suits tools,
// tests and prototypes, and shows how a game draws the batches of package wgpu.
//
//	r, err := render.New(gpu) // The service's back end is gpu, or gpu.OnCPU(0).
//	scene := render.NewScene(hero.Bounds(), 16.0/9)
//	picture, err := r.Image(scene, 1280, 720) // or r.Draw(scene, target)
//
// It is package forward, in the types of package wgpu and its binding.
// Every colour in this package is sRGB, with straight alpha.
package render
