// Package contact finds when a body touches the floor or itself, and makes another body do the same.
//
//	touches := contact.Find(source, times, sourcePostures, floor.Solid)
//	touches.Keep(target, targetPostures)
//	slide, depth := touches.Measure(target, targetPostures)
//
// Nothing is switched on or off. Each contact has a weight that fades with height and
// speed, and each correction is a signal that is smoothed over the whole clip.
package contact

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
)

// Touches are one clip's contacts. Each slice has a value for every frame.
type Touches struct {
	// Near goes to 1 where each part is on the floor.
	Near [anatomy.PartCount][]float32
	// Planted goes to 1 where the end of each limb is on the floor and stays put, or rides the treadmill under a walk in place.
	Planted [4][]float32

	*timeline
	body     *anatomy.Body
	postures []anatomy.Posture
	heights  [anatomy.PartCount][]float32 // As Height gives them, or Far where that has not been needed.
	ground   [anatomy.PartCount][]float32 // Under each part.
	solid    []float32                    // It goes to 0 where the body is far below the floor, which then counts for nothing.
	onBall   [4][]float32                 // How far each limb's end pivots on its ball, and not on its heel.
}

// Heights, as shares of the stature, and speeds, in statures a second.
const (
	touching = 0.04  // A part below this is on the floor,
	free     = 0.2   // and one above this is free of it.
	reach    = 0.5   // Feet above this say nothing about it.
	noise    = 0.015 // A capture's part that is this near is on it,
	doubt    = 0.06  // and so is one this near that is still.
	still    = 0.25
	moving   = 0.6
)

// Find returns the contacts of one or more postures, whose floor is at 0 if there is one.
func Find(body *anatomy.Body, times []float32, postures []anatomy.Posture, hasFloor bool) *Touches {
	t := &Touches{body: body, postures: postures, timeline: newTimeline(times, loops(body, postures))}
	size := body.Stature
	var heights [anatomy.PartCount][]float32
	var on, off [anatomy.PartCount]float32
	for part := range anatomy.PartCount {
		on[part], off[part] = bandOf(body, part)
		heights[part] = t.each(func(i int) float32 {
			if height := body.Clearance(postures[i], part, off[part]+2*doubt*size); height < off[part]+2*doubt*size {
				return height
			}
			return anatomy.Far
		})
	}
	t.solid = t.each(func(i int) float32 {
		if !hasFloor {
			return 0
		}
		return space.Ramp(min(heights[anatomy.Seat][i], heights[anatomy.End(anatomy.LeftLeg)][i], heights[anatomy.End(anatomy.RightLeg)][i])/size, -0.6, -0.3)
	})
	var rests [anatomy.PartCount][]float32 // How far each part is at rest on the ground, if it is near that.
	for part := range anatomy.PartCount {
		rests[part] = t.grounded(part, &heights, t.stillness(part))
		t.ground[part] = t.groundUnder(heights[part], rests[part])
		t.heights[part] = t.each(func(i int) float32 { return max(0, heights[part][i]-t.ground[part][i]) })
		t.Near[part] = t.each(func(i int) float32 { return t.solid[i] * space.Ramp(t.heights[part][i], off[part], on[part]) })
	}
	for l := range t.Planted {
		own, other := anatomy.End(l), anatomy.End(l^1)
		t.Planted[l] = t.each(func(i int) float32 {
			planted := rests[own][i] * space.Ramp(t.heights[own][i]/size, 2*touching, touching)
			if l < anatomy.LeftArm { // With no still foot to stand on, a moving one on the floor bears the weight.
				otherBears := rests[other][i] * space.Ramp(t.heights[other][i]/size, 2*touching, touching)
				planted = max(planted, (1-otherBears)*space.Ramp(t.heights[own][i]/size, touching, touching/4))
			}
			return planted * t.solid[i]
		})
	}
	if !body.Skinned {
		t.liftSwings(rests[:2])
	}
	return t
}

// liftSwings keeps a foot just off the floor while it swings past one that is planted. A capture cannot tell that from scuffing.
func (t *Touches) liftSwings(rests [][]float32) {
	const least = 0.013 // Of the stature.
	for _, l := range legs {
		heights := t.heights[anatomy.End(l)]
		for i, swings := range t.smooth(t.each(func(i int) float32 { return fourth(1-rests[l][i]) * rests[l^1][i] * t.Planted[l^1][i] }), lead/2) {
			heights[i] = max(heights[i], swings*least*t.body.Stature)
		}
	}
}

// Height returns how far a part is above the floor in a frame: 0 where it is in it, or as near as a capture can tell.
func (t *Touches) Height(part anatomy.Part, frame int) float32 {
	if t.heights[part][frame] == anatomy.Far {
		t.heights[part][frame] = max(0, t.body.Clearance(t.postures[frame], part, anatomy.Far)-t.ground[part][frame])
	}
	return t.heights[part][frame]
}

