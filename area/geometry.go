package area

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Geometry is what follows from an area's outline. The system adds it to every
// area, previews too, and builds it again when the area is [ecs.Updated], in the
// same slices, which pass to another area once this one is destroyed. A faulty outline has no triangles, surface or bounds.
type Geometry struct {
	// Vertices are the nodes that it was built from.
	Vertices []mgl32.Vec3
	// Indices has three vertices for each triangle, anticlockwise from above.
	Indices []uint32
	// Surface is the area seen from above, in square metres.
	Surface float32
	// Min and Max are the corners of its bounds.
	Min, Max mgl32.Vec3
}

// ordered maps a float's bits to an integer of the same order, and back. Go's
// min and max are several times quicker on integers, which have no NaN.
func ordered(bits int32) int32 { return bits ^ bits>>31&math.MaxInt32 }

// build consumes an outline that was loaded with no fault.
func (g *Geometry) build(o *outline) {
	g.Vertices = append(g.Vertices[:0], o.nodes...)
	if o.surface < 0 {
		o.reverse()
	}
	g.Indices = o.triangulate(g.Indices[:0])
	g.Surface = float32(math.Abs(o.surface))
	for axis := range 3 {
		low, high := int32(math.MaxInt32), int32(math.MinInt32)
		for i := range g.Vertices {
			rank := ordered(int32(math.Float32bits(g.Vertices[i][axis])))
			low, high = min(low, rank), max(high, rank)
		}
		g.Min[axis], g.Max[axis] = math.Float32frombits(uint32(ordered(low))), math.Float32frombits(uint32(ordered(high)))
	}
}

// Contains reports whether a point is inside, seen from above. A point on an
// edge that two areas share is in exactly one of them.
func (g *Geometry) Contains(position mgl32.Vec3) bool {
	if len(g.Indices) == 0 {
		return false
	}
	p, inside := flat(position), false
	from := flat(g.Vertices[len(g.Vertices)-1])
	for _, vertex := range g.Vertices {
		to := flat(vertex)
		low, high := from, to
		if low.v > high.v {
			low, high = high, low
		}
		if low.v <= p.v && p.v < high.v && turn(low, high, p) > 0 {
			inside = !inside
		}
		from = to
	}
	return inside
}

// Interior returns a point on the area: its centroid if that is inside, and
// otherwise the middle of its largest triangle. It reports false for a faulty outline.
func (g *Geometry) Interior() (mgl32.Vec3, bool) {
	if len(g.Indices) == 0 {
		return mgl32.Vec3{}, false
	}
	var centroid point
	var total float64
	largest := g.triangle(0)
	for i := range len(g.Indices) / 3 {
		t := g.triangle(i)
		middle, size := flat(t.at(1.0/3, 1.0/3)), t.surface()
		centroid, total = point{centroid.u + middle.u*size, centroid.v + middle.v*size}, total+size
		if size > largest.surface() {
			largest = t
		}
	}
	centroid = point{centroid.u / total, centroid.v / total}
	for i := range len(g.Indices) / 3 {
		t := g.triangle(i)
		a, b, c := flat(t[0]), flat(t[1]), flat(t[2])
		// The slack keeps a centroid on a diagonal from falling between two triangles.
		const slack = 1e-9
		toB, toC := turn(a, centroid, c)/turn(a, b, c), turn(a, b, centroid)/turn(a, b, c)
		if toB >= -slack && toC >= -slack && toB+toC <= 1+slack {
			return t.at(toB, toC), true
		}
	}
	return largest.at(1.0/3, 1.0/3), true
}

type triangle [3]mgl32.Vec3

func (g *Geometry) triangle(i int) triangle {
	return triangle{g.Vertices[g.Indices[3*i]], g.Vertices[g.Indices[3*i+1]], g.Vertices[g.Indices[3*i+2]]}
}

func (t triangle) surface() float64 { return turn(flat(t[0]), flat(t[1]), flat(t[2])) / 2 }

// at returns the point that is the given fractions of the way to the second and third corners.
func (t triangle) at(toB, toC float64) (p mgl32.Vec3) {
	for axis := range p {
		a, b, c := float64(t[0][axis]), float64(t[1][axis]), float64(t[2][axis])
		p[axis] = float32(a + float64(toB*(b-a)) + float64(toC*(c-a)))
	}
	return p
}
