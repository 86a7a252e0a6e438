package animator_test

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/skeleton"
)

const (
	farRate     = 10
	skipSeconds = 1.0 / 60
)

// distantScene is a metre across. It has its second level from 5 m, and starts 1,000 m from the view.
func distantScene(t *testing.T, d *animator.Definition) *scene {
	model, svc := testModel(), newService(t)
	model.Skeleton.Morphs = []skeleton.Morph{{Name: "smile", Joint: dial}}
	model.Expressions = []skeleton.Expression{{Name: "happy", Binds: []skeleton.MorphBind{{Morph: 0, Weight: 1}}}}
	model.Meshes = []*skeleton.Mesh{{Joint: root, Primitives: []*skeleton.Primitive{{Positions: []vec{{}, {1, 0, 0}, {0, 1, 0}}, Indices: []uint32{0, 1, 2}}}}}
	d.Root.Joint = "root"
	levels := sinew.Levels(sinew.Level{MinSize: 0.1}, sinew.Level{Rate: farRate, Unconstrained: true})
	s := join(t, svc, must(svc.Add(model, sinew.EveryJoint(), levels)), d)
	s.lookFrom(1000)
	return s
}

func (s *scene) lookFrom(distance float32) {
	at := s.place()
	s.svc.SetView(mgl32.Perspective(math.Pi/2, 1, 0.1, 1e4).Mul4(mgl32.Translate3D(-at[0], -at[1], -at[2]-distance)))
}

// pace plays a frame as package ecs would, and reports whether the animator skipped it.
func (s *scene) pace() (skipped bool) {
	s.Helper()
	if !s.Skip(skipSeconds) {
		s.step(skipSeconds)
		return false
	}
	if err := s.svc.Update(skipSeconds); err != nil || len(s.Events()) > 0 || s.Travel() != (skeleton.Travel{}) {
		s.Fatalf("a skipped frame has the events %v, the travel %v and the error %v", s.Events(), s.Travel(), err)
	}
	return true
}

func (s *scene) countSkips(frames int, before func(frame int)) (skips int) {
	for frame := range frames {
		before(frame)
		if s.pace() {
			skips++
		}
	}
	return skips
}

func changefulGraph() *animator.Definition {
	d := machine(append(playing("ramp", "hop"), line("ahead", "fast", "bend")),
		animator.Transition{From: "ramp", To: "blend", When: when("on"), Duration: 0.1},
		animator.Transition{From: "blend", To: "hop", When: when("go"), Duration: 0.05},
		animator.Transition{From: "blend", To: "ramp", When: when("y > 0.8")},
		animator.Transition{From: "hop", To: "ramp", ExitTime: 1.5, Duration: 0.1},
	)
	d.Parameters[1].Damping, d.Parameters[4].Buffer = 0.02, 0.1
	d.Events = []animator.ClipEvent{{Clip: "ramp", Name: "tick", Time: 0.31}, {Clip: "ahead", Name: "step", Time: 0.52}, {Clip: "hop", Name: "air", Time: 0.21, Length: 0.4}}
	d.Curves = []animator.ClipCurve{{Clip: "ramp", Name: "rise", Times: []float32{0, 0.5, 1}, Values: []float32{0, 1, 0}}}
	return d
}

