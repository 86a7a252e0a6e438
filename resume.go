package sinew

import "github.com/sinew/sinew/internal/frame"

// A character at a rate above 1 is saved with its turn and the age of its pose. Restored, it holds
// that pose until it is due, and is then due in the same frames as the saved one, whatever its slot.

// every returns the Record.Every of the character while its pose moves.
func (c *character) every() uint32 { return frame.Every(c.rate, c.shift) }

// turn returns how many frames past due the character is in a frame. It must not be frozen.
func (c *character) turn(number uint32) uint8 { return uint8(frame.Turn(c.every(), c.slot, number)) }

// lastDueAt is drawnAt, but keeps to the character's rate even while its clips stand still, since its constraints may not.
func (c *character) lastDueAt(number uint32) uint64 {
	if record := c.record(); c.rate > 1 && record.Every == 0 && c.status&holding == 0 {
		return c.tables().ClockOf(number - min(number-record.Forced, uint32(c.turn(number))))
	}
	return c.drawnAt(number)
}

// savedClock is playsClock, but for a character whose plays still give the older pose that it shows.
func (c *character) savedClock() uint64 {
	if c.rate > 1 && c.dirty&(poseChanged|forceEvaluate|forcePublish) == 0 {
		return c.drawnAt(c.tables().Frame - 1)
	}
	return c.playsClock()
}

// holdUntilDue gives a rate, and a turn for the coming frame, to a character that has just been published as frozen.
func (c *character) holdUntilDue(rate, turn uint8) {
	c.rate, c.shift = rate, 0
	c.setTurn(c.tables().Frame, turn)
	c.extras.restoredAt = c.tables().Clock
	c.status |= holding
	c.dirty = c.dirty&^(poseChanged|forceEvaluate|forcePublish) | justRestored
}

func (c *character) setTurn(number uint32, turn uint8) {
	rate := int(c.rate)
	c.shift = uint8((int(c.shift) + int(turn) + rate - int(c.turn(number))) % rate)
}

// skipsTurn reports whether the coming frame, at a clock, only shows what was restored, and so does not count.
func (c *character) skipsTurn(clock uint64) bool {
	return c.dirty&(justRestored|forceEvaluate|forcePublish) == justRestored && clock == c.extras.restoredAt
}
