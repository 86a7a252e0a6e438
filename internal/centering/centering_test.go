package centering_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/centering"
	"github.com/sinew/sinew/skeleton"
)

const root, hips = 0, 1

// elsewhere returns the built-in walk, far from the origin and along a bend.
func elsewhere(model *skeleton.Model) *skeleton.Clip {
	clip := *model.Clips[1]
	clip.Tracks = slices.DeleteFunc(slices.Clone(clip.Tracks), func(t skeleton.Track) bool { return t.Target == root })
	clip.Tracks = append(clip.Tracks,
		skeleton.Track{Channel: skeleton.Translation, Times: []float32{0, 1}, Values: []float32{5, 0, -3, 6, 0, -4}},
		skeleton.Track{Channel: skeleton.Rotation, Times: []float32{0, 1}, Values: []float32{0, 0.8, 0, 0.6, 0, 1, 0, 0}})
	return &clip
}

func TestThePathAndTheCenteredClipMakeTheClip(t *testing.T) {
	model := demo.Character()
	clip := elsewhere(model)
	take := centering.Center(clip, hips)
	motion, original, centered := take.Motion(), skeleton.NewPose(model, 0), skeleton.NewPose(model, 0)
	var start mgl32.Mat4
	for key := range 61 {
		time := float64(key) / 60
		original.Sample(clip, time)
		centered.Sample(take.Clip, time)
		if key == 0 {
			start = original.Matrices[hips].Mul4(centered.Matrices[hips].Inv())
		}
		if m := centered.Matrices[hips]; math.Hypot(float64(m[12]), float64(m[14])) > 0.15 || m[10] < 0.98 {
			t.Fatalf("at %v s the hips are not over the origin, facing +Z: %v", time, m)
		}
		placement := start.Mul4(motion.Between(0, time).Matrix())
		for j, m := range centered.Matrices {
			if miss := placement.Mul4(m).Col(3).Sub(original.Matrices[j].Col(3)).Len(); j != root && miss > 1e-4 {
				t.Fatalf("at %v s joint %d is %v off", time, j, miss)
			}
		}
	}
}

func TestALoopGoesOnAndAnotherTakeGoesStraight(t *testing.T) {
	model := demo.Character()
	walk := centering.Center(model.Clips[1], hips)
	if at := walk.At(3).At; !walk.Loops || math.Abs(real(at)-3*1.35) > 0.01 {
		t.Errorf("the walk loops: %v, and is at %v after 3 s", walk.Loops, at)
	}
	half := *model.Clips[1]
	half.Duration = 0.5
	if cut := centering.Center(&half, hips); cut.Loops || math.Abs(real(cut.At(2).At)-2*1.35) > 0.1 {
		t.Errorf("half of the walk loops: %v, and is at %v after 2 s", cut.Loops, cut.At(2))
	}
}

func TestAFootThatHangsFromTheRootStaysWithTheBody(t *testing.T) {
	const foot, socket = 2, 3
	bones := &skeleton.Skeleton{}
	for _, parent := range []int{-1, root, root, root} {
		bones.Joints = append(bones.Joints, skeleton.Joint{Parent: parent, Rest: skeleton.Identity()})
	}
	times := []float32{0, 1}
	take := centering.Center(&skeleton.Clip{Skeleton: bones, Duration: 1, Tracks: []skeleton.Track{
		{Target: hips, Times: times, Values: []float32{5, 1, 0, 5, 1, 2}},
		{Target: foot, Times: times, Values: []float32{5.1, 0, -0.5, 5.1, 0, 2.5}},
		{Target: socket, Times: times, Values: []float32{0, 2, 0, 0, 2, 0}},
	}}, hips)
	pose := skeleton.NewPose(&skeleton.Model{Skeleton: bones}, 0)
	pose.Sample(take.Clip, 0.75)
	for joint, want := range []mgl32.Vec3{hips: {0, 1, 0}, foot: {0.1, 0, 0.25}, socket: {0, 2, 0}} {
		if got := pose.Matrices[joint].Col(3).Vec3(); got.Sub(want).Len() > 1e-4 {
			t.Errorf("joint %d is at %v, want %v", joint, got, want)
		}
	}
}
