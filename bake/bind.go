package bake

import (
	"errors"
	"slices"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/skeleton"
)

// Bind returns a model whose rest pose is its bind pose. Nothing is lost: no
// vertex changes, and every clip looks as it did. The character stays upright
// and as large as it was, even where its mesh is stored in other units or axes.
func Bind(model *skeleton.Model) (*skeleton.Model, error) {
	if err := model.Validate(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(model.Meshes, func(mesh *skeleton.Mesh) bool { return !isRigid(mesh) }) {
		return nil, errors.New("the model has no skin, and so no bind pose")
	}
	pose, fit, err := shaped(anatomy.BindPose(model), nil)
	if err != nil {
		return nil, err
	}
	return checked(reposed(pose, fit))
}
