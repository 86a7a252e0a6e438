package sinew_test

import (
	"encoding/json"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/skeleton"
)

func at(x float32) skeleton.Transform {
	local := skeleton.Identity()
	local.Translation[0] = x
	return local
}

// pushing returns a constraint that moves the hand along X from where the clips have it.
func pushing(by float32) animator.Constraint {
	return &animator.Custom{Solve: func(p *animator.Pose) error {
		p.Take(hand)
		p.SetLocal(hand, at(p.Local(hand).Translation[0]+by))
		return nil
	}}
}

func (s *stage) solve(stack *animator.Stack, dt float64, want float32) {
	s.Helper()
	if err := stack.Update(dt); err != nil {
		s.Fatal(err)
	}
	s.step(dt, want)
}

func (s *stage) restore(data []byte) {
	s.Helper()
	var snapshot sinew.Snapshot
	if err := json.Unmarshal(data, &snapshot); err != nil {
		s.Fatal(err)
	}
	if err := s.hero.Restore(&snapshot); err != nil {
		s.Fatal(err)
	}
}

func TestOwnersOfOverrides(t *testing.T) {
	// The clip has the hand at 2, the game at 5, and the stack 10 beyond the clip.
	for name, test := range map[string]func(s *stage, stack *animator.Stack){
		"the game's shows again when the stack lets go": func(s *stage, stack *animator.Stack) {
			stack.Constraints = nil
			s.solve(stack, 0.1, 5)
		},
		"and when it is released": func(s *stage, stack *animator.Stack) {
			stack.Release()
			s.step(0.1, 5)
			s.solve(stack, 0.1, 12)
		},
		"the game's calls take nothing from a stack that was solved for this frame": func(s *stage, stack *animator.Stack) {
			_ = stack.Update(0.1)
			s.hero.ClearOverrides()
			s.hero.Override(skeleton.Override{Joint: hand, Local: at(7), Weight: 1})
			s.step(0.1, 12)
			stack.Release()
			s.step(0.1, 7)
		},
		"the results of a stack that was thrown away stay until the game clears them": func(s *stage, _ *animator.Stack) {
			s.step(0.1, 12)
			s.hero.ClearOverrides()
			s.step(0.1, 2)
		},
		"of two stacks the later wins, and the earlier is left when it goes": func(s *stage, stack *animator.Stack) {
			other := animator.NewStack(s.hero, pushing(20))
			_ = stack.Update(0.1)
			s.solve(other, 0.1, 22)
			other.Release()
			s.solve(stack, 0.1, 12)
		},
		"a constraint sees the game's overrides of joints that it does not take": func(s *stage, stack *animator.Stack) {
			s.hero.Override(skeleton.Override{Joint: shoulder, Local: at(100), Weight: 0.5})
			stack.Constraints[0] = &animator.Custom{Solve: func(p *animator.Pose) error {
				p.SetWorld(hand, mgl32.Translate3D(p.Position(hand)[0]+1, 0, 0))
				return nil
			}}
			s.solve(stack, 0.1, 56)
		},
		"restored results last until time passes": func(s *stage, _ *animator.Stack) {
			s.restore(must(json.Marshal(must(s.hero.Snapshot()))))
			s.step(0, 12)
			s.step(0.1, 5)
		},
		"or until a stack is solved": func(s *stage, _ *animator.Stack) {
			s.restore(must(json.Marshal(must(s.hero.Snapshot()))))
			s.solve(animator.NewStack(s.hero), 0, 5)
		},
		"a frozen character keeps them": func(s *stage, _ *animator.Stack) {
			s.hero.SetRate(sinew.Frozen)
			s.step(1, 12)
			s.restore(must(json.Marshal(must(s.hero.Snapshot()))))
			s.step(1, 12)
			s.hero.SetRate(1)
			s.step(0, 5)
		},
		"what was solved before a restore is not published after it": func(s *stage, stack *animator.Stack) {
			stack.Release()
			saved := must(json.Marshal(must(s.hero.Snapshot())))
			animator.Solve(0.1, stack)
			s.restore(saved)
			_ = stack.Publish()
			s.step(0.1, 5)
		},
		"a stack clears the overrides of a version 1 snapshot that it takes": func(s *stage, stack *animator.Stack) {
			s.restore([]byte(`{"character": {"overrides": [
				{"joint": "shoulder", "weight": 1, "translation": [100, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]},
				{"joint": "hand", "weight": 1, "translation": [3, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}]}}`))
			s.step(1, 103)
			s.restore(must(json.Marshal(must(s.hero.Snapshot())))) // They stay unowned through another save.
			s.solve(stack, 0.1, 110)
			stack.Release()
			s.step(0.1, 100)
		},
		"both follow their joints into a new model": func(s *stage, stack *animator.Stack) {
			model := newStageModel()
			model.Skeleton.Joints = []skeleton.Joint{model.Skeleton.Joints[shoulder], {Name: "elbow", Rest: at(0)}, {Name: "hand", Parent: 1, Rest: at(0)}}
			if err := s.rig.Replace(model); err != nil {
				s.Fatal(err)
			}
			s.step(0, 2+12) // The clips now move the elbow.
			stack.Release()
			s.step(0, 2+5)
		},
	} {
		t.Run(name, func(t *testing.T) {
			onEachStage(t, sinew.Config{}, func(s *stage) {
				stack := animator.NewStack(s.hero, pushing(10))
				s.hero.Play(s.clip("x2"))
				s.hero.Override(skeleton.Override{Joint: hand, Local: at(5), Weight: 1})
				s.solve(stack, 0.1, 12)
				test(s, stack)
			})
		})
	}
}

