package asset_test

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// A record is one of an FBX file's, whose values are numbers, strings, titles, bytes and slices of numbers.
type record struct {
	name     string
	values   []any
	children []*record
}

// A title is an object's kind and name.
type title [2]string

// floatBits are floats that text prints as the integers with their bits.
type floatBits []float32

func (r *record) add(name string, values ...any) *record {
	r.children = append(r.children, &record{name: name, values: values})
	return r.children[len(r.children)-1]
}

// with adds a child, and returns the parent.
func (r *record) with(name string, values ...any) *record {
	r.add(name, values...)
	return r
}

func (r *record) child(name string) *record {
	if found := slices.IndexFunc(r.children, func(c *record) bool { return c.name == name }); found >= 0 {
		return r.children[found]
	}
	return r.add(name)
}

// set gives an object a property.
func (r *record) set(name string, values ...any) *record {
	r.child("Properties70").add("P", append([]any{name, "", "", ""}, values...)...)
	return r
}

// A scene is an FBX file in the making: in metres, with Y up, at 10 frames a second.
type scene struct {
	record
	settings *record
}

const second = 46186158000

func newScene() *scene {
	s := &scene{}
	s.add("FBXHeaderExtension").with("FBXVersion", 7400)
	s.settings = s.add("GlobalSettings").set("UnitScaleFactor", 100.0).set("TimeMode", 14).set("CustomFrameRate", 10.0)
	s.with("Definitions").with("Objects").with("Connections")
	return s
}

// object adds an object, connected to another or, for nil, to the scene's root.
func (s *scene) object(kind, name, class string, to *record, property ...any) *record {
	objects := s.child("Objects")
	o := objects.add(kind, int64(5e12)+int64(len(objects.children)), title{kind, name}, class)
	s.connect(o, to, property...)
	return o
}

func (s *scene) connect(from, to *record, property ...any) {
	values := []any{[]string{"OO", "OP"}[len(property)], from.values[0], int64(0)}
	if to != nil {
		values[2] = to.values[0]
	}
	s.child("Connections").add("C", append(values, property...)...)
}

func (s *scene) node(name string, parent *record, x, y, z float64) *record {
	return s.object("Model", name, "LimbNode", parent).set("Lcl Translation", x, y, z)
}

// mesh gives a node a geometry. With no polygons, all the points make one.
func (s *scene) mesh(node *record, points []float64, polygons ...[]int32) *record {
	var corners []int32
	for i := 0; polygons == nil && i < len(points)/3; i++ {
		corners = append(corners, int32(i))
	}
	if polygons == nil {
		polygons, corners = [][]int32{corners}, nil
	}
	for _, polygon := range polygons {
		corners = append(corners, polygon...)
		corners[len(corners)-1] = ^corners[len(corners)-1]
	}
	return s.object("Geometry", "", "Mesh", node).with("Vertices", points).with("PolygonVertexIndex", corners)
}

// cluster weights some points to a bone that was bound at a height.
func (s *scene) cluster(skin, bone *record, height float64, points []int32, weights []float64) {
	lifted := func(y float64) []float64 { return []float64{0: 1, 5: 1, 10: 1, 13: y, 15: 1} }
	c := s.object("Deformer", "", "Cluster", skin).with("Indexes", points).with("Weights", weights)
	s.connect(bone, c)
	c.with("Transform", lifted(-height)).with("TransformLink", lifted(height))
}

// take adds a take, and returns its base layer and its stack.
func (s *scene) take(name string, from, to float64) (layer, stack *record) {
	stack = s.object("AnimationStack", name, "", nil).set("LocalStart", int64(from*second)).set("LocalStop", int64(to*second))
	return s.object("AnimationLayer", "", "", stack), stack
}

// A key's data are its slope, the next key's, and their weights.
type key struct {
	time, value float64
	flags       int32
	data        [4]float32
}

const (
	constant, constantNext, linear = 0x2, 0x102, 0x4
	cubicUser, cubicAuto, cubicTCB = 0x408, 0x108, 0x208
)

// keys pairs up times and values.
func keys(flags int32, numbers ...float64) (all []key) {
	for pair := range slices.Chunk(numbers, 2) {
		all = append(all, key{time: pair[0], value: pair[1], flags: flags})
	}
	return all
}

