package posemath

// A Moving is a joint's transform, and how fast that changes in its parent's space.
type Moving struct {
	Transform
	Velocity Vec3
	Spin     Vec3 // Half of the angular velocity.
	Growth   Vec3 // Of the scale.
}

// MovingFrom returns the motion of a joint from one transform to the next, of which there are some in a second.
func MovingFrom(now, next Transform, perSecond float32) Moving {
	return Moving{now, next.Translation.Sub(now.Translation).Times(perSecond), Spin(now.Rotation, next.Rotation).Times(perSecond), next.Scale.Sub(now.Scale).Times(perSecond)}
}

// Spin returns half the angle, along the axis, of a small turn from one rotation to another. They may have any length and sign.
func Spin(from, to Quat) Vec3 {
	turn := to.Mul(from.Conjugate())
	if turn.W*turn.W < 1e-12 {
		return Vec3{} // A half turn is a cut, and has no direction.
	}
	return Vec3{turn.X, turn.Y, turn.Z}.Times(1 / turn.W)
}

// Smaller returns the shorter of two vectors. Of the changes over two steps in a row, that is one which spans no cut.
func Smaller(a, b Vec3) Vec3 {
	if b.Dot(b) < a.Dot(a) {
		return b
	}
	return a
}

// A Decay is a difference that goes to 0 along a cubic, and arrives at rest.
type Decay struct {
	Start Vec3
	Slope Vec3 // Its velocity at the start, times its duration.
}

// DecayWeights returns the factors of a decay's start and slope, with some of its time left, from 1 down to 0.
func DecayWeights(left float32) (start, slope float32) { return Ease(left), left * left * (1 - left) }

// At returns the difference for some [DecayWeights].
func (d *Decay) At(start, slope float32) Vec3 { return d.Start.Times(start).Add(d.Slope.Times(slope)) }

// An Offset is what inertialization adds to a joint. Its rotation is in modified Rodrigues
// parameters: the axis times the tangent of a quarter of the angle. They are nearly
// linear in the angle up to a half turn, and give a quaternion with no trigonometry.
type Offset struct{ Translation, Rotation, Scale Decay }

// Between sets the offset of a change from one motion to another: added to the second, it starts as the first.
func (o *Offset) Between(from, to *Moving, seconds float32) {
	o.Translation.Start, o.Translation.Slope = from.Translation.Sub(to.Translation), from.Velocity.Sub(to.Velocity).Times(seconds)
	o.Scale.Start, o.Scale.Slope = from.Scale.Sub(to.Scale), from.Growth.Sub(to.Growth).Times(seconds)

	turn := from.Rotation.Mul(to.Rotation.Conjugate())
	turn = turn.Times(WithSign(1/Sqrt(turn.Dot(turn)), turn.W))
	axis, gain, k := Vec3{turn.X, turn.Y, turn.Z}, from.Spin.Sub(to.Spin), 1/(1+turn.W)
	// The turn's derivative is from.Spin × turn - turn × to.Spin.
	change, start := gain.Times(turn.W).Add(from.Spin.Add(to.Spin).Cross(axis)), axis.Times(k)
	o.Rotation.Start, o.Rotation.Slope = start, change.Add(start.Times(gain.Dot(axis))).Times(k*seconds)
}

// Apply adds the offset to a joint, for some [DecayWeights]. The rotation is left without unit length.
func (o *Offset) Apply(t *Transform, start, slope float32) {
	t.Translation, t.Scale = t.Translation.Add(o.Translation.At(start, slope)), t.Scale.Add(o.Scale.At(start, slope))
	t.Rotation = Rodrigues(o.Rotation.At(start, slope)).Mul(t.Rotation)
}

// Rodrigues returns the rotation of modified Rodrigues parameters, with a length of 1 or more.
func Rodrigues(r Vec3) Quat { return Quat{2 * r.X, 2 * r.Y, 2 * r.Z, 1 - r.Dot(r)} }

// A MovingWeight is a morph's weight, and its change in a second.
type MovingWeight struct{ Weight, Rate float32 }

// A MorphOffset is a [Decay] of a morph's weight.
type MorphOffset struct{ Start, Slope float32 }

// Between is [Offset.Between] for a morph.
func (o *MorphOffset) Between(from, to MovingWeight, seconds float32) {
	o.Start, o.Slope = from.Weight-to.Weight, (from.Rate-to.Rate)*seconds
}