func TestSkippingChangesNoEventAndNoTravelInAll(t *testing.T) {
	for seed := range uint64(4) {
		d := changefulGraph()
		d.Events = d.Events[:2+seed%2] // An event with a length changes what can be skipped.
		far, twin, r := distantScene(t, d), distantScene(t, d), rand.New(rand.NewPCG(seed, 1))
		const frames = 1500
		skips, lastChange := 0, 0
		for frame := range frames {
			change, x := r.IntN(300), r.Float64()
			if change < 8 && frame > lastChange+1 { // Changes in one frame after another would count as steering.
				lastChange = frame
				for _, s := range []*scene{far, twin} {
					[]func(){
						func() { s.set("x", 2*x) }, func() { s.set("y", x) }, func() { s.SetBool(s.handle("on"), x < 0.8) },
						func() { s.Fire(s.handle("go")) }, func() { s.SetSpeed(0.5 + x) }, func() { s.Seek(sinew.Body, x) },
						func() { s.Enter(sinew.Body, "blend", 0.1) }, func() { s.hero.SetTimeScale([]float64{0, 0.5, 1, 1, 2}[int(5*x)]) },
					}[change]()
				}
			}
			twin.step(skipSeconds)
			if far.pace() {
				skips++
			} else {
				far.nearPoint("the place", far.place(), twin.place(), 2e-3)
				if !slices.EqualFunc(far.fired, twin.fired, func(a, b animator.Event) bool { return a.Name == b.Name && a.Clip.Name() == b.Clip.Name() }) {
					t.Errorf("the events are %v, want %v", far.fired, twin.fired)
				}
			}
			far.isIn(twin.Status(sinew.Body).State)
			far.near("the phase", far.Status(sinew.Body).Phase, twin.Status(sinew.Body).Phase, 1e-5)
			far.near("the curve", float64(far.Curve("rise")), float64(twin.Curve("rise")), 1e-4)
			var poses [2]skeleton.Transform
			for i, s := range []*scene{far, twin} {
				var f sinew.Forecast
				if err := f.Set(s.hero, 0); err != nil {
					t.Fatal(err)
				}
				poses[i] = f.Local(dial)
			}
			far.nearPoint("the dial", poses[0].Translation, poses[1].Translation, 1.1e-3)
			if t.Failed() {
				t.Fatalf("seed %d, frame %d", seed, frame)
			}
		}
		if skips < frames/4 || len(twin.fired) < 5 {
			t.Errorf("seed %d: %d frames of %d were skipped, with %d events", seed, skips, frames, len(twin.fired))
		}
	}
}

func TestSkippedFootfallsComeLateWithTheirAges(t *testing.T) {
	d := single(animator.State{Blend: []string{"x"}, Sync: animator.ByFeet, Points: line("ahead", "fast").Points})
	d.Footsteps = []string{"left", "right"}
	d.Events = []animator.ClipEvent{ // Both limp, so the phase has a rate for each foot.
		{Clip: "ahead", Name: "left", Time: 0.1}, {Clip: "ahead", Name: "right", Time: 0.3},
		{Clip: "fast", Name: "left", Time: 0.2}, {Clip: "fast", Name: "right", Time: 0.6},
	}
	for _, speed := range []float64{1, 7, -3} {
		var moments [2][]float64
		scenes, skips := [2]*scene{distantScene(t, d), distantScene(t, d)}, 0
		for i, s := range scenes {
			s.set("x", 0.4)
			s.SetSpeed(speed)
			for frame := range 201 {
				if i == 1 || frame == 200 {
					s.step(skipSeconds)
				} else if s.pace() {
					skips++
				}
				for _, e := range s.Events() {
					moments[i] = append(moments[i], float64(frame)*skipSeconds-e.Age)
				}
			}
		}
		scenes[0].nearPoint("the place", scenes[0].place(), scenes[1].place(), 1e-3)
		if skips < 150 || !slices.EqualFunc(moments[0], moments[1], func(a, b float64) bool { return math.Abs(a-b) < 2*skipSeconds }) {
			t.Errorf("at speed %v, with %d frames skipped, the feet fall at %.3f, want %.3f", speed, skips, moments[0], moments[1])
		}
	}
}

