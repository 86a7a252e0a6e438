package ecs

import (
	"errors"
	"fmt"

	ark "github.com/mlange-42/ark/ecs"
)

// faults are the first few errors of a system's update, and a count of the rest.
type faults struct {
	list  []error
	count int
}

func (f *faults) add(entity ark.Entity, err error) {
	const most = 8
	if f.count++; f.count <= most {
		f.list = append(f.list, fmt.Errorf("ecs: entity %d: %w", entity.ID(), err))
	}
}

func (f *faults) take() error {
	if f.count > len(f.list) {
		f.list = append(f.list, fmt.Errorf("ecs: and %d errors more", f.count-len(f.list)))
	}
	err := errors.Join(f.list...)
	*f = faults{}
	return err
}
