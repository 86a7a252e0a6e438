package animator_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

func TestALineBlendsNeighboursAndClamps(t *testing.T) {
	state := line("zero", "two", "one", "one")
	slices.Reverse(state.Points)
	s := newScene(t, single(state))
	for _, c := range [][2]float64{{-5, 0}, {0.25, 0.5}, {1, 2}, {1.5, 1.5}, {2.5, 1}, {9, 1}, {0, 0}} {
		s.set("x", c[0])
		s.step(0.1)
		s.near(fmt.Sprint("at ", c[0], " the pose"), s.dial(), c[1], mm)
	}
}

// Each clip holds the dial at its own point, so the pose must be the place, or the nearest to it that the points enclose.
func TestAPlaneGivesBackThePlace(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	corners := [][]float64{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}
	grid, scattered := slices.Clone(corners), slices.Clone(corners)
	grid = append(grid, [][]float64{{0, 0}, {0, 1}, {0, -1}, {1, 0}, {-1, 0}}...)
	for range 30 {
		scattered = append(scattered, []float64{2*random.Float64() - 1, 2*random.Float64() - 1})
	}
	for name, points := range map[string][][]float64{"square": corners, "grid": grid, "scattered": scattered, "in line": {{-1, 0}, {1, 0}, {0.3, 0}}} {
		model, state := testModel(), animator.State{Blend: []string{"x", "y"}}
		for i, p := range points {
			model.Clips = append(model.Clips, &skeleton.Clip{Name: fmt.Sprint(i), Skeleton: model.Skeleton, Tracks: []skeleton.Track{
				{Target: dial, Times: []float32{0}, Values: []float32{float32(p[0]), float32(p[1]), 0}},
			}})
			state.Points = append(state.Points, animator.Point{Clip: fmt.Sprint(i), At: p})
		}
		s := sceneOf(t, newService(t), model, single(state))
		for i := range 400 {
			x, y := 3*random.Float64()-1.5, 3*random.Float64()-1.5
			if i%2 == 0 { // On edges and corners.
				x, y = math.Round(2*x)/2, math.Round(2*y)/2
			}
			s.set("x", x)
			s.set("y", y)
			s.step(0.01)
			want := vec{float32(max(-1, min(x, 1))), float32(max(-1, min(y, 1)))}
			if name == "in line" {
				want[1] = 0
			}
			s.nearPoint(name, s.hero.Joint(dial).Col(3).Vec3(), want, mm)
		}
	}
}

func TestClipsOfTwoLengthsStayInStep(t *testing.T) {
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		s := sceneOf(t, start(sinew.Config{}), testModel(), single(line("ramp", "quick")))
		s.set("x", 0.5)
		s.run(100.4*0.75, 251)
		plays := slices.Collect(s.hero.Playing())
		s.near("the slow clip's phase", plays[0].Time/1, 0.4, 1e-4)
		s.near("the quick one's", plays[1].Time/0.5, 0.4, 1e-4)
		s.near("the pose", s.dial(), 0.4, mm)
	})
}

// reworked returns the built-in character as clips are bought: in place, with no
// events, and with a run that starts at another point of its stride and has two strides.
func reworked() *skeleton.Model {
	model := keep(demo.Character(), "idle", "walk", "run")
	for i, clip := range model.Clips {
		model.Clips[i] = clip.InPlace(root, skeleton.AxisX|skeleton.AxisZ)
		model.Clips[i].Events = nil
	}
	run := model.Clips[2]
	for i, track := range run.Tracks {
		longer := skeleton.Track{Target: track.Target, Channel: track.Channel}
		for key := range 73 {
			value := track.Sample(float64((key+14)%36) / 60)
			longer.Times, longer.Values = append(longer.Times, float32(key)/60), append(longer.Values, value[:track.Channel.Width()]...)
		}
		run.Tracks[i] = longer
	}
	run.Duration = 1.2
	return model
}

// lead returns how far the left foot is ahead of the right in a clip.
func lead(model *skeleton.Model, play sinew.Playback, left, right string) float64 {
	pose := skeleton.NewPose(model, 0)
	pose.Sample(must(model.Clip(play.Clip.Name())), play.Time)
	return float64(pose.Matrices[must(model.Skeleton.Find(left))][14] - pose.Matrices[must(model.Skeleton.Find(right))][14])
}

// agreement returns the correlation of two playing clips' leads: 1 if their legs swing as one, and -1 if they scissor.
func (s *scene) agreement(left, right string, frames int, each func(frame int)) float64 {
	var ab, aa, bb float64
	for frame := range frames {
		each(frame)
		s.step(1.0 / 30)
		plays := slices.Collect(s.hero.Playing())
		a, b := lead(s.rig.Model(), plays[0], left, right), lead(s.rig.Model(), plays[1], left, right)
		ab, aa, bb = ab+a*b, aa+a*a, bb+b*b
	}
	return ab / math.Sqrt(aa*bb)
}

