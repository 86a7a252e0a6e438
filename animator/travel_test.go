package animator_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

const mm = 1e-3

func TestTravelCarriesOverTheLoop(t *testing.T) {
	s := newScene(t, single(animator.State{Clip: "ahead"}))
	s.Seek(sinew.Body, 0.9)
	s.step(0.2)
	s.nearPoint("the step", s.Travel().Translation, vec{0, 0, 0.2}, 1e-6)
	s.run(10, 600)
	s.nearPoint("the place", s.place(), vec{0, 0, 10.2}, mm)
}

func TestTravelBackwardsPingPongAndAfterTheEnd(t *testing.T) {
	s := newScene(t, single(animator.State{Clip: "ahead"}))
	s.step(0.1)
	s.SetSpeed(-1)
	s.step(0.2)
	s.nearPoint("a step back", s.Travel().Translation, vec{0, 0, -0.2}, 1e-6)
	for _, steps := range []int{1, 7, 120} {
		s = newScene(t, single(animator.State{Clip: "ahead", Mode: animator.PingPong}))
		s.run(1.25, steps)
		s.nearPoint("on the way back", s.place(), vec{0, 0, 0.75}, 1e-5)
		s.run(0.75, steps)
		s.nearPoint("after a whole ping-pong", s.place(), vec{}, 1e-5)

		s = newScene(t, single(animator.State{Clip: "ahead", Mode: animator.Once}))
		s.run(1.3, steps)
		s.nearPoint("after the end", s.place(), vec{0, 0, 1}, 1e-5)
		s.step(0.5)
		if s.Travel() != (skeleton.Travel{}) || !s.Status(sinew.Body).Ended {
			t.Errorf("a finished clip travels %v, and its status is %+v", s.Travel(), s.Status(sinew.Body))
		}

		s = newScene(t, single(animator.State{Clip: "ahead", Mode: animator.Once, Speed: new(-2.0)}))
		s.run(0.7, steps)
		s.nearPoint("played once backwards", s.place(), vec{0, 0, -1}, 1e-5)
	}
}

func TestAStepLongerThanTheClip(t *testing.T) {
	s := newScene(t, single(animator.State{Clip: "ahead"}, animator.ClipEvent{Clip: "ahead", Name: "e", Time: 0.25}))
	s.step(3.5)
	for play := range s.hero.Playing() {
		s.near("the clip's time", play.Time, 0.5, 1e-6)
	}
	s.nearPoint("the place", s.place(), vec{0, 0, 3.5}, 1e-6)
	s.near("the count of events", float64(s.count("e")), 4, 0)
	for i, event := range s.fired {
		s.near("an event's age", event.Age, 3.25-float64(i), 1e-9)
	}
}

func TestTurningClipsComeFullCircle(t *testing.T) {
	for _, steps := range []int{1, 240} {
		s := newScene(t, single(animator.State{Clip: "bend"}))
		s.run(4, steps)
		s.nearPoint("the place", s.place(), vec{}, mm)
		s.near("the yaw", float64(s.travel.Yaw), 2*math.Pi, 1e-4)
	}
}

func TestClipsBlendAlongTheirOwnHeadings(t *testing.T) {
	// Half a second in, the bend heads 45 degrees away from the other clip.
	s := newScene(t, single(line("ahead", "bend")))
	s.set("x", 0.5)
	s.Seek(sinew.Body, 0.5)
	s.step(0.01)
	s.nearPoint("the velocity", s.Travel().Translation.Mul(100), vec{0, 0, 1}, 0.01)
	for _, steps := range []int{1, 3, 500} {
		s := newScene(t, single(line("ahead", "bend")))
		s.set("x", 0.5)
		s.run(5, steps)
		s.nearPoint("the end of an arc of half the curvature", s.place(), arc(math.Pi/4, 5), mm)
	}
}

func TestAFadeBlendsTravelByItsWeights(t *testing.T) {
	for _, inStep := range []bool{false, true} {
		for _, steps := range []int{1, 7, 200} {
			s := newScene(t, machine(playing("ahead", "fast"), animator.Transition{From: "ahead", To: "fast", ExitTime: 0.5, Duration: 1, InStep: inStep}))
			s.run(2, steps)
			s.nearPoint(fmt.Sprint("the place after ", steps, " steps"), s.place(), vec{0, 0, 0.5*1 + 1*2 + 0.5*3}, 1e-4)
		}
	}
}

