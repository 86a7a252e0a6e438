package animator_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
)

var graphCount = flag.Uint64("graphs", 6, "how many random graphs to play")

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func randomState(r *rand.Rand, name string) animator.State {
	clips := []string{"ramp", "quick", "two", "ahead", "fast", "bend", "bend back", "hop", "pose"}
	r.Shuffle(len(clips), func(i, j int) { clips[i], clips[j] = clips[j], clips[i] })
	s := oneOf(r, animator.State{Clip: clips[0]}, line(clips[:3]...), line(clips[:3]...), line("ramp", "ramp", "quick"))
	for i := range s.Points {
		if s.Points[0].Clip == s.Points[1].Clip {
			s.Points[i].Time = new(0.4 * r.Float64())
		}
	}
	s.Name, s.OnEnter, s.OnLeave, s.OwnsRootMotion, s.SkipFadingOut = name, "in", "out", r.IntN(5) == 0, r.IntN(5) == 0
	s.Mode, s.Speed = oneOf(r, animator.Loop, animator.Loop, animator.Loop, animator.Once, animator.PingPong), oneOf(r, nil, nil, new(1.37), new(-0.83))
	if s.Clip == "pose" {
		s.Mode = animator.Once
	}
	if s.Mode == animator.Loop {
		s.Sync = oneOf(r, animator.ByTime, animator.ByFeet)
	}
	return s
}

func randomLayer(r *rand.Rand) animator.Layer {
	states := []animator.State{randomState(r, "a"), randomState(r, "b"), randomState(r, "c"), randomState(r, "d")}
	l := animator.Layer{States: []animator.State{states[0], states[1], {
		Name: "inner", OnEnter: "in", OnLeave: "out", States: states[2:], Entries: []animator.Route{{To: "d", When: when("on")}}, Exits: []animator.Route{{To: "a"}},
		Transitions: []animator.Transition{{From: "*", To: animator.Exit, ExitTime: 1.73, Duration: 0.11}},
	}}}
	for range 5 {
		from, to := r.IntN(len(states)), r.IntN(len(states))
		t := oneOf(r, animator.Transition{When: when("go")}, animator.Transition{ExitTime: 0.5 + 2*r.Float64()},
			animator.Transition{When: when("go"), Window: []float64{0.31, 0.62}}, animator.Transition{When: when("y > 0.5"), ExitTime: 0.77})
		t.From, t.To, t.Duration, t.Inertialize = states[from].Name, states[to].Name, oneOf(r, 0, 0.13, 0.29), r.IntN(3) == 0
		t.InStep = states[from].Mode == animator.Loop && states[to].Mode == animator.Loop && states[from].Sync == states[to].Sync
		t.Interruption = oneOf(r, animator.ByTarget, animator.BySource, animator.ByEither, animator.Never)
		l.Transitions = append(l.Transitions, t)
	}
	l.Shots = []animator.Shot{{
		State: animator.State{Name: "shot", Clip: oneOf(r, "ramp", "hop")}, FadeIn: oneOf(r, 0, 0.11), FadeOut: oneOf(r, 0, 0.17), Inertialize: r.IntN(3) == 0,
		Sections: []animator.Section{{Name: "first"}, {Name: "again", Start: 0.23, Next: oneOf(r, "again", "last")}, {Name: "last", Start: 0.61}},
	}}
	return l
}

// randomGraph has a curve that is the dial, so that the animator's own idea of the pose can be held against the service's.
func randomGraph(seed uint64) *animator.Definition {
	r, d := rand.New(rand.NewPCG(seed, 1)), machine(nil)
	d.Parameters[0].Damping, d.Parameters[4].Buffer = oneOf(r, 0, 0, 0.03), oneOf(r, 0, 0.21)
	d.Aliases, d.Footsteps = []animator.Alias{{Name: "bend back", Clip: "bend", Mirrored: true}}, []string{"left", "right"}
	d.Events = []animator.ClipEvent{
		{Clip: "ahead", Name: "left", Time: 0.11}, {Clip: "ahead", Name: "right", Time: 0.53}, {Clip: "bend", Name: "left", Time: 0.27}, {Clip: "bend", Name: "right", Time: 0.83},
		{Clip: "quick", Name: "tick", Time: 0.19}, {Clip: "ramp", Name: "held", Time: 0.17, Length: 0.41}, {Clip: "hop", Name: "held", Time: 0.29, Length: 0.43},
	}
	for _, clip := range testModel().Clips {
		if keys := clip.Tracks[0]; keys.Target == dial {
			d.Curves = append(d.Curves, animator.ClipCurve{Clip: clip.Name, Name: "dial", Times: []float32{0, max(keys.Times[1], 0.1)}, Values: []float32{keys.Values[0], keys.Values[3]}})
		}
	}
	d.Layers[0] = randomLayer(r)
	if r.IntN(2) == 0 {
		upper := randomLayer(r)
		upper.Name, upper.Weight, upper.Additive, upper.Mask = "upper", "y", r.IntN(3) == 0, map[string]float32{"dial": 1}
		d.Layers = append(d.Layers, upper)
	}
	return d
}

// reversePoints makes another graph that means the same.
func reversePoints(states []animator.State) {
	for i := range states {
		slices.Reverse(states[i].Points)
		reversePoints(states[i].States)
	}
}

