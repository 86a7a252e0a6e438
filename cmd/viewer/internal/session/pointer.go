package session

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/cmd/viewer/internal/preview"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
)

// A pointer is the state of a drag in the viewport. Places are in points from its top left.
type pointer struct {
	start, last mgl32.Vec2
	dragged     bool
	drag        func(from, to mgl32.Vec2)
}

// Press takes hold of what is at a place: a handle of the gizmo, a target, a zone's corner, edge or inside, or else the camera.
func (s *Session) Press(at mgl32.Vec2) {
	s.pointer = pointer{start: at, last: at, drag: func(from, to mgl32.Vec2) { s.View.Orbit(to.Sub(from)) }}
	if s.Zones.Draft() == nil && s.Poser.Grab(at) {
		s.pointer.dragged, s.pointer.drag = true, func(_, to mgl32.Vec2) { s.Poser.Drag(to) }
	} else if i := slices.IndexFunc(s.Targets, func(t scene.Target) bool { return s.View.IsNear(t.Position, at) }); i >= 0 {
		s.pointer.drag = func(_, to mgl32.Vec2) {
			if i < len(s.Targets) {
				s.Targets[i].Position = s.View.PointFacing(to, s.Targets[i].Position)
			}
		}
	} else if drag := s.Zones.Grab(at); drag != nil {
		s.pointer.drag = drag
	}
}

// Drag moves what is held, once the pointer has gone further than a click does.
func (s *Session) Drag(to mgl32.Vec2) {
	p := &s.pointer
	if p.dragged = p.dragged || to.Sub(p.start).Len() > 3; p.dragged && p.drag != nil && to != p.last {
		p.drag(p.last, to)
		p.last = to
	}
}

// Release lets go. A click adds a corner to a zone that is being drawn, or else picks a joint or a zone.
func (s *Session) Release(at mgl32.Vec2) {
	s.Drag(at)
	clicked := !s.pointer.dragged
	s.pointer, s.Poser.Held = pointer{}, nil
	switch draft := s.Zones.Draft(); {
	case !clicked:
	case draft != nil && draft.Drawing:
		s.Zones.AddCorner(at)
	case draft != nil, s.Mapper.Click(at):
	default:
		s.Joint = ""
		if joint, _ := preview.Pick(s.View, s.Library, s.Takes.JointPosition, at); joint >= 0 {
			s.Joint = s.Library.JointNames[joint]
		} else if id, ok := s.Zones.At(at); ok {
			s.Report(s.Zones.EditZone(id))
		}
	}
}
