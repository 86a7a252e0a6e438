package simplify

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
)

// mostTriangles is how many a point may have and still be worked on. It keeps a huge fan from taking quadratic time.
const mostTriangles = 256

// A collapse moves one point onto a neighbour.
type collapse struct {
	cost     float64
	from, to int32
	version  uint32 // Of from's surroundings, when the cost was worked out.
}

type queue []collapse

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].cost < q[j].cost }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(c any)        { *q = append(*q, c.(collapse)) }
func (q *queue) Pop() (c any) {
	c, *q = (*q)[len(*q)-1], (*q)[:len(*q)-1]
	return c
}

// A collapser takes triangles out of a surface, the least missed first.
type collapser struct {
	*surface
	queue    queue
	versions []uint32

	// Scratch.
	around, beyond, changed []neighbour
	moves                   []move
	options                 []collapse
}

// A neighbour is the far end of an edge.
type neighbour struct {
	point     int32
	triangles int // That have the edge: 1 on a border.
}

// A move says which wedge takes another's place. A wedge that has none across the edge goes there itself,
// so that no triangle ever has corners on both sides of a seam.
type move struct {
	from, to int32
	matches  int
}

func newCollapser(s *surface) *collapser {
	c := &collapser{surface: s, versions: make([]uint32, len(s.points))}
	for p := range int32(len(s.points)) {
		c.consider(p)
	}
	return c
}

// reduceTo collapses edges until at most some triangles remain, or none can go. It never takes the last.
func (c *collapser) reduceTo(triangles int) {
	for c.remaining > triangles && len(c.queue) > 0 {
		next := heap.Pop(&c.queue).(collapse)
		if next.version != c.versions[next.from] {
			continue
		}
		c.changed = c.neighbours(c.changed, next.from)
		if slices.Contains(c.changed, neighbour{next.to, c.remaining}) {
			continue
		}
		c.apply(next.from, next.to)
		c.around = c.neighbours(c.around, next.to)
		for _, n := range c.around {
			if !slices.ContainsFunc(c.changed, func(other neighbour) bool { return other.point == n.point }) {
				c.changed = append(c.changed, n)
			}
		}
		for _, n := range c.changed {
			c.consider(n.point)
		}
	}
}

// neighbours reuses dst.
func (s *surface) neighbours(dst []neighbour, p int32) []neighbour {
	dst = dst[:0]
	for _, t := range s.points[p].triangles {
	corners:
		for _, other := range s.corners(t) {
			for i := range dst {
				if dst[i].point == other {
					dst[i].triangles++
					continue corners
				}
			}
			if other != p {
				dst = append(dst, neighbour{other, 1})
			}
		}
	}
	return dst
}

func onBorder(n neighbour) bool { return n.triangles == 1 }

// consider queues a point's cheapest collapse, in place of any that it had.
func (c *collapser) consider(from int32) {
	c.versions[from]++
	if len(c.points[from].triangles) > mostTriangles {
		return
	}
	c.around, c.options = c.neighbours(c.around, from), c.options[:0]
	border := slices.ContainsFunc(c.around, onBorder)
	for _, n := range c.around {
		if (!border || onBorder(n)) && len(c.points[n.point].triangles) <= mostTriangles {
			c.options = append(c.options, collapse{c.shapeError(from, n.point), from, n.point, c.versions[from]})
		}
	}
	slices.SortFunc(c.options, func(a, b collapse) int { return cmp.Compare(a.cost, b.cost) })
	best := collapse{cost: math.Inf(1)}
	for _, option := range c.options {
		if option.cost >= best.cost { // The other terms only add.
			break
		}
		if !c.matchWedges(from, option.to) {
			continue
		}
		for _, m := range c.moves {
			option.cost += max(0, c.wedges[m.from].quadric.at(c.position(option.to, 0), &c.wedges[m.to].values))
		}
		if option.cost >= best.cost {
			continue
		}
		// Planes do not notice a part that flattens or vanishes, so those are charged for the whole way that the point goes.
		if c.pinches(from, option.to) || c.folds(from, option.to) {
			const penalty = 4
			way := c.position(from, 0).Sub(*c.position(option.to, 0))
			option.cost += penalty * c.points[from].area * way.Dot(way)
		}
		if option.cost < best.cost {
			best = option
		}
	}
	if !math.IsInf(best.cost, 1) {
		// The summed error would give up fingers and eyes first, and its mean would never give them up. This lies between.
		best.cost /= math.Pow(c.points[from].area, 0.75) + 1e-12
		heap.Push(&c.queue, best)
	}
}

