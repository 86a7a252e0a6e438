package icon

import (
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
)

// A Buffer records icon commands for the next [System.Update]. It is a small
// handle that several goroutines may use at once, and it never touches the
// world. Once it is closed it records nothing, and the zero value is closed.
//
// Commands for an owner that is dead or [ecs.Deleted] by then are dropped.
type Buffer struct {
	writer command.Writer[order]
	index  int
	serial uint32
}

type verb uint8

const (
	add verb = iota
	remove
	removeAll
	update
	struck
)

// An order is a recorded command.
type order struct {
	icon   Icon
	owner  ark.Entity
	buffer uint32
	verb   verb
}

// At returns the same buffer, writing at an index. A parallel loop passes its
// loop index, so that the order does not depend on which worker came first.
func (b Buffer) At(index int) Buffer {
	b.index = index
	return b
}

// Add gives the owner an icon. If it has one of that kind already (and of that
// target, with [PerTarget]), that one is updated, and revived if it was going.
// Adding what is already there changes nothing.
func (b Buffer) Add(owner ark.Entity, icon Icon) { b.record(add, owner, icon) }

// Remove resolves the owner's icon of a kind. The target matters only to [PerTarget] icons.
func (b Buffer) Remove(owner ark.Entity, kind Kind, target ark.Entity) {
	b.record(remove, owner, Icon{Kind: kind, Target: target})
}

// RemoveAll resolves the owner's icons of one priority. It spares those that
// this buffer adds, whether before or after, so a system can restate its icons
// in every frame with no flicker.
func (b Buffer) RemoveAll(owner ark.Entity, priority Priority) {
	b.record(removeAll, owner, Icon{Priority: priority})
}

// Update finds the locations of the owner's icons again, except for custom ones.
func (b Buffer) Update(owner ark.Entity) { b.record(update, owner, Icon{}) }

// Close completes the buffer. The system waits for every buffer, so each must be closed.
func (b Buffer) Close() { b.writer.Close() }

// CloseAfter leaves the buffer open until work is complete, and returns at once.
func (b Buffer) CloseAfter(work command.Dependency) { b.writer.CloseAfter(work) }

func (b Buffer) record(v verb, owner ark.Entity, icon Icon) {
	b.writer.Write(b.index, order{icon, owner, b.serial, v})
}
