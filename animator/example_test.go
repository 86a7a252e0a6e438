package animator_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/demo"
)

// A character walks for two seconds, carried by its own feet.
func Example() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	svc, err := sinew.New(sinew.Config{})
	check(err)
	defer svc.Close()
	rig, err := svc.Add(demo.Character())
	check(err)
	graph, err := animator.Compile(&animator.Definition{
		Parameters: []animator.Parameter{{Name: "speed"}},
		Layers: []animator.Layer{{States: []animator.State{{
			Name: "move", Blend: []string{"speed"}, Sync: animator.ByFeet,
			Points: []animator.Point{{Clip: "idle"}, {Clip: "walk"}, {Clip: "run"}}, // Each is at its own speed.
		}}}},
	}, rig)
	check(err)
	speed, err := graph.Parameter("speed")
	check(err)
	hero, err := svc.Spawn(rig)
	check(err)
	a, err := animator.New(graph, hero)
	check(err)

	a.SetFloat(speed, 1.35)
	for range 120 {
		check(errors.Join(a.Update(1.0/60), svc.Update(1.0/60)))
		for _, event := range a.Events() {
			fmt.Println(event.Name)
		}
	}
	fmt.Printf("%.2f m\n", hero.Placement().Col(3).Z())
	// Output:
	// footstep.r
	// footstep.l
	// footstep.r
	// footstep.l
	// 2.70 m
}
