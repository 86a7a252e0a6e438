package contact

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/space"
)

// A bend is a knee or an elbow. At an angle a, the square of its limb's length is base + swing·cos a.
type bend struct {
	hinge       mgl32.Vec3
	angle       float32 // Below 0 where it is bent backwards.
	base, swing float32
}

// bendOf takes the hinge from the pose where that is plainly bent, and from the body where it is nearly straight.
func bendOf(b *anatomy.Body, p anatomy.Posture, l int) bend {
	const nearlyStraight, plainlyBent = 0.25, 0.6 // Radians.
	limb := b.Limbs[l]
	upper, lower := p[limb.Lower].At.Sub(p[limb.Upper].At), b.Tip(p, l).Sub(p[limb.Lower].At)
	own, posed := p[limb.Upper].Turn.Rotate(limb.Hinge), space.Unit(upper.Cross(lower))
	angle := space.Between(upper, lower)
	plain := space.Ramp(angle, nearlyStraight, plainlyBent)
	hinge := space.Unit(own.Mul(nearlyStraight * (1 - plain)).Add(posed.Mul(angle * max(plain, posed.Dot(own)))))
	return bend{hinge: hinge, angle: space.About(hinge, upper, lower),
		base:  upper.LenSqr() + lower.LenSqr() + 2*upper.Dot(hinge)*lower.Dot(hinge),
		swing: 2 * space.Reject(upper, hinge).Len() * space.Reject(lower, hinge).Len()}
}

const (
	straightest = 0.4 // The share of its bend that a limb keeps. One that locks straight snaps.
	folded      = 2.6 // The most that it is bent, in radians, unless the source's is bent more.
)

func (b bend) lengthAt(angle float32) float32 {
	return sqrt(b.base + b.swing*float32(math.Cos(float64(angle))))
}

func (b bend) longest() float32  { return b.lengthAt(straightest * b.angle) }
func (b bend) shortest() float32 { return b.lengthAt(max(b.angle, folded)) }

// turnFor returns how much more to bend for some length. A straight limb hardly shortens as it starts
// to bend, so an exact answer would make its knee jump. There the answer falls short, by up to 0.3% of the limb.
func (b bend) turnFor(length float32) float32 {
	const softness, bent = 0.15, 0.6 // Radians.
	now := mgl32.Abs(b.angle)
	exact := float32(math.Acos(float64(mgl32.Clamp((length*length-b.base)/max(b.swing, mgl32.MinNormal), -1, 1))))
	soft := softness * space.Ramp(max(now, exact), bent, 0)
	turn := mgl32.Clamp(sqrt((now+soft)*(now+soft)+exact*exact-now*now)-soft, straightest*now, max(now, folded)) - now
	switch {
	case b.angle >= 0:
		return turn
	case turn < 0:
		return -turn
	}
	return turn + 2*now*space.Ramp(turn, 0, bent) // It comes forward through straight.
}

// reachFor bends a limb by some angle more, and swings it to point at a goal. The foot or hand faces as it did.
//
// Unlike skeleton.TwoBoneIK, this corrects a pose: nothing changes where the limb is at its goal, and the bend can be smoothed over time.
func reachFor(b *anatomy.Body, p anatomy.Posture, l int, goal mgl32.Vec3, turn float32) {
	limb := b.Limbs[l]
	if goal.Sub(b.Tip(p, l)).Len() < 1e-5*b.Stature && mgl32.Abs(turn) < 1e-4 {
		return
	}
	top := p[limb.Upper].At
	b.Rotate(p, limb.Lower, mgl32.QuatRotate(turn, bendOf(b, p, l).hinge), limb.End)
	b.Rotate(p, limb.Upper, space.Swing(b.Tip(p, l).Sub(top), goal.Sub(top)), limb.End)
}

