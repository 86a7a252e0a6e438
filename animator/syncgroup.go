package animator

import (
	"math"
	"slices"

	"github.com/sinew/sinew"
)

// A syncGroup is clips that play in step.
type syncGroup struct {
	tracks       []track
	phasePlayed  float64 // The phase that it has played, for as long as it has existed.
	recentEvents []recentEvent
}

// A track is a clip that is playing.
type track struct {
	stateClip      *stateClip
	position, rate float64 // In cycles, and cycles a second.
	weight         float32
	// Through a transition in step, the weight goes from the first of these to the second.
	initialWeight, targetWeight float32

	// What the service has. With sentWeight below 0, it does not have the clip.
	sentWeight             float32
	sentPosition, sentRate float64
}

// move takes a track to a position. Share is how much of the layer's root motion its group gives.
func (t *track) move(s *step, b *blend, to float64, share float32) {
	if s.rootShare > 0 {
		b.add(t.stateClip, t.position, to, t.weight*share)
	}
	t.position = to
}

// updateWeights gives the tracks the weights of the state's blend space.
func (m *machine) updateWeights(a *Animator) {
	if m.state.matcher != nil {
		return
	}
	var room [sinew.MaxBlend]share
	shares := m.state.space.weigh(room[:0], a.values, 1)
	for i := range m.tracks {
		m.tracks[i].targetWeight = 0
		for j := range shares {
			if shares[j].stateClip == m.tracks[i].stateClip {
				m.tracks[i].targetWeight += shares[j].weight
				shares[j].weight = 0
			}
		}
	}
	m.prune(a)
	for _, share := range shares {
		if share.weight > 0 {
			m.track(share.stateClip).targetWeight += share.weight
		}
	}
	for i := range m.tracks {
		m.tracks[i].weight = m.tracks[i].targetWeight
	}
	m.mix(0)
}

// track returns a clip's track, which it starts if there is none.
func (m *machine) track(p *stateClip) *track {
	for i := range m.tracks {
		if m.tracks[i].stateClip == p {
			return &m.tracks[i]
		}
	}
	added := track{stateClip: p, position: p.positionAt(m.phase), sentWeight: -1}
	if p.free && !m.atStart {
		added.position = 0
	}
	m.tracks = append(m.tracks, added)
	return &m.tracks[len(m.tracks)-1]
}

// prune drops the tracks that have no weight to come.
func (m *machine) prune(a *Animator) {
	for i := len(m.tracks) - 1; i >= 0; i-- {
		if t := &m.tracks[i]; t.targetWeight == 0 && t.initialWeight == 0 {
			t.unsend(a, m.layer)
			m.tracks = slices.Delete(m.tracks, i, i+1)
		}
	}
}

// mix sets the weights of a transition in step to what they will be some seconds on.
func (m *machine) mix(ahead float64) {
	if m.fading == 0 || !m.history.inStep {
		return
	}
	old := m.history.remaining(m.fading - ahead)
	for i := range m.tracks {
		t := &m.tracks[i]
		t.weight = old*t.initialWeight + (1-old)*t.targetWeight
	}
}

// fastestMatch is the most that matching a speed may hurry clips.
const fastestMatch = 10

// tempo returns how much faster than their own pace the state plays its clips, before any matching.
func (m *machine) tempo(a *Animator) float64 {
	tempo := m.state.speed
	if m.state.speedBy != none {
		tempo *= a.values[m.state.speedBy]
	}
	return m.easeIn(tempo, func(h *history) float64 { return h.tempo })
}

// match returns how much faster again they must play for the feet to keep up with the character.
func (m *machine) match(a *Animator) float64 {
	match := 1.0
	if m.state.matchSpeed != none {
		var ground vec2
		for i := range m.tracks {
			if t := &m.tracks[i]; !t.stateClip.free {
				ground = ground.add(t.stateClip.ground.times(float64(t.weight)))
			}
		}
		if covered := ground.length() * float64(a.stride); covered > 0 {
			match = min(math.Abs(a.values[m.state.matchSpeed])*m.length(a)/covered, fastestMatch)
		}
	}
	return m.easeIn(match, func(h *history) float64 { return h.match })
}

// easeIn takes a rate from the old state's to the new one's, through a transition in step.
func (m *machine) easeIn(rate float64, old func(*history) float64) float64 {
	if m.fading == 0 || !m.history.inStep {
		return rate
	}
	return rate + float64(m.history.remaining(m.fading))*(old(m.history)-rate)
}

// length returns the seconds that a unit of phase takes at the clips' own pace.
func (m *machine) length(a *Animator) float64 {
	if m.state.matcher != nil {
		return 1
	}
	if len(m.tracks) == 0 { // Before the first update, or in an empty state.
		var length float64
		var room [sinew.MaxBlend]share
		for _, share := range m.state.space.weigh(room[:0], a.values, 1) {
			length += float64(share.weight) * share.stateClip.length / share.stateClip.strides
		}
		if length == 0 {
			return 1
		}
		return length
	}
	return m.mean(func(p *stateClip) float64 { return p.length / p.strides })
}

// mean weighs a length over the tracks that are in step, or if none is, over the others.
func (v *syncGroup) mean(length func(*stateClip) float64) float64 {
	var sum, weight, freeSum, freeWeight float64
	for i := range v.tracks {
		if t, w := &v.tracks[i], float64(v.tracks[i].weight); t.stateClip.free {
			freeSum, freeWeight = freeSum+w*t.stateClip.length, freeWeight+w
		} else {
			sum, weight = sum+w*length(t.stateClip), weight+w
		}
	}
	switch {
	case weight > 0:
		return sum / weight
	case freeWeight > 0:
		return freeSum / freeWeight
	}
	return 1
}

// fastest is the highest rate, in cycles a second.
const fastest = 1e6

// updateRates sets the rate of each track, and returns that of the phase. Each step of a
// blend takes the mean of its clips' times for it, so a clip alone plays as it was made.
func (m *machine) updateRates(a *Animator) float64 {
	if m.state.matcher != nil {
		return m.matchedRates(a)
	}
	tempo := a.speed * m.tempo(a)
	if tempo < 0 && m.state.shot != nil { // Its sections lead only forwards.
		tempo = 0
	}
	step := stepAt(m.phase, tempo)
	length := m.mean(func(p *stateClip) float64 { return p.length * p.slope(step) })
	rate := clamp(tempo*m.match(a)/length, -fastest, fastest)
	for i := range m.tracks {
		if t := &m.tracks[i]; t.stateClip.free {
			t.rate = clamp(tempo/t.stateClip.length, -fastest, fastest)
		} else {
			t.rate = rate * t.stateClip.slope(step)
		}
	}
	return rate
}
