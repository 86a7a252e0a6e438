package sinew

import (
	"errors"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
)

// An attachment is the joint that a character follows.
type attachment struct {
	parent   Character
	joint    int
	offset   mgl32.Mat4
	placedIn uint32 // The frame in which it was last placed.
	listed   bool   // It is in Service.attached.
	children int32  // The characters that follow this one.
}

// Attach makes the character follow a joint of another, in the same frame, as a
// sword follows a hand. The offset goes from its own model's space to the joint's.
// Each Update then sets its placement, at the cost of asking for that joint.
func (h Character) Attach(parent Character, joint int, offset mgl32.Mat4) {
	if c := h.find("Attach"); c != nil {
		h.service.report("Attach", c.attach(parent, joint, &offset))
	}
}

func (c *character) attach(to Character, joint int, offset *mgl32.Mat4) error {
	s, parent := c.rig.service, to.lookUp()
	switch {
	case parent == nil:
		return ErrStale
	case to.service != s:
		return errOtherService
	case !finite(offset[:]):
		return errNotFinite
	}
	if err := parent.rig.checkJoint(joint); err != nil {
		return err
	}
	if parent != c.parent() && c.leads(parent) {
		return errors.New("a character cannot follow itself, nor one that follows it")
	}
	c.detach()
	a := &c.extra().attachment
	if !a.listed {
		s.attached = append(s.attached, c.handle())
	}
	a.parent, a.joint, a.offset, a.placedIn, a.listed = to, joint, *offset, 0, true
	parent.extra().children++
	return nil
}

// leads reports whether another character is this one or follows it, however
// indirectly. A chain that grows at either end takes no walk along it.
func (c *character) leads(other *character) bool {
	if c.extras == nil || c.extras.children == 0 {
		return other == c
	}
	for other != nil && other != c {
		other = other.parent()
	}
	return other == c
}

// Detach leaves the character where it is.
func (h Character) Detach() {
	if c := h.find("Detach"); c != nil {
		c.detach()
	}
}

func (c *character) detach() {
	if parent := c.parent(); parent != nil {
		parent.extras.children--
		c.extras.parent = Character{}
	}
}

func (c *character) parent() *character {
	if c.extras == nil {
		return nil
	}
	return c.extras.parent.lookUp()
}

func (s *Service) placeAttached() {
	s.attached = slices.DeleteFunc(s.attached, func(h Character) bool {
		c := h.lookUp()
		if c == nil {
			return true
		}
		c.extras.listed = c.follow()
		return !c.extras.listed
	})
}

// follow places the character after its parent, and reports whether it has one.
func (c *character) follow() bool {
	parent, t := c.parent(), c.tables()
	if parent == nil {
		return false
	}
	a := &c.extras.attachment
	if a.placedIn == t.Frame {
		return true
	}
	a.placedIn = t.Frame
	parent.follow()
	c.placeOn(parent, c.rig.service.host.EvaluateEarly(parent.slot, parent.drawnAt(t.Frame)))
	return true
}

// placeOn places the character on its parent, whose joints have some matrices.
func (c *character) placeOn(parent *character, matrices []frame.Affine) {
	t, a := c.tables(), &c.extras.attachment
	var joint mgl32.Mat4
	frame.Product(&joint, &t.Placements.Data[parent.slot], &matrices[a.joint])
	if placement := joint.Mul4(a.offset); placement != c.placement() {
		c.place(placement)
	}
	if parent.hasJumped() {
		c.jump()
	} else if parent.record().Fresh == t.Frame {
		c.dropHistory()
	}
}
