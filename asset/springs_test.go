package asset_test

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

// springsOfVersion1 returns the built-in character with the springs of the stored sample.
func springsOfVersion1(t *testing.T) *skeleton.Model {
	t.Helper()
	model := demo.Character()
	model.Meshes, model.Clips, model.Skeleton.Morphs = nil, nil, nil
	var err error
	if model.Springs, err = asset.LoadSprings("../testdata/springs-v1.json", model.Skeleton); err != nil {
		t.Fatal(err)
	}
	return model
}

func TestSpringsFilesOpenWholeAndAreSavedWhole(t *testing.T) {
	model := springsOfVersion1(t)
	at := func(name string) int {
		joint, _ := model.Skeleton.Find(name)
		return joint
	}
	finger := func(name string) skeleton.SpringJoint {
		return skeleton.SpringJoint{Joint: at(name), Stiffness: 1, Drag: 0.25}
	}
	want := &skeleton.Springs{
		Colliders: []skeleton.Collider{
			{Joint: at("head"), Offset: mgl32.Vec3{0, 0.1, 0}, Radius: 0.125},
			{Joint: at("forearm.l"), Shape: skeleton.ColliderCapsule, Tail: mgl32.Vec3{0, -0.5, 0}, Radius: 0.25, Inside: true},
			{Joint: at("root"), Shape: skeleton.ColliderPlane, Normal: mgl32.Vec3{0, 1, 0}},
		},
		Chains: []skeleton.SpringChain{
			{Joints: []skeleton.SpringJoint{finger("index2.l"), finger("index3.l")}, Tip: mgl32.Vec3{0, -0.02, 0}, Colliders: []int{2, 1}},
			{Name: "arm", Center: new(0), Tip: mgl32.Vec3{0, -0.25, 0}, Colliders: []int{0}, Joints: []skeleton.SpringJoint{
				{Joint: at("upper_arm.r"), Stiffness: 2, Drag: 0.5, Gravity: mgl32.Vec3{0, -1, 0}, Radius: 0.05, MaxAngle: math.Pi / 2},
				{Joint: at("forearm.r"), Drag: 1, Gravity: mgl32.Vec3{1, 0, 0}},
			}},
		},
	}
	equal(t, model.Springs, want)
	path := filepath.Join(t.TempDir(), "springs.json")
	if err := asset.SaveSprings(path, want, model.Skeleton); err != nil {
		t.Fatal(err)
	}
	again, err := asset.LoadSprings(path, model.Skeleton)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, again, want)
}

func TestBadSpringsFilesNameTheCause(t *testing.T) {
	s := demo.Character().Skeleton
	for text, want := range map[string]string{
		`{"version": 2}`:                                                     "version",
		`{"chains": [{"tree": "haed"}]}`:                                     `"head"`,
		`{"chains": [{"tree": "head"}]}`:                                     "needs a tipLength",
		`{"chains": [{}]}`:                                                   `either a "tree"`,
		`{"chains": [{"tree": "neck", "stifness": 1}]}`:                      "stiffness",
		`{"chains": [{"tree": "neck", "drag": 2}]}`:                          "from 0 to 1",
		`{"chains": [{"tree": "neck", "colliders": ["ball"]}]}`:              `"ball"`,
		`{"chains": [{"tree": "neck"}, {"tree": "neck"}]}`:                   "earlier chain",
		`{"chains": [{"joints": [{"joint": "head"}, {"joint": "neck"}]}]}`:   "does not hang from",
		`{"colliders": [{"name": "a", "joint": "head", "shape": "plane"}]}`:  "needs a normal",
		`{"colliders": [{"name": "a", "joint": "head", "shape": "shpere"}]}`: `"sphere"`,
	} {
		_, err := asset.LoadSpringsBytes([]byte(text), s)
		fails(t, err, want)
	}
}

// The extension has no tips, so each becomes a last joint.
func TestSpringsAreWrittenToAnyGLTF(t *testing.T) {
	model := springsOfVersion1(t)
	_, again, warnings := resave(t, &asset.File{Model: model}, model, "out.glb")
	if warnings != "" || len(again.Warnings) > 0 {
		t.Error(warnings, again.Warnings)
	}
	read := again.Model
	got := read.RenumberedRigging(read.Skeleton.Match(model.Skeleton)).Springs
	for c, chain := range read.Springs.Chains {
		got.Chains[c].Tip = read.Skeleton.Joints[chain.Joints[len(chain.Joints)-1].Joint].Rest.Translation
	}
	equal(t, got, model.Springs)
}

