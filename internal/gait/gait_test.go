package gait_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/internal/gait"
	"github.com/sinew/sinew/skeleton"
)

// analyse returns the gait of one of the built-in character's clips, with its root's travel multiplied.
func analyse(t *testing.T, name string, travel float32) gait.Gait {
	t.Helper()
	model := demo.Character()
	clip, err := model.Clip(name)
	legs, ok := gait.FindLegs(model)
	if err != nil || !ok {
		t.Fatal(err, ok)
	}
	for _, track := range clip.Tracks {
		for i := 0; track.Target == 0 && track.Channel == skeleton.Translation && i < len(track.Values); i++ {
			track.Values[i] *= travel
		}
	}
	return legs.Analyse(clip)
}

func TestLegs(t *testing.T) {
	model := demo.Character()
	legs, _ := gait.FindLegs(model)
	var got []string
	for _, j := range append(legs.Feet, legs.Hips) {
		got = append(got, model.Skeleton.Joints[j].Name)
	}
	if want := []string{"foot.l", "foot.r", "hips"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	model.Skeleton.Joints, model.Meshes, model.Clips = model.Skeleton.Joints[:5], nil, nil
	if _, ok := gait.FindLegs(model); ok {
		t.Error("a spine has legs")
	}
}

func TestABipedsFootstepsAreNoFoot(t *testing.T) {
	model := demo.Character()
	want, _ := gait.FindLegs(model)
	s, marker := model.Skeleton, skeleton.Joint{Name: "Bip01 Footsteps", Parent: want.Hips, Rest: skeleton.Identity()}
	marker.Rest.Translation[1] = -s.Joints[want.Hips].Rest.Translation[1]
	s.Joints = append(s.Joints, marker)
	if got, _ := gait.FindLegs(model); !slices.Equal(got.Feet, want.Feet) || got.Length != want.Length {
		t.Errorf("the feet are %v on legs of %v, want %v and %v", got.Feet, got.Length, want.Feet, want.Length)
	}
}

func TestSpeedIsTheSameInPlace(t *testing.T) {
	for name, speed := range map[string]float32{"walk": 1.35, "run": 3.6, "idle": 0, "jump": 0} {
		for _, travel := range []float32{1, 0} {
			g := analyse(t, name, travel)
			if g.Velocity().Sub(mgl32.Vec3{0, 0, speed}).Len() > 0.05*speed+1e-4 || len(g.Slides) > 0 {
				t.Errorf("%s with %v of its travel: velocity %v, want %v; slides %v", name, travel, g.Velocity(), speed, g.Slides)
			}
		}
	}
}

// With no skin to stand on, the floor follows each foot. That must not open the seam, or a step over it lands twice.
func TestAWalkLoopsThoughItsFeetRestAtOtherHeights(t *testing.T) {
	model := demo.Character()
	model.Meshes = nil
	clip, err := model.Clip("walk")
	legs, ok := gait.FindLegs(model)
	if err != nil || !ok {
		t.Fatal(err, ok)
	}
	hips := clip.Tracks[slices.IndexFunc(clip.Tracks, func(track skeleton.Track) bool {
		return track.Target == legs.Hips && track.Channel == skeleton.Translation
	})]
	for key, time := range hips.Times {
		hips.Values[3*key+1] += 0.025 * float32(math.Cos(2*math.Pi*float64(time)/clip.Duration))
	}
	if g := legs.Analyse(clip); !g.Loops || len(g.Contacts) != 2 {
		t.Errorf("loops is %v, with contacts %v; want one for each foot", g.Loops, g.Contacts)
	}
}

func TestContactsStartAtTheFootsteps(t *testing.T) {
	for name, duration := range map[string]float64{"walk": 1, "run": 0.6} {
		contacts := analyse(t, name, 1).Contacts
		if len(contacts) != 2 {
			t.Fatalf("%s: contacts %v, want one for each foot", name, contacts)
		}
		for _, c := range contacts {
			if late := math.Remainder(c.Start-float64(c.Foot)*duration/2, duration); math.Abs(late) > 0.07 {
				t.Errorf("%s: foot %d lands %.2f s after its event", name, c.Foot, late)
			}
		}
	}
}

func TestTooMuchTravelSlides(t *testing.T) {
	var total float32
	for _, slide := range analyse(t, "walk", 2).Slides {
		total += slide.Distance
	}
	// Some foot is always down, and two are for part of the time.
	if total < 1.35*0.9 || total > 1.35*1.4 {
		t.Errorf("the feet slide %v m, want the 1.35 m that were added, or a little more", total)
	}
}

func TestOneFootMovesWhileTheOtherStands(t *testing.T) {
	for _, seconds := range []float32{0.5, 4} {
		model := demo.Character()
		thigh, _ := model.Skeleton.Find("thigh.r")
		from := model.Skeleton.Joints[thigh].Rest.Translation
		to := from.Add(mgl32.Vec3{0, 0, 0.3})
		legs, _ := gait.FindLegs(model)
		slides := legs.Analyse(&skeleton.Clip{Skeleton: model.Skeleton, Duration: 4, Tracks: []skeleton.Track{
			{Target: thigh, Channel: skeleton.Translation, Times: []float32{0, seconds}, Values: append(from[:], to[:]...)},
		}}).Slides
		if len(slides) != 1 || slides[0].Foot != 1 || mgl32.Abs(slides[0].Distance-0.3) > 0.01 {
			t.Errorf("0.3 m in %v s: got %v", seconds, slides)
		}
	}
}

// A long foot that is tipped onto its toe touches the ground while every joint of it is in the air.
func TestWalkOnTheTipsOfLongFeet(t *testing.T) {
	const stretch, pitch = 0.3, 0.5 // Metres; radians.
	model := demo.Character()
	for _, p := range model.Meshes[0].Primitives {
		for v, at := range p.Positions {
			if at[1] < 0.06 && at[2] > 0.14 {
				p.Positions[v][2] += stretch
			}
		}
	}
	clip := &skeleton.Clip{Skeleton: model.Skeleton, Duration: 1}
	for _, name := range []string{"foot.l", "foot.r"} {
		foot, _ := model.Skeleton.Find(name)
		rest := skeleton.NewPose(model, 0).Matrices[model.Skeleton.Joints[foot].Parent]
		axis := skeleton.Decompose(rest).Rotation.Conjugate().Rotate(mgl32.Vec3{1, 0, 0})
		tipped := mgl32.QuatRotate(pitch, axis).Mul(model.Skeleton.Joints[foot].Rest.Rotation)
		clip.Tracks = append(clip.Tracks, skeleton.Track{Target: foot, Channel: skeleton.Rotation, Times: []float32{0}, Values: append(tipped.V[:], tipped.W)})
	}
	pose, lowest := skeleton.NewPose(model, 0), float32(0)
	pose.Sample(clip, 0)
	var skin skeleton.Vertices
	pose.Skin(&skin, model.Meshes[0], 0)
	for _, at := range skin.Positions {
		lowest = min(lowest, at[1])
	}
	// The whole body glides backwards, and comes back through the air.
	clip.Tracks = append(clip.Tracks, skeleton.Track{Channel: skeleton.Translation, Times: []float32{0, 0.5, 0.55, 0.95, 1},
		Values: []float32{0, -lowest, 0, 0, -lowest, -1, 0, 1, -1, 0, 1, 0, 0, -lowest, 0}})
	legs, _ := gait.FindLegs(model)
	if speed := legs.Analyse(clip).Speed(); mgl32.Abs(speed-2) > 0.02 {
		t.Errorf("the speed is %v, want 2", speed)
	}
}

func TestRetargetedClipsKeepTheirSpeed(t *testing.T) {
	load := func(name string) *skeleton.Model {
		model, err := asset.Load(corpus.Shared(t, name))
		if err != nil {
			t.Fatal(err)
		}
		return model
	}
	library := load("UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf")
	library.Clips = slices.DeleteFunc(library.Clips, func(clip *skeleton.Clip) bool {
		return !slices.Contains([]string{"Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop", "Crouch_Fwd_Loop"}, clip.Name)
	})
	own, _ := gait.FindLegs(library)
	for _, target := range []*skeleton.Model{load("KayKit-Knight/Knight.glb"), load("Quaternius-Worker/Worker.glb"), demo.Character()} {
		moved, err := bake.Retarget(target, library, bake.RetargetOptions{})
		legs, ok := gait.FindLegs(target)
		if err != nil || !ok {
			t.Fatal(err, ok)
		}
		for c, clip := range moved.Clips {
			if got, want := legs.Analyse(clip).Speed(), moved.Scale*own.Analyse(library.Clips[c]).Speed(); mgl32.Abs(got-want) > 0.1*want || want == 0 {
				t.Errorf("%s on %s: the speed is %.2f, want %.2f", clip.Name, target.Name, got, want)
			}
		}
	}
}

// The toe of the Knight's swinging foot dips deeper than the foot that stands. That one's toes go 0.149 m back in 1/30 s.
func TestADippedToeIsNoStance(t *testing.T) {
	model, err := asset.Load(corpus.Shared(t, "KayKit-Knight/Knight.glb"))
	if err != nil {
		t.Fatal(err)
	}
	run, err := model.Clip("Running_A")
	legs, ok := gait.FindLegs(model)
	if err != nil || !ok {
		t.Fatal(err, ok)
	}
	if g := legs.Analyse(run); g.Velocity().Sub(mgl32.Vec3{0, 0, 0.149 * 30}).Len() > 0.2 || len(g.Contacts) != 2 {
		t.Errorf("the velocity is %v, with the contacts %v", g.Velocity(), g.Contacts)
	}
}
