// Ebitengine plays a clip of the built-in character, or of a file: go run . [FILE [CLIP]]
package main

import (
	"os"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/sinew/sinew"
	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/forward"
	"github.com/sinew/sinew/triangles"
)

var svc = must(sinew.New(sinew.Config{}))
var builder = triangles.New[ebiten.Vertex](ebiten.NewImageFromImage)
var shader = must(ebiten.NewShader(triangles.Kage()))
var camera = forward.Camera{Yaw: 0.4, Pitch: 0.2}

type game struct{ hero sinew.Character }

func (game) Update() error              { return svc.Update(1 / float64(ebiten.TPS())) }
func (game) Layout(int, int) (int, int) { return 640, 480 }
func (g game) Draw(screen *ebiten.Image) {
	scene := triangles.Scene{ViewProjection: camera.ViewProjection(640.0 / 480), Screen: screen.Bounds()}
	for _, b := range must(builder.Build(scene, g.hero)) {
		screen.DrawTrianglesShader32(b.Vertices, b.Indices, shader, &ebiten.DrawTrianglesShaderOptions{Images: [4]*ebiten.Image{b.Image}})
	}
}

func main() {
	model, clip := demo.Textured(), "wave"
	if len(os.Args) > 1 {
		model, clip = must(asset.Load(os.Args[1])), append(os.Args, "#0")[2]
	}
	hero := must(svc.Spawn(must(svc.Add(model))))
	if len(model.Clips) > 0 {
		hero.Play(must(hero.Rig().Clip(clip)))
	}
	camera = camera.Framing(hero.Bounds(), 640.0/480)
	must(0, ebiten.RunGame(game{hero}))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
