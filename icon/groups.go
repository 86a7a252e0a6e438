package icon

import (
	"fmt"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/internal/prefetch"
	"github.com/sinew/sinew/internal/worldreset"
)

// An ownerSorter groups a frame's commands by owner without moving them: each
// owner has a linked list of runs. Owners come in the order first named, so that
// playback reads the commands' memory nearly in sequence.
type ownerSorter struct {
	queued  []queuedCommand
	runs    []run
	groups  []ownerGroup
	groupOf []int32 // By entity ID. An entry is stale unless its group has that owner.
}

// A run is consecutive commands for one owner. The last of a list has a next of 0.
type run struct{ from, to, next int32 }

// An ownerGroup is a live owner, and the first and last of its runs.
type ownerGroup struct {
	owner       ark.Entity
	first, last int32
}

// build groups the commands, drops those of dead owners and marks faulty ones to be skipped.
// It returns the first fault.
func (s *ownerSorter) build(world *ark.World, queued []queuedCommand, kinds []Template) (err error) {
	s.queued, s.runs, s.groups = queued, s.runs[:0], s.groups[:0]
	const ahead = 64
	from := 0
	for i := range queued {
		c := &queued[i]
		if fault := c.applyTemplate(kinds); fault != "" {
			c.op = opSkip
			if err == nil {
				err = fmt.Errorf("icon: kind %d on entity %d: %s", c.icon.Kind, c.owner.ID(), fault)
			}
		}
		if to := i + 1; to == len(queued) || queued[to].owner != c.owner {
			prefetch.Slice(queued[min(from+ahead, len(queued)):min(to+ahead, len(queued))])
			if worldreset.Alive(world, c.owner) {
				s.appendRun(c.owner, run{from: int32(from), to: int32(to)})
			}
			from = to
		}
	}
	return err
}

// applyTemplate gives a command its template's flags, or says what is wrong with it.
func (c *queuedCommand) applyTemplate(kinds []Template) (fault string) {
	switch {
	case c.op != opAdd && c.op != opRemove:
		return ""
	case int(c.icon.Kind) >= len(kinds):
		return "Config.Kinds has no template for it"
	case kinds[c.icon.Kind].Flags != 0: // Most have none, and then the command's memory is not written.
		c.icon.Flags |= kinds[c.icon.Kind].Flags
	}
	if c.icon.Flags&CustomLocation != 0 && !finite(c.icon.Location) {
		return "its custom location is not finite"
	}
	return ""
}

func (s *ownerSorter) appendRun(owner ark.Entity, r run) {
	added := int32(len(s.runs))
	s.runs = append(s.runs, r)
	known := elementFor(&s.groupOf, owner)
	if int(*known) < len(s.groups) && s.groups[*known].owner == owner {
		g := &s.groups[*known]
		s.runs[g.last].next, g.last = added, added
		return
	}
	*known = int32(len(s.groups))
	s.groups = append(s.groups, ownerGroup{owner, added, added})
}

// prefetch starts loading a group's first and last runs, which are usually all of them.
func (s *ownerSorter) prefetch(g ownerGroup) {
	first, last := s.runs[g.first], s.runs[g.last]
	prefetch.Slice(s.queued[first.from:first.to])
	prefetch.Slice(s.queued[last.from:last.to])
}

// appendCommands appends a group's commands to dst.
func (s *ownerSorter) appendCommands(dst []queuedCommand, g ownerGroup) []queuedCommand {
	for r := s.runs[g.first]; ; r = s.runs[r.next] {
		dst = append(dst, s.queued[r.from:r.to]...)
		if r.next == 0 {
			return dst
		}
	}
}

// elementFor returns an entity's element of a slice that is indexed by ID, which it grows to fit.
func elementFor[T any](byID *[]T, entity ark.Entity) *T {
	if missing := int(entity.ID()) + 1 - len(*byID); missing > 0 {
		*byID = append(*byID, make([]T, missing)...)
	}
	return &(*byID)[entity.ID()]
}
