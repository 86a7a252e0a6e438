// Package recording keeps the last seconds of an animator, and puts it back to any frame of them.
package recording

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/internal/inspect"
)

// Seconds is how much is kept.
const Seconds = 10

// A Recording is the frames of one animator, and a place among them. It is live while that is the newest.
type Recording struct {
	animator *animator.Animator
	frames   []*Frame
	at       int
	clock    float64  // Where replaying has got to, which may be between frames.
	fired    []Firing // In the frame that is under way.
	spare    *sinew.Checkpoint
}

// A Frame is an animator as an update left it.
type Frame struct {
	Time    float64            // In seconds, from the first.
	States  []string           // What shows on each layer: a shot, or else the state.
	Inputs  map[string]float32 // The parameters, as they were set.
	Firings []Firing
	Events  []string

	checkpoint *sinew.Checkpoint
}

// A Firing is a transition that was taken at a time. That lies within its frame's step.
type Firing struct {
	inspect.Firing
	Time  float64
	Shown float64 // The time of its frame.
}

// New returns an empty recording of a graph's only animator.
func New(graph *animator.Graph, a *animator.Animator) *Recording {
	r := &Recording{animator: a, at: -1}
	inspect.Observe(graph, func(f inspect.Firing) { r.fired = append(r.fired, Firing{Firing: f}) })
	return r
}

// Frames returns those that are kept, oldest first.
func (r *Recording) Frames() []*Frame { return r.frames }

// Current returns the frame that the recording is at, or nil if it has none.
func (r *Recording) Current() *Frame {
	if r.at < 0 {
		return nil
	}
	return r.frames[r.at]
}

// Live reports whether no frame is newer than the current one.
func (r *Recording) Live() bool { return r.at == len(r.frames)-1 }

// Record adds a frame after the current one, in place of any that were there. Call it once the
// animator and the service have been updated by dt seconds. An update of no time amends the current frame.
func (r *Recording) Record(dt float64, inputs map[string]float32) error {
	r.Resume()
	f, start := r.Current(), 0.0
	if f != nil {
		start = f.Time
	}
	if f == nil || dt > 0 {
		f = &Frame{Time: start + dt, checkpoint: r.spare}
		if r.spare = nil; f.checkpoint == nil {
			f.checkpoint = new(sinew.Checkpoint)
		}
		r.frames = append(r.frames, f)
	}
	f.Inputs, f.States = maps.Clone(inputs), nil
	for _, l := range inspect.Layers(r.animator) {
		f.States = append(f.States, cmp.Or(l.Shot, l.State))
	}
	for _, fired := range r.fired {
		fired.Time, fired.Shown = start+fired.Elapsed, f.Time
		f.Firings = append(f.Firings, fired)
	}
	for _, event := range r.animator.Events() {
		if event.Kind != animator.End { // Its Begin is listed.
			f.Events = append(f.Events, event.Name)
		}
	}
	for len(r.frames) > 1 && r.frames[1].Time <= f.Time-Seconds {
		r.spare, r.frames[0], r.frames = r.frames[0].checkpoint, nil, r.frames[1:]
	}
	r.fired, r.at, r.clock = nil, len(r.frames)-1, f.Time
	return r.animator.Save(f.checkpoint)
}

// Resume makes the current frame the newest, by forgetting those after it.
func (r *Recording) Resume() { r.frames = slices.Delete(r.frames, r.at+1, len(r.frames)) }

// Seek goes to the last frame that is not after a time, or else the first.
func (r *Recording) Seek(seconds float64) {
	if len(r.frames) > 0 {
		r.at = max(sort.Search(len(r.frames), func(i int) bool { return r.frames[i].Time > seconds })-1, 0)
		r.clock = max(seconds, r.frames[0].Time)
	}
}

// Replay moves on by some seconds, as far as the newest frame.
func (r *Recording) Replay(seconds float64) { r.Seek(r.clock + seconds) }

// Step goes some frames on or back.
func (r *Recording) Step(frames int) {
	if len(r.frames) > 0 {
		r.Seek(r.frames[min(max(r.at+frames, 0), len(r.frames)-1)].Time)
	}
}

// StepFiring goes to the next frame in which a transition was taken, or with a direction of -1 to the one before, if there is one.
func (r *Recording) StepFiring(direction int) {
	for i := r.at + direction; i >= 0 && i < len(r.frames); i += direction {
		if len(r.frames[i].Firings) > 0 {
			r.Seek(r.frames[i].Time)
			return
		}
	}
}

// Load puts the animator, its character and that one's constraints back as they were in the current frame.
func (r *Recording) Load() error { return r.animator.Load(r.Current().checkpoint) }

// LastFirings returns the transitions of the latest frame that has any, up to the current one. With a layer from 0, only its own count.
func (r *Recording) LastFirings(layer int) (firings []Firing) {
	for i := r.at; i >= 0 && firings == nil; i-- {
		for _, f := range r.frames[i].Firings {
			if layer < 0 || f.Layer == layer {
				firings = append(firings, f)
			}
		}
	}
	return firings
}
