package simplify

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// A surface is all of a model's triangles, joined wherever they meet in every pose.
// Positions are in model space, in units of the model's extent.
type surface struct {
	model   *skeleton.Model
	skinner *skinner
	rest    *skeleton.Pose
	extent  float64

	parts     []part
	points    []point
	wedges    []wedge
	triangles [][3]int32 // Of wedges. One that is gone starts with -1.
	remaining int

	poses     int       // The first is the rest pose.
	positions []vec     // For each point, one for each pose.
	quadrics  []quadric // Likewise.
}

// A part is one primitive of one mesh.
type part struct {
	*skeleton.Primitive
	mesh  int
	first int // Its first vertex among all that a skinner gives.
}

// An origin is one of the model's vertices.
type origin struct{ part, vertex int32 }

// A point is a place where triangles meet.
type point struct {
	origins   []origin // One for each mesh that has it.
	triangles []int32
	area      float64 // Of the surface that it stands for.
	into      int32   // The point that it collapsed into, or itself.
}

// A wedge is a point as some of its triangles have it. A point on a seam has several.
type wedge struct {
	origin
	point   int32
	values  attributes
	quadric attributeQuadric
}

func newSurface(model *skeleton.Model, moments []moment) *surface {
	s := &surface{model: model, skinner: newSkinner(model), rest: skeleton.NewPose(model, 0)}
	vertices := 0
	for m, mesh := range model.Meshes {
		for _, p := range mesh.Primitives {
			s.parts, vertices = append(s.parts, part{p, m, vertices}), vertices+len(p.Positions)
		}
	}
	s.weld(s.fittedPoses(moments))
	s.remaining = len(s.triangles)
	s.quadrics = make([]quadric, len(s.positions))
	s.addFaces()
	s.addEdges()
	return s
}

// fittedPoses returns every vertex in each pose that steers the collapses, and finds the extent.
func (s *surface) fittedPoses(moments []moment) [][]mgl32.Vec3 {
	posed := [][]mgl32.Vec3{slices.Clone(s.skinner.skin(s.rest))}
	pose := skeleton.NewPose(s.model, 0)
	for n := range bentPoses {
		bend(pose, n)
		posed = append(posed, slices.Clone(s.skinner.skin(pose)))
	}
	for _, m := range moments[:min(len(moments), fittedMoments)] {
		pose.Sample(m.clip, m.time)
		posed = append(posed, slices.Clone(s.skinner.skin(pose)))
	}
	for _, positions := range posed { // A model may have no size until a clip scales it up.
		s.extent = cmp.Or(s.extent, longestSide(positions))
	}
	s.poses, s.extent = len(posed), cmp.Or(s.extent, 1)
	return posed
}

func longestSide(positions []mgl32.Vec3) (side float64) {
	for a := range 3 {
		low, high := math.Inf(1), math.Inf(-1)
		for _, p := range positions {
			low, high = min(low, float64(p[a])), max(high, float64(p[a]))
		}
		side = max(side, high-low)
	}
	return side
}

func (s *surface) position(point int32, pose int) *vec { return &s.positions[int(point)*s.poses+pose] }

func (s *surface) corners(triangle int32) [3]int32 {
	t := &s.triangles[triangle]
	return [3]int32{s.wedges[t[0]].point, s.wedges[t[1]].point, s.wedges[t[2]].point}
}

// normal has twice the triangle's area for its length.
func (s *surface) normal(corners [3]int32, pose int) vec {
	a := *s.position(corners[0], pose)
	return s.position(corners[1], pose).Sub(a).Cross(s.position(corners[2], pose).Sub(a))
}

// weld makes the points, wedges and triangles.
func (s *surface) weld(posed [][]mgl32.Vec3) {
	type look struct {
		point  int32
		values attributes
		side   float32
	}
	cells := map[[3]int64][]int32{}
	for i, p := range s.parts {
		uvScale := s.uvScale(p, posed[0])
		wedgeOf, alike := slices.Repeat([]int32{-1}, len(p.Positions)), map[look]int32{}
		for indices := range slices.Chunk(p.Indices, 3) {
			var t [3]int32
			for c, v := range indices {
				if wedgeOf[v] < 0 {
					o := origin{int32(i), int32(v)}
					key := look{point: s.pointAt(o, posed, cells), values: attributesOf(p.Primitive, v, uvScale)}
					if len(p.Tangents) > 0 {
						key.side = p.Tangents[v][3]
					}
					w, ok := alike[key]
					if !ok {
						w = int32(len(s.wedges))
						alike[key], s.wedges = w, append(s.wedges, wedge{origin: o, point: key.point, values: key.values})
					}
					wedgeOf[v] = w
				}
				t[c] = wedgeOf[v]
			}
			s.addTriangle(t)
		}
	}
}

func (s *surface) addTriangle(t [3]int32) {
	a, b, c := s.wedges[t[0]].point, s.wedges[t[1]].point, s.wedges[t[2]].point
	if a == b || b == c || c == a {
		return
	}
	for _, p := range [3]int32{a, b, c} {
		s.points[p].triangles = append(s.points[p].triangles, int32(len(s.triangles)))
	}
	s.triangles = append(s.triangles, t)
}

// pointAt returns the point that is where a vertex is in every pose, and adds it if there is none.
func (s *surface) pointAt(o origin, posed [][]mgl32.Vec3, cells map[[3]int64][]int32) int32 {
	const tolerance, mostTried = 1e-5, 16
	added := int32(len(s.points))
	for _, positions := range posed {
		s.positions = append(s.positions, widen(positions[s.parts[o.part].first+int(o.vertex)]).Mul(1/s.extent))
	}
	var cell [3]int64
	for a, x := range s.position(added, 0) {
		cell[a] = int64(math.Round(x / tolerance))
	}
	for _, other := range cells[cell][max(0, len(cells[cell])-mostTried):] {
		same := true
		for pose := 0; same && pose < s.poses; pose++ {
			same = s.position(other, pose).Sub(*s.position(added, pose)).Len() < 2*tolerance
		}
		if same {
			s.positions = s.positions[:len(s.positions)-s.poses]
			if _, ok := s.originIn(other, s.parts[o.part].mesh); !ok {
				s.points[other].origins = append(s.points[other].origins, o)
			}
			return other
		}
	}
	s.points, cells[cell] = append(s.points, point{origins: []origin{o}, into: added}), append(cells[cell], added)
	return added
}

// originIn returns the vertex that a mesh has at a point.
func (s *surface) originIn(point int32, mesh int) (origin, bool) {
	for _, o := range s.points[point].origins {
		if s.parts[o.part].mesh == mesh {
			return o, true
		}
	}
	return origin{}, false
}