func TestAnySplitGivesTheSameTravelAndEvents(t *testing.T) {
	turning := line("fast", "bend")
	d := machine(append(playing("hop"), turning, animator.State{Name: "once", Clip: "bend", Mode: animator.Once, Speed: new(-1.5)}),
		animator.Transition{From: "hop", To: "blend", ExitTime: 1.3, Duration: 0.4, InStep: true},
		animator.Transition{From: "blend", To: "once", ExitTime: 2, Duration: 0.3, Eased: true},
		animator.Transition{From: "once", To: "hop", ExitTime: 1})
	for _, clip := range []string{"hop", "fast", "bend"} {
		for _, time := range []float64{0, 0.41, 1} {
			d.Events = append(d.Events, animator.ClipEvent{Clip: clip, Name: fmt.Sprint(clip, time), Time: time})
		}
	}
	play := func(longest float64, seed uint64) (*scene, string) {
		s, random, names := newScene(t, d), rand.New(rand.NewPCG(seed, 1)), ""
		s.set("x", 0.3)
		for left := 9.0; left > 0; {
			dt := min(left, longest*random.Float64())
			s.step(dt)
			left -= dt
		}
		for _, event := range d.Events {
			names += fmt.Sprint(event.Name, "×", s.count(event.Name), " ")
		}
		return s, names
	}
	whole, want := play(1e9, 0)
	for seed, longest := range []float64{0.01, 0.05, 0.3, 2, 5} {
		s, got := play(longest, uint64(seed))
		s.nearPoint(fmt.Sprint("the place, by steps of up to ", longest), s.place(), whole.place(), mm)
		if got != want {
			t.Errorf("steps of up to %v s fired\n%s, and one step\n%s", longest, got, want)
		}
	}
}

func TestRootMotionIsAppliedReportedOrLeftInThePose(t *testing.T) {
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		for mode, want := range map[animator.RootMotion][3]float32{ // The travel, the placement and the pose.
			animator.Applied: {0.5, 0.5, 0}, animator.Reported: {0.5, 0, 0}, animator.InPose: {0, 0, 0.5},
		} {
			s := sceneOf(t, start(sinew.Config{}), testModel(), single(animator.State{Clip: "ahead"}))
			s.SetSpeed(0)
			s.step(0.1) // The mode can change while a clip plays.
			s.SetRootMotion(mode)
			s.SetSpeed(1)
			s.run(0.5, 2)
			drawn := must(s.hero.Read())
			posed, _ := drawn.Joint(root)
			s.nearPoint(fmt.Sprint("in mode ", mode, " the result"), vec{s.travel.Translation[2], s.place()[2], posed[14]}, want, mm)
		}
	})
}

func TestRootMotionByAxis(t *testing.T) {
	for _, c := range []struct {
		graph, state []string
		want         vec
	}{{nil, nil, vec{1, 0, 1}}, {[]string{"z"}, nil, vec{0, 0, 1}}, {[]string{"z"}, []string{"x", "y"}, vec{1, 1, 0}}, {nil, []string{}, vec{}}} {
		d := single(animator.State{Clip: "hop", Axes: c.state})
		d.Root = animator.Root{Joint: "root", Axes: c.graph}
		s := newScene(t, d)
		s.step(0.5)
		s.nearPoint("the place", s.place(), c.want.Mul(0.5), 1e-6)
		s.nearPoint("the root in the world", s.hero.Joint(root).Col(3).Vec3(), vec{0.5, 0.5, 0.5}, mm)
	}
}

