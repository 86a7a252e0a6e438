package fbx

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// A triangulator cuts polygons into triangles by clipping ears, since a fan fails on a concave one.
type triangulator struct {
	gaveUp bool // Some polygon took too long, and was finished with no regard to its shape.

	ring   []ringCorner
	reflex []int // The corners that bend inwards at the start, as a k-d tree. Only these can lie inside an ear.
	queue  []int // The corners to try.
	budget int
}

// A ringCorner is a corner in the polygon's plane, among those that are left.
type ringCorner struct {
	at             mgl64.Vec2
	previous, next int
	clipped        bool
	turn           int // Its latest place in the queue.
}

// What a corner must be to be clipped. A polygon that crosses itself runs out of ears, and then less will do.
const (
	mustBeEar = iota
	mustBeConvex
	anyCorner
)

// triangulate appends the triangles of a polygon with three or more corners, and keeps its winding.
func (t *triangulator) triangulate(indices []uint32, outline []mgl32.Vec3, v []uint32) []uint32 {
	switch len(outline) {
	case 3:
		return append(indices, v[0], v[1], v[2])
	case 4:
		if cutsFromSecond(outline) {
			return append(indices, v[1], v[2], v[3], v[3], v[0], v[1])
		}
		return append(indices, v[0], v[1], v[2], v[2], v[3], v[0])
	}
	t.flatten(outline)
	const stepsPerCorner = 2048
	t.budget = stepsPerCorner * len(outline)
	left, start, demand := len(outline), 0, mustBeEar
	for left >= 3 {
		before := left
		t.queueRing(start, left)
		for turn := 0; turn < len(t.queue) && left >= 3; turn++ {
			at := t.queue[turn]
			c := &t.ring[at]
			if c.clipped || c.turn != turn || left > 3 && !t.meets(at, demand) {
				continue
			}
			indices = append(indices, v[c.previous], v[at], v[c.next])
			t.ring[c.previous].next, t.ring[c.next].previous, c.clipped = c.next, c.previous, true
			// The neighbours wait for the rest of the ring, which makes fewer slivers than staying in one place.
			t.enqueue(c.previous)
			t.enqueue(c.next)
			left, start, demand = left-1, c.next, mustBeEar
		}
		if left == before {
			demand++
		}
	}
	t.gaveUp = t.gaveUp || t.budget <= 0
	return indices
}

func (t *triangulator) queueRing(start, corners int) {
	t.queue, t.budget = t.queue[:0], t.budget-corners
	for range corners {
		t.enqueue(start)
		start = t.ring[start].next
	}
}

func (t *triangulator) enqueue(corner int) {
	t.ring[corner].turn, t.queue = len(t.queue), append(t.queue, corner)
}

func (t *triangulator) meets(corner, demand int) bool {
	if demand == anyCorner || t.budget <= 0 {
		return true
	}
	c := t.ring[corner]
	return t.bend(corner) > 0 && (demand == mustBeConvex || !t.anyInside(t.reflex, 0, [3]mgl64.Vec2{t.ring[c.previous].at, c.at, t.ring[c.next].at}))
}

// cutsFromSecond chooses a quad's diagonal: the one that lies inside it, or else the shorter.
func cutsFromSecond(p []mgl32.Vec3) bool {
	first, second := p[2].Sub(p[0]), p[3].Sub(p[1])
	folds := func(diagonal, from, one, other mgl32.Vec3) bool {
		return diagonal.Cross(one.Sub(from)).Dot(diagonal.Cross(other.Sub(from))) > 0
	}
	firstFolds, secondFolds := folds(first, p[0], p[1], p[3]), folds(second, p[1], p[0], p[2])
	if firstFolds != secondFolds {
		return firstFolds
	}
	return second.LenSqr() < first.LenSqr()
}

// flatten projects a polygon along the main axis of its normal, so that it runs anticlockwise.
func (t *triangulator) flatten(outline []mgl32.Vec3) {
	relative := func(i int) mgl64.Vec3 {
		p, origin := outline[i], outline[0]
		return mgl64.Vec3{float64(p[0]) - float64(origin[0]), float64(p[1]) - float64(origin[1]), float64(p[2]) - float64(origin[2])}
	}
	var normal mgl64.Vec3
	for i := 2; i < len(outline); i++ {
		normal = normal.Add(relative(i - 1).Cross(relative(i)))
	}
	main := 0
	for axis := range normal {
		if math.Abs(normal[axis]) > math.Abs(normal[main]) {
			main = axis
		}
	}
	x, y := (main+1)%3, (main+2)%3
	if normal[main] < 0 {
		x, y = y, x
	}
	t.ring, t.reflex = t.ring[:0], t.reflex[:0]
	for i := range outline {
		p := relative(i)
		t.ring = append(t.ring, ringCorner{at: mgl64.Vec2{p[x], p[y]}, previous: (i + len(outline) - 1) % len(outline), next: (i + 1) % len(outline)})
	}
	for i := range t.ring {
		if t.bend(i) <= 0 {
			t.reflex = append(t.reflex, i)
		}
	}
	t.arrange(t.reflex, 0)
}

// arrange makes a k-d tree: the middle corner splits the others along an axis, and each half does so along the other.
func (t *triangulator) arrange(corners []int, axis int) {
	if len(corners) > 1 {
		slices.SortFunc(corners, func(a, b int) int { return cmp.Compare(t.ring[a].at[axis], t.ring[b].at[axis]) })
		t.arrange(corners[:len(corners)/2], 1-axis)
		t.arrange(corners[len(corners)/2+1:], 1-axis)
	}
}

// area is twice that of a triangle, and negative if it runs clockwise.
func area(a, b, c mgl64.Vec2) float64 {
	return float64((b[0]-a[0])*(c[1]-a[1])) - float64((b[1]-a[1])*(c[0]-a[0])) // Unfused, so that every processor cuts alike.
}

func (t *triangulator) bend(i int) float64 {
	return area(t.ring[t.ring[i].previous].at, t.ring[i].at, t.ring[t.ring[i].next].at)
}

// anyInside reports whether a corner of a k-d tree lies in a triangle.
// One at the same place as the triangle's own does not count: that is the seam to a hole.
func (t *triangulator) anyInside(tree []int, axis int, triangle [3]mgl64.Vec2) bool {
	if len(tree) == 0 {
		return false
	}
	t.budget--
	middle, a, b, c := len(tree)/2, triangle[0], triangle[1], triangle[2]
	corner := t.ring[tree[middle]]
	p := corner.at
	return !corner.clipped && p != a && p != b && p != c && area(a, b, p) >= 0 && area(b, c, p) >= 0 && area(c, a, p) >= 0 ||
		min(a[axis], b[axis], c[axis]) <= p[axis] && t.anyInside(tree[:middle], 1-axis, triangle) ||
		max(a[axis], b[axis], c[axis]) >= p[axis] && t.anyInside(tree[middle+1:], 1-axis, triangle)
}
