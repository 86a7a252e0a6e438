package drivertest

import (
	"bytes"
	"image"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/forward"
	"github.com/sinew/sinew/gpu"
	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/skeleton"
)

// The rows are not a multiple of the 256 bytes that a copy to a buffer needs.
func (s tester) texturesKeepTheirTexels() {
	const width, height = 6, 2
	device := s.device.(driver.Graphics)
	texture := s.keep(device.NewTexture(driver.TextureSpec{
		Width: width, Height: height, Layers: 1, Levels: 2, Samples: 1, Format: driver.FormatRGBA8, Usage: driver.TextureCopySource | driver.TextureCopyDestination,
	}))
	want, got := make([]byte, 4*width*height), make([]byte, 4*width*height)
	for i := range want {
		want[i] = byte(i + 1)
	}
	s.check(device.WriteTexture(texture, 0, width, height, want))
	s.check(device.WriteTexture(texture, 1, width/2, height/2, make([]byte, width*height)))
	s.check(device.ReadTexture(texture, width, height, got))
	if !bytes.Equal(got, want) {
		s.Errorf("the first level holds %v, want %v", got, want)
	}
}

// card lies level at a height of 1, from X = 0 to 2 and Z = -1 to 1. Its quarters are red, green, green and red.
func card() *skeleton.Model {
	texels := &image.NRGBA{Pix: []uint8{255, 0, 0, 255, 0, 255, 0, 255}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}
	return &skeleton.Model{
		Skeleton: &skeleton.Skeleton{Joints: []skeleton.Joint{{Parent: -1, Rest: skeleton.Identity()}}},
		Meshes: []*skeleton.Mesh{{Primitives: []*skeleton.Primitive{{
			Positions: []mgl32.Vec3{{0, 1, 1}, {2, 1, 1}, {2, 1, -1}, {0, 1, -1}},
			UVs:       []mgl32.Vec2{{0, 1}, {2, 1}, {2, 0}, {0, 0}},
			Indices:   []uint32{0, 1, 2, 0, 2, 3},
			Material: &skeleton.Material{
				Color: mgl32.Vec4{1, 1, 1, 1}, Texture: &skeleton.Texture{Image: texels, WrapU: skeleton.WrapMirror, Nearest: true},
			},
		}}}},
	}
}

// The camera looks down on the square from -2 to 2, and a sun at 45 degrees shades X = -1 to 1.
func (s tester) sceneIsDrawn() {
	const side = 96
	backend, svc := s.start(gpu.Config{})
	renderer, err := forward.New(backend)
	s.check(err)
	defer renderer.Close()
	s.spawn(svc, s.add(svc, card()))
	// These are drawn from the top down, and sorting them takes every bind group that a draw can have.
	for i, c := range []mgl32.Vec4{{0, 1, 0, 0.5}, {1, 0, 0, 1}} {
		glass := card()
		glass.Meshes[0].Primitives[0].Material = &skeleton.Material{Color: c, Alpha: skeleton.AlphaBlend, Shading: skeleton.ShadingUnlit}
		glass.Skeleton.Joints[0].Rest.Translation = mgl32.Vec3{-2, -0.25 * float32(i), -2.2}
		s.spawn(svc, s.add(svc, glass))
	}
	s.check(svc.Update(0))

	scene := &forward.Scene{
		Camera: forward.Camera{Distance: 2, Pitch: math.Pi / 2, FieldOfView: math.Pi / 2, Orthographic: true},
		Bounds: sinew.Box{Min: mgl32.Vec3{-2, 0, -2}, Max: mgl32.Vec3{2, 1, 2}}, Sun: mgl32.Vec3{1, 1, 0},
	}
	blue := color.NRGBA{B: 255, A: 255}
	scene.Overlay.AddLine(mgl32.Vec3{0.25, 0.5, -2}, mgl32.Vec3{0.25, 0.5, 2}, blue, 6)
	scene.OnTop.AddTriangle(mgl32.Vec3{1.5, 0.5, 0.3}, mgl32.Vec3{2.5, 0.5, 0.3}, mgl32.Vec3{1.5, 0.5, 1.3}, color.NRGBA{B: 255, A: 128})
	picture, err := renderer.Image(scene, side, side)
	s.check(err)

	at := func(x, z float32) color.RGBA { return picture.RGBAAt(int((x+2)/4*side), int((z+2)/4*side)) }
	isRed := func(c color.RGBA) bool { return c.R/2 > max(c.G, c.B) }
	isGreen := func(c color.RGBA) bool { return c.G/2 > max(c.R, c.B) }
	for _, spot := range []struct {
		x, z  float32
		right func(color.RGBA) bool
		want  string
	}{
		{0.25, -0.5, isRed, "the red of the card, which hides a line"},
		{0.55, -0.5, isGreen, "green, from a texture that is not filtered"},
		{1.25, -0.5, isGreen, "green, from a texture that is mirrored"},
		{0.25, 1.5, func(c color.RGBA) bool { return c == color.RGBA(blue) }, "the blue of a line"},
		{1.75, 0.5, func(c color.RGBA) bool { return c.R > 80 && c.B > 120 && c.A == 255 }, "blue blended over the red of the card"},
		{-1, -1.6, func(c color.RGBA) bool { return min(c.R, c.G) > 120 && c.B < 60 }, "green glass over red"},
		{-0.5, 0.5, func(c color.RGBA) bool { return int(c.R)+20 < int(at(-1.5, 0.5).R) }, "the card's shadow"},
	} {
		if c := at(spot.x, spot.z); !spot.right(c) {
			s.Errorf("at X = %v, Z = %v the picture is %v, want %s", spot.x, spot.z, c, spot.want)
		}
	}
}
