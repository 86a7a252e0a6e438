package sinew

import (
	"fmt"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
)

func init() {
	bridge.PlaceMoved = func(characters any, placements []*mgl32.Mat4) { placeMoved(*characters.(*[]Character), placements) }
}

func placeMoved(characters []Character, placements []*mgl32.Mat4) {
	var moves [bridge.MostPlaced]frame.Move
	var nowhere frame.Affine
	for i, h := range characters {
		from := &nowhere
		if slot := h.slot(); slot != 0 {
			from = &h.service.tables.Placements.Data[slot]
		}
		moves[i] = frame.Move{From: from, To: placements[i]}
	}
	for moved := frame.Changing(moves[:len(characters)]); moved != 0; moved &= moved - 1 {
		if i := bits.TrailingZeros64(moved); moves[i].From != &nowhere {
			characters[i].Place(*placements[i])
		}
	}
}

// Place moves the character. The matrix goes from its model's space to the world.
func (h Character) Place(placement mgl32.Mat4) {
	if slot := h.slot(); slot == 0 {
		h.service.report("Place", ErrStale)
	} else if h.service.place(slot, []mgl32.Mat4{placement}) == 0 {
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
		first, count := s.consecutive(characters[i:])
		if count == 0 {
			s.report("Place", ErrStale)
			i++
			continue
		}
		placed := s.place(first, placements[i:i+count])
		i += placed
		if placed < count {
			s.report("Place", errNotFinite)
			i++
		}
	}
}

// place sets the placements of consecutive slots, up to the first that is not finite, and returns how many it set.
func (s *Service) place(first uint32, placements []mgl32.Mat4) int {
	for i := range min(len(placements), s.paces.Slots()-int(first)) {
		if slot := int(first) + i; s.paces.Move(slot, &s.tables.Placements.Data[slot], &placements[i]) {
			s.characters[slot].pace.Wake()
		}
	}
	return s.tables.Place(first, placements)
}

// consecutive returns the first character's slot, and how many living characters of the service have the slots that follow it.
func (s *Service) consecutive(characters []Character) (first uint32, count int) {
	const longest = 256 // A run that fails halfway is looked for again.
	characters = characters[:min(len(characters), longest)]
	first = s.handles.Slot(characters[0].handle)
	if first == 0 {
		return 0, 0
	}
	for i, h := range characters {
		if h.service != s || s.handles.Slot(h.handle) != first+uint32(i) {
			return first, i
		}
	}
	return first, len(characters)
}

func (h *constrained) Move(to *mgl32.Mat4) {
	if slot := Character(*h).slot(); slot != 0 && !h.service.tables.Placements.Data[slot].Is(to) {
		Character(*h).Place(*to)
	}
}

func (h *constrained) Carry(by *skeleton.Travel) {
	if !h.service.tables.Placements.EditOne(Character(*h).slot()).Carry(by) {
		h.service.report("Place", errNotFinite)
	}
}

func (c *character) placement() mgl32.Mat4 { return c.tables().Placements.Data[c.slot].Matrix() }

func (c *character) place(placement mgl32.Mat4) bool {
	return c.rig.service.place(c.slot, []mgl32.Mat4{placement}) == 1
}

// Teleport is Place for a jump that should leave no motion vectors.
// A distant animator drops the travel of the frames that it has skipped.
func (h Character) Teleport(placement mgl32.Mat4) {
	c := h.find("Teleport")
	if c == nil {
		return
	}
	if !c.place(placement) {
		h.service.report("Teleport", errNotFinite)
		return
	}
	c.jump()
	c.pace.Teleport()
}

// jump leaves the coming frame with neither motion vectors nor velocities.
func (c *character) jump() {
	c.editRecord().Fresh = c.tables().Frame
	c.status |= jumped
	c.pace.Wake()
	if c.extras != nil {
		c.extras.resumed = false
	}
}

// hasResumed reports whether the character has jumped for this frame only by being restored.
func (c *character) hasResumed() bool { return c.hasJumped() && c.extras != nil && c.extras.resumed }

func (c *character) hasJumped() bool {
	return c.status&jumped != 0 && c.record().Fresh == c.tables().Frame
}

// dropHistory leaves the coming frame without motion vectors. Velocities go on.
func (c *character) dropHistory() {
	if !c.hasJumped() {
		c.status &^= jumped
	}
	c.editRecord().Fresh = c.tables().Frame
}

// Placement returns where the character was last placed.
func (h Character) Placement() (placement mgl32.Mat4) {
	c := h.find("Placement")
	if c == nil {
		return mgl32.Ident4()
	}
	c.tables().Placements.Data[c.slot].CopyTo(&placement)
	return placement
}
