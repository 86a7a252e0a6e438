// Package mix keeps what one character plays: its clips, their playheads and
// fades, and their encoding for a back end. It knows no service.
package mix

import (
	"slices"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/pack"
)

// MaxBlend is the most clips that one layer blends, not counting those that are fading out.
const MaxBlend = 8

// A ClipID is a clip's number in its rig, or 0 for none. It keeps a play small and free of pointers.
type ClipID uint16

// A Rig is all that a mixer needs to know about clips and layers.
type Rig interface {
	Duration(ClipID) float64
	// Binding returns the address of the clip's binding, or 0 unless it is resident.
	Binding(ClipID) uint32
	// Request says that a clip is about to be played, and reports whether it is resident.
	Request(ClipID) bool
	// Use changes the count of the clip's plays.
	Use(clip ClipID, change int)
	Additive(layer uint8) bool
	ModelSpace(layer uint8) bool
}

// A Role is a play's part in its layer. A layer's plays are in this order.
type Role uint8

// The roles.
const (
	Outgoing Role = iota // It is fading out.
	StandIn              // It shows, paused, in place of current plays whose clips are still loading.
	Current              // The game's calls are about it.
)

// A Play is one clip on one layer. Its fields are ordered to fill one cache line.
type Play struct {
	playhead
	fadeEnd        uint64
	Speed          float32
	fadePerTick    float32
	Weight, share  float32
	ReferencePhase uint32
	Clip           ClipID // As the game named it. A play with none only holds a share.
	Shown          ClipID // Its variant for the character's prop.
	Reference      ClipID
	Layer          uint8
	Instance       uint8
	Mode           Mode
	Role           Role
	eased          bool
}

// A Request is one call about a clip. What it does not set stays as it is in a play that is running.
type Request struct {
	Set             Fields
	Clip, Shown     ClipID
	Reference       ClipID
	Layer, Instance uint8
	Mode            Mode
	Eased           bool
	Inertial        bool // The fade is an inertialization, which the caller starts; see Cuts.
	Weight, Speed   float32
	Fade            uint64 // In the character's ticks.
	Time            float64
	ReferenceTime   float64
}

// Fields name some of a request's.
type Fields uint8

// The fields that a request may leave out.
const (
	SetTime Fields = 1 << iota
	SetSpeed
	SetWeight
	SetMode
)

// A Mixer changes one character's plays at one moment. It is made for a call, and then its Plays are kept.
type Mixer struct {
	Plays     []Play // By layer, then by role, then oldest first.
	Rig       Rig
	Clock     uint64
	TimeScale float64 // The character's seconds in one of the clock's. 0 stands for 1.

	Changed bool // What is drawn has.
	Waiting bool // A clip is not resident, so Resume must follow.
}

// is reports whether a request is about this play.
func (p *Play) is(r *Request) bool {
	return p.Clip == r.Clip && p.Layer == r.Layer && p.Instance == r.Instance && p.Role == Current
}

// Find returns the current play that a request is about, or nil.
func (m *Mixer) Find(r *Request) *Play {
	for i := range m.Plays {
		if m.Plays[i].is(r) {
			return &m.Plays[i]
		}
	}
	return nil
}

// Count returns how many plays of a layer have a role.
func (m *Mixer) Count(layer uint8, role Role) (count int) {
	for i := range m.Plays {
		if m.Plays[i].Layer == layer && m.Plays[i].Role == role {
			count++
		}
	}
	return count
}

// Play replaces what a layer plays with one clip. If the layer is running only that clip, it keeps its time.
func (m *Mixer) Play(r *Request) {
	p := m.Find(r)
	running := m.runsOn(p, r)
	ready := running || m.await(r.Shown, r)
	switch {
	case running:
		r.Set |= SetSpeed | SetWeight | SetMode
		m.Rig.Request(p.Shown)
	case ready:
		m.Stop(r)
	default:
		m.drop(func(p *Play) bool { return p.Layer == r.Layer && p.Role == Current })
	}
	m.Blend(r) // The layer has room.
}

