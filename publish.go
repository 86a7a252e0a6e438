package sinew

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/mix"
	"github.com/sinew/sinew/internal/schedule"
)

// dirtyFlags record the work that is pending for the next Update.
type dirtyFlags uint8

const (
	poseChanged   dirtyFlags = 1 << iota // Rewrite the record when the character is next due.
	forceEvaluate                        // Evaluate it, due or not.
	forcePublish                         // Rewrite the record even when frozen.
	noOutput                             // Its output has not been written yet.
	queued                               // It is in Service.dirty.
	justRestored                         // Evaluate its record as it is; see resume.go.
)

// statusFlags say things about a character that last longer than a frame.
type statusFlags uint8

const (
	neverDrawn         statusFlags = 1 << iota
	awaitingClips                  // It is in Service.waiting.
	frozenWhileWaiting             // Its frozen pose is to be taken again once its clips arrive.
	changedWhileFrozen             // Its plays are no longer those of its frozen pose.
	invisible                      // The game has hidden it.
	concealed                      // Its entity hides it, which is no part of a snapshot.
	jumped                         // Its record's Fresh is for a break in its motion, and not only for new output.
	holding                        // Its record has a restored pose, of the clock frozenAt, until it is due.

	unseen = invisible | concealed
)

// Frozen is the rate of a character that holds its pose.
const Frozen = 0

// SetRate evaluates the character only every so many frames, up to 255, which
// suits those far away. Characters of one rate are spread evenly over the
// frames, and changes to a pose show when it is next due. The default is 1.
//
// [Frozen] holds the pose of this moment until another rate is set. Clocks run on regardless.
func (h Character) SetRate(every int) {
	c := h.find("SetRate")
	switch {
	case c == nil:
	case every < 0 || every > schedule.MaxRate:
		h.service.report("SetRate", fmt.Errorf("the rate is %d, but must be from 0 to %d", every, schedule.MaxRate))
	case every != int(c.rate):
		c.shift = 0
		c.setRate(uint8(every), h.service.tables.Clock)
		if now := h.service.tables.Frame; every > 1 && c.extras != nil { // In a frame that is simulated again, it gets the turn that it got then.
			c.setTurn(now, c.turn(now-c.extras.behind))
		}
	}
}

// setRate takes the clock of the pose to hold, if the rate is Frozen.
func (c *character) setRate(rate uint8, clock uint64) {
	c.rate = rate
	if rate == Frozen {
		c.extra().frozenAt, c.wakeAt = clock, 0
	} else if c.extras != nil {
		c.extras.overrides.Resume(c.tables().Frame)
	}
	c.status &^= frozenWhileWaiting | changedWhileFrozen
	c.mark(forcePublish)
}

func (c *character) mark(work dirtyFlags) {
	if c.dirty&queued == 0 {
		s := c.rig.service
		s.dirty = append(s.dirty, c.slot)
	}
	c.dirty |= work | queued
}

// publishChanges does the pending work of every character, but for those that are not due yet.
func (s *Service) publishChanges() {
	t := s.tables
	s.wake(s.schedule.Expire(t.Clock))
	later := s.dirty[:0]
	for i, slot := range s.dirty {
		s.prefetchPending(s.dirty[i:])
		if int(slot) >= len(s.characters) || s.characters[slot].dirty&queued == 0 {
			continue // It was removed.
		}
		if !s.characters[slot].flush() {
			later = append(later, slot)
		}
	}
	s.dirty = later
	t.Evaluated = s.forced + s.schedule.Due(t.Frame)
}

// wake marks the characters whose timers have run out. A timer that has since been replaced does nothing.
func (s *Service) wake(timers []schedule.Timer) {
	for i, timer := range timers {
		s.prefetchWoken(timers[i:])
		if int(timer.Slot) < len(s.characters) && s.characters[timer.Slot].wakeAt == timer.Clock {
			s.characters[timer.Slot].wakeAt = 0
			s.characters[timer.Slot].mark(queued) // Not poseChanged: its plays still give the pose that is drawn.
		}
	}
}

