package asset_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/skeleton"
)

var nan = float32(math.NaN())

func firstPrimitive(file *asset.File) *skeleton.Primitive { return file.Model.Meshes[0].Primitives[0] }

func TestJointsAreTheSceneAndItsSkinsDepthFirst(t *testing.T) {
	d := arm().set("nodes", `[{"mesh": 0, "children": [1, 3]}, {}, {"mesh": 0, "skin": 0}, {}, {"children": [6, 2]}, {}, {"children": [5]}, {"mesh": 0}]`)
	d.set("scenes", `[{"nodes": [7]}, {"nodes": [4]}]`).set("scene", 1).set("skins.0.joints", `[1, 5]`)
	model := open(t, d.text()).Model
	var nodes, parents []int
	for _, joint := range model.Skeleton.Joints {
		nodes, parents = append(nodes, joint.Node), append(parents, joint.Parent)
	}
	equal(t, nodes, []int{4, 6, 5, 2, 0, 1})
	equal(t, parents, []int{-1, 0, 1, 0, -1, 4})
	equal(t, len(model.Meshes), 1) // Node 0 is only there for its child.
	equal(t, model.Meshes[0].Name, "sleeve")
	equal(t, model.Meshes[0].Skin.Joints, []int{5, 2})
	equal(t, model.Clips[0].Tracks[0].Target, 5)
}

func TestWhatTheFileSharesIsShared(t *testing.T) {
	d := textured(pngImage(1)).set("nodes.3", `{"mesh": 0, "skin": 0}`).set("scenes.0.nodes.2", 3)
	d.set("materials.1.pbrMetallicRoughness.baseColorTexture.index", 0)
	d.set("meshes.0.primitives.1.material", 0).set("meshes.0.primitives.2.material", 1)
	meshes := open(t, d.text()).Model.Meshes
	a, b := meshes[0].Primitives, meshes[1].Primitives
	if a[0] != b[0] || meshes[0].Skin != meshes[1].Skin || a[0].Material != a[1].Material || a[0].Material.Texture != a[2].Material.Texture {
		t.Error("a primitive, skin, material or texture was copied")
	}
	equal(t, len(a[1].Positions), 0)
}

func TestMorphs(t *testing.T) {
	d := arm().set("nodes.3", `{"mesh": 0, "weights": [0.75, 1]}`).set("scenes.0.nodes.2", 3)
	d.set(primitive+"targets", `[{"POSITION": 0, "TANGENT": -1}, {}]`).set("meshes.0.weights", `[0.25]`)
	d.set(primitive+"extras.targetNames", `["smile", "blink"]`).set("meshes.0.extras", `"a note"`)
	d.set("animations.0.channels.0.target", `{"node": 3, "path": "weights"}`)
	d.set(sampler+"output", d.accessor("SCALAR", []float32{1, 2, 3, 4}))
	model := open(t, d.text()).Model
	equal(t, model.Skeleton.Morphs, []skeleton.Morph{
		{Name: "smile", Joint: 2, Rest: 0.25}, {Name: "blink", Joint: 2}, {Name: "smile", Joint: 3, Rest: 0.75}, {Name: "blink", Joint: 3, Rest: 1},
	})
	tracks := model.Clips[0].Tracks
	equal(t, tracks, []skeleton.Track{
		{Target: 2, Channel: skeleton.MorphWeight, Times: []float32{0, 2}, Values: []float32{1, 3}},
		{Target: 3, Channel: skeleton.MorphWeight, Times: []float32{0, 2}, Values: []float32{2, 4}},
	})
	if &tracks[0].Times[0] != &tracks[1].Times[0] {
		t.Error("the tracks do not share their times")
	}
}

