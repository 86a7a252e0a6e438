// Arrays skins on the CPU and fills the plain vertex arrays that an engine
// without WebGPU takes, whether it is on OpenGL or draws in software. It needs no cgo.
//
// A Wavefront OBJ file stands in for the engine, so any model viewer shows the result.
//
//	CGO_ENABLED=0 go run ./examples/arrays > pose.obj
package main

import (
	"io"
	"log"
	"os"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
)

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer) error {
	svc, err := sinew.New(sinew.Config{})
	if err != nil {
		return err
	}
	defer svc.Close()
	rig, err := svc.Add(demo.Character())
	if err != nil {
		return err
	}
	wave, err := rig.Clip("wave")
	if err != nil {
		return err
	}
	hero, err := svc.Spawn(rig)
	if err != nil {
		return err
	}
	hero.Place(mgl32.Translate3D(2, 0, 0))
	hero.Play(wave)

	f := newFigure(hero)
	for range 60 {
		if err := svc.Update(1.0 / 60); err != nil {
			return err
		}
		if err := f.refill(); err != nil {
			return err
		}
		// Here an engine uploads each part's positions and normals, and draws it with f.placement.
	}
	return writeOBJ(out, f)
}
