package area_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/area"
)

// horseshoe covers 72 square metres, and its centroid lies outside it.
func horseshoe() []mgl32.Vec3 { return outline(0, 0, 12, 0, 12, 14, 10, 14, 10, 2, 2, 2, 2, 14, 0, 14) }

func (s *scene) geometry(nodes []mgl32.Vec3) area.Geometry {
	return *get[area.Geometry](s, s.build(nodes, none))
}

// upward returns the signed area of a triangle, which is positive if it faces +Y.
func upward(a, b, c mgl32.Vec3) float64 {
	return (float64(b[2]-a[2])*float64(c[0]-a[0]) - float64(b[0]-a[0])*float64(c[2]-a[2])) / 2
}

// checkTriangles needs whole-number nodes. If all triangles face up and their
// unpaired edges are the outline, then they tile it exactly.
func (s *scene) checkTriangles(g *area.Geometry) {
	s.Helper()
	unpaired, sum := map[[2]mgl32.Vec3]int{}, 0.0
	count := func(from, to mgl32.Vec3, n int) {
		unpaired[[2]mgl32.Vec3{from, to}] += n
		unpaired[[2]mgl32.Vec3{to, from}] -= n
	}
	for t := range slices.Chunk(g.Indices, 3) {
		a, b, c := g.Vertices[t[0]], g.Vertices[t[1]], g.Vertices[t[2]]
		if upward(a, b, c) <= 0 {
			s.Fatalf("%v: the triangle %v does not face up", g.Vertices, t)
		}
		count(a, b, 1)
		count(b, c, 1)
		count(c, a, 1)
	}
	for i, v := range g.Vertices {
		sum += upward(mgl32.Vec3{}, v, g.Vertices[(i+1)%len(g.Vertices)])
	}
	for i, v := range g.Vertices {
		count(v, g.Vertices[(i+1)%len(g.Vertices)], -int(math.Copysign(1, sum)))
	}
	for edge, n := range unpaired {
		if n != 0 {
			s.Fatalf("%v: the edge %v is unpaired in %v", g.Vertices, edge, g.Indices)
		}
	}
	s.expect(float64(g.Surface) == math.Abs(sum), "the surface", g)
}

func TestTrianglesTileTheOutline(t *testing.T) {
	s := newScene(t, nil)
	comb := outline(400, -1, 0, -1)
	for x := range 200 {
		comb = append(comb, outline(float32(2*x), 9, float32(2*x+1), 9, float32(2*x+1), 0, float32(2*x+2), 0)...)
	}
	for _, nodes := range [][]mgl32.Vec3{
		outline(0, 0, 1, 0, 0, 1),
		horseshoe(),
		comb,
		outline(0, 0, 1, 0, 2, 0, 2, 1, 2, 2, 1, 2, 0, 2, 0, 1),                         // Nodes along edges.
		outline(0, 0, 0, 0, 2, 0, 2, 2, 2, 2, 0, 2, 0, 0),                               // Repeated nodes.
		outline(0, 0, 9, 0, 9, 9, 2, 9, 2, 4, 5, 4, 5, 6, 4, 6, 4, 7, 7, 7, 7, 2, 0, 2), // A spiral.
		square(100_000, -100_000, 1),
	} {
		for range 2 {
			g := s.geometry(nodes)
			s.checkTriangles(&g)
			slices.Reverse(nodes)
		}
	}
}

// simple tests every pair of edges, on a grid so coarse that nodes often touch and line up.
func simple(nodes []mgl32.Vec3) bool {
	n := len(nodes)
	for i, a := range nodes {
		b := nodes[(i+1)%n]
		for j, c := range nodes {
			d := nodes[(j+1)%n]
			onEdge := j != i && j != (i+1)%n && upward(a, b, c) == 0 && c.Sub(a).Dot(c.Sub(b)) <= 0
			if onEdge || upward(a, b, c)*upward(a, b, d) < 0 && upward(c, d, a)*upward(c, d, b) < 0 {
				return false
			}
		}
	}
	return true
}

func TestRandomOutlines(t *testing.T) {
	s, random := newScene(t, nil), rand.New(rand.NewPCG(1, 2))
	outlines := map[ark.Entity][]mgl32.Vec3{}
	for range 40 {
		// Growing a simple outline a node at a time reaches shapes that chance alone would not.
		nodes := outline(0, 0, 6, 0, 0, 6)
		for range 100 {
			node := mgl32.Vec3{float32(random.IntN(7)), 0, float32(random.IntN(7))}
			at := random.IntN(len(nodes))
			if node == nodes[at] || node == nodes[(at+len(nodes)-1)%len(nodes)] {
				continue
			}
			grown := slices.Insert(slices.Clone(nodes), at, node)
			outlines[s.made(s.areas.Draw(grown, none))] = grown
			if simple(grown) {
				nodes = grown
			}
		}
	}
	s.checkOutlines(outlines)
}

// checkOutlines applies previews, of which exactly the simple ones must go through.
func (s *scene) checkOutlines(outlines map[ark.Entity][]mgl32.Vec3) {
	s.apply()
	for e, nodes := range outlines {
		if fault := get[area.Fault](s, e); (fault == nil) != simple(nodes) {
			s.Fatalf("%v has the fault %v", nodes, fault)
		} else if g := get[area.Geometry](s, e); fault == nil {
			s.checkTriangles(g)
		}
	}
}

