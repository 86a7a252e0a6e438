package asset_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinew/sinew/skeleton"
)

// pointing returns an arm with two morphs, whose clip has one channel for each of some pointers and lists of values.
func pointing(pointers map[string][]float32) *document {
	d := arm().set(primitive+"targets", `[{"POSITION": 0}, {"POSITION": 0}]`).set("extensionsUsed", `["KHR_animation_pointer"]`)
	times := d.accessor("SCALAR", []float32{0, 1})
	var samplers, channels []any
	for pointer, values := range pointers {
		kind := map[bool]string{true: "VEC3", false: "SCALAR"}[len(values) == 6]
		channels = append(channels, object{"sampler": len(samplers), "target": object{"path": "pointer", "extensions": object{"KHR_animation_pointer": object{"pointer": pointer}}}})
		samplers = append(samplers, object{"input": times, "output": d.accessor(kind, values)})
	}
	return d.set("animations.0", object{"samplers": samplers, "channels": channels})
}

func TestPointersPlay(t *testing.T) {
	times := []float32{0, 1}
	weights := func(morph int, values ...float32) skeleton.Track {
		return skeleton.Track{Target: morph, Channel: skeleton.MorphWeight, Times: times, Values: values}
	}
	for pointer, c := range map[string]struct {
		values []float32
		want   []skeleton.Track
	}{
		"/nodes/1/scale":           {[]float32{1, 1, 1, 2, 2, 2}, []skeleton.Track{{Target: 1, Channel: skeleton.Scale, Times: times, Values: []float32{1, 1, 1, 2, 2, 2}}}},
		"/nodes/2/weights":         {[]float32{1, 2, 3, 4}, []skeleton.Track{weights(0, 1, 3), weights(1, 2, 4)}},
		"/meshes/0/weights":        {[]float32{1, 2, 3, 4}, []skeleton.Track{weights(0, 1, 3), weights(1, 2, 4)}},
		"/nodes/2/weights/1":       {[]float32{5, 6}, []skeleton.Track{weights(1, 5, 6)}},
		"/materials/0/alphaCutoff": {[]float32{0, 1}, nil},
	} {
		equal(t, open(t, pointing(map[string][]float32{pointer: c.values}).glb()).Model.Clips[0].Tracks, c.want)
	}
}

func TestSavingKeysAPropertyOnceAndKeepsOtherPointers(t *testing.T) {
	file := open(t, pointing(map[string][]float32{
		"/nodes/1/translation": {0, 0, 0, 1, 0, 0}, "/nodes/2/weights/1": {0, 1}, "/nodes/0/scale": {1, 1, 1, 2, 2, 2}, "/materials/0/alphaCutoff": {0, 1},
	}).glb())
	for _, track := range file.Model.Clips[0].Tracks {
		if track.Channel != skeleton.Scale {
			track.Values[0] = 0.5
		}
	}
	path := filepath.Join(t.TempDir(), "a.gltf")
	if warnings, err := file.Save(path, file.Model); err != nil || len(warnings) != 1 || !strings.Contains(warnings[0], "old timing") {
		t.Fatal(warnings, err)
	}
	text, _ := os.ReadFile(path)
	for part, want := range map[string]int{`"target":`: 4, `"pointer":`: 2, "/nodes/0/scale": 1, "alphaCutoff": 1} {
		equal(t, strings.Count(string(text), part), want)
	}
	got, want := poseAt(open(t, text).Model, 0), poseAt(file.Model, 0)
	equal(t, got.Matrices, want.Matrices)
	equal(t, got.Weights, want.Weights)
}

func TestInterpolationsWrittenAsNumbers(t *testing.T) {
	for number, c := range []struct {
		values int
		want   string
	}{{6, "LINEAR"}, {6, "STEP"}, {18, "CUBICSPLINE"}, {6, "LINEAR"}} {
		d := arm()
		d.set("animations.0.samplers.0.output", d.accessor("VEC3", make([]float32, c.values))).set("animations.0.samplers.0.interpolation", number)
		file, path := open(t, d.glb(), "is read as "+c.want), filepath.Join(t.TempDir(), "a.glb")
		if _, err := file.Save(path, file.Model); err != nil {
			t.Fatal(err)
		}
		saved, _ := os.ReadFile(path)
		equal(t, open(t, saved).Model.Clips[0].Tracks[0].Interpolation, skeleton.Interpolation(number%3))
	}
}
