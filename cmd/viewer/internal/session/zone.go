package session

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"
)

// A Draft is the zone that is being previewed. Its fields other than Nodes may be changed at will.
type Draft struct {
	Zone    `json:"zone"`
	ID      int  `json:"replaces,omitempty"` // In a file, a place among the zones from 1, or 0 for a new zone.
	Drawing bool `json:"drawing,omitempty"`  // Each click adds a corner.

	preview ark.Entity
}

// Draft returns the zone that is being previewed, or nil.
func (s *Session) Draft() *Draft { return s.board.draft }

// AppliedZones returns the zones' numbers, oldest first, and the zones.
func (s *Session) AppliedZones() ([]int, []Zone) { return s.board.ids(), s.board.list() }

// Unsaved reports whether there are zones, or changes to them, that no file has.
func (s *Session) Unsaved() bool {
	return s.draftDiffers() || !reflect.DeepEqual(s.board.list(), s.board.saved)
}

func (s *Session) draftDiffers() bool {
	d := s.Draft()
	return d != nil && len(d.Nodes) > 0 && !reflect.DeepEqual(&d.Zone, s.board.zones[d.ID])
}

// DrawZone starts a new zone, of the open character and its clip.
func (s *Session) DrawZone() error {
	zone := Zone{Density: 0.6, Seed: uint32(s.board.lastID + 1)}
	if s.Keys() != nil {
		zone.Clips = []string{s.Clip}
	}
	return s.startDraft(&Draft{Zone: zone, Drawing: true})
}

// EditZone starts a preview of an applied zone.
func (s *Session) EditZone(id int) error {
	if s.board.zones[id] == nil {
		return fmt.Errorf("there is no zone %d", id)
	}
	return s.startDraft(&Draft{Zone: *s.board.zones[id].clone(), ID: id})
}

func (s *Session) startDraft(d *Draft) error {
	if s.draftDiffers() {
		return errors.New("apply or cancel the zone that is being edited first")
	}
	return s.board.startDraft(d)
}

// reshape shows the draft's nodes in its preview.
func (s *Session) reshape() {
	d := s.Draft()
	s.Report(errors.Join(s.board.areas.Reshape(d.preview, d.Nodes), s.board.scheduler.Update(0)))
}

// addCorner adds one, or on the first corner closes the outline.
func (s *Session) addCorner(at mgl32.Vec2) {
	d := s.Draft()
	if len(d.Nodes) >= 3 && s.isNear(d.Nodes[0], at) {
		d.Drawing = false
	} else if point, ok := s.pointOnGround(at); ok {
		d.Nodes = append(d.Nodes, point)
		s.reshape()
	}
}

// grabZone returns what a drag from a place does to the draft, or nil.
func (s *Session) grabZone(at mgl32.Vec2) func(from, to mgl32.Vec2) {
	d := s.Draft()
	if d == nil {
		return nil
	}
	corner := slices.IndexFunc(d.Nodes, func(node mgl32.Vec3) bool { return s.isNear(node, at) })
	edge := slices.IndexFunc(d.midpoints(), func(middle mgl32.Vec3) bool { return s.isNear(middle, at) })
	point, onGround := s.pointOnGround(at)
	if inside := onGround && !d.Drawing && s.board.geometry.Get(d.preview).Contains(point); corner < 0 && edge < 0 && !inside {
		return nil
	}
	return func(from, to mgl32.Vec2) {
		start, _ := s.pointOnGround(from)
		end, ok := s.pointOnGround(to)
		if !ok || s.Draft() != d || corner >= len(d.Nodes) {
			return
		}
		if corner < 0 && edge >= 0 {
			corner = edge + 1
			d.Nodes = slices.Insert(d.Nodes, corner, end)
		}
		for i := range d.Nodes {
			if i == corner {
				d.Nodes[i] = end
			} else if corner < 0 {
				d.Nodes[i] = d.Nodes[i].Add(end.Sub(start))
			}
		}
		s.reshape()
	}
}

// midpoints returns the handles that split an edge of a closed outline.
func (d *Draft) midpoints() (points []mgl32.Vec3) {
	for i := 0; i < len(d.Nodes) && !d.Drawing; i++ {
		points = append(points, d.Nodes[i].Add(d.Nodes[(i+1)%len(d.Nodes)]).Mul(0.5))
	}
	return points
}

func (s *Session) zoneAt(at mgl32.Vec2) (id int, found bool) {
	point, ok := s.pointOnGround(at)
	here := s.board.areas.At(nil, point)
	for _, candidate := range s.board.ids() {
		if ok && slices.Contains(here, s.board.entities[candidate]) {
			id, found = candidate, true
		}
	}
	return id, found
}

// ApplyZone applies the draft, if there is one. One with a fault stays, and gets an icon there.
func (s *Session) ApplyZone() error {
	b, d := s.board, s.Draft()
	if d == nil {
		return nil
	}
	if len(d.Nodes) > 0 && !s.draftDiffers() {
		return b.cancel()
	}
	c := change{d.ID, b.zones[d.ID], d.clone()}
	if err := b.apply(d.ID, c.after, d.preview); err != nil {
		return fmt.Errorf("the zone cannot be applied: %w", err)
	}
	b.draft, b.done, b.undone, s.Notice = nil, append(b.done, c), nil, Notice{}
	return nil
}

// CancelZone drops the draft, if there is one.
func (s *Session) CancelZone() error { return s.board.cancel() }

// DeleteZone deletes the zone that is being edited.
func (s *Session) DeleteZone() error {
	b, d := s.board, s.Draft()
	if err := b.cancel(); err != nil || d == nil || b.zones[d.ID] == nil {
		return err
	}
	b.done, b.undone = append(b.done, change{d.ID, b.zones[d.ID], nil}), nil
	return b.perform(d.ID, nil)
}

// CanUndo reports whether Undo and Redo have anything to do.
func (s *Session) CanUndo() (undo, redo bool) {
	return len(s.board.done) > 0 || s.Draft() != nil, len(s.board.undone) > 0 && s.Draft() == nil
}

// Undo takes back the last corner that was drawn, else the draft, else the last change, by applying its inverse.
func (s *Session) Undo() error {
	b := s.board
	switch d := b.draft; {
	case d != nil && d.Drawing && len(d.Nodes) > 0:
		d.Nodes = d.Nodes[:len(d.Nodes)-1]
		s.reshape()
		return nil
	case d != nil:
		return b.cancel()
	}
	return s.replay(&b.done, &b.undone)
}

// Redo makes the last change that was undone.
func (s *Session) Redo() error {
	if s.Draft() != nil {
		return nil
	}
	return s.replay(&s.board.undone, &s.board.done)
}

// replay inverts the last change of one list, and adds that to another.
func (s *Session) replay(from, to *[]change) error {
	if len(*from) == 0 {
		return nil
	}
	c := (*from)[len(*from)-1]
	*from, *to, s.stale = (*from)[:len(*from)-1], append(*to, change{c.id, c.after, c.before}), true
	return s.board.perform(c.id, c.before)
}
