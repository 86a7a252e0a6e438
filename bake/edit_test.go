package bake_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

func edited(model *skeleton.Model, edit bake.Edit) *skeleton.Model {
	return must(edit.Apply(model)).Model
}

func near(t *testing.T, what string, got, want any, margin float64) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, margin), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// withOnly returns the built-in character with one of its clips.
func withOnly(clip string) *skeleton.Model {
	model := demo.Character()
	model.Clips = []*skeleton.Clip{must(model.Clip(clip))}
	return model
}

func TestEventsAndCurvesFollowEveryEdit(t *testing.T) {
	model := withOnly("walk") // It lasts 1 s.
	model.Clips[0].Events = []skeleton.Event{{Name: "hit.l", Time: 0.1, Length: 0.4, Text: "heavy"}, {Name: "late", Time: 0.9}}
	model.Clips[0].Curves = []skeleton.Curve{{Name: "grip.l", Times: []float32{0, 1}, Values: []float32{0, 10}}}
	clip := saved(t, new(asset.File), edited(model, bake.Edit{
		From: bake.Time{Value: 6, InFrames: true}, To: bake.Time{Value: 0.8}, FPS: 30, Speed: 2, Reverse: true, Mirror: true, Reduce: true,
	})).Clips[0]
	near(t, "events", clip.Events, []skeleton.Event{{Name: "hit.r", Time: 0.15, Length: 0.15, Text: "heavy"}}, 1e-6)
	near(t, "curves", clip.Curves, []skeleton.Curve{{Name: "grip.r", Times: []float32{0, 0.3}, Values: []float32{8, 2}}}, 1e-5)
}

func TestRootMotion(t *testing.T) {
	walk := withOnly("walk")
	travel := func(model *skeleton.Model, name string) mgl32.Vec3 {
		return at(sample(model, model.Clips[0], 1), name).Sub(at(sample(model, model.Clips[0], 0), name))
	}
	stride := travel(walk, "root")
	if stride.Z() < 1 {
		t.Fatalf("the walk goes only %v", stride)
	}
	inPlace := edited(walk, bake.Edit{RootMotion: "strip"})
	near(t, "stripped", travel(inPlace, "hips"), mgl32.Vec3{}, 1e-4)
	near(t, "added from the feet", travel(edited(inPlace, bake.Edit{RootMotion: "add"}), "root"), stride, 0.03)

	hips := track(inPlace.Clips[0], "hips", skeleton.Translation)
	hips.Values = slices.Clone(hips.Values)
	for key, time := range hips.Times {
		hips.Values[3*key+2] += time * stride.Z()
	}
	extracted := edited(inPlace, bake.Edit{RootMotion: "extract"})
	near(t, "extracted", travel(extracted, "root"), stride, 1e-4)
	for time := 0.013; time < 1; time += 0.1 {
		sameMatrices(t, "below the root", sample(extracted, extracted.Clips[0], time).Matrices[1:], sample(inPlace, inPlace.Clips[0], time).Matrices[1:], 1e-4)
	}
}

func TestPlantFeetTakesOutTheSlidingThatCheckFinds(t *testing.T) {
	model := withOnly("walk")
	root := track(model.Clips[0], "root", skeleton.Translation)
	for i := range root.Values {
		root.Values[i] *= 1.25
	}
	slides := func(model *skeleton.Model) bool {
		return slices.ContainsFunc(must(bake.Check(model, bake.CheckOptions{})), func(f bake.Finding) bool { return f.ID == "foot-slide" })
	}
	if before, after := slides(model), slides(edited(model, bake.Edit{PlantFeet: true})); !before || after {
		t.Errorf("feet slide before: %v, and after: %v", before, after)
	}
}

// A knee that locks for a frame or two is seen to snap.
func TestPlantingLocksNoKnee(t *testing.T) {
	model := demo.Character()
	model.Clips = must(bake.Retarget(model, must(asset.Load("../docs/testdata/take.bvh")), bake.RetargetOptions{NoContacts: true})).Clips
	planted := edited(model, bake.Edit{PlantFeet: true})
	for _, side := range []string{".l", ".r"} {
		for _, time := range track(planted.Clips[0], "shin"+side, skeleton.Rotation).Times {
			sine := func(model *skeleton.Model) float32 {
				pose := sample(model, model.Clips[0], float64(time))
				knee := at(pose, "shin"+side)
				return knee.Sub(at(pose, "thigh"+side)).Normalize().Cross(at(pose, "foot"+side).Sub(knee).Normalize()).Len()
			}
			// Going 70% of the way to full length leaves the square root of 0.3 of a small bend.
			if before, after := sine(model), sine(planted); after < 0.5*before-0.005 {
				t.Errorf("at %.2f s the sine of the knee%s goes from %.3f to %.3f", time, side, before, after)
			}
		}
	}
}

