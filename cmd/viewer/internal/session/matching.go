package session

import (
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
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
	return &Drive{Walk: 1.45 * leg, Run: 4.3 * leg, feet: a.Feet(), rates: map[*sinew.Clip]float64{}} // A person's.
}

// Drive returns the steering of the running graph, or nil unless that matches motion.
func (s *Session) Drive() *Drive {
	if s.graph == nil {
		return nil
	}
	return s.graph.drive
}

// Match returns what is being matched, or nil. It holds until the next call.
func (s *Session) Match() *animator.Match {
	if d := s.Drive(); d != nil && s.graph.Match(&d.match) {
		return &d.match
	}
	return nil
}

// RateOf returns the frames a second of a clip that is being matched.
func (s *Session) RateOf(clip *sinew.Clip) float64 {
	rates := s.Drive().rates
	if _, known := rates[clip]; !known {
		if keys, err := clip.Source(); err == nil {
			rates[clip] = guessRate(keyTimes(keys.Tracks))
		}
	}
	return rates[clip]
}

// steer passes the keys on, and locks the feet unless the character is kept in place.
func (s *Session) steer(t *take) {
	d := s.Drive()
	if d == nil {
		return
	}
	sin, cos := math.Sincos(float64(s.Camera.Yaw))
	right, away := mgl32.Vec3{float32(cos), 0, float32(-sin)}, mgl32.Vec3{float32(-sin), 0, float32(-cos)}
	speed, facing := d.Walk, mgl32.Vec3{}
	if d.Running {
		speed = d.Run
	}
	if d.Strafing {
		facing = away
	}
	s.graph.Steer(right.Mul(d.Stick[0]).Add(away.Mul(d.Stick[1])).Mul(speed/max(d.Stick.Len(), 1)), facing)
	if !s.InPlace {
		t.stack.Constraints = append([]animator.Constraint{d.feet}, t.stack.Constraints...)
	}
}

// These are the colours of the two trajectories.
var (
	WantedColor  = pastColor
	MatchedColor = selectedColor
)

func (p *painter) paintTrajectories() {
	match := p.Match()
	if match == nil {
		return
	}
	paint := func(points []animator.Waypoint, c color.NRGBA) {
		last := p.place.Col(3).Vec3()
		for _, point := range points {
			p.picture.OnTop.AddLine(last, point.Place, c, 2)
			p.picture.OnTop.AddLine(point.Place, point.Place.Add(point.Facing.Mul(0.1*p.Library.Scale)), c, 4)
			p.dot(point.Place, c, 7)
			last = point.Place
		}
	}
	paint(match.Wanted, WantedColor)
	paint(match.Matched, MatchedColor)
}
