package sinew_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/skeleton"
)

func TestCharacterHoldsItsPoseUntilTheClipArrives(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		arrive := make(chan struct{})
		late := must(s.rig.AddStream(&sinew.Stream{Name: "late", Duration: 1, Load: func() (*skeleton.Clip, error) {
			<-arrive
			return addClip(newArm(), "late", slide(10, 11)), nil
		}}))
		s.hero.Play(s.clip("slide"))
		s.step(0.25, 0.25)
		s.hero.Play(late, sinew.Fade(0.4))
		s.step(0.1, 0.25)
		s.step(0.2, 0.25)
		if plays := slices.Collect(s.hero.Playing()); plays[len(plays)-1].Time < 0.2999 {
			s.Errorf("its time did not run: %+v", plays)
		}
		close(arrive)
		s.svc.WaitForClips()
		s.step(0, 0.25)
		s.step(0.2, (0.25+10.5)/2)
		s.step(0.3, 10.8)
	})
}

func TestFailedLoadIsReported(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.hero.Play(s.clip("x2"))
		for says, result := range map[string]struct {
			clip *skeleton.Clip
			err  error
		}{
			`loading clip "bad": no disk`: {err: errors.New("no disk")},
			"the clip is nil":             {},
			"its stream says 2 s":         {clip: addClip(newArm(), "")},
		} {
			load := func() (*skeleton.Clip, error) { return result.clip, result.err }
			s.hero.Play(must(s.rig.AddStream(&sinew.Stream{Name: "bad", Duration: 2, Load: load})))
			s.svc.WaitForClips()
			s.refuses(says)
			s.step(1, 2)
		}
		s.hero.Play(s.clip("x3"))
		s.step(0, 3)
	})
}

func TestBudgetKeepsWhatIsWantedMost(t *testing.T) {
	measure := newStage(t, must(sinew.New(sinew.Config{})))
	each := int(measure.svc.Stats().Animation.Bytes) / len(measure.rig.Clips())
	measure.svc.Close()
	onEachStage(t, sinew.Config{ClipBudget: 7 * each / 2, LoadsPerFrame: 2}, func(s *stage) {
		frame := func(priorities map[string]float32, want ...string) {
			s.Helper()
			for name, priority := range priorities {
				s.svc.Want(s.clip(name), priority)
			}
			s.svc.WaitForClips()
			update(s, s.svc, 1)
			var got []string
			for _, clip := range s.rig.Clips() {
				if clip.Resident() {
					got = append(got, clip.Name())
				}
			}
			if !slices.Equal(got, want) {
				s.Fatalf("%v are resident, want %v", got, want)
			}
		}
		frame(nil)
		for x := range 6 {
			s.svc.Want(s.clip(fmt.Sprint("x", x)), 1)
		}
		update(s, s.svc, 0)
		if s.svc.Stats().LoadingClips != 2 {
			s.Errorf("%d loads started in a frame, want 2", s.svc.Stats().LoadingClips)
		}
		frame(map[string]float32{"x1": 1, "x2": 5, "x3": 4, "x4": 3, "x5": 2}, "x2", "x3", "x4")
		s.hero.Play(s.clip("x4"))
		frame(map[string]float32{"x6": 9, "x7": 9, "x8": 8}, "x4", "x6", "x7")
		s.expect(s.hero, 4)
		for range 40 {
			s.step(0, 4)
		}
		frame(nil, "x4")
	})
}