func TestFeetKeepAWalkAndARunFromScissoring(t *testing.T) {
	svc := newService(t)
	rig := must(svc.Add(reworked()))
	for sync, inStep := range map[animator.Sync]bool{animator.ByFeet: true, animator.ByTime: false} {
		state := line("walk", "run")
		state.Sync = sync
		s := join(t, svc, rig, single(state))
		got := s.agreement("foot.l", "foot.r", 150, func(frame int) { s.set("x", 0.5+0.4*math.Sin(float64(frame)/9)) })
		if inStep != (got > 0.75) {
			t.Errorf("by %s, the legs' correlation is %.2f", sync, got)
		}
	}
	states := playing("walk", "run")
	states[0].Sync, states[1].Sync = animator.ByFeet, animator.ByFeet
	s := join(t, svc, rig, machine(states, animator.Transition{From: "walk", To: "run", ExitTime: 0.3, Duration: 3, InStep: true}))
	s.step(0.31)
	if got := s.agreement("foot.l", "foot.r", 80, func(int) {}); got < 0.75 {
		t.Errorf("through a transition, the legs' correlation is %.2f", got)
	}
}

func TestRealClipsKeepInStep(t *testing.T) {
	model := keep(library(t), "Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop")
	state := line("Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop")
	state.Sync = animator.ByFeet
	s := sceneOf(t, newService(t), model, single(state))
	for _, x := range []float64{0.5, 1.5} {
		if got := s.agreement("DEF-foot.L", "DEF-foot.R", 90, func(int) { s.set("x", x) }); got < 0.75 {
			t.Errorf("at %v, the legs' correlation is %.2f", x, got)
		}
	}
}

func TestAClipAloneKeepsItsOwnTiming(t *testing.T) {
	d := single(animator.State{Clip: "ramp", Sync: animator.ByFeet},
		animator.ClipEvent{Clip: "ramp", Name: "left", Time: 0.1}, animator.ClipEvent{Clip: "ramp", Name: "right", Time: 0.35})
	d.Footsteps = []string{"left", "right"}
	for _, speed := range []float64{1, -1} {
		s := newScene(t, d)
		s.SetSpeed(speed)
		for i := 1; i < 30; i++ {
			s.step(0.07)
			s.near("the pose", s.dial(), math.Mod(10.1+speed*0.07*float64(i), 1), mm)
		}
	}
}

func TestAnIdleRunsAtItsOwnPace(t *testing.T) {
	state := line("idle", "walk")
	state.Sync = animator.ByFeet
	s := sceneOf(t, newService(t), reworked(), single(state))
	s.set("x", 0.5)
	s.run(3, 30)
	for play := range s.hero.Playing() {
		s.near(play.Clip.Name()+"'s speed", play.Speed, 1, 1e-5)
	}
}

// The built-in walk covers 1.35 m a stride and the run 2.16 m, which the graph must find from the feet alone.
func TestPlaybackMatchesTheCharactersSpeed(t *testing.T) {
	svc := newService(t)
	rig := must(svc.Add(reworked()))
	state := animator.State{Blend: []string{"x"}, Points: []animator.Point{{Clip: "idle"}, {Clip: "walk"}, {Clip: "run"}}, Sync: animator.ByFeet, MatchSpeed: "x"}
	for speed, stride := range map[float64]float64{0.675: 0.675, 1.35: 1.35, 2.475: 1.755, 3.6: 2.16, 5: 2.16} {
		s := join(t, svc, rig, single(state))
		s.set("x", speed)
		s.run(10, 100)
		s.near(fmt.Sprint("at ", speed, " m/s, a stride"), 10*speed/s.Status(sinew.Body).Phase, stride, 0.03*stride)
		s.nearPoint("the place", s.place(), vec{}, 0)
	}
}

// Every clip that plays counts towards the speed: those that are placed by hand, and those of the state before.
func TestAMatchedSpeedCountsEveryClip(t *testing.T) {
	blend := line("ahead", "fast")
	blend.MatchSpeed = "y"
	s := newScene(t, single(blend))
	s.set("x", 0.5)
	s.set("y", 1.5)
	s.run(1, 10)
	s.nearPoint("through a blend, the place", s.place(), vec{0, 0, 1.5}, mm)

	s = newScene(t, machine(append(playing("fast"), animator.State{Name: "matched", Clip: "ahead", MatchSpeed: "y"}),
		animator.Transition{From: "fast", To: "matched", When: when("go"), Duration: 1, InStep: true}))
	s.set("y", 3)
	s.step(0.1)
	s.Fire(s.handle("go"))
	for frame := range 60 {
		s.step(1.0 / 60)
		// The rate goes from 1, at which the blend covers 3 - 2f metres a second, to the matched one.
		f := (float64(frame) + 0.5) / 60
		s.near("through a fade in step, the speed", float64(s.Travel().Translation.Z())*60, (1-f)*(3-2*f)+f*3, 0.05)
	}
}
