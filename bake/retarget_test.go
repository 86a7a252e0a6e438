package bake_test

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/skeleton"
)

// limbs name a shoulder, an elbow and a wrist, then a hip, a knee and an ankle. A * stands for the side.
type limbs struct {
	joints      string
	left, right string
}

var demoLimbs = limbs{"upper_arm.* forearm.* hand.* thigh.* shin.* foot.*", "l", "r"}

func (l limbs) directions(pose *skeleton.Pose) (all []mgl32.Vec3) {
	for _, side := range []string{l.left, l.right} {
		names := strings.Fields(strings.ReplaceAll(l.joints, "*", side))
		for _, i := range []int{0, 1, 3, 4} {
			all = append(all, at(pose, names[i+1]).Sub(at(pose, names[i])))
		}
	}
	return all
}

func worstAngle(a, b []mgl32.Vec3) (worst float64) {
	for i := range a {
		worst = max(worst, degrees(a[i], b[i]))
	}
	return worst
}

func retargetOne(t *testing.T, target, source *skeleton.Model, clip string, want bake.Method) *skeleton.Clip {
	t.Helper()
	result := must(bake.Retarget(target, source, bake.RetargetOptions{Clips: []*skeleton.Clip{must(source.Clip(clip))}}))
	if err := result.Clips[0].Validate(); err != nil || result.Method != want {
		t.Fatalf("the method is %q, want %q; %v", result.Method, want, err)
	}
	return result.Clips[0]
}

func inPose(armsDown float32) *skeleton.Model {
	return must(bake.Rest(must(bake.HumanPose(demo.Character(), armsDown, nil)), nil))
}

func TestTPoseOntoAShortAPose(t *testing.T) {
	source, target := inPose(bake.TPose), scaled(inPose(bake.APose), 0.5)
	rest := demoLimbs.directions(sample(target, nil, 0))
	for _, name := range []string{"walk", "wave", "jump"} {
		from, clip := must(source.Clip(name)), retargetOne(t, target, source, name, bake.ByRole)
		for time := 0.0; time < from.Duration; time += 0.11 {
			got, want := sample(target, clip, time), sample(source, from, time)
			directions := demoLimbs.directions(got)
			if off := worstAngle(directions, demoLimbs.directions(want)); off > 1 {
				t.Fatalf("%s at %.2f s: a limb is off by %.1f°", name, time, off)
			}
			if !slices.EqualFunc(directions, rest, func(a, b mgl32.Vec3) bool { return mgl32.Abs(a.Len()-b.Len()) < 1e-5 }) {
				t.Fatalf("%s at %.2f s: a bone has changed its length", name, time)
			}
		}
		end, start := sample(target, clip, clip.Duration), sample(target, clip, 0)
		for _, joint := range []string{"root", "hips"} {
			if got := at(end, joint).Sub(at(start, joint)); name == "walk" && got.Sub(mgl32.Vec3{0, 0, 1.35 / 2}).Len() > 1e-3 {
				t.Errorf("%s travels %v, want half of 1.35 m", joint, got)
			}
		}
		if !slices.Equal(clip.Events, from.Events) {
			t.Errorf("the events are %v, want %v", clip.Events, from.Events)
		}
	}
}

// rolled gives every joint other axes, and moves none.
func rolled(model *skeleton.Model) *skeleton.Model {
	pose, joints := sample(model, nil, 0), model.Skeleton.Joints
	for j := range joints {
		pose.Matrices[j] = pose.Matrices[j].Mul4(turn(float32(37*j), 0, 1, float32(j%2)).Mat4())
		joints[j].Rest = skeleton.Decompose(pose.Matrices[j])
		if joints[j].Parent >= 0 {
			joints[j].Rest = skeleton.Decompose(pose.Matrices[joints[j].Parent].Inv().Mul4(pose.Matrices[j]))
		}
	}
	for _, mesh := range model.Meshes {
		mesh.Skin = &skeleton.Skin{Joints: mesh.Skin.Joints}
		for _, j := range mesh.Skin.Joints {
			mesh.Skin.InverseBinds = append(mesh.Skin.InverseBinds, pose.Matrices[j].Inv())
		}
	}
	model.Clips = nil
	return model
}

