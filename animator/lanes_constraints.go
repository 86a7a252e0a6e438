package animator

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/internal/prefetch"
	"github.com/sinew/sinew/skeleton"
)

// This file has the built-in constraints in SIMD lanes. Each gives what its solve does, to within rounding.

// inLane returns the constraint that a lane's stack has at an index.
func inLane[C Constraint](b *block, lane, index int) C {
	return b.poses[lane].stack.Constraints[index].(C)
}

// fitsLanes reports whether a target is valid and somewhere, and does not move as the group is solved.
func (t *Target) fitsLanes(p *Pose) bool {
	h := t.Character
	return posemath.FromVec3(t.Point).Finite() && (h == sinew.Character{} ||
		h.Alive() && t.Joint >= 0 && t.Joint < len(h.Rig().Model().Skeleton.Joints) && p.inGroup(h) == nil)
}

func (l *Limb) sameJoints(other *Limb) bool {
	return l.Upper == other.Upper && l.Lower == other.Lower && l.Tip == other.Tip
}

// irregular returns, and forgets, the lanes that the last kernels left to the exact solver.
func (b *block) irregular() uint32 {
	lanes := b.job.Irregular & b.every &^ b.unfit
	b.job.Irregular = 0
	return lanes
}

// turn turns a joint, by the job's Weight. Its rotation in model space must be that which the turn was worked out for.
func (b *block) turn(joint int, by *kernel.Rotations) {
	run := b.kernels.Turn
	if slices.ContainsFunc(b.data.Weight[:len(b.poses)], func(weight float32) bool { return weight != 1 }) {
		run = b.kernels.TurnPartly
	}
	b.job.Turn = by
	b.run(run, b.edit(joint), nil)
}

// setJoints gives a limb of the kernels its joints.
func (b *block) setJoints(limb *kernel.IKLimb, joints *Limb) {
	limb.Joints[0], limb.Joints[1], limb.Joints[2] = kernel.OffsetOf(b.places[joints.Upper]), kernel.OffsetOf(b.places[joints.Lower]), kernel.OffsetOf(b.places[joints.Tip])
}

// runLimbs runs a kernel on some limbs, as they were last composed: two at a time, if that
// leaves lanes for the characters. Only TwoBone finds lanes irregular.
func (b *block) runLimbs(run *kernel.LimbKernel, joints []Limb, limbs []kernel.IKLimb) {
	for i := 0; i < len(joints); {
		b.job.Limb = &limbs[i]
		count := 1
		if i+1 < len(joints) && len(b.poses) <= kernel.PairLanes {
			count = 2
			run.Pair(&b.job)
		} else {
			run.One(&b.job)
		}
		if b.job.Irregular&b.live(count) != 0 {
			b.reachIrregular(joints[i:i+count], limbs[i:])
		}
		b.job.Irregular, i = 0, i+count
	}
}

// live returns the bits of Irregular that stand for a character, after a kernel on one limb or two.
func (b *block) live(limbs int) uint32 {
	if limbs == 2 {
		return b.every | b.every<<kernel.PairLanes
	}
	return b.every
}

func (b *block) reachIrregular(joints []Limb, limbs []kernel.IKLimb) {
	for n, all := 0, b.job.Irregular; n < len(joints); n++ {
		b.job.Irregular = all >> (n * kernel.PairLanes)
		for lanes := b.irregular(); lanes != 0; lanes &= lanes - 1 {
			b.reachExactly(&joints[n], &limbs[n], bits.TrailingZeros32(lanes))
		}
	}
}

// useLimbs returns room for some limbs.
func (b *block) useLimbs(count int) []kernel.IKLimb {
	b.limbs = sized(b.limbs, count)
	return b.limbs
}

