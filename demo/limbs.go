package demo

import "github.com/go-gl/mathgl/mgl32"

// A section is one ring of a limb, in a joint's space.
type section struct {
	joint        int
	centre       vec
	width, depth float32
	color        mgl32.Vec4 // Down to here.
	weights      shares
}

// extrude continues a loop through the sections, and returns the last.
func (m *modeller) extrude(end loop, sections []section) loop {
	for _, s := range sections {
		end = m.bridge(end, m.ring(s.joint, len(end), 0, s.centre, s.width, s.depth, s.weights), s.color)
	}
	return end
}

func (m *modeller) arm(hole loop) {
	sleeve := shares{upperArmTwist: 0.4, upperArm: 0.6}
	m.hand(m.extrude(hole, []section{
		{upperArm, vec{0.003, -0.052, 0}, 0.052, 0.06, shirtColor, shares{shoulder: 0.15, upperArmTwist: 0.85}},
		{upperArm, vec{0, -0.11, 0}, 0.051, 0.056, shirtColor, shares{upperArmTwist: 0.7, upperArm: 0.3}},
		{upperArm, vec{0, -0.152, 0}, 0.049, 0.054, shirtColor, sleeve},
		{upperArm, vec{0, -0.172, 0}, 0.049, 0.054, trimColor, sleeve},
		{upperArm, vec{0, -0.165, 0}, 0.042, 0.047, trimColor, sleeve},
		{upperArm, vec{0, -0.21, 0.001}, 0.041, 0.045, skinColor, shares{upperArm: 1}},
		{upperArm, vec{0, -0.258, -0.002}, 0.038, 0.041, skinColor, shares{upperArm: 0.95, forearm: 0.05}},
		{upperArm, vec{0, -upperArmLength, -0.003}, 0.037, 0.04, skinColor, shares{upperArm: 0.5, forearm: 0.5}},
		{forearm, vec{0, -0.027, -0.001}, 0.039, 0.041, skinColor, shares{upperArm: 0.05, forearm: 0.95}},
		{forearm, vec{0, -0.075, 0}, 0.04, 0.043, skinColor, shares{forearm: 0.75, forearmTwist: 0.25}},
		{forearm, vec{0, -0.15, 0}, 0.031, 0.036, skinColor, shares{forearm: 0.25, forearmTwist: 0.75}},
		{forearm, vec{0, -0.215, 0}, 0.021, 0.028, skinColor, shares{forearmTwist: 0.85, hand: 0.15}},
		{hand, vec{0, 0.004, 0}, 0.019, 0.026, skinColor, shares{forearmTwist: 0.35, hand: 0.65}},
	}))
}

func (m *modeller) hand(wrist loop) {
	// A palm's loop has five points across the back of the hand, and five back across the palm.
	palm := func(down, thickness, breadth float32, weights func(across int, inner bool) shares) loop {
		points := make(loop, 10)
		for i := range 5 {
			ahead := 1 - float32(i)/2
			out, y := thickness*(1-0.25*ahead*ahead), -down*(1-0.1*(ahead-0.25)*(ahead-0.25))
			place := func(x float32) vec { return mgl32.TransformCoordinate(vec{x, y, breadth * ahead}, m.rig.rest[hand]) }
			points[i], points[9-i] = m.point(place(out), weights(i, false)), m.point(place(-out), weights(i, true))
		}
		return points
	}
	nearThumb := func(across int, inner bool) shares {
		if across == 0 || across == 1 && inner {
			return shares{hand: 0.7, thumb: 0.3}
		}
		return shares{hand: 1}
	}
	nearFingers := func(across int, _ bool) shares {
		weights := shares{hand: 0.6}
		weights[thumb+3*max(across, 1)] += 0.2
		weights[thumb+3*min(across+1, 4)] += 0.2
		return weights
	}
	heel, middle, knuckles := palm(0.022, 0.02, 0.035, nearThumb), palm(0.062, 0.018, 0.044, nearThumb), palm(0.1, 0.014, 0.046, nearFingers)
	w := wrist
	m.bridge(loop{w[0], w[1], w[2], w[3], w[4], w[4], w[5], w[6], w[7], w[0]}, heel, skinColor)
	m.bridge(heel, middle, skinColor, 9)
	m.bridge(middle, knuckles, skinColor)
	m.digit(0, loop{heel[0], middle[0], middle[9], heel[9]})
	for i := range 4 {
		m.digit(1+i, loop{knuckles[i], knuckles[i+1], knuckles[8-i], knuckles[9-i]})
	}
}

