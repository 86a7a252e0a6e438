package preview

import (
	"errors"
	"fmt"

	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
)

// AddTarget gives the selected joint a point to reach for, where it is now, or one ahead of it to look at.
func (ts *Takes) AddTarget(look bool) error {
	joint := ts.Selected()
	if joint < 0 {
		return errors.New("select a joint first, such as a hand, a foot or the head")
	}
	target := scene.Target{Joint: ts.Joint, Look: look, Position: ts.JointPosition(joint), Weight: 1}
	if look {
		target.Position = target.Position.Add(ts.Library.Model.Facing().Mul(0.4 * ts.Library.Scale))
	}
	if ts.constraint(target) == nil {
		return fmt.Errorf("%s has no two bones above it to bend", ts.Joint)
	}
	ts.Targets = append(ts.Targets, target)
	return nil
}

func (ts *Takes) constraints() (constraints []animator.Constraint) {
	for _, target := range ts.Targets {
		if c := ts.constraint(target); c != nil {
			constraints = append(constraints, c)
		}
	}
	return constraints
}

// constraint returns nil for a target that the skeleton has no joints for.
func (ts *Takes) constraint(t scene.Target) animator.Constraint {
	joint := ts.Library.Joint(t.Joint)
	if joint < 0 {
		return nil
	}
	chain := ts.Library.Model.Skeleton.Chain(nil, joint)
	point := animator.Target{Point: t.Position}
	if t.Look {
		return &animator.Aim{Chain: chain[max(len(chain)-2, 0):], Target: point, Forward: ts.Library.Model.Forward(joint), Weight: t.Weight}
	}
	if n := len(chain); n >= 3 {
		return &animator.TwoBone{Limb: animator.Limb{Upper: chain[n-3], Lower: chain[n-2], Tip: joint}, Target: point, Weight: t.Weight}
	}
	return nil
}
