package skeleton

import (
	"errors"
	"fmt"

	"github.com/sinew/sinew/internal/posemath"
)

// An Inertia smooths a cut from one motion to another. It is the difference between
// them at the cut, in each joint's and morph's value and velocity. Added to the new
// motion it starts as the old one, and then dies away along a cubic. The zero value adds nothing.
type Inertia struct {
	seconds float64
	joints  []posemath.Offset
	morphs  []posemath.MorphOffset
}

// Begin starts an inertia that lasts some seconds, in place of any earlier one. From and to are the old
// and the new motion, each as two poses: at the cut, and step seconds later. A step of 0.001 suits.
// To interrupt an inertia, apply it to both poses of the old motion. An error changes nothing.
func (in *Inertia) Begin(seconds float64, from, to [2]*Pose, step float64) error {
	if !(seconds > 0 && step > 0 && finite(float32(seconds), float32(1/step))) {
		return fmt.Errorf("skeleton: Inertia.Begin: the duration is %v and the step %v, but both must be finite and above 0", seconds, step)
	}
	for _, p := range [...]*Pose{from[0], from[1], to[0], to[1]} {
		if p == nil || len(p.Locals) != len(from[0].Locals) || len(p.Weights) != len(from[0].Weights) {
			return errors.New("skeleton: Inertia.Begin: it needs four poses of one skeleton")
		}
	}
	in.seconds, in.joints, in.morphs = seconds, in.joints[:0], in.morphs[:0]
	perSecond := float32(1 / step)
	for j := range from[0].Locals {
		var offset posemath.Offset
		before, after := movingJoint(from, j, perSecond), movingJoint(to, j, perSecond)
		offset.Between(&before, &after, float32(seconds))
		in.joints = append(in.joints, offset)
	}
	for m := range from[0].Weights {
		var offset posemath.MorphOffset
		offset.Between(movingWeight(from, m, perSecond), movingWeight(to, m, perSecond), float32(seconds))
		in.morphs = append(in.morphs, offset)
	}
	return nil
}

func movingJoint(poses [2]*Pose, joint int, perSecond float32) posemath.Moving {
	return posemath.MovingFrom(poses[0].Locals[joint].plain(), poses[1].Locals[joint].plain(), perSecond)
}

func movingWeight(poses [2]*Pose, morph int, perSecond float32) posemath.MovingWeight {
	weight := poses[0].Weights[morph]
	return posemath.MovingWeight{Weight: weight, Rate: (poses[1].Weights[morph] - weight) * perSecond}
}

// Apply adds what is left of the inertia, some seconds after the cut, to a pose
// that has been blended with no overrides. It then applies those, and composes the pose.
func (in *Inertia) Apply(p *Pose, elapsed float64, overrides ...Override) {
	if elapsed < in.seconds && len(in.joints) == len(p.Locals) && len(in.morphs) == len(p.Weights) {
		start, slope := posemath.DecayWeights(float32(1 - max(0, elapsed)/in.seconds))
		for j := range p.Locals {
			local := p.Locals[j].plain()
			in.joints[j].Apply(&local, start, slope)
			p.Locals[j] = Transform{local.Translation.Array(), local.Rotation.Unit().Quat(), local.Scale.Array()}
		}
		for m, offset := range in.morphs {
			p.Weights[m] += offset.Start*start + offset.Slope*slope
		}
	}
	p.applyOverrides(overrides)
	p.Compose()
}
