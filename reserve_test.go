package sinew_test

import (
	"errors"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
)

func TestGrowingCrowdLeavesOutputWhereItIs(t *testing.T) {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	s := newStage(t, svc)
	s.hero.Play(s.clip("x3"))
	s.step(0, 3)
	palette, last := &must(s.hero.Read()).Palette[0], s.hero
	for range 100 {
		for range 100 {
			last = must(svc.Spawn(s.rig))
		}
		last.Play(s.clip("x5"))
		s.step(0, 3)
		s.expect(last, 5)
	}
	if &must(s.hero.Read()).Palette[0] != palette {
		t.Error("the first character's palette was copied")
	}
	// Each page adds an eighth, and 1.125 to the power of 40 is over 100.
	if output := svc.Stats().Output; output.Count > 41 || output.BufferBytes > 2*output.Bytes {
		t.Errorf("the output is %+v, want at most 41 pages that are half full", output)
	}
}

func TestViewLeavesOutputAlone(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.hero.Play(s.clip("x3"), sinew.Speed(0))
		s.step(0, 3)
		s.svc.SetView(mgl32.Ortho(-5, 5, -5, 5, -5, 5))
		s.expect(s.hero, 3)
		s.step(0, 3)
		if evaluated := s.svc.Stats().Frame.Evaluated; evaluated != 0 {
			s.Errorf("the first view had %d still characters evaluated", evaluated)
		}
		if drawn := must(s.hero.Read()); !drawn.InView || drawn.Bounds.Max[0] < 3 {
			s.Errorf("its bounds are %v, and in view is %t", drawn.Bounds, drawn.InView)
		}
	})
}

func roomOf(svc *sinew.Service) [3]int64 {
	stats := svc.Stats()
	return [...]int64{stats.Records.BufferBytes, stats.Plays.BufferBytes, stats.Output.BufferBytes}
}

func TestReservedRoomIsEnoughAndIsKept(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		const count = 300
		idle := func() {
			for range 5 {
				update(s, s.svc, 0)
			}
		}
		idle()
		lean := roomOf(s.svc)
		if err := errors.Join(s.rig.Reserve(count), s.svc.SetOutput(sinew.Output{MotionVectors: true})); err != nil {
			s.Fatal(err)
		}
		idle()
		reserved := roomOf(s.svc)
		var crowd []sinew.Character
		for i := 1; i < count; i++ {
			h := must(s.svc.Spawn(s.rig))
			h.Blend(s.clip("x3"), 1)
			h.Blend(s.clip("x5"), 1)
			crowd = append(crowd, h)
			if i%100 == 0 {
				update(s, s.svc, 0)
			}
		}
		update(s, s.svc, 0)
		s.expect(crowd[len(crowd)-1], 4)
		for _, h := range crowd {
			h.Remove()
		}
		idle()
		if room := roomOf(s.svc); room != reserved {
			s.Errorf("the records, plays and output have %v bytes, and %v were reserved", room, reserved)
		}
		if err := s.rig.Reserve(0); err != nil {
			s.Fatal(err)
		}
		idle()
		if room := roomOf(s.svc); room[0] != lean[0] || room[1] != lean[1] || room[2] > reserved[2]/10 {
			s.Errorf("with nothing reserved they have %v bytes, against %v at first", room, lean)
		}
	})
}

func TestReserveRefusesWhatWouldNotFit(t *testing.T) {
	svc := must(sinew.New(sinew.Config{OutputLimit: 1 << 20}))
	defer svc.Close()
	s := newStage(t, svc)
	before := roomOf(svc)
	wantError(t, s.rig.Reserve(-1), "must not be negative")
	wantError(t, s.rig.Reserve(100_000), "OutputLimit")
	if err := s.rig.Reserve(math.MaxInt); !errors.Is(err, sinew.ErrFull) {
		t.Errorf("the largest count gives %v", err)
	}
	if err := svc.SetOutput(sinew.Output{}); err != nil || roomOf(svc) != before {
		t.Errorf("after the refusals the room is %v, not %v, and SetOutput gives %v", roomOf(svc), before, err)
	}
	s.rig.Remove()
	wantError(t, s.rig.Reserve(1), "stale")
}
