package animator_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/demo"
)

// A distant walker is stepped in every tenth frame, and has no IK, but gets as far as a near one.
func ExampleAnimator_Skip() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character(), sinew.Levels(sinew.Level{MinSize: 0.1}, sinew.Level{Rate: 10, Unconstrained: true})))
	graph := must(animator.Compile(&animator.Definition{Layers: []animator.Layer{{States: []animator.State{{Name: "walk", Clip: "walk"}}}}}, rig))
	walker := must(svc.Spawn(rig))
	a := must(animator.New(graph, walker))
	stack := animator.NewStack(walker, &animator.Aim{Chain: []int{must(rig.Joint("head"))}, Weight: 1})
	svc.SetView(mgl32.Perspective(1, 1.5, 0.1, 500).Mul4(mgl32.Translate3D(0, 0, -200)))

	check := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}
	const dt = 1.0 / 60
	updates := 0
	for frame := range 60 {
		if frame == 59 || !a.Skip(dt) { // Any update catches up.
			check(a.Update(dt))
			updates++
		}
		if !stack.Skip() {
			check(stack.Update(dt))
		}
		check(svc.Update(dt))
	}
	fmt.Printf("%.2f m in under 10 updates: %v\n", walker.Placement().Col(3).Z(), updates < 10)
	// Output: 1.35 m in under 10 updates: true
}
