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

// A Level says what one level of detail saves, beside showing its own meshes. It keeps the savings of the level before.
type Level struct {
	// MinSize is the least size on screen that the level is for, as in [skeleton.Level]. 0 means the model's.
	MinSize float32
	// Rate poses a character only every so many frames, up to 255. Its animator may skip the others, as package ecs has it do.
	Rate int
	// Still names joints, such as fingers or a jaw, that stay at rest with all that hangs
	// from them, and with the morphs that they carry. Shapes and overrides still move them. The first level has none.
	Still []string
	// Unconstrained has package ecs fade a character's constraints out, and stop solving them.
	Unconstrained bool
}

// Levels gives a rig levels of detail, up to 8: one for each of the model's Levels, or of these if they are more.
// The back end chooses each character's by its size in the views. With no view, all have the first.
//
// They change only what is drawn. Joint queries, attachments and constraints always have the whole pose.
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
