package contact

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/space"
)

// A perch is a place on the body where a hand or a foot may rest.
type perch struct {
	part        anatomy.Part
	theirs, own int // Its bone in each body.
}

// perches returns the places where the end of a limb may rest: the other leg for a foot, and for a hand its hip and both legs.
func (k *keeper) perches(l int) (perches []perch) {
	own, theirs := &k.body.Limbs, &k.source.body.Limbs
	if side := l - anatomy.LeftArm; side >= 0 {
		perches = append(perches, perch{anatomy.Seat, theirs[side].Upper, own[side].Upper})
	}
	for _, leg := range legs {
		if leg != l {
			perches = append(perches, perch{anatomy.Middle(leg), theirs[leg].Lower, own[leg].Lower}, perch{anatomy.End(leg), theirs[leg].End, own[leg].End})
		}
	}
	return perches
}

// restOnBody returns the shifts that keep a hand or a foot as far from a perch as it is in the source, skin to skin, while it rests there.
func (k *keeper) restOnBody(l int) []mgl32.Vec3 {
	b, source := k.body, k.source.body
	shifts, totals := make([]mgl32.Vec3, len(k.times)), make([]float32, len(k.times))
	for _, perch := range k.perches(l) {
		for i, weight := range k.smooth(k.each(func(i int) float32 { return k.source.rests(l, perch, i) }), 2*lead) {
			if weight < 1e-3 {
				continue
			}
			const easy, tooFar = 0.25, 0.5 // Of the arm's length. Short arms give up.
			p, theirs := k.postures[i], k.source.postures[i]
			offset := theirs[source.Limbs[l].End].At.Sub(theirs[perch.theirs].At)
			way := space.Unit(offset)
			gap := (offset.Len() - source.Extent(theirs, perch.part, theirs[perch.theirs].At, way)) * b.Arm / source.Arm
			shift := p[perch.own].At.Add(way.Mul(gap + b.Extent(p, perch.part, p[perch.own].At, way))).Sub(p[b.Limbs[l].End].At)
			shifts[i], totals[i] = shifts[i].Add(shift.Mul(weight*space.Ramp(shift.Len()/b.Arm, tooFar, easy))), totals[i]+weight
		}
	}
	for axis := range 3 {
		for i, shift := range k.smooth(k.each(func(i int) float32 { return shifts[i][axis] / max(totals[i], 1) }), lead) {
			shifts[i][axis] = shift
		}
	}
	return shifts
}

// rests returns how far a hand or a foot rests on a perch: it is near it, and moves with it.
func (t *Touches) rests(l int, perch perch, frame int) float32 {
	on, off := float32(0.3), float32(0.42) // Of the arm's length, from the wrist or the ankle to the perch's joint.
	if l < anatomy.LeftArm {
		on, off = 0.22, 0.3 // Feet that merely hang side by side are farther apart.
	}
	offset := func(p anatomy.Posture) mgl32.Vec3 { return p[t.body.Limbs[l].End].At.Sub(p[perch.theirs].At) }
	weight := space.Ramp(offset(t.postures[frame]).Len()/t.body.Arm, off, on)
	if weight == 0 {
		return 0
	}
	if l < anatomy.LeftArm { // A foot on the floor keeps to that.
		weight *= 1 - t.solid[frame]*space.Ramp(t.Height(anatomy.End(l), frame)/t.body.Stature, 2*touching, touching)
	}
	if perch.part == anatomy.Seat { // An arm that just hangs there is straight.
		weight *= space.Ramp(bendOf(t.body, t.postures[frame], l).angle, 50*space.Degree, 70*space.Degree)
	}
	return weight * space.Ramp(t.speed(frame, offset), still, still/2)
}

// perchFeet takes a foot that is off the floor to the other leg, where the source's rests on that. The legs must have been placed.
func (k *keeper) perchFeet() {
	for _, l := range legs {
		shifts := k.restOnBody(l)
		if !slices.ContainsFunc(shifts, func(shift mgl32.Vec3) bool { return shift != mgl32.Vec3{} }) {
			continue
		}
		k.goals[l] = shifts
		for i, p := range k.postures {
			k.goals[l][i] = k.body.Tip(p, l).Add(shifts[i].Mul(1 - k.source.Planted[l][i]))
		}
		k.placeLimb(l, k.each(always(1)))
	}
}
