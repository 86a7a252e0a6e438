package ecs_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/ecs"
)

var (
	readsNumber  = ecs.Access{Reads: []ark.Comp{ark.C[number]()}}
	writesNumber = ecs.Access{Writes: []ark.Comp{ark.C[number]()}}
	writesLabel  = ecs.Access{Writes: []ark.Comp{ark.C[label]()}}
	exclusive    = ecs.Access{Exclusive: true}
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func does(access ecs.Access, f func(ecs.Frame)) ecs.System {
	return ecs.Func(access, func(frame ecs.Frame) error { f(frame); return nil })
}

// background is a system that hands its work back as a dependency.
type background struct {
	access ecs.Access
	work   func(ecs.Frame)
}

func (b background) Access() ecs.Access { return b.access }

func (b background) Update(frame ecs.Frame) (command.Dependency, error) {
	return command.Go(func() { b.work(frame) }), nil
}

// idlePool has several workers but no goroutines, which would spin for ever on
// synctest's stopped clock.
func idlePool() *command.Pool {
	pool := command.NewPool(4)
	pool.Close()
	return pool
}

func TestPhasesRunInOrder(t *testing.T) {
	s := ecs.NewScheduler(newWorld(), nil)
	var got []string
	for phase := ecs.Render; phase >= ecs.Input; phase-- {
		must(t, s.Add(phase, does(ecs.Access{}, func(frame ecs.Frame) {
			if frame.Delta == 0.25 {
				got = append(got, phase.String())
			}
		})))
	}
	must(t, s.Update(0.25))
	if want := []string{"input", "logic", "animation", "late update", "pre-render", "render"}; !slices.Equal(got, want) {
		t.Errorf("ran %v, want %v", got, want)
	}
}

// Each system takes one second of synctest's clock.
func TestSystemsStartAsSoonAsConflictsAllow(t *testing.T) {
	for _, c := range []struct {
		name     string
		pool     *command.Pool
		handBack bool
		systems  []ecs.Access
		starts   []int
	}{
		{"readers share", idlePool(), false, []ecs.Access{readsNumber, readsNumber}, []int{0, 0}},
		{"writers queue", idlePool(), false, []ecs.Access{writesNumber, writesNumber}, []int{0, 1}},
		{"read, write, read", idlePool(), false, []ecs.Access{readsNumber, writesNumber, readsNumber}, []int{0, 1, 2}},
		{"a free system overtakes", idlePool(), false, []ecs.Access{writesNumber, readsNumber, writesLabel}, []int{0, 1, 0}},
		{"exclusive runs alone", idlePool(), false, []ecs.Access{writesLabel, {}, exclusive, readsNumber, {}}, []int{0, 0, 1, 2, 2}},
		{"no pool", nil, false, []ecs.Access{readsNumber, readsNumber}, []int{0, 1}},
		{"handed back", idlePool(), true, []ecs.Access{writesNumber, readsNumber, writesLabel, exclusive}, []int{0, 1, 0, 2}},
		{"handed back, no pool", nil, true, []ecs.Access{writesNumber, writesLabel, readsNumber}, []int{0, 0, 1}},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := ecs.NewScheduler(newWorld(), c.pool)
			var begin time.Time
			starts := make([]int, len(c.systems)+1)
			for i, access := range append(c.systems, ecs.Access{}) {
				work := func(ecs.Frame) {
					starts[i] = int(time.Since(begin) / time.Second)
					time.Sleep(time.Second)
				}
				system := does(access, work)
				if c.handBack {
					system = background{access, work}
				}
				must(t, s.Add(ecs.Logic+ecs.Phase(i/len(c.systems)), system))
			}
			// The extra system, in the next phase, waits for all the others.
			want := slices.Concat(c.starts, []int{slices.Max(c.starts) + 1})
			for range 2 {
				begin = time.Now()
				must(t, s.Update(0))
				if !slices.Equal(starts, want) {
					t.Errorf("%s: started at %v, want %v", c.name, starts, want)
				}
			}
		})
	}
}

func TestCommandsArePlayedInSystemOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		world := newWorld()
		s := ecs.NewScheduler(world, idlePool())
		entity := world.NewEntity()
		var mu sync.Mutex
		var got []string
		note := func(text string) {
			mu.Lock()
			defer mu.Unlock()
			got = append(got, text)
		}
		record := func(text string, delay time.Duration) func(ecs.Frame) {
			return func(frame ecs.Frame) {
				time.Sleep(delay)
				frame.Commands.Edit(0, entity).Then(func(ark.Entity) { note(text) })
			}
		}
		must(t, s.Add(ecs.Input, does(ecs.Access{}, func(ecs.Frame) { note("input") })))
		must(t, s.Add(ecs.Logic,
			background{ecs.Access{}, record("slow", time.Second)},
			does(ecs.Access{}, record("quick", 0)),
			does(exclusive, func(ecs.Frame) { note("exclusive") }),
			does(ecs.Access{}, record("last", 0)),
		))
		must(t, s.Add(ecs.Render, does(ecs.Access{}, func(ecs.Frame) { note("render") })))
		outside := s.Barrier().Open(0)
		record("outside", 0)(ecs.Frame{Commands: outside})
		outside.Close()
		must(t, s.Update(0))
		if want := []string{"outside", "input", "slow", "quick", "exclusive", "last", "render"}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestErrorsNameTheSystemAndStopNothing(t *testing.T) {
	s := ecs.NewScheduler(newWorld(), nil)
	cause, rendered := errors.New("out of cheese"), false
	must(t, s.Add(ecs.Logic, ecs.Func(ecs.Access{}, func(ecs.Frame) error { return cause })))
	must(t, s.Add(ecs.Render, does(ecs.Access{}, func(ecs.Frame) { rendered = true })))
	if err := s.Update(0); !errors.Is(err, cause) || !strings.Contains(err.Error(), "logic system 0") || !rendered {
		t.Errorf("error %v, rendered %v", err, rendered)
	}
	cause = nil
	must(t, s.Update(0))
}

