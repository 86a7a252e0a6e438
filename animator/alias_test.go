package animator_test

import (
	"strings"
	"testing"

	"github.com/sinew/sinew/animator"
)

func TestAMirroredAliasHasTheClipsTravelEventsAndCurves(t *testing.T) {
	d := single(animator.State{Clip: "other way"}, animator.ClipEvent{Clip: "zero", Name: "kick.l", Time: 0.25})
	d.Aliases = []animator.Alias{{Name: "zero", Clip: "bend"}, {Name: "other way", Clip: "bend", Mirrored: true}}
	d.Curves = []animator.ClipCurve{{Clip: "zero", Name: "LeftGrip", Times: []float32{0, 1}, Values: []float32{0, 4}}}
	s := newScene(t, d)
	s.step(0.5)
	restored := join(t, s.svc, s.rig, s.graph.Inferred())
	must(0, restored.Restore(must(s.Snapshot())))
	restored.step(0.25)
	want := arc(-1.5707963, 0.75)
	restored.nearPoint("the place", restored.place(), want, mm)
	restored.near("the curve", float64(restored.Curve("RightGrip")), 3, mm)
	if len(s.fired) != 1 || s.fired[0].Name != "kick.r" {
		t.Errorf("the events are %+v, want one kick.r", s.fired)
	}
}

func TestBadAliasesAreNamed(t *testing.T) {
	rig := must(newService(t).Add(testModel()))
	for want, aliases := range map[string][]animator.Alias{
		`alias "": it needs a name`:             {{Clip: "one"}},
		`alias "a": there are two of that name`: {{Name: "a", Clip: "one"}, {Name: "a", Clip: "two"}},
		`alias "b": `:                           {{Name: "a", Clip: "one"}, {Name: "b", Clip: "a", Mirrored: true}},
	} {
		d := machine(playing("zero"))
		d.Aliases = aliases
		if _, err := animator.Compile(d, rig); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %s", err, want)
		}
	}
}

func TestAMirroredAliasSwapsFootstepsWhateverTheirNames(t *testing.T) {
	for _, feet := range [][]string{{"step.l", "step.r"}, {"first", "second"}} {
		d := single(animator.State{Clip: "other way", Sync: animator.ByFeet},
			animator.ClipEvent{Clip: "ramp", Name: feet[0], Time: 0.25}, animator.ClipEvent{Clip: "ramp", Name: feet[1], Time: 0.75})
		d.Footsteps, d.Aliases = feet, []animator.Alias{{Name: "other way", Clip: "ramp", Mirrored: true}}
		s := newScene(t, d)
		s.step(0)
		s.near(feet[0]+": the dial at the first foot's marker", s.dial(), -0.75, mm)
	}
}
