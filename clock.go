package sinew

import (
	"math"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/pack"
)

// A mode is what a clip does at its end.
type mode uint8

const (
	loop mode = iota
	once
	pingPong
)

// A playhead is a place in a clip, as a function of the clock. A cycle is 2⁶⁴
// units, and is there and back for pingPong; see [frame.Play].
type playhead struct {
	offset, rate uint64
	until        uint64 // When a clip that plays once reaches its end.
	speed        float32
	mode         mode
}

// cycle returns the place at a clock.
func (p *playhead) cycle(clock uint64) uint64 {
	switch {
	case !p.ended(clock):
		return p.offset + p.rate*clock
	case p.speed < 0:
		return 0
	}
	return math.MaxUint64
}

func (p *playhead) ended(clock uint64) bool { return p.mode == once && clock >= p.until }

// time returns the time in a clip of this duration.
func (p *playhead) time(clock uint64, duration float64) float64 {
	share := float64(p.cycle(clock)>>32) / math.MaxUint32
	if p.mode == pingPong {
		share = 1 - math.Abs(2*share-1)
	}
	return share * duration
}

// cycleOf returns the place of a time. The very end of a loop is its last frame, not its first.
func (p *playhead) cycleOf(time, duration float64) uint64 {
	if p.mode == pingPong {
		duration *= 2
	}
	if p.mode != once && duration > 0 && (time < 0 || time > duration) {
		time -= duration * math.Floor(time/duration)
	}
	return uint64(pack.Phase(time, duration)) << 32
}

// start runs the playhead from a place at a clock, at its speed, through a clip of this duration.
func (p *playhead) start(cycle, clock uint64, duration float64) {
	if p.mode == pingPong {
		duration *= 2
	}
	var step uint64
	if duration > 0 {
		// Rounding up lets a whole number of loops end at the start of the next, never just short of it.
		step = uint64(math.Ceil(min(math.Abs(float64(p.speed))/(duration*frame.TicksPerSecond), 0.25) * (1 << 64)))
	}
	left := math.MaxUint64 - cycle
	if p.rate = step; p.speed < 0 {
		p.rate, left = -step, cycle
	}
	p.offset, p.until = cycle-p.rate*clock, frame.Never
	switch {
	case p.mode != once:
	case duration == 0 || step != 0 && left < 1<<32:
		p.until = clock
	case step != 0:
		p.until = clock + min(left/step, 1<<61) + 1
	}
}
