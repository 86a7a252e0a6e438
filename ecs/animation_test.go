package ecs_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

var arm = animator.Limb{Upper: 1, Lower: 2, Tip: 3}

// A stage is a world with every animation system, for a rig that is an arm of two 1 m bones along X.
// By the parameter x, it goes ahead at 1 m/s; or does so turning at 90 degrees a second; or stays, and lifts the arm at 1 m/s.
type stage struct {
	*testing.T
	world     *ark.World
	svc       *sinew.Service
	rig       *sinew.Rig
	graph     *animator.Graph
	x         animator.ParameterID
	animation *ecs.AnimationSystem
	scheduler *ecs.Scheduler
}

const ahead, turning, lifting = 0, 1, 2

func newStage(t *testing.T, svc *sinew.Service, pool *command.Pool, options ...sinew.RigOption) *stage {
	if svc == nil {
		svc = testpath.Start(t, testpath.Names()[0], sinew.Config{})
	}
	bones := &skeleton.Skeleton{}
	for j, x := range []float32{0, 0, 1, 1} {
		bones.Joints = append(bones.Joints, skeleton.Joint{Name: fmt.Sprint(j), Parent: j - 1, Rest: at(x, 0, 0)})
	}
	times := []float32{0, 1}
	forward := skeleton.Track{Times: times, Values: []float32{0, 0, 0, 0, 0, 1}}
	turn := skeleton.Track{Channel: skeleton.Rotation, Times: times, Values: []float32{0, 0, 0, 1, 0, math.Sqrt2 / 2, 0, math.Sqrt2 / 2}}
	lift := skeleton.Track{Target: arm.Upper, Times: times, Values: []float32{0, 0, 0, 0, 1, 0}}
	model, state := &skeleton.Model{Skeleton: bones}, animator.State{Name: "move", Blend: []string{"x"}}
	for x, tracks := range [][]skeleton.Track{ahead: {forward}, turning: {forward, turn}, lifting: {lift}} {
		name := fmt.Sprint("clip", x)
		model.Clips = append(model.Clips, &skeleton.Clip{Name: name, Skeleton: bones, Duration: 1, Tracks: tracks, Events: []skeleton.Event{{Name: name, Time: 0.3}}})
		state.Points = append(state.Points, animator.Point{Clip: name, At: []float64{float64(x)}})
	}
	world := ark.NewWorld()
	s := &stage{T: t, world: &world, svc: svc, animation: ecs.NewAnimationSystem(&world), scheduler: ecs.NewScheduler(&world, pool)}
	var err error
	s.rig, err = svc.Add(model, append(options, sinew.EveryJoint())...)
	must(t, err)
	s.graph, err = animator.Compile(&animator.Definition{
		Parameters: []animator.Parameter{{Name: "x"}}, Layers: []animator.Layer{{States: []animator.State{state}}}, Root: animator.Root{Joint: "0"},
	}, s.rig)
	must(t, err)
	s.x, err = s.graph.Parameter("x")
	must(t, errors.Join(err, s.scheduler.Add(ecs.Animation, s.animation),
		s.scheduler.Add(ecs.PreRender, s.animation.LateConstraints(), ecs.NewTransformSystem(&world), ecs.NewCharacterSystem(&world, svc))))
	return s
}

func give[T any](s *stage, entity ark.Entity, component T) ark.Entity {
	ark.NewMap[T](s.world).Add(entity, &component)
	return entity
}

func of[T any](s *stage, entity ark.Entity) *T { return ecs.NewLookup[T](s.world).Get(entity) }

func (s *stage) character(local ecs.Transform) ark.Entity {
	character, err := s.svc.Spawn(s.rig)
	must(s.T, err)
	return give(s, spawn(s.world, local, ark.Entity{}), character)
}

func (s *stage) actor(local ecs.Transform, x float64) ark.Entity {
	entity := s.character(local)
	a, err := animator.New(s.graph, *of[ecs.Character](s, entity))
	must(s.T, err)
	a.SetFloat(s.x, x)
	return give(s, entity, ecs.Animator{Animator: a})
}

