package bake

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/simplify"
	"github.com/sinew/sinew/skeleton"
)

// LevelOptions say which levels of detail [AddLevels] makes. The zero value has the defaults.
type LevelOptions struct {
	// Shares are the parts of the model's triangles that the levels after the
	// first may have, falling, between 0 and 1. There are up to 7. The default is 0.5, 0.15 and 0.04.
	Shares []float64
	// Pixels is the error that may show in a view 1,080 pixels high. It sets
	// the size on screen at which each level takes over. The default is 1.
	Pixels float64
}

// Validate returns the first fault in the options, or nil.
func (o LevelOptions) Validate() error {
	if len(o.Shares) >= frame.MaxLevels {
		return fmt.Errorf("there are %d coarser levels, and a rig can have %d", len(o.Shares), frame.MaxLevels-1)
	}
	last := 1.0
	for _, share := range o.Shares {
		if !(share > 0 && share < last) {
			return fmt.Errorf("a level's share of the triangles is %.4g%%, but must be above 0 and below %.4g%%", 100*share, 100*last)
		}
		last = share
	}
	if !(o.Pixels >= 0) || math.IsInf(o.Pixels, 1) {
		return fmt.Errorf("the error that may show is %v pixels, but must be finite and above 0", o.Pixels)
	}
	return nil
}

// A LevelReport describes one level of detail. An error is the furthest that any of the
// model's vertices lies from the level's surface, as a share of the model's extent.
type LevelReport struct {
	Triangles int
	RestError float64 // In the rest pose.
	Error     float64 // In the worst of 48 unlike poses of the clips or, with no clips, with every joint bent and morph set.
	Clip      string  // The clip of that pose, if it has one.
	Time      float64 // In that clip.
}

// AddLevels returns a model with levels of detail in place of any that it had, and a report
// for each. Level 0 is the model as it is, and the others have simplified meshes.
//
// Triangles go first where they are least missed, over all meshes and in motion, so a small
// mesh may be left out of a level. Borders and seams only grow coarser, and never open or
// smear. Each vertex has the weights and morph deltas of one of the model's.
func AddLevels(model *skeleton.Model, options LevelOptions) (*skeleton.Model, []LevelReport, error) {
	if err := cmp.Or(model.Validate(), options.Validate()); err != nil {
		return nil, nil, err
	}
	if simplify.Triangles(model) == 0 {
		return nil, nil, errors.New("the model has no triangles to simplify")
	}
	for _, mesh := range model.Meshes {
		if len(mesh.AtLevel(0)) == 0 && len(mesh.Primitives) > 0 {
			return nil, nil, fmt.Errorf("the mesh %q is a level of detail already; to make new ones, export the model with only its finest meshes", mesh.Name)
		}
	}
	if len(options.Shares) == 0 {
		options.Shares = []float64{0.5, 0.15, 0.04}
	}
	result, measured := simplify.Levels(model, options.Shares, cmp.Or(options.Pixels, 1))
	if err := result.Validate(); err != nil {
		return nil, nil, fmt.Errorf("the model's numbers are too large or too small to simplify: %w", err)
	}
	reports := make([]LevelReport, len(measured))
	for l, m := range measured {
		reports[l] = LevelReport{Triangles: m.Triangles, RestError: m.RestError, Error: m.Error, Time: m.Time}
		if m.Clip != nil {
			reports[l].Clip = m.Clip.Name
		}
	}
	return result, reports, nil
}
