package bake

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/internal/spring"
	"github.com/sinew/sinew/skeleton"
)

// KeySprings returns a clip of a model with keys for what the model's springs do in it, 60 to a second. Play it without springs.
// A clip that ends as it starts, root motion aside, gets the swing that it settles into, and that loops in pose and in velocity.
// Any other starts from springs that have settled in its first pose. One that moves no joint comes back as it is.
func KeySprings(model *skeleton.Model, clip *skeleton.Clip) (*skeleton.Clip, error) {
	return editClip(model, clip, (*editor).sprung)
}

func (e *editor) sprung(clip *skeleton.Clip) (*skeleton.Clip, error) {
	const (
		settling = 10   // Seconds.
		longest  = 3600 // Seconds.
	)
	rig, err := spring.Compile(e.model.Skeleton, e.model.Springs)
	switch {
	case err != nil:
		return nil, err
	case rig == nil:
		return nil, errors.New("the model has no springs")
	case clip.Duration > longest:
		return nil, fmt.Errorf("springs are simulated for at most %d s", longest)
	case !slices.ContainsFunc(clip.Tracks, movesJoint):
		return clip, nil
	}
	s := &simulation{rig: rig, clip: clip, pose: skeleton.NewPose(e.model, 0), frames: int(math.Ceil(clip.Duration*spring.Rate - 1e-3))}
	s.show(0, 0)
	travel := e.wholeTravel(clip)
	loops := s.frames > 1 && e.endsAsItStarts(clip, travel, rig.Joints)
	if loops {
		for range int(math.Ceil(settling / clip.Duration)) {
			s.pass(func() {})
			s.state.Placement = posemath.FromMat4(new(travel.Inv().Mul4(s.state.Placement.Mat4()))) // The next pass starts at the origin again.
		}
	} else {
		for range settling * spring.Rate {
			s.show(0, 1.0/spring.Rate)
		}
	}
	tracks, err := s.record()
	for i := range tracks {
		if holdsStill(&tracks[i]) {
			tracks[i] = constantTrack(propertyOf(&tracks[i]), tracks[i].Key(0))
		} else if loops {
			tracks[i] = closed(tracks[i], float32(clip.Duration), mgl32.Ident4())
		}
	}
	return withTracks(clip, tracks...), err
}

// wholeTravel returns how one pass of a clip's root motion moves the body, in model space.
func (e *editor) wholeTravel(clip *skeleton.Clip) mgl32.Mat4 {
	whole := mgl32.Ident4()
	if clip.Duration == 0 {
		return whole
	}
	travels, chain := e.travels(clip), chainOf(clip, e.body().hips)
	for i, k := range chain {
		above := chain[:i].at(0)
		if toParent, ok := skeleton.Inverse(above); ok && travels[k.joint] != (mgl32.Mat4{}) {
			whole = whole.Mul4(above).Mul4(travels[k.joint]).Mul4(toParent)
		}
	}
	return whole
}

// endsAsItStarts reports whether some joints end where a travel takes their start, or as near as a loop that lacks its last frame does.
func (e *editor) endsAsItStarts(clip *skeleton.Clip, travel mgl32.Mat4, joints []uint16) bool {
	const near, angle = 0.03, 10 * space.Degree // The first is a share of the model's size.
	first, last := skeleton.NewPose(e.model, 0), skeleton.NewPose(e.model, 0)
	first.Sample(clip, 0)
	last.Sample(clip, clip.Duration)
	return !slices.ContainsFunc(joints, func(j uint16) bool {
		a, b := travel.Mul4(first.Matrices[j]), last.Matrices[j]
		return space.Position(a).Sub(space.Position(b)).Len() > near*e.levers().size || space.Angle(space.Rotation(a), space.Rotation(b)) > angle
	})
}

// A simulation runs a model's springs on the exact poses of a clip. It takes the portable kernels, so that no SIMD path changes the keys.
type simulation struct {
	rig     *spring.Rig
	clip    *skeleton.Clip
	pose    *skeleton.Pose
	frames  int // In one pass.
	state   spring.State
	results []frame.Override
}

// show moves the springs on by dt, to the clip's pose at a time.
func (s *simulation) show(time, dt float64) {
	s.pose.Sample(s.clip, time)
	s.pose.Constrain()
	b := s.rig.Borrow(&kernel.PortableSprings)
	lane := b.Add(&s.state, &spring.Input{Delta: dt, Placement: &posemath.Identity, ToModel: &posemath.Identity, Weight: 1}, &s.results)
	for _, j := range s.rig.Joints {
		local := &s.pose.Locals[j]
		b.SetLocal(lane, int(j), &posemath.Transform{
			Translation: posemath.FromVec3(local.Translation), Rotation: posemath.FromQuat(local.Rotation), Scale: posemath.FromVec3(local.Scale),
		})
	}
	b.Solve()
}

func (s *simulation) timeOf(frame int) float64 {
	return s.clip.Duration * float64(frame) / float64(max(s.frames, 1))
}

// pass shows each frame of the clip after its first.
func (s *simulation) pass(shown func()) {
	for frame := range s.frames {
		s.show(s.timeOf(frame+1), s.timeOf(1))
		shown()
	}
}

// record returns the tracks of one pass, from the frame that is shown.
func (s *simulation) record() (tracks []skeleton.Track, err error) {
	var times []float32
	var frames [][]frame.Override
	keep := func() {
		times, frames = append(times, float32(s.timeOf(len(times)))), append(frames, slices.Clone(s.results))
	}
	keep()
	s.pass(keep)
	if at := slices.IndexFunc(frames, func(results []frame.Override) bool { return len(results) == 0 }); at >= 0 {
		return nil, fmt.Errorf("the springs have no finite answer at %.3f s", times[at])
	}
	for i, joint := range s.rig.Joints[:s.rig.Swinging] {
		tracks = append(tracks, linearTrack(property{int(joint), skeleton.Rotation}, times, func(key int) mgl32.Vec4 { return vecOf(frames[key][i].Rotation.Quat()) }))
	}
	return tracks, nil
}

// dropBakedSprings takes the springs from an edit's result once all its clips have their keys, since they would swing twice.
func (job *editing) dropBakedSprings() error {
	if !job.BakeSprings {
		return nil
	}
	for i, clip := range job.result.Model.Clips {
		if slices.ContainsFunc(clip.Tracks, movesJoint) && !slices.ContainsFunc(job.result.Clips, func(c EditedClip) bool { return c.Index == i }) {
			job.result.Warnings = append(job.result.Warnings, "the springs are kept for the other clips; play the baked ones without them, or they swing twice")
			return nil
		}
	}
	job.result.Model.Springs = nil
	return nil
}
