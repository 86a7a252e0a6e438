package ecs

import (
	"errors"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/skeleton"
)

// Step simulates one frame of some entities, and moves no other's time. It runs their animators, moves their
// transforms, solves their constraints, and places and steps their characters; see [sinew.Character.Step].
// After a rollback it gives the bits that the systems gave. Each entity needs a [Character], and must be
// listed once. Call it outside the scheduler's Update, or from a system that is exclusive.
//
// The [ConstraintScheduler] still forms the groups. Late stacks are solved straight after the others.
func (s *AnimationSystem) Step(dt float64, entities ...ark.Entity) error {
	if s == nil || s.placed == nil {
		return unmade("AnimationSystem")
	}
	c, frame := &s.constraints, Frame{Delta: dt}
	for _, entity := range entities {
		if component := s.animators.Get(entity); component != nil && component.Animator != nil && bridge.Matches(component.Animator) {
			s.placeMatching(entity, component.Animator, dt)
		}
	}
	for _, entity := range entities {
		if component := s.animators.Get(entity); component != nil && component.Animator != nil {
			s.stepAnimator(entity, component, dt)
		}
	}
	for _, late := range [...]bool{false, true} {
		for _, entity := range entities {
			if component := c.lookup.Get(entity); component != nil && component.Stack != nil && !component.Skip() {
				s.addStepped(scheduledStack{entity: entity, stack: component.Stack}, late)
			}
		}
		s.solve(&s.stepped, frame)
	}
	// All are placed before any is stepped, since an entity on a joint looks one step ahead of its parent.
	for _, entity := range entities {
		if character := c.hierarchy.characters.Get(entity); character != nil {
			c.hierarchy.placeNow(entity, *character, dt)
		}
	}
	for _, entity := range entities {
		err := errNoCharacter
		if character := c.hierarchy.characters.Get(entity); character != nil {
			err = character.Step(dt)
		}
		if err != nil {
			s.faults.add(entity, err)
		}
	}
	return s.faults.take()
}

var errNoCharacter = errors.New("it has been removed, or has no Character")

func (s *AnimationSystem) stepAnimator(entity ark.Entity, component *Animator, dt float64) {
	component.Evaluate(dt)
	if err := component.Publish(); err != nil {
		s.faults.add(entity, err)
	}
	component.Moved = skeleton.Travel{}
	if transform := s.constraints.hierarchy.transforms.Get(entity); transform != nil {
		component.Moved = component.Travel()
		if component.RootMotion() == animator.Applied {
			move(transform, &component.Moved)
		}
	}
}

func (s *AnimationSystem) addStepped(next scheduledStack, late bool) {
	if s.ConstraintScheduler != nil {
		next.Solving = s.ConstraintScheduler(next.entity)
	}
	if next.Late == late {
		s.stepped = append(s.stepped, next)
	}
}