func TestRollsUnitsAndAxesChangeNothing(t *testing.T) {
	original := demo.Character()
	zUp := scaled(demo.Character(), 100)
	zUp.Skeleton.Joints = slices.Insert(zUp.Skeleton.Joints, 0, skeleton.Joint{Name: "scene", Parent: -2, Rest: skeleton.Identity()})
	zUp.Skeleton.Joints[0].Rest.Rotation = turn(90, 1, 0, 0).Mul(turn(180, 0, 1, 0))
	for j := range zUp.Skeleton.Joints {
		zUp.Skeleton.Joints[j].Parent++
	}
	for _, mesh := range zUp.Meshes {
		for i := range mesh.Skin.Joints {
			mesh.Skin.Joints[i]++
		}
	}
	for _, clip := range zUp.Clips {
		for i, track := range clip.Tracks {
			if track.Channel != skeleton.MorphWeight {
				clip.Tracks[i].Target++
			}
		}
	}
	sunken := rolled(demo.Character())
	for _, mesh := range sunken.Meshes {
		for i, bind := range mesh.Skin.InverseBinds {
			mesh.Skin.InverseBinds[i] = bind.Mul4(mgl32.Translate3D(0, 1, 0))
		}
		for v := range mesh.Primitives[0].Positions {
			mesh.Primitives[0].Positions[v][1]--
		}
	}
	for name, pair := range map[string][2]*skeleton.Model{
		"modelled about its hips": {sunken, original}, "rolled": {rolled(demo.Character()), original}, "Z up, in cm": {demo.Character(), zUp},
	} {
		for _, clip := range []string{"wave", "jump"} {
			got := sample(pair[0], retargetOne(t, pair[0], pair[1], clip, bake.ByRole), 0.7)
			if off := furthest(vertices(got).Positions, vertices(sample(original, must(original.Clip(clip)), 0.7)).Positions); off > 0.002 {
				t.Errorf("%s, %s: a vertex is %.3f m from where it is in the original", name, clip, off)
			}
		}
	}
}

func TestSameRigIsMergedExactly(t *testing.T) {
	source := demo.Character()
	for _, target := range []*skeleton.Model{demo.Character(), inPose(bake.TPose)} {
		walk, clip := must(source.Clip("walk")), retargetOne(t, target, source, "walk", bake.Merged)
		if !slices.Equal(track(clip, "shin.l", skeleton.Rotation).Values, track(walk, "shin.l", skeleton.Rotation).Values) {
			t.Error("the keys have changed")
		}
		sameMatrices(t, "walk", sample(target, clip, 0.3).Matrices, sample(source, walk, 0.3).Matrices, 1e-5)
		if face := retargetOne(t, target, source, "smile", bake.Merged); len(face.Tracks) != 2 {
			t.Errorf("a face clip has %d tracks, want its own 2", len(face.Tracks))
		}
	}
}

func TestOtherCreaturesGoByName(t *testing.T) {
	source := arm()
	source.Clips = []*skeleton.Clip{{Name: "go", Skeleton: source.Skeleton, Duration: 1, Tracks: []skeleton.Track{
		{Target: 0, Channel: skeleton.Translation, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 0, 0, 2}},
		{Target: 1, Channel: skeleton.Translation, Times: []float32{0}, Values: []float32{1, 0, 0}},
	}}}
	target := scaled(arm(), 3)
	if got := at(sample(target, retargetOne(t, target, source, "go", bake.ByName), 1), "elbow"); got != (mgl32.Vec3{3, 0, 6}) {
		t.Errorf("the elbow ends at %v", got)
	}
}

func TestTrimmingKeepsEveryCurve(t *testing.T) {
	corpus.Each(t, func(t *testing.T, c *corpus.Case) {
		if !strings.HasPrefix(c.Name, "cases/") && c.Name != "InterpolationTest" {
			t.Skip("the small cases have every interpolation")
		}
		model := c.Load(t)
		for _, clip := range model.Clips {
			from, to := 0.23*clip.Duration, 0.81*clip.Duration
			part := must(bake.Retarget(model, model, bake.RetargetOptions{Clips: []*skeleton.Clip{clip}, From: from, To: to})).Clips[0]
			for _, share := range []float64{0, 0.13, 0.55, 1} {
				time := share * part.Duration
				for i, track := range clip.Tracks {
					if got, want := part.Tracks[i].Sample(time), track.Sample(from+time); got.Sub(want).Len() > 1e-4*max(1, want.Len()) {
						t.Fatalf("track %d at %v s: got %v, want %v", i, time, got, want)
					}
				}
			}
		}
	})
}

