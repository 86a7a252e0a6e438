package animator

import (
	"fmt"
	"math"

	"github.com/sinew/sinew"
)

// A shot is what a state has that the game plays over the state machine. While it shows, it
// is the machine's state, and a second machine, the base, takes the transitions unseen.
type shot struct {
	fadeIn, fadeOut float64
	fadeKind
	sections []section // One with no name, if it was given none.
}

// A section is a part of a shot's cycle.
type section struct {
	name       string
	start, end float64
	next       int // None ends the shot.
}

// section returns the index of a section, or none for [Exit].
func (s *shot) section(name string) (int, error) {
	if name == Exit {
		return none, nil
	}
	return find("section", name, s.sections, func(s section) string { return s.name })
}

func (s *shot) sectionName(index int) string {
	if index == none {
		return Exit
	}
	return s.sections[index].name
}

// PlayShot plays one of a layer's shots from its start, over whatever the layer shows. The
// layer goes on taking its transitions meanwhile, and the shot returns to the state that it is
// then in. Like the other calls on shots, it takes effect at the start of the next update.
func (a *Animator) PlayShot(layer sinew.Layer, shot string) {
	a.requestSection("PlayShot", layer, shot, "", false)
}

// PlaySection is like [Animator.PlayShot], from the start of a section.
func (a *Animator) PlaySection(layer sinew.Layer, shot, section string) {
	a.requestSection("PlaySection", layer, shot, section, false)
}

// QueueSection chooses the section that follows the one now playing, this once, or with [Exit] that
// none does. So a combo goes on, or a loop is left. It does nothing unless the shot is playing.
func (a *Animator) QueueSection(layer sinew.Layer, shot, section string) {
	a.requestSection("QueueSection", layer, shot, section, true)
}

// StopShot fades a layer's shot out over some seconds, if one is playing.
func (a *Animator) StopShot(layer sinew.Layer, fade float64) {
	err := checkFade(fade)
	if m := a.machine("StopShot", layer); m != nil && err == nil {
		a.request(m, request{kind: stopShotRequest, seconds: fade})
	}
	a.report("StopShot", err)
}

func (a *Animator) requestSection(call string, layer sinew.Layer, shot, section string, queue bool) {
	if m := a.machine(call, layer); m != nil {
		r, err := m.layer.sectionRequest(shot, section, queue)
		if err == nil {
			a.request(m, r)
		}
		a.report(call, err)
	}
}

// sectionRequest returns the request to play a section or to queue it. No name means the first.
func (l *layer) sectionRequest(shot, section string, queue bool) (r request, err error) {
	r.kind = playShotRequest
	if queue {
		r.kind = queueSectionRequest
	}
	r.state, err = findState("shot", shot, l.shots)
	if err == nil && section != "" {
		r.section, err = r.state.shot.section(section)
	}
	if err == nil && r.section == none && !queue {
		err = fmt.Errorf("%q is no section to start from", Exit)
	}
	return r, err
}

// base returns the machine that takes the layer's transitions.
func (m *machine) base() *machine {
	if m.state.shot != nil {
		return m.history.base
	}
	return m
}

func (h *history) editBase() *machine {
	if h.base == nil {
		h.base = &machine{history: &history{}}
	}
	return h.base
}

// takePlace puts a machine where another is, with no transition under way and nothing sent to the service.
func (m *machine) takePlace(of *machine) {
	m.state, m.phase, m.progress, m.checked, m.atStart = of.state, of.phase, of.progress, of.checked, of.atStart
	m.tracks, m.phasePlayed, m.recentEvents = m.tracks[:0], of.phasePlayed, m.recentEvents[:0]
	for _, t := range of.tracks {
		if t.targetWeight > 0 {
			t.weight, t.initialWeight, t.sentWeight = t.targetWeight, 0, -1
			m.tracks = append(m.tracks, t)
		}
	}
}

func (m *machine) playShot(s *step, played *state, section int) {
	h := m.history
	if m.state.shot != nil {
		s.announce(m.layer, m.state, nil)
	} else {
		base := h.editBase()
		base.takePlace(m)
		base.layer, base.fading, base.history.fades = m.layer, 0, base.history.fades[:0]
	}
	s.announce(m.layer, nil, played)
	shot := played.shot
	m.change(s, &transition{route: route{to: played}, duration: shot.fadeIn, fadeKind: shot.fadeKind, offset: shot.sections[section].start})
	h.section, h.next = section, shot.sections[section].next
}

// endShot fades back to the base.
func (m *machine) endShot(s *step, fade float64) {
	h, kind := m.history, m.state.shot.fadeKind
	s.announce(m.layer, m.state, nil)
	m.release(s, &transition{duration: fade, fadeKind: kind})
	h.duration, h.eased, h.source, h.interruption, h.inStep = fade, kind.eased, m.state, ByTarget, false
	m.takePlace(h.base)
	m.fading = fade
	m.updateWeights(s.Animator)
}

// unseen returns a step for the base, which fires no clip's events and gives no travel.
func (s *step) unseen(dt float64) step {
	return step{Animator: s.Animator, dt: dt, elapsed: s.elapsed, isUnseen: true}
}

// playBase moves the base on by a slice.
func (m *machine) playBase(s *step, seconds float64) {
	base, calls, first := m.history.base, len(s.calls), len(s.events)
	unseen := s.unseen(s.elapsed + seconds)
	base.updateWeights(s.Animator)
	base.playSlices(&unseen)
	s.calls = s.calls[:calls]
	for i := first; i < len(s.events); i++ {
		s.events[i].Age = max(0, s.events[i].Age+s.dt-unseen.dt)
	}
}

// applyUnderShot carries out a call of Enter, Seek or AdvanceTo on the base.
func (m *machine) applyUnderShot(s *step, r request) {
	calls, unseen := len(s.calls), s.unseen(s.dt)
	m.history.base.apply(&unseen, r)
	s.calls = s.calls[:calls]
	if r.kind == enterRequest {
		m.endShot(s, r.seconds)
	}
}

// sectionStop returns the phase at which the section is over, at some rate of play.
func (m *machine) sectionStop(rate float64) float64 {
	section := &m.state.shot.sections[m.history.section]
	stop := section.end
	if stop < 1 {
		stop -= 4 * slack // An event at the very start of the next in the clip is not this section's.
	}
	if m.history.next == none {
		stop -= clamp(m.state.shot.fadeOut*rate, 0, (section.end-section.start)/2)
	}
	return stop
}

func (m *machine) untilSectionEnds(rate float64) float64 {
	if rate <= 0 {
		return math.MaxFloat64
	}
	return max(0, m.sectionStop(rate)-m.phase)
}

// followSections goes on to the next section, or ends the shot, if the time has come.
func (m *machine) followSections(s *step) {
	h, shot, rate := m.history, m.state.shot, m.updateRates(s.Animator)
	if m.phase+slack < m.sectionStop(rate) {
		return
	}
	if h.next == none {
		fade := shot.fadeOut
		if end := shot.sections[h.section].end; end < 1 && rate > 0 { // It must not run on into the next in the clip.
			fade = clamp((end-4*slack-m.phase)/rate, 0, fade)
		}
		m.endShot(s, fade)
		return
	}
	if start := shot.sections[h.next].start; h.next != h.section+1 {
		m.jump(start)
		m.progress, m.atStart = start, true
	}
	h.section, h.next = h.next, shot.sections[h.next].next
}
