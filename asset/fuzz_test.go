package asset_test

import (
	"encoding/base64"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/skeleton"
)

// small keeps each run quick, so that a slow one is a finding.
var small = asset.WithLimits(asset.Limits{DecodedBytes: 4 << 20, Joints: 64, Keys: 1 << 12, Vertices: 1 << 12, ImageSize: 256})

func exercise(t *testing.T, data []byte) {
	t.Helper()
	if model, err := asset.LoadBytes(data, small); err == nil {
		corpus.Exercise(t, model)
	}
}

// exerciseAndSave also requires that what is written can be read again.
func exerciseAndSave(t *testing.T, data []byte) {
	t.Helper()
	file, err := asset.OpenBytes(data, small)
	if err != nil {
		return
	}
	corpus.Exercise(t, file.Model)
	path := filepath.Join(t.TempDir(), "out.glb")
	for _, compression := range []asset.Compression{asset.NoCompression, asset.MeshoptCompression} {
		if _, err := file.SaveWith(path, file.Model, asset.SaveOptions{Compression: compression}); err != nil {
			continue
		}
		if _, err := asset.Load(path); err != nil {
			t.Fatalf("with compression %d: %v", compression, err)
		}
	}
}

// riggedSeeds have every part of each version of VRM, and of a VRM animation.
func riggedSeeds() (all []*document) {
	for _, extensions := range []string{
		`{"VRM": {"humanoid": {"humanBones": [{"bone": "head", "node": 0}, {"bone": "leftEye", "node": 1}]},
			"firstPerson": {"firstPersonBoneOffset": {"y": 1}, "lookAtVerticalUp": {"xRange": 45, "yRange": 30}},
			"blendShapeMaster": {"blendShapeGroups": [{"presetName": "joy", "binds": [{"mesh": 0, "index": 0, "weight": 50}]}]},
			"materialProperties": [{"shader": "VRM/MToon", "floatProperties": {"_ShadeShift": 0}}],
			"secondaryAnimation": {"boneGroups": [{"bones": [0], "stiffiness": 2, "gravityPower": 2, "center": 2, "colliderGroups": [0]}],
				"colliderGroups": [{"node": 0, "colliders": [{"offset": {"z": 1}, "radius": 1}]}]}}}`,
		`{"VRMC_vrm": {"humanoid": {"humanBones": {"head": {"node": 0}, "leftUpperLeg": {"node": 1}, "rightUpperLeg": {"node": 2}}},
			"lookAt": {"type": "expression", "rangeMapVerticalUp": {"inputMaxValue": 45, "outputScale": 1}},
			"expressions": {"preset": {"lookUp": {"morphTargetBinds": [{"node": 2, "index": 0, "weight": 1}], "overrideBlink": "blend"}}}},
		  "VRMC_springBone": {"colliders": [{"node": 0, "shape": {"capsule": {"tail": [0, 1, 0], "radius": 1}}}], "colliderGroups": [{"colliders": [0]}],
			"springs": [{"joints": [{"node": 0, "stiffness": 2, "dragForce": 1}, {"node": 1}], "center": 2, "colliderGroups": [0]}]}}`,
		`{"VRMC_vrm_animation": {"humanoid": {"humanBones": {"hips": {"node": 0}}}, "expressions": {"preset": {"aa": {"node": 1}}}, "lookAt": {"node": 2}}}`,
	} {
		all = append(all, arm().set("extensions", extensions).set(primitive+"targets", `[{"POSITION": 0}]`).set("nodes.1.translation", `[0, 1, 0]`).
			set("materials", `[{}]`).set(primitive+"material", 0).
			set("nodes.2.extensions", `{"VRMC_node_constraint": {"constraint": {"aim": {"source": 1, "aimAxis": "PositiveX", "weight": 1}}}}`))
	}
	return all
}

