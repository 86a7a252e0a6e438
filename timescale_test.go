package sinew_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/internal/testpath"
)

// One character takes steps of its own length, with a time scale. Its twin, in another service, takes those steps with none.
func TestTimeScaleIsAStepOfAnotherLength(t *testing.T) {
	onEachPath(t, func(t *testing.T, start starter) {
		s, twin := newStage(t, start(sinew.Config{})), newStage(t, testpath.Start(t, "go", sinew.Config{}))
		r, scale := newRandom(2), 1.0
		for range 150 {
			if r.IntN(3) == 0 {
				scale = pick(r, []float64{0, 0, 0.1, 0.5, 1, 3})
				s.hero.SetTimeScale(scale)
			}
			if r.IntN(3) == 0 {
				name := pick(r, []string{"slide", "slide", "x0", "x1"})
				options := []sinew.Option{
					pick(r, []func(float64) sinew.Option{sinew.Fade, sinew.EasedFade, sinew.Inertialize})(float64(r.between(0.1, 0.4))),
					pick(r, []sinew.Option{sinew.Once(), sinew.PingPong()}), sinew.Speed(pick(r, []float64{1, -2})), sinew.At(r.Float64()),
				}
				s.hero.Play(s.clip(name), options...)
				twin.hero.Play(twin.clip(name), options...)
			}
			if r.IntN(8) == 0 {
				must(0, s.hero.Restore(must(s.hero.Snapshot())))
			}
			update(t, twin.svc, 0.04*scale)
			s.step(0.04, twin.hero.Joint(hand)[12])
		}
	})
}

func TestStoppedCharacterCostsNothingAndGoesOnToTheBit(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		twin := must(s.svc.Spawn(s.rig))
		begin := func(h sinew.Character) {
			h.Play(s.clip("x3"), sinew.Inertialize(1))
			h.Play(s.clip("slide"), sinew.Fade(0.7), sinew.Once())
			update(s, s.svc, 0.3)
		}
		begin(s.hero)
		s.hero.SetTimeScale(0)
		held := s.hero.Joint(hand)[12]
		s.step(5, held)
		s.step(5, held)
		if evaluated := s.svc.Stats().Frame.Evaluated; evaluated != 0 || s.hero.TimeScale() != 0 {
			s.Errorf("%d characters are evaluated, at the time scale %v", evaluated, s.hero.TimeScale())
		}
		begin(twin)
		s.hero.SetTimeScale(1)
		for range 4 {
			update(s, s.svc, 0.25)
			if got, want := s.hero.Joint(hand), twin.Joint(hand); got != want {
				s.Fatalf("after a stop the hand is at %v, and with none at %v", got[12], want[12])
			}
		}
	})
}

func TestTimeScaleReachesConstraintsAndProps(t *testing.T) {
	s := newStage(t, testpath.Start(t, "go", sinew.Config{}))
	var delta float64
	stack := animator.NewStack(s.hero, &animator.Custom{Solve: func(p *animator.Pose) error {
		delta = p.Delta()
		return nil
	}})
	torch := s.svc.PropID("torch")
	must(0, s.rig.SetPropModel(torch, must(s.svc.Add(newArm())), hand, mgl32.Ident4()))
	s.hero.SetTimeScale(0.5)
	s.hero.SetProp(torch)
	_, prop := s.hero.Prop()
	first := prop.TimeScale()
	s.hero.SetTimeScale(0.25)
	must(0, stack.Update(0.1))
	if delta != 0.025 || first != 0.5 || prop.TimeScale() != 0.25 {
		t.Errorf("the constraint's step is %v, and the prop's time scales %v and %v", delta, first, prop.TimeScale())
	}
	for _, bad := range []float64{-1, 1001, math.NaN()} {
		s.hero.SetTimeScale(bad)
		s.refuses("must be from 0 to 1000")
	}
}
