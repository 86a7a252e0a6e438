package animator_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
)

func TestASecondStackStartsFromTheFirst(t *testing.T) {
	for name, update := range map[string]func(first, second *animator.Stack) error{
		"one by one": func(first, second *animator.Stack) error { return errors.Join(first.Update(0.1), second.Update(0.1)) },
		"as a group": func(first, second *animator.Stack) error {
			animator.Solve(0.1, first, second)
			return errors.Join(first.Publish(), second.Publish())
		},
	} {
		s, target := armScene(t, newService(t)), vec{1, 1, 0.5}
		turn := animator.NewStack(s.hero, custom(func(p *animator.Pose) {
			p.SetRotation(0, p.Local(0).Rotation.Mul(mgl32.QuatRotate(math.Pi/2, vec{0, 0, 1})))
		}))
		reach := animator.NewStack(s.hero, &animator.TwoBone{Limb: arm, Target: animator.Target{Point: target}, Pole: vec{1}, Weight: 1})
		for range 3 {
			if err := errors.Join(update(turn, reach), s.svc.Update(0.1)); err != nil {
				t.Fatal(err)
			}
			s.nearPoint(name+", the tip", s.at(arm.Tip), target, mm)
			s.nearPoint(name+", the base's X", s.hero.Joint(0).Col(0).Vec3(), vec{0, 1}, mm)
		}
	}
}

func TestARidersConstraintsKnowWhereItsMountWillBe(t *testing.T) {
	s, target := armScene(t, newService(t)), vec{3, 1}
	mount := must(s.svc.Spawn(s.rig))
	mount.Play(must(s.rig.Clip("rise")))
	s.hero.Attach(mount, arm.Lower, mgl32.Translate3D(0.5, 0, 0))
	stack := animator.NewStack(s.hero, &animator.TwoBone{Limb: arm, Target: animator.Target{Point: target}, Pole: vec{0, 0, 1}, Weight: 1})
	for frame := range 4 {
		mount.Place(mgl32.Translate3D(0.2*float32(frame), 0, 0))
		s.solve(stack, 0.25)
		s.nearPoint("the tip", s.at(arm.Tip), target, mm)
	}
}

func TestATargetThatIsNotPosedAgainIsWhereItIsDrawn(t *testing.T) {
	for _, rate := range []int{sinew.Frozen, 3} {
		s := armScene(t, newService(t))
		other := must(s.svc.Spawn(s.rig))
		other.Play(must(s.rig.Clip("rise")))
		other.SetRate(rate)
		first := animator.NewStack(other)
		second := animator.NewStack(s.hero, &animator.TwoBone{Limb: arm, Target: animator.Target{Character: other, Joint: arm.Lower}, Pole: vec{0, 0, 1}, Weight: 1})
		for range 6 {
			animator.Solve(0.1, first, second)
			if err := errors.Join(first.Publish(), second.Publish(), s.svc.Update(0.1)); err != nil {
				t.Fatal(err)
			}
			s.nearPoint("the tip", s.at(arm.Tip), other.Joint(arm.Lower).Col(3).Vec3(), mm)
		}
	}
}

func TestAFrozenCharactersStackChangesNothing(t *testing.T) {
	s, target := armScene(t, newService(t)), vec{1, 1}
	s.hero.Play(must(s.rig.Clip("rise")))
	stack := animator.NewStack(s.hero, &animator.TwoBone{Limb: arm, Target: animator.Target{Point: target}, Pole: vec{0, 0, 1}, Weight: 1})
	holds := func(when string) {
		if err := errors.Join(stack.Update(0.25), s.svc.Update(0.25)); err != nil {
			t.Fatal(err)
		}
		s.nearPoint(when+", the base", s.at(0), vec{0, 0.25}, mm)
		s.nearPoint(when+", the tip", s.at(arm.Tip), target, mm)
	}
	holds("at first")
	s.hero.SetRate(sinew.Frozen)
	holds("as it freezes")
	holds("later")
	if err := s.hero.Restore(must(s.hero.Snapshot())); err != nil {
		t.Fatal(err)
	}
	holds("restored")
	holds("later again")
	if err := s.rig.Replace(s.rig.Model()); err != nil {
		t.Fatal(err)
	}
	holds("replaced")

	// A writer's SetRate runs after the stack, too.
	if err := stack.Update(0.1); err != nil {
		t.Fatal(err)
	}
	s.hero.SetRate(1)
	if err := s.svc.Update(0.1); err != nil {
		t.Fatal(err)
	}
	s.nearPoint("thawed, the base", s.at(0), vec{0, 1.6}, mm)
	s.nearPoint("thawed, the tip", s.at(arm.Tip), target, mm)
}

func TestRestoreSetsTheSavedFieldsOfEveryState(t *testing.T) {
	type spring struct {
		Steps     int
		Hits      map[int]bool `json:",omitempty"`
		Damping   float64      `json:"-"`
		stiffness float64
	}
	counter := func(state *spring) *animator.Custom {
		return &animator.Custom{Name: "cape", State: state, Solve: func(*animator.Pose) error { state.Steps++; return nil }}
	}
	for name, wrap := range map[string]func(*spring) animator.Constraint{
		"listed": func(state *spring) animator.Constraint { return counter(state) },
		"applied": func(state *spring) animator.Constraint {
			return &animator.Custom{Solve: func(p *animator.Pose) error { return p.Apply(counter(state)) }}
		},
	} {
		s, state := armScene(t, newService(t)), &spring{Damping: 5, stiffness: 80}
		stack := animator.NewStack(s.hero, wrap(state))
		s.solve(stack, 0.1)
		snapshot := must(s.Snapshot())
		state.Steps, state.Hits = 20, map[int]bool{3: true}
		if err := s.Restore(snapshot); err != nil {
			t.Fatal(err)
		}
		s.solve(stack, 0.1)
		if state.Steps != 2 || state.Hits != nil || state.Damping != 5 || state.stiffness != 80 {
			t.Errorf("%s: the state is %+v", name, *state)
		}

		if err := s.Restore(snapshot); err != nil {
			t.Fatal(err)
		}
		state = new(spring)
		stack = animator.NewStack(s.hero, wrap(state))
		s.solve(stack, 0.1)
		s.near(name+" in a new stack, the steps", float64(state.Steps), 2, 0)

		stack.Constraints = append(stack.Constraints, wrap(new(spring)))
		if err := stack.Update(0.1); err == nil || !strings.Contains(err.Error(), "has that name") {
			t.Errorf("%s twice: got %v", name, err)
		}
	}
}