func (s *stage) reach(entity ark.Entity, target animator.Target) *animator.TwoBone {
	ik := &animator.TwoBone{Limb: arm, Target: target, Weight: 1}
	give(s, entity, ecs.Constraints{Stack: animator.NewStack(*of[ecs.Character](s, entity), ik)})
	return ik
}

func (s *stage) run(frames int, dt float64) {
	s.Helper()
	for range frames {
		must(s.T, s.scheduler.Update(dt))
	}
}

// tip returns where the back end drew the end of an entity's arm.
func (s *stage) tip(entity ark.Entity) mgl32.Vec3 {
	drawn, err := of[ecs.Character](s, entity).Read()
	must(s.T, err)
	matrix, _ := drawn.Joint(arm.Tip)
	return drawn.Placement.Mul4(matrix).Col(3).Vec3()
}

func (s *stage) near(what string, got, want mgl32.Vec3) {
	s.Helper()
	if !(got.Sub(want).Len() < 1e-3) {
		s.Errorf("%s is at %v, want %v", what, got, want)
	}
}

func (s *stage) origin(entity ark.Entity) mgl32.Vec3 {
	return of[ecs.WorldMatrix](s, entity).Col(3).Vec3()
}

func (s *stage) fails(want string) {
	s.Helper()
	if err := s.scheduler.Update(0.25); err == nil || !strings.Contains(err.Error(), want) {
		s.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestRootMotionMovesTransformsInTheSameFrame(t *testing.T) {
	s := newStage(t, nil, nil)
	for _, scale := range []mgl32.Vec3{{1, 1, 1}, {2, 2, 2}, {-1, 1, 1}} {
		start := at(1, 2, 3)
		start.Rotation, start.Scale = mgl32.QuatRotate(0.7, mgl32.Vec3{0.6, 0, 0.8}), scale
		entity := s.actor(start, turning)
		s.run(8, 0.25)
		want := start.Matrix().Mul4(mgl32.Translate3D(1, 0, 1)).Mul4(mgl32.HomogRotate3DY(math.Pi))
		s.near(fmt.Sprint("with scale ", scale, " the tip"), s.tip(entity), want.Mul4x1(mgl32.Vec4{2, 0, 0, 1}).Vec3())
	}
}

func TestOnlyAppliedRootMotionOnATransformMoves(t *testing.T) {
	s := newStage(t, nil, nil)
	applied, reported, bare := s.actor(at(0, 0, 0), ahead), s.actor(at(0, 0, 0), ahead), s.actor(at(0, 0, 0), ahead)
	of[ecs.Animator](s, reported).SetRootMotion(animator.Reported)
	ark.NewMap[ecs.Transform](s.world).Remove(bare)
	s.reach(applied, animator.Target{})
	_, err := s.animation.Update(ecs.Frame{Delta: 0.5}) // By itself.
	must(t, err)
	if got, want := s.animation.Stats(), (ecs.AnimationStats{Animators: 3, Stacks: 1}); got != want {
		t.Errorf("the stats are %+v, want %+v", got, want)
	}
	s.near("applied", of[ecs.Transform](s, applied).Translation, mgl32.Vec3{0, 0, 0.5})
	s.near("reported", of[ecs.Transform](s, reported).Translation, mgl32.Vec3{})
	s.near("its report", of[ecs.Animator](s, reported).Moved.Translation, mgl32.Vec3{0, 0, 0.5})
	s.near("the report with no transform", of[ecs.Animator](s, bare).Moved.Translation, mgl32.Vec3{})
	if events := of[ecs.Animator](s, bare).Events(); len(events) != 1 {
		t.Errorf("with no transform, the events are %v", events)
	}
}

func TestSharedAnimatorsAndStacksAreErrors(t *testing.T) {
	pool := command.NewPool(4)
	defer pool.Close()
	s := newStage(t, nil, pool)
	s.animation.ParallelThreshold = 0
	first := s.actor(at(0, 0, 0), ahead)
	second := give(s, s.character(at(0, 0, 0)), *of[ecs.Animator](s, first))
	s.fails("its animator is on another entity too")
	s.near("the first", s.origin(first), mgl32.Vec3{0, 0, 0.25})
	s.near("the second", s.origin(second), mgl32.Vec3{})
	of[ecs.Animator](s, second).Animator = nil
	s.fails(fmt.Sprintf("entity %d: its Animator is nil", second.ID()))
	s.world.RemoveEntity(second)
	s.reach(first, animator.Target{})
	third := give(s, s.character(at(0, 0, 0)), *of[ecs.Constraints](s, first))
	s.fails("on another entity too")
	s.world.RemoveEntity(third)
	s.run(1, 0.25)
	s.near("the first, after all that", s.origin(first), mgl32.Vec3{0, 0, 1})
}

func TestOneWorkerAndEightGiveTheSameBytes(t *testing.T) {
	record := func(workers int) string {
		pool := command.NewPool(workers)
		defer pool.Close()
		s := newStage(t, testpath.Start(t, testpath.Names()[0], sinew.Config{Workers: workers}), pool)
		var crowd []ark.Entity
		for i := range 2 * ecs.DefaultParallelThreshold {
			crowd = append(crowd, s.actor(at(float32(i), 0, 0), 0))
			if i%3 == 1 {
				s.reach(crowd[i], animator.Target{Character: *of[ecs.Character](s, crowd[i-i%2*3/2]), Joint: arm.Lower, Point: mgl32.Vec3{0, 0.5, 0}})
			}
		}
		s.animation.ConstraintScheduler = func(e ark.Entity) ecs.Solving { return ecs.Solving{Group: uint64(e.ID() / 16), Late: e.ID()%5 == 0} }
		var story strings.Builder
		for frame := range 20 {
			for i, entity := range crowd {
				a := of[ecs.Animator](s, entity)
				a.SetFloat(s.x, 1+math.Sin(float64(i+frame)/5))
				if (i+frame)%17 == 0 {
					a.Enter(sinew.Body, "move", 0.3)
				}
			}
			s.run(1, 0.07)
			for _, entity := range crowd {
				for _, event := range of[ecs.Animator](s, entity).Events() {
					fmt.Fprint(&story, event.Name, event.Age, event.Weight)
				}
			}
		}
		for _, entity := range crowd {
			drawn, err := of[ecs.Character](s, entity).Read()
			must(t, err)
			fmt.Fprint(&story, drawn.Palette, drawn.Placement, *of[ecs.Transform](s, entity))
		}
		return story.String()
	}
	if record(1) != record(8) {
		t.Error("the results differ")
	}
}

func TestAScheduledPairJoinHandsInTheSameFrame(t *testing.T) {
	for _, late := range []bool{false, true} {
		s := newStage(t, nil, nil)
		follower, leader := s.actor(at(0, 0, 0), lifting), s.actor(at(0, 0, 1), ahead)
		s.reach(follower, animator.Target{Character: *of[ecs.Character](s, leader), Joint: arm.Tip})
		lead := s.reach(leader, animator.Target{})
		s.animation.ConstraintScheduler = func(e ark.Entity) ecs.Solving {
			if e == leader {
				return ecs.Solving{Group: 7, Late: late}
			}
			return ecs.Solving{Group: 7, Order: 1, Late: late}
		}
		for frame := range 3 {
			lead.Target.Point = mgl32.Vec3{0.3 * float32(frame), 0.4, 0.8}
			s.run(1, 0.1)
			s.near("the leader's hand", s.tip(leader), lead.Target.Point)
			s.near("the follower's", s.tip(follower), lead.Target.Point)
		}
	}
}

func TestLateConstraintsSeeTheLateUpdate(t *testing.T) {
	s := newStage(t, nil, nil)
	cart := spawn(s.world, at(0, 0, 0), ark.Entity{})
	rider, doomed := give(s, s.character(at(0, 1, 0)), ecs.Parent{Entity: cart}), s.character(at(0, 0, 0))
	target := mgl32.Vec3{5, 2, 1}
	s.reach(rider, animator.Target{Point: target})
	s.reach(doomed, animator.Target{})
	s.animation.ConstraintScheduler = func(ark.Entity) ecs.Solving { return ecs.Solving{Late: true} }
	must(t, s.scheduler.Add(ecs.LateUpdate, ecs.Func(ecs.Access{Exclusive: true}, func(ecs.Frame) error {
		of[ecs.Transform](s, cart).Translation[0] = 5
		s.world.RemoveEntity(doomed)
		return nil
	})))
	s.run(1, 0.1)
	s.near("the hand", s.tip(rider), target)

	_, _ = s.animation.Update(ecs.Frame{})
	if _, err := s.animation.Update(ecs.Frame{}); err == nil || !strings.Contains(err.Error(), "LateConstraints system did not run") {
		t.Errorf("with no late system, got %v", err)
	}
}

func TestASwordStaysInTheHand(t *testing.T) {
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		s := newStage(t, start(sinew.Config{}), nil)
		for name, prepare := range map[string]func(ark.Entity, ecs.Character){
			"playing":     func(ark.Entity, ecs.Character) {},
			"constrained": func(e ark.Entity, _ ecs.Character) { s.reach(e, animator.Target{Point: mgl32.Vec3{1, 1, 1}}) },
			"overridden": func(_ ark.Entity, c ecs.Character) {
				c.Override(skeleton.Override{Joint: arm.Lower, Local: at(0, 0, 1), Weight: 1})
			},
			"at rate 3": func(_ ark.Entity, c ecs.Character) { c.SetRate(3) },
			"frozen":    func(_ ark.Entity, c ecs.Character) { c.SetRate(sinew.Frozen) },
		} {
			hero := s.actor(at(0, 0, 0), 1.5)
			sword := give(s, give(s, s.character(at(0, 0, 0)), ecs.Parent{Entity: hero}), ecs.ParentJoint{Index: arm.Tip})
			spark := give(s, spawn(s.world, at(0, 0, 0), sword), ecs.ParentJoint{Index: arm.Tip})
			s.run(1, 0.1)
			prepare(hero, *of[ecs.Character](s, hero))
			for range 7 {
				s.run(1, 0.1)
				s.near(name+": the sword", of[ecs.Character](s, sword).Placement().Col(3).Vec3(), s.tip(hero))
				s.near(name+": the spark", s.origin(spark), s.tip(sword))
			}
		}
	})
}

