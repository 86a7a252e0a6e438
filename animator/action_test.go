package animator_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/skeleton"
)

// inSplits runs a test once for each of some numbers of steps, which must make no difference.
func inSplits(t *testing.T, test func(t *testing.T, steps int)) {
	for _, steps := range []int{1, 7, 120} {
		t.Run(fmt.Sprint(steps), func(t *testing.T) { test(t, steps) })
	}
}

func TestABufferedTriggerMeetsAWindowAsItOpens(t *testing.T) {
	for _, window := range []string{`"window": [0.5, 0.625]`, `"during": "open"`} {
		// The buffer is 0.25 s. A press is taken at the later of itself and the opening.
		for pressAt, takenAt := range map[float64]float64{0.2: -1, 0.3: 0.5, 0.55: 0.55, 0.7: -1, 1.3: 1.5} {
			inSplits(t, func(t *testing.T, steps int) {
				s := sceneOfJSON(t, `"states": [{"name": "a", "clip": "ramp"}, {"name": "b", "clip": "one"}],
					"transitions": [{"from": "a", "to": "b", "when": ["soon"], `+window+`}]`, `"events": [{"clip": "ramp", "name": "open", "time": 0.5, "length": 0.125}]`)
				s.run(pressAt, steps)
				s.Fire(s.handle("soon"))
				s.run(2-pressAt, steps)
				want := animator.Status{State: "b", Time: 2 - takenAt}
				if takenAt < 0 {
					want = animator.Status{State: "a", Time: 2}
				}
				s.isIn(want.State)
				s.near(fmt.Sprint("the time after a press at ", pressAt), s.Status(sinew.Body).Time, want.Time, 1e-6)
				s.near("the trigger", s.Value(s.handle("soon")), 0, 0)
			})
		}
	}
}

func TestAWindowRunsOverTheEndAndOpensBackwards(t *testing.T) {
	for speed, takenAt := range map[float64]float64{1: 0.4, -1: 0.3} {
		inSplits(t, func(t *testing.T, steps int) {
			s := sceneOfJSON(t, `"states": [{"name": "a", "clip": "ramp"}, {"name": "b", "clip": "one"}], "transitions": [{"from": "a", "to": "b", "window": [0.9, 0.2]}]`)
			s.SetSpeed(speed)
			s.Seek(sinew.Body, 0.5)
			s.run(1, steps)
			s.isIn("b")
			s.near("the time", math.Abs(s.Status(sinew.Body).Time), 1-takenAt, 1e-6)
		})
	}
}

func TestADampedParameterGetsHalfWayInItsTime(t *testing.T) {
	inSplits(t, func(t *testing.T, steps int) {
		s := sceneOfJSON(t, `"states": [{"name": "a", "blend": ["smooth"], "points": [{"clip": "ahead"}, {"clip": "fast"}]}]`)
		s.SnapFloat(s.handle("smooth"), 1)
		s.set("smooth", 3)
		s.run(0.5, steps)
		s.near("the value", s.Value(s.handle("smooth")), 2, 1e-9)
		s.run(7.5, steps)
		s.near("the value", s.Value(s.handle("smooth")), 3, 0)
		// The speed lags by 2 (1 + wt) / e^wt, whose integral is 4 / w. Each slice of 0.02 s takes the speed at its end.
		s.near("the distance", float64(s.place().Z()), 3*8-4/(1.678347/0.5), 2*0.01+mm)
	})
}

func TestParameterIDsServeEveryRig(t *testing.T) {
	d := single(line("zero", "one"))
	first, second := newScene(t, d), newScene(t, d)
	second.SetFloat(first.handle("x"), 0.25)
	second.step(0.1)
	second.near("the pose", second.dial(), 0.25, mm)
}

const attack = `"states": [{"name": "swing", "clip": "ramp", "mode": "once"%s}, {"name": "rest", "clip": "zero"}],
	"transitions": [{"from": "swing", "to": "rest", "when": ["go"], "duration": %v}]`

