package bake_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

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

func ExampleRetarget() {
	hero, library := demo.Character(), demo.Character()

	// A joint map can widen the arms of a bulky body. Contacts are kept all the same.
	moved, err := bake.Retarget(hero, library, bake.RetargetOptions{
		Clips:  library.Clips[1:2],
		Joints: &bake.JointMap{Offsets: map[string]mgl32.Vec3{"leftUpperArm": {0, 0, 12}, "rightUpperArm": {0, 0, -12}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s, since %s; feet slide %.0f mm\n", moved.Method, moved.WhyNotMerged, 1000*moved.Slide.Distance)
	// Output: by role, since the joint map has offsets; feet slide 0 mm
}

func ExampleHumanPoseWith() {
	hero := demo.Character()

	// Take the posture of its idle, in place of its bind pose's.
	idle := skeleton.NewPose(hero, 0)
	idle.Sample(hero.Clips[0], 0)
	pose, warnings, err := bake.HumanPoseWith(hero, bake.HumanPoseOptions{ArmsDown: bake.APose, Reference: idle})
	if err != nil {
		log.Fatal(err)
	}
	shoulder, _ := hero.Skeleton.Find("upper_arm.l")
	wrist, _ := hero.Skeleton.Find("hand.l")
	arm := pose.Matrices[wrist].Col(3).Sub(pose.Matrices[shoulder].Col(3)).Normalize()
	fmt.Printf("%.2f out, %.2f down, %d warnings\n", arm.X(), -arm.Y(), len(warnings))
	// Output: 0.71 out, 0.71 down, 0 warnings
}
