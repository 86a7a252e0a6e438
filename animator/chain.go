package animator

import (
	"errors"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/internal/prefetch"
	"github.com/sinew/sinew/skeleton"
)

// Chain bends a tail, a spine or a tentacle so that its last joint reaches a target, or comes as near as the limits allow.
type Chain struct {
	Joints []int // From ancestor to descendant, and at least two. All but the last are turned.
	Target Target
	// Limits are as for [skeleton.ChainIK]: each joint's greatest turn from the clips' pose, in radians.
	Limits []float32
	Weight float32 // From 0, which changes nothing, to 1.
}

func (c *Chain) checkNumbers() error {
	switch {
	case c == nil:
		return errNil
	case len(c.Joints) < 2:
		return errors.New("the chain needs at least two joints")
	case !finite(c.Limits...):
		return errNotFinite
	}
	return checkWeight(c.Weight)
}

func (c *Chain) turned() []int { return c.Joints[:len(c.Joints)-1] }

func (c *Chain) solve(p *Pose) error {
	err := c.checkNumbers()
	if err == nil {
		err = checkChain(p.input.Skeleton, c.Joints...)
	}
	if err != nil || c.Weight == 0 {
		return err
	}
	target, found := p.Locate(c.Target)
	if !found {
		return nil
	}
	p.Take(c.turned()...)
	p.chain = p.chain[:0]
	for _, joint := range c.turned() {
		p.chain = append(p.chain, ikJoint(p, joint))
	}
	c.solveChain(p, target, p.Position(c.Joints[len(c.Joints)-1]))
	for i, joint := range c.turned() {
		p.SetRotation(joint, p.rotations[i])
	}
	return nil
}

// solveChain works the pose's rotations out from its chain.
func (c *Chain) solveChain(p *Pose, target, tip mgl32.Vec3) {
	p.rotations = skeleton.ChainIK{Target: target, Limits: c.Limits, Weight: c.Weight}.Solve(p.rotations[:0], p.chain, tip)
}

var _ laned = (*Chain)(nil) // Otherwise it would silently take the slow way.

func (c *Chain) prefetch() { prefetch.Value(c) }

func (c *Chain) fitsLanes(p *Pose) bool {
	return c.checkNumbers() == nil && c.Weight > 0 && c.Target.fitsLanes(p)
}

func (c *Chain) matches(other Constraint) bool {
	o, _ := other.(*Chain)
	return o != nil && slices.Equal(c.Joints, o.Joints)
}

func (c *Chain) loadJoints(b *block) { b.load(len(c.turned()), c.Joints...) }

// solveLanes has no kernel. It keeps the stack in its block, for the constraints that follow.
func (c *Chain) solveLanes(b *block, index int) {
	b.take(c.turned()...)
	tip := b.joint(c.Joints[len(c.Joints)-1])
	for l, p := range b.poses {
		if !b.fits(l) {
			continue
		}
		p.chain = p.chain[:0]
		for _, joint := range c.turned() {
			p.chain = append(p.chain, ikJointIn(&b.joints[b.places[joint]], l))
		}
		own := inLane[*Chain](b, l, index)
		target, _ := p.Locate(own.Target)
		own.solveChain(p, target, vectorIn(&tip.Position, l).Array())
		for i, joint := range c.turned() {
			setRotation(&b.edit(joint).Rotation, l, posemath.FromQuat(p.rotations[i]))
		}
	}
}
