package frame

import (
	"math/bits"

	"github.com/sinew/sinew/internal/prefetch"
)

// A Sight is what the cull pass decides for one character. A back end keeps one for each slot from
// frame to frame, and the service never sees it. It is 0 for a character that is skipped.
type Sight uint32

// The flags of a sight. Above them lie its level, and then its views.
const (
	Live  Sight = 1 << iota // Some view may see it, so its output is kept up.
	Posed                   // It is evaluated in this frame.
	Moved                   // It is, or was in the last, so its history changes.
	Fresh                   // Its history is to equal the present.
	Stale                   // Its record has been due since it was last evaluated.
)

// Where a sight has its level and its views.
const (
	LevelShift = 5
	ViewShift  = 16

	allViews Sight = (1<<MaxViews - 1) << ViewShift
)

// Level returns the level of detail.
func (s Sight) Level() int { return int(s >> LevelShift % MaxLevels) }

// Views returns those that may see the character.
func (s Sight) Views() ViewSet { return ViewSet(s >> ViewShift) }

// PlainSight returns the sight of a record in a frame without [Culling].
func (r *Record) PlainSight(slot, frame uint32) Sight {
	sight := Live
	if r.Due(slot, frame) {
		sight |= Posed | Moved
	} else if r.Due(slot, frame-1) {
		sight |= Moved
	}
	if r.Fresh == frame {
		sight |= Fresh
	}
	return sight
}

// Cull moves every slot's sight on to this frame, and returns the slots that are [Live], reusing live. Its twin is wgsl/cull.wgsl.
func (t *Tables) Cull(sights []Sight, live []uint32) []uint32 {
	const block = 64
	live = live[:0]
	for first, end := 0, t.Records.End(); first < end; first += block {
		last := min(first+block, end)
		placements, radii := t.Placements.Data[first:last], t.Radii.Data[first:last]
		near := uint64(1)<<len(radii) - 1
		if t.ViewCount > 0 { // Most of a large crowd ends here, before its record is read.
			near = t.mayAnySee(placements, radii)
		}
		var next [block]Sight
		for ; near != 0; near &= near - 1 {
			i := bits.TrailingZeros64(near)
			slot, views := first+i, t.Seeing(&placements[i], radii[i])
			if views != 0 || t.ViewCount == 0 && t.Records.Data[slot].Rig != 0 {
				prefetch.Value(&t.Records.Data[slot])
				next[i], live = sights[slot]&^allViews|Sight(views)<<ViewShift, append(live, uint32(slot))
			}
		}
		copy(sights[first:last], next[:])
	}
	for _, slot := range live { // In a separate loop, so that the records have arrived.
		sights[slot] = t.advance(sights[slot]&^allViews, slot) | sights[slot]&allViews
	}
	return live
}

// advance returns the flags and the level of a character that is not skipped.
func (t *Tables) advance(before Sight, slot uint32) Sight {
	record := &t.Records.Data[slot]
	if record.Fresh == t.Frame {
		before = 0
	} else if t.Options&FirstCull != 0 {
		before = Live | Posed
	}
	level, rate := 0, uint32(1)
	if rig := t.Rigs.ByID[record.RigID]; rig.LevelCount > 0 && t.ViewCount > 0 {
		level = MaxLevels
		if before != 0 {
			level = before.Level()
		}
		level = rig.Level(t.Size(rig, &t.Placements.Data[slot]), level)
		rate = rig.Detail[level].Rate
	}
	sight := Live | Sight(level)<<LevelShift
	stale := before&Stale != 0 || record.Due(slot, t.Frame)
	switch {
	case before == 0 || t.ViewCount == 0 && (level != before.Level() || before&Stale != 0):
		// After the last frame of culling, nothing would bring the history up to date.
		return sight | Posed | Moved | Fresh
	case level != before.Level() || record.Forced == t.Frame || stale && (rate == 1 || (t.Frame+slot)%rate == 0):
		return sight | Posed | Moved
	case stale:
		sight |= Stale
	}
	if before&Posed != 0 {
		sight |= Moved
	}
	return sight
}

// SetViews gives the coming frame its views. Culling outlasts the last of them by a frame, which evaluates
// what was skipped. It reports whether the lists of some page no longer fit, so that the output must be laid out afresh.
func (t *Tables) SetViews(views *Views) (overflow bool) {
	culling, lists := views.ViewCount > 0 || t.ViewCount > 0, t.Lists()
	first := culling && t.Options&Culling == 0
	t.Options &^= Culling | FirstCull
	if culling {
		t.Views, t.Options = *views, t.Options|Culling
	}
	t.fitRadii()
	if first {
		t.Options |= FirstCull
		for slot := range uint32(t.Records.End()) {
			t.Measure(slot)
		}
	}
	for i := 0; lists != t.Lists() && i < len(t.Pages); i++ {
		t.Pages[i].regroup = true
		overflow = overflow || t.drawBytes(t.Pages[i], nil) > t.limit
	}
	return overflow
}

// Lists returns how many sets of draws a frame has: one for each view, or one with everything.
func (t *Tables) Lists() int { return max(1, int(t.ViewCount)) }

// Age returns how many frames before a given one the record in a slot was last due. For one that never changes it is 0.
func (r *Record) Age(slot, frame uint32) uint32 {
	if r.Every <= 1 {
		return 0
	}
	return min(frame-r.Forced, Turn(r.Every, slot, frame))
}

// ClockOf returns the clock of one of the last frames.
func (u *Uniforms) ClockOf(frame uint32) uint64 { return u.Clocks[frame%uint32(len(u.Clocks))] }

// Advance moves the clock on, for the coming frame.
func (u *Uniforms) Advance(ticks uint64) {
	u.Clock += ticks
	u.Clocks[u.Frame%uint32(len(u.Clocks))] = u.Clock
}
