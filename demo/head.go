package demo

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// The morphs.
const (
	blinkMorph = iota
	smileMorph
	jawMorph
	morphCount
)

var (
	hairColor  = mgl32.Vec4{0.13, 0.065, 0.035, 1}
	sheenColor = mgl32.Vec4{0.26, 0.13, 0.06, 1}
	blushColor = mgl32.Vec4{0.9, 0.47, 0.38, 1}
)

// A sculptor makes the head with one expression. The head is a warped unit
// sphere, on which the features are placed.
type sculptor struct {
	skeleton.Primitive
	blink, smile, jaw float32
}

// headMesh makes each morph as the difference between two sculpts. The head is
// a mesh apart, so that the body's vertices pay nothing for morphs.
func headMesh(r *rig) *skeleton.Mesh {
	p := (&sculptor{}).sculpt()
	for _, s := range [morphCount]*sculptor{blinkMorph: {blink: 1}, smileMorph: {smile: 1}, jawMorph: {jaw: 1}} {
		morphed := s.sculpt()
		for v := range p.Positions {
			morphed.Positions[v], morphed.Normals[v] = morphed.Positions[v].Sub(p.Positions[v]), morphed.Normals[v].Sub(p.Normals[v])
		}
		p.Targets = append(p.Targets, skeleton.Target{Positions: morphed.Positions, Normals: morphed.Normals})
	}
	p.Influences, p.Joints = 1, make([]uint16, len(p.Positions))
	for range p.Positions {
		p.Weights = append(p.Weights, 1)
	}
	return &skeleton.Mesh{
		Name: "head", Joint: head, Skin: r.skin(head),
		Morphs: []int{blinkMorph, smileMorph, jawMorph}, Primitives: []*skeleton.Primitive{p},
	}
}

func (s *sculptor) sculpt() *skeleton.Primitive {
	s.skin()
	s.hair()
	s.nose()
	s.mouth()
	for _, side := range sides {
		s.ear(side)
		s.eye(side)
	}
	return &s.Primitive
}

// skull returns the point that is some height above the skin, in a direction from the head's centre.
func (s *sculptor) skull(d vec, height float32) vec {
	low, ahead := ease(0.1, -1.1, d[1]), ease(-0.5, 0.8, d[2])
	at := vec{0.099 * d[0] * (1 + 0.03*low), 0.122 * d[1], 0.11 * d[2] * (1 - 0.1*low)}
	at = at.Add(vec{0, -0.011 * low * ahead, 0.024 * low})
	at[2] -= 0.008 * ease(0.5, 1, d[2]) // A face is flatter than a ball.
	at = at.Add(vec{0.003 * d[0], 0.003, 0.003}.Mul(s.smile * cheek(d)))
	at = at.Add(vec{0, -0.016, -0.003}.Mul(s.jaw * ease(-0.4, -0.85, d[1]) * ahead))
	return at.Add(d.Mul(height)).Add(vec{0, 1.652, 0.004})
}

// cheek is 1 on the ball of each cheek, and fades to 0 around it.
func cheek(d vec) float32 {
	return ease(0.36, 0, vec{mgl32.Abs(d[0]), d[1], d[2]}.Sub(front(0.56, -0.33)).Len())
}

// front returns the direction that is seen at x and y from in front.
func front(x, y float32) vec { return vec{x, y, sqrt(1 - x*x - y*y)} }

// globe returns a direction, given turns round from the front and the fraction of the way from top to bottom.
func globe(round, down float32) vec {
	return vec{sine(down/2) * sine(round), cosine(down / 2), sine(down/2) * cosine(round)}
}

func blend(a, b mgl32.Vec4, f float32) mgl32.Vec4 { return a.Add(b.Sub(a).Mul(f)) }

// A surface gives a position and a colour for turns round a centre and the fraction of the way out from it.
type surface func(round, out float32) (vec, mgl32.Vec4)

