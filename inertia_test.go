package sinew_test

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

// decay is the cubic that starts at a value with a velocity, and comes to rest at 0 after some seconds.
func decay(value, velocity, seconds, elapsed float64) float32 {
	u := min(elapsed/seconds, 1)
	return float32(value*(2*u*u*u-3*u*u+1) + velocity*seconds*(u*u*u-2*u*u+u))
}

// follows steps through some tenths of a second, and expects x at each.
func (s *stage) follows(tenths int, x func(elapsed float64) float32) {
	s.Helper()
	s.step(0, x(0))
	for i := 1; i <= tenths; i++ {
		s.step(0.1, x(float64(i)/10))
	}
}

func TestInertializeKeepsPositionAndVelocity(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.hero.Play(s.clip("slide"))
		s.step(0.5, 0.5)
		s.hero.Play(s.clip("x2"), sinew.Inertialize(0.4))
		for p := range s.hero.Playing() {
			if p.Clip != s.clip("x2") || p.Weight != 1 {
				s.Errorf("it plays %+v, want only the new clip", p)
			}
		}
		s.follows(2, func(t float64) float32 { return 2 + decay(-1.5, 1, 0.4, t) })

		// Halfway, x is 1.3 and moves at 1.5 × 1.5 / 0.4 - 1 / 4 = 5.375.
		s.hero.Play(s.clip("slide"), sinew.At(0.1), sinew.Speed(0.5), sinew.Inertialize(0.2))
		for _, elapsed := range []float64{0.1, 0.2, 0.3} {
			s.hero.Play(s.clip("slide"), sinew.Speed(0.5), sinew.Inertialize(0.2)) // It is running, so this changes nothing.
			update(s, s.svc, 0.1)
			want := float32(0.1+elapsed/2) + decay(1.2, 4.875, 0.2, elapsed)
			near(s, "the hand", s.hero.Joint(hand).Col(3).Vec3(), mgl32.Vec3{want}, 1e-3)
		}
	})
}

func TestInertializeTakesInTheRestOfTheFrame(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.hero.Play(s.clip("x10"))
		s.step(0.1, 10)
		s.hero.Stop(sinew.Inertialize(0.2))
		s.hero.Blend(s.clip("x2"), 0.5)
		var f sinew.Forecast
		must(0, f.Set(s.hero, 0.1))
		near(s, "the first forecast", f.Local(hand).Translation, mgl32.Vec3{5.5}, 1e-4)
		s.hero.Blend(s.clip("x4"), 0.5)
		must(0, f.Set(s.hero, 0.1))
		near(s, "the second forecast", f.Local(hand).Translation, mgl32.Vec3{6.5}, 1e-4)
		s.step(0.1, 6.5)
		s.step(0.1, 3)
		s.step(0.1, 3)
		if stats := s.svc.Stats(); stats.Frame.UploadedBytes > 256 {
			s.Errorf("a frame after it uploads %d bytes", stats.Frame.UploadedBytes)
		}
	})
}

func TestInertializationEndsWithACutOfItsLayer(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.hero.Play(s.clip("empty"), sinew.On(sinew.Face))
		s.hero.Play(s.clip("x4"), sinew.Inertialize(0.4))
		s.step(0.1, 4+decay(-4, 0, 0.4, 0.1))
		s.hero.Stop(sinew.On(sinew.Face))
		s.step(0.1, 2)
		s.hero.Play(s.clip("x7"))
		s.step(0, 7)
	})
}

// The end of a loop that does not close, or a STEP key, is a jump and no velocity.
func TestInertializeTakesNoJumpForAVelocity(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		for _, before := range []float64{0.0005, 0.0015} {
			s.hero.Play(s.clip("slide"), sinew.At(1-before))
			s.hero.Play(s.clip("x0"), sinew.Inertialize(0.2))
			s.step(0.1, decay(1-before, 1, 0.2, 0.1))
		}
	})
}

func TestInertializeStartsFromWhatNoClipGave(t *testing.T) {
	at := func(x float32) skeleton.Transform {
		local := skeleton.Identity()
		local.Translation[0] = x
		return local
	}
	// Each way holds the hand at an x, and returns what lets it go.
	ways := map[string]func(s *stage, x float32) func(){
		"an upload": func(s *stage, x float32) func() {
			pose := skeleton.NewPose(s.rig.Model(), s.hero.Slot())
			pose.Locals[hand] = at(x)
			pose.Compose()
			s.svc.Upload(pose)
			return func() {}
		},
		"an override": func(s *stage, x float32) func() {
			s.hero.Override(skeleton.Override{Joint: hand, Local: at(x), Weight: 1})
			return s.hero.ClearOverrides
		},
		"a constraint": func(s *stage, x float32) func() {
			stack := animator.NewStack(s.hero, &animator.Custom{Solve: func(p *animator.Pose) error {
				p.SetLocal(hand, at(x))
				return nil
			}})
			must(0, stack.Update(0.1))
			return stack.Release
		},
	}
	onEachStage(t, sinew.Config{}, func(s *stage) {
		for name, hold := range ways {
			for _, tracked := range []bool{false, true} {
				s.Log(name, tracked)
				s.hero = must(s.svc.Spawn(s.rig))
				s.hero.TrackVelocities(tracked)
				hold(s, 4.8)
				s.step(0.1, 4.8)
				release := hold(s, 5)
				s.step(0.1, 5)
				var moved, velocity float64
				if tracked {
					moved, velocity = 3, 2
					s.hero.Place(mgl32.Translate3D(3, 0, 0))
				}
				s.hero.Play(s.clip("x1"), sinew.Inertialize(0.3))
				release()
				s.follows(4, func(t float64) float32 { return float32(moved) + 1 + decay(4-moved, velocity, 0.3, t) })
			}
		}
	})
}

