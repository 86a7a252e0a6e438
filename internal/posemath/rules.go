package posemath

// A Transform scales, then rotates, then translates.
type Transform struct {
	Translation Vec3
	Rotation    Quat
	Scale       Vec3
}

// AddAligned adds a weighted rotation to a sum, choosing between q and -q the one on the sum's side.
func AddAligned(sum, q Quat, weight float32) Quat {
	if sum.Dot(q) < 0 {
		weight = -weight
	}
	return Quat{sum.X + q.X*weight, sum.Y + q.Y*weight, sum.Z + q.Z*weight, sum.W + q.W*weight}
}

// EndLayer returns the rotation of a layer whose plays add up to a sum, with a
// total weight. What that lacks of 1 comes from the unit rotation below.
func EndLayer(sum Quat, total float32, below Quat) Quat {
	return AddAligned(sum, below, 1-total).Unit()
}

// Alone returns the rotation that a layer's plays give by themselves. Their weights add up to a
// total, and those of the plays that key the joint to keyed; the others count as the rest pose.
func Alone(sum Quat, keyed, total float32, rest Quat) Quat {
	if total == 0 {
		return rest
	}
	return AddAligned(sum, rest, total-keyed).Times(1 / total).Unit()
}

// TurnTo pulls a joint's rotation towards the one that gives it a rotation in model space, under a parent that has another.
func TurnTo(inModel, parent, local Quat, weight float32) Quat {
	return EndLayer(parent.Conjugate().Mul(inModel).Times(weight), weight, local)
}

// AddDifference turns base by a share of the difference between a unit rotation and its reference.
func AddDifference(base, value, reference Quat, weight float32) Quat {
	difference := reference.Conjugate().Mul(value)
	if difference.W < 0 {
		difference = difference.Times(-1)
	}
	turn := difference.Times(weight)
	turn.W += 1 - weight
	return base.Mul(turn).Unit()
}

// Ease turns how much is left of a fade, from 1 to 0, into a curve that starts and ends gently.
func Ease(left float32) float32 { return left * left * (3 - 2*left) }

// Shape gives a joint its proportions: the translation is stretched and then lifted, and the scale is multiplied.
func (t *Transform) Shape(stretch float32, lift, scale Vec3) {
	t.Translation, t.Scale = t.Translation.Times(stretch).Add(lift), t.Scale.Scaled(scale)
}

// Override pulls a joint towards a target, whose rotation has unit length. The result's may not have.
func (t *Transform) Override(translation Vec3, rotation Quat, scale Vec3, weight float32) {
	if weight == 1 {
		t.Translation, t.Rotation, t.Scale = translation, rotation, scale
		return
	}
	keep := (1 - weight) / Sqrt(t.Rotation.Dot(t.Rotation))
	t.Rotation = AddAligned(rotation.Times(weight), t.Rotation, keep)
	t.Translation, t.Scale = t.Translation.Lerp(translation, weight), t.Scale.Lerp(scale, weight)
}
