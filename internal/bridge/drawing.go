package bridge

import "github.com/sinew/sinew/internal/frame"

// Drawable returns the rig of a living *sinew.Character, or nil if there is nothing to draw: it is hidden, it has no
// output yet, or the service culls and finds it outside these views. The root package sets it.
var Drawable func(character any, views *frame.Views) *frame.Rig

// Tables returns those of a *sinew.Rig, or nil if it is nil or was removed. The root package sets it.
var Tables func(rig any) *frame.Rig