func TestInertializeLeavesAnOverrideThatStays(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.hero.Play(s.clip("x8"))
		s.hero.Override(skeleton.Override{Joint: hand, Local: skeleton.Identity(), Weight: 0.5})
		s.step(0.1, 4)
		s.hero.Play(s.clip("x2"), sinew.Inertialize(0.2))
		s.follows(2, func(t float64) float32 { return 1 + decay(3, 0, 0.2, t) })
	})
}

// As from a ragdoll to a get-up with foot IK.
func TestInertializeHandsAJointOnToAConstraint(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		local := skeleton.Identity()
		local.Translation[0] = 5
		s.hero.Override(skeleton.Override{Joint: hand, Local: local, Weight: 1})
		s.step(0.1, 5)
		s.hero.Play(s.clip("x1"), sinew.Inertialize(0.3))
		s.hero.ClearOverrides()
		stack := animator.NewStack(s.hero, &animator.Custom{Solve: func(p *animator.Pose) error {
			p.SetLocal(hand, p.Local(hand))
			return nil
		}})
		for frame := 1; frame <= 4; frame++ {
			must(0, stack.Update(0.1))
			s.step(0.1, 1+decay(4, 0, 0.3, 0.1*float64(frame)))
		}
	})
}

func TestInertializeFadesToAClipThatIsNotResident(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		keys := must(s.clip("x4").Source())
		stream := must(s.rig.AddStream(&sinew.Stream{Duration: 1, Load: func() (*skeleton.Clip, error) { return keys, nil }}))
		s.hero.Play(s.clip("x2"))
		s.step(0.1, 2)
		s.hero.Play(stream, sinew.Inertialize(0.4))
		s.svc.WaitForClips()
		s.follows(4, func(t float64) float32 { return 4 + decay(-2, 0, 0.4, t) })
	})
}

func TestInertializationIsSavedAndCarried(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		x := func(t float64) float32 { return 2 + decay(-1.5, 1, 0.8, t) }
		s.hero.Play(s.clip("slide"), sinew.At(0.5))
		s.hero.Play(s.clip("x2"), sinew.Inertialize(0.8))
		s.hero.SetTimeScale(0.5)
		for i := range 2 { // Before its first frame, and after.
			var snapshot sinew.Snapshot
			must(0, json.Unmarshal(must(json.Marshal(must(s.hero.Snapshot()))), &snapshot))
			s.hero.Remove()
			s.hero = must(s.svc.Spawn(s.rig))
			must(0, s.hero.Restore(&snapshot))
			s.step(0.2, x(0.1*float64(i+1)))
		}
		must(s.clip("x2").Replace(must(s.clip("x2").Source())))
		s.step(0.2, x(0.3))
		must(0, s.rig.Replace(newStageModel()))
		s.step(0.2, x(0.4))
		s.hero.SetRate(sinew.Frozen)
		s.step(0.2, x(0.4))
		s.hero.SetRate(1)
		s.step(0.2, x(0.6))
		s.rig.Remove()
		wantEmpty(s.T, s.svc)
	})
}

// The exact offsets are held to the definition: the pose and its velocity go on unbroken, for turns of any size.
func TestExactInertiaIsContinuous(t *testing.T) {
	const step = 1e-3
	r := newRandom(5)
	model := newArm()
	spinning := func(start mgl32.Quat, spin mgl32.Vec3) (poses [2]*skeleton.Pose) {
		for i := range poses {
			poses[i] = skeleton.NewPose(model, 0)
			poses[i].Locals[hand].Rotation = mgl32.QuatRotate(float32(i)*step*spin.Len(), spin.Normalize()).Mul(start)
			poses[i].Compose()
		}
		return poses
	}
	for range 200 {
		turn := func() mgl32.Quat { return mgl32.QuatRotate(r.between(-4, 4), r.vector(1).Normalize()) }
		from, to := spinning(turn(), r.vector(4)), spinning(turn(), r.vector(4))
		var inertia skeleton.Inertia
		must(0, inertia.Begin(1, from, to, step))
		for i := range to {
			inertia.Apply(to[i], float64(i)*step)
			nearMatrix(t, fmt.Sprint("after step ", i, ", the hand"), to[i].Matrices[hand], from[i].Matrices[hand], 6e-5) // A hundredth of a step's turn.
		}
	}
	var inertia skeleton.Inertia
	wantError(t, inertia.Begin(1, [2]*skeleton.Pose{}, [2]*skeleton.Pose{}, step), "four poses")
	wantError(t, inertia.Begin(math.NaN(), [2]*skeleton.Pose{}, [2]*skeleton.Pose{}, step), "finite")
}