func TestPlantingKeepsAClosedLoopClosed(t *testing.T) {
	model := demo.Character()
	model.Clips = must(bake.Retarget(model, must(asset.Load("../docs/testdata/take.bvh")), bake.RetargetOptions{})).Clips
	model = edited(model, bake.Edit{From: bake.Time{Value: 1.3}, To: bake.Time{Value: 2.2}, Loop: true})
	model = edited(model, bake.Edit{PlantFeet: true})
	if _, err := (&bake.Edit{Loop: true}).Apply(model); !errors.Is(err, bake.ErrNoEffect) {
		t.Errorf("the loop has opened in pose or in velocity: closing it gives the error %v", err)
	}
}

// The take starts far from the origin and at an angle, stands, walks and stops.
func TestATakeBecomesALoopingWalk(t *testing.T) {
	model := demo.Character()
	model.Clips = must(bake.Retarget(model, must(asset.Load("../docs/testdata/take.bvh")), bake.RetargetOptions{})).Clips
	model = edited(model, bake.Edit{FindCycle: true, Rename: "walk", Loop: true, Origin: true, RootMotion: "extract", PlantFeet: true, Footsteps: true})
	clip := model.Clips[0]
	first, last := sample(model, clip, 0), sample(model, clip, clip.Duration)
	near(t, "the start", at(first, "root"), mgl32.Vec3{}, 0.01)
	near(t, "the way", at(last, "root").Normalize(), mgl32.Vec3{0, 0, 1}, 0.02)
	near(t, "the last frame", at(last, "hand.l").Sub(at(last, "root")), at(first, "hand.l").Sub(at(first, "root")), 1e-3)
	if len(clip.Events) != 2 || clip.Events[0].Name == clip.Events[1].Name {
		t.Fatalf("the events are %v", clip.Events)
	}
	for _, event := range clip.Events {
		pose, side := sample(model, clip, event.Time), strings.TrimPrefix(event.Name, "footstep")
		if ahead := at(pose, "foot"+side).Z() - at(pose, "hips").Z(); ahead < 0.1 {
			t.Errorf("at %s that foot is only %v ahead", event.Name, ahead)
		}
	}
	if findings := must(bake.Check(model, bake.CheckOptions{})); len(findings) > 0 {
		t.Errorf("check finds %+v", findings)
	}
}

func TestReduceDropsOnlyTracksThatNoBlendNeeds(t *testing.T) {
	model := withOnly("walk")
	holds := func(name string) skeleton.Track {
		rest := model.Skeleton.Joints[joint(model, name)].Rest.Translation
		return skeleton.Track{Target: joint(model, name), Times: []float32{0, 1}, Values: slices.Repeat(rest[:], 2)}
	}
	model.Clips = append(model.Clips, &skeleton.Clip{Name: "still", Skeleton: model.Skeleton, Duration: 1, Tracks: []skeleton.Track{holds("hips"), holds("head")}})
	if tracks := must(bake.Reduce(model, model.Clips[1], 0)).Tracks; len(tracks) != 1 || tracks[0].Target != joint(model, "hips") {
		t.Errorf("only the hips, which the walk moves, must keep a track: %v", tracks)
	}
}

func TestScaleKeepsLevelsAndRigging(t *testing.T) {
	model := demo.CharacterWithLevels()
	model.Clips = model.Clips[1:2]
	head, hand, x := joint(model, "head"), joint(model, "hand.l"), mgl32.Vec3{1, 0, 0}
	rigging := func(size float32) skeleton.Rigging {
		return skeleton.Rigging{
			Constraints: []skeleton.JointConstraint{{Joint: head, Source: hand, Weight: 1}},
			Springs: &skeleton.Springs{
				Colliders: []skeleton.Collider{{Joint: head, Shape: skeleton.ColliderCapsule, Offset: x.Mul(size), Tail: x.Mul(2 * size), Radius: size}},
				Chains: []skeleton.SpringChain{{Colliders: []int{0}, Joints: []skeleton.SpringJoint{
					{Joint: hand, Stiffness: size, Gravity: x.Mul(size), Radius: size, Drag: 0.5}, {Joint: joint(model, "index1.l")},
				}}},
			},
		}
	}
	model.Rigging = rigging(1)
	path := t.TempDir() + "/in.glb"
	must(asset.Save(path, model))
	file := must(asset.Open(path))
	large := edited(file.Model, bake.Edit{Scale: 3})
	for what, got := range map[string]*skeleton.Model{"in memory": large, "saved": saved(t, file, large)} {
		head, hand, model = joint(got, "head"), joint(got, "hand.l"), got
		near(t, what, got.Rigging, rigging(3), 1e-5)
		near(t, what, got.Levels, file.Model.Levels, 1e-6)
		coarsest := func(model *skeleton.Model) mgl32.Vec3 { return model.Meshes[0].AtLevel(3)[0].Positions[7] }
		near(t, what, coarsest(got), coarsest(file.Model).Mul(3), 1e-5)
	}
	model = file.Model
	near(t, "the original", model.Rigging, rigging(1), 1e-5)
}

