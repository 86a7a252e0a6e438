package mix

import "github.com/sinew/sinew/internal/frame"

// Plays run on the service's clock, whatever their character's time scale. So
// they are retimed when that changes, and a back end knows nothing of it.

// longestFade, in ticks, keeps a slow character's fades from overflowing the clock.
const longestFade = 1 << 60

func (m *Mixer) timeScale() float64 {
	if m.TimeScale == 0 {
		return 1
	}
	return m.TimeScale
}

// length returns how many of the clock's seconds a clip takes at a speed of 1.
func (m *Mixer) length(clip ClipID) float64 { return m.Rig.Duration(clip) / m.timeScale() }

// Ticks returns how many of the clock's ticks some of the character's take.
func (m *Mixer) Ticks(own uint64) uint64 {
	if m.timeScale() == 1 {
		return own
	}
	return max(1, uint64(min(float64(own)/m.TimeScale+0.5, longestFade)))
}

// Seconds returns how many of the character's seconds pass in some of the clock's ticks.
func (m *Mixer) Seconds(ticks float64) float64 { return ticks * m.timeScale() / frame.TicksPerSecond }

// Retime makes the plays go on from where they are, at another clock and time scale.
func (m *Mixer) Retime(clock uint64, timeScale float64) {
	m.Retire()
	before, stretch := m.Clock, m.timeScale()/timeScale
	m.Clock, m.TimeScale, m.Changed = clock, timeScale, true
	for i := range m.Plays {
		p := &m.Plays[i]
		if p.Shown != 0 {
			p.start(p.Cycle(before), clock, m.length(p.Shown))
		}
		if p.Role != Outgoing {
			continue
		}
		fade := p.Fade(before)
		p.fadeEnd += clock - before
		if stretch != 1 {
			p.SetFade(clock, fade.stretched(stretch))
		}
	}
}

// stretched returns the fade at the same point, when it lasts some times as long.
func (f Fade) stretched(factor float64) Fade {
	factor = min(factor, longestFade/f.Duration)
	f.Left, f.Duration = max(1, f.Left*factor+0.5), max(1, f.Duration*factor)
	return f
}
