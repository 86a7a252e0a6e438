package animator_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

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

// A head that lags behind the body keeps its state with the character, so a saved game goes on with it.
func ExampleCustom() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character()))
	hero, head := must(svc.Spawn(rig)), must(rig.Joint("head"))

	var state struct{ X float32 }
	stack := animator.NewStack(hero, &animator.Custom{Name: "lag", State: &state, Solve: func(pose *animator.Pose) error {
		world := pose.World(head)
		state.X += (world[12] - state.X) * float32(min(1, 5*pose.Delta()))
		world[12] = state.X
		pose.SetWorld(head, world)
		return nil
	}})
	step := func() {
		if err := errors.Join(stack.Update(0.1), svc.Update(0.1)); err != nil {
			log.Panic(err)
		}
		fmt.Printf("%.2f\n", hero.Joint(head).Col(3).X())
	}
	hero.Place(mgl32.Translate3D(0.16, 0, 0))
	step()
	saved := must(hero.Snapshot())
	step()
	if err := hero.Restore(saved); err != nil {
		log.Panic(err)
	}
	step()
	// Output:
	// 0.08
	// 0.12
	// 0.12
}

// A crowd's stacks are solved fastest all at once.
func ExampleSolveEach() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character()))
	head := must(rig.Joint("head"))

	var stacks []*animator.Stack
	for _, x := range []float32{-100, 100} {
		look := &animator.Aim{Chain: []int{head}, Target: animator.Target{Point: mgl32.Vec3{x, 1.6, 100}}, Weight: 1}
		stacks = append(stacks, animator.NewStack(must(svc.Spawn(rig)), look))
	}
	animator.SolveEach(0.1, stacks...)
	for _, stack := range stacks {
		if err := stack.Publish(); err != nil {
			log.Panic(err)
		}
	}
	if err := svc.Update(0.1); err != nil {
		log.Panic(err)
	}
	for _, stack := range stacks {
		fmt.Printf("%.2f\n", stack.Character().Joint(head).Col(2).X())
	}
	// Output:
	// -0.71
	// 0.71
}
