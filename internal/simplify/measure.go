package simplify

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// A gauge finds how far the surface's points lie from one level.
type gauge struct {
	model     *skeleton.Model
	triangles [][3]int32 // Of the vertices that a skinner gives.
	fans      [][]int32  // For each point, the triangles that are likely to be nearest.

	skinner *skinner
	near    []int32 // For each point, a triangle that was near in the last pose.
}

// measure fills in each level's errors: at rest, and at some moments or, if there are none, in bent poses.
func (s *surface) measure(gauges []*gauge, moments []moment, reports []Report) {
	for _, g := range gauges {
		g.skinner, g.near = newSkinner(g.model), make([]int32, len(s.points))
	}
	pose := skeleton.NewPose(s.model, 0)
	try := func(m moment) {
		fine := s.skinner.skin(pose)
		for l, g := range gauges {
			report := &reports[l]
			if worst := s.furthest(g, fine, g.skinner.skin(pose), report.Error*s.extent) / s.extent; worst > report.Error*(1+1e-4) {
				report.Error, report.Clip, report.Time = worst, m.clip, m.time
			}
		}
	}
	try(moment{})
	for l := range reports {
		reports[l].RestError = reports[l].Error
	}
	for _, m := range moments {
		pose.Sample(m.clip, m.time)
		try(m)
	}
	for n := 0; len(moments) == 0 && n < bentPoses; n++ {
		bend(pose, n)
		try(moment{})
	}
}

// furthest returns the greatest distance from a point to a level, or least if that is greater.
// A point's search ends at the first triangle that shows it is not the furthest, so few look at all.
func (s *surface) furthest(g *gauge, fine, coarse []mgl32.Vec3, least float64) float64 {
	if len(g.triangles) == 0 {
		return least
	}
	const floor, stride = 1e-6, 7919 // Points are visited out of order, so that a far one is met early.
	worst := math.Pow(max(least, floor*s.extent), 2)
	for start := range min(stride, len(s.points)) {
		for p := start; p < len(s.points); p += stride {
			o := s.points[p].origins[0]
			at, nearest := widen(fine[s.parts[o.part].first+int(o.vertex)]), math.Inf(1)
			within := func(t int32) bool {
				c := g.triangles[t]
				if square := squareDistance(at, widen(coarse[c[0]]), widen(coarse[c[1]]), widen(coarse[c[2]])); square < nearest {
					nearest, g.near[p] = square, t
				}
				return nearest <= worst
			}
			found := within(g.near[p])
			for i := 0; !found && i < len(g.fans[p]); i++ {
				found = within(g.fans[p][i])
			}
			found = found || p > 0 && within(g.near[p-1])
			for t := 0; !found && t < len(g.triangles); t++ {
				found = within(int32(t))
			}
			if !math.IsInf(nearest, 1) {
				worst = max(worst, nearest)
			}
		}
	}
	return math.Sqrt(worst)
}

// squareDistance is from a point to a triangle.
func squareDistance(p, a, b, c vec) float64 {
	ab, bc, ca := b.Sub(a), c.Sub(b), a.Sub(c)
	ap, bp, cp := p.Sub(a), p.Sub(b), p.Sub(c)
	n := ab.Cross(bc)
	if ab.Cross(ap).Dot(n) > 0 && bc.Cross(bp).Dot(n) > 0 && ca.Cross(cp).Dot(n) > 0 {
		height := ap.Dot(n)
		return height * height / n.Dot(n)
	}
	return min(squareToEdge(ap, ab), squareToEdge(bp, bc), squareToEdge(cp, ca))
}

// squareToEdge takes the point and the edge's end from the edge's start.
func squareToEdge(p, edge vec) float64 {
	if along := p.Dot(edge); along > 0 {
		p = p.Sub(edge.Mul(min(1, along/edge.Dot(edge))))
	}
	return p.Dot(p)
}
