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

var arm = animator.Limb{Upper: 1, Lower: 2, Tip: 3}

// armScene has an arm of two bones of 1 m, along X from the origin. Its clip "rise" lifts it at 1 m/s.
func armScene(t *testing.T, svc *sinew.Service) *scene {
	bones := &skeleton.Skeleton{Joints: []skeleton.Joint{joint("base", -1, vec{}), joint("upper", 0, vec{}), joint("lower", 1, vec{1}), joint("tip", 2, vec{1})}}
	rise := &skeleton.Clip{Name: "rise", Skeleton: bones, Duration: 4, Tracks: []skeleton.Track{{Times: []float32{0, 4}, Values: []float32{0, 0, 0, 0, 4, 0}}}}
	return sceneOf(t, svc, &skeleton.Model{Skeleton: bones, Clips: []*skeleton.Clip{rise}}, machine(append([]animator.State{{Name: "still"}}, playing("rise")...)))
}

func (s *scene) solve(stack *animator.Stack, dt float64) {
	s.Helper()
	if err := errors.Join(s.Update(dt), stack.Update(dt), s.svc.Update(dt)); err != nil {
		s.Fatal(err)
	}
}

// at returns a joint's place in the world as the back end drew it, and checks that a query agrees.
func (s *scene) at(joint int) vec {
	s.Helper()
	drawn := must(s.hero.Read())
	matrix, _ := drawn.Joint(joint)
	at := drawn.Placement.Mul4(matrix).Col(3).Vec3()
	s.nearPoint("the queried joint", s.hero.Joint(joint).Col(3).Vec3(), at, 1e-4)
	return at
}

func TestTwoBoneReachesFromThisFramesPose(t *testing.T) {
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		s := armScene(t, start(sinew.Config{}))
		s.Enter(sinew.Body, "rise", 0)
		s.hero.Place(mgl32.Translate3D(5, 0, 0).Mul4(mgl32.HomogRotate3DY(1)).Mul4(mgl32.Scale3D(2, 2, 2)))
		target := vec{6, 2, 1}
		stack := animator.NewStack(s.hero, &animator.TwoBone{Limb: arm, Target: animator.Target{Point: target}, Pole: vec{0, 0, 1}, Weight: 1})
		for range 5 {
			s.solve(stack, 0.3)
			s.nearPoint("the tip", s.at(arm.Tip), target, mm)
		}
	})
}

func TestAwkwardTargetsGiveASteadyPose(t *testing.T) {
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		s := armScene(t, start(sinew.Config{}))
		ik := &animator.TwoBone{Limb: arm, Pole: vec{0, 1, 0}, Weight: 1}
		stack := animator.NewStack(s.hero, ik)
		for _, c := range [][2]vec{{{0, 0, 3}, {0, 0, 2}}, {{0, 0, 2}, {0, 0, 2}}, {{}, {}}, {{0, 1.5, 0}, {0, 1.5, 0}}, {{-3, 0, 0}, {-2, 0, 0}}} {
			ik.Target.Point = c[0]
			s.solve(stack, 0.1)
			elbow := s.at(arm.Lower)
			s.nearPoint(fmt.Sprint("for ", c[0], " the tip"), s.at(arm.Tip), c[1], mm)
			s.near("the upper bone", float64(elbow.Len()), 1, 1e-4)
			s.near("the lower bone", float64(s.at(arm.Tip).Sub(elbow).Len()), 1, 1e-4)
			s.solve(stack, 0.1)
			s.nearPoint("the elbow, a frame later", s.at(arm.Lower), elbow, 0)
		}
	})
}

func TestTheElbowFollowsThePoleSmoothly(t *testing.T) {
	s := armScene(t, newService(t))
	ik := &animator.TwoBone{Limb: arm, Target: animator.Target{Point: vec{1.5}}, Weight: 1}
	stack, height := animator.NewStack(s.hero, ik), float32(math.Sqrt(1-0.75*0.75))
	for degrees := range 361 { // So each step is 0.012.
		sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
		ik.Pole = vec{0, float32(cos), float32(sin)}
		s.solve(stack, 0.01)
		s.nearPoint("the elbow", s.at(arm.Lower), ik.Pole.Mul(height).Add(vec{0.75}), mm)
	}
}

