package checks

import (
	"slices"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/skeleton"
)

// floorRules are those that a clip's move to the origin mends if the whole clip is too high or too low, and otherwise does not.
var floorRules = []string{"through-floor", "floating"}

// Remedy returns the edit that mends a finding, if there is one.
func (c *Checks) Remedy(f bake.Finding) (edit bake.Edit, exists bool) {
	switch {
	case f.ID == "constant-track":
		return bake.Edit{Reduce: true}, true
	case f.ID == "loop-seam":
		edit.Loop = true
	case f.ID == "foot-slide":
		edit.PlantFeet = true
	case slices.Contains(floorRules, f.ID) && c.offTheFloor[c.Library.Model.Clips[f.Clip]]:
		edit.Origin = true
	default:
		return edit, false
	}
	edit.Clips = []string{c.Library.Reference(c.Library.ClipNames[f.Clip])}
	return edit, true
}

// offTheFloor tries the move to the origin on each clip that a floor rule has found, and returns those that it mends.
func offTheFloor(model *skeleton.Model, findings []bake.Finding) map[*skeleton.Clip]bool {
	moved, mended := *model, map[*skeleton.Clip]bool{}
	moved.Clips = nil
	var sources []*skeleton.Clip
	for _, f := range findings {
		if !slices.Contains(floorRules, f.ID) || mended[model.Clips[f.Clip]] {
			continue
		}
		source := model.Clips[f.Clip]
		if clip, err := bake.ToOrigin(model, source); err == nil {
			moved.Clips, sources, mended[source] = append(moved.Clips, clip), append(sources, source), true
		}
	}
	if len(sources) == 0 {
		return nil
	}
	var options bake.CheckOptions
	for _, rule := range bake.Rules() {
		if !slices.Contains(floorRules, rule.ID) {
			options.Ignore = append(options.Ignore, rule.ID)
		}
	}
	left, err := bake.Check(&moved, options)
	if err != nil {
		return nil
	}
	for _, f := range left {
		mended[sources[f.Clip]] = false
	}
	return mended
}