// placeLimb takes a limb to its goals, and keeps all of it out of the floor. The more that its end is held in a frame, the less it may miss.
func (k *keeper) placeLimb(l int, held []float32) {
	const (
		tight, loose = 0.003, 0.03 // How far it may miss, as shares of the stature.
		passes       = 4
	)
	b, limb, goals := k.body, k.body.Limbs[l], k.goals[l]
	least, most := make([]float32, len(goals)), make([]float32, len(goals))
	turns := k.each(func(i int) float32 {
		top, bend := k.postures[i][limb.Upper].At, bendOf(b, k.postures[i], l)
		goals[i] = withinReach(top, goals[i], bend.longest())
		length, miss := goals[i].Sub(top).Len(), b.Stature*(loose+(tight-loose)*fourth(fourth(held[i])))
		longer, shorter := bend.turnFor(length+miss), bend.turnFor(max(length-miss, 0))
		least[i], most[i] = min(longer, shorter), max(longer, shorter)
		return bend.turnFor(length)
	})
	for range passes {
		smoothed := k.smooth(turns, lead)
		turns = k.each(func(i int) float32 { return mgl32.Clamp(smoothed[i], least[i], most[i]) })
	}
	for i, p := range k.postures {
		reachFor(b, p, l, goals[i], turns[i])
	}
	for i, angle := range k.cover(k.each(func(i int) float32 {
		p := k.postures[i]
		return pitchFor(p[limb.Lower].At.Sub(p[limb.Upper].At), max(0, k.depth(p, anatomy.Middle(l), i)-tight*b.Stature))
	}), lead) {
		if angle > 1e-4 {
			raiseMiddle(b, k.postures[i], l, angle)
		}
	}
	for i, p := range k.postures {
		if depth := k.depth(p, anatomy.End(l), i) - 2*tight*b.Stature; depth > 0 {
			raiseEnd(b, p, l, depth)
		}
	}
}

// withinReach moves a goal that a limb lying along the floor cannot reach, so that it falls short along the floor and not above it.
func withinReach(top, goal mgl32.Vec3, longest float32) mgl32.Vec3 {
	toGoal := goal.Sub(top)
	aside := space.Level(toGoal).Len()
	if toGoal.Len() <= longest || aside == 0 {
		return goal
	}
	excess := aside - sqrt(longest*longest-toGoal[1]*toGoal[1])
	return goal.Sub(space.Level(toGoal).Mul(excess / aside * space.Ramp(aside/toGoal.Len(), 0.6, 0.85)))
}

// raiseMiddle pitches a thigh or an upper arm up. The limb's end keeps its height, and gives way along the floor.
func raiseMiddle(b *anatomy.Body, p anatomy.Posture, l int, angle float32) {
	limb, before, height := b.Limbs[l], bendOf(b, p, l).angle, b.Tip(p, l)[1]
	b.Rotate(p, limb.Upper, pitch(p[limb.Lower].At.Sub(p[limb.Upper].At), angle), limb.Lower)
	raiseEnd(b, p, l, height-b.Tip(p, l)[1])
	if after := bendOf(b, p, l); after.angle < min(before, 0) {
		b.Rotate(p, limb.Lower, mgl32.QuatRotate(min(before, 0)-after.angle, after.hinge), limb.End)
	}
}

// raiseEnd lifts a foot or a hand by pitching the shin or the forearm.
func raiseEnd(b *anatomy.Body, p anatomy.Posture, l int, by float32) {
	limb := b.Limbs[l]
	bone := b.Tip(p, l).Sub(p[limb.Lower].At)
	b.Rotate(p, limb.Lower, pitch(bone, pitchFor(bone, by)), limb.End)
}

// pitchFor returns about the angle by which a bone must pitch up for its far end to rise so far.
func pitchFor(bone mgl32.Vec3, rise float32) float32 {
	const most = 0.7 // Radians.
	if rise == 0 || bone.LenSqr() == 0 {
		return 0
	}
	asin := func(height float32) float32 { return space.Atan2(height, sqrt(bone.LenSqr()-height*height)) }
	return mgl32.Clamp(asin(bone[1]+rise)-asin(bone[1]), -most, most)
}

// pitch returns the turn that pitches a bone up. It fades out for an upright bone, which has no one way to go.
func pitch(bone mgl32.Vec3, angle float32) mgl32.Quat {
	axis := space.Unit(bone).Cross(space.Up)
	return mgl32.QuatRotate(angle*space.Ramp(axis.Len(), 0.05, 0.6), space.Unit(axis))
}
