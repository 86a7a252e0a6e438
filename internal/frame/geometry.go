package frame

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// Tile is the number of vertices that are morphed together, and that one workgroup skins.
const Tile = 64

// JointStep multiplies an influence's joint, so that SIMD code can index matrices with no shift.
const JointStep = 8

// Streams are the arrays of a geometry, which have a vector for each vertex.
// All but Base are offsets from Base, and 0 means none.
type Streams struct {
	Base       uint32 // In Meshes. The positions lie here, with u in the fourth number.
	Count      uint32
	Stride     uint32 // Count, rounded up to 4: the length of each array.
	Normals    uint32 // With v in the fourth number. Zeros if the primitive has none.
	Tangents   uint32
	Colors     uint32
	Influences uint32 // For each set, an array of four joints, times JointStep, and one of four weights.
	Sets       uint32
	Tiles      uint32 // For each tile, the offset and count of the Deltas that move it.
	Indices    uint32
	IndexCount uint32
}

// Deltas are the offsets of what one morph target adds to one tile, or 0 where it adds nothing.
type Deltas struct{ Target, Positions, Normals, Tangents uint32 }

// A Geometry is a primitive in Meshes. Every mesh of every rig that has the primitive shares it.
type Geometry struct {
	Streams
	Joints []int // The skin's index for each joint that Influences names.

	boxes []Box // For each of Joints, about the vertices that it moves.
	key   geometryKey
	span  Span
	users int
}

type geometryKey struct {
	primitive *skeleton.Primitive
	skinned   bool
}

func (t *Tables) addGeometry(key geometryKey) (*Geometry, error) {
	g := t.geometries[key]
	if g == nil {
		g = &Geometry{key: key}
		var err error
		if g.span, err = t.Meshes.Store(g.layOut()); err != nil {
			return nil, err
		}
		g.Base, t.geometries[key] = g.span.At, g
	}
	g.users++
	return g, nil
}

func (t *Tables) removeGeometry(g *Geometry) {
	if g.users--; g.users == 0 {
		t.Meshes.Release(g.span)
		delete(t.geometries, g.key)
	}
}

// vectors builds the contents of a span of Meshes.
type vectors [][4]uint32

// add appends an array of zeros and returns its offset.
func (v *vectors) add(size int) uint32 {
	*v = append(*v, make(vectors, size)...)
	return uint32(len(*v) - size)
}

func (v vectors) floats(offset uint32) []mgl32.Vec4 { return Cast[mgl32.Vec4](v[offset:]) }

func (g *Geometry) layOut() vectors {
	p := g.key.primitive
	stride := roundUp(len(p.Positions), 4)
	g.Count, g.Stride, g.IndexCount = uint32(len(p.Positions)), uint32(stride), uint32(len(p.Indices))
	var data vectors
	data.add(stride)
	g.Normals = data.add(stride)
	positions, normals := data.floats(0), data.floats(g.Normals)
	for v, position := range p.Positions {
		positions[v] = position.Vec4(0)
	}
	for v, normal := range p.Normals {
		normals[v] = normal.Vec4(0)
	}
	for v, uv := range p.UVs {
		positions[v][3], normals[v][3] = uv[0], uv[1]
	}
	if len(p.Tangents) > 0 {
		g.Tangents = data.add(stride)
		copy(data.floats(g.Tangents), p.Tangents)
	}
	if len(p.Colors) > 0 {
		g.Colors = data.add(stride)
		copy(data.floats(g.Colors), p.Colors)
	}
	g.Indices = data.add(Vectors(len(p.Indices)))
	copy(Cast[uint32](data[g.Indices:]), p.Indices)
	g.addInfluences(&data)
	g.addMorphs(&data)
	return data
}

// addInfluences drops weights of 0, so that there are only as many sets as the busiest vertex needs.
func (g *Geometry) addInfluences(data *vectors) {
	p := g.key.primitive
	g.Influences = uint32(len(*data))
	used := map[int]int{}
	influences := []skeleton.Influence{{Weight: 1}}
	for v, position := range p.Positions {
		if g.key.skinned {
			influences = p.AppendInfluences(influences[:0], v)
		}
		for i, influence := range influences {
			if uint32(i/4) == g.Sets {
				g.Sets++
				data.add(2 * int(g.Stride))
			}
			joint, known := used[influence.Joint]
			if !known {
				joint, used[influence.Joint] = len(g.Joints), len(g.Joints)
				g.Joints, g.boxes = append(g.Joints, influence.Joint), append(g.boxes, EmptyBox())
			}
			g.boxes[joint].Add(Box{position, position})
			at := g.Influences + uint32(i/4)*2*g.Stride + uint32(v)
			(*data)[at][i%4] = uint32(joint * JointStep)
			(*data)[at+g.Stride][i%4] = math.Float32bits(influence.Weight)
		}
	}
}

func (g *Geometry) addMorphs(data *vectors) {
	p := g.key.primitive
	if len(p.Targets) == 0 {
		return
	}
	tiles := (len(p.Positions) + Tile - 1) / Tile
	g.Tiles = data.add(tiles)
	for tile := range tiles {
		add := func(deltas []mgl32.Vec3, wanted bool) uint32 {
			deltas = deltas[min(tile*Tile, len(deltas)):min((tile+1)*Tile, len(deltas))]
			if !wanted || !slices.ContainsFunc(deltas, func(d mgl32.Vec3) bool { return d != mgl32.Vec3{} }) {
				return 0
			}
			offset := data.add(len(deltas))
			for v, delta := range deltas {
				data.floats(offset)[v] = delta.Vec4(0)
			}
			return offset
		}
		var moving []Deltas
		for t, target := range p.Targets {
			d := Deltas{uint32(t), add(target.Positions, true), add(target.Normals, len(p.Normals) > 0), add(target.Tangents, len(p.Tangents) > 0)}
			if d != (Deltas{Target: d.Target}) {
				moving = append(moving, d)
			}
		}
		(*data)[int(g.Tiles)+tile] = [4]uint32{uint32(len(*data)), uint32(len(moving))}
		*data = append(*data, Cast[[4]uint32](moving)...)
	}
}