func (b *block) reachExactly(joints *Limb, limb *kernel.IKLimb, l int) {
	upper, lower, tip := b.joint(joints.Upper), b.joint(joints.Lower), b.joint(joints.Tip)
	ik := skeleton.TwoBoneIK{Target: vectorIn(&limb.Target, l).Array(), Pole: vectorIn(&limb.Pole, l).Array(), Hinge: vectorIn(&limb.Hinge, l).Array(), Weight: 1}
	first, second := ik.Solve(ikJointIn(upper, l), ikJointIn(lower, l), vectorIn(&tip.Position, l).Array())
	setRotation(&limb.Turns[0], l, turnTo(upper, l, first))
	setRotation(&limb.Turns[1], l, turnTo(lower, l, second))
}

// turnTo returns the turn in model space that gives a joint a rotation in its parent's.
func turnTo(j *kernel.IKJoint, lane int, rotation mgl32.Quat) posemath.Quat {
	model := rotationIn(&j.ModelRotation, lane)
	return model.Mul(rotationIn(&j.Rotation, lane).Conjugate()).Mul(posemath.FromQuat(rotation)).Mul(model.Conjugate()).Unit()
}

func (c *TwoBone) prefetch() { prefetch.Value(c) }

func (c *TwoBone) fitsLanes(p *Pose) bool {
	return c.checkNumbers() == nil && c.Weight > 0 && c.Target.fitsLanes(p)
}

func (c *TwoBone) matches(other Constraint) bool {
	o, _ := other.(*TwoBone)
	return o != nil && c.sameJoints(&o.Limb) && c.turnsTip() == o.turnsTip()
}

func (c *TwoBone) loadJoints(b *block) {
	held := 2
	if c.turnsTip() {
		held = 3
	}
	b.load(held, c.Upper, c.Lower, c.Tip)
}

func (c *TwoBone) solveLanes(b *block, index int) {
	b.take(c.Upper, c.Lower)
	if c.turnsTip() {
		b.take(c.Tip)
	}
	limb, tip := &b.useLimbs(1)[0], b.joint(c.Tip)
	b.setJoints(limb, &c.Limb)
	for l, p := range b.poses {
		own := inLane[*TwoBone](b, l, index)
		target, _ := p.Locate(own.Target)
		if own.Softness > 0 {
			target = own.soften(posemath.FromVec3(target), b.position(c.Upper, l), b.position(c.Lower, l), vectorIn(&tip.Position, l)).Array()
		}
		setVector(&limb.Target, l, posemath.FromVec3(target))
		setVector(&limb.Pole, l, posemath.FromVec3(own.Pole))
		setVector(&limb.Hinge, l, posemath.FromVec3(own.Hinge))
		b.data.Weight[l] = own.Weight
	}
	b.runLimbs(&b.kernels.TwoBone, []Limb{c.Limb}, b.limbs)
	b.turn(c.Upper, &limb.Turns[0])
	b.turn(c.Lower, &limb.Turns[1])
	if c.turnsTip() {
		c.turnTipLanes(b, index)
	}
}

// position returns where a joint is in one lane.
func (b *block) position(joint, lane int) posemath.Vec3 {
	return vectorIn(&b.joint(joint).Position, lane)
}

func (c *Aim) prefetch() {
	if c != nil {
		prefetch.Value(c)
		prefetch.Slice(c.Chain)
		prefetch.Slice(c.Limits)
	}
}

func (c *Aim) fitsLanes(p *Pose) bool {
	return c.checkNumbers() == nil && c.Weight > 0 && c.Target.fitsLanes(p)
}

func (c *Aim) matches(other Constraint) bool {
	o, _ := other.(*Aim)
	return o != nil && slices.Equal(c.Chain, o.Chain)
}

func (c *Aim) loadJoints(b *block) { b.load(len(c.Chain), c.Chain...) }

