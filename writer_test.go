package sinew_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/command"
)

func TestWritersApplyByKeyThenItem(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		var order []int
		var spawned [8]sinew.Character
		for _, key := range []int{2, 1} {
			w, _ := s.svc.Writer(uint64(key))
			var items sync.WaitGroup
			for item := 3; item >= 0; item-- {
				n, w := 4*(key-1)+item, w.Item(item)
				items.Go(func() {
					spawned[n] = w.Spawn(s.rig)
					w.Place(spawned[n], mgl32.Translate3D(100, 0, 0))
					w.Play(spawned[n], s.rig.Clips()[n])
					w.Play(s.hero, s.rig.Clips()[n])
					w.Do(func() { order = append(order, n) })
				})
			}
			w.CloseAfter(command.Go(items.Wait))
		}
		s.step(0, 7)
		if !slices.Equal(order, []int{0, 1, 2, 3, 4, 5, 6, 7}) {
			s.Errorf("the order was %v", order)
		}
		for n, h := range spawned {
			s.expect(h, 100+float32(n))
		}
	})
}

// Under the race detector, this shows that the dependency keeps questions and updates apart.
func TestWritersMayAskWhileFramesRun(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.hero.Play(s.clip("slide"))
		var writers sync.WaitGroup
		for key := range 4 {
			writers.Go(func() {
				for range 20 {
					w, ready := s.svc.Writer(uint64(key))
					ready.Wait()
					w.Place(w.Spawn(s.rig), s.hero.Joint(hand))
					w.Close()
				}
			})
		}
		for done := command.Go(writers.Wait); !done.Done(); {
			update(s, s.svc, 0.001)
		}
		update(s, s.svc, 0)
		if s.svc.Stats().Records.Count != 81 {
			s.Errorf("there are %d characters, want 81", s.svc.Stats().Records.Count)
		}
	})
}