func TestEveryBeginGetsItsEnd(t *testing.T) {
	for _, c := range []struct {
		state, event   string
		cancelAt, fade float64
		want           string
	}{
		{"", "", 1, 0.5, "+blade hit -blade"},
		{"", "", 0.125, 0.75, "+blade~ hit~ -blade~"},
		{"", "", 0.375, 0.0625, "+blade -blade~"},
		{"", "", 0.375, 0, "+blade -blade~"},
		{"", `, "skipFadingOut": true`, 0.125, 0.75, ""},
		{"", `, "skipFadingOut": true`, 0.375, 0.75, "+blade -blade~"},
		{`, "skipFadingOut": true`, "", 0.375, 0.75, "+blade -blade~"},
	} {
		inSplits(t, func(t *testing.T, steps int) {
			s := sceneOfJSON(t, fmt.Sprintf(attack, c.state, c.fade), fmt.Sprintf(`"events": [
				{"clip": "ramp", "name": "blade", "time": 0.25, "length": 0.5, "text": "heavy", "number": 12%s}, {"clip": "ramp", "name": "hit", "time": 0.5%[1]s}]`, c.event))
			s.run(c.cancelAt, steps)
			if got := s.InEvent("blade"); got != (c.cancelAt == 0.375) {
				t.Errorf("at %v s, InEvent is %v", c.cancelAt, got)
			}
			s.Fire(s.handle("go"))
			s.run(1, steps)
			for _, e := range s.fired {
				if e.State != "swing" || e.Name == "blade" && (e.Text != "heavy" || e.Number != 12) {
					t.Errorf("an event is %+v", e)
				}
			}
			s.tells(c.want)
		})
	}
}

func TestEventsWithALengthFollowLoopsJumpsAndBlends(t *testing.T) {
	const events = `"events": [{"clip": "ramp", "name": "e", "time": 0.25, "length": 0.25}, {"clip": "one", "name": "e", "time": 0.375, "length": 0.25}]`
	s := sceneOfJSON(t, `"states": [{"name": "a", "blend": ["x"], "points": [{"clip": "ramp", "at": [0]}, {"clip": "one", "at": [1]}]}]`, events)
	s.step(2.375)
	for i, age := range []float64{2.125, 1.875, 1.125, 0.875, 0.125} {
		s.near("an age", s.fired[i].Age, age, 1e-6)
	}
	s.tells("+e -e +e -e +e")
	s.Seek(sinew.Body, 0.75)
	s.step(0)
	s.tells("-e")
	s.AdvanceTo(sinew.Body, -0.625)
	s.step(0)
	s.tells("+e -e +e")
	s.set("x", 0.5)
	s.step(0.5)
	s.near("the end of the two", s.fired[0].Age, 0.25, 1e-6)
	s.tells("-e")
	s = sceneOfJSON(t, `"states": [{"name": "a", "clip": "ramp", "mode": "pingPong"}]`, events)
	s.step(2)
	s.near("the second beginning", s.fired[2].Age, 0.5, 1e-6)
	s.tells("+e -e +e -e")
}

const shots = `"states": [{"name": "walk", "clip": "ahead", "onLeave": "/walk"}, {"name": "stand", "clip": "two", "onEnter": "stand"}],
	"transitions": [{"from": "walk", "to": "stand", "when": ["on"], "exitTime": 0.75}],
	"shots": [{"name": "wave", "clip": "one", "fadeIn": 0.25, "fadeOut": 0.25, "onEnter": "wave", "onLeave": "/wave"},
		{"name": "charge", "clip": "ramp", "sections": [{"name": "in", "start": 0}, {"name": "hold", "start": 0.25, "next": "hold"}, {"name": "out", "start": 0.5}]}]`

