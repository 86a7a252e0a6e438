package frame

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/internal/shaping"
	"github.com/sinew/sinew/skeleton"
)

// This file bounds a character before it is posed. No rotation takes a vertex further from the model's origin than
// the bones above it laid end to end, so that radius holds under any blend, mask or IK. Only translations, scales and morphs add to it.

const (
	// unbounded stands in for a radius that overflows.
	unbounded = 1e18
	// radiusMargin allows for rounding.
	radiusMargin = 1.02
)

// A growth is what something may do to a rig's radius: add to it, and then multiply it.
type growth struct{ added, factor float32 }

var noGrowth = growth{0, 1}

func (g *growth) include(other growth) {
	g.added, g.factor = g.added+other.added, g.factor*other.factor
}

// levers say how far each of a rig's channels can move a vertex.
type levers struct {
	radius float32 // At rest.
	skin   float32 // The furthest that a vertex lies from a joint that moves it.
	joints []jointLever
	morphs []float32 // At weight 1.
}

type jointLever struct {
	length, scale float32 // Of its rest translation, and the largest of its rest scale.
	above         float32 // The product of its ancestors' scales.
}

func largest(v mgl32.Vec3) float32 { return max(abs(v[0]), abs(v[1]), abs(v[2])) }

// furthest returns, axis by axis, how far a box reaches from a point.
func furthest(low, high, from mgl32.Vec3) (reach mgl32.Vec3) {
	for a := range reach {
		reach[a] = max(abs(low[a]-from[a]), abs(high[a]-from[a]))
	}
	return reach
}

// findLevers takes the rig's boxes as Bones holds them.
func (r *Rig) findLevers(data []mgl32.Vec4) {
	s := r.Model.Skeleton
	l := levers{joints: make([]jointLever, len(s.Joints)), morphs: make([]float32, len(s.Morphs))}
	distances := make([]float32, len(s.Joints))
	for j, joint := range s.Joints {
		lever := jointLever{joint.Rest.Translation.Len(), largest(joint.Rest.Scale), 1}
		if lever.scale == 0 {
			lever.scale = 1 // Clips are measured as multiples of it.
		}
		if p := joint.Parent; p >= 0 {
			lever.above, distances[j] = l.joints[p].above*l.joints[p].scale, distances[p]
		}
		l.joints[j], distances[j] = lever, distances[j]+lever.above*lever.length
	}
	for _, entry := range r.Entries {
		l.radius = max(l.radius, distances[entry.Joint])
	}
	for _, box := range Cast[SkinBox](data)[:r.BoxCount] {
		entry := &r.Entries[int(box.Entry)]
		bind, scale := NewAffine(&entry.InverseBind), l.joints[entry.Joint].above*l.joints[entry.Joint].scale
		around := bind.around(box.Center, box.Half)
		skin := scale * furthest(around.Low, around.High, mgl32.Vec3{}).Len()
		l.radius, l.skin = max(l.radius, distances[entry.Joint]+skin), max(l.skin, skin)
		scale *= posemath.Sqrt(bind.stretchSquared())
		for _, morph := range Cast[MorphReach](data[int(box.FirstReach):][:int(box.ReachCount)]) {
			l.morphs[int(morph.Morph)] = max(l.morphs[int(morph.Morph)], scale*morph.Reach.Len())
		}
	}
	for m, morph := range s.Morphs {
		l.radius += l.morphs[m] * abs(morph.Rest)
	}
	if r.DualParts != 0 { // They swing a vertex about its joints, where linear skinning cuts the corner.
		l.radius, l.skin = l.radius+l.skin, 2*l.skin
	}
	r.levers = l
}

// alongChains returns the most that the joints of any one chain do together.
func (r *Rig) alongChains(each func(joint int) growth) growth {
	chains, most := make([]growth, len(r.levers.joints)), noGrowth
	for j, joint := range r.Model.Skeleton.Joints {
		chains[j] = each(j)
		if joint.Parent >= 0 {
			chains[j].include(chains[joint.Parent])
		}
		most = growth{max(most.added, chains[j].added), max(most.factor, chains[j].factor)}
	}
	return most
}

