package gltf

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset/internal/intake"
)

// The targets of a buffer view.
const (
	noTarget     = 0
	vertexTarget = 34962
	indexTarget  = 34963
)

// contentKey holds a view's bytes, its stream or its index in the source, until the views are packed.
const contentKey = "\x00content"

var meshoptExtensions = []string{meshoptExtension, "KHR_meshopt_compression"}

// A layout is how an accessor's numbers are stored.
type layout struct {
	kind       string
	component  natural
	normalized bool
	target     int
	bounded    bool // It states its least and greatest values.
	sparse     bool // It may leave out its zeros.
}

func (w *writer) addView(data []byte, target, stride int) int {
	view := object{contentKey: data}
	if target != noTarget {
		view["target"] = target
	}
	if stride > 0 {
		view["byteStride"] = stride
	}
	return push(w.root, "bufferViews", view)
}

// addAccessor returns an accessor for one or more elements. Like ones are stored once.
func addAccessor[N number](w *writer, values []N, l layout) int {
	width := typeWidths[l.kind]
	size := width * componentSizes[l.component]
	stride := size
	if l.target == vertexTarget {
		stride = (size + 3) &^ 3
	}
	data := encodeNumbers(values, l.component, width, stride)
	key := sha256.Sum256(fmt.Append(data[:len(data):len(data)], l))
	if index, ok := w.accessors[key]; ok {
		return index
	}
	count := len(values) / width
	a := object{"type": l.kind, "componentType": int(l.component), "count": count}
	if l.normalized {
		a["normalized"] = true
	}
	if l.bounded {
		a["min"], a["max"] = bounds(values, width)
	}
	var places []uint32
	var elements []N
	for i := 0; l.sparse && i < count; i++ {
		if element := values[i*width:][:width]; i == 0 || slices.ContainsFunc(element, func(x N) bool { return x != 0 }) {
			places, elements = append(places, uint32(i)), append(elements, element...)
		}
	}
	switch {
	case l.sparse && 2*len(places) < count:
		a["sparse"] = object{
			"count":   len(places),
			"indices": object{"componentType": uint32Type, "bufferView": w.addView(encodeNumbers(places, uint32Type, 1, 4), noTarget, 0)},
			"values":  object{"bufferView": w.addView(encodeNumbers(elements, l.component, width, size), noTarget, 0)},
		}
	case stride != size:
		a["bufferView"] = w.addView(data, l.target, stride)
	default:
		a["bufferView"] = w.addView(data, l.target, 0)
	}
	w.accessors[key] = push(w.root, "accessors", a)
	return w.accessors[key]
}

func encodeNumbers[N number](values []N, component natural, width, stride int) []byte {
	data, size := make([]byte, len(values)/width*stride), componentSizes[component]
	for i, value := range values {
		at := data[i/width*stride+i%width*size:]
		switch {
		case component == float32Type:
			binary.LittleEndian.PutUint32(at, math.Float32bits(float32(value)))
		case size == 4:
			binary.LittleEndian.PutUint32(at, uint32(int64(value)))
		case size == 2:
			binary.LittleEndian.PutUint16(at, uint16(int64(value)))
		default:
			at[0] = byte(int64(value))
		}
	}
	return data
}

func bounds[N number](values []N, width int) (low, high []float64) {
	low, high = slices.Repeat([]float64{math.Inf(1)}, width), slices.Repeat([]float64{math.Inf(-1)}, width)
	for i, value := range values {
		low[i%width], high[i%width] = min(low[i%width], float64(value)), max(high[i%width], float64(value))
	}
	return low, high
}

func flatten[V mgl32.Vec2 | mgl32.Vec3 | mgl32.Vec4 | mgl32.Mat4](vectors []V) []float32 {
	var zero V
	values := make([]float32, 0, len(vectors)*len(zero))
	for _, v := range vectors {
		for c := range len(v) {
			values = append(values, v[c])
		}
	}
	return values
}

// markViews notes where each of the source's views came from, since they may be renumbered.
func (w *writer) markViews() {
	for i := range w.old.doc.BufferViews {
		entry(w.root, "bufferViews", i)[contentKey] = refTo(i)
	}
}

// packViews returns the one buffer that has data, and points the views at it. Only streams are compressed.
func (w *writer) packViews() (buffer []byte, err error) {
	for i := range list(w.root, "bufferViews") {
		view := entry(w.root, "bufferViews", i)
		data, _ := view[contentKey].([]byte)
		if at, old := view[contentKey].(ref); old {
			if data, _, err = w.old.view(at); errors.Is(err, intake.ErrLimit) {
				return nil, err
			} else if err != nil { // The model does not need it, or it would not have loaded.
				w.Warnf("%v; it is now zeros", err)
				data = make([]byte, 4)
			}
			if err := w.Reserve(len(data), 1); err != nil { // Many views may name the same bytes.
				return nil, err
			}
		}
		place := view
		dropMeshopt(view)
		if s, ok := view[contentKey].(*stream); ok {
			data, place = s.encode()
			child(view, "extensions")[meshoptExtension] = place
			view["buffer"], view["byteOffset"], view["byteLength"] = 1, w.fallbackSize, len(s.data)
			w.fallbackSize += (len(s.data) + 3) &^ 3
		}
		delete(view, contentKey)
		buffer = aligned(buffer, 0)
		place["buffer"], place["byteOffset"], place["byteLength"] = 0, len(buffer), len(data)
		buffer = append(buffer, data...)
	}
	return buffer, nil
}

func dropMeshopt(o object) {
	for _, name := range meshoptExtensions {
		dropChild(o, "extensions", name)
	}
}
