package area

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
)

// A Buffer records commands for the next [System.Update]. It is a small handle
// that several goroutines may use at once, and it never touches the world. Once
// it is closed it records nothing, and the zero value is closed.
type Buffer struct {
	writer command.Writer[queuedCommand]
	index  int
}

// A queuedCommand is one call on a [Buffer], kept until the next update.
type queuedCommand struct {
	op     operation
	entity ark.Entity // The area, or the owner of a new one.
	nodes  []mgl32.Vec3
	drawn  func(preview ark.Entity)
}

type operation uint8

const (
	opDraw operation = iota
	opEdit
	opErase
	opReshape
	opApply
	opCancel
)

// Open returns a buffer, which the caller must close. It may be called from any
// goroutine. Commands are played by their buffer's key, then index, then the
// order written, so give each caller its own key.
func (s *System) Open(key uint64) Buffer { return Buffer{writer: s.queue.Open(key)} }

// Stop waits for the open buffers, drops their commands and frees the queue. It
// takes back an Apply or a Cancel too. The areas stay, and the system can be used again.
func (s *System) Stop() {
	s.queue.Reset()
	s.requested.Store(requestNone)
}

// At returns the same buffer, writing at an index. A parallel loop passes its
// loop index, so that the order does not depend on which worker came first.
func (b Buffer) At(index int) Buffer {
	b.index = index
	return b
}

// Draw queues [System.Draw], with a copy of the nodes. Drawn may be nil, or is
// given the preview during playback, when it has the world to itself.
func (b Buffer) Draw(nodes []mgl32.Vec3, owner ark.Entity, drawn func(preview ark.Entity)) {
	b.record(queuedCommand{opDraw, owner, slices.Clone(nodes), drawn})
}

// Edit queues [System.Edit].
func (b Buffer) Edit(original ark.Entity) { b.record(queuedCommand{op: opEdit, entity: original}) }

// Erase queues [System.Erase].
func (b Buffer) Erase(area ark.Entity) { b.record(queuedCommand{op: opErase, entity: area}) }

// Reshape queues [System.Reshape], with a copy of the nodes. Given an applied
// area, it reshapes the preview that [System.Edit] returns for it.
func (b Buffer) Reshape(area ark.Entity, nodes []mgl32.Vec3) {
	b.record(queuedCommand{op: opReshape, entity: area, nodes: slices.Clone(nodes)})
}

// Apply applies every preview that exists when its turn comes.
func (b Buffer) Apply() { b.record(queuedCommand{op: opApply}) }

// Cancel drops every preview that exists when its turn comes, and unhides the originals.
func (b Buffer) Cancel() { b.record(queuedCommand{op: opCancel}) }

// Close completes the buffer. The system waits for every buffer, so each must be closed.
func (b Buffer) Close() { b.writer.Close() }

// CloseAfter leaves the buffer open until work is complete, and returns at once.
func (b Buffer) CloseAfter(work command.Dependency) { b.writer.CloseAfter(work) }

func (b Buffer) record(c queuedCommand) { b.writer.Write(b.index, c) }

// play carries out all the commands, and returns the first error.
func (s *System) play(commands []queuedCommand, pool *command.Pool) (first error) {
	for i := range commands {
		first = cmp.Or(first, s.playOne(&commands[i], pool))
	}
	return first
}

func (s *System) playOne(c *queuedCommand, pool *command.Pool) (err error) {
	preview := c.entity
	switch c.op {
	case opDraw:
		preview, err = s.Draw(c.nodes, c.entity)
		if err == nil && c.drawn != nil {
			c.drawn(preview)
		}
	case opEdit:
		_, err = s.Edit(c.entity)
	case opErase:
		_, err = s.Erase(c.entity)
	case opReshape:
		if !s.isPreview(preview) {
			preview, err = s.Edit(c.entity)
		}
		if err == nil {
			err = s.Reshape(preview, c.nodes)
		}
	case opApply:
		s.apply(pool)
	case opCancel:
		s.cancel()
	}
	return err
}
