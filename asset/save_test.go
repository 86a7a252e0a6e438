package asset_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/skeleton"
)

// resave writes a model through a file, and opens the result.
func resave(t *testing.T, file *asset.File, model *skeleton.Model, name string) (path string, again *asset.File, warnings string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), name)
	all, err := file.Save(path, model)
	if err == nil {
		again, err = asset.Open(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path, again, strings.Join(all, "\n")
}

func readTree(t *testing.T, path string) (tree map[string]any) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &tree)
	}
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// editedCase opens a copy of one of the small cases, with its document changed, in the folder "model".
func editedCase(t *testing.T, name string, edit func(tree map[string]any, folder string)) (file *asset.File, tree map[string]any) {
	t.Helper()
	tree = readTree(t, filepath.Join(corpus.Testdata(t), "cases", name, name+".gltf"))
	path := filepath.Join(t.TempDir(), "model", "in.gltf")
	if err := os.Mkdir(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	edit(tree, filepath.Dir(path))
	data, err := json.Marshal(tree)
	if err == nil {
		err = os.WriteFile(path, data, 0o666)
	}
	if err == nil {
		file, err = asset.Open(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file, readTree(t, path)
}

func firstOf(tree any, key string) map[string]any {
	return tree.(map[string]any)[key].([]any)[0].(map[string]any)
}

func TestSavingChangesNoResult(t *testing.T) {
	corpus.Each(t, func(t *testing.T, c *corpus.Case) {
		file, err := asset.Open(c.Path)
		if err != nil {
			t.Fatal(err)
		}
		_, again, _ := resave(t, file, file.Model, "out.glb")
		for _, sample := range c.Samples {
			if err := sample.Check(again.Model, corpus.ResultOf(sample.Exact(t, again.Model))); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestSaveKeepsWhatItDoesNotKnow(t *testing.T) {
	for _, extension := range []string{"ACME_physics", "KHR_materials_unlit"} {
		note := map[string]any{"b": []any{1.5, "<é>"}, "a": nil}
		file, before := editedCase(t, "prop-on-joint", func(tree map[string]any, _ string) {
			tree["extensionsUsed"], tree["extensions"] = []any{extension}, map[string]any{extension: map[string]any{"accessor": 0}}
			tree["cameras"], tree["extras"] = []any{map[string]any{"type": "perspective", "perspective": map[string]any{"yfov": 1, "znear": 1}}}, note
			for _, key := range []string{"nodes", "meshes", "skins", "animations"} {
				firstOf(tree, key)["extras"] = note
			}
			primitive := firstOf(firstOf(tree, "meshes"), "primitives")
			primitive["extras"] = note
			primitive["attributes"].(map[string]any)["_HEAT"] = primitive["attributes"].(map[string]any)["WEIGHTS_0"]
		})
		// The model is edited in place.
		mesh := file.Model.Meshes[slices.IndexFunc(file.Model.Meshes, func(m *skeleton.Mesh) bool { return m.Skin != nil })]
		mesh.Primitives[0].Positions[0][0], mesh.Skin.InverseBinds[0][12], file.Model.Clips[0].Tracks[0].Times = 7, 8, slices.Clone(file.Model.Clips[0].Tracks[0].Times)
		file.Model.Clips[0].Tracks[0].Times[0] += 0.125
		path, again, warnings := resave(t, file, file.Model, "out.gltf")
		if diff := cmp.Diff(file.Model, again.Model); strings.Count(diff, "\n+") > 1 || warnings != "" { // The model's name differs.
			t.Errorf("%s%s", warnings, diff)
		}
		after := readTree(t, path)
		for _, key := range []string{"asset", "nodes", "scenes", "cameras", "extras", "extensions", "extensionsUsed"} {
			if diff := cmp.Diff(before[key], after[key]); diff != "" {
				t.Errorf("%s: %s", key, diff)
			}
		}
		primitive := firstOf(firstOf(after, "meshes"), "primitives")
		for i, part := range []map[string]any{firstOf(after, "meshes"), firstOf(after, "skins"), firstOf(after, "animations"), primitive} {
			if !cmp.Equal(part["extras"], any(note)) {
				t.Errorf("part %d has the extras %v", i, part["extras"])
			}
		}
		if primitive["attributes"].(map[string]any)["_HEAT"] == nil {
			t.Error("an attribute is lost")
		}
		// An unknown extension may name the old positions by their index. Otherwise they must go.
		if kept := cmp.Equal(firstOf(before, "accessors"), firstOf(after, "accessors")); kept != (extension == "ACME_physics") {
			t.Errorf("with %s, accessor 0 is kept: %v", extension, kept)
		}
	}
}

func TestSaveEmbedsImagesAndNothingElse(t *testing.T) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	file, _ := editedCase(t, "prop-on-joint", func(tree map[string]any, folder string) {
		var images []any
		for name, data := range map[string][]byte{"near.png": picture.Bytes(), "../far.png": picture.Bytes(), "../diary.txt": []byte("Dear diary")} {
			if err := os.WriteFile(filepath.Join(folder, name), data, 0o666); err != nil {
				t.Fatal(err)
			}
			images = append(images, map[string]any{"uri": name})
		}
		tree["images"] = append(images, map[string]any{"uri": "lost.png"})
	})
	path, _, warnings := resave(t, file, file.Model, "out.gltf")
	for _, want := range []string{`"../far.png" lies outside`, `keeps its URI "../diary.txt"`, `keeps its URI "lost.png"`} {
		if !strings.Contains(warnings, want) || strings.Count(warnings, "\n") != 2 {
			t.Errorf("want three warnings, one with %s; got\n%s", want, warnings)
		}
	}
	_, text, _ := strings.Cut(firstOf(readTree(t, path), "buffers")["uri"].(string), ",")
	buffer, err := base64.StdEncoding.DecodeString(text)
	if err != nil || bytes.Count(buffer, picture.Bytes()) != 2 || bytes.Contains(buffer, []byte("diary")) {
		t.Errorf("the buffer must hold two pictures and no diary; %v", err)
	}
}

func TestSaveNamesLostCompression(t *testing.T) {
	for name, extension := range map[string]string{"CesiumMan-Draco": "KHR_draco_mesh_compression", "VALID-Avatar-Meshopt": "EXT_meshopt_compression"} {
		corpus.Shared(t, name)
		cases := corpus.Cases(t)
		file, err := asset.Open(cases[slices.IndexFunc(cases, func(c *corpus.Case) bool { return c.Name == name })].Path)
		if err != nil {
			t.Fatal(err)
		}
		want := file.Model.Meshes[0].Primitives[0]
		want.Positions[0][0]++
		path, again, warnings := resave(t, file, file.Model, "out.gltf")
		text, _ := os.ReadFile(path)
		got := again.Model.Meshes[0].Primitives[0]
		if !strings.Contains(warnings, extension) || bytes.Contains(text, []byte(extension)) ||
			!slices.Equal(got.Positions, want.Positions) || !slices.Equal(got.UVs, want.UVs) || !slices.Equal(got.Indices, want.Indices) {
			t.Errorf("%s: the mesh differs or the extension remains; the warnings are %q", name, warnings)
		}
	}
}

func TestSaveAModelFromNoFile(t *testing.T) {
	model := demo.Character()
	head := model.Meshes[1].Primitives[0]
	head.UVs = make([]mgl32.Vec2, len(head.Positions))
	head.Material = &skeleton.Material{Name: "skin", Color: mgl32.Vec4{1, 0.5, 0, 1}, Alpha: skeleton.AlphaMask, AlphaCutoff: 0.25,
		Texture: &skeleton.Texture{Image: image.NewGray(image.Rect(0, 0, 2, 2)), WrapV: skeleton.WrapMirror, Nearest: true}}
	// glTF keys a mesh's morphs together, and has no cuts.
	model.Clips = append(model.Clips, &skeleton.Clip{Name: "mixed", Skeleton: model.Skeleton, Duration: 2, Tracks: []skeleton.Track{
		{Target: 0, Channel: skeleton.MorphWeight, Interpolation: skeleton.Step, Times: []float32{0, 0.5}, Values: []float32{0, 1}},
		{Target: 2, Channel: skeleton.MorphWeight, Interpolation: skeleton.CubicSpline, Times: []float32{0, 1}, Values: []float32{0, 0, 1, 0, 1, 0}},
		{Channel: skeleton.Translation, Times: []float32{0, 0.5, 0.5}, Values: []float32{0, 0, 0, 1, 0, 0, 5, 0, 0}},
	}})
	_, again, warnings := resave(t, new(asset.File), model, "out.glb")
	if warnings != "" || len(again.Warnings) > 0 {
		t.Errorf("warnings: %s %v", warnings, again.Warnings)
	}
	if diff := cmp.Diff(head.Material, again.Model.Meshes[1].Primitives[0].Material); diff != "" {
		t.Error(diff)
	}
	got, want := skeleton.NewPose(again.Model, 0), skeleton.NewPose(model, 0)
	var a, b skeleton.Vertices
	for c, clip := range model.Clips {
		saved := again.Model.Clips[c]
		if saved.Name != clip.Name || float32(saved.Duration) != float32(clip.Duration) || !slices.Equal(saved.Events, clip.Events) {
			t.Errorf("%q lasts %v s with %v; want %q, %v s and %v", saved.Name, saved.Duration, saved.Events, clip.Name, clip.Duration, clip.Events)
		}
		for _, time := range []float64{0.3, 0.499, 0.5, 1.7} {
			got.Sample(saved, time)
			want.Sample(clip, time)
			for m, mesh := range model.Meshes {
				got.Skin(&a, again.Model.Meshes[m], 0)
				want.Skin(&b, mesh, 0)
				if !slices.EqualFunc(a.Positions, b.Positions, func(a, b mgl32.Vec3) bool { return a.Sub(b).Len() < 1e-5 }) {
					t.Errorf("%s at %v s: %s differs", clip.Name, time, mesh.Name)
				}
			}
		}
	}
}

func TestSaveRefusals(t *testing.T) {
	file, _ := editedCase(t, "prop-on-joint", func(map[string]any, string) {})
	folder := t.TempDir()
	for want, c := range map[string]struct {
		name  string
		model *skeleton.Model
	}{
		"must end in .glb":         {"out.fbx", file.Model},
		"the model is nil":         {"out.glb", nil},
		"does not start with the":  {"out.glb", demo.Character()},
		filepath.Join("no", "out"): {"no/out.glb", file.Model},
	} {
		if _, err := file.Save(filepath.Join(folder, c.name), c.model); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestSaveWritesAChangedTexture(t *testing.T) {
	for name, change := range map[string]func(*skeleton.Material){
		"another image": func(m *skeleton.Material) { m.Texture.Image = orange(2) },
		"another wrap":  func(m *skeleton.Material) { m.Texture.WrapU = skeleton.WrapClamp },
		"none":          func(m *skeleton.Material) { m.Texture = nil },
	} {
		file := open(t, textured(pngImage(4)).glb())
		change(firstPrimitive(file).Material)
		_, again, warnings := resave(t, file, file.Model, "out.glb")
		if diff := cmp.Diff(firstPrimitive(file).Material, firstPrimitive(again).Material); diff != "" || !strings.Contains(warnings, "another surface") {
			t.Errorf("%s: the warnings are %q; %s", name, warnings, diff)
		}
	}
	// The same picture, decoded a second time, is no change.
	data := textured(pngImage(4)).glb()
	if _, _, warnings := resave(t, open(t, data), open(t, data).Model, "out.glb"); warnings != "" {
		t.Errorf("with no change: %s", warnings)
	}
}

func TestSaveWritesARenamedMorph(t *testing.T) {
	d := arm().set(primitive+"targets", `[{}, {}]`).set("meshes.0.extras", `{"targetNames": ["smile", "blink"], "note": 1}`)
	d.set("nodes.3", `{"mesh": 0}`).set("scenes.0.nodes", `[0, 2, 3]`) // Two nodes share the mesh.
	file := open(t, d.text())
	file.Model.Skeleton.Morphs[1].Name = "wink"
	path, again, _ := resave(t, file, file.Model, "out.gltf")
	equal(t, again.Model.Skeleton.Morphs, file.Model.Skeleton.Morphs)
	equal(t, firstOf(readTree(t, path), "meshes")["extras"].(map[string]any)["note"], any(1.0))
}

// The built-in character has both a joint and a mesh called "head".
func TestSavingLeavesEveryNameUsable(t *testing.T) {
	model, path := demo.Character(), filepath.Join(t.TempDir(), "hero.glb")
	if _, err := asset.Save(path, model); err != nil {
		t.Fatal(err)
	}
	again, err := asset.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, joint := range model.Skeleton.Joints {
		if _, err := again.Skeleton.Find(joint.Name); err != nil {
			t.Error(err)
		}
	}
	equal(t, []string{again.Meshes[0].Name, again.Meshes[1].Name}, []string{"body", "head"})
}

func TestKeysInAnotherLetterCaseAreSavedAsTheyAreRead(t *testing.T) {
	d := seeds()[0]
	want, _ := savedWith(t, open(t, d.glb()), open(t, d.glb()).Model, asset.MeshoptCompression)
	for _, key := range []string{"bufferView", "nodes", "inverseBindMatrices", "output", "uri", "pbrMetallicRoughness"} {
		file := open(t, bytes.ReplaceAll(d.glb(), []byte(`"`+key+`":`), []byte(`"`+strings.ToUpper(key)+`":`)))
		if got, _ := savedWith(t, file, file.Model, asset.MeshoptCompression); !bytes.Equal(got, want) {
			t.Errorf("with %q in capitals, the file is written otherwise", key)
		}
	}
	file := open(t, arm().set("Nodes", `[{}]`).glb())
	_, err := file.Save(filepath.Join(t.TempDir(), "out.glb"), file.Model)
	fails(t, err, `"nodes" again`)
}
