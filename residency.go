package sinew

import (
	"fmt"
	"slices"
)

// Want asks for a clip to be resident, with a priority for this frame; say it
// again each frame. Clips load by priority, off the frame's goroutine, and under
// Config.ClipBudget those that are wanted least make room.
//
// A game need not call it. A character whose clip is not there holds its pose
// while that loads, then fades in at the time that the clip has reached.
func (s *Service) Want(clip *Clip, priority float32) {
	err := checkFinite("priority", float64(priority))
	if !clip.Alive() || clip.rig.service != s {
		err = errStaleClip
	}
	if err == nil {
		s.library.Want(clip.binding.Clip, priority)
	}
	s.report("Want", err)
}

// WaitForClips loads every clip that is played, or wanted in this frame and
// within the budget, and waits for them. It is for loading screens and tests.
func (s *Service) WaitForClips() {
	if s.evaluator != nil {
		s.library.Wait()
		s.resumeWaiting()
	}
}

// ReleaseKeys gives up the source keys of every clip that has been added, which
// take two to three times the memory of their packed form. They are freed once the
// game, too, has no model or clip that holds them.
//
// Poses do not change. [Clip.Source] unpacks its keys from then on, so they and
// any new in-place form are off by the packing error, and [Rig.Model] has no clips.
// A clip that is added again is packed again. With a Config.ClipBudget it is an error.
func (s *Service) ReleaseKeys() error {
	if s.evaluator == nil {
		return fmt.Errorf("sinew: ReleaseKeys: %w", ErrClosed)
	}
	if err := s.library.ReleaseKeys(); err != nil {
		return fmt.Errorf("sinew: ReleaseKeys: %w", err)
	}
	for _, r := range s.rigs {
		if len(r.Model().Clips) > 0 {
			r.tables.Model = withoutClips(r.Model())
		}
	}
	return nil
}

// resumeWaiting lets characters go on to the clips that have arrived.
func (s *Service) resumeWaiting() {
	arrivals := s.library.TakeArrivals()
	s.waiting = slices.DeleteFunc(s.waiting, func(h Character) bool {
		c := h.lookUp()
		if c == nil || c.resume() {
			return true
		}
		if arrivals { // One that was restored has no stand-ins, and shows each clip as it comes.
			c.mark(poseChanged)
		}
		return false
	})
}

// resume reports whether all of the character's clips are resident.
func (c *character) resume() bool {
	// There is nothing to fade from if it was never drawn, and no time to if it was frozen while it waited.
	cut := c.status&(neverDrawn|frozenWhileWaiting) != 0 || c.rate == Frozen && c.dirty&forcePublish != 0
	m := c.mixer()
	m.Resume(cut)
	c.keep(&m)
	if cut && m.Changed {
		c.mark(forcePublish)
	}
	if !m.Waiting {
		c.status &^= awaitingClips | frozenWhileWaiting
	}
	return !m.Waiting
}