func TestSpringsOfVRM0AreMirroredInZ(t *testing.T) {
	file := open(t, avatar(`{"VRM": {"secondaryAnimation": {
		"boneGroups": [{"bones": [1], "stiffiness": 2, "dragForce": 0.3, "hitRadius": 0.01, "gravityPower": 2, "gravityDir": {"z": 1}, "center": -1, "colliderGroups": [0]}],
		"colliderGroups": [{"node": 0, "colliders": [{"offset": {"z": 0.5}, "radius": 0.1}]}]}}}`).glb())
	link := func(joint int) skeleton.SpringJoint {
		return skeleton.SpringJoint{Joint: joint, Stiffness: 2, Drag: 0.3, Radius: 0.01, Gravity: mgl32.Vec3{0, 0, -2}}
	}
	equal(t, file.Model.Rigging, skeleton.Rigging{Front: mgl32.Vec3{0, 0, -1}, Springs: &skeleton.Springs{
		Colliders: []skeleton.Collider{{Offset: mgl32.Vec3{0, 0, -0.5}, Radius: 0.1}},
		Chains:    []skeleton.SpringChain{{Joints: []skeleton.SpringJoint{link(1), link(2)}, Tip: mgl32.Vec3{0, 0, 0.07}, Colliders: []int{0}}},
	}})
}

func TestLookAtOfEachVersion(t *testing.T) {
	usual := skeleton.GazeRange{Input: math.Pi / 2, Output: math.Pi / 18}
	want := &skeleton.LookAt{Offset: mgl32.Vec3{0, 0.1, 0.2}, LeftEye: 1, RightEye: -1, Inner: usual, Down: usual, Up: usual,
		Outer: skeleton.GazeRange{Input: math.Pi / 4, Output: math.Pi / 6}}
	for _, extensions := range []string{
		`{"VRM": {"humanoid": {"humanBones": [{"bone": "head", "node": 0}, {"bone": "leftEye", "node": 1}]},
			"firstPerson": {"firstPersonBoneOffset": {"y": 0.1, "z": -0.2}, "lookAtTypeName": "Bone", "lookAtHorizontalOuter": {"xRange": 45, "yRange": 30}}}}`,
		`{"VRMC_vrm": {"humanoid": {"humanBones": {"head": {"node": 0}, "leftEye": {"node": 1}}},
			"lookAt": {"offsetFromHeadBone": [0, 0.1, 0.2], "type": "bone", "rangeMapHorizontalOuter": {"inputMaxValue": 45, "outputScale": 30}}}}`,
	} {
		equal(t, open(t, avatar(extensions).glb()).Model.LookAt, want)
	}
}

func TestConstraintsComeAfterTheirSourcesAndAreWritten(t *testing.T) {
	d := new(document).set("", `{"asset": {"version": "2.0"}, "nodes": [
		{"extensions": {"VRMC_node_constraint": {"constraint": {"roll": {"source": 2, "rollAxis": "Y", "weight": 0.5}}}}}, {},
		{"extensions": {"VRMC_node_constraint": {"constraint": {"rotation": {"source": 1}}}}}]}`)
	model := open(t, d.glb()).Model
	want := []skeleton.JointConstraint{{Joint: 2, Source: 1, Weight: 1}, {Kind: skeleton.ConstraintRoll, Source: 2, Axis: mgl32.Vec3{0, 1, 0}, Weight: 0.5}}
	equal(t, model.Constraints, want)
	_, again, _ := resave(t, &asset.File{Model: model}, model, "out.glb")
	equal(t, again.Model.Constraints, want)
}

func TestBadRiggingCostsOnlyAWarning(t *testing.T) {
	for extensions, want := range map[string]string{
		`{"VRMC_springBone": {"springs": 3}}`:                                                                  "cannot be read",
		`{"VRMC_springBone": {"springs": [{"joints": [{"node": 0}, {"node": 9}]}]}}`:                           "no node 9",
		`{"VRMC_springBone": {"springs": [{"joints": [{"node": 1}, {"node": 0}]}]}}`:                           "does not hang from",
		`{"VRMC_springBone": {"colliders": [{"node": 0, "shape": {}}]}}`:                                       "shape is unknown",
		`{"VRMC_vrm": {"expressions": {"preset": {"aa": {"morphTargetBinds": [{"node": 0, "index": 0}]}}}}}`:   `"aa"`,
		`{"VRM": {"blendShapeMaster": {"blendShapeGroups": [{"presetName": "joy", "binds": [{"mesh": 4}]}]}}}`: `"happy"`,
		`{"VRMC_vrm_animation": {"lookAt": {"node": 9}}}`:                                                      "gaze",
	} {
		file, err := asset.OpenBytes(avatar(extensions).glb())
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(file.Warnings, "\n"); !strings.Contains(got, want) {
			t.Errorf("the warnings are %q, want %q", got, want)
		}
	}
}
