package sinew_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/skeleton"
)

// randomChange returns a call that changes a character's pose, to be made on more than one.
func randomChange(r random, mayInertialize bool) func(sinew.Character) {
	layer, clip, joint, seconds := pick(r, cityLayers[:4]), r.IntN(4), r.IntN(9), float64(r.between(0.05, 0.5))
	fades := []sinew.Option{sinew.Fade(0), sinew.Fade(seconds), sinew.EasedFade(seconds)}
	if mayInertialize {
		fades = append(fades, sinew.Inertialize(seconds))
	}
	on, fade, mode := sinew.On(layer), pick(r, fades), pick(r, []sinew.Option{sinew.Loop(), sinew.Once(), sinew.PingPong()})
	speed, scale, share, local := sinew.Speed(pick(r, []float64{1, 0, -0.7, 2.5})), pick(r, []float64{0, 1, 1, 0.3, 2}), r.Float32(), r.transform()
	play := func(h sinew.Character) { h.Play(h.Rig().Clips()[clip], on, fade, mode, speed) }
	return pick(r, []func(sinew.Character){
		play, play, play, play,
		func(h sinew.Character) { h.Blend(h.Rig().Clips()[clip], share, on) },
		func(h sinew.Character) { h.Stop(on, fade) },
		func(h sinew.Character) { h.SetTimeScale(scale) },
		func(h sinew.Character) { h.SetProp(sinew.PropID(clip%2), fade) },
		func(h sinew.Character) { h.SetMask(layer, h.Rig().Branch(joint/3)); h.SetLayerWeight(layer, share) },
		func(h sinew.Character) { h.Override(skeleton.Override{Joint: joint, Local: local, Weight: share}) },
		func(h sinew.Character) { h.ClearOverrides() },
		func(h sinew.Character) { h.SetVisible(share < 0.7) },
		func(h sinew.Character) {
			h.SetShape(&skeleton.Shape{Proportions: map[string]skeleton.Proportion{"j1": {Length: 1 + share}}})
		},
	})
}

// isDueNext reports whether the coming frame is the character's turn.
func isDueNext(h sinew.Character) bool {
	var file struct{ Character struct{ Rate, Turn int } }
	if err := json.Unmarshal(must(json.Marshal(must(h.Snapshot()))), &file); err != nil {
		panic(err)
	}
	return file.Character.Rate != sinew.Frozen && file.Character.Turn == 0
}

// A character that is saved and restored may differ from one that is not in one
// case: it had a change that it did not show yet, and has not been due since.
func TestARestoredCharacterGoesOnLikeItsTwin(t *testing.T) {
	model := newRandom(5).model(9, 4)
	var services [2]*sinew.Service
	var rigs [2]*sinew.Rig
	for i := range services {
		services[i] = must(sinew.New(sinew.Config{Workers: 1}))
		defer services[i].Close()
		rigs[i] = must(services[i].Add(model, sinew.EveryJoint()))
		must(rigs[i].AddLayer("upper", sinew.Override))
		must(rigs[i].AddLayer("added", sinew.Additive))
		must(rigs[i].AddLayer("aim", sinew.ModelSpace))
		if err := rigs[i].Clips()[0].SetVariant(services[i].PropID("cane"), rigs[i].Clips()[1]); err != nil {
			t.Fatal(err)
		}
	}
	for seed := range uint64(100) {
		r, twin, restored := newRandom(seed), must(services[0].Spawn(rigs[0])), must(services[1].Spawn(rigs[1]))
		rate, changed, ahead := 1, false, false
		for frame := range 40 {
			dt, newRate := pick(r, []float64{0, 0.02, 0.05, 0.1, 0.1}), false
			for range r.IntN(5) - 2 {
				change := randomChange(r, !ahead)
				change(twin)
				change(restored)
				changed = true
			}
			if next := pick(r, []int{1, 2, 3, 5, 5, sinew.Frozen}); next != rate && r.IntN(6) == 0 {
				rate, newRate, changed = next, true, true
				twin.SetRate(rate)
				restored.SetRate(rate)
			}
			due := newRate || isDueNext(twin)
			if r.IntN(3) == 0 {
				var snapshot sinew.Snapshot
				if err := json.Unmarshal(must(json.Marshal(must(restored.Snapshot()))), &snapshot); err != nil {
					t.Fatal(err)
				}
				if err := restored.Restore(&snapshot); err != nil {
					t.Fatal(err)
				}
				ahead, dt = ahead || changed, max(dt, 0.01) // A first step of 0 would not count as a frame.
				due = isDueNext(twin) || newRate && rate == sinew.Frozen
			}
			for _, svc := range services {
				update(t, svc, dt)
			}
			if due {
				changed, ahead = false, false
			}
			for j := 0; !ahead && j < 9; j++ {
				nearMatrix(t, fmt.Sprintf("with seed %d, in frame %d at rate %d, joint %d", seed, frame, rate, j), restored.Joint(j), twin.Joint(j), 1e-4)
			}
		}
		twin.Remove()
		restored.Remove()
	}
}

func TestAFadeThatEndsBetweenTurnsLeavesTheSavedPose(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.hero.SetRate(4)
		for s.step(0, 0); !isDueNext(s.hero); {
			update(s, s.svc, 0)
		}
		s.hero.Play(s.clip("x4"), sinew.Fade(1))
		s.step(0.25, 1)
		s.step(1, 1)
		s.hero.Place(mgl32.Translate3D(10, 0, 0))
		if err := s.hero.Restore(must(s.hero.Snapshot())); err != nil {
			s.Fatal(err)
		}
		s.step(0.25, 11)
	})
}

func TestAFadeThatWasRolledBackLeavesAFrozenPose(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.hero.Play(s.clip("slide"), sinew.At(0.25))
		s.hero.SetRate(sinew.Frozen)
		s.step(0.1, 0.25)
		var frozen sinew.Checkpoint
		if err := s.hero.Save(&frozen); err != nil {
			s.Fatal(err)
		}
		s.hero.SetRate(1)
		s.hero.Play(s.clip("x4"), sinew.Fade(0.2))
		update(s, s.svc, 0.1)
		if err := s.hero.Load(&frozen); err != nil {
			s.Fatal(err)
		}
		s.step(0.3, 0.25)
		if err := s.hero.Restore(must(s.hero.Snapshot())); err != nil {
			s.Fatal(err)
		}
		s.step(0.1, 0.25)
	})
}
