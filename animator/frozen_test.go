package animator_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
)

func version1Scene(t *testing.T) *scene {
	svc := newService(t)
	rig := must(svc.Add(testModel(), sinew.EveryJoint()))
	return sceneFrom(t, svc, rig, must(animator.Load("../testdata/graph-v1.json", rig)))
}

func TestVersion1GraphOpensWhole(t *testing.T) {
	s := version1Scene(t)
	want := &animator.Definition{
		Parameters: []animator.Parameter{
			{Name: "speed", Type: animator.Float, Default: 2.0}, {Name: "amount", Default: 0.5}, {Name: "gear", Type: animator.Int, Default: 3.0},
			{Name: "grounded", Type: animator.Bool, Default: true}, {Name: "slow", Type: animator.Trigger},
		},
		Root:      animator.Root{Joint: "root", Axes: []string{"x", "z", "yaw"}},
		Footsteps: []string{"left", "right"},
		Events: []animator.ClipEvent{
			{Clip: "ahead", Name: "left", Time: 0.25}, {Clip: "ahead", Name: "right", Time: 0.75},
			{Clip: "fast", Name: "left", Time: 0.125}, {Clip: "fast", Name: "right", Time: 0.625},
		},
		Layers: []animator.Layer{{
			Name: "body", Start: "move",
			States: []animator.State{
				{Name: "stroll", Clip: "ahead", Mode: animator.Loop, Sync: animator.ByFeet, Speed: new(0.25), SpeedBy: "gear"},
				{Name: "move", Blend: []string{"speed"}, Points: []animator.Point{{Clip: "ahead"}, {Clip: "fast", At: []float64{3}}}, Sync: animator.ByFeet, MatchSpeed: "speed"},
				{Name: "leap", Clip: "hop", Mode: animator.Once, Sync: animator.ByTime, Axes: []string{"y"}},
			},
			Transitions: []animator.Transition{
				{From: "move", To: "stroll", When: when("slow"), Duration: 1, Eased: true, InStep: true, Interruption: animator.BySource},
				{From: animator.AnyState, To: "leap", When: when("!grounded", "gear >= 4", "speed < 9"), Offset: 0.25, Restart: true, Interruption: animator.Never},
				{From: "leap", To: "move", ExitTime: 0.75, Duration: 0.5, Interruption: animator.ByEither},
				{From: "stroll", To: "move", When: when("speed > 2", "speed <= 8", "gear != 1", "gear == 2"), Interruption: animator.ByTarget},
			},
		}, {
			Name: "sway", Additive: true, Mask: map[string]float32{"dial": 0.5}, Weight: "amount",
			States: []animator.State{
				{Name: "swing", Blend: []string{"speed", "amount"}, Mode: animator.PingPong, Reference: "one", Points: []animator.Point{
					{Clip: "ramp", At: []float64{0, 0}}, {Clip: "two", At: []float64{4, 0}}, {Clip: "zero", At: []float64{2, 2}},
				}},
				{Name: "nod", Clip: "ramp", Mode: animator.Once}, {Name: "held", Clip: "quick", Speed: new(0.0)}, {Name: "none"},
			},
		}},
	}
	if diff := cmp.Diff(want, s.graph.Definition()); diff != "" {
		t.Error(diff)
	}
	s.run(0.5, 5)
	s.nearPoint("the place", s.place(), vec{0, 0, 1}, mm)
	// The weights are 3/8, 3/8 and 1/4. The difference from "one" is halved by the mask, and again by the layer.
	s.near("the dial", s.dial(), (0.375*0.5+0.375*2-1)/4, mm)
}

// playToVersion1Snapshot leaves an animator as the frozen one was: with a use for every key of a snapshot.
func (s *scene) playToVersion1Snapshot(sway sinew.Layer) {
	s.SetRootMotion(animator.Reported)
	s.SetSpeed(0.5)
	s.set("amount", 0.75)
	s.run(1, 4)
	s.Fire(s.handle("slow"))
	s.Enter(sway, "nod", 2)
	s.step(0.25)
	s.Enter(sway, "held", 1.5)
	s.step(0.25)
	s.AdvanceTo(sinew.Body, 1)
	s.Enter(sway, "swing", 1.25)
}

func TestVersion1SnapshotOpensWhole(t *testing.T) {
	live, restored := version1Scene(t), version1Scene(t)
	sway := must(live.rig.Layer("sway"))
	live.playToVersion1Snapshot(sway)
	var snapshot sinew.Snapshot
	if err := json.Unmarshal(must(os.ReadFile("../testdata/animator-v1.json")), &snapshot); err != nil {
		t.Fatal(err)
	}
	if err := restored.Restore(&snapshot); err != nil {
		t.Fatal(err)
	}
	restored.isIn("stroll")
	restored.near("the transition", restored.Status(sinew.Body).Fading, 0.5, 1e-9)
	after := func(s *scene) (seen []any) {
		s.step(0.125)
		for _, event := range s.Events() {
			seen = append(seen, event.Name, event.Age, event.Weight)
		}
		return append(seen, s.Status(sinew.Body), s.Status(sway), s.Travel(), s.place(), s.dial())
	}
	for frame := range 24 {
		if diff := cmp.Diff(after(live), after(restored), cmpopts.EquateApprox(0, 1e-4)); diff != "" {
			t.Fatalf("%d frames on: %s", frame, diff)
		}
	}
}
