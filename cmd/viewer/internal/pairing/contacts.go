package pairing

import (
	"math"
	"slices"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/contact"
	"github.com/sinew/sinew/skeleton"
)

// A Contact says when a part of a body is on the floor.
type Contact struct {
	Name  string
	Roles []humanoid.Role // It lies among the joints of these.
	Spans [][2]float64    // In the seconds of that body's own clip.
}

// At reports whether it touches at a time.
func (c Contact) At(time float64) bool {
	return slices.ContainsFunc(c.Spans, func(span [2]float64) bool { return time >= span[0] && time <= span[1] })
}

// findContacts measures a clip, which may be nil, as retargeting measures its source. Every body has the same list, in the same order.
func (s *Side) findContacts(clip *skeleton.Clip) {
	const rate, mostSteps, planted, near = 30, 10_000, 0.5, 0.9
	if s.Contacts, s.floor = nil, 0; clip == nil || s.body == nil {
		return
	}
	floor, steps := s.body.FloorOf(clip), int(min(math.Round(clip.Duration*rate), mostSteps))
	interval := clip.Duration / float64(max(steps, 1))
	times, postures := make([]float32, steps+1), make([]anatomy.Posture, steps+1)
	pose, reader := s.body.Neutral.Clone(0), s.body.Reader()
	for i := range times {
		times[i] = float32(float64(i) * interval)
		pose.Sample(clip, float64(times[i]))
		postures[i] = reader.Read(pose, floor.Height)
	}
	touches := contact.Find(s.body, times, postures, floor.Solid)
	add := func(name string, weights []float32, least float32, roles ...humanoid.Role) {
		c := Contact{Name: name, Roles: slices.DeleteFunc(roles, func(role humanoid.Role) bool { return s.Rig[role] < 0 })}
		for i, weight := range weights {
			if weight < least || len(c.Roles) == 0 {
				continue
			}
			if i == 0 || weights[i-1] < least {
				c.Spans = append(c.Spans, [2]float64{(float64(i) - 0.5) * interval})
			}
			c.Spans[len(c.Spans)-1][1] = (float64(i) + 0.5) * interval
		}
		s.Contacts = append(s.Contacts, c)
	}
	for i, name := range []string{"Left", "Right"} {
		side := humanoid.Sides[i]
		add(name+" foot", touches.Planted[anatomy.LeftLeg+i], planted, side.Of(humanoid.Foot), side.Of(humanoid.Toes))
		add(name+" knee", touches.Near[anatomy.Middle(anatomy.LeftLeg+i)], near, side.Of(humanoid.LowerLeg))
		add(name+" hand", touches.Planted[anatomy.LeftArm+i], planted, side.Of(humanoid.Hand))
	}
	add("Seat", touches.Near[anatomy.Seat], near, humanoid.Hips)
	add("Back", touches.Near[anatomy.Back], near, humanoid.Left.Of(humanoid.UpperArm), humanoid.Right.Of(humanoid.UpperArm))
	s.floor = floor.Height
}
