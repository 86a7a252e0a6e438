package contact

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
)

// tiltTrunk bends a body that lies or crawls, until its back, its hands and its head meet the floor as the source's do.
func (k *keeper) tiltTrunk() {
	const mostSpine, mostNeck, neckShare = 35 * space.Degree, 30 * space.Degree, 0.6
	b, near := k.body, &k.source.Near
	waist, neck := b.Bone(humanoid.Hips), b.Bone(humanoid.Head)
	if len(b.Spine) > 0 {
		waist = b.Spine[0]
	}
	if len(b.Neck) > 0 {
		neck = b.Neck[0]
	}
	k.tilt(waist, mostSpine, b.Shoulders, func(p anatomy.Posture, i int) (rise float32) {
		if weight := near[anatomy.Back][i] * near[anatomy.Seat][i]; weight > 0 {
			rise = weight * k.shortfall(p, anatomy.Back, i)
		}
		return rise + (1-near[anatomy.Back][i])*k.riseForArms(p, i)
	})
	k.tiltOut(waist, mostSpine, b.Shoulders, anatomy.Back, 1)
	if neck < 0 {
		return
	}
	trunk := b.Trunk()
	head := trunk[len(trunk)-1]
	height := max(b.Extent(b.Standing(), anatomy.Head, b.Bones[head].At, space.Up), 0.1*b.Stature)
	skull := func(p anatomy.Posture) mgl32.Vec3 { return p[head].Point(mgl32.Vec3{0, height / 2, 0}) }
	k.tiltOut(neck, mostNeck, skull, anatomy.Head, neckShare)
	k.tiltOut(waist, mostSpine, skull, anatomy.Head, 1)
	// Smoothing leaves the peaks, as when a head whips back.
	peaks := k.cover(k.each(func(i int) float32 { return k.depth(k.postures[i], anatomy.Head, i) }), lead)
	k.tilt(neck, mostNeck/2, skull, func(_ anatomy.Posture, i int) float32 { return neckShare * peaks[i] })
	k.tilt(waist, mostSpine/2, skull, func(_ anatomy.Posture, i int) float32 { return (1 - neckShare) * peaks[i] })
}

// riseForArms returns how far the shoulders must rise, which is 0 or less, for the arms to reach a floor that they lean on.
func (k *keeper) riseForArms(p anatomy.Posture, frame int) (rise float32) {
	for _, l := range k.arms() {
		if planted := k.source.Planted[l][frame]; planted > 0 {
			arm := k.body.Limbs[l]
			toGoal, longest := p[arm.End].At.Sub(p[arm.Upper].At), bendOf(k.body, p, l).longest()
			toGoal[1] += k.shortfall(p, anatomy.End(l), frame)
			rise = min(rise, planted*(toGoal[1]+sqrt(longest*longest-space.Level(toGoal).LenSqr())))
		}
	}
	return rise
}

// tiltOut tilts a part some share of the way out of the floor.
func (k *keeper) tiltOut(bone int, most float32, tip func(anatomy.Posture) mgl32.Vec3, part anatomy.Part, share float32) {
	k.tilt(bone, most, tip, func(p anatomy.Posture, i int) float32 { return share * k.depth(p, part, i) })
}

// tilt turns a bone of the trunk so that a point above it rises by some amount, as far as that point lies to one side. Limbs keep their directions.
func (k *keeper) tilt(bone int, most float32, tip func(anatomy.Posture) mgl32.Vec3, rise func(anatomy.Posture, int) float32) {
	rises := k.each(func(i int) float32 { return rise(k.postures[i], i) })
	if slices.Min(rises) == 0 && slices.Max(rises) == 0 {
		return
	}
	var limbs []int
	for _, limb := range k.body.Limbs {
		limbs = append(limbs, limb.Upper)
	}
	for i, by := range k.smooth(rises, lead*2/3) {
		p := k.postures[i]
		lever := tip(p).Sub(p[bone].At)
		if aside := space.Level(lever).Len(); aside > 0 {
			angle := mgl32.Clamp(by/aside, -most, most) * space.Ramp(aside/lever.Len(), 0.3, 0.7)
			k.body.Rotate(p, bone, mgl32.QuatRotate(angle, space.Unit(lever.Cross(space.Up))), limbs...)
		}
	}
}

// settleTrunk sets the body's height again, now that its trunk has been bent, and lifts it where that is still in the floor, as in a roll.
func (k *keeper) settleTrunk() {
	parts := []anatomy.Part{anatomy.Seat, anatomy.Back, anatomy.Head}
	k.raise(k.smooth(k.each(func(i int) float32 {
		var weight float32
		for _, part := range parts {
			weight = max(weight, k.source.Near[part][i])
		}
		if weight == 0 {
			return 0
		}
		wanted, got := float32(anatomy.Far), float32(anatomy.Far)
		for _, part := range parts {
			wanted, got = min(wanted, k.wanted(part, i)), min(got, k.body.Clearance(k.postures[i], part, got))
		}
		return weight * weight * min(wanted-got, 0)
	}), lead/2))
	k.raise(k.cover(k.each(func(i int) (depth float32) {
		for _, part := range parts {
			depth = max(depth, k.depth(k.postures[i], part, i))
		}
		return depth
	}), lead/3))
}
