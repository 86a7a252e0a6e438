package bake

import (
	"cmp"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// How far below level the arms are in the usual poses, in radians.
const (
	TPose = 0.0
	APose = math.Pi / 4
)

// HumanPose returns a humanoid standing with its legs straight down, its feet
// flat, and its arms straight out, palms down, some radians below level: [TPose]
// or [APose]. The rest of it is as in its neutral pose. The joint map may be nil.
// [HumanPoseWith] is the same, with more options and with warnings.
func HumanPose(model *skeleton.Model, armsDown float32, joints *JointMap) (*skeleton.Pose, error) {
	pose, _, err := HumanPoseWith(model, HumanPoseOptions{ArmsDown: armsDown, Joints: joints})
	return pose, err
}

// HumanPoseOptions change what [HumanPoseWith] does. The zero value gives a T pose.
type HumanPoseOptions struct {
	ArmsDown  float32        // In radians below level, up to π/2 either way.
	Joints    *JointMap      // Its target's roles override what is found.
	Reference *skeleton.Pose // A pose in which the model stands straight; see [RetargetOptions.Reference].

	_ [0]func() // Not comparable, so that a field of any type can be added.
}

// HumanPoseWith is like [HumanPose], with options. The warnings say what had to be guessed.
func HumanPoseWith(model *skeleton.Model, options HumanPoseOptions) (pose *skeleton.Pose, warnings []string, err error) {
	if !(mgl32.Abs(options.ArmsDown) <= math.Pi/2) {
		return nil, nil, fmt.Errorf("the arms cannot be %v radians below level; the most, up or down, is π/2", options.ArmsDown)
	}
	if err := cmp.Or(model.Validate(), validReference(options.Reference)); err != nil {
		return nil, nil, err
	}
	c, err := options.Joints.target(model)
	if err != nil {
		return nil, nil, err
	}
	if options.Reference != nil && !c.adopt(options.Reference) {
		return nil, nil, ErrReferenceMismatch
	}
	b, err := c.body()
	if err != nil {
		return nil, nil, fmt.Errorf("the model is not a humanoid: %w", err)
	}
	p := b.TPosture()
	for _, side := range humanoid.Sides {
		b.Rotate(p, b.Limbs[anatomy.LeftArm+side].Upper, mgl32.QuatRotate(-side.Sign()*options.ArmsDown, space.Front))
	}
	pose = b.Neutral.Clone(0)
	b.Apply(pose, p)
	for j, local := range pose.Locals {
		pose.Locals[j] = space.Snapped(local, b.Neutral.Locals[j], b.Leg/space.Scale(space.ParentMatrix(pose, j)))
	}
	pose.Compose()
	return pose, c.warnings("the model", b), nil
}
