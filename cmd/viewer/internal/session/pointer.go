package session

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// grip is how near to a handle the pointer must be, in points.
const grip = 12

// A pointer is the state of a drag in the viewport. Places are in points from its top left.
type pointer struct {
	start, last mgl32.Vec2
	dragged     bool
	drag        func(from, to mgl32.Vec2)
}

// Press takes hold of what is at a place: a target, a zone's corner, edge or inside, or else the camera.
func (s *Session) Press(at mgl32.Vec2) {
	s.pointer = pointer{start: at, last: at, drag: func(from, to mgl32.Vec2) { s.Orbit(to.Sub(from)) }}
	if i := slices.IndexFunc(s.Targets, func(t Target) bool { return s.isNear(t.Position, at) }); i >= 0 {
		s.pointer.drag = func(_, to mgl32.Vec2) {
			if i < len(s.Targets) {
				s.Targets[i].Position = s.pointFacing(to, s.Targets[i].Position)
			}
		}
	} else if drag := s.grabZone(at); drag != nil {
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
	s.pointer = pointer{}
	switch draft := s.Draft(); {
	case !clicked:
	case draft != nil && draft.Drawing:
		s.addCorner(at)
	case draft != nil:
	default:
		s.Joint = ""
		if joint := s.Pick(at); joint >= 0 {
			s.Joint = s.Library.JointNames[joint]
		} else if id, ok := s.zoneAt(at); ok {
			s.Report(s.EditZone(id))
		}
	}
}

func (s *Session) isNear(point mgl32.Vec3, at mgl32.Vec2) bool {
	place, ok := s.Project(point)
	return ok && place.Sub(at).Len() < grip
}

// Pick returns the first take's joint that is at a place, or the one whose bone is nearest it, or -1.
func (s *Session) Pick(at mgl32.Vec2) int {
	best, nearest := -1, float32(2*grip)
	consider := func(joint int, distance float32) {
		if distance < nearest {
			best, nearest = joint, distance
		}
	}
	for i, joint := range s.Library.Model.Skeleton.Joints {
		end, ok := s.Project(s.JointPosition(i))
		if !ok || !s.Library.Bones[i] {
			continue
		}
		consider(i, end.Sub(at).Len())
		if joint.Parent < 0 || !s.Library.Bones[joint.Parent] {
			continue
		}
		if start, ok := s.Project(s.JointPosition(joint.Parent)); ok {
			along := end.Sub(start)
			share := mgl32.Clamp(at.Sub(start).Dot(along)/max(along.Dot(along), 1e-6), 0, 1)
			consider(joint.Parent, start.Add(along.Mul(share)).Sub(at).Len()+grip/2) // A joint wins over the bones that meet at it.
		}
	}
	return best
}
