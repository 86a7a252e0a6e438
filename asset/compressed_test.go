package asset_test

import (
	"encoding/base64"
	"testing"

	"github.com/sinew/sinew/asset"
)

// The arm's positions from meshoptimizer's encoder, and its positions and joints from Draco's.
const (
	meshoptStream = "oAAAATwAAAD//wE8AAAAfn0AAAEMAAAA/wEMAAAAfgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=="
	dracoStream   = "RFJBQ08CAgEAAAABAwEAAQIBAgAJAwAABAIEAAECAQABAQADA60qVRUDoHqBiAEAAAAA/wAAAAABAQACAwFAAQAQAAAAAAABAAAAAAAAAAAAAAAAAAAAAACAPwg="
)

func meshoptArm(extension string) *document {
	d := arm()
	stream, _ := base64.StdEncoding.DecodeString(meshoptStream)
	d.set("extensionsRequired", []any{extension}).set("bufferViews.0", object{"buffer": 1, "byteLength": 36})
	d.set("bufferViews.0.extensions."+extension, object{
		"buffer": 0, "byteOffset": len(d.buffer), "byteLength": len(stream), "byteStride": 12, "count": 3, "mode": "ATTRIBUTES",
	})
	d.buffer = append(d.buffer, stream...)
	return d.set("buffers", `[{}, {"byteLength": 36, "uri": "not-shipped.bin"}]`).set("buffers.1.extensions."+extension+".fallback", true)
}

// dracoArm's accessors have a count and a type that are not the Draco mesh's, as real files' do.
func dracoArm() *document {
	d := arm().set("extensionsRequired", `["KHR_draco_mesh_compression"]`)
	stream, _ := base64.StdEncoding.DecodeString(dracoStream)
	d.set("accessors.0", `{"type": "VEC3", "componentType": 5126, "count": 2}`).set("accessors.1", `{"type": "VEC4", "componentType": 5123, "count": 2}`)
	return d.set(primitive+"extensions.KHR_draco_mesh_compression", object{"bufferView": d.view(stream), "attributes": object{"POSITION": 0, "JOINTS_0": 1}})
}

func TestCompressedGivesThePlainModel(t *testing.T) {
	want := open(t, arm().glb()).Model
	for _, d := range []*document{meshoptArm("EXT_meshopt_compression"), meshoptArm("KHR_meshopt_compression"), dracoArm()} {
		equal(t, open(t, d.glb()).Model, want)
	}
	_, err := asset.LoadBytes(dracoArm().glb(), asset.WithLimits(asset.Limits{Vertices: 2}))
	fails(t, err, "Limits.Vertices")
}
