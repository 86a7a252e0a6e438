package sinew

// Show shows or hides one of the rig's meshes, from the next Update on. A hidden mesh costs no skinning, drawing or bounds.
func (h Character) Show(mesh int, visible bool) {
	c := h.find("Show")
	if c == nil {
		return
	}
	err := c.rig.checkMesh(mesh)
	if err == nil && c.shows(mesh) != visible {
		hidden := make([]uint32, (len(c.rig.Model().Meshes)+31)/32)
		at := c.extra().hiddenAt
		copy(hidden, h.service.tables.Index.Data[at.At:at.End()])
		hidden[mesh/32] ^= 1 << (mesh % 32)
		err = c.setHidden(hidden)
	}
	h.service.report("Show", err)
}

// Shows reports whether one of the rig's meshes is visible.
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
	t := c.rig.service.tables
	return t.Shows(&t.Records.Data[c.slot], uint32(mesh))
}

func (c *character) setHidden(bits []uint32) error {
	t, e := c.rig.service.tables, c.extra()
	if err := t.Index.Replace(&e.hiddenAt, bits); err != nil {
		return err
	}
	c.record().Hidden = e.hiddenAt.At
	t.WriteJobs(c.slot, c.seat)
	c.touch(redraw)
	return nil
}