func TestEvents(t *testing.T) {
	d := arm().set("animations.0.extras", `{"events": [{"name": "late", "time": 9}, {"name": "step", "time": 0.5}, {"name": "timeless"}]}`)
	file := open(t, d.text(), `"late" at 9 s is outside`, "event 2 is ignored")
	equal(t, file.Model.Clips[0].Events, []skeleton.Event{{Name: "step", Time: 0.5}, {Name: "late", Time: 2}})
}

func TestModes(t *testing.T) {
	for mode, want := range [][]uint32{4: {5, 4, 3, 2, 1, 0}, 5: {5, 4, 3, 4, 2, 3, 3, 2, 1, 2, 0, 1}, 6: {4, 3, 5, 3, 2, 5, 2, 1, 5, 1, 0, 5}} {
		d := arm().set("nodes.2.skin", nil).set(primitive+"mode", mode)
		d.set(primitive+"attributes", object{"POSITION": d.accessor("VEC3", make([]float32, 18))})
		d.set(primitive+"indices", d.accessor("SCALAR", []uint8{5, 4, 3, 2, 1, 0}))
		var warnings []string
		if want == nil {
			warnings = []string{"points or lines"}
		}
		p := firstPrimitive(open(t, d.text(), warnings...))
		equal(t, p.Indices, want)
		equal(t, len(p.Positions), 6)
	}
}

func TestQuantisedAttributes(t *testing.T) {
	d := arm()
	d.set(attributes+"POSITION", d.accessor("VEC3", []int16{-300, 0, 0, 0, 7, 0, 0, 0, 9}))
	d.set(attributes+"NORMAL", d.accessor("VEC3", []int8{-128, 0, 0, 0, 127, 0, 0, 0, -127}))
	d.set(attributes+"TANGENT", d.accessor("VEC4", []int8{127, 0, 0, -127, 127, 0, 0, 0, 127, 0, 0, 127}))
	d.set(attributes+"COLOR_0", d.accessor("VEC3", []uint8{255, 51, 0, 0, 0, 0, 0, 0, 255}))
	p := firstPrimitive(open(t, d.glb()))
	equal(t, p.Positions, []mgl32.Vec3{{-300, 0, 0}, {0, 7, 0}, {0, 0, 9}})
	equal(t, p.Normals, []mgl32.Vec3{{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}})
	equal(t, p.Tangents, []mgl32.Vec4{{1, 0, 0, -1}, {1, 0, 0, 1}, {1, 0, 0, 1}})
	equal(t, p.Colors, []mgl32.Vec4{{1, 0.2, 0, 1}, {0, 0, 0, 1}, {0, 0, 1, 1}})
}

func TestInterleavedAndSparse(t *testing.T) {
	d := arm()
	view := d.view([]float32{9, 1, 2, 3, 9, 4, 5, 6, 9, 7, 8, 9})
	equal(t, view, 5)
	d.set("bufferViews.5.byteStride", 16).set("accessors.0.bufferView", view).set("accessors.0.byteOffset", 4)
	d.set("accessors.0.sparse", object{
		"count": 1, "indices": object{"bufferView": d.view([]uint16{1}), "componentType": 5123}, "values": object{"bufferView": d.view([]float32{0, 0, -1})},
	})
	equal(t, firstPrimitive(open(t, d.text())).Positions, []mgl32.Vec3{{1, 2, 3}, {0, 0, -1}, {7, 8, 9}})
}

func TestVRM(t *testing.T) {
	d := arm().set("extensionsUsed", `["VRMC_vrm"]`).set("extensions.VRMC_vrm.humanoid.humanBones.hips.node", 0)
	d.set("nodes.0.mesh", -1).set("nodes.0.skin", -1).set(primitive+"indices", -1) // As early exporters write them.
	equal(t, firstPrimitive(open(t, d.glb())).Indices, []uint32{0, 1, 2})
}

