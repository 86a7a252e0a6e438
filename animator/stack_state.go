package animator

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/internal/saved"
	"github.com/sinew/sinew/internal/spring"
	"github.com/sinew/sinew/internal/undo"
)

// A savedStack is a stack as its character's snapshots see it.
type savedStack Stack

// A knownCustom is a constraint with state, as it was last solved.
type knownCustom struct {
	*Custom
	name      string
	state     any
	first     *undo.Log // Its state before it was first solved, for a rollback to before that.
	lastSolve int
	applied   bool // By another constraint, so that the stack does not list it.
}

var errNameTaken = errors.New("another of the character's constraints has that name")

// track notes a constraint with state before it is solved. One that is applied may
// have been unknown to the stack at the last restore, and so takes its state now.
func (s *Stack) track(c *Custom, applied bool) error {
	at := slices.IndexFunc(s.customs, func(known knownCustom) bool { return known.name == c.Name })
	if at < 0 {
		at, s.customs = len(s.customs), append(s.customs, knownCustom{name: c.Name})
	}
	known := &s.customs[at]
	if known.state != c.State {
		if known.lastSolve == s.solves {
			return fmt.Errorf("%q: %w", c.Name, errNameTaken)
		}
		known.state, known.first = c.State, new(undo.Log)
		_ = known.first.KeepAll(c.State) // State that cannot be kept is reported by a save.
	}
	known.Custom, known.lastSolve, known.applied = c, s.solves, applied
	if !applied {
		return nil
	}
	return s.takeRestored(c)
}

func (s *Stack) takeRestored(c *Custom) error {
	data := s.restored[c.Name]
	if data == nil {
		return nil
	}
	s.restored = maps.Clone(s.restored)
	delete(s.restored, c.Name)
	clearSaved(reflect.ValueOf(c.State).Elem())
	return json.Unmarshal(data, c.State)
}

// clearSaved zeroes what encoding/json saves of a value, since decoding leaves alone what the data omits.
func clearSaved(v reflect.Value) {
	if v.Kind() != reflect.Struct || v.CanSet() && v.Addr().Type().Implements(reflect.TypeFor[json.Unmarshaler]()) {
		v.SetZero()
		return
	}
	for field, value := range v.Fields() {
		if field.Tag.Get("json") != "-" && (field.IsExported() || field.Anonymous && value.Kind() == reflect.Struct) {
			clearSaved(value)
		}
	}
}

func (stack *savedStack) SaveState(states bridge.States) error {
	s := (*Stack)(stack)
	return errors.Join(s.saveBuiltIn(states), s.eachState(func(c *Custom) (err error) {
		if states[c.Name] != nil {
			return errNameTaken
		}
		states[c.Name], err = json.Marshal(c.State)
		return err
	}))
}

// catchUp follows a character that has been restored, or whose rig has been replaced, since the stack last saw it.
func (s *Stack) catchUp(in *bridge.Input) error {
	isNew, restored := s.version.Skeleton == nil, in.Restores != s.version.Restores
	s.version = in.Version
	s.forget()
	if !restored {
		return nil
	}
	s.restored = in.Restored
	return errors.Join(s.restoreBuiltIn(in.Restored), s.eachState(func(c *Custom) error {
		if !isNew {
			clearSaved(reflect.ValueOf(c.State).Elem())
		}
		return s.takeRestored(c)
	}))
}

// eachState visits the constraints of the game's that have state: those that are listed, and those that have been applied.
func (s *Stack) eachState(visit func(*Custom) error) (err error) {
	var customs []*Custom
	for _, constraint := range s.Constraints {
		if c, _ := constraint.(*Custom); c != nil && c.hasState() {
			customs = append(customs, c)
		}
	}
	for _, known := range s.customs {
		if known.applied && known.hasState() && !slices.ContainsFunc(customs, func(c *Custom) bool { return c.Name == known.name }) {
			customs = append(customs, known.Custom)
		}
	}
	for _, c := range customs {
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
			to.Pins = append(to.Pins, saved.Pin{Toe: name(p.toe), Shift: p.shift.Array(), Anchor: p.anchor.Array(), Planted: p.planted, Stepped: p.stepped})
		}
	}
	for _, w := range s.swings {
		if w.lastSolve == s.solves {
			to.Swings = append(to.Swings, saved.Swing{Joint: name(w.joint), Bearing: w.bearing, Lag: w.lag})
		}
	}
	for i := range s.springs {
		if state := &s.springs[i]; state.lastSolve == s.solves && finite(state.Rows...) && finite(state.Speed) {
			to.Springs = append(to.Springs, saved.Springs{
				Joint: name(state.joint), Rows: state.Rows, Placement: state.Placement.Mat4(), Since: state.Since, Speed: state.Speed, Ahead: state.Ahead,
			})
		}
	}
	for _, h := range s.heights {
		if h.lastSolve == s.solves {
			to.Heights = append(to.Heights, saved.Height{
				Joint: name(h.joint), Point: h.point.Array(), Normal: h.normal.Array(), Lag: h.lag, Rate: h.rate,
				Climbs: h.climbs, Velocity: h.velocity.Array(), Farthest: h.farthest,
			})
		}
	}
	to.FadedOut = max(to.FadedOut, s.fade.out)
	if err == nil && (to.FadedOut > 0 || len(to.Springs)+len(to.Heights)+len(to.Pins)+len(to.Swings) > 0) {
		states[saved.BuiltInKey], err = json.Marshal(to)
	}
	return err
}

// restoreBuiltIn leaves out the joints that the rig lacks, whose constraints start afresh.
func (s *Stack) restoreBuiltIn(states bridge.States) error {
	from, err := decodeBuiltIn(states)
	find := s.version.Skeleton.Find
	s.fade.out = max(0, min(from.FadedOut, 1))
	for _, pin := range from.Pins {
		if toe, missing := find(pin.Toe); missing == nil {
			p := s.pinOf(toe)
			p.lastSolve, p.shift, p.anchor, p.planted = s.solves-1, posemath.FromVec3(pin.Shift), posemath.FromVec3(pin.Anchor), pin.Planted
			p.stepped = max(0, min(pin.Stepped, 1))
		}
	}
	for _, h := range from.Heights {
		if joint, missing := find(h.Joint); missing == nil {
			*s.heightOf(joint) = smoothedHeight{
				joint: joint, lastSolve: s.solves - 1, point: posemath.FromVec3(h.Point), normal: posemath.FromVec3(h.Normal), lag: h.Lag, rate: h.Rate,
				climbs: h.Climbs, velocity: posemath.FromVec3(h.Velocity), farthest: h.Farthest,
			}
		}
	}
	for _, w := range from.Swings {
		if joint, missing := find(w.Joint); missing == nil {
			s.swings = append(s.swings, swing{joint: joint, lastSolve: s.solves - 1, bearing: w.Bearing, lag: w.Lag})
		}
	}
	for _, state := range from.Springs {
		if joint, missing := find(state.Joint); missing == nil {
			s.springs = append(s.springs, springState{joint: joint, lastSolve: s.solves - 1, State: spring.State{
				Rows: state.Rows, Placement: posemath.FromMat4(&state.Placement), Since: max(state.Since, 0), Speed: state.Speed, Ahead: max(-1, min(state.Ahead, 1)),
			}})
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