func TestInertializationMatchesTheExactOne(t *testing.T) {
	const seconds, step = 0.15, 1e-3
	shape := &skeleton.Shape{Proportions: map[string]skeleton.Proportion{"j1": {Length: 1.2}}}
	onEachPath(t, func(t *testing.T, start starter) {
		svc, r := start(sinew.Config{}), newRandom(11)
		for _, joints := range []int{5, 41} {
			model := r.model(joints, 3)
			rig := must(svc.Add(model, sinew.EveryJoint()))
			sample := func(clip int, time float64) *skeleton.Pose {
				pose := skeleton.NewPose(model, 0)
				must(0, pose.SetShape(shape))
				pose.Sample(model.Clips[clip%3], time)
				return pose
			}
			crowd, inertias := make([]sinew.Character, 19), make([]skeleton.Inertia, 19)
			for i := range crowd {
				crowd[i] = must(svc.Spawn(rig))
				crowd[i].SetShape(shape)
				crowd[i].Play(rig.Clips()[i%3], sinew.At(0.06))
				if i%4 == 3 { // Some lanes only cut.
					crowd[i].Play(rig.Clips()[(i+1)%3], sinew.At(0.31))
					continue
				}
				crowd[i].Play(rig.Clips()[(i+1)%3], sinew.At(0.31), sinew.Inertialize(seconds))
				from, to := [2]*skeleton.Pose{sample(i, 0.06), sample(i, 0.06+step)}, [2]*skeleton.Pose{sample(i+1, 0.31), sample(i+1, 0.31+step)}
				must(0, inertias[i].Begin(seconds, from, to, step))
			}
			update(t, svc, 0.04)
			for i, h := range crowd {
				pose := sample(i+1, 0.35)
				inertias[i].Apply(pose, 0.04)
				matchesPose(t, h, pose)
			}
		}
	})
}

func TestInertializingAllocatesNothing(t *testing.T) {
	svc := testpath.Start(t, testpath.Names()[0], sinew.Config{Workers: 2})
	rig := must(svc.Add(newRandom(1).model(20, 2)))
	clips, crowd, turn := rig.Clips(), make([]sinew.Character, 40), 0
	for i := range crowd {
		crowd[i] = must(svc.Spawn(rig))
	}
	frame := func() {
		turn++
		for i := turn % 4; i < len(crowd); i += 4 {
			crowd[i].Play(clips[turn/4%2], sinew.At(0.1), sinew.Inertialize(0.05*float64(1+i%3)))
			crowd[i].SetTimeScale(float64(turn % 3))
		}
		update(t, svc, 0.02)
	}
	for range 60 {
		frame()
	}
	if count := testpath.Allocations(t, 30, frame); count != 0 {
		t.Errorf("a frame allocates %v times", count)
	}
}

func TestBadInertializationIsRefused(t *testing.T) {
	s := newStage(t, testpath.Start(t, "go", sinew.Config{}))
	s.hero.Play(s.clip("x1"), sinew.Inertialize(-1))
	s.refuses("not negative")
	s.hero.Play(s.clip("x1"), sinew.Inertialize(1e6))
	s.refuses("the limit is 3600")
	s.hero.Blend(s.clip("x1"), 1, sinew.Inertialize(1))
	s.refuses("Inertialize does not apply")
	s.hero.Play(s.clip("x1"), sinew.Inertialize(0))
	s.step(0, 1)
	for text, says := range map[string]string{
		`{"ticks":0,"left":1}`: "out of range",
		`{"ticks":9,"left":1,"joints":[{"joint":"hand","rotation":[1e30,0,0,0,0,0]}]}`: "out of range",
		`{"ticks":9,"left":1,"joints":[{"joint":"foot"}]}`:                             "foot",
	} {
		var snapshot sinew.Snapshot
		must(0, json.Unmarshal([]byte(`{"version":2,"character":{"inertia":`+text+`}}`), &snapshot))
		wantError(t, s.hero.Restore(&snapshot), says)
	}
	s.step(0, 1)
}

func TestInertializationIsRolledBack(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.hero.Override(skeleton.Override{Joint: hand, Local: skeleton.Identity(), Weight: 0.5})
		s.hero.Play(s.clip("x8"))
		s.step(0.1, 4)
		s.hero.Stop(sinew.Inertialize(0.4))
		s.hero.ClearOverrides()
		var begun, running sinew.Checkpoint
		must(0, s.hero.Save(&begun))
		for range 2 {
			s.hero.Blend(s.clip("x2"), 1) // It is still part of the change.
			must(0, s.hero.Step(0.1))
			must(0, s.hero.Save(&running))
			s.step(0.1, 3)
			s.hero.Play(s.clip("x9"), sinew.Inertialize(0.1))
			s.hero.SetTimeScale(0)
			s.step(0.1, 3)
			must(0, s.hero.Load(&running))
			s.step(0.2, 2+decay(2, 0, 0.4, 0.3))
			must(0, s.hero.Load(&begun))
		}
	})
}
