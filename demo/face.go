package demo

import "github.com/go-gl/mathgl/mgl32"

var (
	eyeColor    = mgl32.Vec4{0.018, 0.012, 0.012, 1}
	mouthColor  = mgl32.Vec4{0.16, 0.025, 0.025, 1}
	tongueColor = mgl32.Vec4{0.75, 0.2, 0.19, 1}
	whiteColor  = mgl32.Vec4{1, 1, 1, 1}
)

// paint lays a unit circle on the face, a height above the skin, where place
// puts it. It is made of upright strips, so that it can close to a curved line.
func (s *sculptor) paint(strips, rows int, height float32, color mgl32.Vec4, place func(x, y float32) (float32, float32)) {
	for column := range strips + 1 {
		angle := float32(column) / float32(2*strips)
		for row := range rows + 1 {
			x, y := place(-cosine(angle), sine(angle)*(2*float32(row)/float32(rows)-1))
			at := s.skull(front(x, y), height)
			// A shut eye has no area to take a normal from, so all take the skin's.
			normal := s.skull(front(x+0.01, y), height).Sub(at).Cross(s.skull(front(x, y+0.01), height).Sub(at))
			v, before := uint32(len(s.Positions)), uint32(len(s.Positions)-rows-1)
			s.Positions, s.Normals, s.Colors = append(s.Positions, at), append(s.Normals, normal.Normalize()), append(s.Colors, color)
			if column > 0 && row > 0 {
				s.Indices = append(s.Indices, before-1, v-1, v, before-1, v, before)
			}
		}
	}
}

func (s *sculptor) eye(side side) {
	centre := 0.36 * side.sign()
	// A smile arches the eye without narrowing it, so that a blink on top cannot turn it inside out.
	onEye := func(x, y float32) (float32, float32) {
		open, shut := 0.13*y, -0.06+0.05*x*x+0.02*y
		return centre + mix(0.108, 0.145, s.blink)*x, mix(open, shut, s.blink) - 0.02 + 0.02*s.smile*(1-x*x)
	}
	s.paint(10, 2, 0.0008, eyeColor, onEye)
	// The glint sinks into the eye as it shuts.
	s.paint(6, 1, mix(0.0018, 0.0002, s.blink), whiteColor, func(x, y float32) (float32, float32) {
		return onEye(0.28+0.32*x, 0.42+0.22*y)
	})
	s.paint(8, 1, 0.0012, hairColor, func(x, y float32) (float32, float32) {
		outward := x * side.sign()
		return 1.05*centre + 0.18*x, 0.25 + 0.03*y*(1-0.3*outward) - 0.04*x*x - 0.008*outward + 0.03*s.smile - 0.025*s.blink
	})
}

func (s *sculptor) mouth() {
	gap := 0.1*s.smile + 0.12*s.jaw
	// The line where shut lips meet, which is the top of an open mouth.
	lips := func(x float32) (across, top float32) {
		top = -0.5 + mix(0.07, 0.085, s.smile)*x*x + 0.025*s.smile + 0.015*s.jaw*(1-3*x*x)
		return x * (0.29 + 0.08*s.smile - 0.03*s.jaw), top
	}
	s.paint(14, 3, 0.0008, mouthColor, func(x, y float32) (float32, float32) {
		across, top := lips(x)
		return across, top + 0.014*y - gap/2*(sqrt(1-x*x)-y)
	})
	// Teeth and tongue have no height until the lips part.
	s.paint(12, 1, 0.0016, whiteColor, func(x, y float32) (float32, float32) {
		across, top := lips(0.8 * x)
		return across, top - (0.03*s.smile+0.012*s.jaw)*(sqrt(1-x*x)-y)
	})
	s.paint(8, 1, 0.0014, tongueColor, func(x, y float32) (float32, float32) {
		across, top := lips(0.55 * x)
		return across, top - gap*sqrt(1-0.55*0.55*x*x) + (0.006*s.smile+0.028*s.jaw)*(sqrt(1-x*x)+y)
	})
}
