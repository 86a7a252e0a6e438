package sinew

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/mix"
	"github.com/sinew/sinew/internal/override"
	"github.com/sinew/sinew/internal/prefetch"
)

// A Checkpoint is an exact copy of one character's state, for rollback: all that a [Snapshot] has, and also
// its attachment, its velocities and an uploaded pose. It can be loaded only into that character.
//
// The zero value is ready. Saving into it again reuses its memory, so do not copy one after use.
type Checkpoint struct {
	character Character
	body      *frame.Rig
	clips     int // The count of changes to the rig's clips.
	clock     uint64
	frame     uint32

	state     characterState
	extras    extrasState
	hasExtras bool
	drivers   bridge.Drivers
	plays     [3]mix.Play // Room for state.plays, so that most checkpoints are one block of memory.
}

// A characterState is what every character has, with the clocks and frame numbers of its checkpoint.
type characterState struct {
	plays     []mix.Play
	placement frame.Affine
	shown     shownPose
	value     uint32
	rate      uint8
	forced    dirtyFlags
	invisible bool
	jumped    bool
	resumed   bool
}

// An extrasState is the same for a character's extras. It holds no reference count on its masks and its shape.
type extrasState struct {
	overrides    override.Copy
	uploaded     []mgl32.Vec4
	layers       []layerState
	shape        *shared
	hiddenMeshes []uint32 // The character's own, which are never changed in place.
	prop         PropID
	attachment   attachment
	motion       motion
	timing       timing
	inertia      inertiaState
	behind       uint32

	restores, statesTakenIn uint32
	restoredStates          map[string]json.RawMessage
}

func init() {
	bridge.DriversOf = func(checkpoint any) *bridge.Drivers { return &checkpoint.(*Checkpoint).drivers }
}

var (
	errNoCheckpoint   = errors.New("the checkpoint is nil")
	errOtherCharacter = errors.New("the checkpoint is empty, or another character's")
	errRigChanged     = errors.New("the rig, or a clip that the checkpoint plays, has been replaced or removed since; only a snapshot outlasts that")
)

// Save copies the state of the character, and of its constraint stacks that have not been released, into a
// checkpoint. Call it between frames. Different characters may be saved at the same time.
// It allocates only while the checkpoint grows to the size of the state. An error leaves the checkpoint empty.
//
// From then on, [Levels] neither slow its animator nor fade its constraints, so that no camera can change its simulation.
func (h Character) Save(to *Checkpoint) error {
	if err := h.saveTo(to); err != nil {
		return fmt.Errorf("sinew: Save: %w", err)
	}
	if c := h.lookUp(); c.rig.tables.LevelCount > 0 && !c.extra().rollsBack {
		c.extras.rollsBack = true
		c.pace.Wake()
	}
	return nil
}

func (h Character) saveTo(to *Checkpoint) error {
	if to == nil {
		return errNoCheckpoint
	}
	prefetch.Value(to)
	c := h.lookUp()
	if c != nil {
		prefetch.Value(c.extras)
		prefetch.All(c.plays)
	}
	to.drivers.Prefetch()
	to.drivers.Reset()
	to.character = Character{}
	if to.state.plays == nil {
		to.state.plays = to.plays[:0]
	}
	if c == nil {
		return ErrStale
	}
	t := c.tables()
	to.body, to.clips, to.clock, to.frame, to.hasExtras = c.rig.tables, c.rig.clips.changes, t.Clock, t.Frame, c.extras != nil
	to.state.save(c)
	if to.hasExtras {
		to.extras.save(c)
		for owner := range c.extras.overrides.Owners() {
			if err := to.drivers.Add(owner.(bridge.Stack)); err != nil {
				return err
			}
		}
	}
	if err := h.service.newStacks.each(h, to.drivers.Add); err != nil {
		return err
	}
	to.character = h
	return nil
}

