package demo

import (
	"image"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// Textured returns [Character] in a checked shirt, for trying an engine's textures. The shirt
// is the second primitive of the mesh "body", and its texture repeats.
func Textured() *skeleton.Model {
	const repeat = 0.11 // In metres.
	model := Character()
	body := model.Meshes[0]
	whole := body.Primitives[0]
	rest, shirt := *whole, *whole
	rest.Indices, shirt.Indices = nil, nil
	for i := 0; i < len(whole.Indices); i += 3 {
		part := &rest
		if whole.Colors[whole.Indices[i]] == shirtColor {
			part = &shirt
		}
		part.Indices = append(part.Indices, whole.Indices[i:i+3]...)
	}
	for _, at := range whole.Positions {
		// It is projected from the front, where a seam would show most.
		shirt.UVs = append(shirt.UVs, mgl32.Vec2{at.X() / repeat, -at.Y() / repeat})
	}
	shirt.Material = &skeleton.Material{Name: "shirt", Color: mgl32.Vec4{1, 1, 1, 1}, Texture: &skeleton.Texture{Image: checks()}}
	body.Primitives = []*skeleton.Primitive{&rest, &shirt}
	return model
}

// checks returns a cloth that is darker where its stripes cross.
func checks() image.Image {
	const size = 32
	shades := [...]color.NRGBA{{250, 244, 230, 255}, {110, 175, 160, 255}, {25, 105, 100, 255}}
	cloth := image.NewNRGBA(image.Rect(0, 0, size, size))
	for y := range size {
		for x := range size {
			cloth.SetNRGBA(x, y, shades[2*x/size+2*y/size])
		}
	}
	return cloth
}
