package skeleton

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/shaping"
)

// A Fit is a shape worked out for one skeleton.
type Fit struct {
	Joints  []JointFit
	Weights []float32
	Stride  float32
}

// A JointFit is what a shape does to one local transform.
type JointFit struct {
	Stretch     float32
	Lift, Scale mgl32.Vec3
}

// Apply returns a local transform, shaped.
func (f JointFit) Apply(local Transform) Transform {
	shaping.Joint(f).Apply(&local.Translation, &local.Scale)
	return local
}

// Fit works the shape out for a skeleton.
func (shape *Shape) Fit(s *Skeleton) (*Fit, error) {
	found, err := shape.fit(s)
	if err != nil {
		return nil, err
	}
	fit := &Fit{Weights: found.Weights, Stride: found.Stride}
	for _, joint := range found.Joints {
		fit.Joints = append(fit.Joints, JointFit(joint))
	}
	return fit, nil
}