// Outlines that go round a point take a quicker way through the checks and the triangles.
func TestRandomStars(t *testing.T) {
	s, random := newScene(t, nil), rand.New(rand.NewPCG(3, 4))
	outlines := map[ark.Entity][]mgl32.Vec3{}
	for range 2000 {
		nodes := make([]mgl32.Vec3, 3+random.IntN(20))
		laps := []float64{1, -1, 1, -1, 2}[random.IntN(5)]
		for i := range nodes {
			sin, cos := math.Sincos(2 * math.Pi * laps * float64(i) / float64(len(nodes)))
			radius := 3 + 9*random.Float64()
			nodes[i] = mgl32.Vec3{float32(math.Round(radius * cos)), 0, float32(math.Round(radius * sin))}
		}
		if len(slices.Compact(append(slices.Clone(nodes), nodes[0]))) > len(nodes) { // No node comes twice in a row.
			outlines[s.made(s.areas.Draw(nodes, none))] = nodes
		}
	}
	s.checkOutlines(outlines)
}

func TestBounds(t *testing.T) {
	s := newScene(t, nil)
	g := s.geometry([]mgl32.Vec3{{-3, -2, 1}, {4, -7, 2}, {-5, -0.5, 9}})
	s.expect(g.Min == mgl32.Vec3{-5, -7, 1} && g.Max == mgl32.Vec3{4, -0.5, 9}, "the bounds", g)
}

func TestAtRespectsTheOutline(t *testing.T) {
	s := newScene(t, nil)
	shoe, overlap := s.build(horseshoe(), none), s.build(square(-1, -1, 2), none)
	s.expectAt(6, 8)
	s.expectAt(1, 2, shoe)
	s.expectAt(0.5, 0.5, shoe, overlap)
	s.expectAt(float32(math.NaN()), 0.5)
	s.world.RemoveEntity(shoe)
	s.expectAt(0.5, 0.5, overlap)
}

func TestSharedEdgesBelongToOneArea(t *testing.T) {
	s := newScene(t, nil)
	for _, nodes := range [][]mgl32.Vec3{outline(0, 0, 4, 0, 4, 4), outline(0, 0, 0, 4, 4, 4), square(4, 0, 4), square(0, 4, 4), square(4, 4, 4)} {
		s.build(nodes, none)
	}
	for x := range 7 {
		for z := range 7 {
			got := s.areas.At(nil, mgl32.Vec3{float32(x + 1), 0, float32(z + 1)})
			s.expect(len(got) == 1, "areas at a grid point", got)
		}
	}
}

func ramp(nodes []mgl32.Vec3) []mgl32.Vec3 {
	for i := range nodes {
		nodes[i][1] = nodes[i][0] / 2
	}
	return nodes
}

func TestInterior(t *testing.T) {
	s := newScene(t, nil)
	g := s.geometry(ramp(square(0, 0, 7)))
	got, _ := g.Interior()
	s.expect(got.Sub(mgl32.Vec3{3.5, 1.75, 3.5}).Len() < 1e-5, "a square's interior", got)
	g = s.geometry(horseshoe())
	got, ok := g.Interior()
	s.expect(ok && g.Contains(got), "a horseshoe's interior", got)
	_, ok = new(area.Geometry).Interior()
	s.expect(!ok, "no outline", ok)
}

func TestScatterIsEvenAndRepeatable(t *testing.T) {
	const spacing = 0.5
	s := newScene(t, nil)
	g := s.geometry(ramp(horseshoe()))
	points, err := g.Scatter(nil, spacing, 1)
	s.must(err)
	nearest := func(p mgl32.Vec3, others []mgl32.Vec3) float64 {
		best := math.Inf(1)
		for _, q := range others {
			best = min(best, math.Hypot(float64(p[0])-float64(q[0]), float64(p[2])-float64(q[2])))
		}
		return best
	}
	inside := func(p mgl32.Vec3) bool {
		return p[0] >= 0 && p[0] <= 12 && p[2] >= 0 && p[2] <= 14 && (p[0] <= 2 || p[0] >= 10 || p[2] <= 2)
	}
	for i, p := range points {
		s.expect(inside(p) && math.Abs(float64(p[1]-p[0]/2)) < 1e-5, "a point on the ramp", p)
		s.expect(nearest(p, points[:i]) >= spacing, "a point apart from the others", p)
	}
	for x := range 49 {
		for z := range 57 {
			p := mgl32.Vec3{float32(x) / 4, 0, float32(z) / 4}
			s.expect(!inside(p) || nearest(p, points) < 2*spacing, "a gap", p)
		}
	}
	again, _ := g.Scatter(nil, spacing, 1)
	other, _ := g.Scatter(nil, spacing, 2)
	s.expect(slices.Equal(points, again) && points[0] != other[0], "the seed", other[0])

	g = s.geometry(square(0, 0, 40))
	points, _ = g.Scatter(nil, 1, 1)
	// Discs dropped at random until none fits cover 0.547 of a plane. Here they may overhang by half.
	const jammed = 0.547 / (math.Pi / 4) * 41 * 41
	s.expect(len(points) >= 0.6*1600 && float64(len(points)) < jammed, "points on 1,600 squares", len(points))
}

func TestScatterAtExtremes(t *testing.T) {
	s := newScene(t, nil)
	g := s.geometry(outline(0, 0, 100, 0, 100, 0.01, 0, 0.01))
	points, _ := g.Scatter(nil, 1, 1)
	s.expect(len(points) > 50 && len(points) <= 101, "points on a strip of 100 m", len(points))
	points, _ = g.Scatter(nil, float32(math.Inf(1)), 1)
	s.expect(len(points) == 1, "points at an endless spacing", len(points))
	for _, spacing := range []float32{0, -1, float32(math.NaN()), 1e-6} {
		_, err := g.Scatter(nil, spacing, 1)
		s.expect(err != nil, "a bad spacing", spacing)
	}
	points, err := new(area.Geometry).Scatter(nil, 1, 1)
	s.expect(points == nil && err == nil, "no outline", points)
}
