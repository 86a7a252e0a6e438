package animator

import (
	"errors"
	"fmt"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/internal/frame"
)

// A Constraint is a [*TwoBone], an [*Aim], a [*Feet] or the game's own [*Custom].
// The game may change its fields between frames.
type Constraint interface {
	solve(*Pose) error
}

// A Stack is the constraints of one character, with or without an animator. They are
// solved in order, on the host, on the pose that the clips, the shape and the game's
// overrides are about to give.
//
// The stack holds each joint that a constraint moved. There its result hides the
// game's override, which shows again when the stack lets go.
type Stack struct {
	// Constraints may be changed between frames. One that is taken out lets its joints go.
	Constraints []Constraint

	character sinew.Character
	results   []frame.Override
	version   bridge.Version // Of the character, when it was last solved.
	solves    int
	pins      []pin
	swings    []swing
	pose      *Pose // While it is being solved.
	err       error
	claimMark
}

// NewStack returns a stack for a character.
func NewStack(character sinew.Character, constraints ...Constraint) *Stack {
	return &Stack{Constraints: constraints, character: character}
}

// Character returns the character that the stack constrains.
func (s *Stack) Character() sinew.Character {
	if s == nil {
		return sinew.Character{}
	}
	return s.character
}

// Update solves the stack alone and publishes it. Call it after the character's
// clips and placement are set, and before the service's Update with the same dt.
func (s *Stack) Update(dt float64) error {
	Solve(dt, s)
	return s.Publish()
}

// Solve solves stacks in order. A [Target] on a character of the group is where
// that will be in this frame, with its constraints if its stack came earlier.
//
// It only asks things of the service, so groups that share no stack may be solved at the same time.
func Solve(dt float64, group ...*Stack) {
	defer func() { // A constraint of the game's may panic.
		for _, s := range group {
			if s != nil && s.pose != nil {
				s.pose.end()
			}
		}
	}()
	for _, s := range group {
		if s != nil && s.pose == nil {
			s.begin(dt, group)
		}
	}
	for _, s := range group {
		if s != nil && s.pose != nil && !s.pose.solved {
			s.solve()
		}
	}
}

// begin gives the stack a pose, unless there is nothing to solve.
func (s *Stack) begin(dt float64, group []*Stack) {
	s.results, s.solves = s.results[:0], s.solves+1
	p := newPose(s)
	s.err = bridge.Open(&s.character).Forecast(&p.input, dt)
	if s.err == nil && p.input.Version != s.version {
		s.err = s.catchUp(&p.input)
	}
	if !s.character.Alive() || p.input.Skeleton == nil || !p.begin(dt, group) {
		p.end()
	}
}

func (s *Stack) solve() {
	p := s.pose
	for i, constraint := range s.Constraints {
		p.undo = p.undo[:0]
		if err := p.Apply(constraint); err != nil && s.err == nil {
			s.err = fmt.Errorf("constraint %d (%T): %w", i, constraint, err)
		}
	}
	s.results, p.solved = p.appendHeld(s.results), true
}

var errNil = errors.New("it is nil")

// Publish gives the character the results of [Solve]. They stay until the next
// Publish or Release. It returns the first constraint at fault, which was skipped.
func (s *Stack) Publish() error {
	if s == nil {
		return fmt.Errorf("animator: Stack: %w", errNil)
	}
	bridge.Open(&s.character).Hold((*savedStack)(s), s.version, s.results)
	err := s.err
	s.err, s.claimMark = nil, claimMark{}
	if err != nil {
		return fmt.Errorf("animator: Stack: %w", err)
	}
	return nil
}

// Release lets go of every joint, for a stack that is no longer to be updated. Updating it again takes them back.
func (s *Stack) Release() {
	if s != nil {
		bridge.Open(&s.character).Release((*savedStack)(s))
		s.results, s.pins, s.swings, s.err, s.claimMark = s.results[:0], nil, nil, nil, claimMark{}
	}
}
