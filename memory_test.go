package sinew_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/cpu"
	"github.com/sinew/sinew/internal/frame"
)

// A cramped is the CPU back end on a device that has small buffers, and little memory for pages.
type cramped struct {
	*cpu.Evaluator
	memory int64
}

func (cramped) Limit() int { return 64 << 10 }

func (c cramped) Evaluate(t *frame.Tables) (frame.Report, error) {
	if _, buffers := t.OutputBytes(); buffers > c.memory {
		return frame.Report{}, fmt.Errorf("%w: the device has no room for %d bytes", frame.ErrFull, buffers)
	}
	return c.Evaluator.Evaluate(t)
}

// newCrampedStage has a crowd that each blend eight clips, which makes x 3.5.
func newCrampedStage(t *testing.T, memory int64, count int) (s *stage, crowd []sinew.Character) {
	svc := must(sinew.New(sinew.Config{Backend: frame.Opener(func() (frame.Evaluator, error) { return cramped{cpu.New(1), memory}, nil })}))
	t.Cleanup(svc.Close)
	s = newStage(t, svc)
	for i := range count {
		crowd = append(crowd, must(svc.Spawn(s.rig)))
		for _, clip := range s.rig.Clips()[:8] {
			crowd[i].Blend(clip, 1)
		}
	}
	return s, crowd
}

func TestServiceRecoversOnceThereIsRoom(t *testing.T) {
	for says, memory := range map[string]int64{"the device has no room": 50 << 10, "the play heap": 1 << 30} {
		s, crowd := newCrampedStage(t, memory, 171) // The play heap holds 170.
		s.refuses(says)
		for _, h := range crowd[:120] {
			h.Remove()
		}
		for range frame.ReleaseFrames {
			_ = s.svc.Update(0.01) // What they held is not free yet.
		}
		s.step(0.01, 0)
		s.expect(crowd[170], 3.5)
	}
}

func TestReplacingNeedsNoSecondCopyOfThePlays(t *testing.T) {
	s, crowd := newCrampedStage(t, 1<<30, 100)
	s.step(0, 0)
	must(s.clip("x9").Replace(newStageModel().Clips[0]))
	s.expect(crowd[99], 3.5)
	s.step(0, 0)
	s.expect(crowd[99], 3.5)
}

func TestRemovedCrowdGivesItsMemoryBack(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	svc := must(sinew.New(sinew.Config{Output: sinew.Output{SkinInShader: true}}))
	defer svc.Close()
	rig := must(svc.Add(newRandom(1).model(64, 1), sinew.EveryJoint()))
	must(svc.Spawn(rig)).Play(rig.Clips()[0])
	update(t, svc, 0.01)
	before, crowd := heap(), make([]sinew.Character, 10_000)
	for i := range crowd {
		crowd[i] = must(svc.Spawn(rig))
	}
	update(t, svc, 0.01)
	output := svc.Stats().Output.BufferBytes
	for _, h := range crowd {
		h.Remove()
	}
	for range 20 {
		update(t, svc, 0.01)
	}
	if kept := heap() - before; kept > output/4 {
		t.Errorf("%d bytes are kept after a crowd with %d of output has gone", kept, output)
	}
}
