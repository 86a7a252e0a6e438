package sinew_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

func Example() {
	svc, err := sinew.New(sinew.Config{})
	if err != nil {
		log.Panic(err)
	}
	defer svc.Close()
	rig, err := svc.Add(demo.Character())
	if err != nil {
		log.Panic(err)
	}
	walk, err := rig.Clip("walk")
	if err != nil {
		log.Panic(err)
	}
	root, err := rig.Joint("root")
	if err != nil {
		log.Panic(err)
	}
	hero, err := svc.Spawn(rig)
	if err != nil {
		log.Panic(err)
	}

	hero.Play(walk, sinew.Once())
	for range 60 {
		if err := svc.Update(1.0 / 60); err != nil {
			log.Panic(err)
		}
	}
	fmt.Printf("walked %.2f m\n", hero.Joint(root).Col(3).Z())
	// Output: walked 1.35 m
}

// A ragdoll takes over from the animation with each bone's place and speed.
func ExampleCharacter_Velocities() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character()))
	hero := must(svc.Spawn(rig))
	hero.Play(must(rig.Clip("walk")))
	hero.TrackVelocities(true)
	for range 30 {
		if err := svc.Update(1.0 / 60); err != nil {
			log.Panic(err)
		}
	}
	bones := []int{must(rig.Joint("root"))}
	places, speeds := hero.Joints(nil, bones), hero.Velocities(nil, bones)
	fmt.Printf("%.1f m ahead, at %.2f m/s\n", places[0].Col(3).Z(), speeds[0].Linear.Z())
	// Output: 0.7 m ahead, at 1.35 m/s
}

// A hidden character goes on animating, and its final pose can be read.
func ExampleCharacter_CopyPose() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character()))
	hero := must(svc.Spawn(rig))
	hero.Play(must(rig.Clip("walk")), sinew.Once())
	hero.SetVisible(false)
	pose := skeleton.NewPose(rig.Model(), 0)
	if err := errors.Join(svc.Update(1), hero.CopyPose(pose)); err != nil {
		log.Panic(err)
	}
	fmt.Printf("%t %.2f\n", hero.Visible(), pose.Locals[must(rig.Joint("root"))].Translation.Z())
	// Output: false 1.35
}

// Once a level has loaded, only the packed clips need stay in memory.
func ExampleService_ReleaseKeys() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character()))
	if err := svc.ReleaseKeys(); err != nil {
		log.Panic(err)
	}
	walk := must(must(rig.Clip("walk")).Source()) // Unpacked.
	pass := walk.Motion(must(rig.Joint("root")), skeleton.GroundAxes).Between(0, walk.Duration)
	fmt.Printf("the model has %d clips, and the walk covers %.2f m\n", len(rig.Model().Clips), pass.Translation.Z())
	// Output: the model has 0 clips, and the walk covers 1.35 m
}

func ExampleRig_Reserve() {
	svc, err := sinew.New(sinew.Config{Output: sinew.Output{SkinInShader: true}})
	if err != nil {
		log.Panic(err)
	}
	defer svc.Close()
	rig, err := svc.Add(demo.Character())
	if err != nil {
		log.Panic(err)
	}

	// On the loading screen.
	if err := errors.Join(rig.Reserve(1000), svc.Update(0)); err != nil {
		log.Panic(err)
	}
	reserved := svc.Stats().Output.BufferBytes

	for range 1000 {
		if _, err := svc.Spawn(rig); err != nil {
			log.Panic(err)
		}
	}
	fmt.Println("grew by", svc.Stats().Output.BufferBytes-reserved, "bytes")
	// Output: grew by 0 bytes
}
