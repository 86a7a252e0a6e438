package bake_test

import (
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

func TestVersion1JointMapOpensWhole(t *testing.T) {
	source, target := demo.Character(), demo.Character()
	want := must(bake.MatchJoints(source, []*skeleton.Model{source}, nil))
	for j := range target.Skeleton.Joints {
		target.Skeleton.Joints[j].Name = "my " + target.Skeleton.Joints[j].Name
	}
	for role, name := range want.Target {
		want.Target[role] = "my " + name
	}
	want.Sources[0]["chest"], want.Sources[0]["leftToes"] = "chest", ""

	m := must(bake.LoadJointMap("../testdata/joints-v1.json"))
	got := must(bake.MatchJoints(target, []*skeleton.Model{source}, m))
	if diff := cmp.Diff(want.Target, m.Target) + cmp.Diff(want.Target, got.Target) + cmp.Diff(want.Sources, got.Sources); diff != "" {
		t.Error(diff)
	}
}

func TestVersion2JointMapOpensWhole(t *testing.T) {
	m, path := must(bake.LoadJointMap("../testdata/joints-v2.json")), filepath.Join(t.TempDir(), "joints.json")
	want := bake.JointMap{Target: bake.Roles{"hips": "hips", "leftToes": ""}, Sources: []bake.Roles{{"chest": "chest"}},
		Offsets: map[string]mgl32.Vec3{"head": {-5, 0, 0}, "leftUpperArm": {0, 0, 12}, "rightUpperArm": {0, 0, -12}}}
	if err := m.Save(path); err != nil {
		t.Fatal(err)
	}
	for _, got := range []*bake.JointMap{m, must(bake.LoadJointMap(path))} {
		if diff := cmp.Diff(want, *got, cmpopts.IgnoreUnexported(want)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestANewerJointMapIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "joints.json")
	if err := os.WriteFile(path, []byte(`{"version": 3, "somethingNew": true}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := bake.LoadJointMap(path); err == nil || !strings.Contains(err.Error(), "has version 3") {
		t.Errorf("got %v", err)
	}
}

// The file is the arm with a clip and a texture, baked with its elbow turned 90° about Z.
func TestVersion1BakedModelOpensWhole(t *testing.T) {
	file := must(asset.Open("../testdata/baked-v1.gltf"))
	model := file.Model
	mesh, clip := model.Meshes[0], model.Clips[0]
	p := mesh.Primitives[0]
	x, y := mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 1, 0}
	rest, end := sample(model, nil, 0), sample(model, clip, 1)
	material := *p.Material
	material.Texture = nil
	for what, pair := range map[string][2]any{
		"warnings":         {len(file.Warnings), 0},
		"morph":            {model.Skeleton.Morphs[0].Name, "push"},
		"positions":        {p.Positions, []mgl32.Vec3{{0, 0, 0}, {1, 1, 0}, {0.5, 0.5, 0}}},
		"vertices at rest": {vertices(rest).Positions, p.Positions},
		"normals":          {p.Normals[:2], []mgl32.Vec3{y, x.Mul(-1)}},
		"tangents":         {p.Tangents[:2], []mgl32.Vec4{{1, 0, 0, 1}, {0, 1, 0, 1}}},
		"morph deltas":     {p.Targets[0].Positions[:2], []mgl32.Vec3{x, y}},
		"triangles":        {p.Indices, []uint32{0, 1, 2}},
		"UVs":              {p.UVs[2], mgl32.Vec2{0, 1}},
		"colours":          {p.Colors, slices.Repeat([]mgl32.Vec4{{1, 0.5, 0.25, 1}}, 3)},
		"material":         {material, skeleton.Material{Name: "skin", Color: mgl32.Vec4{0.5, 1, 1, 1}, Alpha: skeleton.AlphaMask, AlphaCutoff: 0.25, DoubleSided: true}},
		"texel":            {color.GrayModel.Convert(p.Material.Texture.Image.At(0, 0)), color.Gray{128}},
		"sampler":          {[]any{p.Material.Texture.WrapU, p.Material.Texture.Nearest}, []any{skeleton.WrapClamp, true}},
		"clip":             {[]any{clip.Name, clip.Duration}, []any{"reach", 1.0}},
		"events":           {clip.Events, []skeleton.Event{{Name: "grab", Time: 0.5}}},
		"the pinned elbow": {end.Locals[1].Rotation, mgl32.QuatIdent()},
		"the clip's end":   {[]any{end.Locals[0].Translation, end.Locals[0].Scale, end.Weights}, []any{mgl32.Vec3{0, 0, 2}, mgl32.Vec3{3, 3, 3}, []float32{1}}},
	} {
		if diff := cmp.Diff(pair[1], pair[0], cmpopts.EquateApprox(0, 1e-5)); diff != "" {
			t.Errorf("%s: %s", what, diff)
		}
	}
}