func (c *collapser) shapeError(from, to int32) (sum float64) {
	quadrics := c.quadrics[int(from)*c.poses:][:c.poses]
	for pose := range quadrics {
		sum += quadrics[pose].at(c.position(to, pose))
	}
	// On a plane every collapse is free. The shortest first keeps triangles well shaped.
	way := c.position(from, 0).Sub(*c.position(to, 0))
	return max(sum, 0) + 1e-5*c.points[from].area*way.Dot(way)
}

// matchWedges fills in the moves of a collapse. It fails if a mesh would need a point that only other meshes have.
func (c *collapser) matchWedges(from, to int32) bool {
	c.moves = c.moves[:0]
	for _, t := range c.points[from].triangles {
		own, across := int32(-1), int32(-1)
		for _, w := range c.triangles[t] {
			switch c.wedges[w].point {
			case from:
				own = w
			case to:
				across = w
			}
		}
		at := c.moveOf(own)
		if at < 0 {
			at, c.moves = len(c.moves), append(c.moves, move{from: own, to: own})
		}
		if m := &c.moves[at]; across >= 0 && across != m.to {
			m.to, m.matches = across, m.matches+1
		}
	}
	for i, m := range c.moves {
		if m.matches > 1 { // A seam ends here.
			c.moves[i].to = m.from
		}
		if _, ok := c.originIn(to, c.parts[c.wedges[m.from].part].mesh); !ok {
			return false
		}
	}
	return true
}

func (c *collapser) moveOf(wedge int32) int {
	return slices.IndexFunc(c.moves, func(m move) bool { return m.from == wedge })
}

// pinches reports whether a collapse would close a hole or a tube, or flatten a part. It needs from's neighbours in c.around.
func (c *collapser) pinches(from, to int32) bool {
	c.beyond = c.neighbours(c.beyond, to)
	shared, faces := 0, 0
	for _, n := range c.around {
		if n.point == to {
			faces = n.triangles
		}
		for _, other := range c.beyond {
			if other.point == n.point {
				shared++
			}
		}
	}
	if len(c.points[from].triangles) == faces || len(c.around) == 3 && len(c.beyond) == 3 && faces == 2 { // A tip, or a tetrahedron.
		return true
	}
	return shared != faces
}

// folds reports whether a collapse would turn a triangle over.
func (c *collapser) folds(from, to int32) bool {
	for _, t := range c.points[from].triangles {
		corners := c.corners(t)
		if slices.Contains(corners[:], to) {
			continue
		}
		before := c.normal(corners, 0)
		corners[slices.Index(corners[:], from)] = to
		if turnsOver(before, c.normal(corners, 0)) {
			return true
		}
	}
	return false
}

// turnsOver includes turning nearly on edge, since a few such steps would go all the way.
func turnsOver(before, after vec) bool {
	return before != vec{} && before.Dot(after) <= 0.25*before.Len()*after.Len()
}

func (c *collapser) apply(from, to int32) {
	c.matchWedges(from, to)
	source, target := &c.points[from], &c.points[to]
	for _, t := range source.triangles {
		corners := c.corners(t)
		if !slices.Contains(corners[:], to) {
			w := &c.triangles[t][slices.Index(corners[:], from)]
			*w, target.triangles = c.moves[c.moveOf(*w)].to, append(target.triangles, t)
			continue
		}
		for _, p := range corners {
			if p != from {
				c.points[p].triangles = slices.DeleteFunc(c.points[p].triangles, func(other int32) bool { return other == t })
			}
		}
		c.triangles[t][0] = -1
		c.remaining--
	}
	for _, m := range c.moves {
		if m.to == m.from {
			c.wedges[m.from].point = to
		} else {
			c.wedges[m.to].quadric.add(&c.wedges[m.from].quadric)
		}
	}
	for pose := range c.poses {
		c.quadrics[int(to)*c.poses+pose].add(&c.quadrics[int(from)*c.poses+pose])
	}
	target.area += source.area
	source.triangles, source.into = nil, to
	c.versions[from]++
}
