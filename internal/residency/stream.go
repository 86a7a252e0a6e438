package residency

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// A demand is how much a clip is wanted.
type demand struct {
	priority   float32
	wanted     uint32 // The frame that the priority is for.
	lastNeeded uint32 // The last frame in which it was wanted or played.
	bytes      int    // Its packed size, once that is known.
	listed     bool   // It is in Library.demanded.
	loading    bool
	failed     bool
}

var unwanted = math.Inf(-1)

// rank orders clips: those in use, then those wanted in this frame by priority, then the rest.
func (l *Library) rank(c *Clip) float64 {
	switch {
	case c.users > 0:
		return math.Inf(1)
	case c.wanted == l.Tables.Frame:
		return float64(c.priority)
	}
	return unwanted
}

func (l *Library) highestFirst(a, b *Clip) int {
	return cmp.Or(cmp.Compare(l.rank(b), l.rank(a)), a.serial-b.serial)
}

// Want gives a clip a priority for this frame. The highest that it is given counts.
func (l *Library) Want(c *Clip, priority float32) {
	if c.wanted != l.Tables.Frame || priority > c.priority {
		c.wanted, c.priority = l.Tables.Frame, priority
	}
	l.demand(c)
}

// Request reports whether a clip that is about to be played is resident. Playing one that failed tries it again.
func (l *Library) Request(c *Clip) bool {
	c.failed = false
	l.demand(c)
	return c.span.Len > 0
}

func (l *Library) demand(c *Clip) {
	if c.span.Len == 0 && !c.listed {
		c.listed, l.demanded = true, append(l.demanded, c)
	}
}

// Update evicts what is not needed, takes in the clips that have loaded, and starts the next loads.
func (l *Library) Update() {
	l.begin()
	l.startLoads(l.candidates())
}

// Wait is Update, repeated until all that is played, or wanted and within the budget, is resident.
func (l *Library) Wait() {
	l.loaders.Wait()
	l.begin()
	// Clips load from the highest rank down, so none of them is evicted for a later one, and the victims stay as they are.
	candidates := l.startLoads(l.candidates())
	for l.loading > 0 {
		l.loaders.Wait()
		l.receive()
		candidates = l.startLoads(candidates)
	}
}

func (l *Library) begin() {
	l.victims.forget()
	if l.Budget > 0 {
		l.evictUnwanted()
	}
	if l.loading > 0 {
		l.receive()
		l.victims.forget()
	}
}

// candidates returns the clips to load, in order.
func (l *Library) candidates() []*Clip {
	l.demanded = slices.DeleteFunc(l.demanded, func(c *Clip) bool {
		c.listed = c.span.Len == 0 && len(c.bindings) > 0 && !c.failed && l.rank(c) != unwanted
		return !c.listed
	})
	slices.SortFunc(l.demanded, l.highestFirst)
	return l.demanded
}

// startLoads starts as many of the first candidates as it may, and returns those after them.
func (l *Library) startLoads(candidates []*Clip) []*Clip {
	for ; len(candidates) > 0 && l.loading < l.LoadsPerFrame; candidates = candidates[1:] {
		c := candidates[0]
		if c.loading || !l.fits(c) {
			continue
		}
		l.loading, c.loading = l.loading+1, true
		l.loaders.Go(func() {
			result := c.load()
			l.mu.Lock()
			defer l.mu.Unlock()
			l.arrived = append(l.arrived, result)
		})
	}
	return candidates
}

func (l *Library) receive() {
	l.mu.Lock()
	arrived := l.arrived
	l.arrived = nil
	l.mu.Unlock()
	slices.SortFunc(arrived, func(a, b loaded) int { return l.highestFirst(a.clip, b.clip) })
	for _, result := range arrived {
		c := result.clip
		l.loading, c.loading, c.bytes = l.loading-1, false, 4*len(result.words)
		if len(c.bindings) == 0 || c.span.Len > 0 {
			continue // It was removed or packed meanwhile.
		}
		err := result.check()
		if err == nil && l.fits(c) {
			l.makeRoom(c.bytes, l.rank(c))
			err = l.admit(result)
		}
		c.failed = err != nil
		if c.failed {
			l.Report(err)
		}
	}
}

// check returns the load's error, or one for a stream that moves nothing of some rig that has it.
func (r *loaded) check() error {
	if r.err != nil || r.clip.Stream == nil {
		return r.err
	}
	for _, b := range r.clip.bindings {
		match := r.packedFor.Match(b.rig.Model.Skeleton)
		if slices.Max(append(match.Joints, match.Morphs...)) < 0 {
			return fmt.Errorf("loading clip %q: none of its joints has a name that the rig has", r.clip.Name)
		}
	}
	return nil
}
