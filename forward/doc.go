// Package forward is a small forward renderer for a service's characters: with glTF's materials,
// anti-aliased, on a ground plane with soft shadows. It is pure Go, and runs on any driver that
// draws. It suits tools, tests and prototypes, and shows how a game draws the batches of package gpu.
//
//	r, err := forward.New(backend) // The service's back end is that, or backend.OnCPU(0).
//	scene := forward.NewScene(hero.Bounds(), 16.0/9)
//	picture, err := r.Image(scene, 1280, 720) // or r.Draw(scene, target)
//
// Every colour in this package is sRGB, with straight alpha.
package forward
