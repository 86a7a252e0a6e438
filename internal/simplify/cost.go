package simplify

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// What a difference of 1 in an attribute counts for, as a share of the model's extent.
const (
	normalWeight = 0.004
	colorWeight  = 0.02
	mostUVWeight = 0.5 // For UVs that only pick colours from a palette.
)

// How firmly an edge is held in its place, against the faces beside it.
const (
	borderWeight = 4
	seamWeight   = 1
)

// uvScale returns the distance on the surface that a unit of UV covers.
func (s *surface) uvScale(p part, rest []mgl32.Vec3) float64 {
	if len(p.UVs) == 0 {
		return 0
	}
	var area, uvArea float64
	at := rest[p.first:]
	for t := range slices.Chunk(p.Indices, 3) {
		area += widen(at[t[1]].Sub(at[t[0]])).Cross(widen(at[t[2]].Sub(at[t[0]]))).Len()
		u, v := p.UVs[t[1]].Sub(p.UVs[t[0]]), p.UVs[t[2]].Sub(p.UVs[t[0]])
		uvArea += math.Abs(float64(u[0]*v[1] - u[1]*v[0]))
	}
	if uvArea == 0 {
		return mostUVWeight
	}
	return min(math.Sqrt(area/uvArea)/s.extent/2, mostUVWeight)
}

func attributesOf(p *skeleton.Primitive, v uint32, uvScale float64) (values attributes) {
	set := func(first int, weight float64, from ...float32) {
		for i, x := range from {
			values[first+i] = weight * float64(x)
		}
	}
	if len(p.UVs) > 0 {
		set(0, uvScale, p.UVs[v][:]...)
	}
	if len(p.Colors) > 0 {
		set(2, colorWeight, p.Colors[v][:]...)
	}
	if len(p.Normals) > 0 {
		set(firstOfNormal, normalWeight, p.Normals[v][:]...)
	}
	return values
}

const firstOfNormal = 6

// addFaces holds each point to the planes and attributes of its triangles.
func (s *surface) addFaces() {
	for t := range int32(len(s.triangles)) {
		corners := s.corners(t)
		var area float64
		for pose := range s.poses {
			n := s.normal(corners, pose)
			weight := n.Len() / 6 / float64(s.poses)
			area, n = area+weight, unit(n)
			for _, p := range corners {
				s.quadrics[int(p)*s.poses+pose].addPlane(n, -n.Dot(*s.position(p, pose)), weight)
			}
		}
		gradients := s.gradients(t)
		for c, p := range corners {
			w := &s.wedges[s.triangles[t][c]]
			w.quadric.addTriangle(&gradients, &w.values, *s.position(p, 0), area)
			s.points[p].area += area
		}
	}
}

// gradients returns how each attribute changes over a triangle at rest.
func (s *surface) gradients(t int32) (gradients [len(attributes{})]vec) {
	corners := s.corners(t)
	n, a := s.normal(corners, 0), *s.position(corners[0], 0)
	square := n.Dot(n)
	if square == 0 {
		return gradients
	}
	toSecond := s.position(corners[2], 0).Sub(a).Cross(n).Mul(1 / square)
	toThird := n.Cross(s.position(corners[1], 0).Sub(a)).Mul(1 / square)
	values := func(c int) *attributes { return &s.wedges[s.triangles[t][c]].values }
	for i := range gradients {
		g := toSecond.Mul(values(1)[i] - values(0)[i]).Add(toThird.Mul(values(2)[i] - values(0)[i]))
		// A sliver's gradient says little of what lies far from it.
		gradients[i] = g.Mul(1 / max(1, g.Len()))
	}
	return gradients
}

// addEdges holds borders, seams and blades in place, which the planes of their faces would let slide.
func (s *surface) addEdges() {
	for t := range int32(len(s.triangles)) {
		corners := s.corners(t)
		for c, from := range corners {
			to, weight := corners[(c+1)%3], s.edgeWeight(t, c)
			for pose := 0; weight > 0 && pose < s.poses; pose++ {
				along := s.position(to, pose).Sub(*s.position(from, pose))
				n := unit(along.Cross(s.normal(corners, pose)))
				for _, p := range [2]int32{from, to} {
					s.quadrics[int(p)*s.poses+pose].addPlane(n, -n.Dot(*s.position(p, pose)), weight*along.Dot(along)/6/float64(s.poses))
				}
			}
		}
	}
}

// edgeWeight is for the edge that leaves one corner of a triangle.
func (s *surface) edgeWeight(t int32, corner int) float64 {
	corners := s.corners(t)
	from, to := corners[corner], corners[(corner+1)%3]
	own := func(c int) *wedge { return &s.wedges[s.triangles[t][c%3]] }
	for _, other := range s.points[from].triangles[:min(len(s.points[from].triangles), mostTriangles)] {
		across := s.corners(other)
		far := slices.Index(across[:], to)
		if other == t || far < 0 {
			continue
		}
		theirs := func(c int) *wedge { return &s.wedges[s.triangles[other][c]] }
		const blade = -0.5 // The cosine between two faces that meet at under 60°.
		if !samePaint(own(corner), theirs(slices.Index(across[:], from))) || !samePaint(own(corner+1), theirs(far)) ||
			unit(s.normal(corners, 0)).Dot(unit(s.normal(across, 0))) < blade {
			return seamWeight
		}
		return 0
	}
	return borderWeight
}

// samePaint reports whether two wedges differ in their normals at most.
func samePaint(a, b *wedge) bool {
	return a.part == b.part && slices.Equal(a.values[:firstOfNormal], b.values[:firstOfNormal])
}
