package contact

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
)

var legs = []int{anatomy.LeftLeg, anatomy.RightLeg}

// levelFeet tips a foot that is long for its leg less than the source's, while it is
// near the floor. It would otherwise lift the ankle too far, and fold the knee.
func (k *keeper) levelFeet() {
	const slack, least = 1.25, 0.35 // How much longer it may be; the least share of the tilt that is kept.
	for _, l := range legs {
		foot, toes := k.body.Limbs[l].End, k.body.Bone(humanoid.Side(l).Of(humanoid.Toes))
		kept := max(slack*k.scale*k.source.body.FootLength(l)/k.body.FootLength(l), least)
		if !(kept < 1) {
			continue
		}
		for i, share := range k.smooth(k.each(func(i int) float32 { return k.source.Near[anatomy.End(l)][i] * (1 - k.bearsWeight(i)) }), lead) {
			p := k.postures[i]
			k.body.Rotate(p, foot, levelling(p[foot].Turn, share*(1-kept)), toes)
			if toes >= 0 {
				k.body.Rotate(p, toes, levelling(p[toes].Turn, share*(1-kept)))
			}
		}
	}
}

// levelling returns the turn that undoes some share of another's tilt. It fades out towards upside down, from where there is no one way back.
func levelling(turn mgl32.Quat, share float32) mgl32.Quat {
	const overturned, steep = 2.6, 1.6 // Radians.
	up := turn.Rotate(space.Up)
	tilt := space.Between(up, space.Up)
	return mgl32.QuatRotate(share*tilt*space.Ramp(tilt, overturned, steep), space.Unit(up.Cross(space.Up)))
}

// slip returns how far the end of a limb moves over the floor from a frame to the next, beyond what the source's does.
func (k *keeper) slip(l, frame int) (slip mgl32.Vec3) {
	own, theirs := k.body.Limbs[l], k.source.body.Limbs[l]
	moved := func(postures []anatomy.Posture, bone int, point mgl32.Vec3) mgl32.Vec3 {
		return postures[frame+1][bone].Point(point).Sub(postures[frame][bone].Point(point))
	}
	onBall := (k.source.onBall[l][frame] + k.source.onBall[l][frame+1]) / 2
	between := func(limb anatomy.Limb) mgl32.Vec3 { return limb.Heel.Add(limb.Ball.Sub(limb.Heel).Mul(onBall)) }
	return space.Level(moved(k.postures, own.End, between(own)).Sub(moved(k.source.postures, theirs.End, between(theirs)).Mul(k.scale)))
}

// pins returns the shifts that keep the end of a limb from slipping while it is planted.
func (k *keeper) pins(l int) []mgl32.Vec3 {
	return k.leastShifts(k.source.Planted[l], func(frame int) mgl32.Vec3 { return k.slip(l, frame) })
}

// planFeet sets the ankles' goals. What both feet need alike is done by moving the body, so that the legs keep their pose.
func (k *keeper) planFeet() {
	shifts := [2][]mgl32.Vec3{k.pins(anatomy.LeftLeg), k.pins(anatomy.RightLeg)}
	for _, l := range legs {
		k.goals[l] = make([]mgl32.Vec3, len(k.times))
		for i, p := range k.postures {
			k.goals[l][i] = p[k.body.Limbs[l].End].At.Add(shifts[l][i])
			k.goals[l][i][1] += k.liftOf(p, l, i)
		}
	}
	for _, axis := range []int{0, 2} {
		common := k.each(func(i int) float32 {
			return (shifts[0][i][axis] + shifts[1][i][axis]) / 2 * (1 - k.source.Near[anatomy.Seat][i])
		})
		for i, shift := range k.smooth(common, lead) {
			var by mgl32.Vec3
			by[axis] = shift
			k.body.Shift(k.postures[i], by)
		}
	}
}

