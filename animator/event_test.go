package animator_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/skeleton"
)

var marks = []animator.ClipEvent{{Clip: "ramp", Name: "start"}, {Clip: "ramp", Name: "middle", Time: 0.5}, {Clip: "ramp", Name: "end", Time: 1}}

func (s *scene) heard(want string) {
	s.Helper()
	got := ""
	for _, event := range s.fired {
		got += event.Name[:1]
	}
	if got != want {
		s.Errorf("the events were %q, want %q", got, want)
	}
}

func TestEventsFireOnceAPass(t *testing.T) {
	for _, c := range []struct {
		mode           animator.Mode
		speed, seconds float64
		want           string // By their first letters.
	}{
		{animator.Loop, 1, 2.5, "smesmesm"},
		{animator.Loop, 1, 2, "smesme"},
		{animator.Loop, -1, 2.5, "emsemsem"},
		{animator.Once, 1, 2.5, "sme"},
		{animator.Once, -1, 2.5, "ems"},
		{animator.PingPong, 1, 3.2, "smemsme"},
	} {
		for _, steps := range []int{1, 2, 5, 7, 10, 150, 601} {
			t.Run(fmt.Sprint(c.mode, c.speed, "/", steps), func(t *testing.T) {
				s := newScene(t, single(animator.State{Clip: "ramp", Mode: c.mode, Speed: &c.speed}, marks...))
				s.run(c.seconds, steps)
				s.heard(c.want)
			})
		}
	}
}

func TestStoppingOnAnEventFiresItOnce(t *testing.T) {
	for _, resume := range []float64{1, -1} {
		s := newScene(t, single(animator.State{Clip: "ramp"}, marks[1]))
		s.run(0.5, 30)
		s.heard("m")
		s.step(0)
		s.SetSpeed(0)
		s.step(0.1)
		s.SetSpeed(resume)
		s.step(0.1)
		s.heard("m")
	}
}

func TestAdvancingFiresEventsAndSeekingDoesNot(t *testing.T) {
	s := newScene(t, single(animator.State{Clip: "ramp"}, marks...))
	s.SetSpeed(0)
	s.Seek(sinew.Body, 0.4)
	s.step(0.1)
	s.heard("")
	s.AdvanceTo(sinew.Body, 0.6)
	s.step(0.1)
	s.heard("m")
	s.near("the pose", s.dial(), 0.6, mm)
	s.Seek(sinew.Body, 1.7)
	s.AdvanceTo(sinew.Body, 1.2)
	s.step(0.1)
	s.heard("mm")
	s.near("the time", s.Status(sinew.Body).Time, 1.2, 1e-9)

	s = newScene(t, single(animator.State{Clip: "ahead"}))
	s.SetSpeed(0)
	s.Seek(sinew.Body, 0.4)
	s.AdvanceTo(sinew.Body, 1.6)
	s.step(0)
	s.nearPoint("the place", s.place(), vec{0, 0, 1.2}, 1e-6)
}

func TestEventsAtTheEdgesOfAState(t *testing.T) {
	for _, steps := range []int{1, 12, 13} {
		d := machine(append(playing("ramp", "one"), animator.State{Name: "again", Clip: "ramp", Mode: animator.Once}),
			animator.Transition{From: "ramp", To: "one", ExitTime: 1},
			animator.Transition{From: "one", To: "again", ExitTime: 1, Offset: 0.5})
		d.Events = marks
		s := newScene(t, d)
		s.run(3, steps)
		s.heard("smeme")
	}
}

func TestAFadingStateStillFires(t *testing.T) {
	d := machine(playing("ramp", "one"), animator.Transition{From: "ramp", To: "one", ExitTime: 0.25, Duration: 0.5})
	d.Events = marks
	s := newScene(t, d)
	s.run(3, 300)
	s.heard("sm")
	s.near("the weight, half way through the fade", float64(s.fired[1].Weight), 0.5, 0.02)
}

func TestClipsInStepShareTheirEvents(t *testing.T) {
	for _, steps := range []int{1, 3, 500} {
		s := newScene(t, single(line("ramp", "quick"),
			animator.ClipEvent{Clip: "ramp", Name: "step", Time: 0.45}, animator.ClipEvent{Clip: "quick", Name: "step", Time: 0.275},
			animator.ClipEvent{Clip: "quick", Name: "pant", Time: 0.4}))
		s.set("x", 0.25)
		s.run(4*0.875, steps)
		s.heard("spspspsp")
		s.near("a shared event's weight", float64(s.fired[0].Weight), 1, 1e-6)
		s.near("the other's", float64(s.fired[1].Weight), 0.25, 1e-6)
	}
	// The weight passes from one clip to the other between their two events.
	s := newScene(t, single(line("ramp", "one"),
		animator.ClipEvent{Clip: "ramp", Name: "step", Time: 0.45}, animator.ClipEvent{Clip: "one", Name: "step", Time: 0.55}))
	s.step(0.5)
	s.set("x", 1)
	s.step(0.4)
	s.heard("s")
}

func TestEventsOfTheClipAndOfTheGraph(t *testing.T) {
	model := testModel()
	must(model.Clip("ramp")).Events = []skeleton.Event{{Name: "own", Time: 0.7}}
	must(model.Clip("pose")).Events = []skeleton.Event{{Name: "pose"}}
	s := sceneOf(t, newService(t), model, single(animator.State{Clip: "ramp"}, marks[1]))
	s.step(0.9)
	s.heard("mo")
	if got := must(model.Clip("ramp")).Events; !slices.Equal(got, []skeleton.Event{{Name: "own", Time: 0.7}}) {
		t.Errorf("the graph changed the clip's events to %v", got)
	}
	s = sceneOf(t, newService(t), model, single(animator.State{Clip: "pose"}))
	s.run(5, 20)
	s.heard("p")
}

func TestAHiddenLayerFiresNothing(t *testing.T) {
	d := single(animator.State{Clip: "ramp"}, marks...)
	d.Layers[0].Weight = "x"
	s := newScene(t, d)
	s.step(0.7)
	s.set("x", 0.5)
	s.step(0.3)
	s.heard("e")
	s.near("the weight", float64(s.fired[0].Weight), 0.5, 0)
}
