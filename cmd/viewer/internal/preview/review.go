package preview

import (
	"maps"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/cmd/viewer/internal/recording"
)

// Recording returns the last seconds of the running graph. Move about in it by Review.
func (a *Animator) Recording() *recording.Recording { return a.graph.recording }

// Review pauses, and shows the frame that a function moves the recording to, with the parameters that it had.
// Playing then replays the recording. Any input goes on from that frame, and forgets those after it.
func (a *Animator) Review(move func(*recording.Recording)) {
	if r := a.graph.recording; r.Current() != nil {
		move(r)
		a.Paused, a.Stale = true, true
		a.showRecorded()
	}
}

// Step pauses some frames on or back. A step on from the newest frame makes another.
func (a *Animator) Step(frames int) {
	if a.graph.recording.Live() && frames > 0 {
		a.graph.ahead = float64(frames) / 60
	}
	a.Review(func(r *recording.Recording) { r.Step(frames) })
}

func (a *Animator) showRecorded() {
	a.Report(a.graph.recording.Load())
	a.Parameters = maps.Clone(a.graph.recording.Current().Inputs)
}

// replay moves on through the recording, unless that is live. It returns the seconds that are left to simulate.
func (a *Animator) replay(dt float64) float64 {
	if !a.Running() {
		return dt
	}
	g, r := a.graph, a.graph.recording
	if !r.Live() && (!maps.Equal(a.Parameters, r.Current().Inputs) || g.drive != nil && g.drive.Stick != mgl32.Vec2{}) {
		r.Resume()
	}
	dt, g.ahead = dt+g.ahead, 0
	if g.replaying = !r.Live(); !g.replaying {
		return dt
	}
	r.Replay(dt)
	a.showRecorded()
	return 0
}

// record keeps the frame that the service has just been updated to.
func (a *Animator) record(dt float64) error {
	if !a.Running() || a.graph.replaying {
		return nil
	}
	return a.graph.recording.Record(dt, a.Parameters)
}
