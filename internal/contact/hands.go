package contact

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/space"
)

// arms returns those that end in a hand in both bodies.
func (k *keeper) arms() []int {
	return slices.DeleteFunc([]int{anatomy.LeftArm, anatomy.RightArm}, func(l int) bool {
		return k.body.Limbs[l].End < 0 || k.source.body.Limbs[l].End < 0
	})
}

// placeHands takes the hands to the floor, to the body and to each other, where the source's go.
func (k *keeper) placeHands() {
	both, arms := []int{anatomy.LeftArm, anatomy.RightArm}, k.arms()
	for _, l := range both {
		k.goals[l] = make([]mgl32.Vec3, len(k.times))
		for i, p := range k.postures {
			k.goals[l][i] = k.body.Tip(p, l)
		}
		if slices.Contains(arms, l) {
			k.planHand(l)
		}
		for i, lift := range k.cover(k.each(func(i int) float32 {
			lifted := k.goals[l][i][1] - k.body.Tip(k.postures[i], l)[1]
			return k.source.solid[i] * max(0, -k.body.Clearance(k.postures[i], anatomy.End(l), -lifted)-lifted)
		}), lead/2) {
			k.goals[l][i][1] += lift
		}
	}
	joined := k.each(always(0))
	if len(arms) == 2 {
		joined = k.joinHands()
	}
	for _, l := range both {
		bears := k.smooth(k.source.Planted[l], 2*lead)
		k.placeLimb(l, k.each(func(i int) float32 { return max(joined[i], bears[i]) }))
	}
}

// planHand takes a hand's goal to the floor or the body. A short arm may have far to go to the
// floor, so the way there is what it needs once it is down, faded in, and not what it needs at each moment.
func (k *keeper) planHand(l int) {
	const fade, full = 0.2, 300 // Seconds; the trust in a hand that is down.
	near, shifts, rests := k.source.Near[anatomy.End(l)], k.pins(l), k.restOnBody(l)
	down := k.cover(near, 2*lead)
	trust := func(i int) float32 { return full * fourth(near[i]) }
	lifts := k.each(func(i int) float32 {
		if near[i] == 0 {
			return 0
		}
		return k.shortfall(k.postures[i], anatomy.End(l), i) * trust(i) / (1 + trust(i))
	})
	for i, lift := range k.smooth(k.fit(of(lifts), func(i int) float32 { return 1 + trust(i) }, always(0), always(fade)), lead/2) {
		// Until it is down, the arm swings towards the floor, and does not bend.
		top := k.postures[i][k.body.Limbs[l].Upper].At
		arm := k.goals[l][i].Sub(top)
		moved := arm.Add(shifts[i]).Add(mgl32.Vec3{0, lift, 0})
		k.goals[l][i] = top.Add(space.Unit(moved).Mul(arm.Len() + down[i]*(moved.Len()-arm.Len()))).Add(rests[i].Mul(1 - down[i]))
	}
}

// joinHands keeps one wrist where it is in the source as seen from the other, as far as the two are together, which it returns.
func (k *keeper) joinHands() (weights []float32) {
	const together, apart, passes = 0.36, 0.6, 4 // Of the arm's length.
	b, source := k.body, k.source.body
	between := func(i int) mgl32.Vec3 {
		p := k.source.postures[i]
		return p[source.Limbs[anatomy.LeftArm].End].At.Sub(p[source.Limbs[anatomy.RightArm].End].At).Mul(1 / source.Arm)
	}
	weights = k.cover(k.each(func(i int) float32 { return space.Ramp(between(i).Len(), apart, together) }), 3*lead)
	left, right := k.goals[anatomy.LeftArm], k.goals[anatomy.RightArm]
	for i, weight := range weights {
		if weight < 1e-4 {
			continue
		}
		p := k.postures[i]
		middle, half := left[i].Add(right[i]).Mul(0.5), left[i].Sub(right[i]).Mul(0.5)
		half = half.Add(between(i).Mul(b.Arm / 2).Sub(half).Mul(weight))
		// Hands that cannot meet so far out are drawn in together.
		longest := [2]float32{bendOf(b, p, anatomy.LeftArm).longest(), bendOf(b, p, anatomy.RightArm).longest()}
		for pass := range 2 * passes {
			side := pass % 2
			toHand := middle.Add(half.Mul(float32(1 - 2*side))).Sub(p[b.Limbs[anatomy.LeftArm+side].Upper].At)
			middle = middle.Sub(space.Unit(toHand).Mul(weight * max(0, toHand.Len()-longest[side])))
		}
		left[i], right[i] = middle.Add(half), middle.Sub(half)
	}
	return weights
}
