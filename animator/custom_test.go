package animator_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

func custom(solve func(p *animator.Pose)) animator.Constraint {
	return &animator.Custom{Solve: func(p *animator.Pose) error { solve(p); return nil }}
}

func TestAGamesConstraintWorksInEverySpace(t *testing.T) {
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		s := armScene(t, start(sinew.Config{}))
		s.hero.Place(mgl32.Translate3D(0, 0, 9).Mul4(mgl32.Scale3D(2, 2, 2)))
		raised := mgl32.QuatRotate(math.Pi/2, vec{0, 0, 1})
		stack := animator.NewStack(s.hero,
			custom(func(p *animator.Pose) {
				s.nearPoint("at first, the tip", p.Position(arm.Tip), vec{2}, mm)
				p.SetRotation(arm.Upper, raised)
				s.nearPoint("once raised, the tip", p.World(arm.Tip).Col(3).Vec3(), vec{0, 4, 9}, mm)
				s.near("the step", p.Delta(), 0.25, 0)
			}),
			&animator.TwoBone{Limb: arm, Target: animator.Target{Point: vec{0, 2, 9}}, Pole: vec{1}, Weight: 1},
			custom(func(p *animator.Pose) {
				s.nearPoint("after the IK, the elbow", p.Model(arm.Lower).Col(3).Vec3(), vec{float32(math.Sqrt(0.75)), 0.5}, mm)
				p.SetModel(arm.Lower, mgl32.Translate3D(0, 1, 0))
				s.nearPoint("the tip", p.Position(arm.Tip), vec{1, 1}, mm)
				p.SetWorld(0, p.Placement().Mul4(mgl32.Translate3D(0, 0, 1)))
				s.nearPoint("the base's local", p.Local(0).Translation, vec{0, 0, 1}, mm)
			}))
		s.solve(stack, 0.25)
		s.nearPoint("the tip as drawn", s.at(arm.Tip), vec{2, 2, 11}, mm)
	})
}

func TestSettingAMirroredJointsOwnMatrixChangesNoLocal(t *testing.T) {
	s, mirrored := armScene(t, newService(t)), skeleton.Identity()
	mirrored.Scale = vec{1, -2, 1}
	s.solve(animator.NewStack(s.hero, custom(func(p *animator.Pose) {
		p.SetLocal(arm.Lower, mirrored)
		p.SetWorld(arm.Lower, p.World(arm.Lower))
		s.nearPoint("the scale", p.Local(arm.Lower).Scale, mirrored.Scale, 1e-5)
		s.nearPoint("the rotation", p.Local(arm.Lower).Rotation.V, vec{}, 1e-5)
	})), 0.1)
}

func TestAGamesConstraintThatFailsIsUndone(t *testing.T) {
	s, moved := armScene(t, newService(t)), skeleton.Identity()
	moved.Translation = vec{0, 5, 0}
	failing := func(fail func(p *animator.Pose) error) *animator.Custom {
		return &animator.Custom{Solve: func(p *animator.Pose) error {
			p.SetLocal(arm.Lower, moved)
			p.SetLocal(0, moved)
			p.Position(arm.Tip)
			return fail(p)
		}}
	}
	for want, bad := range map[string]*animator.Custom{
		"no physics":      failing(func(*animator.Pose) error { return errors.New("no physics") }),
		"no joint 4":      failing(func(p *animator.Pose) error { p.World(4); return nil }),
		"not finite":      failing(func(p *animator.Pose) error { p.SetModel(1, mgl32.Translate3D(float32(math.NaN()), 0, 0)); return nil }),
		"all zeros":       failing(func(p *animator.Pose) error { p.SetRotation(1, mgl32.Quat{}); return nil }),
		"the weight is 3": failing(func(p *animator.Pose) error { return p.Apply(&animator.TwoBone{Limb: arm, Weight: 3}) }),
		"no Solve":        {},
		"needs a Name":    {Solve: func(*animator.Pose) error { return nil }, State: new(int)},
	} {
		err := animator.NewStack(s.hero, custom(func(p *animator.Pose) { p.SetLocal(0, moved) }), bad).Update(0.1)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "constraint 1") {
			t.Errorf("got %v, want an error with %q", err, want)
		}
		s.step(0.1)
		s.nearPoint(want+": the tip", s.at(arm.Tip), vec{2, 5, 0}, mm)
	}
}

