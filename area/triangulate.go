package area

import "slices"

func (o *outline) reverse() {
	slices.Reverse(o.points)
	slices.Reverse(o.source)
}

// A corner is a point in the ring that ear clipping shrinks.
type corner struct {
	point
	before, after int32
	source        uint32
	convex        bool
}

// triangulate appends three node indices for each triangle of a simple,
// anticlockwise outline. It clips ears: convex corners whose triangle holds no
// other point. Only reflex corners, which here include straight ones, need testing.
func (o *outline) triangulate(dst []uint32) []uint32 {
	if o.star {
		dst = o.clipStarEars(dst)
	}
	ring, reflex := o.buildRing()
	dst = slices.Grow(dst, 3*(len(ring)-2))
	for b, left, tried := &ring[0], len(ring), 0; left >= 3; {
		a, c := &ring[b.before], &ring[b.after]
		// A simple polygon always has an ear; the count only guards against rounding.
		tried++
		if tried <= left && (!b.convex || blocked(a.point, b.point, c.point, reflex)) {
			b = c
			continue
		}
		dst = append(dst, a.source, b.source, c.source)
		a.after, c.before = b.after, b.before
		if !a.convex && turn(ring[a.before].point, a.point, c.point) > 0 {
			a.convex, reflex = true, without(reflex, a.point)
		}
		if !c.convex && turn(a.point, c.point, ring[c.after].point) > 0 {
			c.convex, reflex = true, without(reflex, c.point)
		}
		// Skipping a corner makes rounder triangles than a fan.
		b, left, tried = &ring[c.after], left-1, 0
	}
	return dst
}

func (o *outline) buildRing() (ring []corner, reflex []point) {
	n := len(o.points)
	o.ring, o.reflex = slices.Grow(o.ring[:0], n), slices.Grow(o.reflex[:0], n)
	ring, reflex = o.ring[:n], o.reflex[:n]
	count := 0
	for after, at, before := 0, n-1, n-2; after < n; after, at, before = after+1, after, at {
		c := &ring[at]
		c.point, c.before, c.after, c.source = o.points[at], int32(before), int32(after), o.source[at]
		c.convex = turn(o.points[before], c.point, o.points[after]) > 0
		reflex[count] = c.point // Written either way, which spares a branch that is hard to predict.
		if !c.convex {
			count++
		}
	}
	return ring, reflex[:count]
}

// blocked reports whether a reflex corner other than a and c lies in or on the triangle.
func blocked(a, b, c point, reflex []point) bool {
	for _, p := range reflex {
		if turn(c, a, p) >= 0 && p != a && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 {
			return true
		}
	}
	return false
}

func without(points []point, p point) []point {
	last := len(points) - 1
	points[slices.Index(points, p)] = points[last]
	return points[:last]
}
