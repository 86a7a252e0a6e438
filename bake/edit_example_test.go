package bake_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

// A game can ship half of its clips, and make the others when it loads.
func ExampleMirror() {
	hero := demo.Character()
	walk, _ := hero.Clip("walk")

	mirrored, err := bake.Mirror(hero, walk)
	if err != nil {
		log.Fatal(err)
	}
	mirrored.Name = "walk mirrored"
	hero.Clips = append(hero.Clips, mirrored)
	fmt.Println(walk.Events[0].Name, "becomes", mirrored.Events[0].Name)
	// Output: footstep.l becomes footstep.r
}

// Edits of time need only the clip. Events follow them.
func ExampleCut() {
	walk, _ := demo.Character().Clip("walk")

	step := must(bake.Cut(walk, 0.25, 0.75))
	step = must(bake.Retime(step, 0.5))
	step = must(bake.Reverse(step))
	step = must(bake.Resample(step, 24))
	fmt.Printf("%.1f s at %v frames a second, with %s\n", step.Duration, bake.FrameRate(step), step.Events[0].Name)
	// Output: 1.0 s at 24 frames a second, with footstep.r
}

// One stride of a capture becomes a loop with root motion.
func ExampleFindCycle() {
	take, err := asset.Load("../docs/testdata/take.bvh")
	if err != nil {
		log.Fatal(err)
	}
	take = must(bake.Scale(take, 0.01)) // From centimetres.
	take = must(bake.AddRoot(take))

	from, to, err := bake.FindCycle(take, take.Clips[0])
	if err != nil {
		log.Fatal(err)
	}
	clip := must(bake.Cut(take.Clips[0], from, to))
	for _, edit := range []func(*skeleton.Model, *skeleton.Clip) (*skeleton.Clip, error){
		bake.CloseLoop, bake.ToOrigin, bake.PlantFeet, bake.ExtractRootMotion, bake.AddFootsteps,
	} {
		clip = must(edit(take, clip))
	}
	fmt.Printf("%.0f s, %d footsteps\n", clip.Duration, len(clip.Events))
	// Output: 1 s, 2 footsteps
}

func ExampleAddRootMotion() {
	hero := demo.Character()
	walk, _ := hero.Clip("walk")
	root, _ := hero.Skeleton.Find("root")

	inPlace := must(bake.StripRootMotion(hero, walk))
	again := must(bake.AddRootMotion(hero, inPlace))
	pose := skeleton.NewPose(hero, 0)
	for _, clip := range []*skeleton.Clip{walk, inPlace, again} {
		pose.Sample(clip, clip.Duration)
		fmt.Printf("%.0f m\n", pose.Locals[root].Translation.Z())
	}
	// Output:
	// 1 m
	// 0 m
	// 1 m
}

// A wave for an additive layer: what one arm does beyond standing idle.
func ExampleAdditive() {
	hero := demo.Character()
	idle, _ := hero.Clip("idle")
	wave, _ := hero.Clip("wave")

	arm := must(bake.OnlyJoints(must(bake.Additive(wave, idle, 0)), "shoulder.r"))
	fmt.Println(len(arm.Tracks), "of", len(wave.Tracks), "tracks")
	// Output: 22 of 59 tracks
}

func ExampleReduce() {
	hero := demo.Character()
	idle, _ := hero.Clip("idle")

	reduced, err := bake.Reduce(hero, idle, 0.002) // No vertex moves by more than 2 mm.
	if err != nil {
		log.Fatal(err)
	}
	keys := func(clip *skeleton.Clip) (count int) {
		for _, track := range clip.Tracks {
			count += len(track.Times)
		}
		return count
	}
	fmt.Println("under a tenth of the keys:", keys(reduced) < keys(idle)/10)
	// Output: under a tenth of the keys: true
}

// The wave is made with the head turned to one side.
func ExampleOffsetJoints() {
	hero := demo.Character()
	wave, _ := hero.Clip("wave")
	turned, err := bake.OffsetJoints(wave, bake.JointOffset{Joint: "head", Rotate: [3]float32{0, 30, 0}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(bake.AddClips(hero, []*skeleton.Clip{turned}, "wave aside").Clips) - len(hero.Clips))
	// Output: 1
}

// An Edit does what one `bake edit` does.
func ExampleEdit() {
	edit := bake.Edit{Clips: []string{"wa*"}, Copy: "* fast", Speed: 2}
	result, err := edit.Apply(demo.Character())
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range result.Clips {
		clip := result.Model.Clips[c.Index]
		fmt.Printf("%s: %.1f s\n", clip.Name, clip.Duration)
	}
	// Output:
	// walk fast: 0.5 s
	// wave fast: 1.2 s
}

// A model that was made with Z up is stood upright, with its clips.
func ExampleTurn() {
	post := &skeleton.Model{Skeleton: &skeleton.Skeleton{Joints: []skeleton.Joint{{Name: "top", Parent: -1, Rest: skeleton.Identity()}}}}
	post.Skeleton.Joints[0].Rest.Translation = mgl32.Vec3{0, 0, 2}

	post = must(bake.Turn(post, mgl32.QuatRotate(mgl32.DegToRad(-90), mgl32.Vec3{1, 0, 0})))
	fmt.Printf("%.1f m high\n", post.Skeleton.Joints[0].Rest.Translation.Y())
	// Output: 2.0 m high
}