// FuzzGLTF varies the JSON and the buffer apart, so that a change in the length of one leaves the GLB whole.
func FuzzGLTF(f *testing.F) {
	for _, d := range append(seeds(), riggedSeeds()...) {
		f.Add(d.marshal(object{}), d.buffer)
	}
	paths, _ := filepath.Glob(filepath.Join(corpus.Testdata(f), "cases", "*", "*.gltf"))
	for _, path := range paths {
		var root object
		data, err := os.ReadFile(path)
		if err != nil || json.Unmarshal(data, &root) != nil {
			f.Fatalf("%s is not JSON: %v", path, err)
		}
		first := root["buffers"].([]any)[0].(object)
		_, encoded, _ := strings.Cut(first["uri"].(string), ",")
		buffer, _ := base64.StdEncoding.DecodeString(encoded)
		delete(first, "uri")
		if text, _ := json.Marshal(root); len(text) < 1<<13 {
			f.Add(text, buffer)
		}
	}
	f.Fuzz(func(t *testing.T, text, buffer []byte) { exerciseAndSave(t, glb(text, buffer)) })
}

// FuzzAnyFile covers the telling of kinds, the GLB container and data URIs.
func FuzzAnyFile(f *testing.F) {
	f.Add(arm().glb())
	f.Add(arm().text())
	f.Fuzz(exercise)
}

func FuzzBVH(f *testing.F) {
	f.Add([]byte(walk))
	f.Add([]byte("root a{offset 0 1,5 0 channels 2 yscale xposition}root{channels 1 zrotation}motion frames 3 frame time 1e-3\n1 2 3\n4 5 6\n7 8 9"))
	f.Fuzz(exerciseAndSave)
}

func FuzzFBX(f *testing.F) {
	layered, curve := slider([]key{{0, 0, cubicUser | 0x3000000, [4]float32{1, 2, 1e-30}}, {1, 1, cubicTCB, [4]float32{}}, {2, 0, constantNext, [4]float32{}}, {3, 2, linear, [4]float32{}}})
	curve.add("Post-Extrapolation").with("Type", int('M'))
	objects := layered.child("Objects").children
	layered.animate(layered.object("AnimationLayer", "", "", objects[0]), objects[2], "Lcl Rotation", keys(cubicAuto, 0, 0, 1, 400))
	concave, texture := painted("DiffuseColor", "a.tga", "TransparentColor", "a.tga")
	concave.object("Video", "", "Clip", texture).with("RelativeFilename", "a.tga").with("Content", redTGA)
	concave.mesh(concave.node("b", nil, 0, 0, 0), []float64{0, 0, 0, 2, 0, 0, 2, 2, 0, 1, 1, 0, 0, 2, 0, 0, 1, 0})
	for _, s := range []*scene{limb(), layered, concave} {
		f.Add(s.text())
		f.Add(s.binary())
	}
	f.Fuzz(exerciseAndSave)
}

// FuzzPoseAndShape covers springs files too.
func FuzzPoseAndShape(f *testing.F) {
	f.Add([]byte(`{"colliders": [{"name": "a", "joint": "root", "shape": "capsule", "tail": [0, 1, 0], "radius": 1}],
		"chains": [{"tree": "root", "tipLength": 1, "maxAngle": 20, "colliders": ["a"]}, {"joints": [{"joint": "arm", "drag": 1}], "tip": [1, 0, 0], "center": "root"}]}`))
	f.Add([]byte(`{"version": 1, "locals": {"0": {"rotation": [0, 0, 1, 1], "scale": [1, 2, 1]}}, "weights": {"arm": [1, 0]}}`))
	f.Add([]byte(`{"morphs": {"smile": 1}, "proportions": {"root/elbow": {"length": 2, "scale": [1, 2, 1]}}, "floating": false}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		model := puppet(t)
		if pose, err := asset.LoadPoseBytes(data, model); err == nil {
			for _, local := range pose.Locals {
				if err := local.Validate(); err != nil {
					t.Fatal(err)
				}
			}
		}
		if springs, err := asset.LoadSpringsBytes(data, model.Skeleton); err == nil {
			if err := springs.Validate(model.Skeleton); err != nil {
				t.Fatal(err)
			}
		}
		if shape, err := asset.LoadShapeBytes(data, model.Skeleton); err == nil {
			if err := skeleton.NewPose(model, 0).SetShape(shape); err != nil {
				t.Fatal(err)
			}
		}
	})
}
