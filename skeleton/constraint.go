package skeleton

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
)

// A JointConstraint turns a joint from its rest rotation by what another joint does,
// as VRMC_node_constraint defines. Twist bones and sleeves are the usual uses.
type JointConstraint struct {
	Kind          ConstraintKind
	Joint, Source int
	Axis          mgl32.Vec3 // For a roll or an aim, in the joint's own space.
	Weight        float32    // From 0, which leaves the joint at rest, to 1.
}

// A ConstraintKind says what a [JointConstraint] takes from its source.
type ConstraintKind uint8

// The kinds of joint constraint.
const (
	ConstraintRotation ConstraintKind = iota // All of the source's turn from its own rest.
	ConstraintRoll                           // The part of that turn that is about the axis.
	ConstraintAim                            // The axis points at the source.
)

// Solve returns the joint's local rotation. A roll or a rotation reads only source, which is the local
// rotation of the source joint, at unit length. An aim reads only parent, the matrix of the joint's parent,
// and line, the vector from the joint to the source, both in model space.
func (c *JointConstraint) Solve(s *Skeleton, source mgl32.Quat, parent mgl32.Mat4, line mgl32.Vec3) mgl32.Quat {
	rest, sourceRest := unit(s.Joints[c.Joint].Rest.Rotation), unit(s.Joints[c.Source].Rest.Rotation)
	var target mgl32.Quat
	switch c.Kind {
	case ConstraintRotation:
		target = rest.Mul(sourceRest.Conjugate()).Mul(source)
	case ConstraintRoll:
		turn, axis := rest.Conjugate().Mul(source).Mul(sourceRest.Conjugate()).Mul(rest), c.Axis.Normalize()
		target = rest.Mul(unit(mgl32.Quat{W: turn.W, V: axis.Mul(axis.Dot(turn.V))}))
	case ConstraintAim:
		toParent, ok := Inverse(parent)
		to, apart := widen(toParent.Mat3().Mul3x1(line)).direction(0)
		if !ok || !apart {
			return rest
		}
		from := widen(rest.Rotate(c.Axis.Normalize()))
		by := turnBetween(from, to, squareTo(from))
		target = mgl32.Quat{W: float32(by.w), V: by.v.narrow()}.Mul(rest)
	}
	return Slerp(rest, unit(target), c.Weight)
}

// Constrain solves the model's [Rigging.Constraints] on the pose, in order, and composes it if there are any.
func (p *Pose) Constrain() {
	for i := range p.model.Constraints {
		c := &p.model.Constraints[i]
		if c.Kind == ConstraintAim {
			p.Compose()
		}
		line := p.Matrices[c.Source].Col(3).Sub(p.Matrices[c.Joint].Col(3)).Vec3()
		p.Locals[c.Joint].Rotation = c.Solve(p.model.Skeleton, unit(p.Locals[c.Source].Rotation), p.parentMatrix(c.Joint), line)
	}
	if len(p.model.Constraints) > 0 {
		p.Compose()
	}
}

func (c *JointConstraint) validate(s *Skeleton) error {
	switch {
	case c.Kind > ConstraintAim:
		return errors.New("its kind is unknown")
	case !within(c.Joint, s.Joints) || !within(c.Source, s.Joints) || c.Joint == c.Source:
		return fmt.Errorf("it needs two joints of the skeleton, and has %d and %d", c.Joint, c.Source)
	case !(c.Weight >= 0 && c.Weight <= 1):
		return fmt.Errorf("its weight is %v, but must be from 0 to 1", c.Weight)
	case c.Kind != ConstraintRotation && !(c.Axis.LenSqr() > 1e-30 && finite(c.Axis.LenSqr())):
		return errors.New("its axis is zero, or not finite")
	}
	return nil
}
