package sinew_test

import (
	"fmt"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
)

// The run stops at once, but the hand goes on from where it was.
func ExampleInertialize() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character()))
	hero, hand := must(svc.Spawn(rig)), must(rig.Joint("hand.r"))
	hero.Play(must(rig.Clip("run")))
	must(0, svc.Update(0.1))
	before := hero.Joint(hand).Col(3)

	hero.Play(must(rig.Clip("idle")), sinew.Inertialize(0.2))
	must(0, svc.Update(0))
	for play := range hero.Playing() {
		fmt.Printf("%s plays, and the hand has moved %.3f m\n", play.Clip.Name(), hero.Joint(hand).Col(3).Sub(before).Len())
	}
	// Output: idle plays, and the hand has moved 0.000 m
}

func ExampleCharacter_SetTimeScale() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character()))
	hero := must(svc.Spawn(rig))
	hero.Play(must(rig.Clip("wave")))
	for _, scale := range []float64{1, 0, 0.5} {
		hero.SetTimeScale(scale)
		must(0, svc.Update(0.4))
		for play := range hero.Playing() {
			fmt.Printf("%.1f s\n", play.Time)
		}
	}
	// Output:
	// 0.4 s
	// 0.4 s
	// 0.6 s
}

func ExampleClip_Mirrored() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character()))
	hero, wave := must(svc.Spawn(rig)), must(rig.Clip("wave"))
	for _, clip := range []*sinew.Clip{wave, must(wave.Mirrored())} {
		hero.Play(clip)
		must(0, svc.Update(1))
		left, right := hero.Joint(must(rig.Joint("hand.l"))), hero.Joint(must(rig.Joint("hand.r")))
		fmt.Println("the left hand is higher:", left.Col(3).Y() > right.Col(3).Y())
	}
	// Output:
	// the left hand is higher: false
	// the left hand is higher: true
}

// A strafe turns the hips to the left. On a layer in model space, a stab still goes ahead.
func ExampleModelSpace() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Fighter()))
	hero, arms := must(svc.Spawn(rig)), must(rig.AddLayer("arms", sinew.ModelSpace))
	hero.Play(must(rig.Clip("strafe")))
	hero.SetMask(arms, rig.Branch(must(rig.Joint("spine"))))
	hero.Play(must(rig.Clip("stab")), sinew.On(arms))
	must(0, svc.Update(0.4))
	reach := hero.Joint(must(rig.Joint("hand.r"))).Col(3).Sub(hero.Joint(must(rig.Joint("spine"))).Col(3))
	fmt.Printf("%.1f m ahead, and %.1f m to the left\n", reach.Z(), reach.X())
	// Output: 0.7 m ahead, and -0.1 m to the left
}
