package fbx

import (
	"bytes"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinew/sinew/asset/internal/fbx/record"
	"github.com/sinew/sinew/asset/internal/intake"
)

// An attribute is one of a geometry's layer elements. One that the geometry lacks has no values.
type attribute[V any] struct {
	values  []V
	indices []int32 // Nil where the values are used directly.
	mapping int
}

// What an attribute has one entry for.
const (
	byCorner = iota
	byPoint
	byPolygon
	allSame
)

var mappings = map[string]int{
	"ByPolygonVertex": byCorner, "ByVertice": byPoint, "ByVertex": byPoint, "ByControlPoint": byPoint, "ByPolygon": byPolygon, "AllSame": allSame,
}

// at gives zero where there is no entry. Exporters write the index -1 for a corner that has no UV.
func (a *attribute[V]) at(c corner) (value V) {
	i := [...]int{byCorner: c.index, byPoint: c.point, byPolygon: c.polygon, allSame: 0}[a.mapping]
	if a.indices != nil {
		if i >= len(a.indices) {
			return value
		}
		i = int(a.indices[i])
	}
	if i < 0 || i >= len(a.values) {
		return value
	}
	return a.values[i]
}

// readAttribute reads a layer element whose values each have some numbers, in which NaN counts as 0.
func readAttribute[V any](layer record.Record, valuesName, indicesName string, width int, convert func([]float64) V) (a attribute[V]) {
	var known bool
	a.mapping, known = mappings[string(layer.Child("MappingInformationType").Bytes())]
	if !known {
		return a
	}
	numbers := record.Array[float64](layer.Child(valuesName))
	if len(numbers) < width {
		return a
	}
	for i, number := range numbers {
		if !finite(number) {
			numbers[i] = 0
		}
	}
	a.values = make([]V, len(numbers)/width)
	for i := range a.values {
		a.values[i] = convert(numbers[i*width:])
	}
	if bytes.HasPrefix(layer.Child("ReferenceInformationType").Bytes(), []byte("Index")) {
		a.indices = record.Array[int32](layer.Child(indicesName))
	}
	return a
}

func readNormals(geometry *object, turn mgl64.Mat3) attribute[mgl32.Vec3] {
	return readAttribute(geometry.Child("LayerElementNormal"), "Normals", "NormalsIndex", 3, func(numbers []float64) mgl32.Vec3 {
		normal := turn.Mul3x1(mgl64.Vec3(numbers))
		if size := normal.Len(); size > 1e-30 {
			return narrow(normal.Mul(1 / size))
		}
		return mgl32.Vec3{}
	})
}

// readColors returns linear colours, or none if they are all white.
func readColors(geometry *object) attribute[mgl32.Vec4] {
	linear := func(level float64) float32 {
		if level <= 0.04045 {
			return float32(max(level, 0) / 12.92)
		}
		return float32(math.Pow((min(level, 1)+0.055)/1.055, 2.4))
	}
	colors := readAttribute(geometry.Child("LayerElementColor"), "Colors", "ColorIndex", 4, func(c []float64) mgl32.Vec4 {
		return mgl32.Vec4{linear(c[0]), linear(c[1]), linear(c[2]), fraction(c[3])}
	})
	if !slices.ContainsFunc(colors.values, func(c mgl32.Vec4) bool { return c != mgl32.Vec4{1, 1, 1, 1} }) {
		return attribute[mgl32.Vec4]{}
	}
	return colors
}

// readMaterialSlots returns indices into the materials of the node, in the order of their connections.
func readMaterialSlots(geometry *object) attribute[int32] {
	return readAttribute(geometry.Child("LayerElementMaterial"), "Materials", "", 1, func(slot []float64) int32 { return int32(slot[0]) })
}

// A uvMapping says how a material's texture finds its coordinates. The zero value takes the first set as it is.
type uvMapping struct {
	set       string
	transform mgl64.Mat3 // All zeros for none.
}

// uvSets are a geometry's sets of UVs, each read when a material first asks for it.
type uvSets struct {
	layers []record.Record
	byName map[string]int
	read   map[int]attribute[mgl32.Vec2]
}

func newUVSets(geometry *object) *uvSets {
	s := &uvSets{byName: map[string]int{}, read: map[int]attribute[mgl32.Vec2]{}}
	for layer := range geometry.Children() {
		if layer.Is("LayerElementUV") {
			s.layers = append(s.layers, layer)
		}
	}
	for i, layer := range slices.Backward(s.layers) {
		s.byName[string(layer.Child("Name").Bytes())] = i
	}
	delete(s.byName, "")
	return s
}

// find returns UVs as glTF has them, with V pointing down. A set that the geometry lacks stands for its first.
func (s *uvSets) find(load *intake.Load, m uvMapping) (attribute[mgl32.Vec2], error) {
	if len(s.layers) == 0 {
		return attribute[mgl32.Vec2]{}, nil
	}
	index := s.byName[m.set]
	uvs, done := s.read[index]
	if !done {
		uvs = readAttribute(s.layers[index], "UV", "UVIndex", 2, func(uv []float64) mgl32.Vec2 { return mgl32.Vec2{float32(uv[0]), float32(1 - uv[1])} })
		s.read[index] = uvs
	}
	if m.transform == (mgl64.Mat3{}) {
		return uvs, nil
	}
	if err := load.Reserve(len(uvs.values), 8); err != nil {
		return uvs, err
	}
	uvs.values = slices.Clone(uvs.values)
	for i, uv := range uvs.values {
		moved := m.transform.Mul3x1(mgl64.Vec3{float64(uv[0]), 1 - float64(uv[1]), 1})
		uvs.values[i] = mgl32.Vec2{float32(moved[0]), float32(1 - moved[1])}
	}
	return uvs, nil
}
