package animator

import (
	"slices"

	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
)

// distanceFadeTime is how many seconds constraints take to fade out with distance, or back in.
const distanceFadeTime = 0.3

// A distanceFade is how far a stack has given way to its character's level of detail.
type distanceFade struct {
	out     float32 // From 0 to 1.
	leaving bool
}

// Skip reports whether the stack sits this frame out, since its character is at a level of detail that is
// [sinew.Level.Unconstrained]. If not, update it as usual: its results fade out over 0.3 s first, and back
// in on the way back. Package ecs calls it for each stack.
//
// A stack with a [Ragdoll] that has any weight is solved at every distance, or a fallen character would stand up.
func (s *Stack) Skip() bool {
	if s == nil {
		return false
	}
	detail := bridge.Open(&s.character).Detail(s.fade.leaving)
	s.fade.leaving = detail.Unconstrained && !slices.ContainsFunc(s.Constraints, isLimp)
	return s.fade.leaving && s.fade.out == 1 && len(s.results) == 0 && detail.Version == s.version
}

func isLimp(constraint Constraint) bool {
	ragdoll, _ := constraint.(*Ragdoll)
	return ragdoll != nil && ragdoll.Weight > 0
}

// advance moves the fade on, and reports whether anything of the constraints still shows.
func (f *distanceFade) advance(dt float64) (shows bool) {
	if f.leaving {
		f.out = min(f.out+float32(dt/distanceFadeTime), 1)
	} else if f.out > 0 {
		f.out = max(f.out-float32(dt/distanceFadeTime), 0)
	}
	return f.out < 1
}

// fadeResults takes the stack's results part of the way back to the pose that it started from.
func (p *Pose) fadeResults() {
	share := posemath.Ease(1 - p.stack.fade.out)
	joints, morphs := frame.SplitOverrides(p.stack.results)
	for i := range morphs {
		morph, amount := morphs[i].Morph()
		morphs[i] = frame.MorphOverride(morph, share*amount)
	}
	for i := range joints {
		result := &joints[i]
		var local posemath.Transform
		p.input.Locals.Joint(&local, int(result.Joint))
		if below := p.overrideOf(int(result.Joint)); below != nil {
			below.Apply(&local)
		}
		local.Rotation = local.Rotation.Unit()
		local.Override(result.Translation, result.Rotation, result.Scale, share)
		result.Translation, result.Rotation, result.Scale = local.Translation, local.Rotation.Unit(), local.Scale
	}
}
