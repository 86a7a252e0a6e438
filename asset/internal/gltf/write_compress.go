package gltf

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/sinew/sinew/asset/internal/intake"
	"github.com/sinew/sinew/asset/internal/meshopt"
)

// A Compression says whether EXT_meshopt_compression is written.
type Compression int

// The choices of compression.
const (
	Lose       Compression = iota // None, with a warning if the source had it.
	Keep                          // If the source had it. What was there is not rounded again.
	Compress                      // Always, with all numbers rounded that are not yet.
	Decompress                    // None.
)

const (
	meshoptExtension      = "EXT_meshopt_compression"
	quantizationExtension = "KHR_mesh_quantization"
)

// A stream is the content of a buffer view that will be compressed.
type stream struct {
	streamKind
	data []byte // As the filter takes it.
	view int
}

// Accessors share a stream if they are of one kind, since neighbours that are alike compress best.
type streamKind struct {
	role   string
	filter string
	stride int
	target int
}

// A compressor moves every accessor's numbers into streams.
type compressor struct {
	*writer
	now      *reader // Of the accessors and views as they stand.
	streams  map[streamKind]*stream
	placed   map[[sha256.Size]byte]int // The first accessor with some content.
	replaced map[int]int               // For an accessor that is the same as an earlier one, that one.

	unfiltered map[*meshoptView][]byte
}

func (w *writer) compresses() bool {
	return w.compression == Compress || w.compression == Keep && slices.ContainsFunc(w.old.doc.BufferViews, func(v bufferView) bool {
		return v.Extensions.EXT != nil || v.Extensions.KHR != nil
	})
}

// compress is the last change to a document. It keeps the order of vertices, triangles and keys.
func (w *writer) compress() error {
	c := &compressor{writer: w, streams: map[streamKind]*stream{}, placed: map[[sha256.Size]byte]int{}, replaced: map[int]int{}, unfiltered: map[*meshoptView][]byte{}}
	if err := c.readBack(); err != nil {
		return err
	}
	tidy, used := w.watchReferences(), referred(w.root, viewPaths)
	for i, use := range c.uses() {
		if err := c.move(i, use); errors.Is(err, intake.ErrLimit) { // One that cannot be read stays as it is.
			return err
		}
	}
	for _, path := range accessorPaths {
		eachAt(w.root, path, func(at any) any {
			if first, ok := c.replaced[indexOf(at)]; ok {
				return first
			}
			return nil
		})
	}
	for a := range w.count("animations") {
		shareSamplers(entry(w.root, "animations", a))
	}
	// Where an unknown extension keeps the views in their places, those that have been emptied still take no room.
	still := referred(w.root, viewPaths)
	for v := range used {
		if view := entry(w.root, "bufferViews", v); !still[v] {
			clear(view)
			view[contentKey] = make([]byte, 4)
		}
	}
	tidy()
	return nil
}

// readBack makes a reader of the document being written. Its views are filled in as they are needed.
func (c *compressor) readBack() error {
	c.now = newReader(c.Load, &Source{})
	text, err := json.Marshal(object{"accessors": c.root["accessors"], "meshes": c.root["meshes"]})
	if err == nil {
		err = json.Unmarshal(text, &c.now.doc)
	}
	c.now.doc.BufferViews = make([]bufferView, c.count("bufferViews"))
	return err
}

// fetch makes one of the document's views readable. If that was in the source, it returns its entry there.
func (c *compressor) fetch(at ref) (*bufferView, error) {
	if _, err := item(c.now.doc.BufferViews, at, "buffer view"); err != nil {
		return nil, err
	}
	o := entry(c.root, "bufferViews", at.index())
	old, isOld := o[contentKey].(ref)
	if !isOld {
		data, _ := o[contentKey].([]byte)
		c.now.views[at.index()] = &view{data, max(0, indexOf(o["byteStride"]))}
		return nil, nil
	}
	data, stride, err := c.old.view(old)
	c.now.views[at.index()] = &view{data, stride}
	return &c.old.doc.BufferViews[old.index()], err
}

// A piece is one accessor's part of a stream.
type piece struct {
	data   []byte
	stride int
	filter string
	change object // The keys of the accessor that are now different. Nil removes one.
}

func (c *compressor) move(index int, u use) error {
	a, o := &c.now.doc.Accessors[index], entry(c.root, "accessors", index)
	if !a.BufferView.set() && a.Sparse == nil || a.Count == 0 || typeWidths[a.Type] == 0 { // Zeros, or Draco's.
		return nil
	}
	p, err := c.read(index, u)
	if err != nil {
		return err
	}
	for key, value := range p.change {
		if o[key] = value; value == nil {
			delete(o, key)
		}
	}
	for _, key := range []string{"bufferView", "byteOffset", "sparse"} {
		delete(o, key)
	}
	kind := streamKind{u.role, p.filter, p.stride, u.target}
	key := sha256.Sum256(fmt.Append(slices.Clip(p.data), kind, o)) // Maps print in the order of their keys.
	if first, ok := c.placed[key]; ok {
		c.replaced[index], list(c.root, "accessors")[index] = first, deepCopy(entry(c.root, "accessors", first))
		return nil
	}
	c.placed[key] = index
	if u.role != trianglesRole && (p.stride%4 != 0 || u.target == indexTarget) { // The codec for attributes cannot take it.
		o["bufferView"] = c.addView(p.data, u.target, 0)
		return nil
	}
	s := c.streams[kind]
	if s == nil || u.role == trianglesRole { // That codec counts vertices from 0.
		s = &stream{streamKind: kind}
		if u.target == vertexTarget {
			s.view = c.addView(nil, u.target, p.stride)
		} else {
			s.view = c.addView(nil, u.target, 0)
		}
		c.streams[kind], entry(c.root, "bufferViews", s.view)[contentKey] = s, s
	}
	if o["bufferView"] = s.view; len(s.data) > 0 {
		o["byteOffset"] = len(s.data)
	}
	s.data = append(s.data, p.data...)
	return nil
}

