// Matching steers the built-in character by motion matching. The arrow keys walk, and Shift runs.
// The wanted trajectory is drawn in blue, and that of the frame that plays in orange.
//
// Alone it has only the character's idle, walk and run. With a folder of captures, it starts, stops and turns as their actor did.
//
//	go run ./examples/matching
//	go run ./examples/matching -captures takes/
//	go run ./examples/matching -o turns.png
package main

import (
	"errors"
	"flag"
	"image/color"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/skeleton"
	"github.com/sinew/sinew/wgpu"
)

func main() {
	folder := flag.String("captures", "", "a `folder` of BVH, FBX or glTF captures of a person")
	sheet := flag.String("o", "", "open no window, but run a scripted course and write a sheet of it to this `file`")
	flag.Parse()
	if err := run(*folder, *sheet); err != nil {
		log.Fatal(err)
	}
}

func run(folder, sheet string) error {
	model, err := loadModel(folder)
	if err != nil {
		return err
	}
	gpu, err := wgpu.Open()
	if err != nil {
		return err
	}
	defer gpu.Close()
	if sheet != "" {
		return writeSheet(gpu, model, sheet)
	}
	return playInWindow(gpu, model)
}

// A game is the hero, and what draws it.
type game struct {
	*hero
	svc      *sinew.Service
	renderer *render.Renderer
	match    animator.Match
}

func newGame(gpu *wgpu.GPU, model *skeleton.Model) (g *game, err error) {
	g = &game{}
	if g.svc, err = sinew.New(sinew.Config{Backend: gpu}); err != nil {
		return nil, err
	}
	if g.hero, err = newHero(g.svc, model); err == nil {
		g.renderer, err = render.New(gpu)
	}
	if err != nil {
		g.svc.Close()
		return nil, err
	}
	return g, nil
}

func (g *game) close() {
	g.renderer.Close()
	g.svc.Close()
}

func (g *game) step(velocity mgl32.Vec3, dt float64) error {
	g.Steer(velocity, mgl32.Vec3{})
	return errors.Join(g.update(dt), g.svc.Update(dt))
}

var wantedColor, matchedColor = color.NRGBA{96, 170, 255, 255}, color.NRGBA{255, 150, 64, 255}

// scene looks at the hero along -Z, from a distance.
func (g *game) scene(distance float32) *render.Scene {
	at := g.Placement().Col(3).Vec3()
	scene := &render.Scene{
		Camera: render.Camera{Target: at.Add(mgl32.Vec3{0, 0.8, 0}), Distance: distance, Pitch: 0.35},
		Bounds: g.Bounds(), Sun: mgl32.Vec3{-0.6, 1, 0.5},
	}
	draw := func(points []animator.TrajectoryPoint, c color.NRGBA) {
		above := mgl32.Vec3{0, 0.01, 0}
		last := at.Add(above)
		for _, p := range points {
			next := p.Position.Add(above)
			scene.Overlay.AddLine(last, next, c, 2)
			scene.Overlay.AddLine(next, next.Add(p.Facing.Mul(0.15)), c, 5)
			last = next
		}
	}
	if g.Match(&g.match) {
		draw(g.match.Wanted, wantedColor)
		draw(g.match.Matched, matchedColor)
	}
	return scene
}
