package preview

import (
	"errors"
	"math"
	"slices"

	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/internal/spring"
)

// rigging returns the constraints that the model's own file asks of a take. The rest pose has only a face.
func (ts *Takes) rigging(t *Take) (constraints []animator.Constraint) {
	model := ts.Library.Model
	face := &animator.Face{Expressions: map[string]float32{}}
	for _, e := range model.Expressions {
		if weight := ts.Expressions[e.Name]; weight != 0 {
			face.Expressions[e.Name] = weight
		}
	}
	if i := slices.IndexFunc(ts.Targets, func(t scene.Target) bool { return t.Look }); i >= 0 && t.Index == 0 && model.LookAt != nil {
		face.LookAt.Point, face.LookWeight = ts.Targets[i].Position, ts.Targets[i].Weight
	}
	if len(face.Expressions) > 0 || face.LookWeight > 0 {
		constraints = append(constraints, face)
	}
	if len(model.Constraints) > 0 && ts.Pose == scene.Animated {
		constraints = append(constraints, &animator.JointConstraints{})
	}
	if ts.swings() {
		constraints = append(constraints, &animator.Springs{Weight: 1})
	}
	return constraints
}

func (ts *Takes) swings() bool {
	return ts.Library.Model.Springs != nil && !ts.NoSprings && ts.Pose == scene.Animated
}

// leadIn plays the moments before the timeline's, where a take has not just been through them,
// so that scrubbing and pictures show springs as playing does. It returns the step that is left to take.
func (ts *Takes) leadIn(t *Take, dt float64) (left float64, err error) {
	const steps, step, longestFrame = 3 * spring.Rate, 1.0 / spring.Rate, 0.1
	if !ts.swings() || dt > 0 && dt <= longestFrame {
		return dt, nil
	}
	t.stack.Release()
	from, to := ts.timeline.Span()
	for i := steps; i > 0; i-- {
		time := ts.Time - float64(i)*step
		if !ts.Once && to > from && ts.Time >= from {
			time -= (to - from) * min(math.Floor((time-from)/(to-from)), 0)
		}
		if err := errors.Join(ts.play(t, ts.blend(t.Index, max(time, 0), ts.InPlace)), t.stack.Update(step)); err != nil {
			return 0, err
		}
	}
	return step, nil
}
