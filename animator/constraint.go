package animator

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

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
}

var errNotFinite = errors.New("a number is NaN or infinite")

func (c *TwoBone) solve(s *Stack) error {
	if c == nil {
		return errNil
	}
	if err := cmp.Or(checkWeight(c.Weight), c.check(s), checkVectors(c.Pole)); err != nil || c.Weight == 0 {
		return err
	}
	target, found, err := s.locate(c.Target)
	if found {
		c.reach(s, target, c.Pole, c.Weight)
	}
	return err
}

func (l *Limb) check(s *Stack) error {
	return cmp.Or(s.checkChain(l.Upper, l.Lower, l.Tip), checkVectors(l.Hinge))
}

func checkVectors(vectors ...mgl32.Vec3) error {
	for _, v := range vectors {
		if !finite(v[:]...) {
			return errNotFinite
		}
	}
	return nil
}

func (l *Limb) reach(s *Stack, target, pole mgl32.Vec3, weight float32) {
	tip := s.position(l.Tip) // This asks for the joints above it too.
	ik := skeleton.TwoBoneIK{Target: target, Pole: pole, Hinge: l.Hinge, Weight: weight}
	upper, lower := ik.Solve(s.joint(l.Upper).IKJoint, s.joint(l.Lower).IKJoint, tip)
	s.edit(l.Upper).Rotation, s.edit(l.Lower).Rotation = upper, lower
}

// Aim turns a chain of joints so that the last looks, or points, at a target.
type Aim struct {
	Chain  []int // From ancestor to descendant, such as a chest, a neck and a head.
	Target Target
	// Forward, Offset and Limits are as for [skeleton.AimIK]: the direction of
	// sight and its start in the last joint's space, and each joint's greatest turn.
	Forward, Offset mgl32.Vec3
	Limits          []float32
	Weight          float32 // From 0, which changes nothing, to 1.
}

func (c *Aim) solve(s *Stack) error {
	switch {
	case c == nil:
		return errNil
	case len(c.Chain) == 0:
		return errors.New("the chain has no joints")
	case !finite(c.Limits...):
		return errNotFinite
	}
	if err := cmp.Or(checkWeight(c.Weight), s.checkChain(c.Chain...), checkVectors(c.Forward, c.Offset)); err != nil || c.Weight == 0 {
		return err
	}
	target, found, err := s.locate(c.Target)
	if !found {
		return err
	}
	s.chain = s.chain[:0]
	for _, joint := range c.Chain {
		s.chain = append(s.chain, s.joint(joint).IKJoint)
	}
	s.turns = skeleton.AimIK{Target: target, Forward: c.Forward, Offset: c.Offset, Limits: c.Limits, Weight: c.Weight}.Solve(s.turns[:0], s.chain)
	for i, joint := range c.Chain {
		s.edit(joint).Rotation = s.turns[i]
	}
	return nil
}

func finite(numbers ...float32) bool {
	return !slices.ContainsFunc(numbers, func(x float32) bool { return x*0 != 0 })
}

func checkWeight(weight float32) error {
	if !(weight >= 0 && weight <= 1) {
		return fmt.Errorf("the weight is %v, but must be from 0 to 1", weight)
	}
	return nil
}
