package asset_test

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/skeleton"
)

// levelledArm has a second level, node 3, whose triangle is twice as wide, and a third that shows nothing.
func levelledArm() *document {
	d := arm().set("extensionsUsed", `["MSFT_lod"]`).
		set("nodes.2.extensions.MSFT_lod.ids", `[3, 4]`).set("nodes.2.extras.MSFT_screencoverage", `[0.25, 0.01, 0]`).
		set("nodes.3", `{"mesh": 1, "skin": 0}`).set("nodes.4", `{}`).
		set("meshes.1.primitives.0.attributes", `{"JOINTS_0": 1, "WEIGHTS_0": 2}`)
	return d.set("meshes.1.primitives.0.attributes.POSITION", d.accessor("VEC3", []float32{0, 0, 0, 2, 0, 0, 0, 1, 0}))
}

// shown returns a level's vertices at the end of the first clip, if there is one.
func shown(model *skeleton.Model, level int) (positions []mgl32.Vec3) {
	pose := skeleton.NewPose(model.AtLevel(level), 0)
	if len(model.Clips) > 0 {
		pose.Sample(model.Clips[0], model.Clips[0].Duration)
	}
	for _, mesh := range pose.Model().Meshes {
		for p := range mesh.Primitives {
			var v skeleton.Vertices
			pose.Skin(&v, mesh, p)
			positions = append(positions, v.Positions...)
		}
	}
	return positions
}

func TestLevelsOfOtherTools(t *testing.T) {
	rigid := func(d *document) *document {
		return d.set("nodes.2.skin", nil).set("nodes.3.skin", nil).set("nodes.2.translation", `[0, 0, 1]`)
	}
	for name, c := range map[string]struct {
		edit func(*document) *document
		want []mgl32.Vec3
	}{
		"one skin": {func(d *document) *document { return d }, []mgl32.Vec3{{}, {3, 0, 0}, {1, 1, 0}}},
		"joints in another order, and a quantised space": {func(d *document) *document {
			half := mgl32.Scale3D(0.5, 0.5, 0.5)
			return d.set("nodes.3.skin", 1).set("skins.1", object{"joints": []int{1, 0}, "inverseBindMatrices": d.accessor("MAT4", slices.Concat(half[:], half[:]))})
		}, []mgl32.Vec3{{1, 0, 0}, {1, 0, 0}, {0, 0.5, 0}}},
		"rigid, and placed elsewhere": {func(d *document) *document {
			return rigid(d).set("nodes.3.scale", `[2, 2, 2]`)
		}, []mgl32.Vec3{{}, {4, 0, 0}, {0, 2, 0}}},
		"a branch for a branch": {func(d *document) *document {
			return rigid(d).set("scenes.0.nodes", `[0, 5]`).set("nodes.2.extensions", nil).set("nodes.6", `{"children": [3], "translation": [0, 5, 0]}`).
				set("nodes.5", `{"children": [2], "extensions": {"MSFT_lod": {"ids": [6, 4]}}, "extras": {"MSFT_screencoverage": [0.25, 0.01]}}`)
		}, []mgl32.Vec3{{0, 5, 0}, {2, 5, 0}, {0, 6, 0}}},
		"also in the scene": {func(d *document) *document { return d.set("scenes.0.nodes", `[0, 2, 3]`) }, []mgl32.Vec3{{}, {3, 0, 0}, {1, 1, 0}}},
	} {
		t.Run(name, func(t *testing.T) {
			d := c.edit(levelledArm().set("nodes.5", `{}`))
			file := open(t, d.text())
			without := open(t, d.set("extensionsUsed", nil).text()).Model
			equal(t, file.Model.Skeleton, without.Skeleton)
			equal(t, len(file.Model.Meshes), len(without.Meshes))

			moved := open(t, d.set("extensionsUsed", `["MSFT_lod"]`).text()).Model
			moved.Skeleton.Joints[1].Rest.Translation[0] = 0.5 // The clip hides it, but the levels are written again.
			for _, model := range []*skeleton.Model{file.Model, moved} {
				_, again, warnings := resave(t, file, model, "out.glb")
				equal(t, warnings, "")
				for _, got := range []*skeleton.Model{model, again.Model} {
					equal(t, got.Levels, []skeleton.Level{{MinSize: 0.5}, {MinSize: 0.1}, {}})
					equal(t, [][]mgl32.Vec3{shown(got, 0), shown(got, 1), shown(got, 2)}, [][]mgl32.Vec3{shown(without, 0)[:3], c.want, nil})
				}
			}
		})
	}
}

func TestBadLevelsLeaveTheModel(t *testing.T) {
	for want, d := range map[string]*document{
		"there is no node 9":    levelledArm().set("nodes.2.extensions.MSFT_lod.ids", `[3, 9]`),
		"not a list of nodes":   levelledArm().set("nodes.2.extensions.MSFT_lod.ids", `"3"`),
		"only one of it":        levelledArm().set("nodes.3.skin", nil),
		"is not in the skin":    levelledArm().set("nodes.3.skin", 1).set("skins.1.joints", `[0, 4]`),
		"there is no accessor ": levelledArm().set("meshes.1.primitives.0.indices", 99),
	} {
		model := open(t, d.text(), want).Model
		if model.Levels != nil || model.Meshes[0].Levels != nil {
			t.Errorf("%s: levels remain", want)
		}
	}
	model := open(t, levelledArm().set("nodes.2.extras.MSFT_screencoverage", `[0.1, 0.2, 0]`).text(), "not a falling number").Model
	equal(t, model.Levels, []skeleton.Level{{MinSize: 0.25}, {MinSize: 0.125}, {}})
}

