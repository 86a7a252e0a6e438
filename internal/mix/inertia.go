package mix

import "github.com/sinew/sinew/internal/frame"

// InertiaLayer lies above all of a rig's. Its one play has no clip, and fades out
// for as long as an inertialization runs. The caller keeps the offsets that it stands for.
const InertiaLayer = 32

// AnyLayer stands for several layers that have been inertialized together.
const AnyLayer = 255

// Inertia returns the play of the inertialization that is running, or nil. Its Instance is the layer that it is for.
func (m *Mixer) Inertia() *Play {
	if last := len(m.Plays) - 1; last >= 0 && m.Plays[last].Layer == InertiaLayer && !m.Plays[last].Finished(m.Clock) {
		return &m.Plays[last]
	}
	return nil
}

// NewInertia returns the play of an inertialization of a layer.
func NewInertia(layer uint8, clock uint64, fade Fade) Play {
	p := Play{Layer: InertiaLayer, Instance: layer}
	p.SetFade(clock, Fade{Left: fade.Left, Duration: fade.Duration, Share: 1})
	return p
}

// Inertialize starts an inertialization of a layer, which lasts some of the character's ticks. It takes over from any that is running.
func (m *Mixer) Inertialize(layer uint8, ticks uint64) {
	if running := m.Inertia(); running != nil && running.Instance != layer {
		layer = AnyLayer
	}
	m.EndInertia()
	m.Insert(NewInertia(layer, m.Clock, NewFade(float64(m.Ticks(ticks)), 1, false)))
}

// EndInertia drops the inertialization, if there is one.
func (m *Mixer) EndInertia() { m.drop(func(p *Play) bool { return p.Layer == InertiaLayer }) }

// cut ends the inertialization of a layer that is about to be cut, so that the new clip shows as it is.
func (m *Mixer) cut(layer uint8) {
	if running := m.Inertia(); running != nil && running.Instance == layer && m.Count(layer, Current) > 0 {
		m.EndInertia()
	}
}

// encodeInertia appends the play of an inertialization, with no offsets, and returns when it ends.
func (p *Play) encodeInertia(plays []frame.Play, clock uint64) (_ []frame.Play, end uint64) {
	if p.Finished(clock) {
		return plays, frame.Never
	}
	out := frame.Play{FadeEnd: p.fadeEnd, FadePerTick: p.fadePerTick, Share: 1, Flags: frame.StartsLayer | frame.Inertial}
	return append(plays, out), p.fadeEnd
}
