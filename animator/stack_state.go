package animator

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/internal/saved"
)

// A savedStack is a stack as its character's snapshots see it.
type savedStack Stack

func (stack *savedStack) SaveState(states bridge.States) error {
	s := (*Stack)(stack)
	return errors.Join(s.saveBuiltIn(states), s.eachState(func(c *Custom) (err error) {
		if states[c.Name] != nil {
			return errors.New("another of the character's constraints has that name")
		}
		states[c.Name], err = json.Marshal(c.State)
		return err
	}))
}

// catchUp follows a character that has been restored, or whose rig has been replaced, since the stack last saw it.
func (s *Stack) catchUp(in *bridge.Input) error {
	isNew, restored := s.version.Skeleton == nil, in.Restores != s.version.Restores
	s.version, s.pins, s.swings = in.Version, nil, nil
	if !restored {
		return nil
	}
	return errors.Join(s.restoreBuiltIn(in.Restored), s.eachState(func(c *Custom) error {
		data := in.Restored[c.Name]
		if data != nil || !isNew {
			reflect.ValueOf(c.State).Elem().SetZero()
		}
		if data == nil {
			return nil
		}
		return json.Unmarshal(data, c.State)
	}))
}

// eachState visits the constraints of the game's that have state.
func (s *Stack) eachState(visit func(*Custom) error) (err error) {
	for _, constraint := range s.Constraints {
		c, _ := constraint.(*Custom)
		if c == nil || !c.hasState() {
			continue
		}
		if fault := visit(c); fault != nil {
			err = errors.Join(err, fmt.Errorf("the state of constraint %q: %w", c.Name, fault))
		}
	}
	return err
}

// saveBuiltIn adds to the state of the character's other stacks.
func (s *Stack) saveBuiltIn(states bridge.States) error {
	to, err := decodeBuiltIn(states)
	name := s.version.Skeleton.UniqueName
	for _, p := range s.pins {
		if p.lastSolve == s.solves {
			to.Pins = append(to.Pins, saved.Pin{Toe: name(p.toe), Shift: p.shift.Array(), Anchor: p.anchor.Array(), Planted: p.planted})
		}
	}
	for _, w := range s.swings {
		if w.lastSolve == s.solves {
			to.Swings = append(to.Swings, saved.Swing{Joint: name(w.joint), Bearing: w.bearing, Lag: w.lag})
		}
	}
	if err == nil && len(to.Pins)+len(to.Swings) > 0 {
		states[saved.BuiltInKey], err = json.Marshal(to)
	}
	return err
}

// restoreBuiltIn leaves out the joints that the rig lacks, whose constraints start afresh.
func (s *Stack) restoreBuiltIn(states bridge.States) error {
	from, err := decodeBuiltIn(states)
	find := s.version.Skeleton.Find
	for _, pin := range from.Pins {
		if toe, missing := find(pin.Toe); missing == nil {
			p := s.pinOf(toe)
			p.lastSolve, p.shift, p.anchor, p.planted = s.solves-1, posemath.FromVec3(pin.Shift), posemath.FromVec3(pin.Anchor), pin.Planted
		}
	}
	for _, w := range from.Swings {
		if joint, missing := find(w.Joint); missing == nil {
			s.swings = append(s.swings, swing{joint: joint, lastSolve: s.solves - 1, bearing: w.Bearing, lag: w.Lag})
		}
	}
	return err
}

func decodeBuiltIn(states bridge.States) (state saved.BuiltIn, err error) {
	if data := states[saved.BuiltInKey]; data != nil {
		err = json.Unmarshal(data, &state)
	}
	if err != nil {
		return saved.BuiltIn{}, fmt.Errorf("the state of the built-in constraints: %w", err)
	}
	return state, nil
}
