package animator_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/internal/testpath"
)

func TestConditions(t *testing.T) {
	for text, want := range map[string]bool{
		"x > 0.5": false, "x>=0.5": true, " x < 1e0 ": true, "x <= -1": false, "n == 2": true, "n != 2": false, "n > 1.5": true,
		"on": true, "!on": false, "! go": true, "go": false, "on == true": true, "on != true": false, "on == false": false,
	} {
		s := newScene(t, machine(playing("zero", "one"), animator.Transition{From: "zero", To: "one", When: when("y == 0", text)}))
		s.set("x", 0.5)
		s.SetInt(s.handle("n"), 2)
		s.SetBool(s.handle("on"), true)
		s.step(0)
		if (s.Status(sinew.Body).State == "one") != want {
			t.Errorf("%q should be %v", text, want)
		}
	}
}

func TestAnInterruptedFadeDoesNotJump(t *testing.T) {
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		for _, inStep := range []bool{false, true} {
			for to, end := range map[string]float64{"two": 2, "zero": 0} {
				s := sceneOf(t, start(sinew.Config{}), testModel(), machine(playing("zero", "one", "two"),
					animator.Transition{From: "zero", To: "one", When: when("n == 0"), Duration: 1, InStep: inStep},
					animator.Transition{From: "one", To: to, When: when("n == 1"), Duration: 1, InStep: inStep}))
				s.step(0.5)
				s.near("half way", s.dial(), 0.5, mm)
				s.SetInt(s.handle("n"), 1)
				s.step(0)
				s.isIn(to)
				s.near("at the interruption", s.dial(), 0.5, mm)
				for range 10 {
					before := s.dial()
					s.step(0.1)
					s.near("a step later", s.dial(), before, 0.251) // The two fades move it by 2.5 a second at most.
				}
				s.near("at the end", s.dial(), end, mm)
			}
		}
	})
}

