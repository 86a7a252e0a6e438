package sinew

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"
)

// graceFrames is how long a clip that nobody wants stays, if the budget has room, so that a flicker in demand costs no load.
const graceFrames = 30

// streaming is the part of a library that loads clips while frames go on.
type streaming struct {
	waiting    []Character // Those that hold a pose until a clip arrives.
	requested  bool        // A clip that is not resident may be in demand.
	loading    int
	candidates []*packed // Scratch.

	loaders sync.WaitGroup
	mu      sync.Mutex
	arrived []parcel
}

// A demand is how much a clip is wanted.
type demand struct {
	priority float32
	wanted   uint32 // The frame that the priority is for.
	needed   uint32 // The last frame in which it was wanted or played.
	bytes    int    // Its packed size, once that is known.
	loading  bool
	failed   bool
}

// Want asks for a clip to be resident, with a priority for this frame; say it
// again each frame. Clips load by priority, off the frame's goroutine, and under
// Config.ClipBudget those that are wanted least make room.
//
// A game need not call it. A character whose clip is not there holds its pose
// while that loads, then fades in at the time that the clip has reached.
func (s *Service) Want(clip *Clip, priority float32) {
	if !clip.alive() || clip.rig.service != s {
		s.report("Want", errStaleClip)
		return
	}
	if err := checkFinite("priority", float64(priority)); err != nil {
		s.report("Want", err)
		return
	}
	if clip.wanted != s.tables.Frame || priority > clip.priority {
		clip.wanted, clip.priority = s.tables.Frame, priority
	}
	s.library.requested = s.library.requested || clip.binding == nil
}

// WaitForClips loads every clip that is played, or wanted in this frame and
// within the budget, and waits for them. It is for loading screens and tests.
func (s *Service) WaitForClips() {
	for s.evaluator != nil {
		if s.streamClips(); s.library.loading == 0 {
			return
		}
		s.library.loaders.Wait()
	}
}

// request reports whether a clip that is about to be played is resident. Playing one that failed tries it again.
func (l *library) request(clip *Clip) bool {
	if clip.binding != nil {
		return true
	}
	l.requested, clip.failed = true, false
	return false
}

// rank orders clips: those in use, then those wanted in this frame by priority, then the rest.
func (p *packed) rank(frame uint32) float64 {
	switch {
	case p.users > 0:
		return math.Inf(1)
	case p.wanted == frame:
		return float64(p.priority)
	}
	return math.Inf(-1)
}

func (s *Service) streamClips() {
	l := &s.library
	if s.config.ClipBudget > 0 {
		s.unloadUnwanted()
	}
	if l.loading > 0 {
		s.receiveClips()
	}
	if l.requested {
		s.startLoads()
	}
	l.waiting = slices.DeleteFunc(l.waiting, func(h Character) bool {
		c, err := h.get()
		return err != nil || c.resume()
	})
}

func (s *Service) unloadUnwanted() {
	t := s.tables
	for _, p := range s.library.all {
		if !math.IsInf(p.rank(t.Frame), -1) {
			p.needed = t.Frame
		} else if t.Frame-p.needed > graceFrames {
			s.library.evict(t, p)
		}
	}
	if s.library.residentBytes > s.config.ClipBudget {
		s.makeRoom(0, math.MaxFloat64)
	}
}

func (s *Service) receiveClips() {
	l, t := &s.library, s.tables
	l.mu.Lock()
	arrived := l.arrived
	l.arrived = nil
	l.mu.Unlock()
	for _, parcel := range arrived {
		p, err := parcel.to, parcel.err
		l.loading, p.loading, p.bytes = l.loading-1, false, 4*len(parcel.words)
		if len(p.bounds) == 0 || p.span.Len > 0 {
			continue // It was removed or packed meanwhile.
		}
		for i := 0; err == nil && p.stream != nil && i < len(p.bounds); i++ {
			if match := parcel.skeleton.Match(p.bounds[i].body.Model.Skeleton); slices.Max(append(match.Joints, match.Morphs...)) < 0 {
				err = fmt.Errorf("loading clip %q: none of its joints has a name that the rig has", p.name)
			}
		}
		if err == nil && (s.hasRoom(p) || p.users > 0) {
			s.makeRoom(p.bytes, p.rank(t.Frame))
			err = l.admit(t, parcel)
		}
		p.failed = err != nil
		s.report("Update", err)
	}
}

// hasRoom reports whether a clip would fit the budget, if all that rank below it were evicted.
func (s *Service) hasRoom(p *packed) bool {
	if s.config.ClipBudget == 0 {
		return true
	}
	bytes, rank := max(p.bytes, 1), p.rank(s.tables.Frame)
	for _, other := range s.library.all {
		if other.rank(s.tables.Frame) >= rank {
			bytes += 4 * int(other.span.Len)
		}
	}
	return bytes <= s.config.ClipBudget
}

// makeRoom evicts clips that rank below another, the lowest and then the longest unneeded first, until some bytes fit.
func (s *Service) makeRoom(bytes int, rank float64) {
	l, t := &s.library, s.tables
	for s.config.ClipBudget > 0 && l.residentBytes+bytes > s.config.ClipBudget {
		var victim *packed
		for _, p := range l.all {
			if p.span.Len > 0 && p.rank(t.Frame) < rank &&
				(victim == nil || cmp.Or(cmp.Compare(p.rank(t.Frame), victim.rank(t.Frame)), cmp.Compare(p.needed, victim.needed)) < 0) {
				victim = p
			}
		}
		if victim == nil {
			return
		}
		l.evict(t, victim)
	}
}

func (s *Service) startLoads() {
	l, frame := &s.library, s.tables.Frame
	candidates := l.candidates[:0]
	for _, p := range l.all {
		if p.span.Len == 0 && !p.loading && !p.failed && !math.IsInf(p.rank(frame), -1) {
			candidates = append(candidates, p)
		}
	}
	slices.SortStableFunc(candidates, func(a, b *packed) int { return cmp.Compare(b.rank(frame), a.rank(frame)) })
	l.requested = len(candidates) > 0
	for _, p := range candidates {
		if l.loading < s.config.LoadsPerFrame && (p.users > 0 || s.hasRoom(p)) {
			l.loading, p.loading = l.loading+1, true
			l.loaders.Go(func() {
				parcel := p.prepare()
				l.mu.Lock()
				defer l.mu.Unlock()
				l.arrived = append(l.arrived, parcel)
			})
		}
	}
	clear(candidates)
	l.candidates = candidates
}
