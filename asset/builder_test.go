package asset_test

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sinew/sinew/asset"
)

// A document is a glTF file that a test builds.
type document struct {
	root   any
	buffer []byte
}

type object = map[string]any

const (
	attributes = "meshes.0.primitives.0.attributes."
	primitive  = "meshes.0.primitives.0."
	sampler    = "animations.0.samplers.0."
)

// arm returns a triangle on two joints, with a clip that moves the second from x = 0 to 1 in 2 s.
func arm() *document {
	d := &document{}
	d.set("", `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 2]}],
		"nodes": [{"name": "root", "children": [1]}, {"name": "elbow"}, {"name": "arm", "mesh": 0, "skin": 0}],
		"skins": [{"joints": [0, 1]}], "meshes": [{"name": "sleeve", "primitives": [{"attributes": {}}]}],
		"animations": [{"name": "reach", "samplers": [{}], "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}],
		"accessors": [], "bufferViews": []}`)
	d.set(attributes+"POSITION", d.accessor("VEC3", []float32{0, 0, 0, 1, 0, 0, 0, 1, 0}))
	d.set(attributes+"JOINTS_0", d.accessor("VEC4", []uint8{0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}))
	d.set(attributes+"WEIGHTS_0", d.accessor("VEC4", []float32{1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}))
	d.set(sampler+"input", d.accessor("SCALAR", []float32{0, 2}))
	d.set(sampler+"output", d.accessor("VEC3", []float32{0, 0, 0, 1, 0, 0}))
	return d
}

// set puts a value, or JSON given as a string, at a dotted path. An index one past a list's end appends.
func (d *document) set(path string, value any) *document {
	if text, ok := value.(string); ok {
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			panic(err)
		}
	}
	d.root = put(d.root, strings.FieldsFunc(path, func(r rune) bool { return r == '.' }), value)
	return d
}

func put(into any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	if index, err := strconv.Atoi(path[0]); err == nil {
		list, _ := into.([]any)
		if index == len(list) {
			list = append(list, nil)
		}
		list[index] = put(list[index], path[1:], value)
		return list
	}
	entries, ok := into.(object)
	if !ok {
		entries = object{}
	}
	entries[path[0]] = put(entries[path[0]], path[1:], value)
	return entries
}

func (d *document) add(list string, entry object) int {
	index := len(d.root.(object)[list].([]any))
	d.set(list+"."+strconv.Itoa(index), entry)
	return index
}

func (d *document) view(values any) int {
	start := len(d.buffer)
	d.buffer, _ = binary.Append(d.buffer, binary.LittleEndian, values)
	return d.add("bufferViews", object{"buffer": 0, "byteOffset": start, "byteLength": len(d.buffer) - start})
}

func (d *document) accessor(kind string, values any) int {
	component := map[string][2]int{
		"[]int8": {5120, 1}, "[]uint8": {5121, 1}, "[]int16": {5122, 2}, "[]uint16": {5123, 2}, "[]uint32": {5125, 4}, "[]float32": {5126, 4},
	}[fmt.Sprintf("%T", values)]
	width := map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}[kind]
	count := binary.Size(values) / component[1] / width
	return d.add("accessors", object{"bufferView": d.view(values), "componentType": component[0], "type": kind, "count": count})
}

func (d *document) marshal(buffer object) []byte {
	buffer["byteLength"] = len(d.buffer)
	text, err := json.MarshalIndent(d.set("buffers.0", buffer).root, "", " ")
	if err != nil {
		panic(err)
	}
	return text
}

// withURI returns the JSON of a document whose buffer is elsewhere.
func (d *document) withURI(uri string) []byte { return d.marshal(object{"uri": uri}) }

func (d *document) text() []byte {
	return d.withURI("data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(d.buffer))
}

func (d *document) glb() []byte { return glb(d.marshal(object{}), d.buffer) }

func glb(text, buffer []byte) []byte {
	size := func(n int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }
	return slices.Concat([]byte("glTF"), size(2), size(28+len(text)+len(buffer)),
		size(len(text)), []byte("JSON"), text, size(len(buffer)), []byte("BIN\x00"), buffer)
}

// open returns a file that must load with one warning for each of the given parts, and no others.
func open(t *testing.T, data []byte, warnings ...string) *asset.File {
	t.Helper()
	file, err := asset.OpenBytes(data)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(file.Warnings, warnings, strings.Contains) {
		t.Errorf("got the warnings %q, want %q", file.Warnings, warnings)
	}
	return file
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-5), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}
