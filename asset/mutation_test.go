package asset_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"testing"
)

// seeds are small documents that between them use nearly every part of the format.
func seeds() []*document {
	d := textured(pngImage(1)).set("nodes.0.matrix", `[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]`).set("nodes.1.rotation", `[0, 0, 0, 1]`)
	d.set("skins.0.inverseBindMatrices", d.accessor("MAT4", []float32{0: 1, 5: 1, 10: 1, 15: 1, 16: 1, 21: 1, 26: 1, 31: 1}))
	d.set(primitive+"indices", d.accessor("SCALAR", []uint8{0, 1, 2})).set(primitive+"mode", 5).set("bufferViews.0.byteStride", 12)
	d.set(attributes+"NORMAL", 0).set(attributes+"COLOR_0", 0).set(attributes+"TANGENT", 2)
	d.set(attributes+"TEXCOORD_0", d.accessor("VEC2", make([]float32, 6))).set(baseTexture+"extensions.KHR_texture_transform.scale", `[2, 2]`)
	d.set(primitive+"targets", `[{"POSITION": 0, "NORMAL": 0, "TANGENT": 0}]`).set("meshes.0.weights", `[0.5]`)
	d.set("accessors.4.sparse", `{"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0}}`)
	d.set("animations.0.samplers.1", object{"input": 3, "output": d.accessor("SCALAR", []float32{0, 0, 1, 1, 1, 0}), "interpolation": "CUBICSPLINE"})
	d.set("animations.0.samplers.2", object{"input": 3, "output": d.accessor("VEC4", []float32{0, 0, 0, 1, 0, 1, 0, 0})})
	d.set("animations.0.channels.1", `{"sampler": 1, "target": {"node": 2, "path": "weights"}}`)
	d.set("animations.0.channels.2", `{"sampler": 2, "target": {"node": 0, "path": "rotation"}}`)
	d.set("animations.0.channels.3", `{"sampler": 0, "target": {"node": 0, "path": "scale"}}`)
	d.set("animations.0.extras.events", `[{"name": "step", "time": 1}]`)
	return []*document{d, meshoptArm("EXT_meshopt_compression"), dracoArm()}
}

var number = regexp.MustCompile(`[:,\[](\d+(\.\d+)?)`)

// A fuzzer's random bytes are seldom still JSON, so this tries the awkward values in every place.
func TestEveryNumberMayBeAnything(t *testing.T) {
	for _, d := range seeds() {
		open(t, d.glb())
		text, _ := json.Marshal(d.root)
		for _, at := range number.FindAllSubmatchIndex(text, -1) {
			for _, value := range []string{"null", "-2", "0", "1", "2", "3", "5", "1e-40", "2147483647", "3e38"} {
				exercise(t, glb(slices.Concat(text[:at[2]], []byte(value), text[at[3]:]), d.buffer))
			}
		}
		for at := range len(d.buffer) - 3 {
			for _, value := range []float32{nan, -1, 1e-40, math.MaxFloat32, -math.MaxFloat32} {
				buffer := slices.Clone(d.buffer)
				binary.LittleEndian.PutUint32(buffer[at:], math.Float32bits(value))
				exercise(t, glb(text, buffer))
			}
		}
	}
}

func TestEveryNumberOfAVRMMayBeAnything(t *testing.T) {
	for _, d := range riggedSeeds() {
		open(t, d.glb())
		for _, key := range []string{"extensions", "nodes"} {
			text, _ := json.Marshal(d.root)
			part, _ := json.Marshal(d.root.(object)[key])
			start := bytes.Index(text, part)
			for _, at := range number.FindAllSubmatchIndex(part, -1) {
				for _, value := range []string{"null", "-2", "0", "2", "3e38"} {
					exerciseAndSave(t, glb(slices.Concat(text[:start+at[2]], []byte(value), text[start+at[3]:]), d.buffer))
				}
			}
		}
	}
}
