package icon

import (
	"slices"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/ecs"
)

// A state is what playback needs to know of an icon besides its [Icon].
type state uint8

const (
	temp state = 1 << iota
	hidden
	deleted
	resolving
	updated // By this frame's commands, and yet to be marked so.

	going = deleted | resolving
)

// A census notes the state of every icon. Few have any, so that is much less
// work than asking the world about each icon that a command concerns.
type census struct {
	states []state // By entity ID.
	marked map[state]*ark.Filter0
	all    *ark.Filter0
	found  []ark.Entity
}

func newCensus(world *ark.World) census {
	with := func(mark ark.Comp) *ark.Filter0 { return ark.NewFilter0(world).With(ark.C[Icon](), mark) }
	return census{all: ark.NewFilter0(world).With(ark.C[Icon]()), marked: map[state]*ark.Filter0{
		temp: with(ark.C[ecs.Temp]()), hidden: with(ark.C[ecs.Hidden]()), deleted: with(ark.C[ecs.Deleted]()),
	}}
}

func (c *census) reset() { clear(c.states) }

// note may be called by several workers at once, for icons that have been noted before.
func (c *census) note(icon ark.Entity, s state) { *slot(&c.states, icon) |= s }

func (c *census) noteMarks() {
	for mark, filter := range c.marked {
		query := filter.Query()
		for query.Next() {
			c.note(query.Entity(), mark)
		}
	}
}

func (c *census) of(icon ark.Entity) state {
	if int(icon.ID()) >= len(c.states) {
		return 0
	}
	return c.states[icon.ID()]
}

// markUpdated goes through the icons as ark stores them, last first. Moving rows
// in that order takes half of the time that it does owner by owner.
func (c *census) markUpdated(commands ecs.Commands) {
	c.found = c.found[:0]
	query := c.all.Query()
	for query.Next() {
		if icon := query.Entity(); c.of(icon)&updated != 0 {
			c.found = append(c.found, icon)
		}
	}
	for _, icon := range slices.Backward(c.found) {
		ecs.Set(commands.Edit(0, icon), ecs.Updated{})
	}
}

// record gives a changed icon the marks of its state.
func (s state) record(edit ecs.Edit, had state) {
	toggle[ecs.Temp](edit, had&temp, s&temp)
	toggle[ecs.Hidden](edit, had&hidden, s&hidden)
	toggle[ecs.Deleted](edit, had&deleted, s&deleted)
	if s&deleted == 0 {
		ecs.Set(edit, ecs.Updated{})
	}
}

func toggle[Mark any](edit ecs.Edit, had, has state) {
	if has > had {
		var mark Mark
		ecs.Set(edit, mark)
	} else if has < had {
		ecs.Remove[Mark](edit)
	}
}
