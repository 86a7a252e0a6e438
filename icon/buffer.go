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
	writer command.Writer[queuedCommand]
	index  int
	serial uint32
}

type operation uint8

const (
	opAdd operation = iota
	opRemove
	opRemoveAll
	opUpdate
	opSkip // Replaces the operation of a faulty command.
)

// A queuedCommand is one call on a [Buffer], kept until the next update.
type queuedCommand struct {
	icon   Icon
	owner  ark.Entity
	buffer uint32 // The serial number of the buffer that it came from.
	op     operation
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
func (b Buffer) Add(owner ark.Entity, icon Icon) { b.record(opAdd, owner, icon) }

// Remove resolves the owner's icon of a kind. The target matters only to [PerTarget] icons.
func (b Buffer) Remove(owner ark.Entity, kind Kind, target ark.Entity) {
	b.record(opRemove, owner, Icon{Kind: kind, Target: target})
}

// RemoveAll resolves the owner's icons of one priority. It spares those that
// this buffer adds, whether before or after, so a system can restate its icons
// in every frame with no flicker.
func (b Buffer) RemoveAll(owner ark.Entity, priority Priority) {
	b.record(opRemoveAll, owner, Icon{Priority: priority})
}

// Update finds the locations of the owner's icons again, except for custom ones.
func (b Buffer) Update(owner ark.Entity) { b.record(opUpdate, owner, Icon{}) }

// Close completes the buffer. The system waits for every buffer, so each must be closed.
func (b Buffer) Close() { b.writer.Close() }

// CloseAfter leaves the buffer open until work is complete, and returns at once.
func (b Buffer) CloseAfter(work command.Dependency) { b.writer.CloseAfter(work) }

func (b Buffer) record(op operation, owner ark.Entity, icon Icon) {
	b.writer.Write(b.index, queuedCommand{icon, owner, b.serial, op})
}
