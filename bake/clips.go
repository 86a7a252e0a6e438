package bake

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sinew/sinew/skeleton"
)

// AddClips returns a model that also has some clips, such as those that [Retarget]
// made for it; with any on another skeleton, the result is not valid. One whose name is
// empty or taken is named after the file that it came from:
// "walk", else "walk/Take 1", else "walk/Take 1 (2)".
func AddClips(model *skeleton.Model, clips []*skeleton.Clip, file string) *skeleton.Model {
	result, file := *model, cmp.Or(file, "clip")
	result.Clips = slices.Clone(model.Clips)
	taken := map[string]bool{"": true}
	for _, clip := range model.Clips {
		taken[clip.Name] = true
	}
	for _, clip := range clips {
		renamed, stem := *clip, file
		if clip.Name != "" && clip.Name != file && (len(clips) > 1 || taken[file]) {
			stem += "/" + clip.Name
		}
		for n := 1; taken[renamed.Name]; n++ {
			renamed.Name = stem
			if n > 1 {
				renamed.Name = fmt.Sprintf("%s (%d)", stem, n)
			}
		}
		taken[renamed.Name], result.Clips = true, append(result.Clips, &renamed)
	}
	return &result
}
