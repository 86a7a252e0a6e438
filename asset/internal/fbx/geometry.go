package fbx

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinew/sinew/asset/internal/fbx/record"
	"github.com/sinew/sinew/skeleton"
)

// A geometry is a mesh being turned into primitives. The file has control points, and polygons
// whose corners name them. A point becomes a vertex for each material, normal, UV and colour that it has.
type geometry struct {
	points  []mgl32.Vec3
	linear  mgl64.Mat3 // What has been done to the points, without the translation.
	turn    mgl64.Mat3 // And to the normals.
	normals attribute[mgl32.Vec3]
	colors  attribute[mgl32.Vec4]
	parts   []*meshPart

	latest []int32 // For each point, its last entry in copies, or -1.
	copies []vertexCopy
}

// A meshPart is the polygons of one material.
type meshPart struct {
	*skeleton.Primitive
	index   int32 // In geometry.parts.
	corners int
	uvs     attribute[mgl32.Vec2]
	colored bool
	points  []int32 // For each vertex, its control point.
}

// A vertexCopy is one of the vertices of a point.
type vertexCopy struct {
	part, vertex int32
	earlier      int32 // The point's previous copy, or -1.
}

// A corner is a place in a polygon, in each of the ways that an attribute may be mapped.
type corner struct{ index, point, polygon int }

func (r *reader) readGeometry(n *node, source *object, materials []*object, transform mgl64.Mat4) (*geometry, error) {
	g := &geometry{linear: transform.Mat3(), turn: cofactors(transform.Mat3())}
	if err := r.readPoints(g, source, transform); err != nil {
		return nil, err
	}
	corners := record.Array[int32](source.Child("PolygonVertexIndex"))
	const cornerSize = 100 // A vertex of its own, with every attribute, and its triangle.
	if err := r.Reserve(len(corners), cornerSize); err != nil {
		return nil, err
	}
	ends, err := splitPolygons(corners, len(g.points))
	if err != nil {
		return nil, err
	}
	g.normals = readNormals(source, g.turn)
	g.colors = readColors(source)
	partOf, err := r.makeParts(g, source, materials, ends)
	if err != nil {
		return nil, err
	}
	g.copies = make([]vertexCopy, 0, min(len(corners), len(g.points)*3/2))
	var t triangulator
	var outline []mgl32.Vec3
	var vertices []uint32
	start, mirrored := 0, g.linear.Det() < 0
	for polygon, end := range ends {
		if part := partOf[polygon]; part != nil {
			outline, vertices = outline[:0], vertices[:0]
			before := len(g.copies)
			for index := start; index < end; index++ {
				point := int(corners[index])
				outline, vertices = append(outline, g.points[point]), append(vertices, g.vertex(part, corner{index, point, polygon}))
			}
			if err := r.AddVertices(len(g.copies) - before); err != nil {
				return nil, err
			}
			if mirrored {
				slices.Reverse(outline)
				slices.Reverse(vertices)
			}
			part.Indices = t.triangulate(part.Indices, outline, vertices)
		}
		start = end
	}
	if t.gaveUp {
		r.Warnf("%s: a polygon is too intricate to cut into triangles exactly; triangulate it before exporting", r.describe(n.object))
	}
	return g, nil
}

func (r *reader) readPoints(g *geometry, source *object, transform mgl64.Mat4) error {
	numbers := record.Array[float64](source.Child("Vertices"))
	if len(numbers)%3 != 0 {
		return fmt.Errorf("its Vertices has %d numbers, which is not three for each", len(numbers))
	}
	g.points, g.latest = make([]mgl32.Vec3, len(numbers)/3), slices.Repeat([]int32{-1}, len(numbers)/3)
	shift := transform.Col(3).Vec3()
	for i := range g.points {
		p := narrow(g.linear.Mul3x1(mgl64.Vec3(numbers[3*i:])).Add(shift))
		if !finite(p[0]) || !finite(p[1]) || !finite(p[2]) {
			return fmt.Errorf("vertex %d is not finite (NaN or infinity)", i)
		}
		g.points[i] = p
	}
	return nil
}

// splitPolygons returns where each polygon ends. The file marks its last corner by inverting the bits, which this undoes.
func splitPolygons(corners []int32, points int) (ends []int, err error) {
	ends = make([]int, 0, len(corners)/3+1)
	for i, point := range corners {
		if point < 0 || i == len(corners)-1 {
			ends = append(ends, i+1)
		}
		corners[i] = max(point, ^point)
		if int(corners[i]) >= points {
			return nil, fmt.Errorf("a polygon names vertex %d, but the mesh has %d", corners[i], points)
		}
	}
	return ends, nil
}

