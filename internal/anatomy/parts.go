package anatomy

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// A Part is a stretch of a body's surface that may touch the floor.
type Part int

// The parts. Before the seat come the end of each limb, and then the middle of each.
const (
	Seat Part = 8 + iota
	Back
	Head
	PartCount
)

// End returns the foot or the hand of a limb, with the half of the shin or the forearm that is next to it.
func End(limb int) Part { return Part(limb) }

// Middle returns the knee or the elbow of a limb, with the halves of the bones that meet there.
func Middle(limb int) Part { return Part(4 + limb) }

// Clearance returns the height of a part's lowest point. A result above the limit may be far too high.
func (b *Body) Clearance(p Posture, part Part, limit float32) float32 {
	return b.lowestAlong(p, part, space.Up, limit)
}

// Extent returns how far a part reaches from a point, in a unit direction.
func (b *Body) Extent(p Posture, part Part, from, way mgl32.Vec3) float32 {
	return max(0, -b.lowestAlong(p, part, way.Mul(-1), Far)-from.Dot(way))
}

func (b *Body) lowestAlong(p Posture, part Part, up mgl32.Vec3, limit float32) float32 {
	const cached = 16
	var movers [cached]int
	var planes [cached]Plane
	return b.surface.Lowest(int(part), func(bone int) Plane {
		if slot := bone % cached; movers[slot] != bone+1 {
			normal := p[bone].Turn.Conjugate().Rotate(up)
			movers[slot], planes[slot] = bone+1, normal.Vec4(p[bone].At.Dot(up)-normal.Dot(b.Bones[bone].At))
		}
		return planes[bone%cached]
	}, limit)
}

// addSurface finds the floor under the neutral pose, and measures the body from there.
func (b *Body) addSurface(rest *skeleton.Pose) {
	floor := b.soleHeight()
	if b.Skinned {
		// A mesh may be modelled about its hips, and only stood up by its nodes.
		ankles := b.Ankles(b.Reader().Read(rest, 0))[1] - b.Ankles(b.Standing())[1]
		if mgl32.Abs(floor) > b.Leg/10 && mgl32.Abs(floor+ankles) < b.Leg/10 {
			b.Neutral = b.restood(b.frame, figure{b.Neutral, &b.Rig}.middle(humanoid.UpperLeg).Sub(b.frame.Rotate(mgl32.Vec3{0, floor, 0})))
			floor = 0
		}
	} else if floor > -b.Leg/10 && floor < b.Leg/10 && b.Ankles(b.Standing())[1] > 0 {
		floor = 0 // The rest pose was made to stand on it.
	}
	b.floor = floor
	for i, bone := range b.Bones {
		b.Bones[i].At = b.place(b.Neutral, bone.Joint)
	}
	b.surface = new(Surface)
	b.addPivots()
	if b.Skinned {
		b.eachVertex(func(part Part, bone int, p point) { b.surface.add(int(part), bone, p) })
	}
	b.addBalls()
}

// soleHeight returns the height of the neutral pose's soles.
func (b *Body) soleHeight() float32 {
	lowest := float32(Far)
	if b.Skinned {
		b.eachVertex(func(part Part, _ int, p point) {
			if part <= End(RightLeg) || part == Middle(LeftLeg) || part == Middle(RightLeg) {
				lowest = min(lowest, p.at[1])
			}
		})
	}
	if lowest < Far {
		return lowest
	}
	const ankleHeight, toeHeight = 0.07, 0.02 // The least, as shares of the leg's length.
	lowest = b.Ankles(b.Standing())[1] - ankleHeight*b.Leg
	for _, side := range humanoid.Sides {
		if toe := (figure{b.Neutral, &b.Rig}).toe(side); toe >= 0 {
			lowest = min(lowest, b.place(b.Neutral, toe)[1]-toeHeight*b.Leg)
		}
	}
	return lowest
}

// eachVertex visits the body's own vertices: not those of props, nor of hair, tails and capes, which give way.
func (b *Body) eachVertex(visit func(part Part, bone int, p point)) {
	owners, firm := make([]int, len(b.BoneOf)), make([]bool, len(b.BoneOf))
	for j, joint := range b.Neutral.Model().Skeleton.Joints {
		owners[j] = b.Owner(j)
		if owners[j] >= 0 && b.Bones[owners[j]].Role == humanoid.Root || owners[j] < 0 {
			owners[j] = -1
			continue
		}
		firm[j] = b.BoneOf[j] >= 0 || firm[joint.Parent] && b.isFlesh(j, owners[j])
	}
	limbOf := slices.Repeat([]int{-1}, len(b.Bones))
	for l, limb := range b.Limbs {
		for _, bone := range b.Bones[limb.Upper].below {
			limbOf[bone] = l
		}
	}
	rigidToo := mostlyRigid(b.Neutral.Model())
	toBody, standing := b.frame.Conjugate().Mat4().Mat3(), b.Standing()
	waist := (b.Pelvis(standing)[1] + b.Shoulders(standing)[1]) / 2
	space.EachVertex(b.Neutral, func(v *space.Vertex) {
		main := v.MainJoint()
		if rigid := v.Mesh.Skin == nil; rigid && (!rigidToo || owners[main] < 0) || !rigid && !firm[main] {
			return
		}
		at, bone := toBody.Mul3x1(v.At).Sub(mgl32.Vec3{0, b.floor, 0}), owners[main]
		part := Back
		switch {
		case limbOf[bone] >= 0:
			part = b.partOfLimb(limbOf[bone], bone, at)
		case b.Bones[bone].Role == humanoid.Head || slices.Contains(b.Neck, bone):
			part = Head
		case at[1] < waist:
			part = Seat
		}
		visit(part, bone, pointOf(v, at, owners))
	})
}

