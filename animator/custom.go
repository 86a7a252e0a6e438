package animator

import (
	"errors"
	"reflect"
)

// Custom is a constraint of the game's own. It may stand anywhere in a stack.
type Custom struct {
	// Solve reads and sets joints. If it returns an error, what it set is undone. The
	// stacks of a crowd are solved at the same time, so it may only ask things of the service.
	Solve func(pose *Pose) error

	// State, unless nil, points to what Solve keeps from frame to frame. It is saved
	// in the character's snapshots by encoding/json, so only exported fields count.
	// After a Restore those are the saved ones by the time of the next Solve, or zero if
	// none were saved. Other fields are left alone.
	State any
	// Name is the key that State is saved under. It must differ from those of the character's other constraints.
	Name string
}

func (c *Custom) solve(p *Pose) error {
	switch {
	case c == nil:
		return errNil
	case c.Solve == nil:
		return errors.New("it has no Solve function")
	case c.State != nil && !c.hasState():
		return errors.New("its State must be a pointer that is not nil, and needs a Name")
	case c.State != nil:
		if err := p.stack.track(c, p.listed != Constraint(c)); err != nil {
			return err
		}
	}
	return c.Solve(p)
}

func (c *Custom) hasState() bool {
	state := reflect.ValueOf(c.State)
	return c.Name != "" && state.Kind() == reflect.Pointer && !state.IsNil()
}