// animate gives a property a curve for each of its first components. It returns the last.
func (s *scene) animate(layer, target *record, property string, curves ...[]key) (curve *record) {
	group := s.object("AnimationCurveNode", "", "", layer)
	s.connect(group, target, property)
	for axis, all := range curves {
		var times []int64
		var values []float32
		var flags, counts []int32
		var data floatBits
		for i, k := range all {
			times, values = append(times, int64(math.Round(k.time*second))), append(values, float32(k.value))
			if i == 0 || k.flags != all[i-1].flags || k.data != all[i-1].data {
				flags, counts, data = append(flags, k.flags), append(counts, 0), append(data, k.data[:]...)
			}
			counts[len(counts)-1]++
		}
		if all != nil {
			curve = s.object("AnimationCurve", "", "", group, "d|"+"XYZ"[axis:axis+1])
			curve.with("KeyTime", times).with("KeyValueFloat", values).with("KeyAttrFlags", flags).with("KeyAttrDataFloat", data).with("KeyAttrRefCount", counts)
		}
	}
	return curve
}

func (s *scene) text() []byte {
	return appendText([]byte("; FBX 7.4.0 project file\n"), s.children, "")
}

func appendText(text []byte, records []*record, indent string) []byte {
	for _, r := range records {
		var values []string
		for _, value := range r.values {
			values = append(values, spell(value, indent))
		}
		text = fmt.Appendf(text, "%s%s: %s", indent, r.name, strings.Join(values, ", "))
		if len(r.children) > 0 {
			text = append(appendText(append(text, " {\n"...), r.children, indent+"\t"), indent+"}"...)
		}
		text = append(text, '\n')
	}
	return text
}

func spell(value any, indent string) string {
	switch v := value.(type) {
	case string:
		return `"` + strings.ReplaceAll(v, `"`, "&quot;") + `"`
	case title:
		return spell(v[0]+"::"+v[1], indent)
	case []byte:
		encoded := base64.StdEncoding.EncodeToString(v)
		return fmt.Sprintf(",\n%q,\n%q", encoded[:10], encoded[10:])
	case floatBits:
		bits := make([]int32, len(v))
		for i := range v {
			bits[i] = int32(math.Float32bits(v[i]))
		}
		return spell(bits, indent)
	}
	if list := reflect.ValueOf(value); list.Kind() == reflect.Slice {
		return fmt.Sprintf("*%d {\n%s\ta: %s\n%[2]s}", list.Len(), indent, strings.ReplaceAll(strings.Trim(fmt.Sprint(value), "[]"), " ", ","))
	}
	return fmt.Sprint(value)
}

func (s *scene) binary() []byte { return s.encode(7400, binary.LittleEndian) }

type encoder struct {
	data       []byte
	order      binary.ByteOrder
	wordSize   int
	compressor *zlib.Writer
}

func (s *scene) encode(version uint32, order binary.ByteOrder) []byte {
	e := &encoder{data: []byte("Kaydara FBX Binary  \x00\x1a\x00"), order: order, wordSize: 4, compressor: zlib.NewWriter(nil)}
	if order == binary.BigEndian {
		e.data[22] = 1
	}
	if version >= 7500 {
		e.wordSize = 8
	}
	e.put(version)
	e.records(s.children)
	return e.data
}

func (e *encoder) put(values ...any) {
	for _, value := range values {
		e.data, _ = binary.Append(e.data, e.order, value)
	}
}

func (e *encoder) records(records []*record) {
	blankHeader := make([]byte, 3*e.wordSize)
	for _, r := range records {
		header := len(e.data)
		e.put(blankHeader, uint8(len(r.name)), []byte(r.name))
		start := len(e.data)
		for _, value := range r.values {
			e.value(value)
		}
		size := len(e.data) - start
		if len(r.children) > 0 {
			e.records(r.children)
		}
		for i, word := range []int{len(e.data), len(r.values), size} {
			if e.wordSize == 4 {
				e.order.PutUint32(e.data[header+4*i:], uint32(word))
			} else {
				e.order.PutUint64(e.data[header+8*i:], uint64(word))
			}
		}
	}
	e.put(blankHeader, uint8(0))
}

