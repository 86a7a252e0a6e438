package bake

import (
	"errors"
	"fmt"

	"github.com/sinew/sinew/skeleton"
)

// valid says which of a call's models is at fault.
func valid(which string, model *skeleton.Model) error {
	if err := model.Validate(); err != nil {
		return fmt.Errorf("%s: %w", which, err)
	}
	return nil
}

func validPose(pose *skeleton.Pose) error {
	if pose == nil {
		return errors.New("the pose is nil")
	}
	if err := valid("the pose's model", pose.Model()); err != nil {
		return err
	}
	if s := pose.Model().Skeleton; len(pose.Locals) != len(s.Joints) || len(pose.Weights) != len(s.Morphs) {
		return errors.New("the pose does not have its model's joints and morphs")
	}
	return nil
}

// checked catches a pose so large or so small that its numbers overflow.
func checked(model *skeleton.Model) (*skeleton.Model, error) {
	if err := model.Validate(); err != nil {
		return nil, fmt.Errorf("the pose cannot be baked: %w", err)
	}
	return model, nil
}
