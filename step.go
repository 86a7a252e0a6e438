package sinew

import "fmt"

// Step does for one character what [Service.Update] does for all, but draws nothing: its time moves
// on by dt seconds, and counts as a frame. No other character's time moves. Queries answer from the
// new pose at once, and the next Update goes on from it. After a [Character.Load], it simulates frames again.
//
// Its prop's model moves with it. Step anything else that is attached to it afterwards.
func (h Character) Step(dt float64) error {
	c := h.lookUp()
	if c == nil {
		return fmt.Errorf("sinew: Step: %w", ErrStale)
	}
	step, err := ticks("dt", dt)
	if err != nil {
		return fmt.Errorf("sinew: Step: %w", err)
	}
	c.step(step)
	return nil
}

// step leaves the service's clock where it is, and moves the character's past back instead.
func (c *character) step(ticks uint64) {
	t := c.tables()
	due, poseClock := c.publishesIn(t.Frame), c.savedClock()-ticks
	var turn uint8
	if c.rate > 1 {
		turn = c.turn(t.Frame + 1)
	}
	if due && c.rate != Frozen {
		poseClock = t.Clock
	}
	c.shiftTime(-ticks, ^uint32(0))
	switch {
	case due || c.rate > 1 && c.status&holding == 0:
		c.showAt(poseClock, turn)
	case c.rate > 1:
		c.setTurn(t.Frame, turn)
	}
	c.followNow()
	if e := c.extras; e != nil && e.motion != nil && e.motion.tracked {
		e.motion.advance(c, c.drawnAt(t.Frame-1))
	}
	c.status &^= jumped
}

// shiftTime adds to every clock and frame number that the character has. Both wrap, so they may stand for negative numbers.
func (c *character) shiftTime(ticks uint64, frames uint32) {
	for i := range c.plays {
		c.plays[i].Shift(ticks)
	}
	e := c.extras
	if e == nil {
		return
	}
	e.overrides.Shift(ticks, frames)
	e.frozenAt += ticks
	if e.statesTakenIn != 0 {
		e.statesTakenIn += frames
		if e.statesTakenIn == 0 { // That would mean never.
			e.statesTakenIn--
		}
	}
	if e.motion != nil {
		e.motion.clock += ticks
		e.motion.poseClock += ticks
	}
}

// showAt rewrites the record at once, as if the last frame had drawn it at a clock. At a rate above 1, turn is that for the coming frame.
func (c *character) showAt(poseClock uint64, turn uint8) {
	s, rate := c.rig.service, c.rate
	if rate != 1 {
		c.rate, c.extra().frozenAt = Frozen, poseClock
	}
	err := c.publish()
	s.host.Outdate(c.slot)
	c.status &^= frozenWhileWaiting | changedWhileFrozen
	c.dirty &^= poseChanged | forcePublish | justRestored
	c.mark(forceEvaluate)
	if rate > 1 {
		c.holdUntilDue(rate, turn)
		c.extras.restoredAt = 0 // Unlike a restore, this is followed by no frame that does not count.
	}
	if err != nil {
		c.mark(forcePublish)
		s.report("Update", err)
	}
}

// followNow places the character, if it is attached, and then its prop's model, by the poses that queries give.
func (c *character) followNow() {
	if parent := c.parent(); parent != nil {
		c.placeOn(parent, parent.drawnMatrices())
	}
	if c.extras != nil && c.extras.propModel.Alive() {
		c.extras.propModel.lookUp().followNow()
	}
}
