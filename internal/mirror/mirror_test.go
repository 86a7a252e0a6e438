package mirror_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/mirror"
	"github.com/sinew/sinew/skeleton"
)

func TestName(t *testing.T) {
	for a, b := range map[string]string{
		"foot.L": "foot.R", "hand_r": "hand_l", "mixamorig:LeftUpLeg": "mixamorig:RightUpLeg", "Bip01 L Thigh": "Bip01 R Thigh",
		"LHipJoint": "RHipJoint", "lThigh": "rThigh", "HandL": "HandR", "FOOT_LEFT": "FOOT_RIGHT", "leftfoot": "rightfoot",
		"eyeLookInLeft": "eyeLookInRight", "左足": "右足", "stepleft": "stepright",
		"bright": "bright", "Leftover": "Leftover", "CTRL": "CTRL", "Leg": "Leg", "": "",
	} {
		if mirror.Name(a) != b || mirror.Name(b) != a {
			t.Errorf("%q gives %q, and %q gives %q", a, mirror.Name(a), b, mirror.Name(b))
		}
	}
}

// reaxed returns the same character, moving in the same way, with random axes at every joint and maybe no names.
func reaxed(model *skeleton.Model, named bool) *skeleton.Model {
	random := rand.New(rand.NewPCG(1, 2))
	number := func() float32 { return float32(random.NormFloat64()) }
	s := &skeleton.Skeleton{Joints: slices.Clone(model.Skeleton.Joints), Morphs: model.Skeleton.Morphs}
	turns := map[int]mgl32.Quat{-1: mgl32.QuatIdent()}
	for j := range s.Joints {
		joint := &s.Joints[j]
		turns[j] = mgl32.Quat{W: number(), V: mgl32.Vec3{number(), number(), number()}}.Normalize()
		undo := turns[joint.Parent].Conjugate()
		joint.Rest.Translation, joint.Rest.Rotation = undo.Rotate(joint.Rest.Translation), undo.Mul(joint.Rest.Rotation).Mul(turns[j])
		if !named {
			joint.Name = fmt.Sprint("bone", j)
		}
	}
	result := &skeleton.Model{Skeleton: s}
	for _, clip := range model.Clips {
		turned := &skeleton.Clip{Name: clip.Name, Skeleton: s, Duration: clip.Duration}
		for _, track := range clip.Tracks {
			values := slices.Clone(track.Values)
			for v := range slices.Chunk(values, track.Channel.Width()) {
				switch undo := turns[s.Joints[track.Target].Parent].Conjugate(); track.Channel {
				case skeleton.Translation:
					v[0], v[1], v[2] = undo.Rotate(mgl32.Vec3(v)).Elem()
				case skeleton.Rotation:
					q := undo.Mul(mgl32.Quat{V: mgl32.Vec3(v), W: v[3]}).Mul(turns[track.Target])
					v[0], v[1], v[2], v[3] = q.V.Vec4(q.W).Elem()
				}
			}
			track.Values = values
			turned.Tracks = append(turned.Tracks, track)
		}
		result.Clips = append(result.Clips, turned)
	}
	return result
}

func TestJointsGoToTheirImages(t *testing.T) {
	plain := demo.Character()
	for name, model := range map[string]*skeleton.Model{"plain": plain, "any axes": reaxed(plain, true), "no names": reaxed(plain, false)} {
		m := mirror.Find(model)
		was, is, again := skeleton.NewPose(model, 0), skeleton.NewPose(model, 0), skeleton.NewPose(model, 0)
		for _, clip := range model.Clips {
			image := m.Clip(clip)
			was.Sample(clip, 0.37*clip.Duration)
			is.Sample(image, 0.37*clip.Duration)
			again.Sample(m.Clip(image), 0.37*clip.Duration)
			for j, joint := range plain.Skeleton.Joints {
				other, err := plain.Skeleton.Find(mirror.Name(joint.Name))
				if err != nil {
					t.Fatal(err)
				}
				want := was.Matrices[other].Col(3)
				want[0] = -want[0]
				if got := is.Matrices[j].Col(3); got.Sub(want).Len() > 1e-4 {
					t.Fatalf("%s, %s: %s is at %v, want %v", name, clip.Name, joint.Name, got, want)
				}
				if !again.Matrices[j].ApproxFuncEqual(was.Matrices[j], func(a, b float32) bool { return mgl32.Abs(a-b) < 1e-4 }) {
					t.Fatalf("%s, %s: %s does not come back", name, clip.Name, joint.Name)
				}
			}
		}
	}
}

// A rigger may make the second side by scaling the first by -1.
func TestSideOfNegativeScale(t *testing.T) {
	at := func(x, scale float32) skeleton.Transform {
		return skeleton.Transform{Translation: mgl32.Vec3{x, 0, 0}, Rotation: mgl32.QuatIdent(), Scale: mgl32.Vec3{scale, 1, 1}}
	}
	s := &skeleton.Skeleton{
		Joints: []skeleton.Joint{{Name: "body", Parent: -1, Rest: at(0, 1)}, {Name: "wing.L", Rest: at(1, 1)}, {Name: "tip.L", Parent: 1, Rest: at(1, 1)},
			{Name: "wing.R", Rest: at(-1, -1)}, {Name: "tip.R", Parent: 3, Rest: at(1, 1)}},
		Morphs: []skeleton.Morph{{Name: "blinkLeft"}, {Name: "smile"}, {Name: "blinkRight"}},
	}
	raised := mgl32.QuatRotate(mgl32.DegToRad(90), mgl32.Vec3{0, 0, 1})
	clip := &skeleton.Clip{Skeleton: s, Events: []skeleton.Event{{Name: "flap_L"}}, Tracks: []skeleton.Track{
		{Target: 1, Channel: skeleton.Rotation, Times: []float32{0}, Values: append(raised.V[:], raised.W)},
		{Target: 0, Channel: skeleton.MorphWeight, Times: []float32{0}, Values: []float32{1}},
	}}
	model := &skeleton.Model{Skeleton: s}
	image, pose := mirror.Find(model).Clip(clip), skeleton.NewPose(model, 0)
	pose.Sample(image, 0)
	if left, right := pose.Matrices[2].Col(3).Vec3(), pose.Matrices[4].Col(3).Vec3(); left.Sub(mgl32.Vec3{2, 0, 0}).Len() > 1e-6 || right.Sub(mgl32.Vec3{-1, 1, 0}).Len() > 1e-6 {
		t.Errorf("the tips are at %v and %v", left, right)
	}
	if !slices.Equal(pose.Weights, []float32{0, 0, 1}) || image.Events[0].Name != "flap_R" || len(image.Tracks) != 2 {
		t.Errorf("weights %v, events %v, %d tracks", pose.Weights, image.Events, len(image.Tracks))
	}
}
