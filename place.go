package sinew

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
)

// Place moves the character. The matrix goes from its model's space to the world.
func (h Character) Place(placement mgl32.Mat4) {
	if c := h.find("Place"); c != nil && !c.place(placement) {
		h.service.report("Place", errNotFinite)
	}
}

// Place moves many characters, each to the placement at its own index, at little more than the cost of a copy.
func (s *Service) Place(characters []Character, placements []mgl32.Mat4) {
	if len(characters) != len(placements) {
		s.report("Place", fmt.Errorf("there are %d characters and %d placements", len(characters), len(placements)))
		return
	}
	for i := 0; i < len(characters); {
		first, count := s.handles.run(s, characters[i:])
		if count == 0 {
			s.report("Place", ErrStale)
			count = 1
		} else if placed := s.tables.Place(first, placements[i:i+count]); placed < count {
			s.report("Place", errNotFinite)
			count = placed + 1
		}
		i += count
	}
}

func (c *character) place(placement mgl32.Mat4) bool {
	return c.rig.service.tables.Place(c.slot, []mgl32.Mat4{placement}) == 1
}

// Teleport is Place for a jump that should leave no motion vectors.
func (h Character) Teleport(placement mgl32.Mat4) {
	switch c := h.find("Teleport"); {
	case c == nil:
	case c.place(placement):
		c.record().Fresh = h.service.tables.Frame
	default:
		h.service.report("Teleport", errNotFinite)
	}
}

// Placement returns where the character was last placed.
func (h Character) Placement() mgl32.Mat4 {
	if c := h.find("Placement"); c != nil {
		return c.placement()
	}
	return mgl32.Ident4()
}