func TestIKNeverStartsFromItsOwnResult(t *testing.T) {
	s := armScene(t, newService(t))
	ik := &animator.TwoBone{Limb: arm, Target: animator.Target{Point: vec{0, 1, 1}}, Weight: 0.5}
	stack := animator.NewStack(s.hero, ik, &animator.Aim{Chain: []int{0}, Target: animator.Target{Point: vec{3, 0, 3}}, Weight: 0.3})
	s.solve(stack, 0.01)
	first := s.at(arm.Tip)
	if allocations := testpath.Allocations(t, 10_000, func() { s.solve(stack, 0.01) }); allocations != 0 {
		t.Errorf("a frame allocates %v times", allocations)
	}
	s.nearPoint("the tip in frame 10,000", s.at(arm.Tip), first, 0)
	ik.Weight, stack.Constraints = 0, stack.Constraints[:1]
	s.solve(stack, 0.01)
	s.nearPoint("the tip at weight 0", s.at(arm.Tip), vec{2}, 0)
}

func TestAimLooksWithinItsLimits(t *testing.T) {
	s := sceneOf(t, newService(t), keep(demo.Character(), "idle"), single(animator.State{}))
	head := must(s.rig.Joint("head"))
	aim := &animator.Aim{Chain: []int{must(s.rig.Joint("chest")), must(s.rig.Joint("neck")), head}, Limits: []float32{0.2, 0.3, 0.5}, Weight: 1}
	stack := animator.NewStack(s.hero, aim)
	aim.Target.Point = vec{2, 2, 4}
	s.solve(stack, 0.1)
	s.nearPoint("the sight", s.hero.Joint(head).Col(2).Vec3(), aim.Target.Point.Sub(s.at(head)).Normalize(), mm)
	aim.Target.Point = vec{-100, s.at(head)[1], -1}
	s.solve(stack, 0.1)
	s.nearPoint("the sight at the limits", s.hero.Joint(head).Col(2).Vec3(), vec{-float32(math.Sin(1)), 0, float32(math.Cos(1))}, 0.01)
}

func TestOneCharacterReachesForAnother(t *testing.T) {
	s := armScene(t, newService(t))
	other := must(s.svc.Spawn(s.rig))
	other.Place(mgl32.Translate3D(0, 0, 2))
	lead := &animator.TwoBone{Limb: arm, Weight: 1}
	first := animator.NewStack(other, lead)
	second := animator.NewStack(s.hero, &animator.TwoBone{Limb: arm, Target: animator.Target{Character: other, Joint: arm.Tip}, Weight: 1})
	for i := range 4 {
		before := lead.Target.Point
		lead.Target.Point = vec{0.2 * float32(i), 0.5, 1}
		want := lead.Target.Point
		if i < 2 {
			animator.Solve(0.1, first, second)
		} else {
			animator.Solve(0.1, first)
			animator.Solve(0.1, second)
			want = before
		}
		if err := errors.Join(first.Publish(), second.Publish(), s.svc.Update(0.1)); err != nil {
			t.Fatal(err)
		}
		s.nearPoint(fmt.Sprint("in frame ", i, " the tip"), s.at(arm.Tip), want, mm)
	}
	other.Remove()
	s.solve(second, 0.1)
	s.nearPoint("with the other gone, the tip", s.at(arm.Tip), vec{2}, 0)
}

func (s *scene) feet(ground func(vec) (float32, vec, bool)) *animator.Feet {
	feet := &animator.Feet{Pelvis: must(s.rig.Joint("hips")), Ground: ground, Weight: 1}
	for _, side := range []string{".l", ".r"} {
		feet.Legs = append(feet.Legs, animator.Limb{
			Upper: must(s.rig.Joint("thigh" + side)), Lower: must(s.rig.Joint("shin" + side)), Tip: must(s.rig.Joint("foot" + side)), Hinge: vec{1},
		})
	}
	return feet
}