func TestAShotReturnsToWhereTheLayerHasGot(t *testing.T) {
	inSplits(t, func(t *testing.T, steps int) {
		s := sceneOfJSON(t, shots, `"events": [{"clip": "ahead", "name": "step", "time": 0.625}]`)
		s.run(0.25, steps)
		s.PlayShot(sinew.Body, "wave")
		s.run(0.5, steps)
		if got := s.Status(sinew.Body); got.State != "walk" || got.Shot != "wave" || math.Abs(got.ShotTime-0.5)+math.Abs(got.Time-0.75) > 1e-6 || got.Displaced {
			t.Errorf("the status is %+v", got)
		}
		s.near("the pose", s.dial(), 1, mm)
		s.run(0.25, steps)
		s.run(0.125, steps)
		s.near("the pose, half-way out", s.dial(), 0.5, mm)
		s.run(0.625, steps)
		s.near("the walk's time", s.Status(sinew.Body).Time, 1.75, 1e-6)
		s.near("the distance", float64(s.place().Z()), 1.75-0.75, mm) // The shot hides 0.5 s whole, and half of each fade.
		s.tells("wave /wave step")

		s.step(0.5)
		s.SetBool(s.handle("on"), true)
		s.PlayShot(sinew.Body, "wave")
		s.run(1.25, steps)
		s.tells("wave /walk stand /wave")
		s.near("the new state's time", s.Status(sinew.Body).Time, 0.75, 1e-6)
		s.near("the pose", s.dial(), 2, mm)
	})
}

func TestSectionsLoopUntilAnotherIsQueued(t *testing.T) {
	inSplits(t, func(t *testing.T, steps int) {
		s := sceneOfJSON(t, shots, `"events": [{"clip": "ramp", "name": "hum", "time": 0.25}, {"clip": "ramp", "name": "fire", "time": 0.5}]`)
		s.PlayShot(sinew.Body, "charge")
		s.run(0.875, steps)
		s.tells("hum hum hum")
		s.near("the pose", s.dial(), 0.375, mm)
		s.QueueSection(sinew.Body, "charge", "out")
		s.run(0.375, steps)
		s.tells("fire")
		if got := s.Status(sinew.Body); got.Section != "out" || math.Abs(got.ShotTime-0.75) > 1e-5 {
			t.Errorf("the status is %+v", got)
		}
		s.PlaySection(sinew.Body, "charge", "hold")
		s.QueueSection(sinew.Body, "charge", animator.Exit)
		s.run(0.5, steps)
		s.tells("hum")
		for _, end := range []func(){func() { s.StopShot(sinew.Body, 0.125) }, func() { s.Enter(sinew.Body, "stand", 0.125) }} {
			s.PlayShot(sinew.Body, "wave")
			s.run(0.25, steps)
			end()
			s.run(0.25, steps)
		}
		s.tells("wave /wave wave /walk stand /wave")
		s.near("the pose", s.dial(), 2, mm)
	})
}

func TestStatusSaysWhenTheGameHasTakenTheLayer(t *testing.T) {
	s := sceneOfJSON(t, shots)
	for _, take := range []func(){func() { s.hero.Play(must(s.rig.Clip("one")), sinew.Fade(0.5)) }, func() { s.hero.Stop() }} {
		s.Enter(sinew.Body, "stand", 0.5)
		s.step(0.25)
		before := s.Status(sinew.Body)
		take()
		s.step(0.25)
		if after := s.Status(sinew.Body); before.Displaced || !after.Displaced {
			t.Errorf("the status goes from %+v to %+v", before, after)
		}
	}
}

func TestEnterFadesFromWhatTheGameHasPlayed(t *testing.T) {
	s := newScene(t, machine(playing("zero", "one")))
	s.step(0.25)
	s.hero.Play(must(s.rig.Clip("two")))
	s.step(0.25)
	s.Enter(sinew.Body, "one", 1)
	s.step(0.25)
	s.near("the pose", s.dial(), 1.75, mm)
}

