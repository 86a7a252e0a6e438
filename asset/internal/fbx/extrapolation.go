package fbx

import (
	"math"

	"github.com/sinew/sinew/asset/internal/fbx/record"
)

// An extrapolation says what a curve does beyond its first or its last key.
type extrapolation struct {
	kind   byte
	cycles float64 // How many times the keys repeat. It may be infinite.
}

// The kinds. The file gives each but the first as this letter.
const (
	hold           = 0
	repeat         = 'R'
	repeatRelative = 'A' // Each cycle starts where the last one ended.
	mirror         = 'M'
	keepSlope      = 'K'
)

func readExtrapolation(source record.Record) extrapolation {
	e := extrapolation{kind: byte(source.Child("Type").Int()), cycles: math.Inf(1)}
	if count := source.Child("Repetition"); count.Exists() && count.Int() >= 0 {
		e.cycles = float64(count.Int())
	}
	if e.kind != keepSlope && (e.cycles == 0 || e.kind != repeat && e.kind != repeatRelative && e.kind != mirror) {
		return extrapolation{}
	}
	return e
}

// extended is the curve with its extrapolations.
func (c *curve) extended(at instant) float64 {
	last := len(c.times) - 1
	start, span := c.times[0], c.times[last]-c.times[0]
	// Where two cycles meet, the time belongs to the later one, unless the side says otherwise.
	nudge := c.slack
	if at.side == justBefore {
		nudge = -c.slack
	}
	cycle, e := math.Floor((at.time+nudge-start)/span), c.after
	if cycle < 0 {
		e = c.before
	}
	switch {
	case span <= c.slack || cycle == 0 || e.kind == hold:
		return c.within(at)
	case e.kind == keepSlope && cycle < 0:
		return float64(c.values[0]) + (at.time-start)*c.edgeSlope(0, justAfter)
	case e.kind == keepSlope:
		return float64(c.values[last]) + (at.time-start-span)*c.edgeSlope(last-1, justBefore)
	}
	cycle = max(-e.cycles, min(cycle, e.cycles))
	at.time -= cycle * span
	switch {
	case e.kind == repeatRelative:
		return c.within(at) + cycle*(float64(c.values[last])-float64(c.values[0]))
	case e.kind == mirror && math.Mod(cycle, 2) != 0:
		at = instant{2*start + span - at.time, -at.side}
	}
	return c.within(at)
}

// edgeSlope returns the slope of a key's segment just after its start, or just before its end.
func (c *curve) edgeSlope(key, side int) float64 {
	switch flags := c.flags(key); {
	case flags&flagConstant != 0:
		return 0
	case flags&flagCubic == 0:
		slope, _ := c.chord(key, key+1)
		return slope
	case side == justBefore:
		return c.slope(key+1, side)
	}
	return c.slope(key, side)
}
