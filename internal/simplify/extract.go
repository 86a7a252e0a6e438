package simplify

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// extract returns each mesh's primitives as the surface now has them, and a gauge for them that lacks its model.
func (s *surface) extract() ([][]*skeleton.Primitive, *gauge) {
	level, g := make([][]*skeleton.Primitive, len(s.model.Meshes)), &gauge{fans: make([][]int32, len(s.points))}
	shifts := s.shifts()
	indexOf := slices.Repeat([]int32{-1}, len(s.wedges))
	byPart := make([][]int32, len(s.parts))
	for t, wedges := range s.triangles {
		if wedges[0] >= 0 {
			part := s.wedges[wedges[0]].part
			byPart[part] = append(byPart[part], int32(t))
		}
	}
	var first int32
	for i, part := range s.parts {
		var wedges []int32
		var indices []uint32
		for _, t := range byPart[i] {
			var corners [3]int32
			for c, w := range s.triangles[t] {
				if indexOf[w] < 0 {
					indexOf[w], wedges = int32(len(wedges)), append(wedges, w)
				}
				p := s.wedges[w].point
				indices, corners[c] = append(indices, uint32(indexOf[w])), first+indexOf[w]
				g.fans[p] = append(g.fans[p], int32(len(g.triangles)))
			}
			g.triangles = append(g.triangles, corners)
		}
		if len(indices) > 0 {
			p := s.primitive(part, wedges, shifts)
			p.Indices = indices
			level[part.mesh], first = append(level[part.mesh], p), first+int32(len(wedges))
		}
	}
	for p := range s.points {
		survivor := s.points[p].into
		for s.points[survivor].into != survivor {
			survivor = s.points[survivor].into
		}
		s.points[p].into, g.fans[p] = survivor, g.fans[survivor]
	}
	return level, g
}

// shifts returns how far to move each point at rest so that its triangles straddle the surface
// that they stand for. Left where they are, they would all lie inside it, and limbs would grow thin.
func (s *surface) shifts() []vec {
	const damping = 0.1
	const share = 0.5 // The whole way would bury what lies just above a surface, such as eyes.
	shifts := make([]vec, len(s.points))
	var around []neighbour
	for p := range int32(len(s.points)) {
		point := &s.points[p]
		if len(point.triangles) == 0 || len(point.triangles) > mostTriangles || len(point.origins) > 1 {
			continue
		}
		if around = s.neighbours(around, p); slices.ContainsFunc(around, onBorder) { // Another mesh may meet it there.
			continue
		}
		shifts[p] = s.quadrics[int(p)*s.poses].descent(*s.position(p, 0), damping).Mul(share)
		for _, t := range point.triangles {
			corners := s.corners(t)
			at := func(c int) vec { return s.position(corners[c], 0).Add(shifts[corners[c]]) }
			if turnsOver(s.normal(corners, 0), at(1).Sub(at(0)).Cross(at(2).Sub(at(0)))) {
				shifts[p] = vec{}
			}
		}
	}
	return shifts
}

// primitive returns a vertex for each wedge. It looks as the wedge did, and moves as its point did.
func (s *surface) primitive(from part, wedges []int32, shifts []vec) *skeleton.Primitive {
	looks, places := make([]origin, len(wedges)), make([]origin, len(wedges))
	p := &skeleton.Primitive{Material: from.Material, Targets: make([]skeleton.Target, len(from.Targets))}
	for i, w := range wedges {
		looks[i] = s.wedges[w].origin
		places[i], _ = s.originIn(s.wedges[w].point, from.mesh)
		p.Influences = max(p.Influences, s.parts[places[i].part].Influences)
	}
	p.Positions = gather(s, places, func(p part) []mgl32.Vec3 { return p.Positions })
	p.Normals = gather(s, looks, func(p part) []mgl32.Vec3 { return p.Normals })
	p.Tangents = gather(s, looks, func(p part) []mgl32.Vec4 { return p.Tangents })
	p.UVs = gather(s, looks, func(p part) []mgl32.Vec2 { return p.UVs })
	p.Colors = gather(s, looks, func(p part) []mgl32.Vec4 { return p.Colors })
	for t := range p.Targets {
		p.Targets[t] = skeleton.Target{
			Positions: gather(s, places, func(p part) []mgl32.Vec3 { return p.Targets[t].Positions }),
			Normals:   gather(s, looks, func(p part) []mgl32.Vec3 { return p.Targets[t].Normals }),
			Tangents:  gather(s, looks, func(p part) []mgl32.Vec3 { return p.Targets[t].Tangents }),
		}
	}
	if p.Influences > 0 {
		p.Joints, p.Weights = make([]uint16, len(wedges)*p.Influences), make([]float32, len(wedges)*p.Influences)
	}
	for v, o := range places {
		source := s.parts[o.part]
		first, count := int(o.vertex)*source.Influences, source.Influences
		copy(p.Joints[v*p.Influences:], source.Joints[first:][:count])
		copy(p.Weights[v*p.Influences:], source.Weights[first:][:count])
	}

	mesh := s.model.Meshes[from.mesh]
	matrices, influences := s.rest.AppendSkinningMatrices(nil, mesh), []skeleton.Influence{{Weight: 1}}
	for v, w := range wedges {
		if mesh.Skin != nil {
			influences = p.AppendInfluences(influences[:0], v)
		}
		var toModel mgl32.Mat4
		for _, influence := range influences {
			toModel = toModel.Add(matrices[influence.Joint].Mul(influence.Weight))
		}
		if toMesh, ok := skeleton.Inverse(toModel); ok {
			shift := shifts[s.wedges[w].point].Mul(s.extent)
			p.Positions[v] = p.Positions[v].Add(toMesh.Mat3().Mul3x1(mgl32.Vec3{float32(shift[0]), float32(shift[1]), float32(shift[2])}))
		}
	}
	return p
}

// gather returns an attribute of some vertices, or nil if none has it.
func gather[V any](s *surface, origins []origin, attribute func(part) []V) (values []V) {
	for i, o := range origins {
		if all := attribute(s.parts[o.part]); len(all) > 0 {
			if values == nil {
				values = make([]V, len(origins))
			}
			values[i] = all[o.vertex]
		}
	}
	return values
}
