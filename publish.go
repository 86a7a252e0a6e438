package sinew

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
)

// A state is what the next Update owes a character.
type state uint16

const (
	changed     state = 1 << iota // Its pose differs from its record's, which follows when it is due.
	redraw                        // It is evaluated, due or not.
	retake                        // Its record follows, even if it is frozen.
	unseen                        // It has no output yet.
	newborn                       // It has never been drawn.
	listed                        // It is in schedule.touched.
	waiting                       // It is in library.waiting.
	frozenEarly                   // It was frozen before its clips arrived.
	outdated                      // It is frozen, and has been changed since.
)

// A schedule knows which characters need the host's attention, so that a frame costs what changed and no more.
type schedule struct {
	touched []uint32
	timers  timers
	cadence [][]int // For each Record.Every, how many records there are by slot modulo that.
	forced  int     // The records that this frame evaluates out of turn.
	clocks  [maxRate + 1]uint64
}

// Frozen is the rate of a character that holds its pose.
const Frozen = 0

const maxRate = math.MaxUint8

// SetRate evaluates the character only every so many frames, up to 255, which
// suits those far away. Characters of one rate are spread evenly over the
// frames, and changes to a pose show when it is next due. The default is 1.
//
// [Frozen] holds the pose of this moment until another rate is set. Clocks run on regardless.
func (h Character) SetRate(every int) {
	switch c := h.find("SetRate"); {
	case c == nil:
	case every < 0 || every > maxRate:
		h.service.report("SetRate", fmt.Errorf("the rate is %d, but must be from 0 to %d", every, maxRate))
	case every != int(c.rate):
		if c.rate = uint8(every); every == Frozen {
			c.extra().frozenAt, c.wake = h.service.tables.Clock, 0
		}
		c.state &^= frozenEarly | outdated
		c.touch(retake)
	}
}

func (c *character) touch(owed state) {
	if c.state&listed == 0 {
		touched := &c.rig.service.schedule.touched
		*touched = append(*touched, c.slot)
	}
	c.state |= owed | listed
}

func (s *Service) publishChanges() {
	t, schedule := s.tables, &s.schedule
	schedule.clocks[t.Frame%(maxRate+1)] = t.Clock
	for len(schedule.timers) > 0 && schedule.timers[0].clock <= t.Clock {
		if due := schedule.timers.pop(); int(due.slot) < len(s.characters) && s.characters[due.slot].wake == due.clock {
			s.characters[due.slot].wake = 0
			s.characters[due.slot].touch(changed)
		}
	}
	later := schedule.touched[:0]
	for _, slot := range schedule.touched {
		if int(slot) >= len(s.characters) || s.characters[slot].state&listed == 0 {
			continue // It was removed.
		}
		c := &s.characters[slot]
		follows := c.follows(t.Frame)
		if !follows && c.rate != Frozen {
			later = append(later, slot)
			continue
		}
		if !s.catchUp(c, follows) {
			later = append(later, slot)
		}
	}
	schedule.touched = later
	t.Evaluated = schedule.forced
	for every, counts := range schedule.cadence {
		if counts != nil {
			t.Evaluated += counts[(every-int(t.Frame%uint32(every)))%every]
		}
	}
}

// catchUp pays what a character is owed, and reports false if a heap had no room, so that it is tried again.
func (s *Service) catchUp(c *character, follows bool) bool {
	var err error
	switch {
	case follows:
		if err = c.publish(); c.rate == Frozen && c.state&waiting != 0 {
			c.state |= frozenEarly
		}
	case c.state&changed != 0:
		c.state |= outdated
	}
	if follows || c.state&redraw != 0 {
		s.force(c.slot)
	}
	if c.state &= waiting | frozenEarly | outdated; err != nil {
		c.state |= listed | retake
	}
	s.report("Update", err)
	return err == nil
}

// follows reports whether the character's record catches up with it in a frame.
func (c *character) follows(frame uint32) bool {
	if c.rate == Frozen {
		return c.state&retake != 0
	}
	return c.rate == 1 || c.state&(redraw|retake) != 0 || (frame+c.slot)%uint32(c.rate) == 0
}

// force makes a record due in this frame. One that is already stays unchanged, and so is not uploaded.
func (s *Service) force(slot uint32) {
	t := s.tables
	if record := &t.Records.Data[slot]; !record.Due(slot, t.Frame) {
		t.Records.EditOne(slot).Forced = t.Frame
		s.schedule.forced++
	}
}

// poseClock returns the clock that the character's pose is for.
func (c *character) poseClock() uint64 {
	if c.rate == Frozen {
		return c.extras.frozenAt
	}
	return c.rig.service.tables.Clock
}

// publish brings the character's record up to date. If a heap is full, it leaves that part as it was.
func (c *character) publish() error {
	s := c.rig.service
	t, clock := s.tables, c.poseClock()
	c.retire(clock)
	plays, next := c.encode(s.encoded[:0], clock)
	s.encoded = plays
	record := t.Records.Data[c.slot]
	s.library.pin(t, plays, 1)
	s.library.pin(t, t.Plays.Data[record.Plays:][:record.PlayCount], -1)
	var every uint32
	for i := range plays {
		if c.rate == Frozen {
			plays[i].Freeze(clock)
		} else if plays[i].Rate != 0 || plays[i].FadePerTick != 0 {
			every = uint32(c.rate)
		}
	}
	if err := t.Plays.Replace(&c.published, plays); err != nil {
		s.library.pin(t, plays, -1)
		s.library.pin(t, t.Plays.Data[record.Plays:][:record.PlayCount], 1)
		return err
	}
	record.Plays, record.PlayCount = c.published.At, uint32(len(plays))
	if every != record.Every {
		s.schedule.count(c.slot, record.Every, -1)
		s.schedule.count(c.slot, every, 1)
		record.Every = every
	}
	var err error
	if c.extras != nil {
		err = c.publishExtras(&record)
	}
	if record != t.Records.Data[c.slot] {
		*c.record() = record
	}
	if next != frame.Never && c.rate != Frozen && (c.wake == 0 || next < c.wake) {
		c.wake = next
		s.schedule.timers.push(timer{next, c.slot})
	}
	return err
}

func (c *character) publishExtras(record *frame.Record) error {
	e, bones := c.extras, &c.rig.service.tables.Bones
	for i := range e.layers {
		swap(&e.layers[i].shownMask, e.layers[i].mask)
	}
	swap(&e.shownShape, e.shape)
	record.Shape = e.shape.address()
	if err := bones.Replace(&e.overridesAt, frame.Cast[mgl32.Vec4](e.overrides)); err != nil {
		return err
	}
	record.Overrides, record.OverrideCount = e.overridesAt.At, uint32(len(e.overrides))
	if err := bones.Replace(&e.givenAt, e.given); err != nil {
		return err
	}
	record.Given = e.givenAt.At
	return nil
}

func (s *schedule) count(slot, every uint32, change int) {
	if every == 0 {
		return
	}
	for len(s.cadence) <= int(every) {
		s.cadence = append(s.cadence, nil)
	}
	if s.cadence[every] == nil {
		s.cadence[every] = make([]int, every)
	}
	s.cadence[every][slot%every] += change
}

// drawnAt returns the clock at which a record was evaluated, in the last frame up to the given one.
func (s *Service) drawnAt(slot, last uint32) uint64 {
	record := &s.tables.Records.Data[slot]
	var age uint32
	if record.Every > 1 {
		age = min(last-record.Forced, (last+slot)%record.Every)
	}
	return s.schedule.clocks[(last-age)%(maxRate+1)]
}
