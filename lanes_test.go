package sinew_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/skeleton"
)

// stillFrom leaves the translations and scales of a clip's later joints at rest, keyed or not, so that kernels skip them.
func (r random) stillFrom(clip *skeleton.Clip, joint int) {
	var kept []skeleton.Track
	for _, track := range clip.Tracks {
		if (track.Channel == skeleton.Translation || track.Channel == skeleton.Scale) && track.Target >= joint {
			rest := pack.Channels(clip.Skeleton.Joints[track.Target].Rest)[track.Channel]
			if track.Interpolation, track.Times, track.Values = skeleton.Linear, []float32{0}, rest[:3]; r.IntN(2) == 0 {
				continue
			}
		}
		kept = append(kept, track)
	}
	clip.Tracks = kept
}

// layer fills four layers, every second one additive, with some of the rig's clips, and returns the exact pose.
func (r random) layer(h sinew.Character) *skeleton.Pose {
	model, clips := h.Rig().Model(), h.Rig().Clips()
	layers := make([]skeleton.Layer, 4)
	for i := range layers {
		l, on := &layers[i], sinew.Layer(i)
		if l.Additive, l.Weight = i%2 == 1, 1; r.IntN(2) == 0 {
			l.Mask = model.Skeleton.NewMask().SetBranch(model.Skeleton, r.IntN(len(model.Skeleton.Joints))/4, 0.7)
		}
		h.SetMask(on, l.Mask)
		for _, c := range r.Perm(len(clips))[:r.IntN(3)] {
			reference := clips[(c+1)%len(clips)]
			p := skeleton.Play{Clip: must(clips[c].Source()), Time: r.Float64() / 2, Weight: r.between(0, 0.8), Reference: must(reference.Source()), ReferenceTime: 0.1}
			h.Blend(clips[c], p.Weight, sinew.On(on), sinew.At(p.Time), sinew.Reference(reference, p.ReferenceTime))
			l.Plays = append(l.Plays, p)
		}
	}
	pose := skeleton.NewPose(model, 0)
	pose.Blend(layers)
	return pose
}

// Rigs and crowds that do not fill their vectors are as right as those that do, and a character's bits do not depend on its company.
func TestAnyNumberOfJointsAndCharacters(t *testing.T) {
	onEachPath(t, func(t *testing.T, start starter) {
		svc := start(sinew.Config{})
		for _, joints := range []int{2, 7, 16, 17, 33, 65} {
			r := newRandom(uint64(joints))
			model := r.model(joints, 0)
			for j := 0; joints%2 == 1 && j < joints; j++ {
				model.Skeleton.Joints[j].Rest.Scale = skeleton.Identity().Scale
			}
			rig := must(svc.Add(model, sinew.EveryJoint()))
			for c := range 4 {
				clip := r.clip(fmt.Sprint(c), []*skeleton.Skeleton{model.Skeleton, r.shuffled(model.Skeleton)}[c/3])
				r.stillFrom(clip, 1+c*joints/5)
				must(rig.AddClips(clip))
			}
			for i := range 3 {
				must(rig.AddLayer(fmt.Sprint(i), []sinew.LayerMode{sinew.Additive, sinew.Override}[i%2]))
			}
			var crowd []sinew.Character
			var poses []*skeleton.Pose
			for i := range 19 {
				crowd = append(crowd, must(svc.Spawn(rig)))
				poses = append(poses, r.layer(crowd[i]))
			}
			update(t, svc, 0)
			var together [][][3]mgl32.Vec4
			for i, h := range crowd {
				matchesPose(t, h, poses[i])
				together = append(together, slices.Clone(must(h.Read()).Palette))
				h.SetRate(sinew.Frozen)
			}
			update(t, svc, 0)
			for i, h := range crowd[:6] {
				h.SetRate(1)
				if update(t, svc, 0); !slices.Equal(must(h.Read()).Palette, together[i]) {
					t.Fatalf("%d joints: character %d has other bits when few are evaluated with it", joints, i)
				}
			}
			rig.Remove()
		}
	})
}