func TestPosesAreUploadedAndCarryChildren(t *testing.T) {
	s := newStage(t, nil, nil)
	puppet := s.character(at(0, 0, 5))
	give(s, puppet, *skeleton.NewPose(s.rig.Model(), of[ecs.Character](s, puppet).Slot()))
	child := give(s, spawn(s.world, at(0, 1, 0), puppet), ecs.ParentJoint{Index: arm.Tip})
	pose := of[ecs.Pose](s, puppet)
	pose.Locals[arm.Tip] = at(3, 0, 0)
	pose.Compose()
	s.run(1, 0.1)
	s.near("the tip", s.tip(puppet), mgl32.Vec3{4, 0, 5})
	s.near("the child", s.origin(child), mgl32.Vec3{4, 1, 5})
	if of[ecs.Pose](s, puppet).Updated {
		t.Error("the pose would be uploaded again")
	}
	of[ecs.ParentJoint](s, child).Index = 4
	s.fails("has no character or pose with a joint 4")
	s.near("the child of a missing joint", s.origin(child), mgl32.Vec3{0, 1, 5})
}

func TestRemovingAnEntityReleasesItsCharacter(t *testing.T) {
	s := newStage(t, nil, nil)
	for name, c := range map[string]struct {
		remove func(ark.Entity)
		alive  bool
	}{
		"removed":               {s.world.RemoveEntity, false},
		"marked deleted":        {func(e ark.Entity) { give(s, e, ecs.Deleted{}) }, false},
		"without its component": {ark.NewMap[ecs.Character](s.world).Remove, true},
	} {
		entity := s.actor(at(0, 0, 0), ahead)
		character := *of[ecs.Character](s, entity)
		c.remove(entity)
		if s.run(2, 0.1); character.Alive() != c.alive {
			t.Errorf("%s, its character's Alive is %v", name, character.Alive())
		}
	}
	writer, _ := s.svc.Writer(0)
	unborn := writer.Spawn(s.rig)
	writer.Close()
	s.world.RemoveEntity(give(s, spawn(s.world, at(0, 0, 0), ark.Entity{}), unborn))
	if s.run(1, 0.1); unborn.Alive() {
		t.Error("a character that a writer spawned outlives its entity")
	}
}

