package animator_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
)

// sceneOfJSON returns a scene of the test model. The layer's keys are given, and it has the parameters of [machine] and any others.
func sceneOfJSON(t *testing.T, layer string, others ...string) *scene {
	t.Helper()
	svc := newService(t)
	rig := must(svc.Add(testModel(), sinew.EveryJoint()))
	graph, err := animator.LoadBytes(graphJSON(layer, others...), rig)
	if err != nil {
		t.Fatal(err)
	}
	return sceneFrom(t, svc, rig, graph)
}

func graphJSON(layer string, others ...string) []byte {
	return fmt.Appendf(nil, `{"version": 2, "root": {"joint": "root"}, "parameters": [
		{"name": "x"}, {"name": "y"}, {"name": "on", "type": "bool"}, {"name": "go", "type": "trigger"},
		{"name": "soon", "type": "trigger", "buffer": 0.25}, {"name": "smooth", "damping": 0.5}],
		%s "layers": [{%s}]}`, strings.Join(append(others, ""), ","), layer)
}

// told returns the events since the last call, with + for a Begin, - for an End, and ~ for fading out.
func (s *scene) told() string {
	var words []string
	for _, e := range s.fired {
		word := map[animator.EventKind]string{animator.Begin: "+", animator.End: "-"}[e.Kind] + e.Name
		if e.FadingOut && e.Kind != animator.StateLeft {
			word += "~"
		}
		words = append(words, word)
	}
	s.fired = nil
	return strings.Join(words, " ")
}

func (s *scene) tells(want string) {
	s.Helper()
	if got := s.told(); got != want {
		s.Errorf("the events are %q, want %q", got, want)
	}
}

const fight = `
	"states": [
		{"name": "idle", "clip": "zero", "onEnter": "idle", "onLeave": "/idle"},
		{"name": "fight", "onEnter": "fight", "onLeave": "/fight",
		 "entries": [{"to": "air", "when": ["on"]}], "start": "jab",
		 "states": [
			{"name": "air", "onEnter": "air", "onLeave": "/air", "states": [{"name": "kick", "clip": "two", "onEnter": "kick", "onLeave": "/kick"}],
			 "transitions": [{"from": "kick", "to": "..", "exitTime": 1}], "exits": [{"to": "jab", "when": ["y > 0"]}, {"to": ".."}]},
			{"name": "jab", "clip": "one", "onEnter": "jab", "onLeave": "/jab"}],
		 "transitions": [{"from": "jab", "to": "..", "exitTime": 1}, {"from": "*", "to": "air", "when": ["y < 0"]}],
		 "exits": [{"to": "run", "when": ["x > 0"]}, {"to": "idle", "when": ["x == 0"]}]},
		{"name": "run", "clip": "ahead"}, {"name": "dead"}],
	"transitions": [
		{"from": "*", "to": "fight", "when": ["go"]},
		{"from": ["idle", "fight"], "to": "dead", "when": ["x < -1"]}]`

func TestSubMachinesAreEnteredAndLeftByTheirRoutes(t *testing.T) {
	for _, c := range []struct {
		air         bool
		x, y        float64
		state, told string
	}{
		{false, 0, 0, "idle", "fight jab /jab /fight idle"},
		{false, 1, 0, "run", "fight jab /jab /fight"},
		{false, -1, 0, "jab", "fight jab"}, // No exit is open.
		{true, 0, 0, "idle", "fight air kick /kick /air /fight idle"},
		{true, 0, 1, "jab", "fight air kick /kick /air jab"},
		{true, -1, -1, "kick", "fight air kick"}, // From "*" does not lead into the machine that it is in.
	} {
		for _, steps := range []int{1, 30} {
			s := sceneOfJSON(t, fight)
			s.SetBool(s.handle("on"), c.air)
			s.set("x", c.x)
			s.set("y", c.y)
			s.Fire(s.handle("go"))
			s.run(1.5, steps)
			s.isIn(c.state)
			s.tells("idle /idle " + c.told)
			if got := s.InState(sinew.Body, "fight"); got != (c.state == "jab" || c.state == "kick") {
				t.Errorf("in %s, In(fight) is %v", c.state, got)
			}
		}
	}
}

func TestATransitionFromAMachineOrAListLeadsFromEach(t *testing.T) {
	for from, want := range map[string]string{"idle": "dead", "jab": "dead", "air": "dead", "run": "run"} {
		s := sceneOfJSON(t, fight)
		s.Enter(sinew.Body, from, 0)
		s.step(0.1)
		s.set("x", -2)
		s.step(0.1)
		s.isIn(want)
	}
	s := sceneOfJSON(t, fight+`, "start": "fight"`)
	s.SetBool(s.handle("on"), true)
	s.Fire(s.handle("go"))
	s.step(0.1)
	s.tells("fight air kick")
	s.near("the trigger, which had no use", s.Value(s.handle("go")), 1, 0)
	text := string(must(json.Marshal(s.graph.Definition())))
	if !strings.Contains(text, `{"from":["idle","fight"],"to":"dead"`) || !strings.Contains(text, `{"from":"*","to":"fight"`) {
		t.Errorf("the definition is written as %s", text)
	}
}

