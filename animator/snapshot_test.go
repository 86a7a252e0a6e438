package animator_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
)

func busyGraph() *animator.Definition {
	d := machine(append(playing("ahead", "ramp"), line("quick", "bend", "ramp")),
		animator.Transition{From: "ahead", To: "blend", ExitTime: 0.5, Duration: 0.4, InStep: true, Interruption: animator.Never},
		animator.Transition{From: "blend", To: "ramp", ExitTime: 1.5, Duration: 0.6, Eased: true},
		animator.Transition{From: "ramp", To: "ahead", When: when("go"), ExitTime: 0.3, Duration: 0.5})
	d.Events = append([]animator.ClipEvent{{Clip: "ahead", Name: "a", Time: 0.5}, {Clip: "quick", Name: "q", Time: 0.3}, {Clip: "bend", Name: "q", Time: 0.7}}, marks...)
	return d
}

func TestARestoredAnimatorGoesOnTheSame(t *testing.T) {
	const frames = 32
	for saveAt := range frames {
		s, twin := newScene(t, busyGraph()), newScene(t, busyGraph())
		s.set("x", 0.6)
		s.Fire(s.handle("go"))
		twin.run(0.77, 2)
		s.run(0.1*float64(saveAt), saveAt)
		if saveAt == frames-1 {
			s.Enter(sinew.Body, "ramp", 0.2)
			s.AdvanceTo(sinew.Body, 0.6)
		}
		var snapshot sinew.Snapshot
		if err := json.Unmarshal(must(json.Marshal(must(s.Snapshot()))), &snapshot); err != nil {
			t.Fatal(err)
		}
		if err := twin.Restore(&snapshot); err != nil {
			t.Fatal(err)
		}
		for frame := range frames {
			dt := min(0.1, float64(frame))
			s.fired, twin.fired = nil, nil
			s.step(dt)
			twin.step(dt)
			if got, want := twin.story(), s.story(); got != want {
				t.Fatalf("saved at %d, %d frames on:\n%s, want\n%s", saveAt, frame, got, want)
			}
			twin.near("the pose", twin.dial(), s.dial(), mm)
		}
	}
}

func (s *scene) story() string {
	story := fmt.Sprint(s.Status(sinew.Body), s.place())
	for _, event := range s.fired {
		story += fmt.Sprint(" ", event.Name, event.Age, event.Weight)
	}
	return story
}

func TestAFaultySnapshotChangesNothing(t *testing.T) {
	s := newScene(t, busyGraph())
	s.run(2.2, 10)
	snapshot := must(s.Snapshot())
	saved := string(snapshot.Extras["animator"])
	s.step(0.1)
	before := s.story()
	for _, c := range [][3]string{
		{`"state":"ramp"`, `"state":"rump"`, `layer "body": no state`},
		{`"clip":"ramp"`, `"clip":"hop"`, `does not play clip "hop"`},
		{`"name":"body"`, `"name":"legs"`, "no layer"},
		{`"x":0`, `"z":0`, "no parameter"},
		{`"on":false`, `"on":3`, `parameter "on": its value must be true or false`},
		{`"version":2`, `"version":9`, "version 9"},
	} {
		snapshot.Extras["animator"] = []byte(strings.Replace(saved, c[0], c[1], 1))
		if err := s.Restore(snapshot); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s, got %v, want an error with %q", c[1], err, c[2])
		}
	}
	if err := s.Restore(must(s.hero.Snapshot())); err == nil || s.story() != before {
		t.Errorf("with no animator saved, got %v, and %s after %s", err, s.story(), before)
	}
	snapshot.Extras["animator"] = []byte(saved)
	s.survivesAnyNumber(snapshot)
}

// survivesAnyNumber checks that a number of a snapshot that is out of its range is refused, or does no harm.
func (s *scene) survivesAnyNumber(snapshot *sinew.Snapshot) {
	saved := string(snapshot.Extras["animator"])
	for _, at := range regexp.MustCompile(`: [-0-9.e]+`).FindAllStringIndex(saved, -1) {
		for _, number := range []string{": -1", ": 0", ": 1e29", ": -1e300"} {
			snapshot.Extras["animator"] = []byte(saved[:at[0]] + number + saved[at[1]:])
			if s.Restore(snapshot) == nil {
				s.run(1, 2)
			}
		}
	}
}
