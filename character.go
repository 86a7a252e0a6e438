package sinew

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
)

// A character is what the game has asked for. Its record is what is drawn, and
// follows when the character is next due; see publish.go.
type character struct {
	rig    *Rig // Nil in a free slot.
	plays  []play
	extras *extras

	wake      uint64 // When its timer is set for, or 0.
	seat      frame.Seat
	published frame.Span // In Plays.
	slot, id  uint32
	rate      uint8
	state     state
}

// extras hold what most characters of a crowd do without.
type extras struct {
	layers []layerState

	shape, shownShape *stored
	overrides         []frame.Override
	given             []mgl32.Vec4
	overridesAt       frame.Span
	givenAt           frame.Span
	hiddenAt          frame.Span

	frozenAt uint64
	prop     PropID
	held     Character // The prop's own model.
	mount    mount
}

func (c *character) extra() *extras {
	if c.extras == nil {
		c.extras = &extras{}
	}
	return c.extras
}

func (c *character) handle() Character {
	s := c.rig.service
	return Character{s, c.id, s.handles.seats[c.id].generation}
}

// record returns the character's record, to change it.
func (c *character) record() *frame.Record { return c.rig.service.tables.Records.EditOne(c.slot) }

// Spawn adds a character at the origin, in the rig's rest pose.
func (s *Service) Spawn(rig *Rig) (Character, error) {
	h := s.handles.reserve(s)
	if err := s.spawn(h, rig); err != nil {
		return Character{}, fmt.Errorf("sinew: Spawn: %w", err)
	}
	return h, nil
}

func (s *Service) spawn(h Character, rig *Rig) error {
	slot, err := s.addRecord(rig)
	if err != nil {
		s.handles.release(h)
		return err
	}
	if !s.handles.assign(h, slot) {
		s.tables.RemoveRecord(slot)
		return ErrStale
	}
	s.fitCharacters()
	c := &s.characters[slot]
	*c = character{rig: rig, slot: slot, id: h.id, rate: 1, state: newborn}
	rig.characters++
	*s.tables.Placements.EditOne(slot) = frame.Affine{{0: 1}, {1: 1}, {2: 1}}
	c.sit()
	return nil
}

func (s *Service) addRecord(rig *Rig) (slot uint32, err error) {
	switch {
	case s.evaluator == nil:
		return 0, ErrClosed
	case rig == nil || rig.service != s:
		return 0, errStaleRig
	}
	if err := s.checkSeats(rig.tables, 1); err != nil {
		return 0, err
	}
	return s.tables.AddRecord()
}

// fitCharacters keeps a character for each record.
func (s *Service) fitCharacters() {
	if size := len(s.tables.Records.Data); size != len(s.characters) {
		resized := make([]character, size)
		copy(resized, s.characters)
		s.characters = resized
	}
}

// Remove removes the character and its prop's model. Others that are attached to it stay where they are.
func (h Character) Remove() {
	c := h.find("Remove")
	if c == nil {
		return
	}
	s := h.service
	c.strip()
	c.leave()
	s.tables.Plays.Release(c.published)
	c.rig.characters--
	s.tables.RemoveRecord(c.slot)
	s.handles.release(h)
	*c = character{}
}

// strip takes from a character all that depends on its rig's joints, meshes and clips.
func (c *character) strip() {
	c.dropPlays(func(*play) bool { return true })
	if e := c.extras; e != nil {
		if e.held.Alive() {
			e.held.Remove()
		}
		for i := range e.layers {
			swap(&e.layers[i].mask, nil)
		}
		swap(&e.shape, nil)
		e.overrides, e.given, e.prop, e.held = nil, nil, NoProp, Character{}
		_ = c.setHidden(nil) // Releasing cannot fail.
	}
	room := c.published // It is kept for what comes next.
	c.published = frame.Span{}
	_ = c.publish()
	c.published = room
}

// Rig returns the character's rig, or nil if the handle is stale.
func (h Character) Rig() *Rig {
	if c := h.find("Rig"); c != nil {
		return c.rig
	}
	return nil
}

var errNotFinite = errors.New("a number is NaN or infinite")

func finite(numbers []float32) bool {
	return !slices.ContainsFunc(numbers, func(x float32) bool { return !(x >= -math.MaxFloat32 && x <= math.MaxFloat32) })
}

// SetValue gives the character a number of the game's own, such as a colour or an index, for its vertex shader.
func (h Character) SetValue(value uint32) {
	if c := h.find("SetValue"); c != nil {
		c.record().Value = value
	}
}
