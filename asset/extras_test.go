package asset_test

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/skeleton"
)

func TestFrozenEventsAndCurvesOpenWholeAndAreSaved(t *testing.T) {
	model, err := asset.Load("../testdata/clip-extras-v1.gltf")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "copy.glb")
	if _, err := asset.Save(path, model); err != nil {
		t.Fatal(err)
	}
	copied, err := asset.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, clip := range []*skeleton.Clip{model.Clips[0], copied.Clips[0]} {
		equal(t, clip.Events, []skeleton.Event{{Name: "blade", Time: 0.5, Length: 0.75, Text: "heavy", Number: 12.5, SkipFadingOut: true}})
		// Half-way along a Hermite span of 2 s: half the end's value, and an eighth of 2 times the first tangent.
		for name, want := range map[string]float32{"grip": 2, "glow": 7, "lean": 0.5 + 2*4.0/8} {
			equal(t, clip.Curve(name).Sample(1), want)
		}
		equal(t, clip.Curve("glow").Sample(0.99), float32(0.1))
	}
}

func TestBadEventsAndCurvesAreWarnedOf(t *testing.T) {
	d := arm().set("animations.0.extras", `{
		"events": [{"name": "long", "time": 1.5, "length": 3}, {"name": "odd", "time": 1, "text": 4, "number": 2}],
		"curves": [{"name": "a", "times": [0], "values": [1]}, {"name": "a", "times": [0], "values": [2]}, {"name": "short", "times": [0, 1], "values": [1]},
			{"name": "b", "interpolation": "smooth"}, 7]}`)
	clip := open(t, d.text(), `"long" has a length of 3 s`, `"odd": its Text is ignored`, "curve 1 is ignored", "need 2 values", `"smooth"`, "curve 4 is ignored").Model.Clips[0]
	equal(t, clip.Events, []skeleton.Event{{Name: "odd", Time: 1, Number: 2}, {Name: "long", Time: 1.5, Length: 0.5}})
	equal(t, clip.Curves, []skeleton.Curve{{Name: "a", Times: []float32{0}, Values: []float32{1}}})
}

func TestEachClipKeepsItsOwnExtras(t *testing.T) {
	for what, c := range map[string]struct {
		first, second string
		change        func(second *skeleton.Clip)
	}{
		"no names":               {"", "", func(*skeleton.Clip) {}},
		"one name":               {"a", "a", func(*skeleton.Clip) {}},
		"takes the other's name": {"a", "b", func(second *skeleton.Clip) { second.Name = "a" }},
	} {
		d := arm().set("animations.0.name", strconv.Quote(c.first)).set("animations.0.extras", `{"of": "first"}`)
		d.set("animations.1", object{"name": c.second, "extras": object{"of": "second"}, "channels": firstOf(d.root, "animations")["channels"],
			"samplers": []any{object{"input": 3, "output": d.accessor("VEC3", []float32{0, 0, 0, 0, 5, 0})}}})
		file := open(t, d.glb())
		file.Model.Clips = file.Model.Clips[1:]
		c.change(file.Model.Clips[0])
		path, _, _ := resave(t, file, file.Model, "out.gltf")
		if got := firstOf(readTree(t, path), "animations")["extras"].(object)["of"]; got != "second" {
			t.Errorf("%s: the second clip has the extras of the %v", what, got)
		}
	}
}

func TestExtrasThatChangedEventsReplaceAreWarnedOf(t *testing.T) {
	for extras, warns := range map[string]bool{
		`{"events": [{"name": "step", "time": 1, "length": 0.5}], "author": "me"}`: false,
		`{"events": [{"name": "step", "time": 1, "sound": "gravel"}]}`:             true,
		`{"events": [{"frame": 3}]}`:                                               true,
		`{"events": "none"}`:                                                       true,
		`"a note"`:                                                                 true,
	} {
		file, err := asset.OpenBytes(arm().set("animations.0.extras", extras).glb())
		if err != nil {
			t.Fatal(err)
		}
		if _, _, warnings := resave(t, file, file.Model, "out.glb"); warnings != "" {
			t.Errorf("%s, with no change: %s", extras, warnings)
		}
		file.Model.Clips[0].Events = []skeleton.Event{{Name: "other"}}
		if _, _, warnings := resave(t, file, file.Model, "out.glb"); strings.Contains(warnings, "extras") != warns {
			t.Errorf("%s: the warnings are %q", extras, warnings)
		}
	}
}
