package sinew

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/schedule"
	"github.com/sinew/sinew/skeleton"
)

// A Level says what one level of detail saves, beside showing its own meshes.
// It keeps the savings of the level before, so the zero value changes only the meshes.
type Level struct {
	// MinSize is the least size on screen that the level is for: the model's extent over the view's
	// height. It must not be above that of the level before. 0 takes the model's own; see [skeleton.Level].
	MinSize float32
	// Rate poses a character in one frame of so many, up to 255, and lets its animator skip
	// the others. Root motion then comes in steps too. 0 keeps the rate of the level before, or 1.
	Rate int
	// Still names joints, such as fingers or a jaw, that stay at rest with all that hangs
	// from them, and with the morphs that they carry. Shapes and overrides still move them. The first level has none.
	Still []string
	// Unconstrained fades a character's constraints out, and then stops solving them. Like an
	// animator's skips, it needs package ecs, or a loop that asks Skip before each update.
	Unconstrained bool
}

// Levels gives a rig levels of detail, finest first: as many as the model has or as are given, whichever is more, up
// to 8. The back end chooses each character's by its size in the views. With no view, all have the first.
//
// Joint queries, attachments and constraints have the whole pose of the present, whatever is drawn.
// After [Rig.Replace] the levels go with the new model's, and joints that it lacks are ignored.
func Levels(levels ...Level) RigOption {
	own := append([]Level{}, levels...)
	for i := range own {
		own[i].Still = slices.Clone(own[i].Still)
	}
	return func(s *rigSettings) { s.levels = own }
}

// findLevels joins the levels that were asked for, if any, with a valid model's. A model that replaces another may lack some joints.
func findLevels(model *skeleton.Model, asked []Level, replacing bool) (levels []frame.Level, err error) {
	if asked == nil {
		return nil, nil
	}
	count := max(len(asked), len(model.Levels))
	if count > frame.MaxLevels {
		return nil, fmt.Errorf("there are %d levels of detail, and the limit is %d", count, frame.MaxLevels)
	}
	before := frame.Level{Rate: 1}
	for i := range count {
		var l Level
		if i < len(asked) {
			l = asked[i]
		}
		if i < len(model.Levels) {
			l.MinSize = cmp.Or(l.MinSize, model.Levels[i].MinSize)
		}
		switch {
		case l.MinSize < 0 || !finite([]float32{l.MinSize}):
			return nil, fmt.Errorf("level %d: MinSize is %v, but must be finite and not negative", i, l.MinSize)
		case i > 0 && l.MinSize > before.MinSize:
			return nil, fmt.Errorf("level %d: MinSize is %v, but must not be above the %v of the level before", i, l.MinSize, before.MinSize)
		case i > 0 && before.MinSize == 0 && i < len(asked) && !replacing:
			return nil, fmt.Errorf("level %d would never be used, since the level before has no MinSize, here or in the model", i)
		case i == 0 && len(l.Still) > 0:
			return nil, errors.New("level 0 is the whole pose, and cannot leave joints still")
		case l.Rate < 0 || l.Rate > schedule.MaxRate:
			return nil, fmt.Errorf("level %d: Rate is %d, but must be from 0 to %d", i, l.Rate, schedule.MaxRate)
		}
		before = frame.Level{MinSize: l.MinSize, Rate: cmp.Or(uint32(l.Rate), before.Rate), Unconstrained: l.Unconstrained || before.Unconstrained}
		for _, name := range l.Still {
			joint, err := model.Skeleton.Find(name)
			if err == nil {
				before.Still = append(before.Still, joint)
			} else if !replacing {
				return nil, fmt.Errorf("level %d: %w", i, err)
			}
		}
		levels = append(levels, before)
	}
	return levels, nil
}
