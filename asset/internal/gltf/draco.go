package gltf

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sinew/sinew/asset/internal/draco"
	"github.com/sinew/sinew/asset/internal/intake"
)

var dracoTypes = map[draco.DataType]natural{
	draco.Int8: int8Type, draco.Uint8: uint8Type, draco.Int16: int16Type, draco.Uint16: uint16Type,
	draco.Int32: int32Type, draco.Uint32: uint32Type, draco.Float32: float32Type,
}

// expandDraco decodes a primitive's Draco mesh, if it has one, and points the
// primitive's accessors at the result. The mesh's own counts and types win over
// the accessors', which encoders often leave as they were before compression.
func (r *reader) expandDraco(p *primitive) (*draco.Mesh, error) {
	compressed := p.Extensions.Draco
	if compressed == nil {
		return nil, nil
	}
	mesh, err := once(r.dracoMeshes, r.doc.BufferViews, compressed.BufferView, "buffer view", r.decodeDraco)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(compressed.Attributes)) {
		if !p.Attributes[name].set() {
			continue
		}
		a, err := item(r.doc.Accessors, p.Attributes[name], "accessor")
		if err != nil {
			return nil, fmt.Errorf("%.40q: %w", name, err)
		}
		decoded := mesh.Attribute(uint32(compressed.Attributes[name]))
		if decoded == nil || decoded.Components != typeWidths[a.Type] {
			return nil, fmt.Errorf("%.40q: the Draco mesh has no attribute %d of type %.20q", name, compressed.Attributes[name], a.Type)
		}
		a.location, a.Count = location{ComponentType: dracoTypes[decoded.Type], decoded: decoded.Data}, natural(mesh.Points)
	}
	return mesh, nil
}

func (r *reader) decodeDraco(index int, _ *bufferView) (*draco.Mesh, error) {
	stream, _, err := r.view(refTo(index))
	if err != nil {
		return nil, err
	}
	if err := r.Reserve(len(stream), 1); err != nil { // Many views may name the same bytes.
		return nil, err
	}
	bytes := int(min(r.Unreserved(), math.MaxInt))
	mesh, err := draco.Decode(stream, draco.Limits{Points: int(min(r.Limits.Vertices, math.MaxInt)), Faces: bytes / 12, Bytes: bytes})
	if errors.Is(err, draco.ErrLimit) {
		return nil, fmt.Errorf("the Draco mesh is %w (Limits.Vertices or Limits.DecodedBytes): %w", intake.ErrLimit, err)
	} else if err != nil {
		return nil, err
	}
	size := 4 * len(mesh.Indices)
	for _, a := range mesh.Attributes {
		size += len(a.Data)
	}
	return mesh, r.Reserve(size, 1)
}
