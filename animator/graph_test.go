package animator_test

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/textfile"
)

const heroFile = "testdata/hero.graph.json"

func heroRig(t testing.TB) (*sinew.Service, *sinew.Rig) {
	svc := newService(t)
	return svc, must(svc.Add(keep(demo.Character(), "idle", "walk", "run", "jump", "wave")))
}

func sceneFrom(t *testing.T, svc *sinew.Service, rig *sinew.Rig, graph *animator.Graph) *scene {
	s := &scene{T: t, svc: svc, rig: rig, graph: graph, hero: must(svc.Spawn(rig))}
	s.Animator = must(animator.New(graph, s.hero))
	return s
}

func TestAGraphReadsHoweverItWasSaved(t *testing.T) {
	svc, rig := heroRig(t)
	text := string(must(os.ReadFile(heroFile)))
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	var definition animator.Definition
	if err := json.Unmarshal([]byte(text), &definition); err != nil {
		t.Fatal(err)
	}
	graphs := map[string]*animator.Graph{"the file": must(animator.Load(heroFile, rig))}
	for name, data := range map[string][]byte{
		"a mark and CRLF":          []byte("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")),
		"UTF-16":                   wide,
		"written by encoding/json": must(json.Marshal(definition)),
	} {
		graphs[name] = must(animator.LoadBytes(data, rig))
	}
	for name, graph := range graphs {
		s := sceneFrom(t, svc, rig, graph)
		s.Fire(s.handle("wave"))
		s.step(0.6)
		s.near(name+": the events", float64(s.count("hello")), 1, 0)
		s.near(name+": the default", s.Value(s.handle("speed")), 1.5, 0)
		s.SetBool(s.handle("grounded"), false)
		s.step(0.1)
		s.isIn("sauté")
	}
}