// bandOf returns the heights between which a part leaves the floor. A squat figure's knees and seat are near it even when it stands.
func bandOf(b *anatomy.Body, part anatomy.Part) (on, off float32) {
	if part <= anatomy.End(anatomy.RightLeg) {
		return touching * b.Stature, reach * b.Stature
	}
	off = mgl32.Clamp(0.45*b.Clearance(b.Standing(), part, anatomy.Far), touching*b.Stature, free*b.Stature)
	return min(touching*b.Stature, off/3), off
}

// grounded returns how far a part that is still may be resting on the ground. A foot that pauses
// in the air is not: it is plainly higher than the other, and than it is itself at other times.
func (t *Touches) grounded(part anatomy.Part, heights *[anatomy.PartCount][]float32, rests []float32) []float32 {
	if part > anatomy.End(anatomy.RightLeg) || t.body.Skinned {
		return rests
	}
	own, other := heights[part], heights[part^1]
	level := slices.Sorted(slices.Values(own))[len(own)/10]
	return t.each(func(i int) float32 {
		return rests[i] * space.Ramp((own[i]-max(level, other[i]))/t.body.Stature, doubt, doubt/2)
	})
}

// groundUnder returns the height of the ground under a part. With no mesh, the part's thickness is a
// guess and the floor is seldom level, so where it rests near the floor, that is where the ground is.
func (t *Touches) groundUnder(heights, rests []float32) []float32 {
	const fade, full = 0.3, 1e4 // Seconds; the trust in a part that rests.
	size := t.body.Stature
	if t.body.Skinned {
		return t.each(always(0))
	}
	trust := t.each(func(i int) float32 {
		return full * fourth(fourth(rests[i]*space.Ramp(mgl32.Abs(heights[i])/size, 2*doubt, doubt)))
	})
	return t.fit(func(i int) float32 { return (noise*size + trust[i]*min(heights[i], size)) / (1 + trust[i]) },
		func(i int) float32 { return 1 + trust[i] }, always(0), always(fade))
}

// fourth sharpens a weight, so that only one near 1 counts.
func fourth(x float32) float32 { return x * x * x * x }

// stillness returns how still a part is in each frame. For a foot that is its heel or its ball, whichever it pivots on.
func (t *Touches) stillness(part anatomy.Part) []float32 {
	b := t.body
	bone := b.Bone(humanoid.Hips)
	if part < anatomy.Seat {
		limb := b.Limbs[part%4]
		bone = limb.Lower
		if part < anatomy.Middle(0) && limb.End >= 0 {
			return t.stillnessOfEnd(int(part))
		}
	}
	return t.each(func(i int) float32 {
		return space.Ramp(t.speed(i, func(p anatomy.Posture) mgl32.Vec3 { return p[bone].At }), moving, still)
	})
}

func (t *Touches) stillnessOfEnd(l int) []float32 {
	const liftCounts, jitter = 10, 0.05 // A lift counts as much as this many times it in speed; a speed.
	limb := t.body.Limbs[l]
	t.onBall[l] = make([]float32, len(t.times))
	return t.each(func(i int) float32 {
		var speeds, costs [2]float32
		tip := t.postures[i][limb.End].Turn.Rotate(limb.Ball.Sub(limb.Heel))[1] / t.body.Stature
		for k, pivot := range []mgl32.Vec3{limb.Heel, limb.Ball} {
			speeds[k] = t.speed(i, func(p anatomy.Posture) mgl32.Vec3 { return p[limb.End].Point(pivot) })
			lift := liftCounts * max(0, tip*float32(2*k-1))
			costs[k] = jitter*jitter + speeds[k]*speeds[k] + lift*lift
		}
		t.onBall[l][i] = costs[0] / (costs[0] + costs[1])
		return space.Ramp(min(speeds[0], speeds[1]), moving, still)
	})
}

// speed returns how fast a point of the body moves at a frame, in statures a second.
func (t *Touches) speed(frame int, point func(anatomy.Posture) mgl32.Vec3) float32 {
	before, after := t.about(frame)
	if before == after {
		return 0
	}
	return point(t.postures[after]).Sub(point(t.postures[before])).Len() / (t.times[after] - t.times[before]) / t.body.Stature
}

// loops reports whether a clip ends in the pose that it starts in, wherever that is on the floor.
func loops(b *anatomy.Body, postures []anatomy.Posture) bool {
	const rounding = 0.01 // Of the stature.
	first, last := postures[0], postures[len(postures)-1]
	travel := space.Level(b.Pelvis(last).Sub(b.Pelvis(first)))
	return !slices.ContainsFunc(b.Limbs[:], func(limb anatomy.Limb) bool {
		return slices.ContainsFunc([]int{limb.Upper, limb.Lower, limb.End}, func(bone int) bool {
			return bone >= 0 && last[bone].At.Sub(first[bone].At).Sub(travel).Len() > rounding*b.Stature
		})
	})
}
