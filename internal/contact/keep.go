package contact

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
)

// A keeper changes one body's postures until they have the contacts of another's.
type keeper struct {
	source *Touches
	*timeline
	body     *anatomy.Body
	postures []anatomy.Posture
	scale    float32         // From the source's lengths to this body's.
	goals    [4][]mgl32.Vec3 // Where each limb should end.
}

func (t *Touches) keeper(body *anatomy.Body, postures []anatomy.Posture) *keeper {
	return &keeper{source: t, timeline: t.timeline, body: body, postures: postures, scale: body.Leg / t.body.Leg}
}

// Keep changes a body's postures, one for each frame, so that it touches what the source does. They
// should be like the source's already, and travel as far for the length of the legs. The body may be the source's own.
func (t *Touches) Keep(body *anatomy.Body, postures []anatomy.Posture) {
	k := t.keeper(body, postures)
	if slices.Max(t.solid) > 0 {
		k.levelFeet()
		k.settle()
		k.planFeet()
		k.tiltTrunk()
		k.lowerToReach()
		k.lowerKnees()
		k.raiseToUnfold()
		k.settleTrunk()
		for _, l := range legs {
			k.placeLimb(l, t.Near[anatomy.End(l)])
		}
	}
	k.perchFeet()
	k.placeHands()
}

// Settle only raises and lowers a body as a whole, until it is as near the floor as the source is. No joint turns.
func (t *Touches) Settle(body *anatomy.Body, postures []anatomy.Posture) {
	k := t.keeper(body, postures)
	k.raise(k.bridge(k.each(func(i int) float32 {
		wanted, got := float32(anatomy.Far), float32(anatomy.Far)
		for _, part := range []anatomy.Part{anatomy.End(0), anatomy.End(1), anatomy.Middle(0), anatomy.Middle(1), anatomy.Seat, anatomy.Back} {
			wanted, got = min(wanted, k.wanted(part, i)), min(got, body.Clearance(postures[i], part, got))
		}
		return wanted - got
	}), k.each(func(i int) float32 {
		return max(t.Near[anatomy.End(0)][i], t.Near[anatomy.End(1)][i], t.Near[anatomy.Seat][i], t.Near[anatomy.Back][i])
	})))
}

// wanted returns the height that a part should have.
func (k *keeper) wanted(part anatomy.Part, frame int) float32 {
	return k.scale * k.source.Height(part, frame)
}

// shortfall returns how far a part must rise to have that height, or 0 if either body lacks it.
func (k *keeper) shortfall(p anatomy.Posture, part anatomy.Part, frame int) float32 {
	if height := k.body.Clearance(p, part, anatomy.Far); max(height, k.source.Height(part, frame)) < anatomy.Far {
		return k.wanted(part, frame) - height
	}
	return 0
}

// depth returns how far a part is in the floor, or 0.
func (k *keeper) depth(p anatomy.Posture, part anatomy.Part, frame int) float32 {
	return k.source.solid[frame] * max(0, -k.body.Clearance(p, part, 0))
}

func (k *keeper) raise(by []float32) {
	for i, p := range k.postures {
		k.body.Shift(p, mgl32.Vec3{0, by[i], 0})
	}
}

// bridge follows a signal where it is trusted, and crosses the gaps, such as a jump, in a line.
func (k *keeper) bridge(signal, trust []float32) []float32 {
	const (
		stiffness = 0.1  // Seconds.
		full      = 1e3  // So that a trusted value is all but kept.
		least     = 1e-3 // So that a clip that never comes near the floor is left as it is.
	)
	weight := func(i int) float32 { return full * fourth(trust[i]) }
	return k.fit(func(i int) float32 { return signal[i] * weight(i) / (weight(i) + least) },
		func(i int) float32 { return weight(i) + least }, always(0), always(stiffness))
}

// lead is the seconds by which a correction starts before it is needed in full.
const lead = 0.07

// settle sets the body's height by what bears its weight. Legs can reach for the floor and
// the trunk cannot, so the seat counts before the back, that before the knees, and those before the feet.
func (k *keeper) settle() {
	near := &k.source.Near
	heights, trust := make([]float32, len(k.times)), make([]float32, len(k.times))
	for rank, parts := range [][]anatomy.Part{
		{anatomy.Head}, {anatomy.End(anatomy.LeftArm), anatomy.End(anatomy.RightArm)}, {anatomy.End(anatomy.LeftLeg), anatomy.End(anatomy.RightLeg)},
		{anatomy.Middle(anatomy.LeftLeg), anatomy.Middle(anatomy.RightLeg)}, {anatomy.Back}, {anatomy.Seat},
	} {
		const feet = 2
		weights := k.each(func(i int) float32 { return max(near[parts[0]][i], near[parts[len(parts)-1]][i]) })
		if rank != feet {
			weights = k.cover(weights, lead)
		}
		for i, weight := range weights {
			if weight < 1e-3 {
				continue
			}
			trust[i] += weight * (1 - trust[i])
			heights[i] += weight / trust[i] * (k.meanShortfall(parts, i) - heights[i])
		}
	}
	k.raise(k.smooth(k.bridge(heights, trust), lead/2))
}

// meanShortfall returns how far one part or two must rise. Of two, the one that is planted, or else nearer the floor, counts for more.
func (k *keeper) meanShortfall(parts []anatomy.Part, frame int) float32 {
	const planted, least = 30, 1e-4
	var sum, total float32
	for _, part := range parts {
		weight := k.source.Near[part][frame]
		weight = weight*weight + least
		if part < anatomy.Middle(0) {
			weight += planted * k.source.Planted[part][frame]
		}
		sum, total = sum+weight*k.shortfall(k.postures[frame], part, frame), total+weight
	}
	return sum / total
}

// bearsWeight returns how far something other than the feet holds the hips up.
func (k *keeper) bearsWeight(frame int) float32 {
	near := &k.source.Near
	return max(near[anatomy.Seat][frame], near[anatomy.Back][frame], near[anatomy.Middle(anatomy.LeftLeg)][frame], near[anatomy.Middle(anatomy.RightLeg)][frame])
}
