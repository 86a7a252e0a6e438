package bridge

// Centered returns the form of a living *sinew.Clip, or of its mirror image, that package centering gives. The root package sets it.
var Centered func(clip any, hips int, mirrored bool) (any, error)