func TestAFaultyGraphNamesItsFault(t *testing.T) {
	_, rig := heroRig(t)
	text := string(must(os.ReadFile(heroFile)))
	for _, c := range [][3]string{ // Old text, new text, and the error.
		{`"version": 1`, `"version": 3`, "line 2: version: the file has version 3"},
		{`"sync"`, `"synch"`, `line 18: layers[0].states[0]: no key`},
		{`"mood", "type": "int"`, `"speed"`, `line 5: parameters[1]: parameter "speed": there are two`},
		{`"mood", "type": "int"`, `"a>b"`, `parameter "a>b": it needs a name`},
		{`"int"`, `"integer"`, `parameter "mood": type is "integer", but must be one of`},
		{`"int"`, `"int", "default": 0.5`, `parameter "mood": its value must be a whole number`},
		{`"default": true`, `"default": 1`, `parameter "grounded": its value must be true or false`},
		{`"default": 1.5`, `"default": "1,5"`, `parameter "speed": its value must be a number, not "1,5"`},
		{`"joint": "root"`, `"joint": "rot"`, `line 9: root.joint: root: no joint`},
		{`"yaw"`, `"roll"`, `"roll" is not one of the axes`},
		{`"time": 0.5`, `"time": 9`, `event "hello": time is 9, but must be from 0 to 2.4`},
		{`"events"`, `"footsteps": ["hello", "bye"], "events"`, `no clip of the graph has an event "bye"`},
		{`["speed"]`, `["sped"]`, `line 16: layers[0].states[0].blend[0]: layer "body": state "move": no parameter`},
		{`["speed"]`, `["grounded"]`, `state "move": parameter "grounded" is a bool`},
		{`["speed"]`, `["speed", "mood"]`, `clip "idle" needs 2 numbers in at, not 1`},
		{`["speed"]`, `[]`, `state "move": blend must name one or two`},
		{`"walk"`, `"wlak"`, `line 17: layers[0].states[0].points[1].clip: layer "body": state "move": no clip`},
		{`[1.35]`, `[0]`, `clips "idle" and "walk" are at the same place`},
		{`"sync": "feet"`, `"sync": "feet", "clip": "run"`, `it has both a clip and a blend space`},
		{`"sync": "feet"`, `"sync": "feet", "mode": "once"`, `only a state that loops`},
		{`"speed": 1.25`, `"matchSpeed": "speed"`, `state "sauté": none of its clips covers any ground`},
		{`"speed": 1.25`, `"reference": "idle"`, `only an additive layer takes a reference`},
		{`"name": "sauté"`, `"name": "move"`, `state "move": there are two`},
		{`"to": "move"`, `"to": "mvoe"`, `transition from "sauté" to "mvoe": no state`},
		{`"from": "none"`, `"from": ""`, `transition from "" to "wave": no state`},
		{`"mood >= 0"`, `"mood => 0"`, `condition "mood => 0": "=>" is not one of`},
		{`"mood >= 0"`, `"mood > 0,5"`, `parameter "mood" must be compared with one number`},
		{`"mood >= 0"`, `"mood > NaN"`, `NaN is not a number from`},
		{`"mood >= 0"`, `"mood"`, `parameter "mood" must be compared`},
		{`"!grounded"`, `"grounded > 0"`, `parameter "grounded" is a bool, so write`},
		{`"!grounded"`, `"!ground"`, `condition "!ground": no parameter`},
		{`"exitTime": 0.85, `, ``, `layer "arms": transition from "wave" to "none": it needs a condition or an exit time`},
		{`0.35`, `-1`, `duration is -1`},
		{`"eased"`, `"inStep"`, `the states must agree`},
		{`"name": "arms"`, `"name": "body"`, `layer "body": there are two`},
		{`"name": "arms"`, `"name": "arms", "start": "up"`, `layer "arms": no state`},
		{`"spine": 0.5`, `"spine": 5`, `spine is 5, but must be from 0 to 1`},
	} {
		_, err := animator.LoadBytes([]byte(strings.Replace(text, c[0], c[1], 1)), rig)
		if err == nil || !strings.Contains(err.Error(), c[2]) || !strings.HasPrefix(err.Error(), "graph: line ") {
			t.Errorf("with %s, got\n%v, want an error with\n%s", c[1], err, c[2])
		}
	}
	if _, err := rig.Layer("arms"); err == nil {
		t.Error("a faulty graph added a layer to the rig")
	}
	for want, d := range map[string]*animator.Definition{
		"the definition is nil": nil, "at least one layer": {}, `layer "body": it needs at least one state`: machine(nil),
		`state "only": speed is NaN`: single(animator.State{Speed: new(math.NaN())}),
	} {
		if _, err := animator.Compile(d, rig); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if _, err := animator.Compile(machine(nil), nil); !errors.Is(err, sinew.ErrStale) {
		t.Errorf("with no rig, got %v", err)
	}
}

// exercise plays a scene with every parameter going up and down. Its travel must stay finite.
func (s *scene) exercise(parameters []animator.Parameter) {
	for frame, dt := range []float64{0, 0.1, 1.0 / 60, 3, 0.4, 0.4} {
		for _, p := range parameters {
			h := s.handle(p.Name)
			switch p.Type {
			case animator.Int:
				s.SetInt(h, frame-2)
			case animator.Bool:
				s.SetBool(h, frame%2 == 0)
			case animator.Trigger:
				s.Fire(h)
			default:
				s.SetFloat(h, float64(frame)-1.5)
			}
		}
		s.step(dt)
	}
}

// A graph is refused, or else it plays, saves and restores with no error.
// Fuzz it with -fuzzminimizetime 1x, or nearly all the time goes to shrinking the first inputs.
func FuzzGraph(f *testing.F) {
	f.Add(must(os.ReadFile(heroFile)))
	f.Add([]byte(strings.Replace(matchingGraph, `"blink"}`, `"wave"}`, 1)))
	f.Add(must(json.Marshal(arenaGraph())))
	plane := animator.State{Name: "plane", Blend: []string{"x", "y"}, Mode: animator.PingPong, SpeedBy: "n", MatchSpeed: "x"}
	plane.Points = []animator.Point{{Clip: "idle"}, {Clip: "walk"}, {Clip: "run", At: []float64{2, 1}}}
	f.Add(must(json.Marshal(machine(append(playing("walk", "run"), plane),
		animator.Transition{From: "walk", To: "run", ExitTime: 1e-6, Duration: 1, InStep: true},
		animator.Transition{From: "*", To: "plane", When: when("go", "x > 0"), Restart: true, Offset: 0.5, Interruption: animator.BySource}))))
	model := keep(demo.Character(), "idle", "walk", "run", "jump", "wave")
	f.Fuzz(func(t *testing.T, data []byte) {
		var d animator.Definition
		if json.Unmarshal(textfile.UTF8(data), &d) != nil {
			d.Parameters = nil
		}
		svc := must(sinew.New(sinew.Config{Workers: 1, ClipBudget: 1})) // With a budget, only what plays is packed.
		defer svc.Close()
		rig := must(svc.Add(model))
		graph, err := animator.LoadBytes(data, rig)
		if err != nil {
			return
		}
		s := sceneFrom(t, svc, rig, graph)
		s.exercise(d.Parameters)
		if err := s.Restore(must(s.Snapshot())); err != nil {
			t.Fatal(err)
		}
		s.step(0.1)
	})
}

func TestASpeedOfZeroHoldsStill(t *testing.T) {
	svc := newService(t)
	rig := must(svc.Add(testModel(), sinew.EveryJoint()))
	text := `{"root": {"axes": []}, "layers": [{"states": [{"name": "held", "clip": "ramp", "speed": 0}]}]}`
	s := sceneFrom(t, svc, rig, must(animator.LoadBytes([]byte(text), rig)))
	s.AdvanceTo(sinew.Body, 0.25)
	s.run(0.5, 5)
	s.near("the pose", s.dial(), 0.25, mm)
}