func TestAnAnimatorSkipsOnlyWhileItIsFar(t *testing.T) {
	s, idle := distantScene(t, single(line("ahead", "fast"))), func(int) {}
	s.countSkips(farRate, idle)
	expect := func(when string, want int, before func(int)) {
		t.Helper()
		if got := s.countSkips(10*farRate, before); got > want || got < want-3 {
			t.Errorf("%s, %d frames were skipped, want %d", when, got, want)
		}
	}
	expect("far away", 90, idle)
	expect("steered", 90, func(frame int) { s.set("x", 0.5+float64(frame%2)/100) })
	for !s.pace() {
	}
	expect("straight after a cut to close by", 0, func(int) { s.lookFrom(2) })
	s.svc.ClearView()
	expect("with no view", 0, idle)

	s = newScene(t, single(line("ahead", "fast")))
	s.lookFrom(1000)
	expect("with no levels", 0, idle)
}

func TestSkippedTravelIsSaved(t *testing.T) {
	s := distantScene(t, single(animator.State{Clip: "fast"}))
	const frames = farRate + 5
	s.countSkips(frames, func(int) {})
	held := s.place()
	if held[2] > 3*(frames-1)*skipSeconds {
		t.Fatalf("at %v, no travel is owed", held)
	}
	var checkpoint sinew.Checkpoint
	var snapshot sinew.Snapshot
	if err := json.Unmarshal(must(json.Marshal(must(s.Snapshot()))), &snapshot); err != nil || s.Save(&checkpoint) != nil {
		t.Fatal("it could not be saved: ", err)
	}
	for how, back := range map[string]func() error{
		"a load": func() error { return s.Load(&checkpoint) }, "a restore": func() error { return s.Restore(&snapshot) },
	} {
		if s.countSkips(7, func(int) {}) > 0 {
			t.Error("it skips though it may be rolled back")
		}
		if err := back(); err != nil {
			t.Fatal(err)
		}
		s.nearPoint("the place after "+how, s.place(), held, 0)
		s.step(skipSeconds)
		s.nearPoint("the place a frame after "+how, s.place(), vec{0, 0, 3 * (frames + 1) * skipSeconds}, 1e-4)
	}
}

func TestATeleportDropsTheSkippedTravel(t *testing.T) {
	for _, between := range []string{"nothing", "a load", "a restore"} {
		s := distantScene(t, single(animator.State{Clip: "fast"}))
		s.countSkips(farRate+5, func(int) {})
		if !s.pace() {
			t.Fatal("it owes no travel")
		}
		s.hero.Teleport(mgl32.Translate3D(7, 0, 0))
		var checkpoint sinew.Checkpoint
		var err error
		switch between {
		case "a load":
			err = errors.Join(s.Save(&checkpoint), s.Update(skipSeconds), s.Load(&checkpoint))
		case "a restore":
			err = s.Restore(must(s.Snapshot()))
		}
		if err != nil {
			t.Fatal(err)
		}
		s.pace()
		s.nearPoint("the place after "+between, s.place(), vec{7, 0, 3 * skipSeconds}, 1e-4)
		s.countSkips(2*farRate, func(int) {})
		s.step(skipSeconds)
		s.nearPoint("the place some skips later", s.place(), vec{7, 0, 3 * (2*farRate + 2) * skipSeconds}, 1e-4)
	}
}

func TestACharacterThatIsMovedUpToTheCameraStopsSkipping(t *testing.T) {
	for _, together := range []bool{false, true} {
		s := distantScene(t, single(animator.State{Clip: "fast"}))
		place := func(z float32) {
			if to := mgl32.Translate3D(0, 0, z); together {
				s.svc.Place([]sinew.Character{s.hero}, []mgl32.Mat4{to})
			} else {
				s.hero.Place(to)
			}
		}
		if skips := s.countSkips(10*farRate, func(frame int) { place(float32(frame)) }); skips < 85 {
			t.Errorf("moved a little in each frame, it skipped only %d of 100", skips)
		}
		for s.pace() {
		}
		place(998)
		if skips := s.countSkips(3, func(int) {}); skips > 0 {
			t.Errorf("2 m from the camera, it skipped %d frames", skips)
		}
	}
}