// faceClip returns the walk with a VRM animation's joints for a face, which stand beside the hips.
func faceClip() *skeleton.Model {
	model := withOnly("walk")
	model.Meshes, model.ExpressionJoints = nil, map[string]int{}
	for i, name := range []string{"blinkLeft", "blinkRight", "happy"} {
		j := len(model.Skeleton.Joints)
		model.ExpressionJoints[name] = j
		model.Skeleton.Joints = append(model.Skeleton.Joints, skeleton.Joint{Rest: skeleton.Identity(), Node: -1})
		model.Clips[0].Tracks = append(model.Clips[0].Tracks, skeleton.Track{Target: j, Times: []float32{0, 0.5, 1}, Values: []float32{0, 0, 0, 0.25 * float32(i+1), 0, 0, 0, 0, 0}})
	}
	return model
}

func TestAVRMAnimationKeepsItsFace(t *testing.T) {
	for name, c := range map[string]struct {
		edit bake.Edit
		want [3]float32
	}{
		"mirror":  {bake.Edit{Mirror: true}, [3]float32{0.5, 0.25, 0.75}},
		"reframe": {bake.Edit{Scale: 2, Turn: 90, Origin: true, RootMotion: "strip"}, [3]float32{0.25, 0.5, 0.75}},
	} {
		model := edited(faceClip(), c.edit)
		pose := sample(model, model.Clips[0], 0.5)
		for i, expression := range []string{"blinkLeft", "blinkRight", "happy"} {
			near(t, name+": "+expression, pose.Locals[model.ExpressionJoints[expression]].Translation, mgl32.Vec3{c.want[i]}, 1e-6)
		}
	}
}

func TestMirrorPairsMorphsByTheirExpressions(t *testing.T) {
	model := withOnly("blink") // It keys morph 0.
	model.Expressions = []skeleton.Expression{{Name: "blinkLeft", Binds: []skeleton.MorphBind{{Morph: 0}}}, {Name: "blinkRight", Binds: []skeleton.MorphBind{{Morph: 2}}}}
	if got := must(bake.Mirror(model, model.Clips[0])).Tracks[0]; got.Channel != skeleton.MorphWeight || got.Target != 2 {
		t.Errorf("it keys %d", got.Target)
	}
}

func TestOriginFacesAnAvatarsOwnFront(t *testing.T) {
	model := withOnly("walk")
	model.LookAt = &skeleton.LookAt{Head: joint(model, "head"), LeftEye: -1, RightEye: -1}
	model = edited(model, bake.Edit{Turn: 180})
	near(t, "the front", model.Front, mgl32.Vec3{0, 0, -1}, 1e-6)
	near(t, "the way", at(sample(model, must(bake.ToOrigin(model, model.Clips[0])), 1), "root").Normalize(), model.Front, 1e-3)
}

func TestAnEditSaysWhichPartFailed(t *testing.T) {
	model := demo.Character()
	for _, c := range []struct {
		edit     bake.Edit
		key      string
		noEffect bool
	}{
		{bake.Edit{Clips: []string{"swim*"}, Mirror: true}, "clips", false},
		{bake.Edit{Clips: []string{"walk"}, Rename: "run"}, "rename", false},
		{bake.Edit{Clips: []string{"walk"}, From: bake.Time{Value: 2}}, "from", false},
		{bake.Edit{Speed: math.NaN()}, "speed", false},
		{bake.Edit{Clips: []string{"blink"}, Footsteps: true}, "footsteps", true},
		{bake.Edit{Delete: true, Mirror: true}, "mirror", true},
	} {
		_, err := c.edit.Apply(model)
		if fault, ok := errors.AsType[*bake.EditError](err); !ok || fault.Key != c.key || errors.Is(err, bake.ErrNoEffect) != c.noEffect {
			t.Errorf("%s: got %v", c.key, err)
		}
	}
}