// The armature is as Blender and Mixamo export one: Z up, and in centimetres.
func TestRootMotionUnderATurnedScaledArmature(t *testing.T) {
	armature := joint("armature", -1, vec{})
	armature.Rest.Rotation, armature.Rest.Scale = mgl32.QuatRotate(-math.Pi/2, vec{1, 0, 0}), vec{0.01, 0.01, 0.01}
	bones := &skeleton.Skeleton{Joints: []skeleton.Joint{armature, joint("hips", 0, vec{})}}
	const half = math.Sqrt2 / 2
	clip := &skeleton.Clip{Name: "go", Skeleton: bones, Duration: 1, Tracks: []skeleton.Track{
		{Target: 1, Channel: skeleton.Translation, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 0, -100, 0}},
		{Target: 1, Channel: skeleton.Rotation, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 1, 0, 0, half, half}},
	}}
	s := sceneOf(t, newService(t), &skeleton.Model{Skeleton: bones, Clips: []*skeleton.Clip{clip}}, single(animator.State{Clip: "go"}))
	s.hero.Place(mgl32.Scale3D(2, 2, 2))
	s.run(2, 50)
	s.nearPoint("the place", s.place(), vec{2, 0, 2}, mm)
	s.near("the yaw", float64(s.travel.Yaw), math.Pi, 1e-4)
}

func TestLayersWeighTravelAsTheyDoTheRoot(t *testing.T) {
	for name, c := range map[string]struct {
		layer animator.Layer
		want  float32
	}{
		"override":             {animator.Layer{States: playing("fast")}, 3},
		"at a quarter":         {animator.Layer{States: playing("fast"), Weight: "y"}, 1.5},
		"masked":               {animator.Layer{States: playing("fast"), Mask: map[string]float32{"dial": 1}}, 1},
		"half masked":          {animator.Layer{States: playing("fast"), Mask: map[string]float32{"root": 0.5}}, 2},
		"additive":             {animator.Layer{States: playing("fast"), Additive: true}, 4},
		"not keying the root":  {animator.Layer{States: playing("one")}, 1},
		"with an empty state":  {animator.Layer{States: []animator.State{{Name: "none"}}}, 1},
		"half keying the root": {animator.Layer{States: []animator.State{line("one", "fast")}}, 2},
	} {
		d := single(animator.State{Clip: "ahead"})
		c.layer.Name = "upper"
		d.Layers = append(d.Layers, c.layer)
		s := newScene(t, d)
		s.set("x", 0.5)
		s.set("y", 0.25)
		s.run(1, 3)
		s.nearPoint(name, s.place(), vec{0, 0, c.want}, 1e-5)
	}
}

func TestTravelFollowsTheStride(t *testing.T) {
	s := sceneOf(t, newService(t), demo.Character(), single(animator.State{Clip: "walk"}))
	short := skeleton.Proportion{Length: 0.5}
	s.hero.SetShape(&skeleton.Shape{Proportions: map[string]skeleton.Proportion{"thigh.l": short, "thigh.r": short, "shin.l": short, "shin.r": short}})
	s.step(1)
	if stride := s.hero.Stride(); stride > 0.7 {
		t.Fatalf("legs of half the length have a stride of %v", stride)
	}
	s.nearPoint("the place", s.place(), vec{0, 0, 1.35 * s.hero.Stride()}, mm)
}

func TestTurningDoesNotScaleThePlacement(t *testing.T) {
	s := newScene(t, single(animator.State{Clip: "bend"}))
	for range 100_000 {
		_ = s.Update(1.0 / 60)
	}
	s.near("the scale", float64(s.hero.Placement().Col(0).Len()), 1, 1e-4)
}

func TestTravelAndEventsIgnoreResidencyAndRate(t *testing.T) {
	for _, rate := range []int{1, 7, sinew.Frozen} {
		svc, model, loaded := newService(t), testModel(), make(chan struct{})
		rig, keys, compiled := must(svc.Add(model, sinew.EveryJoint())), must(model.Clip("ahead")), false
		clip := must(rig.AddStream(&sinew.Stream{Name: "late", Duration: 1, Load: func() (*skeleton.Clip, error) {
			if compiled {
				<-loaded
			}
			return keys, nil
		}}))
		s := join(t, svc, rig, single(animator.State{Clip: "late"}, animator.ClipEvent{Clip: "late", Name: "e", Time: 0.5}))
		compiled = true
		s.hero.SetRate(rate)
		s.run(3, 90)
		for play := range s.hero.Playing() {
			clip = play.Clip
		}
		if clip.Resident() || s.count("e") != 3 {
			t.Errorf("at rate %d: resident is %v, and the event fired %d times", rate, clip.Resident(), s.count("e"))
		}
		s.nearPoint("the place", s.place(), vec{0, 0, 3}, 1e-4)
		close(loaded)
	}
}

