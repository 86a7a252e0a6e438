package sinew_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/cpu"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
)

// A limited is the CPU back end with buffers of some size.
type limited struct {
	*cpu.Evaluator
	bytes int
}

func (l limited) Limit() int { return l.bytes }

func limitedTo(bytes int) sinew.Backend {
	return frame.Opener(func() (frame.Evaluator, error) { return limited{cpu.New(1), bytes}, nil })
}

// A fullHouse is a crowd in which each character has a shape, a mask and an override of its own, and its hand at x = 2 × its length.
type fullHouse struct {
	*stage
	crowd []sinew.Character
}

func newFullHouse(t *testing.T, count int) *fullHouse {
	svc := must(sinew.New(sinew.Config{Backend: limitedTo(64 << 10), OutputLimit: 72 << 10, Output: sinew.Output{SkinInShader: true}}))
	t.Cleanup(svc.Close)
	f := &fullHouse{stage: newStage(t, svc)}
	for i := range count {
		h := must(svc.Spawn(f.rig))
		h.Play(f.clip("x2"))
		h.SetShape(&skeleton.Shape{Proportions: map[string]skeleton.Proportion{"shoulder": {Length: float32(1 + i)}}})
		h.SetMask(sinew.Face, skeleton.Mask{0, 1 / float32(1+i)})
		h.Override(skeleton.Override{Joint: shoulder, Local: at(0), Weight: 1})
		h.Show(0, false)
		f.crowd = append(f.crowd, h)
	}
	update(t, svc, 0)
	return f
}

// state returns all that a game can see of the crowd.
func (f *fullHouse) state() (state []string) {
	for _, h := range f.crowd {
		state = append(state, fmt.Sprint(string(must(json.Marshal(must(h.Snapshot())))), h.Joints(nil, nil), must(h.Read()).Palette))
	}
	return state
}

// longerArm has so many more joints that every shape and mask needs more room.
func longerArm() *skeleton.Model {
	model := newStageModel()
	for j := range 15 {
		model.Skeleton.Joints = append(model.Skeleton.Joints, skeleton.Joint{Name: fmt.Sprint("finger", j), Parent: hand, Rest: at(0)})
	}
	return model
}

func TestRebuildingSucceedsWholeOrChangesNothing(t *testing.T) {
	const fewest, most = 10, 109 // The most leave about a hundredth of the bone heap free.
	for name, c := range map[string]struct {
		change func(f *fullHouse) error
		fits   bool // With the most.
	}{
		"replacing a clip":              {func(f *fullHouse) error { _, err := f.clip("x2").Replace(newStageModel().Clips[2]); return err }, true},
		"replacing a rig with its like": {func(f *fullHouse) error { return f.rig.Replace(newStageModel()) }, true},
		"replacing a rig with a larger": {func(f *fullHouse) error { return f.rig.Replace(longerArm()) }, false},
		"restoring what is shared":      {func(f *fullHouse) error { return f.crowd[0].Restore(must(f.crowd[0].Snapshot())) }, true},
		"restoring what is new":         {(*fullHouse).restoreAllNew, false},
		"more output":                   {func(f *fullHouse) error { return f.svc.SetOutput(sinew.Output{MotionVectors: true}) }, false},
		"a smaller back end":            {func(f *fullHouse) error { return f.svc.SetBackend(limitedTo(32 << 10)) }, false},
	} {
		for _, count := range []int{fewest, most} {
			t.Run(fmt.Sprint(name, "/", count), func(t *testing.T) {
				f := newFullHouse(t, count)
				before := f.state()
				err := c.change(f)
				if (err == nil) != (c.fits || count == fewest) || err != nil && !errors.Is(err, sinew.ErrFull) {
					t.Fatalf("with %d bytes of bones, the error is %v", f.svc.Stats().Bones.Bytes, err)
				}
				if err != nil && !slices.Equal(f.state(), before) {
					t.Errorf("%v, but the crowd has changed", err)
				}
				update(t, f.svc, 0.1)
				for i, h := range f.crowd {
					f.expect(h, 2*float32(1+i))
					if h.Shows(0) {
						t.Fatal("a hidden mesh shows")
					}
				}
				f.rig.Remove()
				wantEmpty(t, f.svc)
			})
		}
	}
}

