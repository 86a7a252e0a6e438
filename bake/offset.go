package bake

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// A JointOffset turns and moves a joint from wherever a clip has it, as an additive layer would.
type JointOffset struct {
	Joint  string     `json:"joint"`           // Named as for [skeleton.Skeleton.Find].
	Rotate mgl32.Vec3 `json:"rotate,omitzero"` // Degrees about the joint's own X, then Y, then Z, as the clip has those.
	Move   mgl32.Vec3 `json:"move,omitzero"`   // In its parent's space.
}

// Apply returns a joint's local transform with the offset.
func (o JointOffset) Apply(local skeleton.Transform) skeleton.Transform {
	local.Translation, local.Rotation = local.Translation.Add(o.Move), local.Rotation.Mul(space.FromEuler(o.Rotate))
	return local
}

func (o JointOffset) validate() error {
	if o.Joint == "" {
		return errors.New("each needs a joint")
	}
	if slices.ContainsFunc(slices.Concat(o.Rotate[:], o.Move[:]), func(x float32) bool { return x*0 != 0 }) {
		return fmt.Errorf("the numbers for %q must be finite", o.Joint)
	}
	return nil
}

// OffsetJoints returns a clip with some offsets in every frame, applied in order. Keys keep their times, and a channel that had none gets one.
func OffsetJoints(clip *skeleton.Clip, offsets ...JointOffset) (*skeleton.Clip, error) {
	if err := clip.Validate(); err != nil {
		return nil, err
	}
	return checkedClip(offsetJoints(clip, offsets))
}

func offsetJoints(clip *skeleton.Clip, offsets []JointOffset) (*skeleton.Clip, error) {
	for _, o := range offsets {
		if err := o.validate(); err != nil {
			return nil, err
		}
		joint, err := clip.Skeleton.Find(o.Joint)
		if err != nil {
			return nil, err
		}
		keys := keysOf(clip, joint)
		if o.Move != (mgl32.Vec3{}) {
			clip = withTracks(clip, mapValues(keys.track(skeleton.Translation), func(v mgl32.Vec4) mgl32.Vec4 { return v }, o.Move.Vec4(0)))
		}
		if turn := space.FromEuler(o.Rotate); turn.V.Len() > 1e-6 {
			clip = withTracks(clip, mapValues(keys.track(skeleton.Rotation), func(v mgl32.Vec4) mgl32.Vec4 { return vecOf(quatOf(v).Mul(turn)) }, mgl32.Vec4{}))
		}
	}
	return clip, nil
}
