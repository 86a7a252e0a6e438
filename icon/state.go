package icon

import (
	"slices"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/ecs"
)

// A state has a bit for each of an icon's marks, and for what playback has done to it.
type state uint8

const (
	temp state = 1 << iota
	hidden
	deleted
	resolving
	updated // This frame's commands changed it, and it has yet to get ecs.Updated.

	leaving = deleted | resolving
)

// A stateTable caches the state of every icon. Few icons have marks, so querying
// for those is much less work than a lookup for each icon that a command concerns.
type stateTable struct {
	states []state // By entity ID.
	marked map[state]*ark.Filter0
	all    *ark.Filter0
	found  []ark.Entity
}

func newStateTable(world *ark.World) stateTable {
	with := func(mark ark.Comp) *ark.Filter0 { return ark.NewFilter0(world).With(ark.C[Icon](), mark) }
	return stateTable{all: ark.NewFilter0(world).With(ark.C[Icon]()), marked: map[state]*ark.Filter0{
		temp: with(ark.C[ecs.Temp]()), hidden: with(ark.C[ecs.Hidden]()), deleted: with(ark.C[ecs.Deleted]()),
	}}
}

func (t *stateTable) reset() { clear(t.states) }

// add sets bits. Workers may call it at once, for icons that the table has grown to hold.
func (t *stateTable) add(icon ark.Entity, s state) { *elementFor(&t.states, icon) |= s }

func (t *stateTable) readMarks() {
	for mark, filter := range t.marked {
		query := filter.Query()
		for query.Next() {
			t.add(query.Entity(), mark)
		}
	}
}

func (t *stateTable) get(icon ark.Entity) state {
	if int(icon.ID()) >= len(t.states) {
		return 0
	}
	return t.states[icon.ID()]
}

// markUpdated gives ecs.Updated to the changed icons, in the reverse of ark's storage
// order. Ark moves rows in that order in half the time that it takes owner by owner.
func (t *stateTable) markUpdated(commands ecs.Commands) {
	t.found = t.found[:0]
	query := t.all.Query()
	for query.Next() {
		if icon := query.Entity(); t.get(icon)&updated != 0 {
			t.found = append(t.found, icon)
		}
	}
	for _, icon := range slices.Backward(t.found) {
		ecs.Set(commands.Edit(0, icon), ecs.Updated{})
	}
}

// record adds and removes marks, to take an icon from its state before to this one.
func (s state) record(edit ecs.Edit, before state) {
	recordMark[ecs.Temp](edit, before&temp, s&temp)
	recordMark[ecs.Hidden](edit, before&hidden, s&hidden)
	recordMark[ecs.Deleted](edit, before&deleted, s&deleted)
	if s&deleted == 0 {
		ecs.Set(edit, ecs.Updated{})
	}
}

func recordMark[Mark any](edit ecs.Edit, before, after state) {
	if after > before {
		var mark Mark
		ecs.Set(edit, mark)
	} else if after < before {
		ecs.Remove[Mark](edit)
	}
}
