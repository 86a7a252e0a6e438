package mix

import (
	"math"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/pack"
)

// A Mode is what a clip does at its end.
type Mode uint8

// The modes.
const (
	Loop Mode = iota
	Once
	PingPong
)

// A playhead is a play's place in its clip, as a function of the clock. A cycle is 2⁶⁴
// units, and is there and back for PingPong; see [frame.Play].
type playhead struct {
	offset, rate uint64
	end          uint64 // The clock at which a clip that plays once reaches its end.
}

// Cycle returns the place at a clock.
func (p *Play) Cycle(clock uint64) uint64 {
	switch {
	case !p.Ended(clock):
		return p.offset + p.rate*clock
	case p.Speed < 0:
		return 0
	}
	return math.MaxUint64
}

// Ended reports whether the clip has played once, and holds its end.
func (p *Play) Ended(clock uint64) bool { return p.Mode == Once && clock >= p.end }

// Time returns the time in a clip of this duration.
func (p *Play) Time(clock uint64, duration float64) float64 {
	share := float64(p.Cycle(clock)>>32) / math.MaxUint32
	if p.Mode == PingPong {
		share = 1 - math.Abs(2*share-1)
	}
	return share * duration
}

// period returns the seconds in a cycle.
func (p *Play) period(duration float64) float64 {
	if p.Mode == PingPong {
		return 2 * duration
	}
	return duration
}

// cycleOf returns the place of a time. The very end of a loop is its last frame, not its first.
func (p *Play) cycleOf(time, duration float64) uint64 {
	period := p.period(duration)
	if p.Mode != Once && period > 0 && (time < 0 || time > period) {
		time -= period * math.Floor(time/period)
	}
	return uint64(pack.Phase(time, period)) << 32
}

// start runs the playhead from a place at a clock, at its speed, through a clip of this duration.
func (p *Play) start(cycle, clock uint64, duration float64) {
	var step uint64
	if duration > 0 {
		// Rounding up lets a whole number of loops end at the start of the next, never just short of it.
		step = uint64(math.Ceil(min(math.Abs(float64(p.Speed))/(p.period(duration)*frame.TicksPerSecond), 0.25) * (1 << 64)))
	}
	left := math.MaxUint64 - cycle
	p.rate = step
	if p.Speed < 0 {
		p.rate, left = -step, cycle
	}
	p.offset, p.end = cycle-p.rate*clock, frame.Never
	switch {
	case p.Mode != Once:
	case duration == 0 || step != 0 && left < 1<<32:
		p.end = clock
	case step != 0:
		p.end = clock + min(left/step, 1<<61) + 1
	}
}

// Continue runs the playhead on from a place in a clip that lasted oldDuration.
// If the clip's length has changed, it keeps the time in seconds.
func (p *Play) Continue(cycle, clock uint64, oldDuration, duration float64) {
	if duration != oldDuration {
		cycle = p.cycleOf(float64(cycle)/(1<<64)*p.period(oldDuration), duration)
	}
	p.start(cycle, clock, duration)
}

func (p *Play) pause(clock uint64) {
	p.playhead, p.Speed = playhead{offset: p.Cycle(clock), end: frame.Never}, 0
}