func TestCurvesAreWeighedAsThePoseIs(t *testing.T) {
	// Each clip's curve is its dial, so the two must agree whatever plays.
	s := sceneOfJSON(t, `"states": [{"name": "a", "blend": ["x"], "points": [{"clip": "ramp", "at": [0]}, {"clip": "two", "at": [1]}], "mode": "once"}, {"name": "b", "clip": "ahead"}],
			"transitions": [{"from": "a", "to": "b", "exitTime": 0.7, "duration": 0.6, "eased": true}, {"from": "b", "to": "a", "exitTime": 0.3, "duration": 0.4}]},
		{"name": "over", "weight": "y", "states": [{"name": "a", "clip": "ramp", "mode": "pingPong"}, {"name": "none"}],
			"transitions": [{"from": "a", "to": "none", "exitTime": 0.8, "duration": 0.5}]},
		{"name": "add", "additive": true, "weight": "x", "states": [{"name": "a", "clip": "ramp", "reference": "two", "speed": 0.7}]`,
		`"curves": [{"clip": "ramp", "name": "c", "times": [0, 1], "values": [0, 1]}, {"clip": "two", "name": "c", "times": [0], "values": [2]}]`)
	s.set("x", 0.25)
	s.set("y", 0.6)
	for range 40 {
		s.step(0.05) // The service starts a fade only with a frame, so the exit times are on frames.
		s.near("the curve", float64(s.Curve("c")), s.dial(), mm)
	}
}

func TestAStateThatOwnsRootMotionGoesItsWholeWay(t *testing.T) {
	inSplits(t, func(t *testing.T, steps int) {
		s := sceneOfJSON(t, `"states": [{"name": "walk", "clip": "ahead"}, {"name": "roll", "clip": "fast", "mode": "once", "ownsRootMotion": true}],
			"transitions": [{"from": "walk", "to": "roll", "when": ["go"], "duration": 0.25}, {"from": "roll", "to": "walk", "exitTime": 0.75, "duration": 0.5}]`)
		s.Fire(s.handle("go"))
		s.run(2, steps)
		// The roll's 3 m, the last half of the fade at 3/4 of the walk's speed on average, and then the walk.
		s.near("the distance", float64(s.place().Z()), 3+0.25*0.75+0.75, mm)
	})
}

func TestAnInertializedTransitionKeepsPoseAndTravelSmooth(t *testing.T) {
	model := testModel()
	fast := must(model.Clip("fast"))
	fast.Tracks, fast.Events = append(fast.Tracks, must(model.Clip("ramp")).Tracks...), []skeleton.Event{{Name: "late", Time: 0.625}}
	s := sceneOf(t, newService(t), model, machine(playing("fast", "ahead"), animator.Transition{From: "fast", To: "ahead", ExitTime: 0.5, Duration: 0.5, Inertialize: true}))
	s.run(0.5, 32)
	const dt = 1.0 / 64
	for frame := 1.0; frame <= 32; frame++ {
		s.step(dt)
		// The dial was at 0.5 and rising by 1 a second, and comes to rest at 0 by a cubic. The speed eases from 3 to 1.
		u, middle := frame/32, (frame-0.5)/32
		s.near("the pose", s.dial(), 0.5*(1-u)*(1-u)*(1+2*u)+0.5*u*(1-u)*(1-u), 2*mm)
		s.near("the speed", float64(s.Travel().Translation.Z())/dt, 3-2*middle*middle*(3-2*middle), mm)
	}
	s.tells("")
}

func TestAShotHoldsStillWhileTheAnimatorPlaysBackwards(t *testing.T) {
	d := machine(playing("two"))
	d.Layers[0].Shots = []animator.Shot{{State: animator.State{Name: "rise", Clip: "ramp"}}}
	s := newScene(t, d)
	s.PlayShot(sinew.Body, "rise")
	for _, c := range []struct{ speed, dial float64 }{{-1, 0}, {1, 0.25}, {-1, 0.25}, {1, 0.5}} {
		s.SetSpeed(c.speed)
		s.run(0.25, 2)
		s.near("the dial", s.dial(), c.dial, mm)
	}
}

func TestAShotThatEndsStraightAfterARestoreLeavesAnIdleWhereItWas(t *testing.T) {
	d := single(animator.State{Clip: "ramp", Sync: animator.ByFeet}) // It takes no steps, so it keeps a time of its own.
	d.Layers[0].Shots = []animator.Shot{{State: animator.State{Name: "hold", Clip: "two"}}}
	s := newScene(t, d)
	s.PlayShot(sinew.Body, "hold")
	s.step(0.5)
	s.restoreItself()
	s.StopShot(sinew.Body, 0)
	s.step(0.25)
	s.near("the dial", s.dial(), 0.75, mm)
}
