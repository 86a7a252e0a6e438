package animator

import "math"

// The timing of a damped or buffered parameter is three numbers among the animator's values.
const (
	timingTarget   = iota // A damped one's: the value that was set,
	timingValue           // where it was at the start of the update,
	timingVelocity        // and how fast it was moving then.
	timingSize

	timingLeft = 0 // The seconds left of a trigger's buffer, at the start of the update.
)

func (a *Animator) timing(p *parameter) []float64 { return a.values[p.timing:][:timingSize] }

func (a *Animator) startTimings() {
	for _, i := range a.graph.timed {
		p := &a.graph.parameters[i]
		a.values = append(a.values, p.initial, p.initial, 0)
		a.setTimed(i, p.initial)
	}
}

func (a *Animator) setTimed(index int, value float64) {
	p := &a.graph.parameters[index]
	timing := a.timing(p)
	switch {
	case p.buffer > 0:
		timing[timingLeft], a.buffering = p.buffer, true
		a.pace.Wake()
		a.values[index], a.changed = value, a.changed || value != a.values[index]
	case timing[timingTarget] != value:
		timing[timingTarget], a.easing = value, true
		a.pace.Steer()
	}
}

// snap brings a damped parameter to rest at a value.
func (a *Animator) snap(index int, value float64) {
	timing := a.timing(&a.graph.parameters[index])
	timing[timingTarget], timing[timingValue], timing[timingVelocity] = value, value, 0
	a.values[index], a.changed = value, a.changed || value != a.values[index]
}

// hasExpired reports whether a trigger's buffer ran out earlier in the step.
func (s *step) hasExpired(p *parameter) bool {
	return p.buffer > 0 && s.timing(p)[timingLeft]+instant < s.elapsed
}

// ease sets the damped parameters to what they are some seconds into the update.
func (a *Animator) ease(seconds float64) {
	for _, i := range a.graph.timed {
		if p := &a.graph.parameters[i]; p.damping > 0 {
			a.values[i], _ = p.eased(a.timing(p), seconds)
		}
	}
	a.changed = true
}

// eased solves a critically damped spring exactly, so that the frame rate makes no difference.
func (p *parameter) eased(timing []float64, seconds float64) (value, velocity float64) {
	const halfWay = 1.6783469900166608 // The x at which (1 + x) / e^x is a half.
	offset, velocity := timing[timingValue]-timing[timingTarget], timing[timingVelocity]
	if seconds == 0 || offset == 0 && velocity == 0 {
		return timing[timingValue], velocity
	}
	stiffness := halfWay / max(p.damping, instant)
	slope, decay := velocity+stiffness*offset, math.Exp(-stiffness*seconds)
	value = timing[timingTarget] + (offset+slope*seconds)*decay
	return clamp(value, -largest, largest), (velocity - stiffness*slope*seconds) * decay
}

// finishTimings moves every timing on to the end of the update.
func (a *Animator) finishTimings(dt float64) {
	const settled = 1e-5 // Of the target, or of 1 if that is more.
	a.easing, a.buffering = false, false
	for _, i := range a.graph.timed {
		p := &a.graph.parameters[i]
		timing := a.timing(p)
		switch {
		case p.damping > 0:
			value, velocity := p.eased(timing, dt)
			a.values[i], timing[timingValue], timing[timingVelocity] = value, value, velocity
			if target := timing[timingTarget]; math.Abs(value-target)+math.Abs(velocity)*p.damping <= settled*max(1, math.Abs(target)) {
				a.snap(i, target)
			} else {
				a.easing = true
			}
		case a.values[i] == 0:
		case timing[timingLeft]+instant < dt:
			a.values[i], a.changed = 0, true
		default:
			timing[timingLeft], a.buffering = max(0, timing[timingLeft]-dt), true
		}
	}
}
