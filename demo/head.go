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
	hairColor   = mgl32.Vec4{0.13, 0.065, 0.035, 1}
	blushColor  = mgl32.Vec4{0.9, 0.47, 0.38, 1}
	eyeColor    = mgl32.Vec4{0.018, 0.012, 0.012, 1}
	mouthColor  = mgl32.Vec4{0.16, 0.025, 0.025, 1}
	tongueColor = mgl32.Vec4{0.75, 0.2, 0.19, 1}
	whiteColor  = mgl32.Vec4{1, 1, 1, 1}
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
	s.blob(s.skull(front(0, -0.27), -0.002), vec{0.0135, 0.018, 0.0165}, pitch(-18), blend(skinColor, blushColor, 0.35))
	s.mouth()
	for _, side := range sides {
		s.blob(s.skull(side.point(vec{0.98, -0.16, -0.1}), 0.003), vec{0.009, 0.027, 0.018}, side.turn(euler(-12, -28, -8)), skinColor)
		s.eye(side)
	}
	return &s.Primitive
}

// skull returns the point that is some height above the skin, in a direction from the head's centre.
func (s *sculptor) skull(d vec, height float32) vec {
	low, ahead := ease(0.1, -1.1, d[1]), ease(-0.5, 0.8, d[2])
	at := vec{0.094 * d[0] * (1 - 0.1*low), 0.118 * d[1], 0.106 * d[2] * (1 - 0.22*low)}
	at = at.Add(vec{0, -0.016 * low * ahead, 0.036 * low})
	at[2] -= 0.008 * ease(0.5, 1, d[2]) // A face is flatter than a ball.
	at = at.Add(vec{0.003 * d[0], 0.003, 0.003}.Mul(s.smile * cheek(d)))
	at = at.Add(vec{0, -0.016, -0.003}.Mul(s.jaw * ease(-0.4, -0.85, d[1]) * ahead))
	return at.Add(d.Mul(height)).Add(vec{0, 1.662, 0.004})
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

// disc adds a fan and rings of triangles, with the normals of another surface
// if one is given. If closed, the last ring is one point, as the first is.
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
	s.disc(28, 18, true, func(round, out float32) (vec, mgl32.Vec4) {
		// The vertices gather on the face, since hair hides the crown and the back.
		d := globe(round-0.05*sine(round), out+0.1*sine(out/2))
		return s.skull(d, 0), blend(skinColor, blushColor, 0.6*cheek(d))
	})
}

// hair is a cap that swells to a quiff and rolls under at its edge.
func (s *sculptor) hair() {
	// How far down the hairline is, round from the forehead.
	hairline := curve{
		{0, 0.315}, {0.06, 0.3}, {0.125, 0.33}, {0.175, 0.44}, {0.215, 0.56}, {0.265, 0.48}, {0.33, 0.62}, {0.5, 0.72},
		{0.67, 0.62}, {0.735, 0.48}, {0.785, 0.56}, {0.825, 0.45}, {0.88, 0.375}, {0.94, 0.345}, {1, 0.315},
	}
	reach := curve{{0, 0}, {0.1, 0.14}, {0.7, 0.88}, {0.9, 1}, {1, 0.99}}
	s.disc(40, 10, false, func(round, out float32) (vec, mgl32.Vec4) {
		d := globe(round, hairline.looped(round)*reach.at(out))
		quiff := ease(0.8, 0, d.Sub(front(-0.18, 0.72)).Len())
		height := (0.007 + 0.01*ease(-0.2, 0.7, d[1]) + 0.02*quiff) * mix(1, 0.6, ease(0.8, 0.9, out))
		return s.skull(d, mix(height, -0.003, ease(0.9, 1, out))), hairColor
	})
}

func (s *sculptor) blob(centre, size vec, rotation quat, color mgl32.Vec4) {
	s.disc(10, 6, true, func(round, out float32) (vec, mgl32.Vec4) {
		d := globe(round, out)
		return centre.Add(rotation.Rotate(vec{d[0] * size[0], d[1] * size[1], d[2] * size[2]})), color
	})
}

// paint lays a unit circle on the face, a height above the skin, where place puts it.
func (s *sculptor) paint(spokes, rings int, height float32, color mgl32.Vec4, place func(x, y float32) (float32, float32)) {
	first := len(s.Positions)
	var normals []vec
	s.disc(spokes, rings, false, func(round, out float32) (vec, mgl32.Vec4) {
		x, y := place(out*cosine(round), out*sine(round))
		// A shut eye has no area to take a normal from, so all take the skin's.
		at := s.skull(front(x, y), height)
		normals = append(normals, s.skull(front(x+0.01, y), height).Sub(at).Cross(s.skull(front(x, y+0.01), height).Sub(at)).Normalize())
		return at, color
	})
	copy(s.Normals[first:], normals)
}

func (s *sculptor) eye(side side) {
	centre := 0.37 * side.sign()
	onEye := func(x, y float32) (float32, float32) {
		open := 0.128*y + 0.028*s.smile*(1-y)*(1-x*x)
		shut := -0.06 + 0.05*x*x + 0.018*y
		return centre + mix(0.105, 0.145, s.blink)*x, mix(open, shut, s.blink) - 0.02
	}
	s.paint(16, 2, 0.0008, eyeColor, onEye)
	// The glint sinks beneath the lid as the eye shuts.
	s.paint(8, 1, mix(0.0018, -0.0002, s.blink), whiteColor, func(x, y float32) (float32, float32) {
		return onEye(0.3+0.3*x, 0.42+0.22*y)
	})
	s.paint(16, 1, 0.0014, hairColor, func(x, y float32) (float32, float32) {
		outward := x * side.sign()
		return 1.05*centre + 0.18*x, 0.255 + 0.03*y*(1-0.3*outward) - 0.04*x*x - 0.012*outward + 0.03*s.smile - 0.025*s.blink
	})
}

func (s *sculptor) mouth() {
	// From -1 on the lower lip to 1 on the upper.
	onMouth := func(x, y float32) (float32, float32) {
		line := -0.53 + mix(0.06, 0.085, s.smile)*x*x + 0.025*s.smile
		return x * (0.27 + 0.09*s.smile - 0.04*s.jaw), line + 0.013*y - (0.05*s.smile+0.06*s.jaw)*(sqrt(1-x*x)-y)
	}
	s.paint(24, 2, 0.0008, mouthColor, onMouth)
	// Teeth and tongue have no height until the lips part.
	parted := 0.6*s.smile + 0.4*s.jaw
	s.paint(16, 1, 0.0016, whiteColor, func(x, y float32) (float32, float32) {
		x, top := onMouth(0.76*x, 0.92*sqrt(1-0.76*0.76*x*x))
		return x, top - 0.014 + parted*(0.008+0.036*(y-1)*ease(0.6, -0.2, y)*1.2)
	})
	s.paint(12, 1, 0.0014, tongueColor, func(x, y float32) (float32, float32) {
		x, bottom := onMouth(0.5*x, -0.85*sqrt(1-0.25*x*x))
		return x, bottom + (0.012*s.smile+0.03*s.jaw)*(y+sqrt(1-x*x))
	})
}
