package animator

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/internal/prefetch"
	"github.com/sinew/sinew/internal/undo"
)

// A memory is what the built-in constraints of a stack keep from frame to frame.
type memory struct {
	pins    []pin
	swings  []swing
	springs []springState
	heights []smoothedHeight
}

// copyFrom makes the memory equal to another. Each slice needs a line here.
func (m *memory) copyFrom(from *memory) {
	m.pins = copyOf(m.pins, from.pins)
	m.swings = copyOf(m.swings, from.swings)
	m.springs = deepCopyOf(m.springs, from.springs, (*springState).copyFrom)
	m.heights = copyOf(m.heights, from.heights)
}

// forget makes every built-in constraint start afresh.
func (m *memory) forget() { m.copyFrom(&memory{}) }

// A stackState is a stack in a checkpoint.
type stackState struct {
	memory
	list        []Constraint // The game's own memory,
	constraints []Constraint // and what that held.
	customs     []knownCustom
	fields      undo.Log // Those of the constraints, and the state of the game's own.
	version     bridge.Version
	solves      int
	fade        distanceFade
	restored    bridge.States
	isNew       bool

	inline struct { // The first memory of the lists that most stacks have.
		constraints [4]Constraint
		pins        [2]pin
	}
}

func (s *stackState) Prefetch() { prefetch.Value(s) }

func (s *Stack) setNew(isNew bool) {
	if s.isNew != isNew {
		s.isNew = isNew
		bridge.Open(&s.character).SetNew((*savedStack)(s), isNew)
	}
}

func (s *savedStack) Save(earlier bridge.State) (bridge.State, error) {
	to, _ := earlier.(*stackState)
	if to == nil {
		to = new(stackState)
		to.constraints, to.pins = to.inline.constraints[:0], to.inline.pins[:0]
	}
	to.fields.Prefetch()
	to.copyFrom(&s.memory)
	to.constraints, to.customs = copyOf(to.constraints, s.Constraints), copyOf(to.customs, s.customs)
	to.list, to.version, to.solves, to.restored = s.Constraints, s.version, s.solves, s.restored
	to.isNew, to.fade = s.isNew, s.fade
	to.fields.Reset()
	for _, c := range s.Constraints {
		if v := reflect.ValueOf(c); v.Kind() == reflect.Pointer && !v.IsNil() {
			to.fields.Keep(c)
		}
		if c, _ := c.(*Face); c != nil {
			_ = to.fields.KeepAll(&c.Expressions) // A map of numbers can always be kept.
		}
		if c, _ := c.(*Ragdoll); c != nil {
			_ = to.fields.KeepAll(&c.Bodies) // They have no pointers, so it cannot fail.
		}
		if c, _ := c.(*Custom); c != nil && c.hasState() && !s.knows(c) {
			if err := to.keepState(c.Name, c.State); err != nil {
				return to, err
			}
		}
	}
	for _, known := range s.customs { // Those that are out of the list too, since they may come back.
		if err := to.keepState(known.name, known.state); err != nil {
			return to, err
		}
	}
	return to, nil
}

func (s *savedStack) knows(c *Custom) bool {
	return slices.ContainsFunc(s.customs, func(known knownCustom) bool { return known.state == c.State })
}

func (s *stackState) keepState(name string, state any) error {
	if err := s.fields.KeepAll(state); err != nil {
		return fmt.Errorf("the state of constraint %q: %w", name, err)
	}
	return nil
}

func (s *savedStack) Load(state bridge.State) {
	from := state.(*stackState)
	from.fields.Prefetch()
	s.rewindCustoms(from.customs)
	s.copyFrom(&from.memory)
	s.Constraints = from.list
	copy(s.Constraints, from.constraints)
	s.version, s.solves, s.restored, s.err = from.version, from.solves, from.restored, nil
	s.fade = from.fade
	from.fields.Undo()
	(*Stack)(s).setNew(from.isNew)
}

func (s *savedStack) Rewind() {
	s.rewindCustoms(nil)
	s.forget()
	s.version, s.solves, s.restored, s.err = bridge.Version{}, 0, nil, nil
	s.fade = distanceFade{}
}

// rewindCustoms makes the stack know the game's constraints as it once did. Those that it has met since get the state that they came with.
func (s *savedStack) rewindCustoms(known []knownCustom) {
	for i := range s.customs {
		if c := &s.customs[i]; i >= len(known) || known[i].first != c.first {
			c.first.Undo()
		}
	}
	s.customs = copyOf(s.customs, known)
}
