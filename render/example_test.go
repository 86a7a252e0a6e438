package render_test

import (
	"fmt"
	"log"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/skeleton"
	"github.com/sinew/sinew/wgpu"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

// This draws one character off screen.
func Example() {
	gpu := must(wgpu.Open())
	defer gpu.Close()
	svc := must(sinew.New(sinew.Config{Backend: gpu})) // or gpu.OnCPU(0)
	defer svc.Close()
	renderer := must(render.New(gpu))
	defer renderer.Close()

	rig := must(svc.Add(demo.Character()))
	hero := must(svc.Spawn(rig))
	hero.Play(must(rig.Clip("wave")), sinew.At(1))
	if err := svc.Update(0); err != nil {
		log.Panic(err)
	}
	picture := must(renderer.Image(render.NewScene(hero.Bounds(), 4.0/3), 640, 480))
	fmt.Println(picture.Bounds()) // Save it with image/png.
}

// This draws a character in gold on a clear background, as for an icon.
func Example_materials() {
	gpu := must(wgpu.Open())
	defer gpu.Close()
	svc := must(sinew.New(sinew.Config{Backend: gpu}))
	defer svc.Close()
	renderer := must(render.New(gpu))
	defer renderer.Close()

	model := demo.Character()
	gold := &skeleton.Material{Color: [4]float32{1, 0.77, 0.34, 1}, Metallic: 1, Smoothness: 0.7}
	for _, mesh := range model.Meshes {
		for _, p := range mesh.Primitives {
			p.Material, p.Colors = gold, nil
		}
	}
	statue := must(svc.Spawn(must(svc.Add(model))))
	if err := svc.Update(0); err != nil {
		log.Panic(err)
	}
	scene := render.NewScene(statue.Bounds(), 1)
	scene.Transparent = true
	fmt.Println(must(renderer.Image(scene, 128, 128)).RGBAAt(0, 0).A) // The corner is clear.
}
