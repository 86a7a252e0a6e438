package sinew_test

import (
	"fmt"
	"slices"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
)

// Three frames are simulated again for one character, to the same bits.
func ExampleCheckpoint() {
	const frames, dt = 3, 1.0 / 60
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character()))
	hero := must(svc.Spawn(rig))
	hero.Play(must(rig.Clip("run")))

	var before sinew.Checkpoint
	must(0, hero.Save(&before))
	for range frames {
		must(0, svc.Update(dt))
	}
	first := hero.Joints(nil, nil)

	must(0, hero.Load(&before))
	for range frames {
		must(0, hero.Step(dt))
	}
	fmt.Println(slices.Equal(hero.Joints(nil, nil), first))
	// Output: true
}
