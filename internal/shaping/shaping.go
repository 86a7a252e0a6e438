// Package shaping is the form that a skeleton.Shape takes once it is worked out
// for one skeleton. The back ends and baking read it, and no game sees it.
package shaping

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/posemath"
)

// A Fit is a shape worked out for one skeleton.
type Fit struct {
	Joints  []Joint
	Weights []float32 // Added to each morph's weight.
	Stride  float32   // What the hips' travel is multiplied by, and so root motion should be.
}

// None returns the fit that changes nothing.
func None(joints, morphs int) *Fit {
	unchanged := Joint{Stretch: 1, Scale: mgl32.Vec3{1, 1, 1}}
	return &Fit{Joints: slices.Repeat([]Joint{unchanged}, joints), Weights: make([]float32, morphs), Stride: 1}
}

// A Joint is what a shape does to one local transform.
type Joint struct {
	Stretch float32    // Multiplies the translation,
	Lift    mgl32.Vec3 // to which this is then added.
	Scale   mgl32.Vec3 // Multiplies the scale.
}

// Apply shapes a local transform, given the two parts of it that change.
func (j Joint) Apply(translation, scale *mgl32.Vec3) {
	local := posemath.Transform{Translation: posemath.FromVec3(*translation), Scale: posemath.FromVec3(*scale)}
	local.Shape(j.Stretch, posemath.FromVec3(j.Lift), posemath.FromVec3(j.Scale))
	*translation, *scale = local.Translation.Array(), local.Scale.Array()
}

// A Holder lets a public type have a fit that only [Of] can reach. A skeleton.Pose embeds one.
type Holder struct{ fit *Fit }

// Hold returns a holder of a fit, which may be nil.
func Hold(fit *Fit) Holder { return Holder{fit} }

func (h Holder) held() *Fit { return h.fit }

// Of returns the fit of the shape that a skeleton.Pose was given, or nil if it has none.
func Of(pose interface{ held() *Fit }) *Fit { return pose.held() }
