package bake_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

// offOriginal returns how far a vertex of the built-in character is, under a clip, from where its own clip of that name has it.
func offOriginal(clip *skeleton.Clip, target *skeleton.Model) (worst float32) {
	original := demo.Character()
	for _, share := range []float64{0.1, 0.4, 0.7} {
		time := share * clip.Duration
		worst = max(worst, furthest(vertices(sample(target, clip, time)).Positions, vertices(sample(original, must(original.Clip(clip.Name)), time)).Positions))
	}
	return worst
}

func onDemo(source *skeleton.Model, options bake.RetargetOptions) (*bake.Retargeted, *skeleton.Model) {
	target := demo.Character()
	options.Method = bake.ByRole
	return must(bake.Retarget(target, source, options)), target
}

func warns(result *bake.Retargeted, text string) bool {
	return slices.ContainsFunc(result.Warnings, func(warning string) bool { return strings.Contains(warning, text) })
}

// Each file is the character's own walk, so the result should be that walk, to within what an eye would notice.
func TestMisleadingRestPoses(t *testing.T) {
	fromOffset := clipFile(ownAxes, "walk")
	lift(fromOffset.Clips[0], -0.97)
	for name, c := range map[string]struct {
		source  *skeleton.Model
		neutral string
		limit   float32
	}{
		"sound":                 {clipFile(ownAxes, "walk"), "rest pose", 0.02},
		"counted from its hips": {fromOffset, "rest pose", 0.02},
		"in mid-stride":         {restingAt(clipFile(ownAxes, "walk"), 0.45), "motion", 0.06},
		"a heap":                {heaped(clipFile(alongX, "walk")), "motion", 0.06},
	} {
		result, target := onDemo(c.source, bake.RetargetOptions{})
		if off := offOriginal(result.Clips[0], target); off > c.limit || result.NeutralFrom != c.neutral || len(result.Warnings) > 0 {
			t.Errorf("%s: a vertex is off by %.3f m, from the %s, with the warnings %q", name, off, result.NeutralFrom, result.Warnings)
		}
	}
}

func TestTakesOfOneSkeletonShareANeutralPose(t *testing.T) {
	askew := func(j int) mgl32.Quat { return turn(float32(41*j), 1, 2, float32(j%3)) }
	walk, both := heaped(clipFile(askew, "walk")), heaped(clipFile(askew, "run", "walk"))
	options := bake.RetargetOptions{Takes: []*skeleton.Model{walk, both, demo.Character()}}
	first, target := onDemo(walk, options)
	second, other := onDemo(both, options)
	sameMatrices(t, "the same frame", sample(target, first.Clips[0], 0.3).Matrices, sample(other, second.Clips[1], 0.3).Matrices, 1e-4)
}

func TestWeakEvidenceWarnsAndAReferenceMendsIt(t *testing.T) {
	source := holding(func(pose *skeleton.Pose) {
		bend(pose, "spine", turn(70, 1, 0, 0))
		bend(pose, "neck", turn(-40, 1, 0, 0))
	})
	want := vertices(sample(source, source.Clips[0], 0)).Positions
	source.Meshes, source.Clips[0].Name = nil, "bow"
	restingAt(source, 0)
	if result, _ := onDemo(source, bake.RetargetOptions{}); !warns(result, "--reference") {
		t.Errorf("the warnings are %q", result.Warnings)
	}
	result, target := onDemo(source, bake.RetargetOptions{Reference: sample(scaled(demo.Character(), 100), nil, 0)})
	if off := furthest(vertices(sample(target, result.Clips[0], 0)).Positions, want); off > 0.005 || len(result.Warnings) > 0 || result.NeutralFrom != "reference" {
		t.Errorf("a vertex is off by %.3f m, from the %s, with the warnings %q", off, result.NeutralFrom, result.Warnings)
	}
	for _, other := range []*skeleton.Model{arm(), clipFile(alongX)} {
		if _, err := bake.Retarget(demo.Character(), source, bake.RetargetOptions{Reference: sample(other, nil, 0)}); !errors.Is(err, bake.ErrReferenceMismatch) {
			t.Errorf("got %v", err)
		}
	}
}