func (c *Aim) solveLanes(b *block, index int) {
	b.take(c.Chain...)
	d, last := b.data, b.joint(c.Chain[len(c.Chain)-1])
	b.links = sized(b.links, len(c.Chain))
	var targets [kernel.IKLanes]posemath.Vec3
	for l, p := range b.poses {
		own := inLane[*Aim](b, l, index)
		forward := own.forward()
		if b.fits(l) {
			target, _ := p.locate(&own.Target)
			targets[l] = own.steer(p, target, vectorIn(&last.Position, l), rotationIn(&last.ModelRotation, l).Rotate(forward))
		}
		setVector(&d.Target, l, targets[l])
		setVector(&d.Forward, l, forward)
		setVector(&d.Offset, l, posemath.FromVec3(own.Offset))
		d.Weight[l] = own.Weight
		own.shareOut(b.links, l)
	}
	b.run(b.kernels.StartAim, b.joint(c.Chain[0]), last)
	// The chain is solved as it was posed, so its joints are not composed again between turns.
	for i, joint := range c.Chain {
		j, link := &b.joints[b.places[joint]], &b.links[i]
		b.job.Link, link.Posed = link, j.Rotation
		b.run(b.kernels.Aim, j, nil)
	}
	for i, joint := range c.Chain {
		b.turn(joint, &b.links[i].Turn)
	}
	for lanes := b.irregular(); lanes != 0; lanes &= lanes - 1 {
		l := bits.TrailingZeros32(lanes)
		p := b.poses[l]
		p.chain = p.chain[:0]
		for i, joint := range c.Chain {
			p.chain = append(p.chain, ikJointIn(&b.joints[b.places[joint]], l))
			p.chain[i].Local.Rotation = rotationIn(&b.links[i].Posed, l).Unit().Quat()
		}
		inLane[*Aim](b, l, index).solveChain(p, targets[l])
		for i, joint := range c.Chain {
			setRotation(&b.edit(joint).Rotation, l, posemath.FromQuat(p.rotations[i]))
		}
	}
}

// shareOut gives each link how far its joint may turn, and its share of the turn that is left to it and those after it.
func (c *Aim) shareOut(links []kernel.IKLink, lane int) {
	var total float32
	for i := len(links) - 1; i >= 0; i-- {
		limit, share := float32(math.Pi), float32(0)
		if i < len(c.Limits) {
			limit = mgl32.Clamp(c.Limits[i], 0, math.Pi)
		}
		if total += limit; limit != 0 {
			share = limit / total
		}
		links[i].Limit[lane], links[i].Share[lane] = limit, share
	}
}

func (c *Feet) prefetch() {
	if c != nil {
		prefetch.Value(c)
		prefetch.Slice(c.Legs)
	}
}

func (c *Feet) fitsLanes(*Pose) bool { return c.checkNumbers() == nil && c.Weight > 0 }

func (c *Feet) matches(other Constraint) bool {
	o, _ := other.(*Feet)
	if o == nil || c.Pelvis != o.Pelvis || len(c.Legs) != len(o.Legs) || !slices.Equal(c.Toes, o.Toes) {
		return false
	}
	for i := range c.Legs {
		if !c.Legs[i].sameJoints(&o.Legs[i]) {
			return false
		}
	}
	return true
}

func (c *Feet) loadJoints(b *block) {
	for i := range c.Legs {
		leg := &c.Legs[i]
		b.load(4, c.Pelvis, leg.Upper, leg.Lower, leg.Tip)
	}
	for i, toe := range c.Toes {
		if ankle := c.Legs[i].Tip; toe != ankle {
			b.load(0, ankle, toe)
		}
	}
}

