package ecs

import (
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
)

// Commands is a buffer of structural changes, which a [Barrier] will play back.
// It is a small handle that several goroutines may use at once. Once it is
// closed it records nothing, and the zero value is closed.
//
// Each change carries an index, as in [command.Writer.Write]: a parallel loop
// passes its loop index, and a single goroutine can pass 0.
type Commands struct {
	barrier *Barrier
	writer  command.Writer[change]
}

// An Edit names one entity in a buffer. Pass it to [Set] and [Remove]. Changes
// to an entity that is dead by the time of playback are dropped.
type Edit struct {
	commands Commands
	index    int
	subject  subject
}

// Edit returns the means to change an entity.
func (c Commands) Edit(index int, entity ark.Entity) Edit {
	return Edit{c, index, subject{entity: entity}}
}

// Create returns the means to describe a new entity, which is made when the
// first change to it is played back. [Edit.Then] learns which entity it is.
func (c Commands) Create(index int) Edit {
	if c.barrier == nil {
		return Edit{}
	}
	return Edit{c, index, subject{birth: c.barrier.births.Add(1)}}
}

// Close completes a buffer from [Barrier.Open].
func (c Commands) Close() { c.writer.Close() }

// CloseAfter leaves the buffer open until work is complete, and returns at once.
func (c Commands) CloseAfter(work command.Dependency) { c.writer.CloseAfter(work) }

// Set records that the entity gets the component, or a new value for it. Ark's
// relation components need a target, so add those in [Edit.Then].
func Set[T any](e Edit, value T) {
	if e.commands.barrier == nil {
		return
	}
	column := columnOf[T](e.commands.barrier)
	slot := column.hold(value)
	if !e.record(change{action: set, column: &column.column, slot: slot}) {
		column.drop(slot)
	}
}

// Remove records that the entity loses the component, if it has it.
func Remove[T any](e Edit) {
	if e.commands.barrier != nil {
		e.record(change{action: remove, column: &columnOf[T](e.commands.barrier).column})
	}
}

// Destroy records that the entity is removed at playback. To let other systems
// see it go, set [Deleted] instead.
func (e Edit) Destroy() { e.record(change{action: destroy}) }

// Then records a call of f, which is made during playback after the changes so
// far. f has the world to itself, and must not call [Barrier.Play].
func (e Edit) Then(f func(ark.Entity)) { e.record(change{action: call, then: f}) }

func (e Edit) record(c change) bool {
	c.subject = e.subject
	return e.commands.writer.Write(e.index, c)
}