func TestOnlyACharactersLastAnimatorSkips(t *testing.T) {
	s := distantScene(t, single(animator.State{Clip: "fast"}))
	face := single(animator.State{Clip: "one"})
	face.Layers[0].Name = "face"
	must(animator.New(must(animator.Compile(face, s.rig)), s.hero))
	s.countSkips(farRate+5, func(int) {})
	s.hero.SetTimeScale(0)
	s.countSkips(farRate, func(int) {})
	s.nearPoint("the place where it was stopped", s.place(), vec{0, 0, 3 * (farRate + 5) * skipSeconds}, 1e-4)
}

func TestConstraintsFadeOutWithDistance(t *testing.T) {
	s, solves := distantScene(t, single(animator.State{Clip: "one"})), 0
	newStack := func() *animator.Stack {
		return animator.NewStack(s.hero, &animator.Face{Expressions: map[string]float32{"happy": 1}}, &animator.Custom{Solve: func(p *animator.Pose) error {
			local := p.Local(dial)
			local.Translation[0] = 5
			p.SetLocal(dial, local)
			solves++
			return nil
		}})
	}
	stack, pose := newStack(), skeleton.NewPose(s.rig.Model(), 0)
	// shows plays frames of 0.05 s, and expects a share of the way from the game's override to the constraint.
	shows := func(frames int, share float64) {
		t.Helper()
		for range frames {
			if !stack.Skip() {
				if err := stack.Update(0.05); err != nil {
					t.Fatal(err)
				}
			}
			s.step(0.05)
		}
		if err := s.hero.CopyPose(pose); err != nil {
			t.Fatal(err)
		}
		s.near("the dial", float64(pose.Locals[dial].Translation[0]), 2+3*share, 1e-3)
		s.near("the smile", float64(pose.Weights[0]), share, 1e-3)
	}
	s.hero.Override(skeleton.Override{Joint: dial, Local: joint("", 0, vec{3}).Rest, Weight: 0.5})
	shows(1, 0) // One that starts far away does not fade.
	s.lookFrom(2)
	shows(3, 0.5)
	shows(4, 1)
	s.lookFrom(5.3) // It keeps its level down to nine tenths of the size.
	shows(4, 1)
	s.lookFrom(6.5)
	shows(2, 20.0/27)

	snapshot := must(s.Snapshot())
	shows(5, 0)
	stack.Release()
	if err := s.Restore(snapshot); err != nil {
		t.Fatal(err)
	}
	stack = newStack()
	shows(1, 0.5)
	if s.Skip(0.05) {
		t.Error("an animator skips while its character has constraints")
	}
	shows(4, 0)
	solves = 0
	shows(5, 0)
	if solves > 0 || !stack.Skip() {
		t.Errorf("once faded out, it was solved %d times", solves)
	}

	var checkpoint sinew.Checkpoint
	if err := s.Save(&checkpoint); err != nil {
		t.Fatal(err)
	}
	shows(7, 1) // A character that may be rolled back has them at any distance.
	if err := s.Load(&checkpoint); err != nil {
		t.Fatal(err)
	}
	shows(3, 0.5)
}

func TestARagdollHoldsAtAnyDistance(t *testing.T) {
	s := distantScene(t, single(animator.State{Clip: "one"}))
	doll := &animator.Ragdoll{Joints: []int{dial}, Bodies: []animator.RagdollBody{{Position: vec{5}, Rotation: mgl32.QuatIdent()}}}
	stack := animator.NewStack(s.hero, doll)
	for _, weight := range []float32{0, 1, 0} {
		doll.Weight = weight
		for range 2 * farRate {
			if !stack.Skip() {
				check(stack.Update(0.05))
			}
			s.step(0.05)
		}
		s.near("the dial", float64(s.hero.Joint(dial)[12]), float64(1+4*weight), mm)
		if stack.Skip() != (weight == 0) {
			t.Errorf("with a weight of %v, Skip is %v", weight, stack.Skip())
		}
	}
}