// Each repair must give a warning, and these positions at the end of the clip.
func TestRepairs(t *testing.T) {
	sound, still := []mgl32.Vec3{{0, 0, 0}, {2, 0, 0}, {1, 1, 0}}, []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}
	lifted := []mgl32.Vec3{{0, 0, 5}, {1, 0, 5}, {0, 1, 5}}
	for warning, c := range map[string]struct {
		edit func(*document)
		want []mgl32.Vec3
	}{
		"a later one also animates": {func(d *document) {
			d.set("animations.0.samplers.1", object{"input": 3, "output": d.accessor("VEC3", make([]float32, 6))})
			d.set("animations.0.channels.1", `{"sampler": 1, "target": {"node": 1, "path": "translation"}}`)
		}, still},
		"out of order": {func(d *document) {
			d.set(sampler+"input", d.accessor("SCALAR", []float32{2, 0})).set(sampler+"output", d.accessor("VEC3", []float32{1, 0, 0, 7, 0, 0}))
		}, sound},
		"3 output values for 2 keys": {func(d *document) { d.set(sampler+"output", d.accessor("VEC3", []float32{0, 0, 0, 1, 0, 0, 7, 7, 7})) }, sound},
		"it has no keys":             {func(d *document) { d.set("accessors.3.count", 0) }, still},
		"read as LINEAR":             {func(d *document) { d.set(sampler+"interpolation", `"CATMULLROMSPLINE"`) }, sound},
		`animates "colour"`:          {func(d *document) { d.set("animations.0.channels.0.target.path", `"colour"`) }, still},
		"has no morph targets":       {func(d *document) { d.set("animations.0.channels.0.target.path", `"weights"`) }, still},
		"at weight 0": {func(d *document) {
			d.set(attributes+"JOINTS_0", d.accessor("VEC4", []uint8{0, 255, 0, 0, 1, 255, 0, 0, 1, 0, 0, 9}))
		}, sound},
		"negative or not finite": {func(d *document) {
			d.set(attributes+"WEIGHTS_0", d.accessor("VEC4", []float32{1, 0, 0, 0, 1, -0.5, 0, 0, 1, nan, 0, 0}))
		}, sound},
		"its mesh has no joints": {func(d *document) {
			d.set(primitive+"attributes", `{"POSITION": 0}`).set("nodes.2.translation", `[0, 0, 5]`)
		}, lifted},
		"primitive 1 has no joints": {func(d *document) {
			d.set("meshes.0.primitives.1.attributes.POSITION", 0).set("nodes.2.translation", `[0, 0, 5]`)
		}, lifted},
		"only one of JOINTS_1":  {func(d *document) { d.set(attributes+"JOINTS_1", 1) }, sound},
		"NORMAL has numbers":    {func(d *document) { d.set(attributes+"NORMAL", d.accessor("VEC3", []float32{8: nan})) }, sound},
		"NORMAL has 4 elements": {func(d *document) { d.set(attributes+"NORMAL", d.accessor("VEC3", make([]float32, 12))) }, sound},
		"not whole triangles":   {func(d *document) { d.set(primitive+"indices", d.accessor("SCALAR", []uint32{0, 1, 2, 0})) }, sound},
		"rotation is all zeros": {func(d *document) { d.set("nodes.0.rotation", `[0, 0, 0, 0]`) }, sound},
		"has shear":             {func(d *document) { d.set("nodes.2.matrix", `[1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,0,1]`) }, sound},
		"as its child twice":    {func(d *document) { d.set("nodes.0.children", `[1, 1]`) }, sound},
		"scene 0 is empty":      {func(d *document) { d.set("scenes.0", `{}`) }, sound},
		"no asset.version":      {func(d *document) { d.set("asset", nil) }, sound},
		"no material 4":         {func(d *document) { d.set(primitive+"material", 4) }, sound},
		"KHR_materials_sheen":   {func(d *document) { d.set("extensionsRequired", `["KHR_materials_sheen"]`) }, sound},
	} {
		t.Run(warning, func(t *testing.T) {
			d := arm()
			c.edit(d)
			model := open(t, d.text(), warning).Model
			pose := skeleton.NewPose(model, 0)
			pose.Sample(model.Clips[0], 2)
			equal(t, corpus.ResultOf(pose).Positions(0, len(model.Meshes[0].Primitives)-1), c.want)
			corpus.Exercise(t, model)
		})
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct{ path, value, want string }{
		{"", `{"name": "package"}`, "JSON, but not glTF"},
		{"", `{"nodes": {"a": {}}, "scene": "a", "asset": {"version": 1}}`, "glTF 1.0"},
		{"asset.version", `"3.0"`, `version "3.0"`},
		{"nodes", `[]`, "no nodes"},
		{"nodes.2.children", `[1]`, `node 1 "elbow" has two parents`},
		{"nodes.2.children", `[2]`, "its own ancestor"},
		{"nodes.2.children", `[null]`, "names no node"},
		{"nodes.1.scale", `[1, 1]`, `node 1 "elbow": its scale has 2 numbers`},
		{"nodes.1.scale", `[1, 1, 1e60]`, `"nodes.scale" must be a finite number`},
		{"nodes.2.mesh", `1.5`, `"nodes.mesh" must be a whole number`},
		{"nodes.2.mesh", `3`, "there is no mesh 3"},
		{"nodes.2.skin", `3`, "there is no skin 3"},
		{"scene", `3`, "there is no scene 3"},
		{"skins.0.joints", `[]`, "skin 0: it has no joints"},
		{"skins.0.inverseBindMatrices", `0`, "must be MAT4"},
		{"accessors.0.count", `4`, "accessor 0: its elements run past the 36 bytes"},
		{"accessors.0.byteOffset", `1e30`, "accessor 0: its elements run past"},
		{"accessors.0.count", `-3`, `"accessors.count" must be a whole number from 0`},
		{"accessors.0.componentType", `5130`, "component type 5130"},
		{"accessors.1.count", `2`, "JOINTS_0: accessor 1 has 2 elements for 3 vertices"},
		{"accessors.0.sparse", `{"count": 1, "indices": {"bufferView": 2, "componentType": 5125}}`, "sparse index"},
		{"bufferViews.0.byteStride", `4`, "a stride of 4"},
		{"bufferViews.0.byteLength", `9999`, "buffer view 0: it ends at byte 9999"},
		{"bufferViews.0.extensions.KHR_meshopt_compression", `{"buffer": 0, "byteLength": 36, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"}`, "buffer view 0: meshopt"},
		{primitive + "extensions.KHR_draco_mesh_compression.bufferView", `0`, "not Draco data"},
		{primitive + "indices", `1`, "must be SCALAR"},
		{primitive + "mode", `7`, "mode 7"},
		{"animations.0.channels.0.target.node", `9`, `animation 0 "reach": channel 0: there is no node 9`},
		{"animations.0.channels.0.sampler", `9`, "there is no sampler 9"},
	} {
		_, err := asset.LoadBytes(arm().set(c.path, c.value).text())
		fails(t, err, c.want)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for _, data := range [][]byte{arm().glb(), arm().text()} {
		for size := 4; size < len(data); size++ {
			_, err := asset.LoadBytes(data[:size])
			fails(t, err, "cut short")
		}
	}
}

func TestOtherKindsAreNamed(t *testing.T) {
	for start, want := range map[string]string{
		"; FBX 6.1.0 project file":                 "FBX 6.1",
		"\xEF\xBB\xBF\n<html lang=en>":             "web page",
		"<?xml version=\"1.0\"?>\n<COLLADA xmlns>": "COLLADA",
		"PK\x03\x04\x14\x00":                       "ZIP",
		"glTF\x01\x00\x00\x00\x20\x00\x00\x00":     "glTF 1.0",
		" \r\n":                                    "empty",
		"v 0 0 0":                                  `starts with "v 0 0 0"`,
	} {
		_, err := asset.LoadBytes([]byte(start))
		fails(t, err, want)
	}
}