func (s *characterState) save(c *character) {
	t := c.tables()
	*s = characterState{
		plays: append(s.plays[:0], c.plays...), placement: t.Placements.Data[c.slot], shown: s.shown,
		value: c.record().Value, rate: c.rate, forced: c.dirty & (forceEvaluate | forcePublish),
		invisible: c.status&invisible != 0, jumped: c.hasJumped(), resumed: c.hasResumed(),
	}
	s.shown.save(c)
}

func (to *extrasState) save(c *character) {
	e := c.extras
	to.timing, to.behind = e.timing, e.behind
	to.inertia.save(c)
	to.overrides.Keep(&e.overrides)
	to.uploaded, to.layers = append(to.uploaded[:0], e.uploaded...), append(to.layers[:0], e.layers...)
	to.shape, to.hiddenMeshes, to.prop, to.attachment = e.shape, e.hiddenMeshes, e.prop, e.attachment
	to.restores, to.statesTakenIn, to.restoredStates = e.restores, e.statesTakenIn, e.restoredStates
	to.motion.tracked = false
	if e.motion != nil && e.motion.tracked {
		to.motion.copyFrom(e.motion)
	}
}

// Load puts the character back as it was saved, with its stacks, and its animator if that saved it. Given the same
// calls and steps, it then gives the same bits as before, whatever the service's clock is by now. Queries
// answer from the loaded state at once, and the next Update draws it. Nothing else in the service changes.
//
// After a character's first Load, it allocates only to bring back a prop's model, or a mask
// or a shape that no character has any more. An error changes nothing.
func (h Character) Load(from *Checkpoint) error {
	if err := h.load(from); err != nil {
		return fmt.Errorf("sinew: Load: %w", err)
	}
	return nil
}

func (h Character) load(from *Checkpoint) error {
	prefetch.Value(from)
	c := h.lookUp()
	switch {
	case c == nil:
		return ErrStale
	case from == nil:
		return errNoCheckpoint
	case from.character != h:
		return errOtherCharacter
	case !from.suits(c.rig):
		return errRigChanged
	}
	from.drivers.Prefetch()
	if c.extras != nil || from.hasExtras {
		if err := h.loadExtras(from); err != nil {
			return err
		}
		c = h.lookUp() // Spawning may have moved it.
	}
	from.drivers.Load()
	t := c.tables()
	from.state.load(c)
	ticks := t.Clock - from.clock
	c.shiftTime(ticks, t.Frame-from.frame)
	shown := from.state.shown
	shown.clock += ticks
	c.show(&shown)
	c.mark(from.state.forced)
	if c.extras != nil && c.extras.propModel.Alive() {
		c.extras.propModel.lookUp().followNow()
	}
	return nil
}

// suits reports whether the checkpoint's joint indices and clip IDs still mean what they did.
func (from *Checkpoint) suits(r *Rig) bool {
	gone := func(id mix.ClipID) bool {
		return id != 0 && (r.clips.byID[id] == nil || r.clips.byID[id].boundIn > from.clips)
	}
	return from.body == r.tables && (from.clips == r.clips.changes ||
		!slices.ContainsFunc(from.state.plays, func(p mix.Play) bool { return gone(p.Clip) || gone(p.Shown) || gone(p.Reference) }))
}

func (s *characterState) load(c *character) {
	m := c.mixer()
	m.Clear()
	m.Adopt(s.plays)
	c.keep(&m)
	*c.tables().Placements.EditOne(c.slot) = s.placement
	if c.record().Value != s.value {
		c.editRecord().Value = s.value
	}
	c.hide(invisible, s.invisible)
	c.rate, c.status = s.rate, c.status&^jumped
	if s.jumped {
		c.jump()
	}
	if s.resumed {
		c.extras.resumed = true
	}
}

// noExtras are those of a character that has none.
var noExtras extrasState