// withIKFeet returns the walk in place, with the feet hanging from the root as a rig for IK has them.
func withIKFeet() *skeleton.Model {
	old := edited(withOnly("walk"), bake.Edit{RootMotion: "strip"})
	model := withOnly("walk")
	model.Clips[0].Tracks = slices.Clone(old.Clips[0].Tracks)
	for _, name := range []string{"foot.l", "foot.r"} {
		foot := joint(model, name)
		model.Skeleton.Joints[foot].Parent, model.Skeleton.Joints[foot].Rest = 0, skeleton.Decompose(sample(old, nil, 0).Matrices[foot])
		turns := track(model.Clips[0], name, skeleton.Rotation)
		places := skeleton.Track{Target: foot, Times: turns.Times}
		turns.Values = nil
		for _, time := range turns.Times {
			world := skeleton.Decompose(sample(old, old.Clips[0], float64(time)).Matrices[foot])
			places.Values, turns.Values = append(places.Values, world.Translation[:]...), append(append(turns.Values, world.Rotation.V[:]...), world.Rotation.W)
		}
		model.Clips[0].Tracks = append(model.Clips[0].Tracks, places)
	}
	return model
}

func TestFootstepsOfIKFeetHaveTheirSides(t *testing.T) {
	model := withIKFeet()
	model.Clips[0].Events = nil
	events := edited(model, bake.Edit{Footsteps: true}).Clips[0].Events
	if len(events) != 2 || events[0].Name == events[1].Name {
		t.Fatalf("the events are %v", events)
	}
	for _, event := range events {
		if z := at(sample(model, model.Clips[0], event.Time), "foot"+strings.TrimPrefix(event.Name, "footstep")).Z(); z < 0.1 {
			t.Errorf("at %s that foot is only %v ahead", event.Name, z)
		}
	}
}

func TestALoopKeepsATurnOnlyIfTheFeetMakeIt(t *testing.T) {
	for want, turning := range map[float64][]string{0: {"hips"}, 30: {"hips", "foot.l", "foot.r"}} {
		model := withIKFeet()
		for _, name := range turning {
			turns, places := track(model.Clips[0], name, skeleton.Rotation), track(model.Clips[0], name, skeleton.Translation)
			turns.Values, places.Values = slices.Clone(turns.Values), slices.Clone(places.Values)
			for key, time := range turns.Times {
				q := turn(30*time, 0, 1, 0).Mul(mgl32.Quat{V: turns.Key(key).Vec3(), W: turns.Key(key)[3]})
				copy(turns.Values[4*key:], append(q.V[:], q.W))
			}
			for key, time := range places.Times {
				place := turn(30*time, 0, 1, 0).Rotate(places.Key(key).Vec3())
				copy(places.Values[3*key:], place[:])
			}
		}
		model.Clips[0] = must(bake.CloseLoop(model, model.Clips[0]))
		across := func(time float64) mgl32.Vec3 {
			return sample(model, model.Clips[0], time).Matrices[joint(model, "hips")].Col(0).Vec3()
		}
		near(t, "the turn", degrees(across(0), across(1)), want, 0.5)
		if slices.ContainsFunc(must(bake.Check(model, bake.CheckOptions{})), func(f bake.Finding) bool { return f.ID == "loop-seam" }) {
			t.Errorf("turning %v leaves a seam", turning)
		}
	}
}

func TestPlantingKeepsAnIKFootOnItsLeg(t *testing.T) {
	model := withIKFeet()
	root := track(model.Clips[0], "root", skeleton.Translation)
	*root = skeleton.Track{Times: []float32{0, 1}, Values: []float32{0, 0, 0, 0, 0, 4}} // Three times as far as the legs go.
	planted := edited(model, bake.Edit{PlantFeet: true})
	for _, time := range track(planted.Clips[0], "foot.l", skeleton.Translation).Times {
		shin := func(model *skeleton.Model) float32 {
			pose := sample(model, model.Clips[0], float64(time))
			return at(pose, "foot.l").Sub(at(pose, "shin.l")).Len()
		}
		near(t, "the shin's length", shin(planted), shin(model), 1e-3)
	}
}

func TestLoopingAStrayFrameWarns(t *testing.T) {
	for stray, want := range map[string]int{"none": 0, "first": 1, "last": 1} {
		model := withOnly("walk")
		clip := must(bake.Resample(must(bake.Cut(model.Clips[0], 0, 0.9)), 60))
		thigh := clip.Tracks[slices.IndexFunc(clip.Tracks, func(track skeleton.Track) bool {
			return track.Target == joint(model, "thigh.l") && track.Channel == skeleton.Rotation
		})]
		if at, ok := map[string]int{"first": 0, "last": len(thigh.Values) - 4}[stray]; ok {
			copy(thigh.Values[at:], []float32{0, 0.6, 0.8, 0})
		}
		model.Clips[0] = clip
		if warnings := must((&bake.Edit{Loop: true}).Apply(model)).Warnings; len(warnings) != want {
			t.Errorf("with the stray frame %s, the warnings are %q", stray, warnings)
		}
	}
}