// library returns the corpus's UniversalAnimationLibrary, or skips the test.
func library(t *testing.T) *skeleton.Model {
	const path = "../../shared/corpus/UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf"
	if _, err := os.Stat(path); err != nil {
		t.Skip("the corpus is absent")
	}
	model := must(asset.Load(path))
	model.Meshes = nil
	return model
}

// keep leaves a model only some clips, which saves packing the others.
func keep(model *skeleton.Model, names ...string) *skeleton.Model {
	kept := &skeleton.Model{Skeleton: model.Skeleton}
	for _, name := range names {
		kept.Clips = append(kept.Clips, must(model.Clip(name)))
	}
	return kept
}

func TestARealRollTravelsTheSameAtAnyStep(t *testing.T) {
	svc := newService(t)
	rig := must(svc.Add(keep(library(t), "Roll_RM")))
	loop := rig.Clips()[0].Duration()
	for _, dt := range []float64{1.0 / 240, 1.0 / 30, 2.5 * loop} {
		for _, loops := range []float64{1, 10} {
			s := join(t, svc, rig, single(animator.State{Clip: "Roll_RM"}))
			for left := loops * loop; left > 0; left -= dt {
				s.step(min(dt, left))
			}
			s.near(fmt.Sprint("a loop's travel at steps of ", dt), float64(s.place().Len())/loops, 4.99, 0.005)
			s.hero.Remove()
		}
	}
}

// compass returns the test model with clips that face north (+Z) or east (+X), and walk that way at 1 m/s or stand.
func compass() *skeleton.Model {
	const half = math.Sqrt2 / 2
	model := testModel()
	add := func(name string, to vec, facing ...float32) {
		model.Clips = append(model.Clips, &skeleton.Clip{Name: name, Skeleton: model.Skeleton, Duration: 1, Tracks: []skeleton.Track{
			{Channel: skeleton.Translation, Times: []float32{0, 1}, Values: []float32{0, 0, 0, to[0], 0, to[2]}},
			{Channel: skeleton.Rotation, Times: []float32{0}, Values: facing},
		}})
	}
	add("north", vec{0, 0, 1}, 0, 0, 0, 1)
	add("east", vec{1, 0, 0}, 0, -half, 0, -half)
	add("stand east", vec{}, 0, half, 0, half)
	return model
}

func TestTravelGoesTheWayThatABlendFaces(t *testing.T) {
	layered := single(animator.State{Clip: "north"})
	layered.Layers = append(layered.Layers, animator.Layer{Name: "upper", States: playing("east"), Weight: "x"})
	matched := line("north", "east")
	matched.MatchSpeed = "y"
	for name, c := range map[string]struct {
		definition *animator.Definition
		speed      float32
	}{
		"two walks":               {single(line("north", "east")), 1},
		"a walk and a stand":      {single(line("north", "stand east")), 0.5},
		"one that keys no turn":   {single(line("ahead", "east")), 1},
		"two layers":              {layered, 1},
		"a speed that is matched": {single(matched), 2},
	} {
		for _, x := range []float64{0.25, 0.5} {
			s := sceneOf(t, newService(t), compass(), c.definition)
			s.set("x", x)
			s.set("y", 2)
			s.run(1, 3)
			speed := c.speed
			if speed < 1 {
				speed = float32(1 - x)
			}
			s.nearPoint(fmt.Sprint(name, " at ", x), s.place(), s.hero.Joint(root).Col(2).Vec3().Mul(speed), mm)
		}
	}
}

func TestAFadeBetweenHeadingsKeepsItsSpeed(t *testing.T) {
	d := machine(playing("north", "east"), animator.Transition{From: "north", To: "east", ExitTime: 0.5, Duration: 1})
	short, long := sceneOf(t, newService(t), compass(), d), sceneOf(t, newService(t), compass(), d)
	for range 100 {
		short.step(0.02)
		short.near("the speed", float64(short.Travel().Translation.Len())/0.02, 1, 1e-4)
	}
	long.step(2)
	long.nearPoint("the place after one long step", long.place(), short.place(), mm)
}
