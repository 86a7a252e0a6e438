package session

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

// GrowCrowds makes every crowd start small, and double only while [Session.Pace] finds
// frames short, so that none can trip a driver's timeout. Exported pictures have them all.
func (s *Session) GrowCrowds() { s.crowds.paced = true }

// mostOf returns how many characters a group may have now.
func (s *Session) mostOf(g *group) int {
	if s.crowds.paced && s.export == nil {
		return g.allowed
	}
	return math.MaxInt
}

func (s *Session) grows(g *group) bool { return len(g.Characters) < g.wanted && !g.full }

func (s *Session) growing() bool {
	for _, g := range s.crowds.groups {
		if s.grows(g) {
			return true
		}
	}
	return false
}

// Pace is called when a frame has been presented, with the time at which it began. While a crowd grows it waits for the GPU.
func (s *Session) Pace(began time.Time) {
	if s.growing() {
		s.GPU.Wait()
		s.noteFrame(time.Since(began))
	}
}

func (s *Session) noteFrame(took time.Duration) {
	s.stale = true // Even when paused, the next frame must be a whole one.
	s.crowds.frames++
	for _, g := range s.crowds.groups {
		switch {
		case !s.grows(g) || len(g.Characters) < g.allowed:
		case took <= shortFrame:
			g.allowed *= 2
		case s.crowds.frames >= trialFrames:
			g.full = true
		}
	}
	if took > shortFrame && !s.growing() {
		s.Notice = Notice{Text: fmt.Sprintf("A frame takes %d ms, so the window shows %d of %d characters. Exported pictures have them all.",
			took.Milliseconds(), s.Population(), s.wantedPopulation())}
	}
}

func (s *Session) wantedPopulation() int {
	count := len(s.activeTakes())
	for _, g := range s.crowds.groups {
		count += g.wanted
	}
	return count
}
