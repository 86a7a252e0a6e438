package session

import (
	"errors"
	"fmt"

	"github.com/sinew/sinew/animator"
)

// AddTarget gives the selected joint a point to reach for, where it is now, or one ahead of it to look at.
func (s *Session) AddTarget(look bool) error {
	joint := s.Selected()
	if joint < 0 {
		return errors.New("select a joint first, such as a hand, a foot or the head")
	}
	target := Target{Joint: s.Joint, Look: look, Position: s.JointPosition(joint), Weight: 1}
	if look {
		target.Position = target.Position.Add(s.Library.Model.Facing().Mul(0.4 * s.Library.Scale))
	}
	if s.constraint(target) == nil {
		return fmt.Errorf("%s has no two bones above it to bend", s.Joint)
	}
	s.Targets = append(s.Targets, target)
	return nil
}

func (s *Session) constraints() (constraints []animator.Constraint) {
	for _, target := range s.Targets {
		if c := s.constraint(target); c != nil {
			constraints = append(constraints, c)
		}
	}
	return constraints
}

// constraint returns nil for a target that the skeleton has no joints for.
func (s *Session) constraint(t Target) animator.Constraint {
	joint := s.Library.Joint(t.Joint)
	if joint < 0 {
		return nil
	}
	chain := s.Library.Model.Skeleton.Chain(nil, joint)
	point := animator.Target{Point: t.Position}
	if t.Look {
		return &animator.Aim{Chain: chain[max(len(chain)-2, 0):], Target: point, Forward: s.Library.Model.Forward(joint), Weight: t.Weight}
	}
	if n := len(chain); n >= 3 {
		return &animator.TwoBone{Limb: animator.Limb{Upper: chain[n-3], Lower: chain[n-2], Tip: joint}, Target: point, Weight: t.Weight}
	}
	return nil
}