// shapeGrowth returns what a shape does, after the clips.
func (r *Rig) shapeGrowth(fit *shaping.Fit) growth {
	stretch := float32(1)
	g := r.alongChains(func(j int) growth {
		stretch = max(stretch, abs(fit.Joints[j].Stretch))
		return growth{r.levers.joints[j].above * fit.Joints[j].Lift.Len(), max(1, largest(fit.Joints[j].Scale))}
	})
	for m, weight := range fit.Weights {
		g.added += r.levers.morphs[m] * abs(weight)
	}
	g.factor *= stretch
	return g
}

// clipGrowth returns what a clip does in place of the rest pose or, if additive, what its difference from the rest pose does.
func (t *Tables) clipGrowth(b *Binding, additive bool) growth {
	rig, s := b.Rig, b.Rig.Model.Skeleton
	// excess returns how far a channel may go beyond the size that the levers allow for.
	excess := func(channel skeleton.Channel, target int, rest mgl32.Vec3, allowed float32, size func(mgl32.Vec3) float32) float32 {
		clip, track := t.Track(rig, b.Span.At, channel, target)
		if track.Kind() == pack.Unkeyed {
			return 0
		}
		low, high := clip.Span(track, channel)
		if additive {
			return size(furthest(low, high, rest))
		}
		return max(0, size(furthest(low, high, mgl32.Vec3{}))-allowed)
	}
	g := rig.alongChains(func(j int) growth {
		lever, rest := rig.levers.joints[j], &s.Joints[j].Rest
		return growth{
			lever.above * excess(skeleton.Translation, j, rest.Translation, lever.length, mgl32.Vec3.Len),
			1 + excess(skeleton.Scale, j, rest.Scale, lever.scale, largest)/lever.scale,
		}
	})
	for m, morph := range s.Morphs {
		g.added += rig.levers.morphs[m] * excess(skeleton.MorphWeight, m, mgl32.Vec3{morph.Rest}, abs(morph.Rest), largest)
	}
	return g
}

// playsGrowth returns what plays do, at any time and whatever their masks.
func (t *Tables) playsGrowth(rig *Rig, plays []Play) growth {
	g := noGrowth
	for i := range plays {
		play := &plays[i]
		if play.Flags&Inertial != 0 {
			g.include(rig.levers.offsetsGrowth(t.OffsetsOf(play)))
		}
		if play.Binding == 0 {
			continue
		}
		b := t.Bindings.ByID[t.BindingAt(play.Binding).ID]
		if play.Flags&(Additive|Reference) == 0 {
			if b.growth.factor == 0 {
				b.growth = t.clipGrowth(b, false)
			}
			g.include(b.growth)
			continue
		}
		if b.addedGrowth.factor == 0 {
			b.addedGrowth = t.clipGrowth(b, true)
		}
		weight, factor := play.Weight, b.addedGrowth.factor
		if play.Flags&Reference != 0 {
			weight = plays[i+1].Weight
		}
		if weight > 1 {
			factor = float32(math.Pow(float64(factor), float64(weight)))
		}
		g.include(growth{weight * b.addedGrowth.added, factor})
	}
	return g
}

func (l *levers) offsetsGrowth(offsets Offsets) growth {
	const slope = 4.0 / 27 // The most that posemath.DecayWeights gives one.
	size := func(v []float32, joint int) float32 {
		v = v[joint/Lanes*Lanes*DecayRows+joint%Lanes:]
		return abs(v[0]) + abs(v[Lanes]) + abs(v[2*Lanes]) + slope*(abs(v[3*Lanes])+abs(v[4*Lanes])+abs(v[5*Lanes]))
	}
	g, translations, scales := noGrowth, offsets.Blocks(skeleton.Translation), offsets.Blocks(skeleton.Scale)
	for j := range offsets.Count(skeleton.Translation) {
		g.added += l.joints[j].above * size(translations, j)
	}
	for j := range offsets.Count(skeleton.Scale) {
		g.factor *= 1 + size(scales, j)/l.joints[j].scale
	}
	for m := range offsets.Count(skeleton.MorphWeight) {
		offset := offsets.Morph(m)
		g.added += l.morphs[m] * (abs(offset.Start) + slope*abs(offset.Slope))
	}
	return g
}