// flush does the character's pending work. It reports false if some is left: the character is not due, or a heap is full.
func (c *character) flush() (done bool) {
	s := c.rig.service
	publishing := c.publishesIn(s.tables.Frame)
	if c.skipsTurn(s.tables.Clock) {
		publishing = false
		c.setTurn(s.tables.Frame+1, c.turn(s.tables.Frame))
	}
	if !publishing && c.rate != Frozen {
		if c.dirty&justRestored != 0 {
			c.makeDue()
			c.dirty, c.status = c.dirty&^(justRestored|noOutput), c.status&^neverDrawn
		}
		return false
	}
	var err error
	if publishing {
		err = c.publish()
	}
	if publishing && c.rate == Frozen && c.status&awaitingClips != 0 {
		c.status |= frozenWhileWaiting
	} else if !publishing && c.dirty&poseChanged != 0 {
		c.status |= changedWhileFrozen
	}
	if publishing || c.dirty&forceEvaluate != 0 {
		c.makeDue()
	}
	c.dirty, c.status = 0, c.status&^neverDrawn
	if err != nil {
		c.dirty = queued | forcePublish
		s.report("Update", err)
	}
	return err == nil
}

// publishesIn reports whether the character's record catches up with it in a frame.
func (c *character) publishesIn(frame uint32) bool {
	if c.rate == Frozen {
		return c.dirty&forcePublish != 0
	}
	return c.rate == 1 || c.dirty&(forceEvaluate|forcePublish) != 0 || c.turn(frame) == 0
}

// makeDue has the record evaluated in this frame. One that is due already stays unchanged, and so is not uploaded.
func (c *character) makeDue() {
	s := c.rig.service
	if !c.record().Due(c.slot, s.tables.Frame) {
		c.editRecord().Forced = s.tables.Frame
		s.forced++
	} else if c.dirty&forceEvaluate != 0 && c.rig.tables.LevelCount > 0 {
		c.editRecord().Forced = s.tables.Frame // Its level might have it wait.
	}
}

// poseClock returns the clock that the character's pose is for.
func (c *character) poseClock() uint64 {
	if c.rate == Frozen {
		return c.extras.frozenAt
	}
	return c.tables().Clock
}

// playsClock is poseClock, but for a character that was frozen and then changed.
// The plays that made that one's pose are gone, so the present stands in.
func (c *character) playsClock() uint64 {
	if (c.status&changedWhileFrozen != 0 || c.dirty&poseChanged != 0) && c.dirty&forcePublish == 0 {
		return c.tables().Clock
	}
	return c.poseClock()
}

func (c *character) keep(m *mix.Mixer) {
	c.plays = m.Plays
	if m.Waiting && c.status&awaitingClips == 0 {
		s := c.rig.service
		c.status, s.waiting = c.status|awaitingClips, append(s.waiting, c.handle())
	}
	if m.Changed {
		c.mark(poseChanged)
		c.rig.logPlays(c.slot)
	}
}

// encodePlays appends the plays as a back end reads them at a clock, and returns when that next changes.
func (c *character) encodePlays(plays []frame.Play, clock uint64) (_ []frame.Play, next uint64) {
	var m mix.Mixer
	c.setUpMixer(&m, clock)
	plays, next = c.encodeMixer(plays, &m)
	if c.extras == nil {
		return plays, next
	}
	if play := frame.InertialPlay(plays); play != nil {
		c.lastOffsets()
		play.Offset, play.Mask = c.extras.inertia.serial, frame.OffsetsIn(c.extras.inertia.at)
	}
	if c.stopped() {
		freeze(plays, m.Clock)
		return plays, frame.Never
	}
	return plays, next
}

func (c *character) encodeMixer(plays []frame.Play, m *mix.Mixer) (_ []frame.Play, next uint64) {
	return m.Encode(plays, func(layer uint8) (float32, uint32) {
		state := c.layerState(Layer(layer))
		return state.weight, state.mask.address()
	})
}

// publish brings the character's record up to date. If a heap is full, it leaves that part as it was.
func (c *character) publish() error {
	s, clock, record := c.rig.service, c.poseClock(), *c.record()
	c.status &^= holding
	next, err := c.publishPlays(&record, clock)
	if err == nil && c.extras != nil {
		next = min(next, c.extras.overrides.Expire(clock))
		err = c.publishExtras(&record, clock)
	}
	if record != *c.record() {
		*c.editRecord() = record
	}
	s.tables.Measure(c.slot)
	if next != frame.Never && c.rate != Frozen && (c.wakeAt == 0 || next < c.wakeAt) {
		c.wakeAt = next
		s.schedule.Wake(c.slot, next)
	}
	return err
}