// liftOf returns how far a foot must rise: to the source's height as far as that is near the floor, and out of the floor.
func (k *keeper) liftOf(p anatomy.Posture, l, frame int) float32 {
	foot := anatomy.End(l)
	share := k.source.Near[foot][frame]
	if share == 0 {
		return k.depth(p, foot, frame)
	}
	lift := share * k.shortfall(p, foot, frame)
	if lift < 0 && !k.source.body.Skinned { // The shape of the source's foot is a guess, and no reason to pull down one that is in the air.
		lift *= space.Ramp(k.source.Height(foot, frame)/k.source.body.Stature, 2*touching, touching/2)
	}
	return lift + k.source.solid[frame]*max(0, -k.body.Clearance(p, foot, -lift)-lift)
}

// lowerToReach lowers the body where a leg would have to straighten too far to reach its goal.
func (k *keeper) lowerToReach() {
	const slack, most = 0.002, 0.25 // Of the leg's length.
	drops := k.each(func(i int) (drop float32) {
		for _, l := range legs {
			p := k.postures[i]
			toGoal, longest := k.goals[l][i].Sub(p[k.body.Limbs[l].Upper].At), bendOf(k.body, p, l).longest()+slack*k.body.Leg
			below := sqrt(longest*longest - space.Level(toGoal).LenSqr())
			needed := space.Ramp(k.source.Height(anatomy.End(l), i)/k.source.body.Stature, 2*touching, touching/2) * space.Ramp(below/longest, 0.3, 0.6)
			drop = max(drop, needed*min(-toGoal[1]-below, most*k.body.Leg))
		}
		return drop * k.source.solid[i] * (1 - k.bearsWeight(i))
	})
	drops = k.cover(drops, lead)
	k.raise(k.each(func(i int) float32 { return -drops[i] }))
}

// raiseToUnfold raises a squatting body where a leg could not fold up enough for its goal.
func (k *keeper) raiseToUnfold() {
	k.raise(k.cover(k.each(func(i int) (rise float32) {
		p := k.postures[i]
		for _, l := range legs {
			toGoal, shortest := k.goals[l][i].Sub(p[k.body.Limbs[l].Upper].At), bendOf(k.body, p, l).shortest()
			if aside := space.Level(toGoal).Len(); aside < shortest {
				rise = max(rise, k.source.Near[anatomy.End(l)][i]*space.Ramp(aside/shortest, 1, 0.7)*(toGoal[1]+sqrt(shortest*shortest-aside*aside)))
			}
		}
		return rise * (1 - max(k.source.Near[anatomy.Seat][i], k.source.Near[anatomy.Back][i]))
	}), lead))
}

// lowerKnees sets a kneeling body's height again, since reaching for the feet's goals moves the knees.
func (k *keeper) lowerKnees() {
	const passes = 3
	near := &k.source.Near
	weights := k.each(func(i int) float32 {
		return max(near[anatomy.Middle(anatomy.LeftLeg)][i], near[anatomy.Middle(anatomy.RightLeg)][i]) * (1 - max(near[anatomy.Seat][i], near[anatomy.Back][i]))
	})
	if slices.Max(weights) == 0 {
		return
	}
	var trial anatomy.Posture
	for range passes {
		k.raise(k.smooth(k.each(func(i int) float32 {
			if weights[i] == 0 {
				return 0
			}
			trial = append(trial[:0], k.postures[i]...)
			var sum, total float32
			for _, l := range legs {
				bend := bendOf(k.body, trial, l)
				reachFor(k.body, trial, l, k.goals[l][i], bend.turnFor(k.goals[l][i].Sub(trial[k.body.Limbs[l].Upper].At).Len()))
				weight := near[anatomy.Middle(l)][i]
				sum, total = sum+weight*k.shortfall(trial, anatomy.Middle(l), i), total+weight
			}
			return weights[i] * weights[i] * sum / total
		}), lead))
	}
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(max(x, 0)))) }
