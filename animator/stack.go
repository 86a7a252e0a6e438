package animator

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/prefetch"
)

// A Constraint is a [*TwoBone], an [*Aim], a [*Chain], a [*Feet], a [*Ragdoll], [*Springs], a [*Face],
// [*JointConstraints] or the game's own [*Custom]. The game may change its fields between frames.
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
	memory
	fade     distanceFade
	customs  []knownCustom // Those with state that it has solved.
	restored bridge.States // What no constraint has taken yet. Checkpoints share it, so it is not changed in place.
	pose     *Pose         // While it is being solved.
	err      error
	isNew    bool // It has been neither published nor released.
	claimMark
}

// NewStack returns a stack for a character.
func NewStack(character sinew.Character, constraints ...Constraint) *Stack {
	s := &Stack{Constraints: constraints, character: character}
	s.setNew(true)
	return s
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
// that will be in this frame, with its constraints if its stack came earlier. Of two
// stacks of one character, the later starts from the results of the earlier.
//
// It only asks things of the service, so groups that share no stack may be solved at the same time.
func Solve(dt float64, group ...*Stack) {
	defer endAll(group) // A constraint of the game's may panic.
	for _, s := range group {
		if s != nil && s.pose == nil {
			s.begin(dt, group)
		}
	}
	for _, s := range group {
		if s != nil && s.pose != nil && !s.pose.solved {
			s.pose.followEarlierStacks()
			solveAll([]*Pose{s.pose})
		}
	}
}

// SolveEach gives each stack the result of [Solve] for that one alone, in less time. Where neighbours
// have the same built-in constraints on the same joints, it solves those with a character in each SIMD lane.
func SolveEach(dt float64, stacks ...*Stack) {
	for some := range slices.Chunk(stacks, kernel.MostSpringLanes) {
		solveTogether(dt, some)
	}
}

func solveTogether(dt float64, stacks []*Stack) {
	defer endAll(stacks)
	poses := make([]*Pose, 0, kernel.MostSpringLanes)
	for i, s := range stacks {
		if s == nil || s.pose != nil {
			continue
		}
		s.begin(dt, stacks[i:i+1])
		if s.pose != nil {
			poses = append(poses, s.pose)
		}
	}
	solveAll(poses)
}

func endAll(stacks []*Stack) {
	for _, s := range stacks {
		if s != nil && s.pose != nil {
			s.pose.end()
		}
	}
}

// begin gives the stack a pose, unless there is nothing to solve.
func (s *Stack) begin(dt float64, group []*Stack) {
	prefetch.Following(s, unsafe.Sizeof(*s))
	prefetch.Following(unsafe.SliceData(s.Constraints), 64)
	prefetch.All(s.results)
	for _, constraint := range s.Constraints {
		if c, ok := constraint.(laned); ok {
			c.prefetch()
		}
	}
	s.results, s.solves = s.results[:0], s.solves+1
	p := newPose(s)
	s.err = bridge.Open(&s.character).Forecast((*savedStack)(s), &p.input, dt)
	if s.solves == 1 && s.fade.leaving { // It starts in the distance.
		s.fade.out = 1
	}
	if s.err == nil && p.input.Version != s.version {
		s.err = s.catchUp(&p.input)
	}
	if !s.character.Alive() || p.input.Skeleton == nil || !s.fade.advance(dt) || !p.begin(dt, group) {
		p.end()
	} else if len(group) > 1 || slices.ContainsFunc(s.Constraints, p.isReadBy) {
		bridge.Open(&s.character).Blend(&p.input)
	}
}

// isReadBy reports whether a constraint may ask for a joint. An avatar that only shows expressions is spared its blend.
func (p *Pose) isReadBy(constraint Constraint) bool {
	switch c := constraint.(type) {
	case *Face:
		return c != nil && c.LookWeight > 0
	case *JointConstraints:
		return !c.idle(p)
	case *Springs:
		return c != nil && c.Weight > 0 && (c.Setup != nil || p.input.Model.Springs != nil)
	}
	return true
}

// solveAll solves the stacks of poses that do not depend on each other: as far as the IK kernels
// can, and then one by one, but for springs, at which each waits for the others.
func solveAll(poses []*Pose) {
	solveLanes(poses)
	for _, p := range poses {
		p.next = p.laned
	}
	for len(poses) > 0 {
		waiting := 0
		for i, p := range poses {
			p.proceed()
			if !p.solved {
				poses[waiting], poses[i] = p, poses[waiting]
				waiting++
			}
		}
		poses = poses[:waiting]
		for rest := poses; len(rest) > 0; {
			rest = rest[solveSprings(rest):]
		}
	}
}

// proceed solves a stack up to its next springs or its end, and leaves the results so far with the stack.
func (p *Pose) proceed() {
	s, adopted := p.stack, false
	for ; p.next < len(s.Constraints); p.next++ {
		var err error
		constraint := s.Constraints[p.next]
		if springs, ok := constraint.(*Springs); ok {
			if p.waiting, err = springs.prepare(p); p.waiting != nil {
				break
			}
		} else if c, ok := constraint.(rigged); !ok || !c.idle(p) {
			if !adopted {
				p.adopt(s.results)
			}
			p.undo, p.listed, adopted = p.undo[:0], constraint, true
			err = p.Apply(constraint)
		}
		if err != nil && s.err == nil {
			s.err = fmt.Errorf("constraint %d (%T): %w", p.next, constraint, err)
		}
	}
	if adopted {
		s.results = p.appendHeld(s.results[:0])
	} else if p.waiting == nil && len(p.group) > 1 { // The others may read the pose.
		p.adopt(s.results)
	}
	p.solved = p.waiting == nil
	if p.solved {
		s.results = p.appendMorphs(s.results)
		if s.fade.out > 0 {
			p.fadeResults()
		}
	}
}

var errNil = errors.New("it is nil")

// Publish gives the character the results of [Solve]. They stay until the next
// Publish or Release. It returns the first constraint at fault, which was skipped.
func (s *Stack) Publish() error {
	if s == nil {
		return fmt.Errorf("animator: Stack: %w", errNil)
	}
	s.setNew(false)
	bridge.Open(&s.character).Hold((*savedStack)(s), s.version, s.results)
	err := s.err
	s.err, s.claimMark = nil, claimMark{}
	if err != nil {
		return fmt.Errorf("animator: Stack: %w", err)
	}
	return nil
}

// Release lets go of every joint, for a stack that is no longer to be updated. Updating it
// again takes them back. Until then, its state is not in the character's snapshots.
func (s *Stack) Release() {
	if s != nil {
		bridge.Open(&s.character).Release((*savedStack)(s))
		s.setNew(false)
		s.forget()
		s.results, s.err, s.claimMark = s.results[:0], nil, claimMark{}
	}
}
