package triangles_test

import (
	"fmt"
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/triangles"
)

// A vertex stands in for ebiten.Vertex.
type vertex struct {
	DstX, DstY, SrcX, SrcY             float32
	ColorR, ColorG, ColorB, ColorA     float32
	Custom0, Custom1, Custom2, Custom3 float32
}

// The folder examples/ebitengine has the same in a window.
func Example() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	hero := must(svc.Spawn(must(svc.Add(demo.Textured()))))
	builder := triangles.New[vertex](func(texture image.Image) image.Image { // Or ebiten.NewImageFromImage.
		fmt.Println("an image of", texture.Bounds().Size())
		return texture
	})
	camera := mgl32.Perspective(0.6, 640.0/480, 0.1, 100).Mul4(mgl32.LookAt(0, 1, 4, 0, 1, 0, 0, 1, 0))
	for range 2 {
		check(svc.Update(1.0 / 60))
		batches := must(builder.Build(triangles.Scene{ViewProjection: camera, Screen: image.Rect(0, 0, 640, 480)}, hero))
		fmt.Println("something to draw:", len(batches) > 0)
	}
	// Output:
	// an image of (3,3)
	// an image of (32,32)
	// something to draw: true
	// something to draw: true
}
