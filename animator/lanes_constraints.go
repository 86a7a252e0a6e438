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
	lanes := b.job.Irregular & (1<<len(b.poses) - 1) &^ b.unfit
	b.job.Irregular = 0
	return lanes
}

// turn turns a joint by one of the job's turns. Its rotation in model space must be that which the turn was worked out for.
func (b *block) turn(joint, which int) {
	run := b.kernels.Turn
	if slices.ContainsFunc(b.data.Weight[:len(b.poses)], func(weight float32) bool { return weight != 1 }) {
		run = b.kernels.TurnPartly
	}
	b.job.Turn = &b.data.Turns[which]
	b.run(run, b.edit(joint), nil, nil)
}

// reach solves a limb, given the job's Target, Pole, Hinge and Weight.
func (b *block) reach(limb *Limb) {
	d, upper, lower, tip := b.data, b.joint(limb.Upper), b.joint(limb.Lower), b.joint(limb.Tip)
	b.run(b.kernels.TwoBone, upper, lower, tip)
	irregular := b.irregular()
	for lanes := irregular; lanes != 0; lanes &= lanes - 1 {
		l := bits.TrailingZeros32(lanes)
		ik := skeleton.TwoBoneIK{Target: vectorIn(&d.Target, l).Array(), Pole: vectorIn(&d.Pole, l).Array(), Hinge: vectorIn(&d.Hinge, l).Array(), Weight: d.Weight[l]}
		first, second := ik.Solve(ikJointIn(upper, l), ikJointIn(lower, l), vectorIn(&tip.Position, l).Array())
		b.poses[l].rotations = append(b.poses[l].rotations[:0], first, second)
	}
	b.turn(limb.Upper, 0)
	b.turn(limb.Lower, 1)
	b.useExact(irregular, limb.Upper, limb.Lower)
}

// useExact gives some joints, in some lanes, the rotations that an exact solver left in their poses.
func (b *block) useExact(lanes uint32, joints ...int) {
	for ; lanes != 0; lanes &= lanes - 1 {
		l := bits.TrailingZeros32(lanes)
		for i, joint := range joints {
			setRotation(&b.edit(joint).Rotation, l, posemath.FromQuat(b.poses[l].rotations[i]))
		}
	}
}

func (c *TwoBone) fitsLanes(p *Pose) bool {
	return c.check(p) == nil && c.Weight > 0 && c.Target.fitsLanes(p)
}

func (c *TwoBone) matches(other Constraint) bool {
	o, _ := other.(*TwoBone)
	return o != nil && c.sameJoints(&o.Limb)
}

func (c *TwoBone) loadJoints(b *block) { b.load(c.Tip) }

func (c *TwoBone) solveLanes(b *block, index int) {
	b.take(c.Upper)
	b.take(c.Lower)
	for l, p := range b.poses {
		own := inLane[*TwoBone](b, l, index)
		target, _ := p.Locate(own.Target)
		setVector(&b.data.Target, l, posemath.FromVec3(target))
		setVector(&b.data.Pole, l, posemath.FromVec3(own.Pole))
		setVector(&b.data.Hinge, l, posemath.FromVec3(own.Hinge))
		b.data.Weight[l] = own.Weight
	}
	b.reach(&c.Limb)
}

func (c *Aim) fitsLanes(p *Pose) bool {
	return c.check(p) == nil && c.Weight > 0 && c.Target.fitsLanes(p)
}

func (c *Aim) matches(other Constraint) bool {
	o, _ := other.(*Aim)
	return o != nil && slices.Equal(c.Chain, o.Chain)
}

func (c *Aim) loadJoints(b *block) { b.load(c.Chain[len(c.Chain)-1]) }

func (c *Aim) solveLanes(b *block, index int) {
	for _, joint := range c.Chain {
		b.take(joint)
	}
	d, last := b.data, b.joint(c.Chain[len(c.Chain)-1])
	var targets [kernel.IKLanes]mgl32.Vec3
	for l, p := range b.poses {
		own := inLane[*Aim](b, l, index)
		forward := own.forward()
		if b.fits(l) {
			targets[l], _ = p.Locate(own.Target)
			targets[l] = own.steer(p, targets[l], vectorIn(&last.Position, l), rotationIn(&last.ModelRotation, l).Rotate(forward))
		}
		setVector(&d.Target, l, posemath.FromVec3(targets[l]))
		setVector(&d.Forward, l, forward)
		setVector(&d.Offset, l, posemath.FromVec3(own.Offset))
		d.Weight[l] = own.Weight
	}
	b.run(b.kernels.StartAim, b.joint(c.Chain[0]), last, nil)
	// The chain is solved as it was posed, so its joints are not composed again between turns.
	b.chain = b.chain[:0]
	for _, joint := range c.Chain {
		b.chain = append(b.chain, b.joints[b.places[joint]].Rotation)
	}
	for i, joint := range c.Chain {
		for l := range b.poses {
			d.Limit[l], d.Share[l] = inLane[*Aim](b, l, index).limitAndShare(i)
		}
		b.run(b.kernels.Aim, &b.joints[b.places[joint]], nil, nil)
		b.turn(joint, 0)
	}
	irregular := b.irregular()
	for lanes := irregular; lanes != 0; lanes &= lanes - 1 {
		l := bits.TrailingZeros32(lanes)
		p := b.poses[l]
		p.chain = p.chain[:0]
		for i, joint := range c.Chain {
			p.chain = append(p.chain, ikJointIn(&b.joints[b.places[joint]], l))
			p.chain[i].Local.Rotation = rotationIn(&b.chain[i], l).Unit().Quat()
		}
		inLane[*Aim](b, l, index).solveChain(p, targets[l])
	}
	b.useExact(irregular, c.Chain...)
}

