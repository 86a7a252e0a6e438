package animator_test

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

// A press that comes early waits for the slash's cancel window, and a second attack follows.
func Example_combo() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Fighter()))
	graph := must(animator.LoadBytes([]byte(`{
		"version": 2,
		"parameters": [{"name": "attack", "type": "trigger", "buffer": 0.3}],
		"layers": [{
			"states": [{"name": "first", "clip": "slash", "mode": "once"}, {"name": "second", "clip": "backhand", "mode": "once"}],
			"transitions": [{"from": "first", "to": "second", "when": ["attack"], "during": "cancel", "duration": 0.15, "inertialize": true}]
		}]
	}`), rig))
	a := must(animator.New(graph, must(svc.Spawn(rig))))
	for frame := 1; frame <= 60; frame++ {
		if frame == 15 {
			a.Fire(must(graph.Parameter("attack")))
		}
		must(0, errors.Join(a.Update(1.0/60), svc.Update(1.0/60)))
		for _, event := range a.Events() {
			if event.Name == "blade" && event.Kind == animator.Begin {
				fmt.Printf("at %.2f s, the %s does %v\n", float64(frame)/60-event.Age, event.State, event.Number)
			}
		}
	}
	// Output:
	// at 0.22 s, the first does 10
	// at 0.62 s, the second does 12
}

func ExampleAnimator_PlayShot() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character()))
	graph := must(animator.Compile(&animator.Definition{Layers: []animator.Layer{{
		States: []animator.State{{Name: "stand", Clip: "idle"}},
		Shots:  []animator.Shot{{State: animator.State{Name: "greet", Clip: "wave"}, FadeIn: 0.2, FadeOut: 0.3}},
	}}}, rig))
	a := must(animator.New(graph, must(svc.Spawn(rig))))
	a.PlayShot(sinew.Body, "greet")
	for range 2 {
		must(0, errors.Join(a.Update(1.5), svc.Update(1.5)))
		status := a.Status(sinew.Body)
		fmt.Printf("%q over %q\n", status.Shot, status.State)
	}
	// Output:
	// "greet" over "stand"
	// "" over "stand"
}

// A vault that was made for a wall of 0.8 m goes over a taller one, off to the side.
func ExampleAnimator_Warp() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Fighter()))
	graph := must(animator.Compile(&animator.Definition{Layers: []animator.Layer{{
		States: []animator.State{{Name: "vault", Clip: "vault", Mode: animator.Once, Axes: []string{"x", "y", "z"}}},
	}}}, rig))
	hero := must(svc.Spawn(rig))
	a := must(animator.New(graph, hero))
	a.Warp("rise", mgl32.Vec3{0.5, 1.2, 1.5}, mgl32.Vec3{})
	for range 30 {
		must(0, errors.Join(a.Update(1.0/60), svc.Update(1.0/60)))
	}
	fmt.Printf("%.2f, off its feet by %v\n", hero.Placement().Col(3).Vec3(), a.Curve("off_feet"))
	// Output: [0.50 1.20 1.50], off its feet by 1
}

// One clip has three poses of the head: ahead, to the left and to the right. The parameter is then the yaw, in radians.
func ExampleState_aimOffset() {
	model := demo.Character()
	head := must(model.Skeleton.Find("head"))
	poses := skeleton.Track{Target: head, Channel: skeleton.Rotation, Times: []float32{0, 1, 2}}
	for _, yaw := range []float32{0, 1, -1} {
		q := mgl32.QuatRotate(yaw, mgl32.Vec3{0, 1, 0})
		poses.Values = append(poses.Values, q.X(), q.Y(), q.Z(), q.W)
	}
	model.Clips = append(model.Clips, &skeleton.Clip{Name: "look", Skeleton: model.Skeleton, Duration: 2, Tracks: []skeleton.Track{poses}})

	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(model))
	graph := must(animator.LoadBytes([]byte(`{
		"version": 2,
		"parameters": [{"name": "yaw"}],
		"layers": [{"name": "aim", "additive": true, "states": [{"name": "look", "aim": "head", "blend": ["yaw"],
			"points": [{"clip": "look", "time": 0}, {"clip": "look", "time": 1}, {"clip": "look", "time": 2}]}]}]
	}`), rig))
	hero := must(svc.Spawn(rig))
	a := must(animator.New(graph, hero))
	a.SetFloat(must(graph.Parameter("yaw")), 0.5)
	must(0, errors.Join(a.Update(1.0/60), svc.Update(1.0/60)))
	sight := hero.Joint(head).Col(2)
	fmt.Printf("the head has turned by %.2f\n", math.Atan2(float64(sight.X()), float64(sight.Z())))
	// Output: the head has turned by 0.50
}

func ExampleGraph_Inferred() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	graph := must(animator.Compile(&animator.Definition{
		Parameters: []animator.Parameter{{Name: "speed"}},
		Aliases:    []animator.Alias{{Name: "slow", Clip: "walk"}, {Name: "fast", Clip: "run", Mirrored: true}},
		Layers: []animator.Layer{{States: []animator.State{
			{Name: "move", Blend: []string{"speed"}, Points: []animator.Point{{Clip: "slow"}, {Clip: "fast"}}},
		}}},
	}, must(svc.Add(demo.Character()))))
	for _, point := range graph.Inferred().Layers[0].States[0].Points {
		fmt.Printf("%s is at %.2f m/s\n", point.Clip, point.At[0])
	}
	// Output:
	// slow is at 1.35 m/s
	// fast is at 3.60 m/s
}