func (l *levers) overridesGrowth(overrides []Override) growth {
	g := noGrowth
	joints, morphs := SplitOverrides(overrides)
	for i := range morphs {
		morph, amount := morphs[i].Morph()
		g.added += l.morphs[morph] * abs(amount)
	}
	for i := range joints {
		o := &joints[i]
		lever := &l.joints[int(o.Joint)]
		if squared := o.Translation.Dot(o.Translation); squared > lever.length*lever.length {
			g.added += lever.above * (posemath.Sqrt(squared) - lever.length)
		}
		if abs(o.Scale.X) > lever.scale || abs(o.Scale.Y) > lever.scale || abs(o.Scale.Z) > lever.scale {
			g.factor *= largest(o.Scale.Array()) / lever.scale
		}
	}
	return g
}

func (l *levers) uploadedRadius(matrices []Affine, weights []float32) float32 {
	var distance, stretch float32 // Both squared.
	for j := range matrices {
		m, scale := &matrices[j], l.joints[j].above*l.joints[j].scale
		distance = max(distance, m[0][3]*m[0][3]+m[1][3]*m[1][3]+m[2][3]*m[2][3])
		stretch = max(stretch, m.stretchSquared()/(scale*scale))
	}
	skin := l.skin
	for m, weight := range weights {
		skin += l.morphs[m] * abs(weight)
	}
	return posemath.Sqrt(distance) + posemath.Sqrt(stretch)*skin
}

// Measure brings a slot's radius up to date with its record. Without [Culling] it does nothing.
func (t *Tables) Measure(slot uint32) {
	if t.Options&Culling != 0 {
		t.setRadius(slot, t.radius(&t.Records.Data[slot]))
	}
}

func (t *Tables) radius(record *Record) float32 {
	if record.Rig == 0 {
		return 0
	}
	rig := t.Rigs.ByID[record.RigID]
	var radius float32
	if record.Uploaded != 0 {
		radius = rig.levers.uploadedRadius(t.Uploaded(rig, record.Uploaded))
	} else {
		g := t.playsGrowth(rig, t.PlaysOf(record))
		if record.Shape != 0 {
			g.include(growth{t.Bones.Data[record.Shape][2], t.Bones.Data[record.Shape][3]})
		}
		if record.OverrideCount != 0 {
			g.include(rig.levers.overridesGrowth(t.Overrides(record)))
		}
		radius = (rig.levers.radius + g.added) * g.factor
	}
	if !(radius < unbounded) {
		return unbounded
	}
	return radiusMargin * radius
}

// setRadius leaves one that is a little too large as it is, so that IK and steering upload no radii.
func (t *Tables) setRadius(slot uint32, radius float32) {
	kept := abs(t.Radii.Data[slot])
	if kept < radius || kept > 1.1*radius {
		kept = radius
	}
	if t.Records.Data[slot].Hidden == AllHidden {
		kept = -kept
	}
	if kept != t.Radii.Data[slot] {
		*t.Radii.EditOne(slot) = kept
	}
}

// SetHidden changes the Hidden of the record in a slot.
func (t *Tables) SetHidden(slot, hidden uint32) {
	t.Records.EditOne(slot).Hidden = hidden
	if t.Options&Culling != 0 {
		t.setRadius(slot, abs(t.Radii.Data[slot]))
	}
}

func (t *Tables) fitRadii() {
	if t.Options&Culling == 0 {
		t.Radii.Resize(0)
	} else {
		t.Radii.Resize(t.Slots())
	}
}