func (c *Feet) solveLanes(b *block, index int) {
	d, feet := b.data, b.useLimbs(len(c.Legs))
	if b.nested(c.Legs) {
		b.unfit = b.every
		return
	}
	b.take(c.Pelvis)
	for i := range c.Legs {
		leg, foot := &c.Legs[i], &feet[i]
		b.take(leg.Upper, leg.Lower, leg.Tip)
		b.setJoints(foot, leg)
		foot.Shift, foot.Pole = kernel.Vectors{}, kernel.Vectors{}
	}
	for l := range b.poses {
		own := inLane[*Feet](b, l, index)
		d.Weight[l], d.MaxStep[l], d.MaxTilt[l] = own.Weight, own.MaxStep, cmp.Or(own.MaxTilt, defaultTilt)
		for i := range feet {
			setVector(&feet[i].Hinge, l, posemath.FromVec3(own.Legs[i].Hinge))
		}
	}
	for i := range c.Legs {
		b.joint(c.Legs[i].Tip)
	}
	for l, p := range b.poses {
		if own := inLane[*Feet](b, l, index); own.Smoothing > 0 && b.fits(l) {
			if own.findFootings(p, func(joint int) posemath.Vec3 { return b.position(joint, l) }) != nil {
				b.unfit |= 1 << l // Solving it again reports that.
			}
		}
	}
	for leg := range feet {
		c.findGround(b, index, leg, b.every)
	}
	b.runLimbs(&b.kernels.FitFoot, c.Legs, feet)
	for leg := range c.Toes {
		if shifted := c.pinLanes(b, index, leg); shifted != 0 {
			c.findGround(b, index, leg, shifted)
			b.runLimbs(&b.kernels.FitFoot, c.Legs[leg:leg+1], feet[leg:])
		}
	}
	// Lowering the targets now, and raising the pelvis last, spares working the legs out again.
	for l := range b.poses {
		pelvis := newPelvisRange()
		for i := range feet {
			pelvis.add(feet[i].Rise[l], feet[i].Limit[l])
		}
		if own, p := inLane[*Feet](b, l, index), b.poses[l]; own.Smoothing > 0 && b.fits(l) {
			d.Rise[l] = own.smoothPelvis(p, b.position(c.Pelvis, l), pelvis.limit)
			for i := range feet {
				feet[i].Target[1][l] = p.footings[i].ankleHeight(feet[i].Target[1][l], d.Rise[l], feet[i].Limit[l])
			}
			continue
		}
		d.Rise[l] = pelvis.rise()
		for i := range feet {
			feet[i].Target[1][l] -= d.Rise[l]
		}
	}
	b.runLimbs(&b.kernels.TwoBone, c.Legs, feet)
	b.runLimbs(&b.kernels.PlaceFoot, c.Legs, feet)
	parent := b.parent(c.Pelvis)
	b.run(b.kernels.Raise, b.edit(c.Pelvis), parent) // That outdates the legs too.
}

// findGround asks for the ground under a foot in some lanes, after its Shift.
func (c *Feet) findGround(b *block, index, leg int, lanes uint32) {
	ankle, foot := b.joint(c.Legs[leg].Tip), &b.limbs[leg]
	for lanes &^= b.unfit; lanes != 0; lanes &= lanes - 1 {
		l := bits.TrailingZeros32(lanes) & (kernel.IKLanes - 1)
		rise, normal, err := inLane[*Feet](b, l, index).groundUnder(b.poses[l], leg, vectorIn(&ankle.Position, l).Add(vectorIn(&foot.Shift, l)))
		if err != nil {
			b.unfit |= 1 << l // Solving it again reports that.
		}
		foot.Ground[l] = rise
		setVector(&foot.Normal, l, normal)
	}
}

// pinLanes sets a foot's Shift to what keeps its toe in its place, and returns the lanes that have any.
func (c *Feet) pinLanes(b *block, index, leg int) (shifted uint32) {
	ankle, toe, foot := b.joint(c.Legs[leg].Tip), b.joint(c.Toes[leg]), &b.limbs[leg]
	for l, p := range b.poses {
		if !b.fits(l) {
			continue
		}
		inClip, tilt := vectorIn(&toe.Position, l), rotationIn(&foot.Rotation, l).Mul(rotationIn(&ankle.ModelRotation, l).Conjugate())
		fitted := vectorIn(&foot.Target, l).Add(tilt.Rotate(inClip.Sub(vectorIn(&ankle.Position, l))))
		if shift := pinShift(p, inLane[*Feet](b, l, index).ContactsFrom, c.Toes[leg], inClip, fitted, foot.Length[l]); shift != (posemath.Vec3{}) {
			setVector(&foot.Shift, l, shift.Times(b.data.Weight[l]))
			shifted |= 1 << l
		}
	}
	return shifted
}
