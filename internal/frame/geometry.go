package frame

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/posemath"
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
// Like every array, they are padded to a multiple of 4 vertices.
type Deltas struct{ Target, Positions, Normals, Tangents uint32 }

// A Geometry is a primitive in Meshes. Every mesh of every rig that has the primitive shares it.
type Geometry struct {
	Streams
	Joints []int // The skin's index for each joint that Influences names.

	// These are made only for dual quaternions.
	Centers  []posemath.Vec3 // For each of Joints, of the vertices that it moves.
	Pairs    []JointPair
	Spanning int // So many pairs at the front make a forest, in which each B is new.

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
		g.span, err = t.Meshes.Alloc(g.size())
		if err != nil {
			return nil, err
		}
		room := t.Meshes.Edit(g.span)
		clear(room)
		g.layOut(room[:0:len(room)])
		g.Base, t.geometries[key] = g.span.At, g
	}
	g.users++
	return g, nil
}

func (t *Tables) removeGeometry(g *Geometry) {
	g.users--
	if g.users == 0 {
		t.Meshes.Release(g.span)
		delete(t.geometries, g.key)
	}
}

// size returns how many vectors layOut fills. It allocates nothing, so a mesh that is too large is refused cheaply.
func (g *Geometry) size() int {
	p := g.key.primitive
	most := min(1, len(p.Positions))
	var influences []skeleton.Influence
	for v := 0; g.key.skinned && v < len(p.Positions); v++ {
		influences = p.AppendInfluences(influences[:0], v)
		most = max(most, len(influences))
	}
	arrays := 2 + min(1, len(p.Tangents)) + min(1, len(p.Colors)) + 2*Vectors(most)
	size := arrays*roundUp(len(p.Positions), 4) + Vectors(len(p.Indices))
	for tile := range g.morphTiles() {
		size++
		for t := range p.Targets {
			deltas := g.tileDeltas(t, tile)
			moved := roundUp(len(deltas[0]), 4) + roundUp(len(deltas[1]), 4) + roundUp(len(deltas[2]), 4)
			size += moved + min(1, moved)
		}
	}
	return size
}

// vectors fills a span of Meshes, which starts as zeros.
type vectors [][4]uint32

// add takes the next array and returns its offset.
func (v *vectors) add(size int) uint32 {
	*v = (*v)[:len(*v)+size]
	return uint32(len(*v) - size)
}

func (v vectors) floats(offset uint32) []mgl32.Vec4 { return Cast[mgl32.Vec4](v[offset:]) }

func (g *Geometry) layOut(data vectors) {
	p := g.key.primitive
	stride := roundUp(len(p.Positions), 4)
	g.Count, g.Stride, g.IndexCount = uint32(len(p.Positions)), uint32(stride), uint32(len(p.Indices))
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

// morphTiles returns the number of tiles, or 0 without morph targets.
func (g *Geometry) morphTiles() int {
	p := g.key.primitive
	return min(1, len(p.Targets)) * (len(p.Positions) + Tile - 1) / Tile
}

// tileDeltas returns what a target adds to a tile's positions, normals and tangents, or nil where it adds nothing.
func (g *Geometry) tileDeltas(target, tile int) (deltas [3][]mgl32.Vec3) {
	p := g.key.primitive
	present := [...]bool{true, len(p.Normals) > 0, len(p.Tangents) > 0}
	for i, all := range [...][]mgl32.Vec3{p.Targets[target].Positions, p.Targets[target].Normals, p.Targets[target].Tangents} {
		part := all[min(tile*Tile, len(all)):min((tile+1)*Tile, len(all))]
		if present[i] && slices.ContainsFunc(part, func(d mgl32.Vec3) bool { return d != mgl32.Vec3{} }) {
			deltas[i] = part
		}
	}
	return deltas
}

func (g *Geometry) addMorphs(data *vectors) {
	if g.morphTiles() == 0 {
		return
	}
	add := func(deltas []mgl32.Vec3) uint32 {
		if deltas == nil {
			return 0
		}
		offset := data.add(roundUp(len(deltas), 4))
		for v, delta := range deltas {
			data.floats(offset)[v] = delta.Vec4(0)
		}
		return offset
	}
	g.Tiles = data.add(g.morphTiles())
	var moving []Deltas
	for tile := range g.morphTiles() {
		moving = moving[:0]
		for t := range g.key.primitive.Targets {
			deltas := g.tileDeltas(t, tile)
			d := Deltas{uint32(t), add(deltas[0]), add(deltas[1]), add(deltas[2])}
			if d != (Deltas{Target: d.Target}) {
				moving = append(moving, d)
			}
		}
		list := data.add(len(moving))
		copy((*data)[list:], Cast[[4]uint32](moving))
		(*data)[int(g.Tiles)+tile] = [4]uint32{list, uint32(len(moving))}
	}
}
