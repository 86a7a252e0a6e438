package asset_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/skeleton"
)

// puppet's joints are the nodes 2, 0, 1, 3 and 4: "arm" with two morphs, "root", two called "elbow", and "2".
func puppet(t *testing.T) *skeleton.Model {
	t.Helper()
	d := arm().set("scenes.0.nodes", `[2, 0, 4]`).set("nodes.1.children", `[3]`).set("nodes.3.name", `"elbow"`).set("nodes.4.name", `"2"`)
	d.set("nodes.0.translation", `[0, 1, 0]`).set("meshes.0.weights", `[0.5, 0]`)
	d.set(primitive+"targets", `[{}, {}]`).set("meshes.0.extras.targetNames", `["smile", "blink"]`)
	return open(t, d.text()).Model
}

func TestPoseIsRestWithTheFilesParts(t *testing.T) {
	text := `{"locals": {"root": {"rotation": [0, 0, 2, 2]}, "1": {"translation": [3, 0, 0]}}}`
	pose, err := asset.LoadPoseBytes([]byte(text), puppet(t))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, pose.Matrices[2].Col(3), mgl32.Vec4{0, 4, 0, 1})
	equal(t, pose.Weights, []float32{0.5, 0})
}

func TestPoseRoundTrip(t *testing.T) {
	path, model := filepath.Join(t.TempDir(), "pose.json"), puppet(t)
	pose := skeleton.NewPose(model, 0)
	for j := range pose.Locals {
		pose.Locals[j].Rotation = mgl32.QuatRotate(float32(j+1), mgl32.Vec3{0, 1, 0})
		pose.Locals[j].Scale[0] = float32(j)
	}
	pose.Weights[1] = 2
	if err := asset.SavePose(path, pose); err != nil {
		t.Fatal(err)
	}
	want := pose.Clone(0)
	pose.Locals[1].Scale[0] = nan
	fails(t, asset.SavePose(path, pose), `joint "root"`)
	got, err := asset.LoadPose(path, model)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, got.Locals, want.Locals)
	equal(t, got.Weights, want.Weights)
}

func TestPoseFaults(t *testing.T) {
	model := puppet(t)
	for text, want := range map[string]string{
		"{\"locals\": {\n\n\"rot\": {}}}":                    `line 3: locals.rot: no joint is named "rot"; the nearest: "root"`,
		`{"locals": {"elbow": {}}}`:                          `choose from "root/elbow", "elbow/elbow"`,
		`{"locals": {"9": {}}}`:                              "has no node 9",
		`{"locals": {"0": {}, "root": {}}}`:                  `the same joint as "0"`,
		`{"locals": {"root": {"rotaton": []}}}`:              `the nearest: "rotation"`,
		`{"locals": {"root": {"rotation": [0, 90, 0]}}}`:     "must have 4 entries, not 3",
		`{"locals": {"root": {"rotation": [0, 0, 0, 0]}}}`:   "all zeros",
		`{"weights": {"arm": [1]}}`:                          "there are 1 weights, but the node has 2 morph targets",
		`{"version": 2, "locals": {}, "somethingNew": true}`: "has version 2",
	} {
		_, err := asset.LoadPoseBytes([]byte(text), model)
		fails(t, err, want)
	}
}

func TestShapeRoundTrip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shape.json")
	want := &skeleton.Shape{
		Morphs:      map[string]float32{"smile": 0.25},
		Proportions: map[string]skeleton.Proportion{"root": {Length: 1.5}, "root/elbow": {Scale: mgl32.Vec3{1, 2, 1}}},
		Floating:    true,
	}
	if err := asset.SaveShape(path, want); err != nil {
		t.Fatal(err)
	}
	fails(t, asset.SaveShape(path, &skeleton.Shape{Morphs: map[string]float32{"smile": nan}}), "NaN")
	for _, s := range []*skeleton.Skeleton{puppet(t).Skeleton, nil} {
		got, err := asset.LoadShape(path, s)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, got, want)
	}
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 1 {
		t.Errorf("the folder holds %v, want the one file", left)
	}
}

func TestShapeFaults(t *testing.T) {
	s := puppet(t).Skeleton
	for text, want := range map[string]string{
		"{\"morphs\": {\"blink\": 1,\n\"smiel\": 1}}":        `line 2: morphs.smiel: no morph is named "smiel"; the nearest: "smile"`,
		"{\n\"proportions\": {\"rooot\": {}}}":               `line 2: proportions.rooot: no joint is named "rooot"; the nearest: "root"`,
		`{"version": 2, "somethingNew": true}`:               "has version 2",
		`{"proportions": {"root": {"length": 0}}}`:           "must be above 0",
		`{"proportions": {"root": {"scale": [0, 0, 0]}}}`:    "all zeros",
		`{"proportions": {"root": {"scale": 2}}}`:            "proportions.root.scale: it must be a list, not 2",
		`{"proportions": {"root": {"length": "1,5"}}}`:       `it must be a finite number, not "1,5"`,
		`{"proportions": {"root": {"length": 1e999999999}}}`: "it must be a finite number",
	} {
		_, err := asset.LoadShapeBytes([]byte(text), s)
		fails(t, err, want)
	}
}