// read returns an accessor's numbers as they will be stored.
func (c *compressor) read(index int, u use) (p piece, err error) {
	a, at := &c.now.doc.Accessors[index], refTo(index)
	views := []ref{a.BufferView}
	if a.Sparse != nil {
		views = append(views, a.Sparse.Indices.BufferView, a.Sparse.Values.BufferView)
	}
	var source *bufferView
	for _, view := range slices.DeleteFunc(views, func(view ref) bool { return !view.set() }) {
		if source, err = c.fetch(view); err != nil {
			return p, err
		}
	}
	width, component := typeWidths[a.Type], a.ComponentType
	if u.role == trianglesRole && component == uint8Type {
		component, p.change = uint16Type, object{"componentType": uint16Type}
	}
	if p.stride = width * componentSizes[component]; u.target == vertexTarget {
		p.stride = (p.stride + 3) &^ 3
	}
	if component != float32Type {
		values, err := numbers[uint32](c.now, at, []string{a.Type})
		if err != nil {
			return p, err
		}
		p.data = encodeNumbers(values, component, width, p.stride)
		return c.asItWas(a, source, p), nil
	}
	values, err := numbers[float32](c.now, at, []string{a.Type})
	if err != nil {
		return p, err
	}
	p.data = encodeNumbers(values, component, width, p.stride)
	if p = c.asItWas(a, source, p); p.filter != "" || source != nil && c.compression == Keep || firstNonFinite(values) >= 0 {
		return p, nil
	}
	if rounded, ok := c.quantise(values, a.Type, u, entry(c.root, "accessors", index)["min"] != nil); ok {
		return rounded, nil
	}
	return p, nil
}

// asItWas returns what the source's filter was given for a piece, if it had one. The filter's output is larger, and would not round the same again.
func (c *compressor) asItWas(a *accessor, source *bufferView, p piece) piece {
	if source == nil || a.Sparse != nil {
		return p
	}
	was := cmp.Or(source.Extensions.KHR, source.Extensions.EXT)
	if was == nil || !slices.Contains([]string{octahedralFilter, quaternionFilter, exponentialFilter}, was.Filter) {
		return p
	}
	stride := int(was.ByteStride)
	if was.Filter == exponentialFilter && source.ByteStride == 0 { // It takes each number alone.
		stride = p.stride
	}
	if stride != p.stride || int(a.ByteOffset)%stride != 0 && was.Filter != exponentialFilter || int(source.ByteStride) > stride || a.ByteOffset%4 != 0 {
		return p
	}
	if c.unfiltered[was] == nil {
		plain := *was
		plain.Filter = ""
		c.unfiltered[was], _ = c.old.decompress(&plain) // Only a limit can stop it, which leaves the piece unfiltered.
	}
	if all, end := c.unfiltered[was], int(a.ByteOffset)+len(p.data); end <= len(all) {
		p.data, p.filter = all[a.ByteOffset:end], was.Filter
	}
	return p
}

// shareSamplers makes channels with like samplers name one, and leaves out what is the default. A clip's JSON is often larger than its keys.
func shareSamplers(animation object) {
	sweep, first := watch(animation, "samplers", "channels/*/sampler"), map[string]int{}
	eachAt(animation, "channels/*/sampler", func(at any) any {
		sampler := entry(animation, "samplers", indexOf(at))
		if sampler["interpolation"] == interpolationNames[0] {
			delete(sampler, "interpolation")
		}
		key := fmt.Sprint(sampler)
		if _, ok := first[key]; !ok {
			first[key] = indexOf(at)
		}
		return first[key]
	})
	sweep()
}

// encode returns a stream's bytes, and its part of the extension's object.
func (s *stream) encode() ([]byte, object) {
	o := object{"mode": "ATTRIBUTES", "byteStride": s.stride, "count": len(s.data) / s.stride}
	if s.filter != "" {
		o["filter"] = s.filter
	}
	if s.role != trianglesRole {
		return meshopt.EncodeAttributes(s.data, s.stride), o
	}
	o["mode"] = "TRIANGLES"
	indices := make([]uint32, len(s.data)/s.stride)
	for i := range indices {
		if s.stride == 2 {
			indices[i] = uint32(binary.LittleEndian.Uint16(s.data[2*i:]))
		} else {
			indices[i] = binary.LittleEndian.Uint32(s.data[4*i:])
		}
	}
	return meshopt.EncodeTriangles(indices), o
}

// requireExtension lists an extension as used and as required.
func (w *writer) requireExtension(name string) {
	for _, key := range []string{"extensionsUsed", "extensionsRequired"} {
		if !slices.Contains(list(w.root, key), any(name)) {
			push(w.root, key, name)
		}
	}
}