// meddle makes one call, which depends only on a seed.
func (s *scene) meddle(seed uint64, layers []sinew.Layer) {
	r := rand.New(rand.NewPCG(seed, 2))
	layer := oneOf(r, layers...)
	oneOf(r,
		func() { s.set("x", oneOf(r, 0, 2, 2*r.Float64())) },
		func() { s.set("x", oneOf(r, 0, 2, 2*r.Float64())) },
		func() { s.set("y", oneOf(r, 0, 1, r.Float64())) },
		func() { s.SetBool(s.handle("on"), r.IntN(2) == 0) },
		func() { s.Fire(s.handle("go")) },
		func() { s.SetSpeed(oneOf(r, 1, 1, 1, 0, -1.1, 2.3)) },
		func() { s.hero.SetTimeScale(oneOf(r, 1, 1, 1, 0, 0.5, 2)) },
		func() { s.SetRootMotion(oneOf(r, animator.Applied, animator.Applied, animator.InPose)) },
		func() { s.Enter(layer, oneOf(r, "a", "b", "inner"), oneOf(r, 0, 0.19)) },
		func() { oneOf(r, s.Seek, s.AdvanceTo)(layer, r.Float64()) },
		func() { s.PlayShot(layer, "shot") },
		func() { s.QueueSection(layer, "shot", oneOf(r, "last", animator.Exit)) },
		func() { s.StopShot(layer, oneOf(r, 0, 0.07)) },
	)()
}

func (s *scene) forecastDial() float64 {
	var f sinew.Forecast
	check(f.Set(s.hero, 0))
	return float64(f.Local(dial).Translation[0])
}

// One character is distant, or is rolled back, and is saved and restored into another graph. It must do as an undisturbed one does.
func TestRandomGraphsGoOnAlikeHoweverTheyAreDisturbed(t *testing.T) {
	for seed := range *graphCount {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { playRandomGraph(t, seed) })
	}
}

func playRandomGraph(t *testing.T, seed uint64) {
	d, r := randomGraph(seed), rand.New(rand.NewPCG(seed, 3))
	plain, s, layers := distantScene(t, d), distantScene(t, d), []sinew.Layer{sinew.Body}
	if len(d.Layers) > 1 {
		layers = append(layers, must(s.rig.Layer("upper")))
	}
	var checkpoint sinew.Checkpoint
	var steady float64 // The character's seconds since the last fade.
	for frame := range uint64(600) {
		disturb := func() {
			switch r.IntN(30) {
			case 0:
				var snapshot sinew.Snapshot
				check(json.Unmarshal(must(json.Marshal(must(s.Snapshot()))), &snapshot))
				for _, l := range d.Layers {
					reversePoints(l.States)
				}
				s.hero.Remove()
				s.hero = must(s.svc.Spawn(s.rig))
				s.Animator = must(animator.New(must(animator.Compile(d, s.rig)), s.hero))
				check(s.Restore(&snapshot))
			case 1, 2:
				if seed%3 == 0 { // A character that has been saved skips no frame.
					check(s.Save(&checkpoint))
					s.meddle(r.Uint64(), layers)
					check(s.Update(0.3), s.hero.Step(0.3), s.Load(&checkpoint))
				}
			}
		}
		disturb()
		if call := r.Uint64(); frame%16 == 0 { // Floats that change more often are read late by a distant animator.
			plain.meddle(call, layers)
			s.meddle(call, layers)
		}
		disturb()
		dt := oneOf(r, 0.0171, 0.0171, 0.0171, 0.0171, 0.0171, 0.0171, 0.0171, 0.0437, 0.0437, 0.0437, 0.1213, 0)
		plain.step(dt)
		if s.Skip(dt) {
			check(s.svc.Update(dt))
		} else {
			s.step(dt)
			s.nearPoint("the travel", s.travel.Translation, plain.travel.Translation, 5e-3)
			tally := func(s *scene) (events []string) {
				for _, e := range s.fired {
					events = append(events, fmt.Sprint(e.Layer, e.State, e.Name, e.Kind))
				}
				s.fired = nil
				return slices.Sorted(slices.Values(events))
			}
			if got, want := tally(s), tally(plain); !slices.Equal(got, want) {
				t.Errorf("the events are %v, want %v", got, want)
			}
		}
		steady += dt * s.hero.TimeScale()
		for _, layer := range layers {
			got, want := s.Status(layer), plain.Status(layer)
			if got.State != want.State || got.Section != want.Section || got.Displaced || want.Displaced {
				t.Errorf("layer %d is at %+v, want %+v", layer, got, want)
			}
			s.near("the phase", got.Phase, want.Phase, 1e-4)
			if want.Fading > 0 || want.Shot != "" {
				steady = 0
			}
		}
		s.near("the curve", float64(s.Curve("dial")), float64(plain.Curve("dial")), 1e-3)
		s.near("the dial", s.forecastDial(), plain.forecastDial(), 5e-3)
		if steady > 0.3 {
			s.near("the dial, beside its curve", plain.forecastDial(), float64(plain.Curve("dial")), 2e-3)
		}
		if t.Failed() {
			t.Fatalf("in frame %d, at %+v", frame, plain.Status(sinew.Body))
		}
	}
}
