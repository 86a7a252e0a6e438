package preview

import (
	"fmt"
	"math"
	"time"
)

const (
	// firstAllowed is the most characters that a crowd starts with in a window.
	firstAllowed = 24
	// shortFrame is the longest after which crowds are doubled. Drivers give up at about 2 s.
	shortFrame = 150 * time.Millisecond
	// trialFrames must all be long for crowds to stop growing, since the first spawns and may compile.
	trialFrames = 3
)

// GrowCrowds makes every crowd start small, and double only while [Crowds.NoteFrame] finds
// frames short, so that none can trip a driver's timeout. Exported pictures have them all.
func (c *Crowds) GrowCrowds() { c.paced = true }

// mostOf returns how many characters a group may have now.
func (c *Crowds) mostOf(g *group) int {
	if c.paced && !c.Whole {
		return g.allowed
	}
	return math.MaxInt
}

func (c *Crowds) grows(g *group) bool { return len(g.Characters) < g.wanted && !g.full }

// Growing reports whether a crowd has fewer characters than it is to have.
func (c *Crowds) Growing() bool {
	for _, g := range c.groups {
		if c.grows(g) {
			return true
		}
	}
	return false
}

// NoteFrame takes the time of a frame in which crowds were growing.
func (c *Crowds) NoteFrame(took time.Duration) {
	c.Stale = true // Even when paused, the next frame must be a whole one.
	c.frames++
	for _, g := range c.groups {
		switch {
		case !c.grows(g) || len(g.Characters) < g.allowed:
		case took <= shortFrame:
			g.allowed *= 2
		case c.frames >= trialFrames:
			g.full = true
		}
	}
	if took > shortFrame && !c.Growing() {
		c.Tell(fmt.Sprintf("A frame takes %d ms, so the window shows %d of %d characters. Exported pictures have them all.",
			took.Milliseconds(), c.Population(), c.wantedPopulation()))
	}
}

func (c *Crowds) wantedPopulation() int {
	count := len(c.takes.Active())
	for _, g := range c.groups {
		count += g.wanted
	}
	return count
}
