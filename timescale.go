package sinew

import (
	"fmt"

	"github.com/sinew/sinew/internal/mix"
)

// The limits of a time scale. One below the least stops the character.
const (
	leastTimeScale = 1e-6
	mostTimeScale  = 1000
)

// A timing is how a character's time follows the service's. The zero value keeps up with it.
type timing struct {
	scale     float64 // The last time scale that was not 0; see mix.Mixer.
	stoppedAt uint64  // The clock that its plays stand at, or 0 while they run.
}

// SetTimeScale sets how fast time passes for the character and its prop's model, from
// 0 to 1000. The default is 1. It scales clips, fades and inertialization alike, and so
// do the character's animator and constraints, so 0 is a hit-stop in which nothing slides.
//
// Times and speeds that are given to the character, or that it reports, are in
// its own time. Only [Character.Velocities] are in the service's, as physics is.
func (h Character) SetTimeScale(scale float64) {
	c := h.find("SetTimeScale")
	if c == nil {
		return
	}
	if err := checkTimeScale(scale); err != nil {
		h.service.report("SetTimeScale", err)
		return
	}
	c.setTimeScale(scale, c.tables().Clock)
}

func checkTimeScale(scale float64) error {
	if !(scale >= 0 && scale <= mostTimeScale) {
		return fmt.Errorf("the time scale is %v, but must be from 0 to %v; to play a clip backwards, use Speed", scale, mostTimeScale)
	}
	return nil
}

// setTimeScale changes the time scale as of a clock.
func (c *character) setTimeScale(scale float64, clock uint64) {
	if scale < leastTimeScale {
		scale = 0
	}
	if scale == c.timeScale() {
		return
	}
	c.pace.Wake()
	e, m := c.extra(), c.mixerAt(clock)
	if scale == 0 {
		e.timing.stoppedAt, m.Changed = clock, true
	} else {
		m.Retime(clock, scale)
		e.timing = timing{scale: scale}
	}
	c.keep(&m)
	c.passTimeScaleOn()
}

// passTimeScaleOn gives the prop's model the character's time scale.
func (c *character) passTimeScaleOn() {
	if model := c.extras.propModel.lookUp(); model != nil {
		model.setTimeScale(c.timeScale(), c.tables().Clock)
	}
}

// TimeScale returns what [Character.SetTimeScale] has set.
func (h Character) TimeScale() float64 {
	if c := h.find("TimeScale"); c != nil {
		return c.timeScale()
	}
	return 1
}

func (c *character) timeScale() float64 {
	switch {
	case c.extras == nil || c.extras.timing == (timing{}):
		return 1
	case c.stopped():
		return 0
	}
	return c.extras.timing.scale
}

func (c *character) stopped() bool { return c.extras != nil && c.extras.timing.stoppedAt != 0 }

// mixer returns a mixer of the character's plays, at the service's clock. Pass it to keep after a change.
func (c *character) mixer() mix.Mixer { return c.mixerAt(c.tables().Clock) }

// mixerAt is mixer at another clock. While the character is stopped, every clock gives the one that it stands at.
func (c *character) mixerAt(clock uint64) (m mix.Mixer) {
	c.setUpMixer(&m, clock)
	return m
}

// setUpMixer is mixerAt for the calls of every frame. Copying a whole struct just after writing its parts stalls the processor.
func (c *character) setUpMixer(m *mix.Mixer, clock uint64) {
	m.Plays, m.Rig, m.Clock = c.plays, (*mixRig)(c.rig), clock
	if e := c.extras; e != nil {
		m.TimeScale = e.timing.scale
		if e.timing.stoppedAt != 0 {
			m.Clock = e.timing.stoppedAt
		}
	}
}
