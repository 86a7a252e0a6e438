package bake

import (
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
// or [APose]. The rest of it is as in the bind pose. The joint map may be nil.
func HumanPose(model *skeleton.Model, armsDown float32, joints *JointMap) (*skeleton.Pose, error) {
	if !(mgl32.Abs(armsDown) <= math.Pi/2) {
		return nil, fmt.Errorf("the arms cannot be %v radians below level; the most, up or down, is π/2", armsDown)
	}
	if err := model.Validate(); err != nil {
		return nil, err
	}
	rig, err := joints.targetRig(model)
	if err != nil {
		return nil, err
	}
	b, err := newBody(anatomy.BindPose(model), rig)
	if err != nil {
		return nil, fmt.Errorf("the model is not a humanoid: %w", err)
	}
	turns, lowered := make([]mgl32.Quat, len(b.bones)), make([]mgl32.Quat, len(b.bones))
	for i, bone := range b.bones {
		if lowered[i] = mgl32.QuatIdent(); bone.parent >= 0 {
			lowered[i] = lowered[bone.parent]
		}
		for _, side := range humanoid.Sides {
			if bone.role == side.Of(humanoid.UpperArm) {
				lowered[i] = mgl32.QuatRotate(armsDown, b.frame.Rotate(mgl32.Vec3{0, 0, 2*float32(side) - 1}))
			}
		}
		turns[i] = lowered[i].Mul(bone.toT)
	}
	pose := b.neutral.Clone(0)
	matrices := b.arrange(nil, turns)
	b.apply(pose, matrices)
	// Straight legs are longer, so the hips rise to leave the feet on the ground.
	up := b.frame.Rotate(space.Up)
	b.shift(matrices, up.Mul(b.middle(b.neutral, humanoid.Foot).Sub(b.middle(pose, humanoid.Foot)).Dot(up)))
	b.apply(pose, matrices)
	for j, local := range pose.Locals {
		pose.Locals[j] = space.Snapped(local, b.neutral.Locals[j], b.leg/space.Scale(space.ParentMatrix(pose, j)))
	}
	pose.Compose()
	return pose, nil
}
