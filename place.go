package sinew

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
)

// Place moves the character. The matrix goes from its model's space to the world.
func (h Character) Place(placement mgl32.Mat4) {
	if c := h.find("Place"); c != nil && !h.service.tables.Place(c.slot, &placement) {
		h.service.report("Place", errNotFinite)
	}
}

// Place moves many characters, each to the placement at its own index, at little more than the cost of a copy.
func (s *Service) Place(characters []Character, placements []mgl32.Mat4) {
	if len(characters) != len(placements) {
		s.report("Place", fmt.Errorf("there are %d characters and %d placements", len(characters), len(placements)))
		return
	}
	for i, h := range characters {
		switch slot := s.handles.slot(h); {
		case slot == 0 || h.service != s:
			s.report("Place", ErrStale)
		case !s.tables.Place(slot, &placements[i]):
			s.report("Place", errNotFinite)
		}
	}
}

// Teleport is Place for a jump that should leave no motion vectors.
func (h Character) Teleport(placement mgl32.Mat4) {
	switch c := h.find("Teleport"); {
	case c == nil:
	case h.service.tables.Place(c.slot, &placement):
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
