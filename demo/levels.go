package demo

import (
	"github.com/sinew/sinew/internal/simplify"
	"github.com/sinew/sinew/skeleton"
)

// CharacterWithLevels returns [Character] with five levels of detail: all of its
// triangles, and 40%, 15%, 5% and 2% of them. Making them takes a fraction of a second.
func CharacterWithLevels() *skeleton.Model {
	const pixels = 1
	model, _ := simplify.Levels(Character(), []float64{0.4, 0.15, 0.05, 0.02}, pixels)
	return model
}
