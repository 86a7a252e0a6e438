package area

import (
	"math"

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
	gathered []mgl32.Vec3 // The nodes of a piece of work.

	nodes  []mgl32.Vec3
	points []point // With no point twice in a row.
	source []int32 // The node behind each point.
	boxes  []box

	ring     []corner
	blockers []point
}

func (o *outline) load(nodes []mgl32.Vec3) {
	points, source := o.points[:0], o.source[:0]
	for i := range nodes {
		if p := (point{float64(nodes[i][2]), float64(nodes[i][0])}); i == 0 || p != points[len(points)-1] {
			points, source = append(points, p), append(source, int32(i))
		}
	}
	if last := len(points) - 1; last > 0 && points[last] == points[0] {
		points, source = points[:last], source[:last]
	}
	o.nodes, o.points, o.source = nodes, points, source
}

// check says what keeps the loaded nodes from being a simple polygon.
func (o *outline) check() Fault {
	for i, node := range o.nodes {
		if !finite(node) {
			return Fault{NotFinite, finiteNode(o.nodes[:i], o.nodes[i:])}
		}
	}
	if len(o.nodes) < 3 {
		return Fault{TooFewNodes, finiteNode(o.nodes, nil)}
	}
	if o.straight() {
		return Fault{NoArea, o.nodes[0]}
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
		if finite(node) {
			return node
		}
	}
	return mgl32.Vec3{}
}

// finite relies on 0 times an infinity or a NaN being NaN.
func finite(v mgl32.Vec3) bool { return v[0]*0+v[1]*0+v[2]*0 == 0 }

// straight reports whether all points lie on one line, to within the rounding of float32.
func (o *outline) straight() bool {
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
			if along, meet := meeting(a, b, c, d); meet {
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

// meeting returns how far along ab it meets cd. Their boxes must overlap.
func meeting(a, b, c, d point) (along float64, meet bool) {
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