// isFlesh reports whether a joint that is no bone lies within the body, as a twist joint or a jaw does.
func (b *Body) isFlesh(joint, owner int) bool {
	const depth = 0.2 // Of the stature.
	bone := b.Bones[owner]
	offset := b.place(b.Neutral, joint).Sub(bone.At)
	along := mgl32.Clamp(offset.Dot(bone.Direction)/max(bone.Direction.LenSqr(), mgl32.MinNormal), 0, 1)
	extremity := slices.ContainsFunc(b.Limbs[:], func(l Limb) bool { return l.End >= 0 && slices.Contains(b.Bones[l.End].below, owner) })
	return extremity || offset.Sub(bone.Direction.Mul(along)).Len() < depth*b.Stature
}

func (b *Body) partOfLimb(l, bone int, at mgl32.Vec3) Part {
	way := b.Bones[bone].Direction
	firstHalf := 2*at.Sub(b.Bones[bone].At).Dot(way) < way.LenSqr()
	switch limb := b.Limbs[l]; {
	case bone == limb.Upper && firstHalf && l < LeftArm:
		return Seat
	case bone == limb.Upper && firstHalf:
		return Back
	case bone == limb.Upper || bone == limb.Lower && firstHalf:
		return Middle(l)
	}
	return End(l)
}

// addPivots finds the heel and the ball of each foot. A hand pivots on its wrist.
func (b *Body) addPivots() {
	const footLength = 0.15 // Of the leg's.
	height := b.Ankles(b.Standing())[1]
	for _, side := range humanoid.Sides {
		leg := &b.Limbs[side]
		leg.Heel, leg.Ball = mgl32.Vec3{0, -height, 0}, mgl32.Vec3{0, -height, footLength * b.Leg}
		if toe := (figure{b.Neutral, &b.Rig}).toe(side); toe >= 0 {
			leg.Ball = space.Level(b.place(b.Neutral, toe).Sub(b.Bones[leg.End].At)).Add(leg.Heel)
		}
	}
}

// How far a foot usually reaches behind its ankle and ahead of it, against the distance to its ball.
const heelOfFoot, tipOfFoot = 0.4, 1.45

// addBalls gives each part that has no vertices a person's usual thickness.
func (b *Body) addBalls() {
	var bare [PartCount]bool
	for part := range bare {
		bare[part] = part >= len(b.surface.groups) || len(b.surface.groups[part]) == 0
	}
	ball := func(part Part, bone int, offset mgl32.Vec3, radius float32) {
		if bone >= 0 && bare[part] {
			at := b.Bones[bone].At.Add(offset)
			b.surface.add(int(part), bone, point{at, max(radius*b.Stature, 1e-6*b.Stature), [4]uint16{uint16(bone)}, [4]float32{1}})
		}
	}
	var zero mgl32.Vec3
	for l, limb := range b.Limbs[:LeftArm] {
		ahead := limb.Ball.Sub(limb.Heel)
		ball(End(l), limb.End, limb.Heel.Sub(ahead.Mul(heelOfFoot)), 0)
		ball(End(l), limb.End, limb.Ball, 0)
		if toes := b.Bone(humanoid.Side(l).Of(humanoid.Toes)); toes >= 0 {
			ball(End(l), toes, b.Bones[limb.End].At.Add(limb.Heel).Add(ahead.Mul(tipOfFoot)).Sub(b.Bones[toes].At), 0)
		}
		ball(End(l), limb.End, zero, min(0.045, -limb.Heel[1]/b.Stature))
		ball(Middle(l), limb.Lower, zero, 0.065)
		ball(Seat, limb.Upper, zero, 0.11)
	}
	for l, limb := range b.Limbs[LeftArm:] {
		ball(End(LeftArm+l), limb.End, zero, 0.035)
		if limb.End >= 0 {
			ball(End(LeftArm+l), limb.End, b.Bones[limb.End].Direction, 0.02)
		}
		ball(Middle(LeftArm+l), limb.Lower, zero, 0.045)
		ball(Back, limb.Upper, zero, 0.08)
	}
	for _, bone := range b.Spine {
		ball(Back, bone, zero, 0.09)
	}
	ball(Head, b.Bone(humanoid.Head), mgl32.Vec3{0, 0.09 * b.Stature, 0}, 0.11)
}

// FootLength returns how far a leg's foot reaches ahead of its ankle.
func (b *Body) FootLength(l int) float32 {
	leg := b.Limbs[l]
	if !b.Skinned {
		return tipOfFoot * leg.Ball.Sub(leg.Heel).Len()
	}
	p := b.TPosture()
	return b.Extent(p, End(l), p[leg.End].At, space.Front)
}
