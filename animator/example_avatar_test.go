package animator_test

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

// A character smiles, and the wind lifts its cape.
func ExampleNewAvatar() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Avatar())) // Or a VRM from asset.Load.
	hero := must(svc.Spawn(rig))

	avatar := animator.NewAvatar(hero)
	avatar.Face.Expressions["happy"] = 0.8
	avatar.Springs.Wind = mgl32.Vec3{0, 0, -2}
	for range 120 {
		if err := errors.Join(avatar.Update(1.0/60), svc.Update(1.0/60)); err != nil {
			panic(err)
		}
	}
	hem := hero.Joint(must(rig.Joint("cape4.m"))).Col(3)
	fmt.Printf("morphs %.1f, and the cape flies %.1f m behind\n", must(hero.Read()).Weights, -hem.Z())
	// Output: morphs [0.0 0.8 0.0], and the cape flies 0.6 m behind
}

// Any rig can have springs. Here an arm goes limp.
func ExampleSprings() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character()))
	hero := must(svc.Spawn(rig))

	var arm skeleton.SpringChain
	for _, name := range []string{"upper_arm.l", "forearm.l", "hand.l"} {
		arm.Joints = append(arm.Joints, skeleton.SpringJoint{Joint: must(rig.Joint(name)), Drag: 0.3, Gravity: mgl32.Vec3{0, -1, 0}})
	}
	stack := animator.NewStack(hero, &animator.Springs{Setup: &skeleton.Springs{Chains: []skeleton.SpringChain{arm}}, Weight: 1})
	for range 120 {
		if err := errors.Join(stack.Update(1.0/60), svc.Update(1.0/60)); err != nil {
			panic(err)
		}
	}
	shoulder, hand := hero.Joint(arm.Joints[0].Joint).Col(3), hero.Joint(arm.Joints[2].Joint).Col(3)
	fmt.Printf("the hand hangs %.3f m below the shoulder\n", shoulder.Y()-hand.Y())
	// Output: the hand hangs 0.535 m below the shoulder
}
