package demo

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// Linear colours, mostly light so that a tint shows.
var (
	skinColor    = mgl32.Vec4{0.87, 0.64, 0.48, 1}
	shirtColor   = mgl32.Vec4{0.9, 0.9, 0.88, 1}
	trouserColor = mgl32.Vec4{0.26, 0.32, 0.42, 1}
	trimColor    = mgl32.Vec4{0.9, 0.3, 0.12, 1}
	soleColor    = mgl32.Vec4{0.95, 0.95, 0.93, 1}
)

// A modeller builds the cage from loops of points. A loop starts at the front
// and goes round by the body's left, and limbs are written as the left ones.
type modeller struct {
	cage
	rig  *rig
	side side
}

type loop []int

// shares are a point's weights, by joint.
type shares map[int]float32

func bodyMesh(r *rig) *skeleton.Mesh {
	m := &modeller{rig: r}
	rows := m.torso()
	crotch := m.point(vec{0, 0.815, -0.004}, shares{hips: 0.6, thigh: 0.2, right.joint(thigh): 0.2})
	for _, m.side = range sides {
		at := func(row, column int) int { return rows[row][(torsoColumns+int(m.side.sign())*column)%torsoColumns] }
		low, middle, high := armpitRow, armpitRow+1, armpitRow+2
		m.arm(loop{at(middle, 2), at(high, 2), at(high, 3), at(high, 4), at(middle, 4), at(low, 4), at(low, 3), at(low, 2)})
		m.leg(loop{at(0, 1), at(0, 2), at(0, 3), at(0, 4), at(0, 5), at(0, 6), crotch, at(0, 0)})
		m.shoe()
	}
	joints := make([]int, jointCount)
	for j := range joints {
		joints[j] = j
	}
	return &skeleton.Mesh{Name: "body", Skin: r.skin(joints...), Primitives: []*skeleton.Primitive{m.subdivided().primitive()}}
}

func (m *modeller) point(at vec, weights shares) int {
	p := point{at: m.side.point(at)}
	for joint, weight := range weights {
		p.weights[m.side.joint(joint)] = weight
	}
	m.points = append(m.points, p)
	return len(m.points) - 1
}

// ring adds an ellipse around a joint's Y axis, enlarged by as much as subdivision will shrink it.
func (m *modeller) ring(joint, count int, start float32, centre vec, width, depth float32, weights shares) loop {
	grow := 4 / (3 + cosine(1/float32(count)))
	ring := make(loop, count)
	for i := range ring {
		angle := start + float32(i)/float32(count)
		at := centre.Add(vec{width * grow * sine(angle), 0, depth * grow * cosine(angle)})
		ring[i] = m.point(mgl32.TransformCoordinate(at, m.rig.rest[joint]), weights)
	}
	return ring
}

// face adds a polygon. A corner that repeats counts once.
func (m *modeller) face(color mgl32.Vec4, corners ...int) {
	corners = slices.Compact(slices.Clone(corners))
	if corners[0] == corners[len(corners)-1] {
		corners = corners[1:]
	}
	if m.side == right {
		slices.Reverse(corners)
	}
	m.faces = append(m.faces, face{corners, color})
}

// bridge joins a loop to one below it, leaving out the faces at any holes, and returns the lower.
func (m *modeller) bridge(upper, lower loop, color mgl32.Vec4, holes ...int) loop {
	for i := range upper {
		if next := (i + 1) % len(upper); !slices.Contains(holes, i) {
			m.face(color, lower[i], lower[next], upper[next], upper[i])
		}
	}
	return lower
}

func (m *modeller) closeBelow(end loop, color mgl32.Vec4) {
	end = slices.Clone(end)
	slices.Reverse(end)
	m.face(color, end...)
}

const (
	torsoColumns = 12
	armpitRow    = 9 // The arm's hole runs from this row to the second above.
)

// torso adds the body from the groin to the neck, and returns its rows from the lowest up.
func (m *modeller) torso() []loop {
	sections := []struct {
		height, width, front, back float32
		flankRise, frontRise       float32
		color                      mgl32.Vec4 // Up from here.
	}{
		{0.852, 0.176, 0.088, -0.112, 0.03, 0, trouserColor},
		{0.92, 0.172, 0.101, -0.13, 0.008, 0, trouserColor},
		{0.985, 0.154, 0.098, -0.11, 0, -0.005, shirtColor},
		{0.966, 0.168, 0.11, -0.125, 0, -0.005, shirtColor},
		{0.98, 0.168, 0.111, -0.124, 0, -0.005, shirtColor},
		{1.07, 0.146, 0.108, -0.096, 0, 0, shirtColor},
		{1.17, 0.146, 0.112, -0.1, 0, 0, shirtColor},
		{1.25, 0.155, 0.122, -0.113, 0, 0, trimColor},
		{1.285, 0.158, 0.125, -0.118, -0.004, 0, shirtColor},
		{1.315, 0.158, 0.125, -0.121, -0.008, 0, shirtColor},
		{1.378, 0.174, 0.11, -0.119, 0, 0, shirtColor},
		{1.436, 0.168, 0.08, -0.102, 0.018, -0.004, shirtColor},
		{1.478, 0.084, 0.058, -0.08, 0.012, -0.012, trimColor},
		{1.492, 0.065, 0.052, -0.071, 0.011, -0.014, trimColor},
		{1.486, 0.053, 0.042, -0.063, 0.01, -0.014, skinColor},
		{1.525, 0.046, 0.039, -0.054, 0, -0.008, skinColor},
		{1.62, 0.052, 0.05, -0.058, 0, 0, skinColor},
	}
	rows := make([]loop, len(sections))
	for row, s := range sections {
		for column := range torsoColumns {
			across, ahead := sine(float32(column)/torsoColumns), cosine(float32(column)/torsoColumns)
			var square float32 = 1 // A trunk is squarer than an ellipse, and a neck is not.
			if row <= armpitRow+2 {
				square += 0.4 * across * across * ahead * ahead
			}
			at := vec{
				s.width * across * square,
				s.height + s.flankRise*across*across + s.frontRise*ahead,
				mix(s.back, s.front, (1+ahead*square)/2),
			}
			rows[row] = append(rows[row], m.point(at, torsoShares(at)))
		}
		switch row {
		case 0:
		case armpitRow + 1, armpitRow + 2:
			m.bridge(rows[row], rows[row-1], sections[row-1].color, 2, 3, 8, 9)
		default:
			m.bridge(rows[row], rows[row-1], sections[row-1].color)
		}
	}
	m.face(skinColor, rows[len(rows)-1]...)
	return rows
}

// torsoShares hands the skin from joint to joint up the spine, and out to the nearest limbs.
func torsoShares(at vec) shares {
	s, out, height := left, mgl32.Abs(at[0]), at[1]
	if at[0] < 0 {
		s = right
	}
	weights := shares{hips: 1}
	give := func(joint int, share float32) {
		for j := range weights {
			weights[j] *= 1 - share
		}
		weights[s.joint(joint)] += share
	}
	give(spine, ease(0.97, 1.12, height))
	give(chest, ease(1.09, 1.25, height))
	give(upperChest, ease(1.23, 1.38, height))
	give(neck, ease(1.46, 1.54, height))
	give(head, ease(1.51, 1.61, height))
	give(shoulder, 0.9*ease(0.04, 0.16, out)*ease(1.26, 1.42, height))
	give(upperArmTwist, 0.3*ease(0.1, 0.17, out)*ease(1.27, 1.37, height))
	give(thigh, 0.55*ease(0.97, 0.84, height)*ease(0, 0.07, out))
	return weights
}
