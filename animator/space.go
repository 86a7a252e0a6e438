package animator

import (
	"cmp"
	"math"
	"slices"
)

const maxPoints = 64

// A space turns parameters into the weights of at most three points: the corners
// of the triangle that holds the place, or else the ends of the nearest edge.
type space struct {
	by        []int // Parameters.
	points    []point
	edges     [][2]int
	triangles [][3]int
	width     int // The most clips that it blends at once.
}

// A point has a clip, or another space.
type point struct {
	at        vec2
	stateClip *stateClip
	inner     *space
	defined   *Point
}

type share struct {
	*point
	weight float32
}

type vec2 struct{ x, y float64 }

func (v vec2) add(w vec2) vec2      { return vec2{v.x + w.x, v.y + w.y} }
func (v vec2) sub(w vec2) vec2      { return vec2{v.x - w.x, v.y - w.y} }
func (v vec2) times(k float64) vec2 { return vec2{k * v.x, k * v.y} }
func (v vec2) dot(w vec2) float64   { return v.x*w.x + v.y*w.y }
func (v vec2) length() float64      { return math.Sqrt(v.dot(v)) }

// area returns twice a triangle's area, which is negative if it runs clockwise.
func area(a, b, c vec2) float64 { return (b.x-a.x)*(c.y-a.y) - (b.y-a.y)*(c.x-a.x) }

// weigh appends the clips that have weight for an animator's values. Their weights sum to the one given, unless the space is empty.
func (s *space) weigh(shares []share, values []float64, weight float32) []share {
	for _, corner := range s.corners(values) {
		switch corner.weight *= weight; {
		case corner.weight <= 0:
		case corner.inner != nil:
			shares = corner.inner.weigh(shares, values, corner.weight)
		default:
			shares = append(shares, corner)
		}
	}
	return shares
}

// clips returns those of all the points, at any depth.
func (s *space) clips() (clips []*stateClip) {
	for _, p := range s.points {
		if p.inner != nil {
			clips = append(clips, p.inner.clips()...)
		} else {
			clips = append(clips, p.stateClip)
		}
	}
	return clips
}

func (s *space) corners(values []float64) (shares [3]share) {
	switch {
	case len(s.points) == 0:
		return shares
	case len(s.points) == 1:
		return [3]share{{&s.points[0], 1}}
	case len(s.by) == 1:
		x, next := values[s.by[0]], 1
		for next < len(s.points)-1 && s.points[next].at.x < x {
			next++
		}
		a, b := &s.points[next-1], &s.points[next]
		return between(a, b, clamp((x-a.at.x)/(b.at.x-a.at.x), 0, 1))
	}
	at := vec2{values[s.by[0]], values[s.by[1]]}
	for _, t := range s.triangles {
		a, b, c := &s.points[t[0]], &s.points[t[1]], &s.points[t[2]]
		if u, v, w := area(at, b.at, c.at), area(a.at, at, c.at), area(a.at, b.at, at); u >= 0 && v >= 0 && w >= 0 && u+v+w > 0 {
			sum := u + v + w
			return [3]share{{a, float32(u / sum)}, {b, float32(v / sum)}, {c, float32(w / sum)}}
		}
	}
	nearest := math.Inf(1)
	for _, edge := range s.edges {
		a, b := &s.points[edge[0]], &s.points[edge[1]]
		if fraction, distance := project(at, a.at, b.at); distance < nearest {
			nearest, shares = distance, between(a, b, fraction)
		}
	}
	return shares
}

func between(a, b *point, fraction float64) [3]share {
	return [3]share{{a, float32(1 - fraction)}, {b, float32(fraction)}}
}

// project returns how far from a to b the nearest place to p lies, and its distance.
func project(p, a, b vec2) (fraction, distance float64) {
	along := b.sub(a)
	fraction = clamp(p.sub(a).dot(along)/along.dot(along), 0, 1)
	return fraction, p.sub(a.add(along.times(fraction))).length()
}

// clamp gives low for NaN.
func clamp(value, low, high float64) float64 {
	switch {
	case value > high:
		return high
	case value > low:
		return value
	}
	return low
}

// connect triangulates the points by taking the shortest edges that cross no
// other. Unlike Delaunay's rule, that needs no care for a grid's equal circles.
func (s *space) connect() {
	if len(s.by) == 1 {
		slices.SortFunc(s.points, func(a, b point) int { return cmp.Compare(a.at.x, b.at.x) })
		return
	}
	var candidates [][2]int
	for b := range s.points {
		for a := range b {
			candidates = append(candidates, [2]int{a, b})
		}
	}
	length := func(edge [2]int) float64 { return s.points[edge[0]].at.sub(s.points[edge[1]].at).length() }
	slices.SortStableFunc(candidates, func(a, b [2]int) int { return cmp.Compare(length(a), length(b)) })
	var joined [maxPoints][maxPoints]bool
	for _, edge := range candidates {
		if !s.blocked(edge) {
			s.edges, joined[edge[0]][edge[1]] = append(s.edges, edge), true
		}
	}
	for _, edge := range s.edges {
		for c := edge[1] + 1; c < len(s.points); c++ {
			if joined[edge[0]][c] && joined[edge[1]][c] {
				s.addTriangle(edge[0], edge[1], c)
			}
		}
	}
}

// measureWidth finds the most clips that a connected space blends at once.
func (s *space) measureWidth() {
	blends := func(points ...int) {
		sum := 0
		for _, i := range points {
			if inner := s.points[i].inner; inner != nil {
				sum += inner.width
			} else {
				sum++
			}
		}
		s.width = max(s.width, sum)
	}
	blends(0)
	for i := 1; len(s.by) == 1 && i < len(s.points); i++ {
		blends(i-1, i)
	}
	for _, edge := range s.edges {
		blends(edge[:]...)
	}
	for _, triangle := range s.triangles {
		blends(triangle[:]...)
	}
}

// blocked reports whether an edge would pass through a point or cross another edge.
func (s *space) blocked(edge [2]int) bool {
	a, b := s.points[edge[0]].at, s.points[edge[1]].at
	for _, p := range s.points {
		if fraction, distance := project(p.at, a, b); fraction > 0 && fraction < 1 && distance <= 1e-9*b.sub(a).length() {
			return true
		}
	}
	return slices.ContainsFunc(s.edges, func(other [2]int) bool {
		c, d := s.points[other[0]].at, s.points[other[1]].at
		apart := !slices.Contains(edge[:], other[0]) && !slices.Contains(edge[:], other[1])
		return apart && area(a, b, c)*area(a, b, d) < 0 && area(c, d, a)*area(c, d, b) < 0
	})
}

// addTriangle adds one anticlockwise, unless there is a point inside it.
func (s *space) addTriangle(i, j, k int) {
	if area(s.points[i].at, s.points[j].at, s.points[k].at) < 0 {
		j, k = k, j
	}
	a, b, c := s.points[i].at, s.points[j].at, s.points[k].at
	for n, p := range s.points {
		if n != i && n != j && n != k && area(a, b, p.at) > 0 && area(b, c, p.at) > 0 && area(c, a, p.at) > 0 {
			return
		}
	}
	s.triangles = append(s.triangles, [3]int{i, j, k})
}
