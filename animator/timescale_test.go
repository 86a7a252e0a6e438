package animator_test

import (
	"math"
	"testing"

	"github.com/sinew/sinew/animator"
)

// A hit-stop in the middle of a fade holds the travel, the fade and the pose, and half speed halves them.
func TestTimeScaleStopsTravelAndFades(t *testing.T) {
	scenes := [2]*scene{}
	for i := range scenes {
		s := newScene(t, machine(playing("fast", "ramp"), animator.Transition{From: "fast", To: "ramp", When: when("on"), Duration: 0.8}))
		s.SetBool(s.handle("on"), true)
		s.run(0.2, 4)
		scenes[i] = s
	}
	steady, scaled := scenes[0], scenes[1]
	same := func() {
		t.Helper()
		if got, want := scaled.hero.Joint(dial).Col(3), steady.hero.Joint(dial).Col(3); !(got.Sub(want).Len() < 1e-4) {
			t.Fatalf("the dial is at %v in the world, want %v", got, want)
		}
	}
	scaled.hero.SetTimeScale(0)
	scaled.run(0.5, 10)
	same()
	scaled.hero.SetTimeScale(0.5)
	scaled.run(0.4, 4)
	steady.run(0.2, 4)
	same()
}

// A game that stops a character on an event does so between the animator's update and the service's.
func TestTimeScaleSetInTheMiddleOfAFrame(t *testing.T) {
	s := newScene(t, single(animator.State{Clip: "ramp"}))
	s.step(0.1)
	must(0, s.Update(0.1))
	s.hero.SetTimeScale(0)
	must(0, s.svc.Update(0.1))
	s.step(0.1)
	s.hero.SetTimeScale(1)
	s.step(0.1)
	if x := s.hero.Joint(dial)[12]; math.Abs(float64(x)-0.3) > 1e-4 {
		t.Errorf("the pose is at %v s, and the animator at 0.3", x)
	}
}
