package area_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/area"
	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/ecs"
)

func TestQueuedCommandsTakeEffectInTurn(t *testing.T) {
	s := newScene(t, nil)
	park, pond := s.build(square(0, 0, 4), none), s.build(square(10, 0, 4), none)
	var dropped, left ark.Entity
	nodes := square(0, 0, 6)
	later, first := s.areas.Open(2), s.areas.Open(1)
	later.Reshape(park, nodes)
	later.Apply()
	later.Draw(square(30, 0, 4), none, func(preview ark.Entity) { left = preview })
	first.Draw(square(20, 0, 4), none, func(preview ark.Entity) { dropped = preview })
	first.Erase(pond)
	first.Cancel()
	clear(nodes)
	first.Close()
	later.Close()
	later.Erase(park)
	area.Buffer{}.Erase(park)
	s.frame()

	s.expectNodes(park, square(0, 0, 6))
	s.expectAt(5, 5, park)
	s.expectMarks(park, "Updated")
	s.expectMarks(pond, "")
	s.expectMarks(dropped, "Temp Deleted")
	s.expectMarks(left, "Temp")
}

func TestAFailedCommandIsReportedAndSkipped(t *testing.T) {
	s := newScene(t, nil)
	park, buffer := s.build(square(0, 0, 4), none), s.areas.Open(0)
	buffer.Reshape(s.world.NewEntity(), nil)
	buffer.Edit(park)
	buffer.Close()
	err := s.scheduler.Update(0.1)
	s.expect(err != nil && strings.Contains(err.Error(), "not an area"), "the error", err)
	s.expectMarks(park, "Hidden")
}

func TestStopDropsWhatIsQueued(t *testing.T) {
	s := newScene(t, nil)
	preview, buffer := s.made(s.areas.Draw(square(0, 0, 4), none)), s.areas.Open(0)
	buffer.Cancel()
	buffer.Close()
	s.areas.Apply()
	s.areas.Stop()
	s.frame()
	s.expectMarks(preview, "Temp")
}

func TestGoroutinesQueueTheSameAreasEveryTime(t *testing.T) {
	pool := command.NewPool(4)
	defer pool.Close()
	const callers, each = 4, 100
	s := newScene(t, pool)
	var drawn []float32
	var group sync.WaitGroup
	for caller := callers - 1; caller >= 0; caller-- {
		buffer := s.areas.Open(uint64(caller))
		group.Go(func() {
			defer buffer.Close()
			pool.For(each, 1, func(_, from, to int) {
				for i := from; i < to; i++ {
					x := float32(caller*each + i)
					buffer.At(i).Draw(square(x, 0, 1), none, func(ark.Entity) { drawn = append(drawn, x) })
				}
			})
		})
	}
	s.apply() // It waits for the buffers.
	group.Wait()
	s.expect(len(drawn) == callers*each && slices.IsSorted(drawn), "the order", drawn)
	s.expect(len(s.areas.At(nil, mgl32.Vec3{399.5, 0, 0.5})) == 1, "the last is applied", nil)
}

// Several rounds of editing and applying in one frame end as they would in a frame each.
func TestRoundsInOneFrameEndAsInMany(t *testing.T) {
	play := func(seed uint64, framePerCommand bool) (state string) {
		s, random := newScene(t, nil), rand.New(rand.NewPCG(seed, 0))
		parks := []ark.Entity{s.build(square(0, 0, 1), none), s.build(square(0, 0, 2), none)}
		for step := range 12 {
			buffer := s.areas.Open(0)
			switch park := parks[random.IntN(2)]; random.IntN(12) {
			case 0:
				buffer.Erase(park)
			case 1:
				buffer.Cancel()
			case 2:
				buffer.Reshape(park, bowTie())
			case 3, 4, 5, 6:
				buffer.Apply()
			default:
				buffer.Reshape(park, square(0, 0, float32(3+step)))
			}
			buffer.Close()
			if framePerCommand {
				_ = s.scheduler.Update(0.1) // A command for an erased park fails, in both.
			}
		}
		_ = s.scheduler.Update(0.1)
		for _, park := range parks {
			if g := get[area.Geometry](s, park); g != nil {
				found := slices.Contains(s.areas.At(nil, g.Max.Mul(0.99)), park)
				state += fmt.Sprintln(get[area.Area](s, park).Nodes, g.Surface, found, get[ecs.Hidden](s, park) != nil)
			}
		}
		return state
	}
	for seed := range uint64(200) {
		if got, want := play(seed, false), play(seed, true); got != want {
			t.Fatalf("seed %d: in one frame\n%sand in many\n%s", seed, got, want)
		}
	}
}
