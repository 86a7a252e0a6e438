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

func check(errs ...error) {
	if err := errors.Join(errs...); err != nil {
		log.Panic(err)
	}
}

// The game puts a character on the next step at once, and its body follows in a quarter of a second.
func ExampleFeet_stairs() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character()))
	hero, joint := must(svc.Spawn(rig)), func(name string) int { return must(rig.Joint(name)) }
	leg := func(side string) animator.Limb {
		return animator.Limb{Upper: joint("thigh" + side), Lower: joint("shin" + side), Tip: joint("foot" + side)}
	}
	var step float32
	stack := animator.NewStack(hero, &animator.Feet{
		Pelvis: joint("hips"), Legs: []animator.Limb{leg(".l"), leg(".r")}, Weight: 1, Smoothing: 0.12,
		Ground: func(mgl32.Vec3) (float32, mgl32.Vec3, bool) { return step, mgl32.Vec3{0, 1, 0}, true },
	})
	for range 5 {
		hero.Place(mgl32.Translate3D(0, step, 0))
		check(stack.Update(0.07), svc.Update(0.07))
		fmt.Printf("%.2f\n", hero.Joint(joint("hips")).Col(3).Y())
		step = 0.1
	}
	// Output:
	// 0.97
	// 1.01
	// 1.05
	// 1.06
	// 1.07
}

// A hand takes hold of a lever, in the lever's own rotation.
func ExampleTwoBone_grip() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character()))
	hero, joint := must(svc.Spawn(rig)), func(name string) int { return must(rig.Joint(name)) }
	stack := animator.NewStack(hero, &animator.TwoBone{
		Limb:   animator.Limb{Upper: joint("upper_arm.l"), Lower: joint("forearm.l"), Tip: joint("hand.l")},
		Target: animator.Target{Point: mgl32.Vec3{0.3, 1.2, 0.3}}, Pole: mgl32.Vec3{0, -1, 0}, Weight: 1,
		Rotation: mgl32.QuatRotate(0.5, mgl32.Vec3{0, 0, 1}), Softness: 0.05,
	})
	check(stack.Update(0.1), svc.Update(0.1))
	hand := hero.Joint(joint("hand.l"))
	fmt.Printf("%.2f %.2f\n", hand.Col(3).Vec3(), hand.Col(1).Vec2())
	// Output: [0.30 1.20 0.30] [-0.48 0.88]
}

// A spine leans to bring the head as near to a point as its limits allow.
func ExampleChain() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character()))
	hero, joint := must(svc.Spawn(rig)), func(name string) int { return must(rig.Joint(name)) }
	lean := &animator.Chain{
		Joints: []int{joint("spine"), joint("chest"), joint("upper_chest"), joint("neck"), joint("head")},
		Limits: []float32{0.4, 0.4, 0.4, 0.6}, Target: animator.Target{Point: mgl32.Vec3{0.1, 1.45, 0.2}}, Weight: 1,
	}
	check(animator.NewStack(hero, lean).Update(0.1), svc.Update(0.1))
	fmt.Printf("%.2f\n", hero.Joint(joint("head")).Col(3).Vec3())
	// Output: [0.10 1.45 0.20]
}

// A runner is handed to the physics, slides on, and stands up where it came to rest.
func ExampleRagdoll() {
	const dt = 0.1
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character()))
	hero, idle := must(svc.Spawn(rig)), must(rig.Clip("idle"))
	doll := &animator.Ragdoll{Joints: []int{must(rig.Joint("hips")), must(rig.Joint("chest")), must(rig.Joint("head"))}}
	stack := animator.NewStack(hero, doll)
	hero.Play(idle, sinew.Speed(0))
	hero.TrackVelocities(true)
	for frame := range 3 {
		hero.Place(mgl32.Translate3D(0, 0, 3*dt*float32(frame)))
		check(stack.Update(dt), svc.Update(dt))
	}

	check(doll.Capture(hero))
	fmt.Printf("falls at %.1f m/s\n", doll.Bodies[0].Linear.Z())
	doll.Weight = 1
	for range 10 {
		for i := range doll.Bodies { // This stands in for the physics library.
			body := &doll.Bodies[i]
			body.Position = body.Position.Add(body.Linear.Mul(dt))
		}
		check(stack.Update(dt), svc.Update(dt))
	}

	placement, _, err := doll.Fit(hero, idle, 0)
	check(err)
	hero.Teleport(placement)
	hero.Play(idle)
	for doll.Weight > 0 {
		doll.Weight = max(0, doll.Weight-dt/0.3)
		check(stack.Update(dt), svc.Update(dt))
	}
	fmt.Printf("gets up at %.1f m\n", hero.Placement().Col(3).Z())
	// Output:
	// falls at 3.0 m/s
	// gets up at 3.6 m
}

// An input for a past frame arrives late, so the character goes back and simulates the frames since again.
func ExampleAnimator_Load() {
	const dt = 0.1
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character()))
	graph := must(animator.Compile(&animator.Definition{Layers: []animator.Layer{{
		States: []animator.State{{Name: "stand", Clip: "idle"}, {Name: "go", Clip: "walk"}},
	}}}, rig))
	hero := must(svc.Spawn(rig))
	a := must(animator.New(graph, hero))

	var before [8]sinew.Checkpoint
	for frame := range before {
		check(a.Save(&before[frame]), a.Update(dt), svc.Update(dt))
	}

	check(a.Load(&before[4]))
	a.Enter(sinew.Body, "go", 0)
	for frame := 4; frame < len(before); frame++ {
		check(a.Save(&before[frame]), a.Update(dt), hero.Step(dt))
	}
	fmt.Printf("%.2f m\n", hero.Placement().Col(3).Z())
	// Output: 0.54 m
}
