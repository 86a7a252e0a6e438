// Package schedule knows when characters need the host's attention and when
// their records are due, so that a frame costs what changed and no more.
package schedule

import (
	"math"

	"github.com/sinew/sinew/internal/frame"
)

// MaxRate is the most frames between two evaluations of a character that is not frozen.
const MaxRate = math.MaxUint8

// A Schedule is empty as its zero value.
type Schedule struct {
	timers  timers
	expired []Timer
	byRate  [][]int // For each rate, how many records there are by their turn in frame 0.
}

// Wake sets a timer for a slot.
func (s *Schedule) Wake(slot uint32, clock uint64) { s.timers.add(Timer{clock, slot}) }

// Expire removes the timers that have run out by a frame's clock. The result holds until the next call.
func (s *Schedule) Expire(clock uint64) []Timer {
	s.expired = s.timers.expire(s.expired[:0], clock)
	return s.expired
}

// ChangeRate moves the record in a slot from one Record.Every to another.
func (s *Schedule) ChangeRate(slot, from, to uint32) {
	s.count(slot, from, -1)
	s.count(slot, to, 1)
}

func (s *Schedule) count(slot, every uint32, change int) {
	if every == 0 {
		return
	}
	rate := frame.Rate(every)
	for len(s.byRate) <= int(rate) {
		s.byRate = append(s.byRate, nil)
	}
	if s.byRate[rate] == nil {
		s.byRate[rate] = make([]int, rate)
	}
	s.byRate[rate][frame.Turn(every, slot, 0)] += change
}

// Due returns how many records their rates make due in a frame.
func (s *Schedule) Due(number uint32) (count int) {
	for every, counts := range s.byRate {
		if counts != nil {
			count += counts[(every-int(number%uint32(every)))%every]
		}
	}
	return count
}
