// Normals. They are stored as points of an octahedron that is unfolded into a square
// (Meyer and others, 2010), and can be predicted from the faces around their vertex.

package draco

import (
	"fmt"
	"math/bits"
)

// An octahedron is the transform for normals. Its square runs from 0 to twice its
// radius; the half with positive x is the diamond in the middle.
type octahedron struct{ radius int32 }

func (r *reader) readOctahedron() octahedron {
	largest := r.uint(4)
	r.uint(4) // The radius, which follows from the above.
	width := bits.Len32(largest)
	if largest%2 == 0 || width < 2 || width > maxQuantisationBits {
		r.fail(fmt.Errorf("normals cannot be quantised to %d steps", largest))
		return octahedron{}
	}
	return octahedron{1<<(width-1) - 1}
}

// correct applies the correction where the encoder measured it: with the guess
// folded into the diamond, and turned into the lower left quarter.
func (o octahedron) correct(correction, guess []int32) {
	s, t := guess[0]-o.radius, guess[1]-o.radius
	outside := abs(s)+abs(t) > o.radius
	if outside {
		s, t = o.fold(s, t)
	}
	turns := turnsToLowerLeft(s, t)
	s, t = turn(s, t, turns)
	s, t = turn(o.wrap(s+correction[0]), o.wrap(t+correction[1]), -turns)
	if outside {
		s, t = o.fold(s, t)
	}
	correction[0], correction[1] = s+o.radius, t+o.radius
}

// fold mirrors a point, given from the centre, in the nearest side of the diamond.
func (o octahedron) fold(s, t int32) (int32, int32) {
	switch {
	case s >= 0 && t >= 0:
		return o.radius - t, o.radius - s
	case s <= 0 && t <= 0:
		return -o.radius - t, -o.radius - s
	case s > 0:
		return t + o.radius, s - o.radius
	}
	return t - o.radius, s + o.radius
}

func (o octahedron) wrap(v int32) int32 {
	switch {
	case v > o.radius:
		return v - (2*o.radius + 1)
	case v < -o.radius:
		return v + (2*o.radius + 1)
	}
	return v
}

func turnsToLowerLeft(s, t int32) int {
	switch {
	case s >= 0 && t < 0:
		return 1
	case s > 0:
		return 2
	case t > 0:
		return 3
	}
	return 0
}

// turn rotates a point clockwise by quarter turns.
func turn(s, t int32, quarters int) (int32, int32) {
	for range quarters & 3 {
		s, t = t, -s
	}
	return s, t
}

// project scales a direction onto the octahedron.
func (o octahedron) project(v vector) vector {
	const maxLength = 1 << 29
	if length := v.taxicab(); length > maxLength {
		v = v.over(length / maxLength)
	}
	radius, length := int64(o.radius), v.taxicab()
	if length == 0 {
		return vector{x: radius}
	}
	on := v.times(radius).over(length)
	if on.z = radius - abs(on.x) - abs(on.y); v.z < 0 { // This takes up the rounding.
		on.z = -on.z
	}
	return on
}

// unfold returns where a point of the octahedron is in the square.
func (o octahedron) unfold(v vector) (s, t int32) {
	s, t = int32(v.y), int32(v.z)
	if v.x < 0 {
		s, t = o.radius-abs(t), o.radius-abs(s)
		if v.y < 0 {
			s = -s
		}
		if v.z < 0 {
			t = -t
		}
	}
	// The two halves of each side of the square are the same normals. One half stands for both.
	switch {
	case abs(s) == o.radius && abs(t) == o.radius:
		s, t = o.radius, o.radius
	case s == -o.radius && t > 0, s == o.radius && t < 0:
		t = -t
	case t == o.radius && s < 0, t == -o.radius && s > 0:
		s = -s
	}
	return s + o.radius, t + o.radius
}

// readNormals returns a predictor that adds up the normals of the faces at a vertex,
// weighted by area. A flag for each value can reverse the result.
func (p *prediction) readNormals(o octahedron) predictor {
	reversed := p.flagDecoder()
	return func(guess []int32, entry int) {
		centre := p.position(p.corners[entry])
		var normal vector
		for c := range p.around(p.corners[entry]) {
			normal = normal.plus(p.position(c.next()).minus(centre).cross(p.position(c.previous()).minus(centre)))
		}
		if normal = o.project(normal); reversed.next() {
			normal = normal.times(-1)
		}
		guess[0], guess[1] = o.unfold(normal)
	}
}
