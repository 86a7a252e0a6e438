package bake_test

import (
	"errors"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/skeleton"
)

func TestOffsetsHoldBetweenKeysOfEveryKind(t *testing.T) {
	rest := skeleton.Transform{Translation: mgl32.Vec3{1, 2, 3}, Rotation: mgl32.QuatRotate(1, mgl32.Vec3{0, 1, 0}), Scale: mgl32.Vec3{1, 1, 1}}
	s := &skeleton.Skeleton{Joints: []skeleton.Joint{{Name: "arm", Parent: -1, Rest: rest}}}
	track := func(channel skeleton.Channel, how skeleton.Interpolation, values ...float32) skeleton.Track {
		return skeleton.Track{Channel: channel, Interpolation: how, Times: []float32{0, 1}, Values: values}
	}
	for name, tracks := range map[string][]skeleton.Track{
		"none":   nil,
		"linear": {track(skeleton.Rotation, skeleton.Linear, 0, 0, 0, 1, 0.6, 0, 0, -0.8), track(skeleton.Translation, skeleton.Step, 0, 0, 0, 4, 5, 6)},
		"cubic": {
			track(skeleton.Rotation, skeleton.CubicSpline, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0.6, 0, 0, 0.8, 0, 0, 0, 0),
			track(skeleton.Translation, skeleton.CubicSpline, 0, 0, 0, 1, 1, 1, 2, 0, 0, 0, 3, 0, 4, 5, 6, 0, 0, 0),
		},
	} {
		clip := &skeleton.Clip{Skeleton: s, Duration: 1, Tracks: tracks}
		offset := bake.JointOffset{Joint: "arm", Rotate: mgl32.Vec3{90, 0, 90}, Move: mgl32.Vec3{0, 10, 0}}
		result := must(bake.OffsetJoints(clip, offset))
		pose := skeleton.NewPose(&skeleton.Model{Skeleton: s}, 0)
		for _, time := range []float64{0, 0.3, 1} {
			pose.Sample(clip, time)
			// A quarter turn about X and then one about Z take X to Y, Y to Z and Z to X.
			m, local := pose.Matrices[0], pose.Locals[0]
			want := mgl32.Mat4FromCols(m.Col(1), m.Col(2), m.Col(0), m.Col(3).Add(mgl32.Vec4{0, 10, 0, 0}))
			pose.Sample(result, time)
			near(t, name, pose.Matrices[0], want, 1e-5)
			near(t, name+", by Apply", offset.Apply(local).Matrix(), want, 1e-5)
		}
	}
}

func TestBadOffsets(t *testing.T) {
	for _, c := range []struct {
		offset   bake.JointOffset
		noEffect bool
	}{
		{bake.JointOffset{Joint: "head"}, true},
		{bake.JointOffset{Joint: "head", Rotate: mgl32.Vec3{360, 0, 0}}, true},
		{bake.JointOffset{Joint: "haed", Move: mgl32.Vec3{1}}, false},
		{bake.JointOffset{Move: mgl32.Vec3{1}}, false},
		{bake.JointOffset{Joint: "head", Rotate: mgl32.Vec3{float32(math.NaN())}}, false},
	} {
		_, err := (&bake.Edit{Offsets: []bake.JointOffset{c.offset}}).Apply(withOnly("walk"))
		if fault, ok := errors.AsType[*bake.EditError](err); !ok || fault.Key != "offsets" || errors.Is(err, bake.ErrNoEffect) != c.noEffect {
			t.Errorf("%v: got %v", c.offset, err)
		}
	}
}
