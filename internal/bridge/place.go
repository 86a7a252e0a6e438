package bridge

import "github.com/go-gl/mathgl/mgl32"

// MostPlaced is how many characters [PlaceMoved] takes at a time.
const MostPlaced = 64

// PlaceMoved places those of a *[]sinew.Character that are alive and elsewhere than their matrix. The
// others are left alone, so that they are not uploaded. The root package sets it.
var PlaceMoved func(characters any, placements []*mgl32.Mat4)
