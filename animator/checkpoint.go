package animator

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/internal/prefetch"
)

// Save is [sinew.Character.Save], with the animator's state too.
func (a *Animator) Save(to *sinew.Checkpoint) error {
	prefetch.Value(a)
	if err := a.character.Save(to); err != nil {
		return err
	}
	return bridge.DriversOf(to).Add((*savedAnimator)(a))
}

// Load puts the animator, its character and that one's stacks back as Save found them, with the
// parameters, [Animator.Events] and [Animator.Travel] of that moment; see [sinew.Character.Load].
func (a *Animator) Load(from *sinew.Checkpoint) error {
	prefetch.Value(from)
	if from != nil && !bridge.DriversOf(from).Has((*savedAnimator)(a)) {
		return fmt.Errorf("animator: Load: %w", errNotSaved)
	}
	return a.character.Load(from)
}

var errNotSaved = errors.New("the checkpoint did not come from this animator's Save")

// A savedAnimator is an animator as its character's checkpoints see it.
type savedAnimator Animator

// An animatorState is an animator in a checkpoint, in one block with the memory that a simple graph needs.
type animatorState struct {
	animator     Animator
	machines     [1]machine
	tracks       [3]track
	values       [4]float64
	recentEvents [2]recentEvent
	history      history
}

func (s *animatorState) Prefetch() { prefetch.Value(s) }

func (a *savedAnimator) Save(earlier bridge.State) (bridge.State, error) {
	to, _ := earlier.(*animatorState)
	if to == nil {
		to = new(animatorState)
		to.animator.machines, to.animator.values, to.machines[0].tracks = to.machines[:0], to.values[:0], to.tracks[:0]
		to.machines[0].recentEvents = to.recentEvents[:0]
	}
	if to.machines[0].history == nil && a.machines[0].history != nil {
		to.machines[0].history = &to.history
	}
	to.animator.copyFrom((*Animator)(a))
	return to, nil
}

func (a *savedAnimator) Load(state bridge.State) {
	(*Animator)(a).copyFrom(&state.(*animatorState).animator)
}

// copyFrom makes the animator equal to another, in memory of its own. Each slice and
// pointer that is not the graph's needs a line here, or in the copyFrom of what holds it.
func (a *Animator) copyFrom(from *Animator) {
	own := *a
	*a = *from
	a.claimMark, a.pace, a.overdue, a.travel = own.claimMark, own.pace, from.behind(), from.Travel()
	a.teleported = from.dropsLateTravel()
	a.pace.Reset()
	a.values = copyOf(own.values, from.values)
	a.events = copyOf(own.events, from.Events())
	a.calls = copyOf(own.calls, from.calls)
	a.machines = deepCopyOf(own.machines, from.machines, (*machine).copyFrom)
	if from.steering != nil {
		if a.steering = own.steering; a.steering == nil {
			a.steering = new(steering)
		}
		a.steering.copyFrom(from.steering)
	}
	a.warps = own.warps
	if from.warps != nil {
		*a.editWarps() = copyOf(*a.editWarps(), *from.warps)
	} else if own.warps != nil {
		*a.warps = (*a.warps)[:0]
	}
}

func (m *machine) copyFrom(from *machine) {
	group, h := m.syncGroup, m.history
	group.copyFrom(&from.syncGroup)
	*m = *from
	m.syncGroup, m.history = group, h
	if from.history != nil {
		m.editHistory().copyFrom(from.history)
	} else if h != nil {
		h.copyFrom(&history{}) // An empty one means the same as none, and keeps its memory.
	}
}

func (h *history) copyFrom(from *history) {
	own := *h
	*h = *from
	h.requests = copyOf(own.requests, from.requests)
	h.fades = deepCopyOf(own.fades, from.fades, (*fade).copyFrom)
	h.openEvents = copyOf(own.openEvents, from.openEvents)
	h.base = own.base // It means nothing unless a shot shows, so its memory is kept.
	if from.base != nil {
		h.editBase().copyFrom(from.base)
	}
}

func (f *fade) copyFrom(from *fade) {
	group := f.syncGroup
	group.copyFrom(&from.syncGroup)
	*f = *from
	f.syncGroup = group
}

func (g *syncGroup) copyFrom(from *syncGroup) {
	own := *g
	*g = *from
	g.tracks = copyOf(own.tracks, from.tracks)
	g.recentEvents = copyOf(own.recentEvents, from.recentEvents)
}

// copyOf returns a copy of a list of plain values, in some memory if that has room.
func copyOf[T any](memory, list []T) []T { return append(memory[:0], list...) }

// deepCopyOf is copyOf for values that have memory of their own.
func deepCopyOf[T any](memory, list []T, copyFrom func(to, from *T)) []T {
	memory = slices.Grow(memory[:0], len(list))[:len(list)]
	for i := range list {
		copyFrom(&memory[i], &list[i])
	}
	return memory
}
