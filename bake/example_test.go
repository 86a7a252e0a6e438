package bake_test

import (
	"fmt"
	"log"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

func Example() {
	hero := demo.Character()

	// Make a long-legged relative who rests in a T pose.
	pose, err := bake.HumanPose(hero, bake.TPose, nil)
	if err != nil {
		log.Fatal(err)
	}
	longer := skeleton.Proportion{Length: 1.5}
	tall, err := bake.Rest(pose, &skeleton.Shape{Proportions: map[string]skeleton.Proportion{
		"thigh.l": longer, "thigh.r": longer, "shin.l": longer, "shin.r": longer,
	}})
	if err != nil {
		log.Fatal(err)
	}

	// Give it the hero's walk.
	moved, err := bake.Retarget(tall, hero, bake.RetargetOptions{Clips: hero.Clips[1:2]})
	if err != nil {
		log.Fatal(err)
	}
	tall = bake.AddClips(tall, moved.Clips, "borrowed")
	fmt.Printf("%s, %s, with strides %.1f times as long\n", tall.Clips[len(tall.Clips)-1].Name, moved.Method, moved.Scale)
	// Output: borrowed, by role, with strides 1.5 times as long
}

func ExampleCheck() {
	model := demo.Character()
	body := model.Meshes[0].Primitives[0]
	clear(body.Weights[:3*body.Influences])

	findings, err := bake.Check(model, bake.CheckOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range findings {
		fmt.Println(f.Severity, f.ID, f.Size, f.Unit)
	}
	// Output: error unweighted-vertex 3 vertices
}