func TestFaultsOfVersion2AreNamed(t *testing.T) {
	rig := must(newService(t).Add(testModel()))
	const a, b = `{"name": "a", "clip": "ramp", "mode": "once"}`, `{"name": "b", "clip": "one"}`
	plane := func(point string) string {
		return strings.ReplaceAll(`"blend": ["x", "y"], "points": [{"at": [0, 0], P}, {"at": [1, 0], P}, {"at": [0, 1], P}]`, "P", point)
	}
	from := func(rest string) string { return `"states": [` + a + `], "transitions": [{"to": "a", ` + rest + `}]` }
	group := func(rest string) string {
		return `"states": [` + b + `, {"name": "m", "states": [` + a + `], ` + rest + `}]`
	}
	shot := func(rest string) string {
		return `"states": [` + b + `], "shots": [{"name": "s", "clip": "ramp", ` + rest + `}]`
	}
	for want, c := range map[string][]string{
		`from[1]: layer "body": transition from ["a" "c"] to "a": no state`: {from(`"from": ["a", "c"], "exitTime": 1`)},
		`a layer in model space needs a mask`:                               {`"modelSpace": true, "states": [` + a + `]`},
		`from[0]: it must be text in quotes`:                                {from(`"from": [1], "exitTime": 1`)},
		`no key is named "whenn"`:                                           {from(`"from": ["a"], "whenn": []`)},
		`or a list of them`:                                                 {from(`"from": [], "exitTime": 1`)},
		`window must have two phases, not 1`:                                {from(`"from": "a", "window": [0.5]`)},
		`window is 2, but`:                                                  {from(`"from": "a", "window": [0.5, 2]`)},
		`cannot run over the end`:                                           {from(`"from": "a", "window": [0.5, 0.2]`)},
		`has an event "open" with a length`:                                 {from(`"from": "*", "during": "open"`)},
		`state "b" does not lie in this machine`:                            {group(`"entries": [{"to": "b"}]`)},
		`state "m" does not lie in this machine`:                            {group(`"start": "m"`)},
		`machine "m" has no exits`:                                          {group(`"transitions": [{"from": "a", "to": "..", "exitTime": 1}]`)},
		`exit to "..": no state`:                                            {group(`"exits": [{"to": ".."}]`)},
		`plays nothing itself`:                                              {group(`"clip": "one"`)},
		`state "m": state "a": there are two`:                               {`"states": [` + a + `, {"name": "m", "states": [` + a + `]}]`},
		`only a sub-state machine`:                                          {`"states": [{"name": "a", "start": "a"}]`},
		`may blend 9 clips at once`:                                         {`"states": [{"name": "a", ` + plane(plane(`"clip": "one"`)) + `}]`},
		`needs an additive layer`:                                           {`"states": [{"name": "a", "aim": "dial", ` + plane(`"clip": "one"`) + `}]`},
		`time is 3, but`:                                                    {`"states": [{"name": "a", ` + plane(`"clip": "one", "time": 3`) + `}]`},
		`shot "s": mode is "loop"`:                                          {shot(`"mode": "loop"`)},
		`section "p": start is 0.5`:                                         {shot(`"sections": [{"name": "p", "start": 0.5}, {"name": "q", "start": 0.25}]`)},
		`section "p": no section is named "q"`:                              {shot(`"sections": [{"name": "p", "start": 0, "next": "q"}]`)},
		`length is 0.75, but must be from 0 to 0.5`:                         {shot(`"speed": 1`), `"events": [{"clip": "one", "name": "e", "time": 0.5, "length": 0.75}]`},
		`curve "c": its 2 keys need 2 values`:                               {shot(`"speed": 1`), `"curves": [{"clip": "one", "name": "c", "times": [0, 1], "values": [1]}]`},
		`gait of "one": velocity is [1]`:                                    {shot(`"speed": 1`), `"gaits": [{"clip": "one", "velocity": [1]}]`},
		`no feet were found`:                                                {shot(`"speed": 1`), `"footEvent": "step"`},
	} {
		if _, err := animator.LoadBytes(graphJSON(c[0], c[1:]...), rig); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "graph: line ") {
			t.Errorf("got\n%v, want an error with\n%s", err, want)
		}
	}
	endless := make([]animator.State, 1)
	endless[0] = animator.State{Name: "m", States: endless}
	if _, err := animator.Compile(machine(endless), rig); err == nil || !strings.Contains(err.Error(), "machines deep") {
		t.Errorf("a machine within itself gives %v", err)
	}
}
