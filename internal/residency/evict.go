package residency

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// graceFrames is how long a clip that nobody wants stays, if the budget has room, so that a flicker in demand costs no load.
const graceFrames = 30

func (l *Library) evictUnwanted() {
	now := l.Tables.Frame
	for i := len(l.resident) - 1; i >= 0; i-- { // Evicting moves the last clip, which has been seen.
		c := l.resident[i]
		if l.rank(c) != unwanted {
			c.lastNeeded = now
		} else if now-c.lastNeeded > graceFrames {
			l.evict(c)
		}
	}
	l.makeRoom(0, math.MaxFloat64)
}

// victims are the resident clips in the order of eviction: the lowest in rank,
// then the longest unneeded. They are sorted at most once or twice a frame, and only if the budget is short.
type victims struct {
	clips   []*Clip
	before  []int // For each, and then for the end, the bytes of those before it.
	evicted int
}

func (v *victims) forget() {
	clear(v.clips)
	v.clips, v.before, v.evicted = v.clips[:0], v.before[:0], 0
}

// victimsBelow returns the end of the victims that rank below a clip.
func (l *Library) victimsBelow(rank float64) int {
	v := &l.victims
	if len(v.before) == 0 {
		v.clips, v.before = append(v.clips, l.resident...), append(v.before, 0)
		slices.SortFunc(v.clips, func(a, b *Clip) int {
			return cmp.Or(cmp.Compare(l.rank(a), l.rank(b)), cmp.Compare(a.lastNeeded, b.lastNeeded), a.serial-b.serial)
		})
		for i, c := range v.clips {
			v.before = append(v.before, v.before[i]+c.residentBytes())
		}
	}
	return max(v.evicted, sort.Search(len(v.clips), func(i int) bool { return l.rank(v.clips[i]) >= rank }))
}

func (l *Library) over(bytes int) bool { return l.Budget > 0 && l.residentBytes+bytes > l.Budget }

// fits reports whether a clip may be resident: it is played, or it fits the budget if all that rank below it are evicted.
func (l *Library) fits(c *Clip) bool {
	bytes := max(c.bytes, 1)
	if c.users > 0 || !l.over(bytes) {
		return true
	}
	end := l.victimsBelow(l.rank(c))
	return !l.over(bytes - (l.victims.before[end] - l.victims.before[l.victims.evicted]))
}

// makeRoom evicts clips that rank below another until some bytes fit.
func (l *Library) makeRoom(bytes int, rank float64) {
	if !l.over(bytes) {
		return
	}
	end := l.victimsBelow(rank)
	for v := &l.victims; v.evicted < end && l.over(bytes); v.evicted++ {
		l.evict(v.clips[v.evicted])
	}
}
