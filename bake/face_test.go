package bake_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

// faceAnimation is a VRM animation of a walk. In its second, each of some expressions goes from 0 to 1, and the gaze turns 90° to the left.
func faceAnimation(expressions ...string) *skeleton.Model {
	model := demo.Character()
	s, clip := model.Skeleton, must(model.Clip("walk"))
	model.Meshes, model.Clips, model.ExpressionJoints, s.Morphs = nil, []*skeleton.Clip{clip}, map[string]int{}, nil
	add := func(name string, channel skeleton.Channel, values ...float32) int {
		clip.Tracks = append(clip.Tracks, skeleton.Track{Target: len(s.Joints), Channel: channel, Times: []float32{0, 1}, Values: values})
		s.Joints = append(s.Joints, skeleton.Joint{Name: name, Parent: -1, Rest: skeleton.Identity(), Node: -1})
		return len(s.Joints) - 1
	}
	for _, name := range expressions {
		model.ExpressionJoints[name] = add(name, skeleton.Translation, 0, 0, 0, 1, 0, 0)
	}
	model.GazeJoint = new(add("gaze", skeleton.Rotation, 0, 0, 0, 1, 0, math.Sqrt2/2, 0, math.Sqrt2/2))
	return model
}

func TestAnAnimationsFaceBecomesTheTargetsKeys(t *testing.T) {
	source, target := faceAnimation("happy", "aa"), demo.Avatar()
	target.Expressions[1].Mouth = skeleton.ExpressionOverrideBlend
	eye := len(target.Skeleton.Joints)
	target.Skeleton.Joints = append(target.Skeleton.Joints, skeleton.Joint{Name: "eye", Parent: joint(target, "head"), Rest: skeleton.Identity(), Node: -1})
	target.LookAt = &skeleton.LookAt{Head: joint(target, "head"), LeftEye: eye, RightEye: -1, Outer: skeleton.GazeRange{Input: math.Pi / 2, Output: 0.2}}
	for _, method := range []bake.Method{"", bake.ByRole, bake.ByName} {
		r := must(bake.Retarget(target, source, bake.RetargetOptions{Method: method, From: 0.2}))
		pose := sample(target, r.Clips[0], 0.4)
		if want := (mgl32.Vec3{0, 0.6, 0.6 * 0.4}); mgl32.Vec3(pose.Weights).Sub(want).Len() > 1e-3 {
			t.Errorf("%s: the morphs are %v, want %v", r.Method, pose.Weights, want)
		}
		if got, want := pose.Locals[eye].Rotation, mgl32.QuatRotate(0.6*0.2, mgl32.Vec3{0, 1, 0}); got.Sub(want).Len() > 1e-4 {
			t.Errorf("%s: the eye is at %v, want %v", r.Method, got, want)
		}
		if len(r.Warnings) > 0 || method == "" && r.Method != bake.Merged {
			t.Errorf("%s: the warnings are %q", r.Method, r.Warnings)
		}
	}

	target.LookAt.LeftEye, target.Expressions[0].Name = -1, "lookLeft"
	if got := sample(target, must(bake.Retarget(target, source, bake.RetargetOptions{})).Clips[0], 0.5).Weights[0]; mgl32.Abs(got-0.1) > 1e-4 {
		t.Errorf("a gaze by expressions gives the weight %v, want 0.1", got)
	}
}

func TestAnAnimationsFaceOnOtherTargets(t *testing.T) {
	source, plain := faceAnimation("Smile", "sad"), demo.Character()
	r := must(bake.Retarget(plain, source, bake.RetargetOptions{}))
	warnings := strings.Join(r.Warnings, "\n")
	if got := sample(plain, r.Clips[0], 0.5).Weights; mgl32.Abs(got[1]-0.5) > 1e-4 || len(r.Warnings) != 2 || !strings.Contains(warnings, `"sad"`) || !strings.Contains(warnings, "gaze") {
		t.Errorf("a model with only morphs gets the weights %v and the warnings %q", got, r.Warnings)
	}
	other := faceAnimation("sad", "Smile")
	source.Clips[0].Tracks = slices.DeleteFunc(source.Clips[0].Tracks, func(t skeleton.Track) bool { return t.Target != source.ExpressionJoints["sad"] })
	got := must(bake.Retarget(other, source, bake.RetargetOptions{})).Clips[0].Tracks
	if len(got) != 1 || got[0].Target != other.ExpressionJoints["sad"] {
		t.Errorf("another animation gets the tracks %v", got)
	}
}
