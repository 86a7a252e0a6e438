package gltf

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// The component types.
const (
	int8Type    = 5120
	uint8Type   = 5121
	int16Type   = 5122
	uint16Type  = 5123
	int32Type   = 5124 // Not in the standard, but some exporters use it for indices.
	uint32Type  = 5125
	float32Type = 5126
)

var (
	componentSizes = map[natural]int{int8Type: 1, uint8Type: 1, int16Type: 2, uint16Type: 2, int32Type: 4, uint32Type: 4, float32Type: 4}
	typeWidths     = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}

	// fullScales are the values that a normalised integer has at 1.
	fullScales = map[natural]float32{
		int8Type: math.MaxInt8, uint8Type: math.MaxUint8, int16Type: math.MaxInt16, uint16Type: math.MaxUint16,
		int32Type: math.MaxInt32, uint32Type: math.MaxUint32,
	}
)

type number interface{ float32 | uint32 }

// count returns how many elements an accessor has.
func (r *reader) count(at ref) (int, error) {
	a, err := item(r.doc.Accessors, at, "accessor")
	if err != nil {
		return 0, err
	}
	return int(a.Count), nil
}

// width returns how many numbers make one of an accessor's elements, or 0 if that is unknown.
func (r *reader) width(at ref) int {
	if !at.set() || at.index() >= len(r.doc.Accessors) {
		return 0
	}
	return typeWidths[r.doc.Accessors[at.index()].Type]
}

// integers returns an accessor's numbers as indices. Its type must be one of types.
func (r *reader) integers(at ref, types ...string) ([]uint32, error) {
	return numbers[uint32](r, at, types)
}

// floats returns an accessor's numbers. Its type must be one of types.
func (r *reader) floats(at ref, types ...string) ([]float32, error) {
	values, err := numbers[float32](r, at, types)
	if err == nil && r.doc.Accessors[at.index()].Normalized {
		r.normalise(at, values)
	}
	return values, err
}

// fractions is like floats, for data whose integers mean nothing unless they are normalised.
func (r *reader) fractions(at ref, types ...string) ([]float32, error) {
	values, err := numbers[float32](r, at, types)
	if err == nil {
		r.normalise(at, values)
	}
	return values, err
}

func (r *reader) normalise(at ref, values []float32) {
	if full, ok := fullScales[r.doc.Accessors[at.index()].ComponentType]; ok {
		for i, value := range values {
			values[i] = max(value/full, -1)
		}
	}
}

func numbers[N number](r *reader, at ref, types []string) ([]N, error) {
	a, err := item(r.doc.Accessors, at, "accessor")
	if err != nil {
		return nil, err
	}
	if !slices.Contains(types, a.Type) {
		return nil, fmt.Errorf("accessor %d: its type is %.20q, but must be %s", at.index(), a.Type, types[0])
	}
	values, err := dense[N](r, a.location, int(a.Count), typeWidths[a.Type])
	if err == nil && a.Sparse != nil {
		err = substitute(r, a, values)
	}
	if err != nil {
		return nil, fmt.Errorf("accessor %d: %w", at.index(), err)
	}
	return values, nil
}

// dense returns count elements of width numbers. With no buffer view they are zeros.
func dense[N number](r *reader, at location, count, width int) ([]N, error) {
	size, ok := componentSizes[at.ComponentType]
	if !ok {
		return nil, fmt.Errorf("its component type %d is unknown", at.ComponentType)
	}
	data, stride := at.decoded, width*size
	if at.BufferView.set() && count > 0 {
		var err error
		if data, stride, err = r.view(at.BufferView); err != nil {
			return nil, err
		}
		if stride == 0 {
			stride = width * size
		}
		if stride < width*size {
			return nil, fmt.Errorf("its elements have %d bytes, but buffer view %d has a stride of %d", width*size, at.BufferView.index(), stride)
		}
		if end := int64(at.ByteOffset) + int64(count-1)*int64(stride) + int64(width*size); end > int64(len(data)) {
			return nil, fmt.Errorf("its elements run past the %d bytes of buffer view %d", len(data), at.BufferView.index())
		}
		data = data[at.ByteOffset:]
	}
	if err := r.Reserve(count, 4*width); err != nil {
		return nil, err
	}
	values := make([]N, count*width)
	switch {
	case data == nil:
	case stride == width*size:
		convert(values, data, at.ComponentType)
	default:
		for i := range count {
			convert(values[i*width:][:width], data[i*stride:], at.ComponentType)
		}
	}
	return values, nil
}

func convert[N number](dst []N, src []byte, componentType natural) {
	for i := range dst {
		switch componentType {
		case float32Type:
			dst[i] = N(math.Float32frombits(binary.LittleEndian.Uint32(src[4*i:])))
		case int8Type:
			dst[i] = N(int8(src[i]))
		case uint8Type:
			dst[i] = N(src[i])
		case int16Type:
			dst[i] = N(int16(binary.LittleEndian.Uint16(src[2*i:])))
		case uint16Type:
			dst[i] = N(binary.LittleEndian.Uint16(src[2*i:]))
		case int32Type:
			dst[i] = N(int32(binary.LittleEndian.Uint32(src[4*i:])))
		case uint32Type:
			dst[i] = N(binary.LittleEndian.Uint32(src[4*i:]))
		}
	}
}

// substitute puts a sparse accessor's own elements in their places.
func substitute[N number](r *reader, a *accessor, values []N) error {
	width, count := typeWidths[a.Type], int(a.Sparse.Count)
	if a.Sparse.Count > a.Count {
		return fmt.Errorf("it has %d sparse elements, but only %d in all", count, a.Count)
	}
	places, err := dense[uint32](r, a.Sparse.Indices, count, 1)
	if err != nil {
		return fmt.Errorf("its sparse indices: %w", err)
	}
	at := a.Sparse.Values
	at.ComponentType = a.ComponentType
	elements, err := dense[N](r, at, count, width)
	if err != nil {
		return fmt.Errorf("its sparse values: %w", err)
	}
	for i, place := range places {
		if place >= uint32(a.Count) {
			return fmt.Errorf("sparse index %d is past its %d elements", place, a.Count)
		}
		copy(values[int(place)*width:], elements[i*width:][:width])
	}
	return nil
}

// vectors groups numbers, width at a time. What a vector has beyond them is 1, as a colour's alpha is.
func vectors[V mgl32.Vec2 | mgl32.Vec3 | mgl32.Vec4 | mgl32.Mat4](values []float32, width int) []V {
	if len(values) == 0 {
		return nil
	}
	grouped := make([]V, len(values)/width)
	for i := range grouped {
		for c := range len(grouped[i]) {
			if grouped[i][c] = 1; c < width {
				grouped[i][c] = values[i*width+c]
			}
		}
	}
	return grouped
}

// firstNonFinite returns the index of the first NaN or infinity, or -1.
func firstNonFinite(values []float32) int { return slices.IndexFunc(values, nonFinite) }

func nonFinite(value float32) bool { return value-value != 0 }
