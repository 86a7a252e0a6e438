package session

import (
	"errors"
	"math"
	"slices"

	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/internal/spring"
)

// rigging returns the constraints that the model's own file asks of a take. The rest pose has only a face.
func (s *Session) rigging(t *take) (constraints []animator.Constraint) {
	model := s.Library.Model
	face := &animator.Face{Expressions: map[string]float32{}}
	for _, e := range model.Expressions {
		if weight := s.Expressions[e.Name]; weight != 0 {
			face.Expressions[e.Name] = weight
		}
	}
	if i := slices.IndexFunc(s.Targets, func(t Target) bool { return t.Look }); i >= 0 && t.index == 0 && model.LookAt != nil {
		face.LookAt.Point, face.LookWeight = s.Targets[i].Position, s.Targets[i].Weight
	}
	if len(face.Expressions) > 0 || face.LookWeight > 0 {
		constraints = append(constraints, face)
	}
	if len(model.Constraints) > 0 && s.Pose == Animated {
		constraints = append(constraints, &animator.JointConstraints{})
	}
	if s.swings() {
		constraints = append(constraints, &animator.Springs{Weight: 1})
	}
	return constraints
}

func (s *Session) swings() bool {
	return s.Library.Model.Springs != nil && !s.Still && s.Pose == Animated
}

// leadIn plays the moments before the timeline's, where a take has not just been through them,
// so that scrubbing and pictures show springs as playing does. It returns the step that is left to take.
func (s *Session) leadIn(t *take, dt float64) (left float64, err error) {
	const steps, step, longestFrame = 3 * spring.Rate, 1.0 / spring.Rate, 0.1
	if !s.swings() || dt > 0 && dt <= longestFrame {
		return dt, nil
	}
	t.stack.Release()
	from, to := s.Span()
	for i := steps; i > 0; i-- {
		time := s.Time - float64(i)*step
		if !s.Once && to > from && s.Time >= from {
			time -= (to - from) * min(math.Floor((time-from)/(to-from)), 0)
		}
		if err := errors.Join(s.play(t, s.blend(t.index, max(time, 0), s.InPlace)), t.stack.Update(step)); err != nil {
			return 0, err
		}
	}
	return step, nil
}