func TestFeetStandOnTheGround(t *testing.T) {
	const ankle, hips = 0.085, 0.97 // At rest.
	up := vec{0, 1, 0}
	slope := vec{-0.3, 1, 0.2}.Normalize()
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		s := sceneOf(t, start(sinew.Config{}), keep(demo.Character(), "idle"), single(animator.State{}))
		s.hero.Place(mgl32.HomogRotate3DY(0.5))
		var height func(vec) float32
		var normal vec
		feet := s.feet(func(p vec) (float32, vec, bool) { return height(p), normal, normal != vec{} })
		stack := animator.NewStack(s.hero, feet)
		for name, c := range map[string]struct {
			height       func(vec) float32
			normal       vec
			weight, rise float32 // The pelvis's.
		}{
			"a slope":       {func(p vec) float32 { return 0.3*p[0] - 0.2*p[2] }, slope, 1, -0.035},
			"a step up":     {func(p vec) float32 { return max(0, min(9*p[0], 0.2)) }, up, 1, 0},
			"a step down":   {func(p vec) float32 { return min(0, max(9*p[0], -0.2)) }, up, 1, -0.2},
			"a platform":    {func(vec) float32 { return 0.1 }, up, 1, 0.1},
			"half of a dip": {func(vec) float32 { return -0.2 }, up, 0.5, -0.1},
		} {
			height, normal, feet.Weight = c.height, c.normal, c.weight
			s.solve(stack, 0.1)
			s.near(name+": the pelvis", float64(s.at(feet.Pelvis)[1]), float64(hips+c.rise), 0.005)
			for _, leg := range feet.Legs {
				sole := s.at(leg.Tip).Sub(c.normal.Mul(ankle))
				s.near(name+": a sole", float64(sole[1]), float64(c.weight*c.height(sole)), mm)
				s.nearPoint(name+": its normal", s.hero.Joint(leg.Tip).Col(1).Vec3(), c.normal, mm)
			}
		}
		height, normal, feet.Weight = func(vec) float32 { return -50 }, vec{}, 1
		s.solve(stack, 0.1)
		s.near("with no ground, the pelvis", float64(s.at(feet.Pelvis)[1]), hips, mm)
		normal, feet.MaxStep, feet.MaxTilt = vec{1, 0, 0}, 0.25, 0.1
		s.solve(stack, 0.1)
		s.near("over a cliff, the pelvis", float64(s.at(feet.Pelvis)[1]), hips-0.25, 0.005)
		s.near("and a foot's tilt", math.Acos(float64(s.hero.Joint(feet.Legs[0].Tip)[5])), 0.1, mm)
	})
}

func TestAFaultyConstraintIsSkippedAndReported(t *testing.T) {
	s, nan := armScene(t, newService(t)), float32(math.NaN())
	good := &animator.TwoBone{Limb: arm, Target: animator.Target{Point: vec{0, 1, 0}}, Weight: 1}
	ground := func(vec) (float32, vec, bool) { return nan, vec{}, true }
	for want, bad := range map[string]animator.Constraint{
		"(<nil>): it is nil":               nil,
		"Aim): it is nil":                  (*animator.Aim)(nil),
		"the rig has no joint 9":           &animator.TwoBone{Limb: animator.Limb{Upper: 1, Lower: 2, Tip: 9}},
		`"lower" does not hang from "tip"`: &animator.Aim{Chain: []int{3, 2}},
		"the chain has no joints":          &animator.Aim{},
		"the weight is 2":                  &animator.TwoBone{Limb: arm, Weight: 2},
		"is not finite":                    &animator.TwoBone{Limb: arm, Target: animator.Target{Point: vec{nan}}, Weight: 1},
		"target's rig has no joint -1":     &animator.TwoBone{Limb: arm, Target: animator.Target{Character: s.hero, Joint: -1}, Weight: 1},
		"needs a Ground function":          &animator.Feet{},
		"Ground function gave a number":    &animator.Feet{Legs: []animator.Limb{arm}, Ground: ground, Weight: 1},
	} {
		err := animator.NewStack(s.hero, bad, good).Update(0.1)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "constraint 0") {
			t.Errorf("got %v, want an error with %q", err, want)
		}
		s.step(0.1)
		s.nearPoint("the tip", s.at(arm.Tip), vec{0, 1, 0}, mm)
		s.hero.ClearOverrides()
	}
	if err := animator.NewStack(sinew.Character{}, good).Update(0); !errors.Is(err, sinew.ErrStale) {
		t.Errorf("with no character, got %v", err)
	}
}

func TestAPlantedToeIsPinned(t *testing.T) {
	s := sceneOf(t, newService(t), keep(demo.Character(), "idle"), single(animator.State{}))
	feet := s.feet(func(vec) (float32, vec, bool) { return 0, vec{0, 1, 0}, true })
	feet.Toes = []int{must(s.rig.Joint("toes.l")), must(s.rig.Joint("toes.r"))}
	stack := animator.NewStack(s.hero, feet)
	s.solve(stack, 0.1)
	start := s.at(feet.Toes[0])
	const quarterLeg = 0.83 / 4
	for _, c := range []struct {
		name       string
		body, foot float32
	}{{"nudged", 0.1, 0}, {"dragged", 0.5, 0.5 - quarterLeg}, {"stepping back", 0.4, 0.5 - quarterLeg}, {"teleported", 9, 9}} {
		s.hero.Place(mgl32.Translate3D(0, 0, c.body))
		s.solve(stack, 0.1)
		s.nearPoint(c.name+", the toe", s.at(feet.Toes[0]), start.Add(vec{0, 0, c.foot}), mm)
	}
	s.hero.Teleport(mgl32.Translate3D(0, 0, 9.1).Mul4(mgl32.HomogRotate3DY(math.Pi)))
	s.solve(stack, 0.1)
	s.nearPoint("after a short Teleport, the toe", s.at(feet.Toes[0]), vec{-start[0], start[1], 9.1 - start[2]}, mm)
}
