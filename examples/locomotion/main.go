// Locomotion takes the built-in character from standing to a walk to a run up a
// hill, by one speed parameter. It is carried by root motion, waves with its upper
// body, watches a balloon, and keeps its feet on the slope.
//
// It prints each footstep, and writes a strip of frames.
//
//	go run ./examples/locomotion -o locomotion.png
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/wgpu"
)

func main() {
	path := flag.String("o", "locomotion.png", "the picture to write")
	flag.Parse()
	if err := run(*path, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(path string, out io.Writer) error {
	gpu, err := wgpu.Open()
	if err != nil {
		return err
	}
	defer gpu.Close()
	svc, err := sinew.New(sinew.Config{Backend: gpu})
	if err != nil {
		return err
	}
	defer svc.Close()
	h, err := newHero(svc)
	if err != nil {
		return err
	}
	strip, err := newStrip(gpu)
	if err != nil {
		return err
	}
	defer strip.close()

	for frame := range frames {
		direct(h, frame)
		if err := errors.Join(h.update(dt), svc.Update(dt)); err != nil {
			return err
		}
		for _, event := range h.animator.Events() {
			fmt.Fprintf(out, "%5.2f s  %s at %.2f m/s\n", float64(frame+1)*dt-event.Age, event.Name, h.animator.Value(h.speed))
		}
		if err := strip.shoot(h, frame); err != nil {
			return err
		}
	}
	return strip.save(path)
}

const (
	dt     = 1.0 / 60
	frames = 9 * 60

	walking, running = 1.35, 3.6 // Metres a second.
)

// direct stands in for a player.
func direct(h *hero, frame int) {
	time := float64(frame) * dt
	h.animator.SetFloat(h.speed, walking*ramp(time, 1, 1.5)+(running-walking)*ramp(time, 5.5, 7))
	if frame == 150 {
		h.animator.Fire(h.wave)
	}
	h.look.Target.Point = h.Placement().Mul4x1(mgl32.Vec4{-0.9, 1.9, 0.55, 1}).Vec3()
	h.look.Weight = float32(ramp(time, 0.3, 0.8) - ramp(time, 4.6, 5.2))
}

// ramp eases from 0 to 1 between two times.
func ramp(time, from, to float64) float64 {
	share := max(0, min((time-from)/(to-from), 1))
	return share * share * (3 - 2*share)
}
