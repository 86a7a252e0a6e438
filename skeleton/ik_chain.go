package skeleton

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// ChainIK bends a chain of any length, such as a tail or a spine, so that its tip reaches a target,
// or comes as near as the limits allow. Bones keep their lengths, and the joints share the bend.
type ChainIK struct {
	Target mgl32.Vec3 // A point in model space.

	// Limits holds the most that each joint may turn from its pose, in radians. Joints bend in
	// proportion to their limits. One past the end of the list has the limit π.
	Limits []float32

	Weight float32 // From 0, which changes nothing, to 1.
}

// A link is one joint of a chain that is being solved.
type link struct {
	bone  vector // To the next joint, as it was posed.
	limit float64
	own   turn // From its pose, about axes that are in model space as that was posed.

	above  turn   // All that the joints before it have turned.
	toTip  vector // As the chain is now.
	weight float64
}

// Solve appends to dst a new local rotation for each joint of the chain, given the position of its tip in model
// space. The chain runs from ancestor to descendant, and may skip joints. If dst has room, up to 32 joints allocate nothing.
//
// It takes damped least-squares steps. Their damping falls with the error, so the
// chain neither shakes at full stretch nor stops short of a target in reach.
func (ik ChainIK) Solve(dst []mgl32.Quat, chain []IKJoint, tip mgl32.Vec3) []mgl32.Quat {
	var memory [32]link
	links, next, length := slices.Grow(memory[:0], len(chain))[:len(chain)], widen(tip), 0.0
	for i := len(chain) - 1; i >= 0; i-- {
		at := chain[i].position()
		links[i] = link{bone: next.sub(at), limit: limitOf(ik.Limits, i), own: turn{w: 1}}
		next, length = at, length+links[i].bone.length()
	}
	if ik.Weight > 0 && length > 0 && finite(ik.Target[:]...) {
		bend(links, widen(ik.Target).sub(next), length)
	}
	for i := range chain {
		dst = append(dst, chain[i].turned(links[i].own, ik.Weight))
	}
	return dst
}

// bend turns the links towards a target, which is given from the first.
func bend(links []link, target vector, length float64) {
	const mostSteps = 48
	if distance := target.length(); distance > length { // Further away, the damping would only slow it down.
		target = target.times(min(distance, 1.25*length) / distance)
	}
	for step := range mostSteps {
		miss := target.sub(trace(links))
		if miss.length() < 1e-5*length {
			return
		}
		if line, ok := links[0].toTip.direction(0); ok && step == 0 && miss.dot(line) < 0 && miss.across(line).length() < 1e-4*length {
			miss = miss.add(squareTo(line).times(miss.length() / 4)) // A straight chain that is pushed along itself must choose a side.
		}
		pull, ok := pullFor(links, miss)
		if !ok {
			return
		}
		for i := range links {
			l := &links[i]
			half := l.above.inverse().apply(l.toTip.cross(pull)).times(l.weight / 2)
			l.own = turn{half, 1}.after(l.own).within(l.limit)
		}
	}
}

// trace follows the links to the tip, and returns where that is from the first.
func trace(links []link) (tip vector) {
	all := turn{w: 1}
	for i := range links {
		l := &links[i]
		l.above, l.toTip = all, tip
		all = all.after(l.own)
		tip = tip.add(all.apply(l.bone))
	}
	for i := range links {
		links[i].toTip = tip.sub(links[i].toTip)
	}
	return tip
}

// pullFor returns the pull on the tip that moves it by about a miss, if each joint gives way in proportion to its weight.
func pullFor(links []link, miss vector) (pull vector, ok bool) {
	var x, y, z vector // The rows of how the tip moves with a pull.
	var diagonal, freedom float64
	for i := range links {
		l := &links[i]
		r, reach := l.toTip, l.toTip.length()
		l.weight = 0
		if reach == 0 {
			continue
		}
		l.weight = l.limit / reach // So that a tail takes an even curve, and does not hinge at its root.
		x, y, z = x.sub(r.times(l.weight*r.x)), y.sub(r.times(l.weight*r.y)), z.sub(r.times(l.weight*r.z))
		diagonal, freedom = diagonal+l.limit*reach, freedom+l.limit
	}
	diagonal += 0.25 * freedom * miss.length()
	x.x, y.y, z.z = x.x+diagonal, y.y+diagonal, z.z+diagonal
	determinant := x.dot(y.cross(z))
	return vector{miss.dot(y.cross(z)), miss.dot(z.cross(x)), miss.dot(x.cross(y))}.times(1 / determinant), determinant > 0
}

// within returns the turn at unit length, and cut down to an angle.
func (t turn) within(limit float64) turn {
	sin := t.v.length()
	size := math.Copysign(math.Sqrt(sin*sin+t.w*t.w), t.w)
	if half := limit / 2; sin > math.Abs(t.w)*half && math.Atan2(sin, math.Abs(t.w)) > half { // The first test is quick, and mostly enough.
		return turnAbout(t.v.times(math.Copysign(1/sin, t.w)), limit)
	}
	return turn{t.v.times(1 / size), t.w / size}
}