func (c *character) publishPlays(record *frame.Record, clock uint64) (next uint64, err error) {
	s, t := c.rig.service, c.tables()
	var m mix.Mixer
	c.setUpMixer(&m, clock)
	m.Retire()
	c.plays = m.Plays
	s.encoded, next = c.encodePlays(s.encoded[:0], clock)
	var every uint32
	for i := range s.encoded {
		p := &s.encoded[i]
		if c.rate == Frozen {
			p.Freeze(clock)
		} else if p.Rate != 0 || p.FadePerTick != 0 && p.FadeEnd != frame.Never {
			every = c.every()
		}
	}
	s.library.UseEncoded(t.PlaysOf(record), -1)
	err = c.storePlays(s.encoded)
	if err == nil {
		record.Plays, record.PlayCount = c.playsAt.At, uint32(len(s.encoded))
	}
	s.library.UseEncoded(t.PlaysOf(record), 1)
	if err != nil {
		return frame.Never, err
	}
	if every != record.Every {
		s.schedule.ChangeRate(c.slot, record.Every, every)
		record.Every = every
	}
	return next, nil
}

func (c *character) publishExtras(record *frame.Record, clock uint64) error {
	s, e := c.rig.service, c.extras
	for i := range e.layers {
		assign(&e.layers[i].publishedMask, e.layers[i].mask)
	}
	assign(&e.publishedShape, e.shape)
	record.Shape = e.shape.address()
	overrides := e.overrides.Merged(&s.merged, clock)
	if err := s.tables.Bones.Replace(&e.overridesAt, frame.Cast[mgl32.Vec4](overrides)); err != nil {
		return err
	}
	record.Overrides, record.OverrideCount = e.overridesAt.At, uint32(len(overrides))
	if err := s.tables.Bones.Replace(&e.uploadedAt, e.uploaded); err != nil {
		return err
	}
	record.Uploaded, e.standsIn = e.uploadedAt.At, false
	return nil
}

// A footprint is what a character's record will point to, in elements of each heap.
type footprint struct{ plays, overrides, uploaded, hiddenMeshes, offsets int }

// footprint returns what the character would take if it were published now.
func (c *character) footprint() footprint {
	clock := c.playsClock()
	m := c.mixerAt(clock)
	size := footprint{plays: m.EncodedSize()}
	if e := c.extras; e != nil {
		size.overrides, size.uploaded = len(e.overrides.Merged(&c.rig.service.merged, clock)), len(e.uploaded)
	}
	if m.Inertia() != nil {
		size.offsets = frame.MostOffsetVectors(int(c.rig.tables.Joints), int(c.rig.tables.Morphs))
	}
	return size
}

// reserve sets room aside, so that republish cannot fail once the reservation is committed.
func (c *character) reserve(r *frame.Reservation, size footprint) error {
	t := c.tables()
	err := t.Plays.Reserve(r, &c.playsAt, size.plays)
	if err != nil || size == (footprint{plays: size.plays}) {
		return err
	}
	e := c.extra()
	if err := t.Bones.Reserve(r, &e.overridesAt, frame.OverrideVectors*size.overrides); err != nil {
		return err
	}
	if err := t.Bones.Reserve(r, &e.uploadedAt, size.uploaded); err != nil {
		return err
	}
	if err := c.reserveOffsets(r, size.offsets); err != nil {
		return err
	}
	return t.Index.Reserve(r, &e.hiddenAt, size.hiddenMeshes)
}

// unpublishPlays empties the record's plays, so that their clips can go. Their room stays.
func (c *character) unpublishPlays() {
	c.rig.service.library.UseEncoded(c.tables().PlaysOf(c.record()), -1)
	c.editRecord().PlayCount = 0
}

// republish rewrites the whole record at once, after a change that leaves the old one meaningless.
func (c *character) republish() {
	s := c.rig.service
	var err error
	if e := c.extras; e != nil {
		err = s.tables.Index.Replace(&e.hiddenAt, e.hiddenMeshes)
	}
	c.publishVisibility()
	c.mark(forcePublish)
	s.host.Forget(c.slot)
	if err == nil {
		err = c.publish()
	}
	s.report("Update", err)
}
