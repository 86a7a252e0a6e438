package sinew

import (
	"slices"

	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/internal/frame"
)

// SetVisible shows or hides the whole character and its prop's model, from the
// next Update on. A hidden character costs no skinning, drawing or bounds, and
// still animates. Which of its meshes show is kept for when it is visible again.
func (h Character) SetVisible(visible bool) {
	c := h.find("SetVisible")
	switch {
	case c == nil:
	case visible:
		c.hide(unseen, false)
	default:
		c.hide(invisible, true)
	}
}

func init() {
	bridge.Conceal = func(character any, hidden bool) {
		if c := character.(*Character).lookUp(); c != nil {
			c.hide(concealed, hidden)
		}
	}
}

// hide sets or clears some of the reasons why the character and its prop's model are not drawn.
func (c *character) hide(reasons statusFlags, hidden bool) {
	before := c.status
	c.status &^= reasons
	if hidden {
		c.status |= reasons
	}
	if c.status == before {
		return
	}
	c.publishVisibility()
	if c.extras != nil && c.extras.propModel.Alive() {
		c.extras.propModel.lookUp().hide(reasons, hidden)
	}
}

// Visible reports whether the character is alive and not hidden, by [Character.SetVisible] or by its entity in package ecs.
func (h Character) Visible() bool {
	c := h.find("Visible")
	return c != nil && c.status&unseen == 0
}

// Show shows or hides one of the rig's meshes, from the next Update on. A hidden mesh costs no skinning, drawing or bounds.
func (h Character) Show(mesh int, visible bool) {
	c := h.find("Show")
	if c == nil {
		return
	}
	err := c.rig.checkMesh(mesh)
	if err == nil && c.shows(mesh) != visible {
		e := c.extra()
		hidden := toggleMesh(slices.Clone(e.hiddenMeshes), mesh, len(c.rig.Model().Meshes))
		err = c.tables().Index.Replace(&e.hiddenAt, hidden)
		if err == nil {
			e.hiddenMeshes = hidden
			c.publishVisibility()
		}
	}
	h.service.report("Show", err)
}

// toggleMesh flips a mesh's bit in a list that is nil or has one for each of count meshes.
func toggleMesh(bits []uint32, mesh, count int) []uint32 {
	if bits == nil {
		bits = make([]uint32, (count+31)/32)
	}
	bits[mesh/32] ^= 1 << (mesh % 32)
	return bits
}

// Shows reports whether one of the rig's meshes is shown, whether or not the character is visible.
func (h Character) Shows(mesh int) bool {
	c := h.find("Shows")
	if c == nil {
		return false
	}
	err := c.rig.checkMesh(mesh)
	h.service.report("Shows", err)
	return err == nil && c.shows(mesh)
}

func (c *character) shows(mesh int) bool {
	return c.extras == nil || c.extras.hiddenMeshes == nil || c.extras.hiddenMeshes[mesh/32]>>(mesh%32)&1 == 0
}

// publishVisibility tells the record which meshes show. Unlike a pose, that does not wait until the character is due.
func (c *character) publishVisibility() {
	var hidden uint32
	if c.status&unseen != 0 {
		hidden = frame.AllHidden
	} else if c.extras != nil {
		hidden = c.extras.hiddenAt.At
	}
	c.tables().SetHidden(c.slot, hidden)
	c.tables().WriteJobs(c.slot, c.output)
	c.mark(forceEvaluate)
}
