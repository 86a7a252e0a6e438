package modelfile

import (
	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/skeleton"
)

// WithSprings returns a model with the springs of a file, or with no path the model itself. An empty file takes them away.
func WithSprings(model *skeleton.Model, path string) (*skeleton.Model, error) {
	if path == "" {
		return model, nil
	}
	result := *model
	var err error
	if result.Springs, err = asset.LoadSprings(path, model.Skeleton); err != nil {
		return nil, err
	}
	if len(result.Springs.Chains)+len(result.Springs.Colliders) == 0 {
		result.Springs = nil
	}
	return &result, nil
}