func TestUnderABudget(t *testing.T) {
	for name, test := range map[string]func(s *stage){
		"a loading screen ends on the clip, with no fade": func(s *stage) {
			s.svc.WaitForClips()
			s.step(0, 3)
		},
		"a character that was frozen while it waited gets its pose": func(s *stage) {
			s.hero.SetRate(sinew.Frozen)
			s.step(1, 0)
			s.svc.WaitForClips()
			s.step(0, 3)
		},
		"a replaced clip takes over at once": func(s *stage) {
			s.svc.WaitForClips()
			s.step(1, 3)
			if err := s.rig.Replace(newStageModel()); err != nil {
				s.Fatal(err)
			}
			s.step(0, 3)
		},
		"playing a clip that failed tries again": func(s *stage) {
			fault := errors.New("busy")
			clip := must(s.rig.AddStream(&sinew.Stream{Duration: 1, Load: func() (*skeleton.Clip, error) { return newStageModel().Clips[5], fault }}))
			s.hero.Play(clip)
			s.svc.WaitForClips()
			s.refuses("busy")
			fault = nil
			s.hero.Play(clip)
			s.svc.WaitForClips()
			s.step(1, 5)
		},
	} {
		t.Run(name, func(t *testing.T) {
			onEachStage(t, sinew.Config{ClipBudget: 1 << 20}, func(s *stage) {
				s.hero.Play(s.clip("x3"))
				test(s)
			})
		})
	}
}

// lateClip returns a stream that holds the hand at an x, and what lets it load.
func (s *stage) lateClip(name string, x float32) (clip *sinew.Clip, arrive func()) {
	gate := make(chan struct{})
	clip = must(s.rig.AddStream(&sinew.Stream{Name: name, Duration: 1, Load: func() (*skeleton.Clip, error) {
		<-gate
		return addClip(newArm(), name, slide(x, x)), nil
	}}))
	return clip, sync.OnceFunc(func() { close(gate) })
}

// reloads checks that a save and a load change no bit of the pose.
func (s *stage) reloads() {
	s.Helper()
	var saved sinew.Checkpoint
	before := s.hero.Joint(hand)
	must(0, errors.Join(s.hero.Save(&saved), s.hero.Load(&saved)))
	if after := s.hero.Joint(hand); after != before {
		s.Fatalf("a load moves the hand from %v to %v", before[12], after[12])
	}
}

// The fade to a clip begins after the frame in which it arrives. Rounding gives it a share at once, which that frame did not draw.
func TestLoadGivesThePoseFromBeforeAClipArrived(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		for i := range 12 {
			late, arrive := s.lateClip(fmt.Sprint("late", i), 10)
			s.hero.Play(s.clip("x0"))
			s.hero.Play(late, sinew.Fade(0.2+0.013*float64(i)))
			s.step(0.1, 0)
			arrive()
			s.svc.WaitForClips()
			s.reloads()
		}
	})
}

func TestLoadedCharacterThatFrozeWhileWaitingStillGetsItsClip(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		for i, freeze := range []func(){func() { s.step(0.1, 2); s.reloads() }, func() { must(0, s.hero.Step(0.1)); s.step(0.1, 2) }} {
			late, arrive := s.lateClip(fmt.Sprint("late", i), 10)
			defer arrive()
			s.hero.SetRate(1)
			s.hero.Play(s.clip("x2"))
			s.step(0.1, 2)
			s.hero.Play(late)
			s.hero.SetRate(sinew.Frozen)
			freeze()
			arrive()
			s.svc.WaitForClips()
			s.step(0.1, 10)
		}
	})
}

func TestRestoredCharacterShowsEachClipAsItArrives(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		_, arrive := s.lateClip("first", 10)
		arrive()
		_, arrive = s.lateClip("second", 20)
		arrive()
		s.hero.Blend(s.clip("first"), 0.5)
		s.hero.Blend(s.clip("second"), 0.5)
		s.svc.WaitForClips()
		s.step(0.1, 15)
		snapshot := must(s.hero.Snapshot())

		must(0, s.svc.Reset())
		s = newStage(s.T, s.svc)
		first, arrive := s.lateClip("first", 10)
		defer arrive()
		_, finish := s.lateClip("second", 20)
		defer finish()
		must(0, s.hero.Restore(snapshot))
		update(s, s.svc, 0.1)
		without := s.hero.Joint(hand)[12]
		for arrive(); !first.Resident(); runtime.Gosched() {
			update(s, s.svc, 0)
		}
		s.reloads()
		s.step(0.1, 5+without/2)
	})
}
