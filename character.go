package sinew

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/handle"
	"github.com/sinew/sinew/internal/hugepage"
	"github.com/sinew/sinew/internal/mix"
	"github.com/sinew/sinew/internal/override"
	"github.com/sinew/sinew/internal/pace"
	"github.com/sinew/sinew/skeleton"
)

// A Character is a handle to one animated instance of a rig. It is small and
// comparable. Once the character is removed the handle is stale, and never
// reaches another. The zero value is stale too, and ignores every call.
type Character struct {
	service *Service
	handle  handle.Handle
}

// Alive reports whether the character has been spawned and not removed.
func (h Character) Alive() bool { return h.service != nil && h.service.handles.Slot(h.handle) != 0 }

// Slot returns the draw slot that links a [skeleton.Pose] to this character; see [Service.Upload].
func (h Character) Slot() skeleton.Slot {
	if h.service == nil {
		return 0
	}
	return skeleton.Slot(h.service.handles.Number(h.handle))
}

// slot returns 0 if the handle is stale. Unlike lookUp's result, it leads to the tables with no wait for the character's memory.
func (h Character) slot() uint32 {
	if h.service == nil {
		return 0
	}
	return h.service.handles.Slot(h.handle)
}

// lookUp returns the character, or nil if the handle is stale. The pointer holds until the next Spawn or Update.
func (h Character) lookUp() *character {
	if s := h.service; s != nil {
		if slot := s.handles.Slot(h.handle); slot != 0 {
			return &s.characters[slot]
		}
	}
	return nil
}

// find is lookUp for calls whose errors the next Update reports.
func (h Character) find(call string) *character {
	c := h.lookUp()
	if c == nil {
		h.service.report(call, ErrStale)
	}
	return c
}

var errOtherService = errors.New("the character belongs to another service")

// A character is what the game has asked for. Its record is what is drawn, and
// follows when the character is next due; see publish.go.
type character struct {
	rig    *Rig // Nil in a free slot.
	plays  []mix.Play
	extras *extras
	pace   *pace.State // Its animator's, if that may skip frames.

	wakeAt      uint64 // The clock that its timer is set for, or 0.
	output      frame.Output
	playsAt     frame.Span
	slot, index uint32 // Of its record and of its handle.
	rate, shift uint8  // The frames between evaluations, and a shift of which frames those are.
	dirty       dirtyFlags
	status      statusFlags
}

// extras hold what most characters of a crowd do without.
type extras struct {
	// An animator asks for these in every frame, so they share a cache line.
	shape     *shared
	timing    timing
	propModel Character
	prop      PropID

	overrides   override.Set
	overridesAt frame.Span
	uploaded    []mgl32.Vec4 // See frame.AppendUploaded.
	uploadedAt  frame.Span
	standsIn    bool // The record's uploaded pose only stands in for one that clips gave; see shownPose.

	publishedShape *shared
	restores       uint32 // How often it has been restored.
	layers         []layerState
	inertia        *inertia // Nil until the first inertialization.

	hiddenMeshes []uint32 // A bit for each, or nil.
	hiddenAt     frame.Span

	frozenAt   uint64
	restoredAt uint64
	resumed    bool // Its last jump was a restore, which its constraints go on from.
	attachment
	motion *motion // Nil unless its velocities are tracked.

	behind    uint32 // How many frames it has been loaded back, less those that it has been stepped.
	rollsBack bool   // It has levels and has been saved to a checkpoint, so no view may change what its animator and stacks do.

	// The constraints' state from the last snapshot, and the frame in which a stack first took it.
	restoredStates map[string]json.RawMessage
	statesTakenIn  uint32
}

func (c *character) extra() *extras {
	if c.extras == nil {
		c.extras = &extras{}
	}
	return c.extras
}

func (c *character) handle() Character {
	s := c.rig.service
	return Character{s, s.handles.At(c.index)}
}

func (c *character) tables() *frame.Tables { return c.rig.service.tables }

// record returns the character's record to read it, and editRecord to change it.
func (c *character) record() *frame.Record     { return &c.tables().Records.Data[c.slot] }
func (c *character) editRecord() *frame.Record { return c.tables().Records.EditOne(c.slot) }

// Spawn adds a character at the origin, in the rig's rest pose.
func (s *Service) Spawn(rig *Rig) (Character, error) {
	h := Character{s, s.handles.Reserve()}
	if err := s.spawn(h, rig); err != nil {
		return Character{}, fmt.Errorf("sinew: Spawn: %w", err)
	}
	return h, nil
}

func (s *Service) spawn(h Character, rig *Rig) error {
	slot, err := s.addRecord(rig)
	if err != nil {
		s.handles.Release(h.handle)
		return err
	}
	if !s.handles.Assign(h.handle, slot) {
		s.tables.RemoveRecord(slot)
		return ErrStale
	}
	s.fitCharacters()
	c := &s.characters[slot]
	*c = character{rig: rig, slot: slot, index: h.handle.Index, rate: 1, status: neverDrawn}
	rig.characters++
	*s.tables.Placements.EditOne(slot) = frame.Affine{{0: 1}, {1: 1}, {2: 1}}
	c.allocateOutput()
	c.jump()
	return nil
}

func (s *Service) addRecord(rig *Rig) (slot uint32, err error) {
	switch {
	case s.evaluator == nil:
		return 0, ErrClosed
	case rig == nil || rig.service != s:
		return 0, errStaleRig
	}
	bytes, err := rig.tables.OutputBytes(s.tables.Options, s.tables.Limit())
	if err != nil {
		return 0, err
	}
	used, _ := s.tables.OutputBytes()
	if err := s.checkOutputLimit(used + int64(bytes)); err != nil {
		return 0, err
	}
	return s.tables.AddRecord()
}

// fitCharacters keeps a character for each slot.
func (s *Service) fitCharacters() {
	if size := s.tables.Slots(); size != len(s.characters) {
		resized := hugepage.Make[character](size)
		copy(resized, s.characters)
		s.characters = resized
		s.host.Resize()
	}
}

// Remove removes the character and its prop's model. Others that are attached to it stay where they are.
func (h Character) Remove() {
	c := h.find("Remove")
	if c == nil {
		return
	}
	s := h.service
	c.clear()
	c.detach()
	_ = c.publish() // It only releases, which cannot fail.
	if c.extras != nil {
		s.tables.Index.Release(c.extras.hiddenAt)
		if in := c.extras.inertia; in != nil {
			s.tables.Bones.Release(in.at)
		}
	}
	c.freeOutput()
	c.rig.characters--
	s.tables.RemoveRecord(c.slot)
	s.handles.Release(h.handle)
	s.host.Forget(c.slot)
	s.newStacks.remove(h, nil)
	*c = character{}
}

// clear takes from a character all that a snapshot would give it. Its room in the heaps stays until it is published.
func (c *character) clear() {
	c.pace.Wake()
	m := c.mixer()
	m.Clear()
	c.keep(&m)
	e := c.extras
	if e == nil {
		return
	}
	if e.propModel.Alive() {
		e.propModel.Remove()
	}
	for i := range e.layers {
		e.layers[i].weight = 1
		assign(&e.layers[i].mask, nil)
	}
	assign(&e.shape, nil)
	e.timing = timing{}
	e.inertia.endChange()
	e.overrides, e.uploaded, e.hiddenMeshes, e.prop, e.propModel = override.Set{}, nil, nil, NoProp, Character{}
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
		c.editRecord().Value = value
	}
}
