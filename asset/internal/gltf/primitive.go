package gltf

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset/internal/draco"
	"github.com/sinew/sinew/skeleton"
)

// The modes of a primitive. Those before triangles are points and lines.
const (
	trianglesMode = 4
	stripMode     = 5
	fanMode       = 6
)

// A primitiveReader reads the attributes of one primitive. After an error it reads nothing more.
type primitiveReader struct {
	*reader
	source   *primitive
	draco    *draco.Mesh // Nil unless the primitive is compressed.
	place    string      // For warnings.
	vertices int
	err      error
}

func (r *reader) readPrimitive(source *primitive, targets int, place string) (*skeleton.Primitive, error) {
	const primitiveSize, targetSize = 256, 72
	if err := r.Reserve(1, primitiveSize+targets*targetSize); err != nil {
		return nil, err
	}
	p := &skeleton.Primitive{Targets: make([]skeleton.Target, targets)}
	look, err := r.surface(source.Material)
	if err != nil {
		return nil, err
	}
	p.Material = look.material
	position := source.Attributes["POSITION"]
	if !position.set() {
		return p, nil
	}
	pr := &primitiveReader{reader: r, source: source, place: place}
	if pr.draco, err = r.expandDraco(source); err != nil {
		return nil, err
	}
	if pr.vertices, err = r.count(position); err != nil {
		return nil, fmt.Errorf("POSITION: %w", err)
	}
	if err := r.AddVertices(pr.vertices); err != nil {
		return nil, fmt.Errorf("POSITION: accessor %d: %w", position.index(), err)
	}
	p.Positions = vectors[mgl32.Vec3](pr.positions(position, "POSITION"), 3)
	p.Normals = vectors[mgl32.Vec3](pr.shading(source.Attributes, "NORMAL", r.fractions, "VEC3"), 3)
	p.Tangents = vectors[mgl32.Vec4](pr.shading(source.Attributes, "TANGENT", r.fractions, "VEC4"), 4)
	for v, tangent := range p.Tangents {
		if p.Tangents[v][3] = 1; tangent[3] < 0 {
			p.Tangents[v][3] = -1
		}
	}
	p.UVs = vectors[mgl32.Vec2](pr.shading(source.Attributes, look.uvSet, r.floats, "VEC2"), 2)
	look.transformUVs(p.UVs)
	if colors := pr.shading(source.Attributes, "COLOR_0", r.fractions, "VEC4", "VEC3"); len(colors) > 0 {
		p.Colors = vectors[mgl32.Vec4](colors, len(colors)/pr.vertices)
	}
	for i, target := range source.Targets {
		p.Targets[i] = skeleton.Target{
			Positions: vectors[mgl32.Vec3](pr.positions(target["POSITION"], fmt.Sprintf("morph target %d: POSITION", i)), 3),
			Normals:   vectors[mgl32.Vec3](pr.shading(target, "NORMAL", r.fractions, "VEC3"), 3),
			Tangents:  vectors[mgl32.Vec3](pr.shading(target, "TANGENT", r.fractions, "VEC3", "VEC4"), r.width(target["TANGENT"])),
		}
	}
	pr.influences(p)
	p.Indices = pr.triangles()
	return p, pr.err
}

// attribute returns an attribute's numbers for every vertex, or nil if there is none.
func attribute[N number](pr *primitiveReader, at ref, name string, read func(ref, ...string) ([]N, error), types ...string) []N {
	if pr.err != nil || !at.set() {
		return nil
	}
	var values []N
	count, err := pr.count(at)
	if err == nil && count < pr.vertices {
		err = fmt.Errorf("accessor %d has %d elements for %d vertices", at.index(), count, pr.vertices)
	}
	if err == nil {
		values, err = read(at, types...)
	}
	if err != nil {
		pr.err = fmt.Errorf("%s: %w", name, err)
		return nil
	}
	if count > pr.vertices {
		pr.Warnf("%s: %s has %d elements for %d vertices; the rest are ignored", pr.place, name, count, pr.vertices)
	}
	return values[:pr.vertices*pr.width(at)]
}

func (pr *primitiveReader) positions(at ref, name string) []float32 {
	values := attribute(pr, at, name, pr.floats, "VEC3")
	if i := firstNonFinite(values); i >= 0 {
		pr.err = fmt.Errorf("%s: accessor %d: vertex %d is not finite (NaN or infinity)", name, at.index(), i/3)
	}
	return values
}

// shading returns an attribute that moves no vertex. Exporters write NaN in those of degenerate triangles.
func (pr *primitiveReader) shading(attributes map[string]ref, name string, read func(ref, ...string) ([]float32, error), types ...string) []float32 {
	values := attribute(pr, attributes[name], name, read, types...)
	if firstNonFinite(values) >= 0 {
		pr.Warnf("%s: %s has numbers that are not finite, which are read as 0", pr.place, name)
		for i, value := range values {
			if nonFinite(value) {
				values[i] = 0
			}
		}
	}
	return values
}

// triangles returns the primitive's indices as a list of triangles.
func (pr *primitiveReader) triangles() []uint32 {
	mode := natural(trianglesMode)
	if pr.source.Mode != nil {
		mode = *pr.source.Mode
	}
	switch {
	case pr.err != nil:
		return nil
	case mode < trianglesMode:
		pr.Warnf("%s is points or lines, which are animated but not drawn", pr.place)
		return nil
	case mode > fanMode:
		pr.err = fmt.Errorf("its mode %d is unknown", mode)
		return nil
	case pr.draco != nil: // Draco gives a list, whatever the mode.
		if pr.err = pr.Reserve(len(pr.draco.Indices), 4); pr.draco.Points != pr.vertices {
			pr.err = fmt.Errorf("its Draco mesh has %d vertices, and its POSITION %d", pr.draco.Points, pr.vertices)
		}
		return pr.draco.Indices
	}
	indices, err := pr.indices()
	if err == nil && mode != trianglesMode {
		err = pr.Reserve(len(indices), 12)
	}
	if err != nil {
		pr.err = fmt.Errorf("indices: %w", err)
		return nil
	}
	if mode != trianglesMode {
		return unroll(indices, mode)
	}
	if len(indices)%3 != 0 {
		pr.Warnf("%s: its %d indices are not whole triangles; the rest are ignored", pr.place, len(indices))
	}
	return indices[:len(indices)-len(indices)%3]
}

func (pr *primitiveReader) indices() ([]uint32, error) {
	if !pr.source.Indices.set() {
		if err := pr.Reserve(pr.vertices, 4); err != nil {
			return nil, err
		}
		indices := make([]uint32, pr.vertices)
		for i := range indices {
			indices[i] = uint32(i)
		}
		return indices, nil
	}
	indices, err := pr.integers(pr.source.Indices, "SCALAR")
	for _, index := range indices {
		if index >= uint32(pr.vertices) {
			return nil, fmt.Errorf("accessor %d: index %d is past the %d vertices", pr.source.Indices.index(), index, pr.vertices)
		}
	}
	return indices, err
}

// unroll turns a strip or a fan into a list, with each triangle facing the same way.
func unroll(indices []uint32, mode natural) []uint32 {
	list := make([]uint32, 0, 3*max(0, len(indices)-2))
	for i := range len(indices) - 2 {
		if mode == fanMode {
			list = append(list, indices[i+1], indices[i+2], indices[0])
		} else {
			list = append(list, indices[i], indices[i+1+i%2], indices[i+2-i%2])
		}
	}
	return list
}
