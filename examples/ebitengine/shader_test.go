package main

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sinew/sinew/skeleton"
	"github.com/sinew/sinew/triangles"
)

const side = 120

var white = mgl32.Vec4{1, 1, 1, 1}

// wall fills the picture, and has UVs from -1 to 2 in each direction.
func wall(material skeleton.Material) *skeleton.Primitive {
	return &skeleton.Primitive{
		Positions: []mgl32.Vec3{{-1, 1, -1}, {-1, -1, -1}, {1, -1, -1}, {1, 1, -1}},
		UVs:       []mgl32.Vec2{{-1, -1}, {-1, 2}, {2, 2}, {2, -1}},
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
		Material:  &material,
	}
}

// ramp is 4 by 4 pixels. Red is 80 times the column, green 80 times the row, and alpha is given for each column.
func ramp(alphas ...uint8) image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, 4, 4))
	for i := range 16 {
		picture.SetNRGBA(i%4, i/4, color.NRGBA{R: uint8(80 * (i % 4)), G: uint8(80 * (i / 4)), A: alphas[i%len(alphas)]})
	}
	return picture
}

// batchesOf returns a primitive unlit, for a camera at the origin that sees a right angle.
func batchesOf(p *skeleton.Primitive) []triangles.Batch[ebiten.Vertex, *ebiten.Image] {
	character := must(svc.Spawn(must(svc.Add(&skeleton.Model{
		Skeleton: &skeleton.Skeleton{Joints: []skeleton.Joint{{Parent: -1, Rest: skeleton.Identity()}}},
		Meshes:   []*skeleton.Mesh{{Primitives: []*skeleton.Primitive{p}}},
	}))))
	must(0, svc.Update(0))
	scene := triangles.Scene{ViewProjection: mgl32.Perspective(math.Pi/2, 1, 0.1, 100), Screen: image.Rect(0, 0, side, side), Ambient: white.Vec3()}
	return must(builder.Build(scene, character))
}

// draw returns a primitive on blue.
func draw(p *skeleton.Primitive) *ebiten.Image {
	screen := ebiten.NewImage(side, side)
	screen.Fill(color.RGBA{B: 200, A: 255})
	for _, b := range batchesOf(p) {
		screen.DrawTrianglesShader32(b.Vertices, b.Indices, shader, &ebiten.DrawTrianglesShaderOptions{Images: [4]*ebiten.Image{b.Image}})
	}
	return screen
}

func wantPixel(t *testing.T, screen *ebiten.Image, x, y int, want mgl32.Vec3) {
	t.Helper()
	c := screen.At(x, y).(color.RGBA)
	if got := (mgl32.Vec3{float32(c.R), float32(c.G), float32(c.B)}); got.Sub(want).Len() > 2 || c.A != 255 {
		t.Errorf("pixel %d, %d is %v, want %v", x, y, c, want)
	}
}

// The columns or rows of the ramp that a wall shows, 10 pixels for each.
var wrapped = map[skeleton.Wrap][12]float32{
	skeleton.WrapRepeat: {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3},
	skeleton.WrapClamp:  {0, 0, 0, 0, 0, 1, 2, 3, 3, 3, 3, 3},
	skeleton.WrapMirror: {3, 2, 1, 0, 0, 1, 2, 3, 3, 2, 1, 0},
}

func TestWrapsAndFilters(t *testing.T) {
	for u, columns := range wrapped {
		for v, rows := range wrapped {
			nearest := draw(wall(skeleton.Material{Color: white, Texture: &skeleton.Texture{Image: ramp(255), WrapU: u, WrapV: v, Nearest: true}}))
			smooth := draw(wall(skeleton.Material{Color: white, Texture: &skeleton.Texture{Image: ramp(255), WrapU: u, WrapV: v}}))
			for i := range 11 {
				at := 10*i + 8 // Its centre is 0.35 of the way from one texel's to the next.
				wantPixel(t, nearest, at, at, mgl32.Vec3{columns[i], rows[i]}.Mul(80))
				wantPixel(t, smooth, at, at, mgl32.Vec3{0.65*columns[i] + 0.35*columns[i+1], 0.65*rows[i] + 0.35*rows[i+1]}.Mul(80))
			}
		}
	}
}

func TestAlphaModes(t *testing.T) {
	for mode, want := range map[skeleton.AlphaMode][4]mgl32.Vec3{
		skeleton.AlphaOpaque: {{0, 0, 0}, {80, 0, 0}, {160, 0, 0}, {240, 0, 0}},
		skeleton.AlphaMask:   {{0, 0, 0}, {0, 0, 200}, {160, 0, 0}, {0, 0, 200}},
		skeleton.AlphaBlend:  {{0, 0, 100}, {16, 0, 160}, {64, 0, 120}, {0, 0, 200}},
	} {
		texture := &skeleton.Texture{Image: ramp(255, 102, 204, 0), Nearest: true} // With the material's, 0.5, 0.2, 0.4 and 0.
		screen := draw(wall(skeleton.Material{Color: mgl32.Vec4{1, 1, 1, 0.5}, Texture: texture, Alpha: mode, AlphaCutoff: 0.3}))
		for column := range want {
			wantPixel(t, screen, 10*column+5, 5, want[column])
		}
	}
}

func TestAFloorIsInPerspective(t *testing.T) {
	floor := wall(skeleton.Material{Color: white, Texture: &skeleton.Texture{Image: ramp(255), Nearest: true}})
	floor.Positions = []mgl32.Vec3{{-9, -1, -8}, {-9, -1, 4}, {9, -1, 4}, {9, -1, -8}} // A row of texels to each metre.
	screen := draw(floor)
	for y := 68; y < side; y++ {
		distance := side / 2 / (float64(y) + 0.5 - side/2)
		wantPixel(t, screen, side/2, y, mgl32.Vec3{160, float32(int(8-distance) % 4 * 80)})
	}
}

func TestABatchOfOver65535Vertices(t *testing.T) {
	p := &skeleton.Primitive{}
	for i := range side * side { // Two flat triangles for each pixel.
		x, y, step := float32(i%side)*2/side-1, float32(i/side)*2/side-1, float32(2)/side
		p.Positions = append(p.Positions, mgl32.Vec3{x, y, -1}, mgl32.Vec3{x + step, y, -1}, mgl32.Vec3{x + step, y + step, -1}, mgl32.Vec3{x, y + step, -1})
		first := uint32(4 * i)
		p.Indices = append(p.Indices, first, first+1, first+2, first, first+2, first+3)
	}
	if count := len(batchesOf(p)[0].Vertices); count <= math.MaxUint16 {
		t.Fatalf("there are only %d vertices", count)
	}
	screen := draw(p)
	for y := range side {
		wantPixel(t, screen, y, y, mgl32.Vec3{255, 255, 255})
	}
}

func TestWithNoShader(t *testing.T) {
	screen := ebiten.NewImage(side, side)
	for _, b := range batchesOf(wall(skeleton.Material{Color: white, Texture: &skeleton.Texture{Image: ramp(255)}})) {
		screen.DrawTriangles32(b.Vertices, b.Indices, b.Image, &ebiten.DrawTrianglesOptions{Address: ebiten.AddressRepeat})
	}
	for i, column := range wrapped[skeleton.WrapRepeat] {
		wantPixel(t, screen, 10*i+5, 15, mgl32.Vec3{80 * column, 80})
	}
}