// restoreAllNew restores the first character with a shape that nobody has, and likewise a mask on every layer that can be added.
func (f *fullHouse) restoreAllNew() error {
	roomy := newFullHouse(f.T, 1)
	for i := range 29 {
		must(f.rig.AddLayer(fmt.Sprint(i), sinew.Override))
		roomy.crowd[0].SetMask(must(roomy.rig.AddLayer(fmt.Sprint(i), sinew.Override)), skeleton.Mask{1 / float32(1+i), 0})
	}
	roomy.crowd[0].SetShape(&skeleton.Shape{Morphs: map[string]float32{"reach": 1}})
	return f.crowd[0].Restore(must(roomy.crowd[0].Snapshot()))
}

func TestReplaceCountsOutputOnce(t *testing.T) {
	onEachStage(t, sinew.Config{OutputLimit: 8 << 10}, func(s *stage) {
		s.hero.Play(s.clip("x2"))
		for _, err := s.svc.Spawn(s.rig); err == nil; {
			_, err = s.svc.Spawn(s.rig)
		}
		if err := s.rig.Replace(newStageModel()); err != nil {
			s.Fatal(err)
		}
		s.step(0, 2)
		if bytes := s.svc.Stats().Output.Bytes; bytes > 8<<10 {
			s.Errorf("the output takes %d bytes, over its limit", bytes)
		}
	})
}

func TestARefusedBackEndLeavesTheOutput(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.hero.Play(s.clip("x2"))
		s.step(0, 2)
		wantError(s, s.svc.SetBackend(limitedTo(64)), "out of memory")
		s.expect(s.hero, 2)
	})
}

func TestRemovingAClipUnderItsPlayers(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		cane, frozen := s.svc.PropID("cane"), must(s.svc.Spawn(s.rig))
		if err := s.clip("x2").SetVariant(cane, s.clip("x4")); err != nil {
			s.Fatal(err)
		}
		s.hero.SetProp(cane)
		s.hero.Play(s.clip("x2"))
		frozen.Play(s.clip("x4"))
		frozen.SetRate(sinew.Frozen)
		s.step(0.1, 4)
		frozen.Play(s.clip("x7")) // Only its record has the clip now.
		s.step(0.1, 4)
		s.clip("x4").Remove()
		s.step(0.1, 2)
		s.expect(frozen, 7)
	})
}

func TestAChainOfAttachmentsGrowsAtEitherEnd(t *testing.T) {
	s := newStage(t, must(sinew.New(sinew.Config{})))
	defer s.svc.Close()
	first, last := s.hero, s.hero
	for range 100 {
		above, below := must(s.svc.Spawn(s.rig)), must(s.svc.Spawn(s.rig))
		first.Attach(above, hand, mgl32.Translate3D(1, 0, 0))
		below.Attach(last, hand, mgl32.Translate3D(1, 0, 0))
		first, last = above, below
	}
	s.step(0, 100)
	s.expect(last, 200)
	first.Attach(last, hand, mgl32.Ident4())
	s.refuses("cannot follow itself")
	s.hero.Detach()
	first.Attach(last, hand, mgl32.Ident4())
	s.step(0, 100)
	s.expect(first, 200)
}

func TestAReplacedClipTakesTheNameOfItsKeys(t *testing.T) {
	s := newStage(t, must(sinew.New(sinew.Config{})))
	defer s.svc.Close()
	clip, keys := s.clip("x2"), s.rig.Model().Clips[7]
	s.hero.Play(clip)
	before := must(s.hero.Snapshot())
	must(clip.Replace(keys))
	wantError(s, s.hero.Restore(before), `no clip is named "x2"`)
	_, err := s.rig.Clip("x7")
	wantError(s, err, `choose from "#2", "#7"`)
	if err := s.hero.Restore(must(s.hero.Snapshot())); err != nil || slices.Collect(s.hero.Playing())[0].Clip != clip {
		t.Errorf("a snapshot did not tell the namesakes apart: %v", err)
	}
	renamed := *keys
	renamed.Name = "x2"
	must(clip.Replace(&renamed))
	if err := s.hero.Restore(before); err != nil {
		t.Fatal(err)
	}
	s.step(0, 7)
}