func (m *modeller) digit(index int, end loop) {
	d, first := digits[index], thumb+3*index
	ring := func(joint int, down, size float32, weights shares) {
		end = m.bridge(end, m.ring(joint, 4, 0.125, vec{0, -down, 0}, size*d.radius, size*d.radius, weights), skinColor)
	}
	if index > 0 {
		ring(first, 0.45*d.bones[0], 1, shares{first: 1})
	}
	ring(first+1, 0, 1, shares{first: 0.5, first + 1: 0.5})
	ring(first+2, 0, 0.95, shares{first + 1: 0.5, first + 2: 0.5})
	ring(first+2, d.bones[2], 0.88, shares{first + 2: 1})
	m.closeBelow(end, skinColor)
}

func (m *modeller) leg(hole loop) {
	calf := shares{shin: 1}
	m.closeBelow(m.extrude(hole, []section{
		{thigh, vec{-0.001, -0.135, 0}, 0.082, 0.094, trouserColor, shares{hips: 0.1, thigh: 0.9}},
		{thigh, vec{0, -0.25, 0.008}, 0.073, 0.083, trouserColor, shares{thigh: 1}},
		{shin, vec{0, 0.105, -0.001}, 0.065, 0.072, trouserColor, shares{thigh: 1}},
		{shin, vec{0, 0.04, 0}, 0.059, 0.064, trouserColor, shares{thigh: 0.93, shin: 0.07}},
		{shin, vec{0, 0, 0.002}, 0.057, 0.063, trouserColor, shares{thigh: 0.5, shin: 0.5}},
		{shin, vec{0, -0.042, -0.003}, 0.056, 0.06, trouserColor, shares{thigh: 0.07, shin: 0.93}},
		{shin, vec{0.002, -0.135, -0.014}, 0.058, 0.065, trouserColor, calf},
		{shin, vec{0, -0.28, -0.013}, 0.045, 0.049, trouserColor, calf},
		{shin, vec{0, -0.345, -0.012}, 0.045, 0.049, trouserColor, calf},
		{shin, vec{0, -0.362, -0.012}, 0.044, 0.048, trouserColor, calf},
		{shin, vec{0, -0.35, -0.012}, 0.031, 0.035, trouserColor, calf},
		{foot, vec{0, 0.015, 0}, 0.031, 0.037, soleColor, shares{shin: 0.5, foot: 0.5}},
		{foot, vec{0, -0.04, 0}, 0.028, 0.035, soleColor, shares{foot: 1}},
	}), soleColor)
}

// shoe adds a trainer as level outlines, from its collar down to its sole.
func (m *modeller) shoe() {
	// Half of an outline, from toe to heel: how far forward, and how wide.
	outline := [...][2]float32{{1, 0}, {0.97, 0.55}, {0.85, 0.92}, {0.68, 1.04}, {0.45, 0.88}, {0.2, 0.84}, {0.03, 0.64}, {0, 0}}
	const half, around = len(outline) - 1, 2 * (len(outline) - 1)
	var end loop
	for _, s := range []struct {
		height, back, front, width, frontRise float32
		color                                 mgl32.Vec4
	}{
		{0.09, -0.046, 0.048, 0.036, 0.022, soleColor},
		{0.088, -0.056, 0.06, 0.043, 0.02, soleColor},
		{0.072, -0.06, 0.115, 0.046, 0, trimColor},
		{0.05, -0.067, 0.19, 0.05, 0.006, trimColor},
		{0.026, -0.069, 0.205, 0.053, 0.004, trimColor},
		{0.022, -0.073, 0.211, 0.057, 0.004, soleColor},
		{0, -0.07, 0.208, 0.057, 0, soleColor},
		{0, -0.055, 0.196, 0.047, 0, soleColor},
	} {
		ring := make(loop, around)
		for i := range ring {
			o := outline[min(i, around-i)]
			if i > half {
				o[1] = -o[1]
			}
			ahead := mix(s.back, s.front, o[0])
			bend := ease(ballAhead-0.07, ballAhead, ahead+0.02-s.height)
			ring[i] = m.point(vec{legSpread + s.width*o[1], s.height + s.frontRise*o[0]*o[0], ahead}, shares{foot: 1 - bend, toes: bend})
		}
		if end == nil {
			m.face(s.color, ring...)
		}
		end = m.bridge(end, ring, s.color)
	}
	// The sole is closed in strips, so that it can bend.
	for i := range half {
		m.face(soleColor, end[i+1], end[i], end[(around-i)%around], end[around-1-i])
	}
}
