package sinew

import (
	"errors"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// A mount is the joint that a character follows.
type mount struct {
	parent Character
	joint  int
	offset mgl32.Mat4
	placed uint32 // The frame in which it was last followed.
	listed bool   // It is in Service.attached.
}

// Attach makes the character follow a joint of another, in the same frame, as a
// sword follows a hand. The offset goes from its own model's space to the joint's.
// Each Update then sets its placement, at the cost of that joint's chain.
func (h Character) Attach(parent Character, joint int, offset mgl32.Mat4) {
	if c := h.find("Attach"); c != nil {
		h.service.report("Attach", c.attach(mount{parent: parent, joint: joint, offset: offset, listed: true}))
	}
}

func (c *character) attach(m mount) error {
	s := c.rig.service
	parent, err := m.parent.get()
	switch {
	case err != nil:
		return err
	case m.parent.service != s:
		return errOtherService
	case !finite(m.offset[:]):
		return errNotFinite
	}
	if err := parent.rig.checkJoint(m.joint); err != nil {
		return err
	}
	for above := parent; above != nil; above = above.parent() {
		if above == c {
			return errors.New("a character cannot follow itself, nor one that follows it")
		}
	}
	if !c.extra().mount.listed {
		s.attached = append(s.attached, c.handle())
	}
	c.extras.mount = m
	return nil
}

// Detach leaves the character where it is.
func (h Character) Detach() {
	if c := h.find("Detach"); c != nil && c.extras != nil {
		c.extras.mount.parent = Character{}
	}
}

func (c *character) parent() *character {
	if c.extras == nil {
		return nil
	}
	parent, _ := c.extras.mount.parent.get()
	return parent
}

func (s *Service) placeAttached() {
	s.attached = slices.DeleteFunc(s.attached, func(h Character) bool {
		c, err := h.get()
		if err != nil {
			return true
		}
		c.extras.mount.listed = c.follow()
		return !c.extras.mount.listed
	})
}

// follow places the character after its parent, and reports whether it has one.
func (c *character) follow() bool {
	parent, t := c.parent(), c.rig.service.tables
	if parent == nil {
		return false
	}
	if m := &c.extras.mount; m.placed != t.Frame {
		m.placed = t.Frame
		parent.follow()
		placement := parent.placement().Mul4(parent.joint(m.joint, t.Frame)).Mul4(m.offset)
		if placement != c.placement() {
			c.place(placement)
		}
		if t.Records.Data[parent.slot].Fresh == t.Frame {
			c.record().Fresh = t.Frame
		}
	}
	return true
}
