package ecs

import (
	"cmp"
	"errors"
	"slices"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/internal/claim"
)

// Constraints is the component with an entity's IK, which [AnimationSystem] solves. Each
// entity needs a stack of its own. A stack that leaves its entity lets go of its joints.
type Constraints struct{ *animator.Stack }

// A ConstraintScheduler says how an entity's [Constraints] are solved in this
// frame. The animation system calls it for each, one at a time, and it may read the world.
type ConstraintScheduler func(ark.Entity) Solving

// A Solving says with which others, and when, a stack is solved. The zero value is alone, straight after the animators.
type Solving struct {
	// Group, unless 0, is shared by stacks that are solved together, and so see
	// each other's joints in the same frame; see [animator.Solve].
	Group uint64
	// Order ranks the stacks of a group, lowest first. Ties go by entity ID.
	Order int
	// Late leaves the stack to [AnimationSystem.LateConstraints], so that it sees
	// what the [LateUpdate] phase does. Late stacks form groups of their own.
	Late bool
}

// LateConstraints returns the system that solves the stacks that are [Solving.Late].
// It belongs in [PreRender], before the transform system.
func (s *AnimationSystem) LateConstraints() System {
	return Func(s.Access(), func(frame Frame) error {
		s.solve(&s.constraints.late, frame)
		return s.faults.take()
	})
}

type constraints struct {
	filter      *ark.Filter1[Constraints]
	lookup      Lookup[Constraints]
	hierarchy   hierarchy
	early, late []scheduledStack
	found, last []*animator.Stack // In this frame and the one before.
	skipped     []*animator.Stack
	solveJob    func(worker, from, to int)

	// What the workers see.
	stacks []*animator.Stack
	starts []int // Of each group in stacks, and then the end.
	delta  float64
}

type scheduledStack struct {
	Solving
	entity ark.Entity
	stack  *animator.Stack
}

func (c *constraints) init(world *ark.World) {
	c.filter, c.lookup, c.hierarchy = ark.NewFilter1[Constraints](world), NewLookup[Constraints](world), newHierarchy(world)
	c.solveJob = func(_, from, to int) {
		for from < to {
			alone := from // The stacks up to this one are each a group of their own.
			for alone < to && c.starts[alone+1]-c.starts[alone] == 1 {
				alone++
			}
			animator.SolveEach(c.delta, c.stacks[c.starts[from]:c.starts[alone]]...)
			if alone < to {
				animator.Solve(c.delta, c.stacks[c.starts[alone]:c.starts[alone+1]]...)
			}
			from = alone + 1
		}
	}
}

// gather schedules every stack, and returns how many there are.
func (c *constraints) gather(scheduler ConstraintScheduler, faults *faults) int {
	for _, left := range c.late {
		_ = left.stack.Publish() // This only ends the claim.
		faults.add(left.entity, errors.New("its constraints were scheduled late, but the LateConstraints system did not run"))
	}
	c.late, c.last, c.found = c.late[:0], c.found, c.last[:0]
	query := c.filter.Query()
	for query.Next() {
		next := scheduledStack{entity: query.Entity(), stack: query.Get().Stack}
		claimed := next.stack != nil && claim.Take(next.stack)
		if !claimed {
			faults.add(next.entity, errors.New("its stack of constraints is nil or on another entity too, and each needs its own"))
			continue
		}
		c.found = append(c.found, next.stack)
		if next.stack.Skip() {
			c.skipped = append(c.skipped, next.stack)
			continue
		}
		if scheduler != nil {
			next.Solving = scheduler(next.entity)
		}
		if next.Late {
			c.late = append(c.late, next)
		} else {
			c.early = append(c.early, next)
		}
	}
	c.releaseRemoved()
	for _, stack := range c.skipped {
		_ = stack.Publish() // It has no results, so this only ends the claim.
	}
	clear(c.skipped)
	c.skipped = c.skipped[:0]
	return len(c.found)
}

// releaseRemoved releases the last frame's stacks that no entity has claimed in this one.
func (c *constraints) releaseRemoved() {
	for i, stack := range c.last {
		if i < len(c.found) && c.found[i] == stack {
			continue
		}
		unclaimed := claim.Take(stack)
		if unclaimed {
			stack.Release()
		}
	}
	clear(c.last)
}

// solve solves and publishes a list of stacks, and empties it.
func (s *AnimationSystem) solve(list *[]scheduledStack, frame Frame) {
	const cost, grain = 4, 16
	c := &s.constraints
	stacks := slices.DeleteFunc(*list, func(next scheduledStack) bool {
		now := c.lookup.Get(next.entity)
		if now != nil && now.Stack == next.stack {
			return false
		}
		next.stack.Release() // It has left its entity since it was claimed.
		return true
	})
	slices.SortFunc(stacks, func(a, b scheduledStack) int {
		if a.Solving == b.Solving {
			return cmp.Compare(a.entity.ID(), b.entity.ID())
		}
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Order, b.Order))
	})
	c.stacks, c.starts, c.delta = c.stacks[:0], c.starts[:0], frame.Delta
	for i, next := range stacks {
		if i == 0 || next.Group == 0 || next.Group != stacks[i-1].Group {
			c.starts = append(c.starts, i)
		}
		c.stacks = append(c.stacks, next.stack)
		// The transform system has not run yet, and targets are in the world.
		c.hierarchy.placeNow(next.entity, next.stack.Character(), frame.Delta)
		next.stack.Skip() // It finds its level again, since a new character had no place until now.
	}
	c.starts = append(c.starts, len(stacks))
	s.poolFor(cost*len(stacks), frame).For(len(c.starts)-1, grain, c.solveJob)
	for _, next := range stacks {
		if err := next.stack.Publish(); err != nil {
			s.faults.add(next.entity, err)
		}
	}
	clear(c.stacks)
	clear(stacks)
	*list = stacks[:0]
}