// drifting returns a stack whose constraint moves the hand on at 1 m/s, and keeps how far it has gone.
func drifting(h sinew.Character) *animator.Stack {
	state := &struct{ Gone float32 }{}
	return animator.NewStack(h, &animator.Custom{Name: "drift", State: state, Solve: func(p *animator.Pose) error {
		state.Gone += float32(p.Delta())
		p.SetLocal(hand, at(state.Gone))
		return nil
	}})
}

func TestAConstraintsStateIsSavedWithItsCharacter(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		stack, before := drifting(s.hero), must(json.Marshal(must(s.hero.Snapshot())))
		s.solve(stack, 2, 2)
		saved := must(json.Marshal(must(s.hero.Snapshot())))
		s.solve(stack, 5, 7)
		s.restore(saved)
		s.restore(must(json.Marshal(must(s.hero.Snapshot())))) // No stack has taken the state yet.
		s.solve(stack, 1, 3)
		s.restore(saved)
		s.solve(drifting(s.hero), 0.5, 2.5)
		s.solve(drifting(s.hero), 1, 1) // A later stack is no part of what was saved.
		s.restore(before)
		s.solve(stack, 1, 1)
	})
}

func TestQuestionsAboutOneCharacterRunTogether(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.hero.Play(s.clip("slide"))
		s.hero.TrackVelocities(true)
		for frame := range 8 {
			asked := []sinew.Character{s.hero, must(s.svc.Spawn(s.rig))} // One is known to the host, and one is new.
			asked[1].Play(s.clip("slide"), sinew.At(0.1*float64(frame)))
			update(s, s.svc, 0.1)
			now := 0.1 * float32(frame+1)
			var asking sync.WaitGroup
			for i := range 8 {
				asking.Go(func() {
					h, ahead := asked[i%2], 0.01*float32(i)
					var forecast sinew.Forecast
					pose := skeleton.NewPose(s.rig.Model(), 0)
					_, _ = forecast.Set(h, float64(ahead)), h.CopyPose(pose)
					animator.Solve(0.3, animator.NewStack(h, pushing(1)))
					s.hero.Velocities(nil, nil)
					for _, x := range []float32{h.Joint(hand)[12], h.Joints(nil, nil)[hand][12], pose.Locals[hand].Translation[0], forecast.Joint(hand)[12] - ahead, h.Bounds().Min[0]} {
						if mgl32.Abs(x-now) > 1e-3 {
							s.Errorf("an answer is %v, want %v", x, now)
						}
					}
				})
			}
			asking.Wait()
		}
	})
}
