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

// FuzzGLTF varies the JSON and the buffer apart, so that a change in the length of one leaves the GLB whole.
func FuzzGLTF(f *testing.F) {
	for _, d := range seeds() {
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
	f.Fuzz(func(t *testing.T, text, buffer []byte) { exercise(t, glb(text, buffer)) })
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
	f.Fuzz(exercise)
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
	f.Fuzz(exercise)
}

func FuzzPoseAndShape(f *testing.F) {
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
		if shape, err := asset.LoadShapeBytes(data, model.Skeleton); err == nil {
			if err := skeleton.NewPose(model, 0).SetShape(shape); err != nil {
				t.Fatal(err)
			}
		}
	})
}
