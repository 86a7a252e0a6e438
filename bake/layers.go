package bake

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// Additive returns a clip's difference from a reference clip's pose at a time, laid over the rest pose. Where the two
// agree it rests. On an additive layer, with the rest pose for a reference, it adds what the clip would have with that one.
func Additive(clip, reference *skeleton.Clip, time float64) (*skeleton.Clip, error) {
	if err := errors.Join(clip.Validate(), reference.Validate()); err != nil {
		return nil, err
	}
	if reference.Skeleton != clip.Skeleton {
		return nil, errors.New("the reference is on another skeleton; see Clip.Bind")
	}
	return checkedClip(additive(clip, reference, time))
}

func additive(clip, reference *skeleton.Clip, time float64) (*skeleton.Clip, error) {
	if !(time >= 0 && float32(time) <= float32(reference.Duration)) {
		return nil, fmt.Errorf("the reference %q ends at %.4g s, and has no pose at %.4g s", reference.Name, reference.Duration, time)
	}
	poses := map[property]mgl32.Vec4{}
	for _, track := range reference.Tracks {
		poses[propertyOf(&track)] = track.Sample(time)
	}
	return orSame(clip, mapKeys(clip, func(track skeleton.Track) skeleton.Track {
		pose, keyed := poses[propertyOf(&track)]
		if !keyed {
			return track
		}
		rest := restValue(clip.Skeleton, propertyOf(&track))
		if track.Channel != skeleton.Rotation {
			return mapValues(track, func(v mgl32.Vec4) mgl32.Vec4 { return v }, rest.Sub(pose))
		}
		undo := quatOf(rest).Mul(quatOf(pose).Conjugate())
		return mapValues(track, func(v mgl32.Vec4) mgl32.Vec4 { return vecOf(undo.Mul(quatOf(v))) }, mgl32.Vec4{})
	})), nil
}

func restValue(s *skeleton.Skeleton, p property) mgl32.Vec4 {
	if p.channel == skeleton.MorphWeight {
		return mgl32.Vec4{s.Morphs[p.target].Rest}
	}
	value := valueOf(s.Joints[p.target].Rest, p.channel)
	if p.channel == skeleton.Rotation {
		return value.Normalize()
	}
	return value
}

// OnlyJoints returns a clip with only the tracks of some joints and of all below them, and of the morphs that those carry.
// Joints are named as for [skeleton.Skeleton.Find].
func OnlyJoints(clip *skeleton.Clip, joints ...string) (*skeleton.Clip, error) {
	if err := clip.Validate(); err != nil {
		return nil, err
	}
	return onlyJoints(clip, joints)
}

func onlyJoints(clip *skeleton.Clip, joints []string) (*skeleton.Clip, error) {
	s := clip.Skeleton
	mask := s.NewMask()
	for _, name := range joints {
		joint, err := s.Find(name)
		if err != nil {
			return nil, err
		}
		mask.SetBranch(s, joint, 1)
	}
	result := *clip
	result.Tracks = slices.DeleteFunc(slices.Clone(clip.Tracks), func(track skeleton.Track) bool {
		if !movesJoint(track) {
			return mask[s.Morphs[track.Target].Joint] == 0
		}
		return mask[track.Target] == 0
	})
	if len(result.Tracks) == 0 {
		return nil, fmt.Errorf("it has no track for %s or for any joint below", list(joints))
	}
	return orSame(clip, &result), nil
}