func TestLevelsByName(t *testing.T) {
	for _, c := range []struct {
		names [3]string
		want  [][]int // The meshes of each level.
	}{
		{[3]string{"Body_LOD0", "Body_LOD1", "Hat"}, [][]int{{0, 2}, {1, 2}}},
		{[3]string{"Body", "body.lod2.001", "Body LOD1"}, [][]int{{0}, {2}, {1}}},
		{[3]string{"Body_LOD0", "Head_LOD0", "All_LOD3"}, [][]int{{0, 1}, {2}}},
		{[3]string{"Body_LOD0", "Head_LOD0", "Clod1"}, nil},
	} {
		d := arm().set("scenes.0.nodes", `[0, 2, 3, 4]`)
		for i, path := range []string{"nodes.2", "nodes.3", "nodes.4"} {
			d.set(path, object{"name": c.names[i], "mesh": 0, "skin": 0})
		}
		file := open(t, d.text())
		path, again, warnings := resave(t, new(asset.File), file.Model, "out.gltf")
		if readTree(t, path)["extensionsUsed"] != nil || warnings != "" {
			t.Errorf("%v: names alone should be written; the warnings are %q", c.names, warnings)
		}
		for _, model := range []*skeleton.Model{file.Model, again.Model} {
			got := make([][]int, len(model.Levels))
			for l := range got {
				for i, mesh := range model.Meshes {
					if len(mesh.AtLevel(l)) > 0 {
						got[l] = append(got[l], i)
					}
				}
			}
			equal(t, got, c.want)
			equal(t, len(model.Meshes), 3)
		}
	}
}

// strip has four triangles with a morph, a transformed texture and a second set of UVs that is twice the positions.
func strip() *document {
	d := arm()
	var positions, uvs, second, weights []float32
	for v := range 6 {
		x, y := float32(v/2), float32(v%2)
		positions, uvs, second, weights = append(positions, x, y, 0), append(uvs, x/4, y), append(second, 2*x, 2*y), append(weights, 1, 0, 0, 0)
	}
	d.set(attributes+"POSITION", d.accessor("VEC3", positions)).set(primitive+"targets.0.POSITION", d.accessor("VEC3", positions))
	d.set(attributes+"TEXCOORD_0", d.accessor("VEC2", uvs)).set(attributes+"TEXCOORD_1", d.accessor("VEC2", second))
	d.set(attributes+"JOINTS_0", d.accessor("VEC4", make([]uint8, 24))).set(attributes+"WEIGHTS_0", d.accessor("VEC4", weights))
	d.set(primitive+"indices", d.accessor("SCALAR", []uint16{0, 2, 1, 1, 2, 3, 2, 4, 3, 3, 4, 5}))
	d.set("animations.0.samplers.1", object{"input": 3, "output": d.accessor("SCALAR", []float32{0, 1})})
	d.set("animations.0.channels.1", `{"sampler": 1, "target": {"node": 2, "path": "weights"}}`)
	return d.set(primitive+"material", 0).set("textures", `[{}]`).set("scenes", nil).
		set("materials.0.pbrMetallicRoughness.baseColorTexture", `{"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0]}}}`)
}

func TestWrittenLevelsKeepWhatAModelDoesNotHold(t *testing.T) {
	file, err := asset.OpenBytes(strip().text())
	if err != nil {
		t.Fatal(err)
	}
	for _, shares := range [][]float64{{0.9, 0.5}, {0.5}} { // The second takes the first's place.
		model, _, err := bake.AddLevels(file.Model, bake.LevelOptions{Shares: shares})
		if err != nil {
			t.Fatal(err)
		}
		path, again, _ := resave(t, file, model, "out.gltf")
		file = again
		last, tree := len(shares), readTree(t, path)
		equal(t, again.Model.Levels, model.Levels)
		equal(t, shown(again.Model, last), shown(model, last))
		equal(t, again.Model.Meshes[0].AtLevel(last)[0].UVs, model.Meshes[0].AtLevel(last)[0].UVs)
		equal(t, []int{len(again.Model.Meshes), len(tree["nodes"].([]any)), len(tree["meshes"].([]any)), len(tree["materials"].([]any))}, []int{1, 3 + last, 1 + last, 1})
		equal(t, len(firstOf(tree, "animations")["channels"].([]any)), 2+last)

		d := &document{root: tree}
		other, err := asset.LoadBytes(d.set("materials.0.pbrMetallicRoughness.baseColorTexture", `{"index": 0, "texCoord": 1}`).marshal(firstOf(tree, "buffers")))
		if err != nil {
			t.Fatal(err)
		}
		coarse := other.Meshes[0].AtLevel(last)[0]
		equal(t, len(coarse.Positions), 4)
		for v, at := range coarse.Positions {
			equal(t, coarse.UVs[v], at.Vec2().Mul(2))
		}
	}
	path, again, _ := resave(t, file, file.Model.AtLevel(0), "out.gltf")
	if tree := readTree(t, path); again.Model.Levels != nil || tree["extensionsUsed"] != nil || len(tree["meshes"].([]any)) != 1 {
		t.Error("levels that were taken out remain")
	}
}

func TestLevelsFollowANewRestPose(t *testing.T) {
	file := open(t, levelledArm().text())
	pose := skeleton.NewPose(file.Model, 0)
	pose.Locals[1].Translation[2] = 7
	model, err := bake.Static(pose, nil)
	if err != nil {
		t.Fatal(err)
	}
	_, again, _ := resave(t, file, model, "out.glb")
	equal(t, shown(again.Model, 1), []mgl32.Vec3{{}, {2, 0, 7}, {0, 1, 7}})
}
