package animator_test

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/demo"
)

func ExampleMatching() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character()))
	graph := must(animator.Compile(&animator.Definition{Layers: []animator.Layer{{States: []animator.State{{
		Name: "move", Matching: &animator.Matching{Clips: []animator.MatchRange{{Clip: "idle"}, {Clip: "walk"}, {Clip: "run"}}},
	}}}}}, rig))
	hero := must(svc.Spawn(rig))
	a := must(animator.New(graph, hero))
	feet := animator.NewStack(hero, a.NewFeet())

	var match animator.Match
	for _, speed := range []float32{1.3, 3.5, 0} {
		a.Steer(mgl32.Vec3{speed, 0, 0}, mgl32.Vec3{})
		for range 120 {
			if err := errors.Join(a.Update(1.0/60), feet.Update(1.0/60), svc.Update(1.0/60)); err != nil {
				fmt.Println(err)
				return
			}
		}
		a.Match(&match)
		fmt.Printf("%s at %.1f m/s\n", match.Clip.Name(), 60*a.Travel().Translation.Len())
	}
	// Output:
	// walk at 1.3 m/s
	// run at 3.5 m/s
	// idle at 0.0 m/s
}