// loadExtras does all of a load that can fail, before it changes anything.
func (h Character) loadExtras(checkpoint *Checkpoint) error {
	from := &noExtras
	if checkpoint.hasExtras {
		from = &checkpoint.extras
	}
	c := h.lookUp()
	e := c.extra()
	var refs sharedRefs
	defer refs.release()
	if err := refs.acquire(c.rig, from); err != nil {
		return err
	}
	if err := h.loadPropAndMeshes(from); err != nil {
		return err
	}
	c = h.lookUp()
	for owner := range e.overrides.Owners() {
		if stack := owner.(bridge.Stack); !checkpoint.drivers.Has(stack) {
			stack.Rewind()
		}
	}
	e.overrides.CopyFrom(&from.overrides.Set)
	e.uploaded = append(e.uploaded[:0], from.uploaded...)
	if len(e.uploaded) == 0 {
		e.uploaded = nil
	}
	for i := range e.layers { // A character's list of layers only grows, so the saved one is its start.
		saved := layerState{weight: 1}
		if i < len(from.layers) {
			saved = from.layers[i]
		}
		e.layers[i].weight = saved.weight
		assign(&e.layers[i].mask, saved.mask)
	}
	assign(&e.shape, from.shape)
	e.restores, e.statesTakenIn, e.restoredStates = from.restores, from.statesTakenIn, from.restoredStates
	c.loadAttachment(&from.attachment)
	c.loadMotion(&from.motion)
	e.timing, e.behind = from.timing, from.behind
	from.inertia.load(c)
	c.passTimeScaleOn()
	return nil
}

func (h Character) loadPropAndMeshes(from *extrasState) (err error) {
	e := h.lookUp().extras
	model := e.propModel
	if from.prop != e.prop {
		if model, err = h.spawnProp(from.prop); err != nil {
			return err
		}
	}
	c, unused := h.lookUp(), e.propModel
	if !slices.Equal(e.hiddenMeshes, from.hiddenMeshes) {
		if err = c.tables().Index.Replace(&e.hiddenAt, from.hiddenMeshes); err == nil {
			e.hiddenMeshes = from.hiddenMeshes
			c.publishVisibility()
		}
	}
	if err == nil {
		e.prop, e.propModel = from.prop, model
	} else {
		unused = model
	}
	if unused != e.propModel && unused.Alive() {
		unused.Remove()
	}
	return err
}

// A sharedRefs keeps a checkpoint's masks and shape in the bone heap while it is being loaded.
type sharedRefs struct {
	masks [Corrective + 1]*shared
	shape *shared
	count int
}

// acquire stores again those that have lost their last user since the save, and points the checkpoint at the new copies.
func (v *sharedRefs) acquire(r *Rig, from *extrasState) (err error) {
	if old := from.shape; old != nil && old.users == 0 {
		stored, err := r.storeShape(old.shape)
		if err != nil {
			return err
		}
		from.shape = stored
	}
	assign(&v.shape, from.shape)
	for i := range from.layers {
		mask := from.layers[i].mask
		if mask != nil && mask.users == 0 {
			if mask, err = r.storeMask(mask.mask); err != nil {
				return err
			}
		}
		from.layers[i].mask, v.count = mask, i+1
		assign(&v.masks[i], mask)
	}
	return nil
}

func (v *sharedRefs) release() {
	assign(&v.shape, nil)
	for i := range v.count {
		assign(&v.masks[i], nil)
	}
}

// loadAttachment leaves the character loose if its parent has been removed.
func (c *character) loadAttachment(from *attachment) {
	parent := from.parent.lookUp()
	if parent == nil {
		c.detach()
		return
	}
	if parent != c.parent() && c.leads(parent) { // They have changed places since, and the other is yet to be loaded.
		parent.detach()
	}
	if c.attach(from.parent, from.joint, &from.offset) != nil { // The parent's rig has been replaced.
		c.detach()
	}
}

func (c *character) loadMotion(from *motion) {
	switch {
	case from.tracked:
		c.editMotion().copyFrom(from)
	case c.extras.motion != nil:
		c.extras.motion.tracked = false
	}
}