func TestInterruptions(t *testing.T) {
	for interruption, want := range map[animator.Interruption]string{
		"": "any target", animator.BySource: "any source", animator.ByEither: "any source target", animator.Never: "",
	} {
		var got []string
		for n, kind := range []string{"any", "source", "target"} {
			s := newScene(t, machine(playing("zero", "one", "two"),
				animator.Transition{From: "zero", To: "one", When: when("go"), Duration: 1, Interruption: interruption},
				animator.Transition{From: []string{animator.AnyState, "zero", "one"}[n], To: "two", When: when("on")}))
			s.Fire(s.handle("go"))
			s.step(0.1)
			s.SetBool(s.handle("on"), true)
			s.step(0.1)
			if s.Status(sinew.Body).State == "two" {
				got = append(got, kind)
			}
			s.step(1)
			if kind != "source" {
				s.isIn("two")
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q is interrupted from %q, want %q", interruption, got, want)
		}
	}
}

func TestAnyStateComesFirstAndRestartsOnlyIfAsked(t *testing.T) {
	for restart, want := range map[bool]float64{false: 0.6, true: 0.3} {
		s := newScene(t, machine(playing("zero", "one", "ramp"),
			animator.Transition{From: "zero", To: "one", When: when("go")},
			animator.Transition{From: animator.AnyState, To: "ramp", When: when("go"), Restart: restart}))
		for range 2 {
			s.Fire(s.handle("go"))
			s.step(0.3)
		}
		s.isIn("ramp")
		s.near("the pose", s.dial(), want, mm)
	}
}

func TestATriggerWaitsAndIsUsedOnceByEachLayer(t *testing.T) {
	d := machine(playing("zero", "one", "two"),
		animator.Transition{From: "zero", To: "one", When: when("go", "on"), Duration: 0.1},
		animator.Transition{From: "one", To: "two", When: when("go")})
	d.Layers = append(d.Layers, d.Layers[0])
	d.Layers[1].Name = "face"
	s := newScene(t, d)
	s.Fire(s.handle("go"))
	s.step(1)
	s.isIn("zero")
	s.SetBool(s.handle("on"), true)
	s.run(2, 2)
	s.isIn("one")
	if got := s.Status(sinew.Face).State; got != "one" || s.Value(s.handle("go")) != 0 {
		t.Errorf("the second layer is in %q, and the trigger is %v", got, s.Value(s.handle("go")))
	}
	s.Fire(s.handle("go"))
	s.Cancel(s.handle("go"))
	s.step(1)
	s.isIn("one")
}

func TestExitTimes(t *testing.T) {
	for mode, leaves := range map[animator.Mode]float64{animator.Loop: 1.25, animator.Once: 0.5} {
		s := newScene(t, machine([]animator.State{{Name: "first", Clip: "zero", Mode: mode}, {Name: "ramp", Clip: "ramp", Mode: animator.Once}},
			animator.Transition{From: "first", To: "ramp", When: when("on"), ExitTime: 0.25}))
		s.step(0.5)
		s.SetBool(s.handle("on"), true)
		s.step(0.9)
		s.near(fmt.Sprint("after a ", mode, ", the new clip"), s.dial(), 1.4-leaves, mm)
		s.step(0.05)
		s.near("and a step later", s.dial(), 1.45-leaves, mm)
	}
}

func TestAnEmptyStateShowsTheLayersBelow(t *testing.T) {
	d := single(animator.State{Clip: "one"})
	d.Layers = append(d.Layers, animator.Layer{Name: "upper", States: []animator.State{{Name: "none"}, {Name: "two", Clip: "two"}}})
	s := newScene(t, d)
	upper := must(s.rig.Layer("upper"))
	for _, state := range []string{"two", "none"} {
		s.Enter(upper, state, 1)
		s.step(0.5)
		s.near("half way to "+state, s.dial(), 1.5, mm)
		s.near("the fade that is left", s.Status(upper).Fading, 0.5, 1e-9)
		s.step(0.5)
	}
	s.near("the end", s.dial(), 1, mm)
}

func TestAdditiveLayersTakeAReference(t *testing.T) {
	d := single(animator.State{Clip: "two"})
	d.Layers = append(d.Layers, animator.Layer{Name: "lean", Additive: true, Weight: "x", States: []animator.State{{Name: "a", Clip: "two", Reference: "one"}}})
	s := newScene(t, d)
	s.set("x", 0.5)
	s.step(0.1)
	s.near("the pose", s.dial(), 2.5, mm)
}

func TestSpeedsMultiply(t *testing.T) {
	s := newScene(t, single(animator.State{Clip: "ramp", Speed: new(2.0), SpeedBy: "x"}))
	s.set("x", 0.5)
	s.SetSpeed(0.25)
	s.run(2, 4)
	s.near("the pose", s.dial(), 0.5, mm)
}

func TestAPropsVariantKeepsThePhase(t *testing.T) {
	s := newScene(t, single(animator.State{Clip: "ramp"}))
	umbrella := s.svc.PropID("umbrella")
	if err := must(s.rig.Clip("ramp")).SetVariant(umbrella, must(s.rig.Clip("quick"))); err != nil {
		t.Fatal(err)
	}
	for i, prop := range []sinew.PropID{sinew.NoProp, umbrella, sinew.NoProp} {
		s.hero.SetProp(prop)
		s.run(0.3, 3)
		s.near("the pose", s.dial(), 0.3*float64(i+1), mm)
	}
}

func TestASteadyAnimatorTellsTheServiceNothing(t *testing.T) {
	s := newScene(t, single(line("ramp", "quick")))
	s.set("x", 0.3)
	s.run(1, 60)
	for frame := range 3600 {
		if s.Evaluate(1.0 / 60) {
			t.Fatalf("in frame %d it has something to publish", frame)
		}
	}
	s.set("x", 0.4)
	if !s.Evaluate(1.0 / 60) {
		t.Error("it has nothing to publish of a new weight")
	}
}

func TestTheServiceStaysInStepForAMonth(t *testing.T) {
	s := newScene(t, single(animator.State{Clip: "ramp", Speed: new(1.0 / 3)}))
	s.run(30*24*3600+1, 10_007)
	s.run(1, 60)
	s.near("the pose", s.dial(), 2.0/3, mm)
}

func TestTravelUsesTheWeightsThatTheServiceDraws(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	d := machine(append(playing("ahead", "fast"), line("fast", "ahead", "hop"), animator.State{Name: "none"}))
	for n, state := range d.Layers[0].States {
		for i, fade := range []float64{0, 0.15, 0.7} {
			d.Layers[0].Transitions = append(d.Layers[0].Transitions, animator.Transition{
				From: animator.AnyState, To: state.Name, When: when("go", fmt.Sprint("n == ", 3*n+i)), Duration: fade, Restart: true, InStep: (n+i)%2 == 0, Eased: n == 1,
			})
		}
	}
	s, speeds := newScene(t, d), map[string]float64{"ahead": 1, "fast": 3, "hop": 1}
	for range 500 {
		s.set("x", 2*random.Float64())
		s.SetInt(s.handle("n"), random.IntN(12))
		s.Fire(s.handle("go"))
		s.step(0.2 * random.Float64())
		const moment = 1e-4
		s.step(moment)
		var want float64
		for play := range s.hero.Playing() {
			want += float64(play.Weight) * speeds[play.Clip.Name()]
		}
		s.near("the speed", float64(s.Travel().Translation[2])/moment, want, 0.01)
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	d := machine(append(playing("ahead"), line("fast", "bend", "ramp")),
		animator.Transition{From: "ahead", To: "blend", ExitTime: 0.5, Duration: 0.2, InStep: true},
		animator.Transition{From: "blend", To: "ahead", ExitTime: 1, Duration: 0.2})
	d.Events = marks
	s, frame := newScene(t, d), 0
	x := s.handle("x")
	play := func() {
		for range 2000 {
			frame++
			s.SetFloat(x, float64(frame%100)/50)
			if err := errors.Join(s.Update(1.0/60), s.svc.Update(1.0/60)); err != nil {
				t.Fatal(err)
			}
		}
	}
	if allocations := testing.AllocsPerRun(1, play); allocations != 0 {
		t.Errorf("2,000 frames allocate %v times", allocations)
	}
}

func TestBadCallsChangeNothingAndAreReported(t *testing.T) {
	fewer := single(animator.State{})
	fewer.Parameters = fewer.Parameters[:1]
	s, other := newScene(t, single(animator.State{Clip: "ramp", SpeedBy: "x"})), newScene(t, fewer)
	s.set("x", 1)
	for want, call := range map[string]func(){
		`SetFloat: parameter "x": NaN`:         func() { s.set("x", math.NaN()) },
		`SetBool: parameter "x" is of type`:    func() { s.SetBool(s.handle("x"), false) },
		"SetFloat: the parameter is not of":    func() { s.SetFloat(other.handle("x"), 0) },
		"Value: the parameter is not of":       func() { s.Value(animator.ParameterID{}) },
		"SetSpeed: +Inf":                       func() { s.SetSpeed(math.Inf(1)) },
		"Seek: NaN":                            func() { s.Seek(sinew.Body, math.NaN()) },
		"AdvanceTo: the graph does not have":   func() { s.AdvanceTo(sinew.Face, 1) },
		`Enter: no state`:                      func() { s.Enter(sinew.Body, "absent", 0) },
		"Enter: the fade is -1":                func() { s.Enter(sinew.Body, "only", -1) },
		"SetRootMotion: there is no mode 9":    func() { s.SetRootMotion(9) },
		"to play backwards, use SetSpeed":      func() { s.Evaluate(-1) },
		"dt is NaN, but must be finite and no": func() { s.Evaluate(math.NaN()) },
	} {
		call()
		if err := s.Update(0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	s.step(0.5)
	s.near("the pose", s.dial(), 0.5, mm)
	if _, err := animator.New(s.graph, other.hero); err == nil {
		t.Error("a character of another rig was accepted")
	}
	s.hero.Remove()
	if err := s.Update(0.1); !errors.Is(err, sinew.ErrStale) {
		t.Errorf("with the character gone, got %v", err)
	}
}