func TestAnAnimatedFrameAllocatesNothing(t *testing.T) {
	s := newStage(t, nil, nil)
	for i := range 20 {
		hero := s.actor(at(0, 0, 0), float64(i)/10)
		s.reach(hero, animator.Target{Point: mgl32.Vec3{1, 1, 1}})
		give(s, spawn(s.world, at(0, 0, 0), hero), ecs.ParentJoint{Index: arm.Tip})
	}
	s.run(20, 0.1)
	if allocations := testpath.Allocations(t, 20, func() { s.run(1, 0.1) }); allocations != 0 {
		t.Errorf("a frame allocates %v times", allocations)
	}
}

func TestAStackThatLeavesItsEntityLetsGo(t *testing.T) {
	for name, leave := range map[string]func(*stage, ark.Entity){
		"removed": func(s *stage, entity ark.Entity) { ark.NewMap[ecs.Constraints](s.world).Remove(entity) },
		"replaced": func(s *stage, entity ark.Entity) {
			of[ecs.Constraints](s, entity).Stack = animator.NewStack(*of[ecs.Character](s, entity))
		},
	} {
		s := newStage(t, nil, nil)
		entities := []ark.Entity{s.character(at(0, 0, 0)), s.character(at(0, 0, 0))}
		for _, entity := range entities {
			s.reach(entity, animator.Target{Point: mgl32.Vec3{0, 1, 0}})
		}
		s.run(2, 0.1)
		leave(s, entities[0])
		s.run(1, 0.1)
		if freed, held := s.tip(entities[0]), s.tip(entities[1]); freed != (mgl32.Vec3{2}) || held.Sub(mgl32.Vec3{0, 1, 0}).Len() > 1e-3 {
			t.Errorf("%s: its tip is at %v, and the other entity's at %v", name, freed, held)
		}
	}
}

