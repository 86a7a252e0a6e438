// Package pace keeps what decides whether a distant animator skips a frame. Most of a large crowd does in most
// frames, so these states lie side by side, apart from the animators, and whatever must end a skip tells them.
package pace

import (
	"math"

	"github.com/sinew/sinew/internal/frame"
)

// A Watch follows a service's views, for all its states.
type Watch struct {
	// Sees reports whether a view may see the character in a slot.
	Sees func(slot uint32) bool

	drift float64 // No point's remoteness has ever fallen by more, in all, but by zooming.
	last  frame.Views
	zooms [frame.MaxViews]float32 // The least of each view since the last cut.

	spare  []State
	issued int
}

// cut is a drift that alarms every state.
const cut = 1e7

// Follow takes the views of the coming frame.
func (w *Watch) Follow(views *frame.Views) {
	var drift float32
	isCut := views.ViewCount != w.last.ViewCount
	for i, eye := range views.Eyes[:views.ViewCount] {
		zoom := max(eye[3], -eye[3])
		isCut, w.zooms[i] = isCut || zoom > 2*w.zooms[i], min(w.zooms[i], zoom)
		if eye[3] > 0 {
			drift = max(drift, eye.Vec3().Sub(w.last.Eyes[i].Vec3()).Len()/zoom)
		}
	}
	if isCut || !(drift < cut) {
		drift = cut
		for i, eye := range views.Eyes[:views.ViewCount] {
			w.zooms[i] = max(eye[3], -eye[3])
		}
	}
	w.drift, w.last = w.drift+float64(drift), *views
}

// NewState returns a state for the character in a slot.
func (w *Watch) NewState(slot uint32) *State {
	if len(w.spare) == 0 {
		w.spare = make([]State, min(max(w.issued, 64), 1024)) // The processor reads ahead only through long runs.
	}
	w.issued++
	s := &w.spare[0]
	s.watch, s.slot, w.spare = w, slot, w.spare[1:]
	return s
}

// A State is one animator's. Nil is that of one whose rig has no level with a rate, which never skips.
type State struct {
	watch *Watch
	alarm float64 // The drift at which the character may have doubled in size.
	slot  uint32
	// Stamp is its system's, to find an animator that is listed twice.
	Stamp uint32

	behind, leeway uint32 // In ticks: the time skipped since the last update, and the most that may be.
	frames         uint8  // Until its level's next turn.
	skipping       bool   // It skipped the last frame.
	changed        bool   // A number has since the last update.
	streak         uint8  // Counts the updates in a row that followed such a change, up to steered.
}

// steered is the streak from which more changes are expected, and so wait for the animator's turn.
const steered = 2

// Ticks returns a step as [State.Skip] takes it. One that is not valid is never skipped.
func Ticks(dt float64) uint32 {
	if ticks := dt*frame.TicksPerSecond + 0.5; dt >= 0 && ticks < math.MaxUint32 {
		return uint32(ticks)
	}
	return math.MaxUint32
}

// Skip skips a frame if it can.
func (s *State) Skip(ticks uint32) bool {
	if s.frames == 0 || ticks >= s.leeway-s.behind || s.watch.drift > s.alarm && s.watch.Sees(s.slot) {
		return false
	}
	s.behind, s.frames, s.skipping = s.behind+ticks, s.frames-1, true
	return true
}

// Skipping reports whether the last frame was skipped.
func (s *State) Skipping() bool { return s != nil && s.skipping }

// Behind returns the seconds that have been skipped since the last update.
func (s *State) Behind() float64 {
	if s == nil {
		return 0
	}
	return float64(s.behind) / frame.TicksPerSecond
}

// Wake keeps the coming frame from being skipped.
func (s *State) Wake() {
	if s != nil {
		s.frames = 0
	}
}

// Steer is Wake for a change of a number, which may come in every frame. Then it waits.
func (s *State) Steer() {
	if s == nil {
		return
	}
	s.changed = true
	if !s.Steered() {
		s.frames = 0
	}
}

// Steered reports whether numbers have been changing in every frame.
func (s *State) Steered() bool { return s != nil && s.streak == steered }

// Resume ends any skip, for an update.
func (s *State) Resume() {
	switch {
	case !s.changed:
		s.streak = 0
	case s.skipping && !s.Steered():
		s.streak = 1
	default:
		s.streak = min(s.streak+1, steered)
	}
	s.behind, s.frames, s.skipping, s.changed = 0, 0, false, false
}

// Reset makes the state as good as new.
func (s *State) Reset() {
	if s != nil {
		*s = State{watch: s.watch, slot: s.slot}
	}
}

// Allow lets some frames be skipped, within some seconds. Remoteness is as [frame.Views.Remoteness] gives it.
func (s *State) Allow(frames uint8, seconds float64, remoteness float32) {
	s.frames, s.leeway, s.alarm = frames, Ticks(seconds), s.watch.drift+float64(min(remoteness, cut))/2
}