func TestUnmatchedLimbAndTheMapThatMendsIt(t *testing.T) {
	source, target := demo.Character(), demo.Character()
	joints := target.Skeleton.Joints
	joints[joint(target, "shin.l")].Name, joints[joint(target, "thigh.l")].Name = "Bone.002", "Bone.001"
	meshes := target.Meshes
	target.Meshes, target.Clips = nil, nil
	joints[joint(target, "shin.r")].Rest.Translation[1] *= 2 // The legs are no pair, so their shape does not tell either.
	_, err := bake.Retarget(target, source, bake.RetargetOptions{})
	if !errors.Is(err, bake.ErrUnmatched) || !strings.Contains(err.Error(), "in the target, no joint was matched to leftUpperLeg, leftLowerLeg") {
		t.Fatalf("got %v", err)
	}
	m := must(bake.MatchJoints(target, []*skeleton.Model{source, source}, nil))
	if name, listed := m.Target["leftUpperLeg"]; name != "" || !listed || len(m.Sources) != 1 || m.Sources[0]["leftUpperLeg"] != "thigh.l" {
		t.Fatalf("the map is %v", m)
	}
	joints[joint(target, "shin.r")].Rest.Translation[1] /= 2
	target.Meshes = meshes
	m.Target["leftUpperLeg"], m.Target["leftLowerLeg"], m.Target["leftFoot"] = "Bone.001", "Bone.002", "foot.l"
	path := filepath.Join(t.TempDir(), "joints.json")
	if err := m.Save(path); err != nil {
		t.Fatal(err)
	}
	clip := must(bake.Retarget(target, source, bake.RetargetOptions{Joints: must(bake.LoadJointMap(path))})).Clips[1]
	if got, want := at(sample(target, clip, 0.3), "toes.l"), at(sample(source, source.Clips[1], 0.3), "toes.l"); got.Sub(want).Len() > 0.005 {
		t.Errorf("the toes are at %v, want %v", got, want)
	}
	for want, roles := range map[string]bake.Roles{
		`no role is named "leftLeg"`: {"leftLeg": "Bone.001"}, `no joint is named "Bone.003"`: {"hips": "Bone.003"},
		"is both neck and head": {"neck": "head", "head": "head"},
	} {
		if _, err := bake.Retarget(target, source, bake.RetargetOptions{Joints: &bake.JointMap{Target: roles}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestClashingNames(t *testing.T) {
	model := &skeleton.Model{}
	for _, file := range [][]string{{"idle", "Take"}, {"walk", "Take"}, {"walk", "Take"}, {"walk", "Take"}, {"pack", "Take", "run"}, {"odd", ""}, {"", ""}} {
		var clips []*skeleton.Clip
		for _, name := range file[1:] {
			clips = append(clips, &skeleton.Clip{Name: name})
		}
		model = bake.AddClips(model, clips, file[0])
	}
	var got []string
	for _, clip := range model.Clips {
		got = append(got, clip.Name)
	}
	if want := []string{"Take", "walk", "walk/Take", "walk/Take (2)", "pack/Take", "run", "odd", "clip"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWalksOntoRealCharacters(t *testing.T) {
	open := func(name string) *asset.File { return must(asset.Open(corpus.Shared(t, name))) }
	targets := []struct {
		*asset.File
		limbs
	}{
		{open("KayKit-Knight/Knight.glb"), limbs{"upperarm.* lowerarm.* wrist.* upperleg.* lowerleg.* foot.*", "l", "r"}},
		{open("Quaternius-Knight/KnightCharacter.glb"), limbs{"UpperArm.* LowerArm.* Palm.* UpperLeg.* LowerLeg.* Foot.*", "L", "R"}},
		{&asset.File{Model: demo.Character()}, demoLimbs},
	}
	sources := []struct {
		*asset.File
		limbs
		clip string
	}{
		{open("UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf"),
			limbs{"DEF-upper_arm.* DEF-forearm.* DEF-hand.* DEF-thigh.* DEF-shin.* DEF-foot.*", "L", "R"}, "Walk_Loop"},
		{open("BVH-CMU-131_01/131_01.bvh"), limbs{"*Shoulder *Elbow *Wrist *Hip *Knee *Ankle", "Left", "Right"}, "131_01"},
	}
	for _, target := range targets {
		for _, source := range sources {
			t.Run(fmt.Sprint(source.clip, " onto ", target.Model.Name), func(t *testing.T) {
				from := must(source.Model.Clip(source.clip))
				model := *target.Model
				exact := must(bake.Retarget(&model, source.Model, bake.RetargetOptions{Clips: []*skeleton.Clip{from}, NoContacts: true})).Clips[0]
				model.Clips = []*skeleton.Clip{retargetOne(t, &model, source.Model, source.clip, bake.ByRole), exact}
				result := saved(t, target.File, &model)
				rest := target.directions(sample(result, nil, 0))
				leg := rest[2].Len() + rest[3].Len()
				result.Meshes = slices.DeleteFunc(result.Meshes, func(m *skeleton.Mesh) bool { return m.Skin == nil }) // Swords may touch the ground.
				var angle float64
				low, high := float32(math.MaxFloat32), float32(-math.MaxFloat32)
				for i := range 41 {
					time := from.Duration * float64(i) / 40
					got := sample(result, result.Clips[0], time)
					angle = max(angle, worstAngle(target.directions(sample(result, result.Clips[1], time)), source.directions(sample(source.Model, from, time))))
					sole := slices.MinFunc(vertices(got).Positions, func(a, b mgl32.Vec3) int { return int(math.Copysign(1, float64(a[1]-b[1]))) })[1] / leg
					low, high = min(low, sole), max(high, sole)
				}
				t.Logf("with no contacts, limbs are within %.2f°; the lowest vertex is from %.1f%% to %.1f%% of a leg above the ground", angle, 100*low, 100*high)
				if angle > 5 || low < -0.03 || high > 0.03 {
					t.Error("want 5°, and 3%")
				}
			})
		}
	}
}

func TestCaptureThatStandsAlongZ(t *testing.T) {
	path := corpus.Shared(t, "BVH-CMU-131_01/131_01.bvh")
	target, upright, tipped := demo.Character(), must(asset.Load(path)), must(asset.Load(path))
	tip := turn(90, 1, 0, 0)
	for value := range slices.Chunk(track(tipped.Clips[0], "Hips", skeleton.Translation).Values, 3) {
		copy(value, new(tip.Rotate(mgl32.Vec3(value)))[:])
	}
	for value := range slices.Chunk(track(tipped.Clips[0], "Hips", skeleton.Rotation).Values, 4) {
		q := tip.Mul(mgl32.Quat{V: mgl32.Vec3(value), W: value[3]})
		copy(value, append(q.V[:], q.W))
	}
	sameMatrices(t, "Z up", sample(target, retargetOne(t, target, tipped, "131_01", bake.ByRole), 5).Matrices,
		sample(target, retargetOne(t, target, upright, "131_01", bake.ByRole), 5).Matrices, 2e-3)
}

func TestRetargetingKeepsCurvesAndWholeEvents(t *testing.T) {
	source := demo.Character()
	from := must(source.Clip("wave"))
	from.Events = []skeleton.Event{{Name: "hello", Time: 0.25, Length: 0.5, Text: "loud", Number: 3, SkipFadingOut: true}}
	from.Curves = []skeleton.Curve{{Name: "grip", Times: []float32{0, 1}, Values: []float32{0, 2}}}
	clip := retargetOne(t, scaled(inPose(bake.APose), 0.5), source, "wave", bake.ByRole)
	if !slices.Equal(clip.Events, from.Events) || clip.Curve("grip").Sample(0.25) != 0.5 {
		t.Errorf("the events are %v, and the curves %v", clip.Events, clip.Curves)
	}
}