func TestHiddenIsNoPartOfASnapshot(t *testing.T) {
	s := newStage(t, nil, nil)
	hidden, shown := give(s, s.character(at(0, 0, 0)), ecs.Hidden{}), s.character(at(0, 0, 0))
	a, b := *of[ecs.Character](s, hidden), *of[ecs.Character](s, shown)
	restore := func(to, from ecs.Character, want bool) {
		t.Helper()
		s.run(1, 0.1)
		snapshot, err := from.Snapshot()
		if err == nil {
			err = to.Restore(snapshot)
		}
		if err != nil || to.Visible() != want {
			t.Errorf("restored, it is visible: %t, and the error is %v", to.Visible(), err)
		}
	}
	restore(b, a, true)
	restore(a, b, false)
	a.SetVisible(false)
	restore(b, a, false)
	ark.NewMap[ecs.Hidden](s.world).Remove(hidden)
	s.run(1, 0.1)
	if a.Visible() {
		t.Error("removing Hidden showed a character that the game had hidden")
	}
}

func TestHiddenHidesACharacter(t *testing.T) {
	s := newStage(t, nil, nil)
	w, _ := s.svc.Writer(1)
	queued := give(s, give(s, spawn(s.world, at(0, 0, 0), ark.Entity{}), w.Spawn(s.rig)), ecs.Hidden{})
	w.Close()
	living, byHand := give(s, s.character(at(0, 0, 0)), ecs.Hidden{}), s.character(at(0, 0, 0))
	of[ecs.Character](s, byHand).SetVisible(false)
	expect := func(want ...bool) {
		t.Helper()
		s.run(1, 0.1)
		for i, entity := range []ark.Entity{queued, living, byHand} {
			character := of[ecs.Character](s, entity)
			drawn, err := character.Read()
			must(t, err)
			if character.Visible() != want[i] || drawn.InView != want[i] {
				t.Errorf("character %d is visible: %t, and in view: %t", i, character.Visible(), drawn.InView)
			}
		}
	}
	expect(false, false, false)
	ark.NewMap[ecs.Hidden](s.world).Remove(living)
	expect(false, true, false)
}
