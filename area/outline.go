package area

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// A point is a node seen from above: u is Z and v is X, so that a positive turn
// is anticlockwise and faces +Y. In float64, turns of float32 nodes are exact
// unless their magnitudes are far apart.
type point struct{ u, v float64 }

func flat(node mgl32.Vec3) point { return point{float64(node[2]), float64(node[0])} }

// turn returns twice the signed area of a triangle.
func turn(a, b, c point) float64 {
	return float64((b.u-a.u)*(c.v-a.v)) - float64((b.v-a.v)*(c.u-a.u))
}

// An outline is one worker's scratch for checking and triangulating polygons.
type outline struct {
	nodes   []mgl32.Vec3
	points  []point  // With no point twice in a row.
	source  []uint32 // The node behind each point.
	boxes   []box
	centre  point
	surface float64 // Seen from above, and negative if it winds clockwise.
	star    bool    // All of the outline can be seen from the centre.

	ring   []corner
	reflex []point
}

// load takes the nodes, and says what keeps them from being a simple polygon.
func (o *outline) load(nodes []mgl32.Vec3) Fault {
	o.nodes = nodes
	points, source, count := slices.Grow(o.points[:0], len(nodes))[:len(nodes)], slices.Grow(o.source[:0], len(nodes))[:len(nodes)], 0
	previous := point{math.NaN(), 0} // Unlike any.
	for i := range nodes {
		node := &nodes[i]
		if !finite(node) {
			return Fault{NotFinite, finiteNode(nodes[:i], nodes[i:])}
		}
		if p := (point{float64(node[2]), float64(node[0])}); p != previous {
			points[count], source[count], previous = p, uint32(i), p
			count++
		}
	}
	if count > 1 && points[0] == previous {
		count--
	}
	o.points, o.source = points[:count], source[:count]

	if len(nodes) < 3 {
		return Fault{TooFewNodes, finiteNode(nodes, nil)}
	}
	if o.collinear() {
		return Fault{NoArea, nodes[0]}
	}
	o.classify()
	if o.star {
		return Fault{}
	}
	if at, found := o.crossing(); found {
		return Fault{Crossing, at}
	}
	return Fault{}
}

// finiteNode returns the last finite node of before, else the first of after, else the origin.
func finiteNode(before, after []mgl32.Vec3) mgl32.Vec3 {
	if len(before) > 0 {
		return before[len(before)-1]
	}
	for _, node := range after {
		if finite(&node) {
			return node
		}
	}
	return mgl32.Vec3{}
}

// finite relies on 0 times an infinity or a NaN being NaN.
func finite(v *mgl32.Vec3) bool { return v[0]*0+v[1]*0+v[2]*0 == 0 }

// collinear reports whether all points lie on one line, to within the rounding of float32.
func (o *outline) collinear() bool {
	first := o.points[0]
	far, reach := first, 0.0
	for _, p := range o.points {
		if distance := math.Abs(p.u-first.u) + math.Abs(p.v-first.v); distance > reach {
			far, reach = p, distance
		}
	}
	rounding := (math.Abs(first.u) + math.Abs(first.v) + reach) * 0x1p-23
	for _, p := range o.points {
		if math.Abs(turn(first, far, p)) > reach*rounding {
			return false
		}
	}
	return true
}

type box struct{ low, high point }

// crossing returns a place where two edges meet that are not neighbours. An
// edge that folds back along its neighbour makes two such edges touch.
func (o *outline) crossing() (at mgl32.Vec3, found bool) {
	n := len(o.points)
	o.boxes = o.boxes[:0]
	for i := range n {
		a, b := o.edge(i)
		this := box{point{min(a.u, b.u), min(a.v, b.v)}, point{max(a.u, b.u), max(a.v, b.v)}}
		for j := (i + 1) / n; j < i-1; j++ {
			other := &o.boxes[j]
			if other.low.u > this.high.u || other.high.u < this.low.u || other.low.v > this.high.v || other.high.v < this.low.v {
				continue
			}
			c, d := o.edge(j)
			if along, meet := intersect(a, b, c, d); meet {
				from, to := o.nodes[o.source[i]], o.nodes[o.source[(i+1)%n]]
				return from.Mul(float32(1 - along)).Add(to.Mul(float32(along))), true
			}
		}
		o.boxes = append(o.boxes, this)
	}
	return mgl32.Vec3{}, false
}

func (o *outline) edge(i int) (from, to point) {
	if i+1 == len(o.points) {
		return o.points[i], o.points[0]
	}
	return o.points[i], o.points[i+1]
}

// intersect returns how far along ab it meets cd. Their boxes must overlap.
func intersect(a, b, c, d point) (along float64, meet bool) {
	sideA, sideB := turn(c, d, a), turn(c, d, b)
	if sideA*sideB > 0 || turn(a, b, c)*turn(a, b, d) > 0 {
		return 0, false
	}
	if sideA != sideB {
		return sideA / (sideA - sideB), true
	}
	// They overlap along one line, so the point of ab nearest to c is in both.
	u, v := b.u-a.u, b.v-a.v
	return min(max(((c.u-a.u)*u+(c.v-a.v)*v)/(u*u+v*v), 0), 1), true
}