// value compresses the arrays that exporters do: all but the smallest.
func (e *encoder) value(value any) {
	kinds := map[string]byte{"int64": 'L', "float64": 'D', "[]int32": 'i', "[]int64": 'l', "[]float32": 'f', "[]float64": 'd'}
	switch v := value.(type) {
	case int:
		e.put(byte('I'), int32(v))
	case int64, float64:
		e.put(kinds[fmt.Sprintf("%T", v)], v)
	case title:
		e.value(v[1] + "\x00\x01" + v[0])
	case string:
		e.put(byte('S'), uint32(len(v)), []byte(v))
	case []byte:
		e.put(byte('R'), uint32(len(v)), v)
	case floatBits:
		e.value([]float32(v))
	default:
		stream, _ := binary.Append(nil, e.order, v)
		encoding := uint32(0)
		if len(stream) > 128 {
			var compressed bytes.Buffer
			e.compressor.Reset(&compressed)
			_, _ = e.compressor.Write(stream)
			_ = e.compressor.Close()
			stream, encoding = compressed.Bytes(), 1
		}
		e.put(kinds[fmt.Sprintf("%T", v)], uint32(reflect.ValueOf(v).Len()), encoding, uint32(len(stream)), stream)
	}
}

// load returns a scene's model, which must be the same from text and from binary.
func (s *scene) load(t *testing.T, warnings ...string) *skeleton.Model {
	t.Helper()
	model := open(t, s.binary(), warnings...).Model
	equal(t, open(t, s.text(), warnings...).Model, model)
	return model
}

// poseAt samples a model's first clip, if it has one.
func poseAt(model *skeleton.Model, time float64) *skeleton.Pose {
	pose := skeleton.NewPose(model, 0)
	var clip *skeleton.Clip
	if len(model.Clips) > 0 {
		clip = model.Clips[0]
	}
	pose.Sample(clip, time)
	return pose
}

func matrixOf(t *testing.T, model *skeleton.Model, name string, time float64) mgl32.Mat4 {
	t.Helper()
	joint, err := model.Skeleton.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return poseAt(model, time).Matrices[joint]
}

func verticesOf(model *skeleton.Model, mesh int, time float64) []mgl32.Vec3 {
	var vertices skeleton.Vertices
	poseAt(model, time).Skin(&vertices, model.Meshes[mesh], 0)
	return vertices.Positions
}

var triangle = []float64{0, 0, 0, 1, 0, 0, 0, 2, 0}

// limb uses most of the format: two bones, and a skinned and textured triangle with a blend shape, in a take from Mixamo.
func limb() *scene {
	s := newScene()
	root := s.node("rig:Root", nil, 0, 0, 0)
	elbow := s.node("rig:Élbow", root, 0, 1, 0).set("InheritType", 2).set("RotationPivot", 0.0, 0.5, 0.0)
	skin := s.node("Skin", nil, 0, 0, 0)
	geometry := s.mesh(skin, triangle)
	geometry.add("LayerElementNormal").with("MappingInformationType", "AllSame").with("Normals", []float64{0, 0, 1})
	geometry.add("LayerElementUV").with("MappingInformationType", "ByPolygonVertex").with("ReferenceInformationType", "IndexToDirect").
		with("UV", []float64{0, 0, 1, 0.25}).with("UVIndex", []int32{0, 1, 1})
	texture := s.object("Texture", "", "", s.object("Material", "paint", "", skin), "DiffuseColor").with("FileName", `C:\art\paint.png`)
	s.object("Video", "", "Clip", texture).with("Content", pngImage(1))
	deformer := s.object("Deformer", "", "Skin", geometry)
	s.cluster(deformer, root, 0, []int32{0, 1}, []float64{1, 1})
	s.cluster(deformer, elbow, 1, []int32{2}, []float64{1})
	channel := s.object("Deformer", "flex", "BlendShapeChannel", s.object("Deformer", "", "BlendShape", geometry)).with("FullWeights", []float64{100})
	s.object("Geometry", "", "Shape", channel).with("Indexes", []int32{1}).with("Vertices", []float64{1, 0, 0})
	s.take("Take 001", 0, 3)
	layer, _ := s.take("mixamo.com", 0, 1)
	s.animate(layer, elbow, "Lcl Rotation", nil, nil, keys(cubicAuto, 0, 0, 1, 90))
	s.animate(layer, root, "Lcl Scaling", keys(constant, 0, 1, 0.5, 2))
	s.animate(layer, channel, "DeformPercent", keys(linear, 0, 0, 1, 100))
	return s
}
