package demo_test

import (
	"fmt"

	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

func ExampleCharacter() {
	model := demo.Character()
	root, _ := model.GuessRoot()
	for _, clip := range model.Clips {
		travel := clip.Motion(root, skeleton.AxisZ).Between(0, clip.Duration)
		fmt.Printf("%-5s %.1f s %.2f m\n", clip.Name, clip.Duration, travel.Translation.Z())
	}
	// Output:
	// idle  4.0 s 0.00 m
	// walk  1.0 s 1.35 m
	// run   0.6 s 2.16 m
	// wave  2.4 s 0.00 m
	// jump  1.6 s 0.00 m
	// blink 3.0 s 0.00 m
	// smile 3.0 s 0.00 m
}

func ExampleFighter() {
	slash, _ := demo.Fighter().Clip("slash")
	for _, event := range slash.Events {
		fmt.Println(event.Name, event.Length > 0)
	}
	// Output:
	// blade true
	// cancel true
}

func ExampleAvatar() {
	model := demo.Avatar()
	for _, chain := range model.Springs.Chains {
		fmt.Println(chain.Name, len(chain.Swinging()))
	}
	// Output:
	// cape.r 4
	// cape.m 4
	// cape.l 4
}
