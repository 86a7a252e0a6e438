// Package pace keeps what decides whether a distant animator skips a frame. Most of a large crowd does in most
// frames, so these states lie side by side, apart from the animators, and whatever must end a skip tells them.
//
// A skip must end when a camera comes close. Distances are measured by how high a view is at the character, in
// metres; see [frame.Views.HeightAt]. One number sums how far the cameras have moved, so no state needs its own check.
package pace

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
)

// A Tracker follows a service's views, for all its states.
type Tracker struct {
	// Sees reports whether a view may see the character in a slot.
	Sees func(slot uint32) bool

	travelled  float64 // The most that the cameras' moves can have lowered the views' height at any point, in all.
	perMetre   float32 // The most that a move of a metre lowers it.
	last       frame.Views
	leastZooms [frame.MaxViews]float32 // Of each view, since the last cut.

	// allowedMoves has, by slot, how far the game may yet move a character that skips. It
	// lies apart from the states, which a crowd's placements would otherwise wait for.
	allowedMoves []float32

	spare  []State
	issued int
}

// cut is a distance that ends the skips of all that are in view.
const cut = 1e7

// Follow takes the views of the coming frame.
func (t *Tracker) Follow(views *frame.Views) {
	var step float32
	isCut := views.ViewCount != t.last.ViewCount
	t.perMetre = 0
	for i, eye := range views.Eyes[:views.ViewCount] {
		zoom := max(eye[3], -eye[3])
		isCut = isCut || zoom > 2*t.leastZooms[i]
		t.leastZooms[i] = min(t.leastZooms[i], zoom)
		if eye[3] > 0 {
			step = max(step, eye.Vec3().Sub(t.last.Eyes[i].Vec3()).Len()/zoom)
			t.perMetre = max(t.perMetre, 1/zoom)
		}
	}
	if isCut || !(step < cut) {
		step = cut
		for i, eye := range views.Eyes[:views.ViewCount] {
			t.leastZooms[i] = max(eye[3], -eye[3])
		}
	}
	t.travelled, t.last = t.travelled+float64(step), *views
}

// Slots returns how many slots, from the first, [Tracker.Move] needs to hear of.
func (t *Tracker) Slots() int { return len(t.allowedMoves) }

// Move takes a change of a character's placement, and reports whether that must end its skip.
func (t *Tracker) Move(slot int, from *frame.Affine, to *mgl32.Mat4) (wake bool) {
	x, y, z := to[12]-from[0][3], to[13]-from[1][3], to[14]-from[2][3]
	left := t.allowedMoves[slot] - posemath.Sqrt(x*x+y*y+z*z)*t.perMetre
	if wake = !(left >= 0); wake {
		left = math.MaxFloat32 // Once is enough.
	}
	t.allowedMoves[slot] = left
	return wake
}

// NewState returns a state for the character in a slot.
func (t *Tracker) NewState(slot uint32) *State {
	if len(t.spare) == 0 {
		t.spare = make([]State, min(max(t.issued, 64), 1024)) // The processor reads ahead only through long runs.
	}
	for len(t.allowedMoves) <= int(slot) {
		t.allowedMoves = append(t.allowedMoves, 0)
	}
	t.issued++
	s := &t.spare[0]
	s.tracker, s.slot, t.spare = t, slot, t.spare[1:]
	return s
}

// A State is one animator's. Nil is that of one whose rig has no level with a rate, which never skips.
type State struct {
	tracker *Tracker
	nearAt  float64 // Once the cameras have travelled this far, the character may have doubled in size.
	slot    uint32
	// Stamp is for package ecs, which finds an animator that is listed twice by it.
	Stamp uint32

	behind, mostBehind uint32 // In ticks: the time skipped since the last update, and the most that may be.
	frames             uint8  // That may still be skipped.
	skipping           bool   // It skipped the last frame.
	changed            bool   // A float or the speed has changed since the last update.
	streak             uint8  // Counts the updates in a row that followed such a change, up to steered.
	teleported         bool   // The character has been, since the last update.
	retired            bool   // A later animator of the character hears of its changes, so this one never skips.

	// Matches spares package ecs a wait for the animator's memory: its graph matches motion.
	Matches bool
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
	if s.frames == 0 || ticks >= s.mostBehind-s.behind || s.tracker.travelled > s.nearAt && s.tracker.Sees(s.slot) {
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

// Teleport is Wake for a character that has been teleported.
func (s *State) Teleport() {
	if s != nil {
		s.frames, s.teleported = 0, true
	}
}

// Teleported reports whether the character has been since the last update.
func (s *State) Teleported() bool { return s != nil && s.teleported }

// Retire ends the state's skips for good.
func (s *State) Retire() {
	if s != nil {
		s.frames, s.retired = 0, true
	}
}

// Steer is Wake for a change of a number. Once one comes in every frame, they wait for the animator's turn.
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
	s.behind, s.frames, s.skipping, s.changed, s.teleported = 0, 0, false, false, false
}

// Reset forgets all skips and changes.
func (s *State) Reset() {
	if s != nil {
		*s = State{tracker: s.tracker, slot: s.slot, retired: s.retired, Matches: s.Matches}
	}
}

// Allow lets some frames be skipped, within some seconds, for a character at which the views have a height.
func (s *State) Allow(frames uint8, seconds float64, viewHeight float32) {
	if s.retired {
		return
	}
	viewHeight = min(viewHeight, cut)
	s.frames, s.mostBehind = frames, Ticks(seconds)
	s.nearAt, s.tracker.allowedMoves[s.slot] = s.tracker.travelled+float64(viewHeight/2), viewHeight/4
}