func TestAHeapStandsInATPose(t *testing.T) {
	pose := must(bake.HumanPose(heaped(clipFile(alongX, "walk")), bake.TPose, nil))
	if off := worstAngle(demoLimbs.directions(pose), []mgl32.Vec3{{1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, -1, 0}, {-1, 0, 0}, {-1, 0, 0}, {0, -1, 0}, {0, -1, 0}}); off > 0.1 {
		t.Errorf("a limb is off by %.1f°", off)
	}
	if toe := at(pose, "toes.l").Sub(at(pose, "foot.l")); degrees(toe, mgl32.Vec3{0, -0.07, 0.12}) > 8 || mgl32.Abs(at(pose, "foot.l")[1]-0.09) > 0.01 {
		t.Errorf("the ankle is at %v, and the toes %v from it", at(pose, "foot.l"), toe)
	}
}

// rolesByJoint returns the target's roles, each as the index of its joint.
func rolesByJoint(model *skeleton.Model) map[string]int {
	roles := map[string]int{}
	for role, name := range must(bake.MatchJoints(model, nil, nil)).Target {
		roles[role] = joint(model, name)
	}
	return roles
}

func TestRolesWhateverTheNames(t *testing.T) {
	want := rolesByJoint(demo.Character())
	numbered := func(j int, _ string) string { return fmt.Sprintf("Bone.%03d", j) }
	byTable := renamed(demo.Character(), numbered)
	toVRM := strings.NewReplacer("Thumb1", "ThumbMetacarpal", "Thumb2", "ThumbProximal", "1", "Proximal", "2", "Intermediate", "3", "Distal", "chest", "upperChest")
	for role, j := range want {
		byTable.Skeleton.Joints[j].HumanBone = toVRM.Replace(role)
	}
	backwards := renamed(demo.Character(), numbered)
	backwards.Meshes, backwards.Clips, backwards.Skeleton.Joints[0].Rest.Rotation = nil, nil, turn(180, 0, 1, 0)
	delete(want, "root") // Only its name tells a root.
	for name, model := range map[string]*skeleton.Model{
		"numbered": renamed(demo.Character(), numbered), "a table": byTable, "a numbered capture": renamed(heaped(clipFile(alongX, "walk")), numbered),
		"sides swapped": renamed(demo.Character(), func(_ int, old string) string { return strings.NewReplacer(".l", ".r", ".r", ".l").Replace(old) }),
		"SMPL's feet": renamed(demo.Character(), func(_ int, old string) string {
			return strings.NewReplacer("foot", "ankle", "toes", "foot").Replace(old)
		}),
	} {
		got := rolesByJoint(model)
		delete(got, "root")
		if !maps.Equal(got, want) {
			t.Errorf("%s:\n got %v\nwant %v", name, got, want)
		}
	}
	if got := rolesByJoint(backwards); got["leftFoot"] != want["leftFoot"] || got["rightHand"] != want["rightHand"] {
		t.Errorf("facing -Z: got %v", got)
	}
}

// With straight knees and no toes, only the shape of the feet says which way a body faces.
func TestFeetWithNoToesTellTheSides(t *testing.T) {
	for _, toe := range []float32{0.2, -0.2} {
		model := &skeleton.Model{Skeleton: &skeleton.Skeleton{}}
		add := func(name string, parent int, x, y float32) int {
			rest := skeleton.Identity()
			rest.Translation = mgl32.Vec3{x, y, 0}
			model.Skeleton.Joints = append(model.Skeleton.Joints, skeleton.Joint{Name: name, Parent: parent, Rest: rest})
			return len(model.Skeleton.Joints) - 1
		}
		chest := add("chest", add("hips", -1, 0, 1), 0, 0.4)
		for side, x := range []float32{0.1, -0.1} {
			prefix := []string{"l-", "r-"}[side]
			add(prefix+"forearm", add(prefix+"arm", chest, 2*x, 0.1), 3*x, 0)
			foot := add(prefix+"foot", add(prefix+"leg", add(prefix+"thigh", 0, x, 0), 0, -0.45), 0, -0.45)
			model.Meshes = append(model.Meshes, &skeleton.Mesh{Joint: foot, Primitives: []*skeleton.Primitive{{
				Positions: []mgl32.Vec3{{0, 0, 0}, {0, -0.1, -toe / 4}, {0, -0.1, toe}}, Indices: []uint32{0, 1, 2},
			}}})
		}
		want := map[bool]string{true: "l-", false: "r-"}[toe > 0] // Facing +Z, the left is at +X.
		if got := must(bake.MatchJoints(model, nil, nil)).Target; got["leftFoot"] != want+"foot" || got["leftUpperArm"] != want+"arm" {
			t.Errorf("with the toes at z = %v, the roles are %v", toe, got)
		}
	}
}

