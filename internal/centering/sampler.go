package centering

import (
	"slices"

	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// A Sampler follows a few joints through a clip, at a small part of the cost of whole poses.
type Sampler struct {
	skeleton *skeleton.Skeleton
	joints   []int // With their ancestors, in order.
	tracks   [][]*skeleton.Track
	matrices []posemath.Affine
}

// NewSampler returns a sampler of some joints of a valid clip.
func NewSampler(clip *skeleton.Clip, joints ...int) *Sampler {
	s := &Sampler{skeleton: clip.Skeleton, matrices: make([]posemath.Affine, len(clip.Skeleton.Joints))}
	for _, joint := range joints {
		s.joints = append(s.joints, clip.Skeleton.Chain(nil, joint)...)
	}
	slices.Sort(s.joints)
	s.joints = slices.Compact(s.joints)
	s.tracks = make([][]*skeleton.Track, len(s.joints))
	for i := range clip.Tracks {
		track := &clip.Tracks[i]
		if at, found := slices.BinarySearch(s.joints, track.Target); found && track.Channel != skeleton.MorphWeight {
			s.tracks[at] = append(s.tracks[at], track)
		}
	}
	return s
}

// At returns matrices in model space, by joint. Only those of its joints and their ancestors are set, until the next call.
func (s *Sampler) At(time float64) []posemath.Affine {
	for i, index := range s.joints {
		joint := &s.skeleton.Joints[index]
		local := posemath.Transform{
			Translation: posemath.FromVec3(joint.Rest.Translation), Rotation: posemath.FromQuat(joint.Rest.Rotation), Scale: posemath.FromVec3(joint.Rest.Scale),
		}
		for _, track := range s.tracks[i] {
			switch value := track.Sample(time); track.Channel {
			case skeleton.Translation:
				local.Translation = posemath.FromVec3(value.Vec3())
			case skeleton.Rotation:
				local.Rotation = posemath.FromVec4(value)
			default:
				local.Scale = posemath.FromVec3(value.Vec3())
			}
		}
		parent := &posemath.Identity
		if joint.Parent >= 0 {
			parent = &s.matrices[joint.Parent]
		}
		s.matrices[index].Compose(parent, &local)
	}
	return s.matrices
}
