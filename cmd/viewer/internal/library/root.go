package library

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// A carrier is a joint that holds most of the bones.
type carrier struct {
	joint   int
	toModel mgl32.Mat4 // From its parent's space, at rest.
}

func (l *Library) findRoots() {
	l.Root, _ = l.Model.GuessRoot()
	joints := l.Model.Skeleton.Joints
	held, total := make([]int, len(joints)), 0
	for j, joint := range slices.Backward(joints) {
		if l.Bones[j] {
			held[j]++
			total++
		}
		if joint.Parent >= 0 {
			held[joint.Parent] += held[j]
		}
	}
	rest := skeleton.NewPose(l.Model, 0)
	rest.Sample(nil, 0)
	l.carriers = nil
	for j := range joints {
		if l.Root >= 0 && 2*held[j] > total {
			l.carriers = append(l.carriers, carrier{j, space.ParentMatrix(rest, j)})
		}
	}
}

// RootOf returns the joint that travels in a clip, which may be nil, or -1. Clips from several
// sources differ in that: a capture moves the hips until its root motion is extracted.
func (l *Library) RootOf(clip *skeleton.Clip) int {
	if clip == nil {
		return l.Root
	}
	for _, c := range l.carriers {
		for i := range clip.Tracks {
			if track := &clip.Tracks[i]; track.Target == c.joint && track.Channel == skeleton.Translation && c.reach(track) > l.Scale/3 {
				return c.joint
			}
		}
	}
	return l.Root
}

// reach returns how far over the ground a track takes the joint from where it starts.
func (c carrier) reach(track *skeleton.Track) (far float32) {
	for key := range track.Times {
		far = max(far, space.Level(mgl32.TransformNormal(track.Key(key).Sub(track.Key(0)).Vec3(), c.toModel)).Len())
	}
	return far
}

// PivotOf returns the root of a clip, which may be nil, or else the highest bone.
func (l *Library) PivotOf(clip *skeleton.Clip) int {
	if root := l.RootOf(clip); root >= 0 {
		return root
	}
	return max(slices.Index(l.Bones, true), 0)
}
