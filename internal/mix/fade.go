package mix

import (
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
)

// A Fade is clips on their way out of a layer. They hold a share of it, and the
// clips that follow take what they give up, so the total never jumps. The
// service counts its times in ticks, and an animator in seconds.
type Fade struct {
	Left, Duration float64
	Share          float32 // Of the layer, when it began.
	Eased          bool
}

// NewFade returns a fade that has just begun.
func NewFade(duration float64, share float32, eased bool) Fade {
	return Fade{Left: duration, Duration: duration, Share: share, Eased: eased}
}

// Remaining returns how much will be left of the clips' weights some time ahead, from 1 to 0.
func (f *Fade) Remaining(ahead float64) float32 {
	left := float32(max(0, min((f.Left-ahead)/f.Duration, 1)))
	if f.Eased {
		return posemath.Ease(left)
	}
	return left
}

// Held returns the share of the layer that the fade will hold some time ahead.
func (f *Fade) Held(ahead float64) float32 { return f.Share * f.Remaining(ahead) }

// Interrupt makes the fade end with a newer one, if it would outlast that.
// It then returns true, and what its clips' weights must be multiplied by.
func (f *Fade) Interrupt(duration float64, eased bool) (scale float32, shortened bool) {
	if f.Left <= duration {
		return 1, false
	}
	scale = f.Remaining(0)
	*f = NewFade(duration, f.Share*scale, eased)
	return scale, true
}

// Fade returns the fade of a play that is fading out.
func (p *Play) Fade(clock uint64) Fade {
	return Fade{Left: float64(int64(p.fadeEnd - clock)), Duration: float64(1 / p.fadePerTick), Share: p.share, Eased: p.eased}
}

// SetFade makes the play fade out.
func (p *Play) SetFade(clock uint64, f Fade) {
	p.Role, p.fadeEnd, p.fadePerTick, p.share, p.eased = Outgoing, clock+uint64(f.Left), 1/float32(f.Duration), f.Share, f.Eased
}

// Finished reports whether the play has faded out.
func (p *Play) Finished(clock uint64) bool { return p.Role == Outgoing && p.fadeEnd <= clock }

// Retire drops the plays that have faded out. Nothing that is drawn changes.
func (m *Mixer) Retire() {
	changed := m.Changed
	m.drop(func(p *Play) bool { return p.Finished(m.Clock) })
	m.Changed = changed
}

// fadeOut adds a copy of each clip that a layer shows, which fades out from the
// weight that it has now. The current plays stay, and take the layer back as the copies go.
func (m *Mixer) fadeOut(layer uint8, ticks uint64, eased bool) {
	m.Retire()
	ticks = m.Ticks(ticks)
	copies, share := make([]Play, 0, MaxBlend), float32(1)
	m.Weigh(func(p *Play, weight float32) {
		switch {
		case p.Layer != layer:
		case p.Role == Outgoing:
			fade := p.Fade(m.Clock)
			share -= fade.Held(0)
			scale, shortened := fade.Interrupt(float64(ticks), eased)
			if shortened {
				p.Weight *= scale
				p.SetFade(m.Clock, fade)
			}
		case weight > 0:
			copies = append(copies, *p)
			copies[len(copies)-1].Weight = weight
		}
	})
	m.drop(func(p *Play) bool { return p.Layer == layer && p.Role == StandIn })
	m.Changed = true
	if share <= 0 {
		return
	}
	if len(copies) == 0 {
		copies = append(copies, Play{Layer: layer}) // It holds the share for the layers below.
	}
	for _, p := range copies {
		p.SetFade(m.Clock, NewFade(float64(ticks), share, eased))
		m.Insert(p)
		share = 0 // The first holds the share of them all.
	}
}

// shortestResume is the shortest fade from a pose that was held while a clip loaded: 0.15 s.
const shortestResume = frame.TicksPerSecond * 15 / 100

// await reports whether a clip and the request's reference are resident. If not, the layer holds its pose until they are.
func (m *Mixer) await(clip ClipID, r *Request) (ready bool) {
	ready = m.Rig.Request(clip)
	if r.Reference != 0 {
		ready = m.Rig.Request(r.Reference) && ready
	}
	if !ready && !m.holds(r.Layer) {
		m.hold(r.Layer, Fade{Duration: float64(max(r.Fade, shortestResume)), Eased: r.Eased})
	}
	m.Waiting = m.Waiting || !ready
	return ready
}

// hold pauses what a layer shows. Stand-ins take the place of its current plays,
// and older fades run on into those, so no fade lasts longer for the wait.
func (m *Mixer) hold(layer uint8, resume Fade) {
	var standIns [MaxBlend]Play
	count, scale := 0, m.rescale(layer)
	for i := range m.Plays {
		p := &m.Plays[i]
		if p.Layer == layer && p.Role == Outgoing {
			p.pause(m.Clock)
		} else if p.Layer == layer && p.Weight > 0 {
			standIns[count] = *p
			standIns[count].Weight *= scale
			count++
		}
	}
	standIns[0].Layer = layer
	for _, p := range standIns[:max(count, 1)] {
		p.pause(m.Clock)
		p.SetStandIn(resume)
		m.Insert(p)
	}
}

// SetStandIn makes the play a stand-in, which will go out by a fade once the layer's clips are resident.
func (p *Play) SetStandIn(resume Fade) {
	p.Role, p.fadeEnd, p.fadePerTick, p.share, p.eased = StandIn, frame.Never, 1/float32(resume.Duration), 0, resume.Eased
}

func (m *Mixer) holds(layer uint8) bool {
	for i := range m.Plays {
		if m.Plays[i].Layer == layer && m.Plays[i].Role == StandIn {
			return true
		}
	}
	return false
}

// Resume lets each layer whose clips have arrived fade to them, or cut. It leaves Waiting set if some have not.
func (m *Mixer) Resume(cut bool) {
	var blocked uint32
	for i := range m.Plays {
		if !m.resident(&m.Plays[i]) {
			blocked |= 1 << m.Plays[i].Layer
		}
	}
	for i := 0; i < len(m.Plays); i++ {
		p := m.Plays[i]
		if p.Role != StandIn || blocked&(1<<p.Layer) != 0 {
			continue
		}
		if cut {
			m.drop(func(other *Play) bool { return other.Layer == p.Layer && other.Role != Current })
		} else {
			m.fadeOut(p.Layer, max(1, uint64(1/p.fadePerTick)), p.eased)
		}
		i = -1 // The plays have moved.
	}
	m.Waiting = blocked != 0
	m.Changed = m.Changed || !m.Waiting
}

func (m *Mixer) resident(p *Play) bool {
	return (p.Shown == 0 || m.Rig.Binding(p.Shown) != 0) && (p.Reference == 0 || m.Rig.Binding(p.Reference) != 0)
}