// limitAndShare returns how far a joint of the chain may turn, and its share of the turn that is left to it and those after it.
func (c *Aim) limitAndShare(joint int) (limit, share float32) {
	var total float32
	for i := len(c.Chain) - 1; i >= joint; i-- {
		limit = math.Pi
		if i < len(c.Limits) {
			limit = mgl32.Clamp(c.Limits[i], 0, math.Pi)
		}
		total += limit
	}
	if limit == 0 {
		return 0, 0
	}
	return limit, limit / total
}

func (c *Feet) fitsLanes(p *Pose) bool { return c.check(p) == nil && c.Weight > 0 }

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
		b.load(c.Legs[i].Tip)
	}
	for _, toe := range c.Toes {
		b.load(toe)
	}
}

func (c *Feet) solveLanes(b *block, index int) {
	d := b.data
	b.take(c.Pelvis)
	for i := range c.Legs {
		b.take(c.Legs[i].Upper)
		b.take(c.Legs[i].Lower)
		b.take(c.Legs[i].Tip)
	}
	for l := range b.poses {
		own := inLane[*Feet](b, l, index)
		d.Weight[l], d.MaxStep[l], d.MaxTilt[l] = own.Weight, own.MaxStep, cmp.Or(own.MaxTilt, defaultTilt)
	}
	b.feet = slices.Grow(b.feet[:0], len(c.Legs))[:len(c.Legs)]
	for leg := range c.Legs {
		d.Shift = kernel.Vectors{}
		c.fitLanes(b, index, leg, 1<<len(b.poses)-1)
		if c.Toes != nil {
			c.fitLanes(b, index, leg, c.pinLanes(b, leg))
		}
	}
	for l := range b.poses {
		pelvis := newPelvisRange()
		for i := range b.feet {
			pelvis.add(b.feet[i].Rise[l], b.feet[i].Limit[l])
		}
		d.Rise[l], d.Weight[l] = pelvis.rise(), 1
	}
	// Lowering the targets now, and raising the pelvis last, spares working the legs out again.
	d.Pole = kernel.Vectors{}
	for leg := range c.Legs {
		d.Target, b.job.Foot = b.feet[leg].Position, &b.feet[leg]
		for l := range b.poses {
			setVector(&d.Hinge, l, posemath.FromVec3(inLane[*Feet](b, l, index).Legs[leg].Hinge))
			d.Target[1][l] -= d.Rise[l]
		}
		b.reach(&c.Legs[leg])
		parent := b.parent(c.Legs[leg].Tip)
		b.run(b.kernels.Orient, b.edit(c.Legs[leg].Tip), parent, nil)
	}
	parent := b.parent(c.Pelvis)
	b.run(b.kernels.Raise, b.edit(c.Pelvis), parent, nil)
}

// fitLanes asks for the ground under a foot in some lanes, after the job's Shift, and fits the foot to it.
func (c *Feet) fitLanes(b *block, index, leg int, lanes uint32) {
	if lanes == 0 {
		return
	}
	d, limb := b.data, &c.Legs[leg]
	ankle := b.joint(limb.Tip)
	for lanes &^= b.unfit; lanes != 0; lanes &= lanes - 1 {
		l := bits.TrailingZeros32(lanes)
		rise, normal, err := inLane[*Feet](b, l, index).groundUnder(b.poses[l], vectorIn(&ankle.Position, l).Add(vectorIn(&d.Shift, l)))
		if err != nil {
			b.unfit |= 1 << l // Solving it again reports that.
		}
		d.Rise[l] = rise
		setVector(&d.Normal, l, normal)
	}
	b.job.Foot = &b.feet[leg]
	b.run(b.kernels.FitFoot, b.joint(limb.Upper), b.joint(limb.Lower), ankle)
}

// pinLanes sets the job's Shift to what keeps a toe in its place, and returns the lanes that have any.
func (c *Feet) pinLanes(b *block, leg int) (shifted uint32) {
	ankle, toe, foot := b.joint(c.Legs[leg].Tip), b.joint(c.Toes[leg]), &b.feet[leg]
	for l, p := range b.poses {
		if !b.fits(l) {
			continue
		}
		inClip, tilt := vectorIn(&toe.Position, l), rotationIn(&foot.Rotation, l).Mul(rotationIn(&ankle.ModelRotation, l).Conjugate())
		fitted := vectorIn(&foot.Position, l).Add(tilt.Rotate(inClip.Sub(vectorIn(&ankle.Position, l))))
		if shift := pinShift(p, c.Toes[leg], inClip, fitted, foot.Length[l]); shift != (posemath.Vec3{}) {
			setVector(&b.data.Shift, l, shift.Times(b.data.Weight[l]))
			shifted |= 1 << l
		}
	}
	return shifted
}
