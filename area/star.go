package area

import "slices"

// Most zones are convex, or at least star-shaped: from some point inside, all of
// the outline can be seen. That settles in linear time what otherwise takes a
// test of every pair, and with no branch that depends on the shape.

// classify finds the centre, the surface, and whether the outline is a star:
// whether every edge passes the centre on the same side, and they go round it once.
func (o *outline) classify() {
	var sum point
	for _, p := range o.points {
		sum.u, sum.v = sum.u+p.u, sum.v+p.v
	}
	// Rounded like a node, so that turns about it are as exact as the others.
	n := len(o.points)
	centre := point{float64(float32(sum.u / float64(n))), float64(float32(sum.v / float64(n)))}
	var twice float64
	var sides, windings int
	a := o.points[n-1]
	for _, b := range o.points {
		side := turn(centre, a, b)
		twice, sides = twice+side, sides+boolToInt(side > 0)-boolToInt(side < 0)
		windings += boolToInt(a.v < centre.v) & boolToInt(b.v >= centre.v)
		a = b
	}
	o.centre, o.surface, o.star = centre, twice/2, (sides == n || sides == -n) && windings == 1
}

// clipStarEars clips ears off an anticlockwise star, appends their triangles to dst and
// leaves the few points that remain. A convex corner is an ear if the centre is
// still inside without it, because no other point lies in its sector.
func (o *outline) clipStarEars(dst []uint32) []uint32 {
	centre, end := o.centre, len(dst)
	dst = slices.Grow(dst, 3*(len(o.points)-2))[:end+3*(len(o.points)-2)]
	for before := 0; len(o.points) > 3 && len(o.points) != before; {
		points, source := o.points, o.source
		before = len(points)
		kept, ear := 0, 0
		a, b, fromA, fromB := points[before-1], points[0], source[before-1], source[0]
		for i := 1; i < before; i++ {
			c, fromC := points[i], source[i]
			ear = boolToInt(turn(a, b, c) > 0) & boolToInt(turn(centre, a, c) > 0) &^ ear // Never two in a row.
			// Both are written, and one is kept.
			dst[end], dst[end+1], dst[end+2] = fromA, fromB, fromC
			points[kept], source[kept] = b, fromB
			end, kept = end+3*ear, kept+1-ear
			a, b, fromA, fromB = b, c, fromB, fromC
		}
		points[kept], source[kept] = b, fromB
		o.points, o.source = points[:kept+1], source[:kept+1]
	}
	return dst[:end]
}

// boolToInt is 1 for true and 0 for false, which compiles to no branch.
func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}