func (m *Mixer) runsOn(p *Play, r *Request) bool {
	return p != nil && r.Set&SetTime == 0 && !p.Ended(m.Clock) && m.Count(r.Layer, Current) == 1
}

// Cuts reports whether Play would show a new clip or time at once, if it had no fade.
func (m *Mixer) Cuts(r *Request) bool {
	return !m.runsOn(m.Find(r), r) && m.resident(&Play{Shown: r.Shown, Reference: r.Reference})
}

// Stop empties a layer, with the request's fade.
func (m *Mixer) Stop(r *Request) {
	if r.Fade > 0 {
		m.fadeOut(r.Layer, r.Fade, r.Eased)
	} else if !r.Inertial {
		m.cut(r.Layer)
	}
	m.drop(func(p *Play) bool { return p.Layer == r.Layer && (p.Role == Current || r.Fade == 0) })
}

// Drop takes one clip out of a layer's blend.
func (m *Mixer) Drop(r *Request) { m.drop(func(p *Play) bool { return p.is(r) }) }

// Clear drops every play.
func (m *Mixer) Clear() { m.drop(func(*Play) bool { return true }) }

// Blend changes a clip's play, and first adds one if there is none. It reports false, and does nothing, if the layer is full.
func (m *Mixer) Blend(r *Request) bool {
	p := m.Find(r)
	if p == nil && m.Count(r.Layer, Current) == MaxBlend {
		return false
	}
	if p == nil || r.Reference != 0 {
		m.await(r.Shown, r)
		p = m.Find(r) // Waiting moves plays.
	}
	if p == nil {
		p = m.Insert(Play{Clip: r.Clip, Shown: r.Shown, Layer: r.Layer, Instance: r.Instance, Role: Current})
		if r.Set&SetTime == 0 && r.Mode == Once && r.Speed < 0 {
			r.Time = m.Rig.Duration(r.Shown)
		}
		r.Set |= SetTime | SetSpeed | SetWeight | SetMode
	}
	if r.Set&SetWeight != 0 && p.Weight != r.Weight {
		p.Weight, m.Changed = r.Weight, true
	}
	if r.Reference != 0 {
		m.setReference(p, r)
	}
	m.setPlayhead(p, r)
	return true
}

func (m *Mixer) setReference(p *Play, r *Request) {
	phase := pack.Phase(r.ReferenceTime, m.Rig.Duration(r.Reference))
	if p.Reference != r.Reference || p.ReferencePhase != phase {
		m.use(p, -1)
		p.Reference, p.ReferencePhase, m.Changed = r.Reference, phase, true
		m.use(p, 1)
	}
}

func (m *Mixer) setPlayhead(p *Play, r *Request) {
	newSpeed := r.Set&SetSpeed != 0 && r.Speed != p.Speed
	newMode := r.Set&SetMode != 0 && r.Mode != p.Mode
	if !newSpeed && !newMode && r.Set&SetTime == 0 {
		return
	}
	before, duration, cycle := p.playhead, m.Rig.Duration(p.Shown), p.Cycle(m.Clock)
	if newMode {
		time := p.Time(m.Clock, duration)
		p.Mode = r.Mode
		cycle = p.cycleOf(time, duration)
	}
	if r.Set&SetTime != 0 {
		cycle = p.cycleOf(r.Time, duration)
	}
	if newSpeed {
		p.Speed = r.Speed
	}
	p.start(cycle, m.Clock, m.length(p.Shown))
	m.Changed = m.Changed || newSpeed || newMode || p.playhead != before
}

