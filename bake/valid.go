package bake

import (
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

// checked catches a pose so large or so small that its numbers overflow.
func checked(model *skeleton.Model) (*skeleton.Model, error) {
	if err := model.Validate(); err != nil {
		return nil, fmt.Errorf("the pose cannot be baked: %w", err)
	}
	return model, nil
}