// disc adds a fan and rings of triangles. If closed, the last ring is one point, as the first is.
func (s *sculptor) disc(spokes, rings int, closed bool, shape surface) {
	first, firstIndex := len(s.Positions), len(s.Indices)
	vertex := func(spoke, ring int) uint32 {
		if ring == 0 || closed && ring == rings {
			spoke = 0
		}
		return uint32(first + max(0, 1+(ring-1)*spokes+spoke%spokes))
	}
	for ring := range rings + 1 {
		for spoke := range spokes {
			if int(vertex(spoke, ring)) == len(s.Positions) {
				at, color := shape(float32(spoke)/float32(spokes), float32(ring)/float32(rings))
				s.Positions, s.Colors, s.Normals = append(s.Positions, at), append(s.Colors, color), append(s.Normals, vec{})
			}
			if ring == 0 {
				continue
			}
			a, b, c, d := vertex(spoke, ring), vertex(spoke+1, ring), vertex(spoke+1, ring-1), vertex(spoke, ring-1)
			if a != b {
				s.Indices = append(s.Indices, a, b, c)
			}
			if c != d {
				s.Indices = append(s.Indices, a, c, d)
			}
		}
	}
	for i := firstIndex; i < len(s.Indices); i += 3 {
		corners := s.Indices[i : i+3]
		a, b, c := s.Positions[corners[0]], s.Positions[corners[1]], s.Positions[corners[2]]
		for _, v := range corners {
			s.Normals[v] = s.Normals[v].Add(b.Sub(a).Cross(c.Sub(a)))
		}
	}
	for v := first; v < len(s.Normals); v++ {
		s.Normals[v] = s.Normals[v].Normalize()
	}
}

func (s *sculptor) skin() {
	s.disc(32, 20, true, func(round, out float32) (vec, mgl32.Vec4) {
		// The vertices gather on the face, since hair hides the crown and the back.
		d := globe(round-0.05*sine(round), out+0.1*sine(out/2))
		return s.skull(d, 0), blend(skinColor, blushColor, 0.6*cheek(d))
	})
}

// hair is a cap that swells to a quiff and rolls under at its edge.
func (s *sculptor) hair() {
	// How far down the hairline is, round from the forehead.
	hairline := curve{
		{0, 0.315}, {0.06, 0.3}, {0.125, 0.33}, {0.175, 0.44}, {5.0 / 24, 0.55}, {0.27, 0.48}, {0.34, 0.63}, {0.5, 0.73},
		{0.66, 0.63}, {0.73, 0.48}, {19.0 / 24, 0.55}, {0.825, 0.45}, {0.88, 0.375}, {0.94, 0.345}, {1, 0.315},
	}
	// Rings gather at the edge, and the last turns in under it.
	reach := curve{{0, 0}, {0.07, 0.1}, {0.72, 0.88}, {0.93, 1}, {1, 0.985}}
	s.disc(48, 14, false, func(round, out float32) (vec, mgl32.Vec4) {
		d := globe(round, hairline.looped(round)*reach.at(out))
		quiff := ease(0.85, 0, d.Sub(front(-0.2, 0.72)).Len())
		locks := cosine(6*round+0.5*out) * ease(0, 0.6, out) * ease(-0.1, 0.6, d[1])
		height := (0.007 + 0.009*ease(-0.2, 0.7, d[1]) + 0.021*quiff + 0.0028*locks) * mix(1, 0.6, ease(0.82, 0.93, out))
		return s.skull(d, mix(height, -0.003, ease(0.93, 1, out))), blend(hairColor, sheenColor, ease(0, 1, d[1])*(0.6+0.4*locks))
	})
}

func (s *sculptor) nose() {
	centre := s.skull(front(0, -0.26), -0.003)
	s.disc(12, 8, true, func(round, out float32) (vec, mgl32.Vec4) {
		d := globe(round, out)
		at := vec{0.0155 * d[0] * (1 - 0.25*d[1]), 0.018 * d[1], 0.0175 * d[2] * (1 - 0.25*d[1])}
		return centre.Add(at), blend(skinColor, blushColor, 0.5*ease(0, 1, d[2]))
	})
}

// ear adds a flattened ball that is dented on one side, its top.
func (s *sculptor) ear(side side) {
	centre, facing := s.skull(side.point(vec{0.98, -0.17, -0.09}), 0.005), side.turn(euler(-10, -32, -6).Mul(roll(-90)))
	s.disc(12, 8, true, func(round, out float32) (vec, mgl32.Vec4) {
		d, dent := globe(round, out), ease(0.36, 0.08, out)
		return centre.Add(facing.Rotate(vec{0.027 * d[0], 0.01*d[1] - 0.008*dent, 0.02 * d[2]})), blend(skinColor, blushColor, 0.8*dent)
	})
}