// ShowVariants makes a layer's current plays show other clips at the same phase, with the request's fade.
func (m *Mixer) ShowVariants(r *Request, variant func(ClipID) ClipID) {
	outdated := func(p Play) bool { return p.Layer == r.Layer && p.Role == Current && variant(p.Clip) != p.Shown }
	if !slices.ContainsFunc(m.Plays, outdated) {
		return
	}
	for _, p := range slices.Clone(m.Plays) {
		if outdated(p) {
			m.await(variant(p.Clip), r)
		}
	}
	if r.Fade > 0 && !m.holds(r.Layer) {
		m.fadeOut(r.Layer, r.Fade, r.Eased)
	}
	for i := range m.Plays {
		if p := &m.Plays[i]; outdated(*p) {
			m.use(p, -1)
			p.Shown = variant(p.Clip)
			m.use(p, 1)
			p.start(p.Cycle(m.Clock), m.Clock, m.length(p.Shown))
		}
	}
	m.Changed = true
}

// Insert adds a play after the others of its layer and role.
func (m *Mixer) Insert(p Play) *Play {
	at := len(m.Plays)
	for at > 0 && (m.Plays[at-1].Layer > p.Layer || m.Plays[at-1].Layer == p.Layer && m.Plays[at-1].Role > p.Role) {
		at--
	}
	m.Plays, m.Changed = slices.Insert(m.Plays, at, p), true
	m.use(&p, 1)
	return &m.Plays[at]
}

// Adopt inserts plays that were saved or set aside, and asks for their clips.
func (m *Mixer) Adopt(plays []Play) {
	for _, p := range plays {
		m.Insert(p)
		for _, clip := range [...]ClipID{p.Shown, p.Reference} {
			if clip != 0 && !m.Rig.Request(clip) || p.Role == StandIn {
				m.Waiting = true
			}
		}
	}
}

// Carry returns plays as they are once some clips have been replaced or removed.
// Those that are left keep their time. Before gives the durations that the clips had.
func (m *Mixer) Carry(plays []Play, removed func(ClipID) bool, before func(ClipID) float64) []Play {
	kept := plays[:0]
	for _, p := range plays {
		if p.Reference != 0 && removed(p.Reference) {
			p.Reference, p.ReferencePhase = 0, 0
		}
		switch {
		case p.Clip != 0 && !removed(p.Clip):
			oldDuration := before(p.Shown)
			if removed(p.Shown) {
				p.Shown = p.Clip
			}
			if duration := m.Rig.Duration(p.Shown); duration != oldDuration {
				p.Continue(p.Cycle(m.Clock), m.Clock, oldDuration/m.timeScale(), duration/m.timeScale())
			}
		case p.Role == Current:
			continue
		default:
			p.Clip, p.Shown, p.Reference, p.Weight = 0, 0, 0, 0 // It still holds its share.
		}
		kept = append(kept, p)
	}
	return kept
}

func (m *Mixer) drop(unwanted func(*Play) bool) {
	kept := 0
	for i := range m.Plays {
		p := &m.Plays[i]
		if unwanted(p) {
			m.use(p, -1)
			m.Changed = true
			continue
		}
		if kept != i {
			m.Plays[kept] = *p
		}
		kept++
	}
	m.Plays = m.Plays[:kept]
}

func (m *Mixer) use(p *Play, change int) {
	if p.Shown != 0 {
		m.Rig.Use(p.Shown, change)
	}
	if p.Reference != 0 {
		m.Rig.Use(p.Reference, change)
	}
}

// rescale returns what the weights of a layer's current plays are multiplied by.
func (m *Mixer) rescale(layer uint8) float32 {
	var total float32
	for i := range m.Plays {
		p := &m.Plays[i]
		if p.Layer == layer && p.Role == StandIn {
			return 0
		}
		if p.Layer == layer && p.Role == Current {
			total += p.Weight
		}
	}
	if total <= 1 || m.Rig.Additive(layer) {
		return 1
	}
	return 1 / total
}

// Weigh visits each play with its weight in its layer.
func (m *Mixer) Weigh(visit func(p *Play, weight float32)) {
	var held, scale float32
	for i := range m.Plays {
		p := &m.Plays[i]
		if i == 0 || p.Layer != m.Plays[i-1].Layer {
			held, scale = 0, m.rescale(p.Layer)
		}
		var encoded frame.Play
		p.encodeWeight(&encoded, scale)
		visit(p, encoded.Weigh(m.Clock, &held))
	}
}