func TestNilStacksAndPanickingConstraints(t *testing.T) {
	s, panics := armScene(t, newService(t)), true
	var none *animator.Stack
	none.Release()
	if none.Update(0.1) == nil || new(animator.Stack).Update(0.1) == nil {
		t.Error("a nil or zero stack gives no error")
	}
	stack := animator.NewStack(s.hero, custom(func(p *animator.Pose) {
		if panics {
			panic("the game's")
		}
		p.SetModel(arm.Tip, mgl32.Ident4())
	}))
	func() {
		defer func() { _ = recover() }()
		animator.Solve(0.1, nil, stack, stack)
	}()
	panics = false
	s.solve(stack, 0.1)
	s.nearPoint("after a panic, the tip", s.at(arm.Tip), vec{}, mm)
}

func TestAimSwingsRoundWhenItsTargetPassesBehind(t *testing.T) {
	for _, c := range []struct{ degreesAFrame, height float32 }{{1, 1.6}, {-3, 1.6}, {2, 4}} {
		s := sceneOf(t, newService(t), keep(demo.Character(), "idle"), single(animator.State{}))
		head := must(s.rig.Joint("head"))
		aim := &animator.Aim{Chain: []int{must(s.rig.Joint("neck")), head}, Limits: []float32{0.45, 0.7}, Weight: 1}
		stack := animator.NewStack(s.hero, aim)
		var last vec
		for frame := range int(360 / mgl32.Abs(c.degreesAFrame)) {
			aim.Target.Point = mgl32.Rotate3DY(mgl32.DegToRad(c.degreesAFrame * float32(frame))).Mul3x1(vec{0, c.height, 5})
			if frame%7 == 3 { // A saved game goes on with the swing.
				s.restoreItself()
			}
			s.solve(stack, 1.0/60)
			sight := s.hero.Joint(head).Col(2).Vec3()
			if frame > 0 {
				s.nearPoint(fmt.Sprint(c, " in frame ", frame, " the sight"), sight, last, mgl32.DegToRad(12))
			}
			last = sight
		}
		aim.Target.Point = vec{0.01, s.at(head)[1], -50}
		for range 60 {
			s.solve(stack, 1.0/60)
		}
		s.nearPoint("with the target still and behind, the sight", s.hero.Joint(head).Col(2).Vec3(), mgl32.Rotate3DY(1.15).Col(2), 0.01)
	}
}

func (s *scene) restoreItself() {
	if err := s.Restore(must(s.Snapshot())); err != nil {
		s.Fatal(err)
	}
}

func TestAPlantedToeStaysPinnedThroughARestore(t *testing.T) {
	s := sceneOf(t, newService(t), keep(demo.Character(), "idle"), single(animator.State{}))
	feet := s.feet(func(vec) (float32, vec, bool) { return 0, vec{0, 1, 0}, true })
	feet.Toes = []int{must(s.rig.Joint("toes.l")), must(s.rig.Joint("toes.r"))}
	s.solve(animator.NewStack(s.hero, feet), 0.1)
	start := s.at(feet.Toes[0])
	s.restoreItself()
	s.hero.Place(mgl32.Translate3D(0, 0, 0.1))
	s.solve(animator.NewStack(s.hero, feet), 0.1)
	s.nearPoint("the toe", s.at(feet.Toes[0]), start, mm)
}

func TestARemovedClipIsReportedAndMovesNothing(t *testing.T) {
	s := sceneOf(t, newService(t), keep(demo.Character(), "walk"), single(animator.State{Clip: "walk"}))
	s.step(0.1)
	start := s.place()
	must(s.rig.Clip("walk")).Remove()
	if err := s.Update(0.1); !errors.Is(err, sinew.ErrStale) || !strings.Contains(err.Error(), `"walk" was removed`) {
		t.Errorf("the error is %v", err)
	}
	s.nearPoint("the place", s.place(), start, 0)
}