// makeParts returns the part of each polygon, which is nil for a mere point or edge.
func (r *reader) makeParts(g *geometry, source *object, materials []*object, ends []int) ([]*meshPart, error) {
	slots := readMaterialSlots(source)
	bySlot, partOf := make([]*meshPart, max(len(materials), 1)), make([]*meshPart, len(ends))
	start := 0
	for polygon, end := range ends {
		if end-start >= 3 {
			slot := int(slots.at(corner{index: start, polygon: polygon}))
			if slot < 0 || slot >= len(bySlot) {
				slot = 0
			}
			if bySlot[slot] == nil {
				bySlot[slot] = &meshPart{Primitive: &skeleton.Primitive{}}
			}
			partOf[polygon] = bySlot[slot]
			partOf[polygon].corners += end - start
		}
		start = end
	}
	uvSets := newUVSets(source)
	for slot, part := range bySlot {
		if part == nil {
			continue
		}
		look := &surface{}
		if slot < len(materials) {
			var err error
			look, err = r.surface(materials[slot])
			if err != nil {
				return nil, err
			}
		}
		part.index, part.Material = int32(len(g.parts)), look.material
		if err := r.prepare(g, part, look, uvSets); err != nil {
			return nil, err
		}
		g.parts = append(g.parts, part)
	}
	if len(uvSets.layers) > 1 {
		r.warnOnWriting("where a mesh has several sets of UVs, only the base colour's is written")
	}
	return partOf, nil
}

// prepare chooses a part's attributes, and makes room for them.
func (r *reader) prepare(g *geometry, part *meshPart, look *surface, uvSets *uvSets) (err error) {
	look.severalSets = look.severalSets || len(uvSets.layers) > 1
	part.uvs, err = uvSets.find(r.Load, look.mapping)
	if look.textured && part.uvs.values == nil { // glTF allows no texture without UVs.
		part.uvs = attribute[mgl32.Vec2]{values: []mgl32.Vec2{{}}, mapping: allSame}
	}
	// glTF multiplies a texture by the vertices' colours. In FBX, beside a texture, they are nearly always a shader's masks.
	part.colored = g.colors.values != nil && !look.painted
	if g.colors.values != nil && look.painted {
		r.warnOnWriting("vertex colours are left out where the material has a texture")
	}
	likely := min(part.corners, len(g.points)*3/2)
	part.Positions, part.points = make([]mgl32.Vec3, 0, likely), make([]int32, 0, likely)
	part.Indices = make([]uint32, 0, part.corners*3/2)
	if g.normals.values != nil {
		part.Normals = make([]mgl32.Vec3, 0, likely)
	}
	if part.uvs.values != nil {
		part.UVs = make([]mgl32.Vec2, 0, likely)
	}
	return err
}

// vertex returns a corner's vertex in a part, which is new unless an earlier corner had the same.
func (g *geometry) vertex(part *meshPart, c corner) uint32 {
	const furthest = 32 // The tip of a cone may have thousands of copies.
	normal, uv := g.normals.at(c), part.uvs.at(c)
	var color mgl32.Vec4
	if part.colored {
		color = g.colors.at(c)
	}
	for at, tries := g.latest[c.point], 0; at >= 0 && tries < furthest; at, tries = g.copies[at].earlier, tries+1 {
		other := g.copies[at]
		if v := other.vertex; other.part == part.index &&
			(part.Normals == nil || part.Normals[v] == normal) && (part.UVs == nil || part.UVs[v] == uv) && (!part.colored || part.Colors[v] == color) {
			return uint32(v)
		}
	}
	vertex := len(part.Positions)
	g.copies = append(g.copies, vertexCopy{part.index, int32(vertex), g.latest[c.point]})
	g.latest[c.point] = int32(len(g.copies) - 1)
	part.Positions, part.points = append(part.Positions, g.points[c.point]), append(part.points, int32(c.point))
	if part.Normals != nil {
		part.Normals = append(part.Normals, normal)
	}
	if part.UVs != nil {
		part.UVs = append(part.UVs, uv)
	}
	if part.colored {
		part.Colors = append(part.Colors, color)
	}
	return uint32(vertex)
}
