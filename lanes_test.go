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
			track.Interpolation, track.Times, track.Values = skeleton.Linear, []float32{0}, rest[:3]
			if r.IntN(2) == 0 {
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
		l.Additive, l.Weight = i%2 == 1, 1
		if r.IntN(2) == 0 {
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
				update(t, svc, 0)
				if !slices.Equal(must(h.Read()).Palette, together[i]) {
					t.Fatalf("%d joints: character %d has other bits when few are evaluated with it", joints, i)
				}
			}
			rig.Remove()
		}
	})
}

// regular returns a clip on one grid, which keys morphs and a share of the joints' rotations, and some of those with constants.
func (r random) regular(name string, s *skeleton.Skeleton, keyed, constant int) *skeleton.Clip {
	clip := &skeleton.Clip{Name: name, Skeleton: s, Duration: 1}
	for j := range s.Joints {
		for channel := range skeleton.MorphWeight {
			track := skeleton.Track{Target: j, Channel: channel, Times: []float32{0, 0.5, 1}}
			if j%constant == 1 {
				track.Times = track.Times[:1]
			}
			if channel == skeleton.Rotation && j%keyed != 2 || j < 3 && r.IntN(2) == 0 && channel != skeleton.Rotation {
				r.fill(&track)
				clip.Tracks = append(clip.Tracks, track)
			}
		}
	}
	for m := range s.Morphs {
		track := skeleton.Track{Target: m, Channel: skeleton.MorphWeight, Times: []float32{0, 0.5, 1}}
		if m%keyed != 2 {
			r.fill(&track)
			clip.Tracks = append(clip.Tracks, track)
		}
	}
	return clip
}

// roughen gives some of a regular clip's tracks STEP keys, and moves some keys off its grid.
func (r random) roughen(clip *skeleton.Clip) {
	for i := range clip.Tracks {
		track := &clip.Tracks[i]
		if r.IntN(3) == 0 {
			track.Interpolation = skeleton.Step
		}
		if r.IntN(8) == 0 && len(track.Times) > 1 {
			track.Times[1] = r.between(0.3, 0.7)
		}
	}
}

// The CPU has a shorter way for a bottom layer of full weight whose clips key the same joints.
func TestBottomLayersOfFullWeight(t *testing.T) {
	t.Run("morphs", func(t *testing.T) { testBottomLayers(t, true) })
	t.Run("none", func(t *testing.T) { testBottomLayers(t, false) })
}

func testBottomLayers(t *testing.T, morphs bool) {
	onEachPath(t, func(t *testing.T, start starter) {
		r, svc := newRandom(1), start(sinew.Config{})
		model := r.model(37, 2)
		if !morphs {
			model.Skeleton.Morphs, model.Meshes, model.Clips = nil, nil, nil
		}
		rig := must(svc.Add(model, sinew.EveryJoint()))
		upper := must(rig.AddLayer("upper", sinew.Override))
		var kinds [][]*sinew.Clip
		for _, kind := range [][2]int{{1, 1}, {1, 5}, {3, 4}, {20, 2}} {
			var clips []*skeleton.Clip
			for c := range 3 {
				clips = append(clips, r.regular(fmt.Sprint(kind, c), model.Skeleton, kind[0], kind[1]))
			}
			r.roughen(clips[1])
			must(rig.AddClips(clips...))
			kinds = append(kinds, rig.Clips()[len(rig.Clips())-len(clips):])
		}
		poses := map[sinew.Character]*skeleton.Pose{}
		for i := range 48 {
			h, layers := must(svc.Spawn(rig)), []skeleton.Layer{{Weight: 1}, {Weight: 1}}
			play := func(on sinew.Layer, clip *sinew.Clip, weight float32) {
				p := skeleton.Play{Clip: must(clip.Source()), Time: r.Float64(), Weight: weight}
				h.Blend(clip, weight, sinew.On(on), sinew.At(p.Time))
				layers[on].Plays = append(layers[on].Plays, p)
			}
			mixed := i / 24
			for c := range 1 + i%3 {
				play(0, kinds[(i+c*mixed)%len(kinds)][c], r.between(1, 2))
			}
			if i/20%2 == 1 {
				play(upper, pick(r, kinds)[0], 0.4)
			}
			poses[h] = skeleton.NewPose(model, 0)
			poses[h].Blend(layers)
		}
		update(t, svc, 0)
		for h, pose := range poses {
			matchesPose(t, h, pose)
		}
	})
}

// A key's time is rounded to float32, and so lies on either side of its row.
func TestStepKeysChangeAtTheirTimes(t *testing.T) {
	const rate, frames = 24, 70
	steps := func(model *skeleton.Model) {
		track := skeleton.Track{Target: hand, Interpolation: skeleton.Step}
		for k := range frames + 1 {
			track.Times, track.Values = append(track.Times, float32(k)/rate), append(track.Values, float32(k%7), 0, 0)
		}
		track.Values[3*frames] = 3
		addClip(model, "steps", track).Duration = float64(track.Times[frames])
	}
	onEachStage(t, sinew.Config{}, func(s *stage) {
		expectAt := func(time float64, x int) {
			s.Helper()
			s.hero.Play(s.clip("steps"), sinew.At(time), sinew.Once())
			s.step(0, float32(x))
		}
		for k := 1; k < frames; k += 3 {
			expectAt(float64(float32(k)/rate), k%7)
			expectAt(float64(k)/rate, k%7)
			expectAt(float64(k)/rate-1e-5, (k-1)%7)
		}
		expectAt(0, 0)
		expectAt(9, 3)
	}, steps)
}

func TestEveryKindOfTrackPlaysWithoutAllocating(t *testing.T) {
	svc, r := must(sinew.New(sinew.Config{Workers: 1})), newRandom(5)
	defer svc.Close()
	rig := must(svc.Add(r.model(40, 4)))
	for i := range 3 {
		must(rig.AddLayer(fmt.Sprint(i), []sinew.LayerMode{sinew.Additive, sinew.Override}[i%2]))
	}
	for range 20 {
		r.layer(must(svc.Spawn(rig)))
	}
	if allocations := testing.AllocsPerRun(5, func() { update(t, svc, 0.01) }); allocations != 0 {
		t.Errorf("a frame allocates %v times", allocations)
	}
}
