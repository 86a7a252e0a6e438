package preview

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/cmd/viewer/internal/timeline"
	"github.com/sinew/sinew/internal/matching"
)

// A Drive is how the user steers a graph that matches motion.
type Drive struct {
	Stick    mgl32.Vec2 // To the right of the picture, and into it.
	Running  bool
	Walk     float32 // In model units a second.
	Run      float32
	Strafing bool // It keeps its back to the camera.

	feet  *animator.Feet
	match animator.Match
	rates map[*sinew.Clip]float64
}

// newDrive returns nil for a graph that has no matching state.
func newDrive(graph *animator.Graph, a *animator.Animator) *Drive {
	databases := matching.Of(graph)
	if len(databases) == 0 {
		return nil
	}
	leg := float32(databases[0].Leg)
	return &Drive{Walk: 1.45 * leg, Run: 4.3 * leg, feet: a.NewFeet(), rates: map[*sinew.Clip]float64{}} // A person's.
}

// Drive returns the steering of the running graph, or nil unless that matches motion.
func (a *Animator) Drive() *Drive {
	if !a.Running() {
		return nil
	}
	return a.graph.drive
}

// Match returns what is being matched, or nil. It holds until the next call.
func (a *Animator) Match() *animator.Match {
	if d := a.Drive(); d != nil && a.graph.Match(&d.match) {
		return &d.match
	}
	return nil
}

// RateOf returns the frames a second of a clip that is being matched.
func (a *Animator) RateOf(clip *sinew.Clip) float64 {
	rates := a.Drive().rates
	if _, known := rates[clip]; !known {
		if keys, err := clip.Source(); err == nil {
			rates[clip] = timeline.RateOf(keys)
		}
	}
	return rates[clip]
}

// steer passes the keys on, and locks the feet unless the character is kept in place.
func (a *Animator) steer(t *Take) {
	d := a.Drive()
	if d == nil {
		return
	}
	sin, cos := math.Sincos(float64(a.Camera.Yaw))
	right, away := mgl32.Vec3{float32(cos), 0, float32(-sin)}, mgl32.Vec3{float32(-sin), 0, float32(-cos)}
	speed, facing := d.Walk, mgl32.Vec3{}
	if d.Running {
		speed = d.Run
	}
	if d.Strafing {
		facing = away
	}
	a.graph.Steer(right.Mul(d.Stick[0]).Add(away.Mul(d.Stick[1])).Mul(speed/max(d.Stick.Len(), 1)), facing)
	if !a.InPlace {
		t.stack.Constraints = append([]animator.Constraint{d.feet}, t.stack.Constraints...)
	}
}
