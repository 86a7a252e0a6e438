package animator

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// A Limb is an arm or a leg. Each of its joints hangs from the one before, perhaps through others.
type Limb struct {
	Upper, Lower, Tip int
	// Hinge is as for [skeleton.TwoBoneIK]: zero unless clips lock the limb straight.
	Hinge mgl32.Vec3
}

// TwoBone bends a limb so that its tip reaches a target, or points at one that is out of reach.
type TwoBone struct {
	Limb
	Target Target
	// Pole is the direction that the knee or elbow should point in, in the
	// character's model space. With zero, the limb keeps the side that it has.
	Pole   mgl32.Vec3
	Weight float32 // From 0, which changes nothing, to 1.

	// Rotation, unless it is all zeros, is that which the tip is turned to: in the world or,
	// if the Target has a Character, in the space of its Joint. A mirrored tip takes its Y and Z axes.
	Rotation mgl32.Quat
	// Softness is the share of the limb's length, from 0 to 1, over which it eases into full
	// reach, so that the knee or elbow does not snap straight. There the tip falls a little short. 0.05 suits most.
	Softness float32
}

var errNotFinite = errors.New("a number is NaN or infinite")

func (c *TwoBone) checkNumbers() error {
	if c == nil {
		return errNil
	}
	if !(c.Softness >= 0 && c.Softness <= 1) {
		return fmt.Errorf("the softness is %v, but must be from 0 to 1", c.Softness)
	}
	if c.turnsTip() && !isRotation(c.Rotation) {
		return errors.New("the rotation is not finite, or is nearly but not quite all zeros")
	}
	return cmp.Or(checkWeight(c.Weight), checkVectors(&c.Hinge, &c.Pole))
}

func (c *TwoBone) check(p *Pose) error {
	if err := c.checkNumbers(); err != nil {
		return err
	}
	return checkChain(p.input.Skeleton, c.Upper, c.Lower, c.Tip)
}

func (c *TwoBone) solve(p *Pose) error {
	if err := c.check(p); err != nil || c.Weight == 0 {
		return err
	}
	target, found := p.Locate(c.Target)
	if !found {
		return nil
	}
	p.Take(c.Upper, c.Lower)
	if c.Softness > 0 {
		target = c.soften(posemath.FromVec3(target), p.matrix(c.Upper).Origin, p.matrix(c.Lower).Origin, p.matrix(c.Tip).Origin).Array()
	}
	if !c.turnsTip() {
		c.reach(p, target, c.Pole, c.Weight)
		return nil
	}
	y, z := c.tipAxes(p)
	p.Take(c.Tip)
	c.reach(p, target, c.Pole, c.Weight)
	c.turnTip(p, y, z)
	return nil
}

// checkVectors takes two at once, for speed. They may be the same.
func checkVectors(a, b *mgl32.Vec3) error {
	if 0*a[0]+0*a[1]+0*a[2]+0*b[0]+0*b[1]+0*b[2] != 0 {
		return errNotFinite
	}
	return nil
}

func (l *Limb) reach(p *Pose, target, pole mgl32.Vec3, weight float32) {
	ik := skeleton.TwoBoneIK{Target: target, Pole: pole, Hinge: l.Hinge, Weight: weight}
	upper, lower := ik.Solve(ikJoint(p, l.Upper), ikJoint(p, l.Lower), p.Position(l.Tip))
	p.SetRotation(l.Upper, upper)
	p.SetRotation(l.Lower, lower)
}

func ikJoint(p *Pose, joint int) skeleton.IKJoint {
	return skeleton.IKJoint{Matrix: p.Model(joint), Local: p.Local(joint)}
}

// Aim turns a chain of joints so that the last looks, or points, at a target. When
// the target passes behind a chain that has Limits, it swings to the other side through the front.
type Aim struct {
	Chain  []int // From ancestor to descendant, such as a chest, a neck and a head.
	Target Target
	// Forward, Offset and Limits are as for [skeleton.AimIK]: the direction of
	// sight and its start in the last joint's space, and each joint's greatest turn.
	// A zero Forward is the joint's +Z. For a head, take it from [skeleton.Model.Forward].
	Forward, Offset mgl32.Vec3
	Limits          []float32
	Weight          float32 // From 0, which changes nothing, to 1.
}

func (c *Aim) checkNumbers() error {
	switch {
	case c == nil:
		return errNil
	case len(c.Chain) == 0:
		return errors.New("the chain has no joints")
	case !finite(c.Limits...) || checkVectors(&c.Forward, &c.Offset) != nil:
		return errNotFinite
	}
	return checkWeight(c.Weight)
}

func (c *Aim) check(p *Pose) error {
	if err := c.checkNumbers(); err != nil {
		return err
	}
	return checkChain(p.input.Skeleton, c.Chain...)
}

func (c *Aim) forward() posemath.Vec3 {
	if c.Forward == (mgl32.Vec3{}) {
		return posemath.Vec3{Z: 1}
	}
	return posemath.FromVec3(c.Forward)
}

func (c *Aim) solve(p *Pose) error {
	if err := c.check(p); err != nil || c.Weight == 0 {
		return err
	}
	target, found := p.locate(&c.Target)
	if !found {
		return nil
	}
	p.Take(c.Chain...)
	p.chain = p.chain[:0]
	for _, joint := range c.Chain {
		p.chain = append(p.chain, ikJoint(p, joint))
	}
	last := p.matrix(c.Chain[len(c.Chain)-1])
	c.solveChain(p, c.steer(p, target, last.Origin, last.Direction(c.forward())))
	for i, joint := range c.Chain {
		p.SetRotation(joint, p.rotations[i])
	}
	return nil
}

// solveChain works the pose's rotations out from its chain.
func (c *Aim) solveChain(p *Pose, target posemath.Vec3) {
	ik := skeleton.AimIK{Target: target.Array(), Forward: c.Forward, Offset: c.Offset, Limits: c.Limits, Weight: c.Weight}
	p.rotations = ik.Solve(p.rotations[:0], p.chain)
}

func finite(numbers ...float32) bool {
	var zero float32
	for _, x := range numbers {
		zero += 0 * x
	}
	return zero == 0
}

func checkWeight(weight float32) error {
	if !(weight >= 0 && weight <= 1) {
		return fmt.Errorf("the weight is %v, but must be from 0 to 1", weight)
	}
	return nil
}