func TestGuessedRolesWarn(t *testing.T) {
	swapped := renamed(clipFile(ownAxes, "walk"), func(_ int, old string) string { return strings.NewReplacer(".l", ".r", ".r", ".l").Replace(old) })
	numbered := renamed(clipFile(ownAxes, "walk"), func(j int, _ string) string { return fmt.Sprint("Bone", j) })
	for text, source := range map[string]*skeleton.Model{"left and right are swapped": swapped, "told by their shape": numbered} {
		if result, _ := onDemo(source, bake.RetargetOptions{}); !warns(result, text) {
			t.Errorf("no %q in %q", text, result.Warnings)
		}
	}
}

// Sketchfab gives the identity to each joint that moves no vertex, and may hold the unit in the others.
func TestIdentityInverseBindsSayNothing(t *testing.T) {
	model := demo.Character()
	for _, mesh := range model.Meshes {
		mesh.Skin = &skeleton.Skin{Joints: slices.Clone(mesh.Skin.Joints), InverseBinds: slices.Clone(mesh.Skin.InverseBinds)}
		for _, p := range mesh.Primitives {
			for v := range p.Positions {
				p.Positions[v] = p.Positions[v].Mul(0.01)
			}
		}
		for i, bind := range mesh.Skin.InverseBinds {
			mesh.Skin.InverseBinds[i] = bind.Mul4(mgl32.Scale3D(100, 100, 100))
			if name := model.Skeleton.Joints[mesh.Skin.Joints[i]].Name; name == "root" || strings.HasPrefix(name, "prop") {
				mesh.Skin.InverseBinds[i] = mgl32.Ident4()
			}
		}
	}
	if found := must(bake.Check(model, only("rest-not-bind"))); len(found) > 0 {
		t.Errorf("%+v", found)
	}
	sameMatrices(t, "the T pose", must(bake.HumanPose(model, bake.TPose, nil)).Matrices, must(bake.HumanPose(demo.Character(), bake.TPose, nil)).Matrices, 1e-4)
}

func TestOwnClipsAreMergedWhateverTheyRestIn(t *testing.T) {
	for _, name := range []string{"idle", "walk", "jump"} {
		target := demo.Character()
		source := restingAt(clipFile(ownAxes, name), 0.45)
		// Biped's collar bones shift a little as the spine bends.
		source.Skeleton.Joints[joint(source, "shoulder.l")].Rest.Translation[1] += 0.003
		track(source.Clips[0], "shoulder.l", skeleton.Translation).Values[1] += 0.003
		result := must(bake.Retarget(target, source, bake.RetargetOptions{}))
		if off := offOriginal(result.Clips[0], target); result.Method != bake.Merged || off > 0.005 {
			t.Errorf("%s is %s, since %s, and off by %.3f m", name, result.Method, result.WhyNotMerged, off)
		}
	}
}

func TestWhyNotMergedAndForcedMethods(t *testing.T) {
	thighs := demo.Character()
	halfTurned := func(j int) mgl32.Quat {
		if name := thighs.Skeleton.Joints[j].Name; strings.HasPrefix(name, "thigh") {
			return mgl32.QuatRotate(mgl32.DegToRad(180), thighs.Skeleton.Joints[joint(thighs, "shin"+name[5:])].Rest.Translation.Normalize())
		}
		return mgl32.QuatIdent()
	}
	for reason, source := range map[string]*skeleton.Model{
		`the bone to "spine" differs`:         scaled(clipFile(ownAxes, "walk"), 2),
		`"thigh.l" has other axes`:            restingAt(clipFile(halfTurned, "walk"), 0.45),
		`the target has no joint named "my h`: renamed(clipFile(ownAxes, "walk"), func(_ int, old string) string { return strings.Replace(old, "hips", "my hips", 1) }),
	} {
		if result := must(bake.Retarget(demo.Character(), source, bake.RetargetOptions{})); result.Method != bake.ByRole || !strings.Contains(result.WhyNotMerged, reason) {
			t.Errorf("it is %s, since %q; want %q", result.Method, result.WhyNotMerged, reason)
		}
		if result := must(bake.Retarget(demo.Character(), source, bake.RetargetOptions{Method: bake.Merged})); result.Method != bake.Merged || !warns(result, reason) {
			t.Errorf("forced, it is %s, with the warnings %q", result.Method, result.Warnings)
		}
	}
	for method, want := range map[bake.Method]string{"roles": `no method is named "roles"`, bake.Merged: "no joint named", bake.ByRole: "no joint was matched"} {
		if _, err := bake.Retarget(arm(), demo.Character(), bake.RetargetOptions{Method: method}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", method, err, want)
		}
	}
}
