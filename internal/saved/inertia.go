package saved

import (
	"errors"
	"math"

	"github.com/sinew/sinew/internal/posemath"
)

// An Inertia is an inertialization that is running.
type Inertia struct {
	Layer  string         `json:"layer,omitempty"` // None if it is for several.
	Ticks  float32        `json:"ticks"`
	Left   uint64         `json:"left"`
	Joints []JointOffset  `json:"joints,omitempty"`
	Morphs []WeightOffset `json:"morphs,omitempty"`
}

// A JointOffset is a [posemath.Offset].
type JointOffset struct {
	Joint       string `json:"joint"`
	Translation Decay  `json:"translation,omitzero"`
	Rotation    Decay  `json:"rotation,omitzero"`
	Scale       Decay  `json:"scale,omitzero"`
}

// A Decay is a [posemath.Decay]: its start, and then its slope.
type Decay [6]float32

// A WeightOffset is a [posemath.MorphOffset].
type WeightOffset struct {
	Morph Name    `json:"morph"`
	Start float32 `json:"start"`
	Slope float32 `json:"slope"`
}

// NewJointOffset returns the stored form of a joint's offset.
func NewJointOffset(joint string, o *posemath.Offset) JointOffset {
	flat := func(d *posemath.Decay) Decay {
		return Decay{d.Start.X, d.Start.Y, d.Start.Z, d.Slope.X, d.Slope.Y, d.Slope.Z}
	}
	return JointOffset{joint, flat(&o.Translation), flat(&o.Rotation), flat(&o.Scale)}
}

// Offset is the inverse of NewJointOffset.
func (o *JointOffset) Offset() posemath.Offset {
	decay := func(d *Decay) posemath.Decay {
		return posemath.Decay{Start: posemath.Vec3{X: d[0], Y: d[1], Z: d[2]}, Slope: posemath.Vec3{X: d[3], Y: d[4], Z: d[5]}}
	}
	return posemath.Offset{Translation: decay(&o.Translation), Rotation: decay(&o.Rotation), Scale: decay(&o.Scale)}
}

// Validate checks the numbers.
func (in *Inertia) Validate() error {
	const largestTurn = 1e8 // Its fourth power is finite.
	valid := in.Ticks >= 0.5 && in.Ticks < 1<<61 && in.Left < 1<<61
	for i := range in.Joints {
		for _, x := range in.Joints[i].Rotation {
			valid = valid && math.Abs(float64(x)) <= largestTurn
		}
	}
	if !valid {
		return errors.New("the inertialization has a number out of range")
	}
	return nil
}