func TestMisuseIsAnError(t *testing.T) {
	s := ecs.NewScheduler(newWorld(), nil)
	errs := map[string]error{"no phase 6": s.Add(ecs.Render + 1), "is nil": s.Add(ecs.Logic, nil), "NaN": s.Update(math.NaN())}
	must(t, s.Add(ecs.Logic, does(exclusive, func(ecs.Frame) {
		errs["during Update"], errs["from a system"] = s.Add(ecs.Logic), s.Update(0)
	})))
	must(t, s.Update(0))
	for want, err := range errs {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

func TestMarksLastUntilTheFrameEnds(t *testing.T) {
	world := newWorld()
	s := ecs.NewScheduler(world, nil)
	kept := ark.NewMap6[number, ecs.Temp, ecs.Hidden, ecs.Created, ecs.Updated, ecs.Applied](world).NewEntityFn(nil)
	doomed := ark.NewMap[ecs.Deleted](world).NewEntityFn(nil)
	count := func() int { ids := world.Unsafe().IDs(kept); return ids.Len() }
	must(t, s.Add(ecs.Render, does(exclusive, func(ecs.Frame) {
		if !world.Alive(doomed) || count() != 6 {
			t.Error("cleaned up before the render phase")
		}
	})))
	must(t, s.Update(0))
	if world.Alive(doomed) || count() != 3 || !ark.NewMap3[number, ecs.Temp, ecs.Hidden](world).HasAll(kept) {
		t.Errorf("deleted entity alive: %v; the other has %d components", world.Alive(doomed), count())
	}
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	world, pool := newWorld(), command.NewPool(4)
	defer pool.Close()
	s := ecs.NewScheduler(world, pool)
	spawn(world, at(1, 0, 0), spawn(world, at(1, 0, 0), ark.Entity{}))
	must(t, s.Add(ecs.Logic, does(writesNumber, func(ecs.Frame) {}), does(writesLabel, func(ecs.Frame) {})))
	must(t, s.Add(ecs.PreRender, ecs.NewTransformSystem(world)))
	if n := testing.AllocsPerRun(200, func() { must(t, s.Update(0.01)) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

type stoppable struct {
	ecs.System
	stop func()
}

func (s stoppable) Stop() { s.stop() }

func TestCloseStopsEachSystemOnceTheFrameHasEnded(t *testing.T) {
	for _, fromASystem := range []bool{false, true} {
		scheduler, log := ecs.NewScheduler(newWorld(), nil), ""
		named := func(name string) ecs.System {
			return stoppable{does(ecs.Access{}, func(ecs.Frame) { log += name }), func() { log += "-" + name }}
		}
		must(t, scheduler.Add(ecs.Render, named("b"), named("c")))
		must(t, scheduler.Add(ecs.Logic, named("a"), does(ecs.Access{Exclusive: true}, func(ecs.Frame) {
			if fromASystem {
				scheduler.Close()
			}
		})))
		must(t, scheduler.Update(0.1))
		if !fromASystem {
			scheduler.Close()
		}
		once := log
		scheduler.Close()
		if scheduler.Update(0.1) == nil || scheduler.Add(ecs.Logic, named("d")) == nil {
			t.Error("a closed scheduler gives no error")
		}
		if want := "abc-c-b-a"; once != want || log != want {
			t.Errorf("the calls are %q and then %q, want %q", once, log, want)
		}
	}
}

func TestNilAndZeroSystemsAreErrors(t *testing.T) {
	for _, system := range []ecs.System{
		new(ecs.AnimationSystem), new(ecs.CharacterSystem), new(ecs.CleanUpSystem), new(ecs.PlaybackSystem), new(ecs.TransformSystem),
		(*ecs.AnimationSystem)(nil), (*ecs.CharacterSystem)(nil), (*ecs.TransformSystem)(nil), ecs.Func(ecs.Access{}, nil),
	} {
		if _, err := system.Update(ecs.Frame{}); err == nil {
			t.Errorf("a %T that no constructor made gives no error", system)
		}
	}
	for _, scheduler := range []*ecs.Scheduler{nil, {}} {
		if scheduler.Update(0.1) == nil || scheduler.Add(ecs.Logic) == nil {
			t.Error("a scheduler that no constructor made gives no error")
		}
		scheduler.Close()
	}
}

func TestAQueryLeftOpenIsAnError(t *testing.T) {
	world := newWorld()
	scheduler, transforms := ecs.NewScheduler(world, nil), ecs.NewTransformSystem(world)
	query := ark.NewFilter0(world).Query()
	if _, err := transforms.Update(ecs.Frame{}); err == nil || scheduler.Update(0.1) == nil {
		t.Error("a locked world gives no error")
	}
	query.Close()
	must(t, scheduler.Update(0.1))
}
