package bridge

import "github.com/go-gl/mathgl/mgl32"

// IsElsewhere reports whether a *sinew.Character is alive and has another placement than a matrix. The root package sets it.
var IsElsewhere func(character any, placement *mgl32.Mat4) bool
