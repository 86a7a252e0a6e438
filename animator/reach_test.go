package animator_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

// bothSolvers runs a test on a stack that SIMD lanes solve, and on one that they do not.
func bothSolvers(s *scene, c animator.Constraint, test func(*animator.Stack)) {
	for _, constraints := range [][]animator.Constraint{{c}, {custom(func(*animator.Pose) {}), c}} {
		stack := animator.NewStack(s.hero, constraints...)
		test(stack)
		stack.Release()
	}
}

// hasAxes checks a joint's Y and Z axes in the world.
func (s *scene) hasAxes(joint int, want mgl32.Quat) {
	s.Helper()
	m := s.hero.Joint(joint)
	s.nearPoint("the Y axis", m.Col(1).Vec3().Normalize(), want.Rotate(vec{0, 1}), mm)
	s.nearPoint("the Z axis", m.Col(2).Vec3().Normalize(), want.Rotate(vec{0, 0, 1}), mm)
}

func TestTwoBoneTurnsItsTip(t *testing.T) {
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		s := armScene(t, start(sinew.Config{}))
		holder, held, grip := must(s.svc.Spawn(s.rig)), mgl32.QuatRotate(0.7, vec{0, 0, 1}), mgl32.QuatRotate(2, vec{1, 2, 3}.Normalize())
		holder.Place(mgl32.Translate3D(1, 1, 1).Mul4(held.Mat4()))
		s.step(0)
		ik := &animator.TwoBone{Limb: arm, Pole: vec{0, 1}, Rotation: grip, Weight: 1}
		bothSolvers(s, ik, func(stack *animator.Stack) {
			for _, mirror := range []float32{1, -1} {
				s.hero.Place(mgl32.HomogRotate3DY(1).Mul4(mgl32.Scale3D(2*mirror, 2, 2)))
				for target, want := range map[animator.Target]mgl32.Quat{{Point: vec{1, 1, 1}}: grip, {Character: holder}: held.Mul(grip)} {
					ik.Target = target
					s.solve(stack, 0.1)
					s.nearPoint("the tip", s.at(arm.Tip), vec{1, 1, 1}, mm)
					s.hasAxes(arm.Tip, want)
				}
			}
		})
	})
}

func TestASoftLimbEasesIntoFullReach(t *testing.T) {
	s := armScene(t, newService(t))
	ik := &animator.TwoBone{Limb: arm, Pole: vec{0, 1}, Softness: 0.05, Weight: 1}
	bothSolvers(s, ik, func(stack *animator.Stack) {
		var elbow vec
		for step := range 400 { // A hard limb's elbow moves 32 mm in the last millimetre.
			ik.Target.Point = vec{1.8 + mm*float32(step)}
			s.solve(stack, 0.01)
			reach := float64(ik.Target.Point[0])
			if reach > 1.9 {
				reach = 2 - 0.1*math.Exp((1.9-reach)/0.1)
			}
			s.nearPoint("the tip", s.at(arm.Tip), vec{float32(reach)}, 0.1*mm)
			if step > 0 {
				s.nearPoint("the elbow, a millimetre later", s.at(arm.Lower), elbow, 2*mm)
			}
			elbow = s.at(arm.Lower)
		}
	})
}

// tailScene has 8 bones of 0.25 m along X.
func tailScene(t *testing.T, svc *sinew.Service) (*scene, *animator.Chain) {
	bones, chain := &skeleton.Skeleton{Joints: []skeleton.Joint{joint("0", -1, vec{})}}, &animator.Chain{Joints: []int{0}, Weight: 1}
	for j := 1; j <= 8; j++ {
		bones.Joints, chain.Joints = append(bones.Joints, joint(fmt.Sprint(j), j-1, vec{0.25})), append(chain.Joints, j)
	}
	return sceneOf(t, svc, &skeleton.Model{Skeleton: bones}, single(animator.State{})), chain
}

func TestAChainReachesWithinItsLimits(t *testing.T) {
	const limit = 0.1
	var furthestRound vec // With every joint at the limit.
	for j := range 8 {
		sin, cos := math.Sincos(limit * float64(j+1))
		furthestRound = furthestRound.Add(vec{float32(cos), float32(sin)}.Mul(0.25))
	}
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		s, chain := tailScene(t, start(sinew.Config{}))
		bothSolvers(s, chain, func(stack *animator.Stack) {
			for _, c := range []struct {
				target, want vec
				limit        float32
			}{
				{vec{1, 1, 0.5}, vec{1, 1, 0.5}, 0.6},
				{vec{1.2}, vec{1.2}, 1}, // Straight along itself.
				{vec{-0.5, 0, 1}, vec{-0.5, 0, 1}, math.Pi},
				{vec{0, 0, 30}, vec{0, 0, 2}, math.Pi},
				{vec{-1, 1}, furthestRound, limit},
				{vec{1, 1}, vec{2}, 0},
			} {
				chain.Target.Point, chain.Limits = c.target, slices.Repeat([]float32{c.limit}, 8)
				s.solve(stack, 0.1)
				s.nearPoint(fmt.Sprint("for ", c.target, " the tip"), s.at(8), c.want, 5*mm)
				before := vec{1}
				for j := range 8 {
					bone := s.at(j + 1).Sub(s.at(j))
					s.near("a bone", float64(bone.Len()), 0.25, 1e-5)
					s.near("a bend", math.Atan2(float64(before.Cross(bone).Len()), float64(before.Dot(bone))), 0, float64(c.limit)+1e-3)
					before = bone
				}
			}
		})
	})
}

func TestAChainFollowsItsTargetSmoothly(t *testing.T) {
	s, chain := tailScene(t, newService(t))
	chain.Limits = slices.Repeat([]float32{0.4}, 8)
	stack := animator.NewStack(s.hero, chain)
	var middle vec
	for step := range 600 { // In and out of reach, and of the limits, by under 2 cm a step.
		sin, cos := math.Sincos(float64(step) * math.Pi / 300)
		chain.Target.Point = vec{1.3 + 1.2*float32(cos), 1.2 * float32(sin), 0.6}
		if s.solve(stack, 0.01); step > 0 {
			s.nearPoint(fmt.Sprint("the middle at step ", step), s.at(4), middle, 0.04)
		}
		middle = s.at(4)
	}
}

func TestFaultyLimbsChainsAndRagdollsAreReported(t *testing.T) {
	s, nan, still := armScene(t, newService(t)), float32(math.NaN()), animator.RagdollBody{Rotation: mgl32.QuatIdent()}
	ground := func(vec) (float32, vec, bool) { return 0, vec{0, 1}, true }
	for want, c := range map[string]animator.Constraint{
		"softness is 2":       &animator.TwoBone{Limb: arm, Softness: 2, Weight: 1},
		"rotation is not":     &animator.TwoBone{Limb: arm, Rotation: mgl32.Quat{W: nan}, Weight: 1},
		"smoothing is -1":     &animator.Feet{Legs: []animator.Limb{arm}, Ground: ground, Smoothing: -1, Weight: 1},
		"at least two":        &animator.Chain{Joints: []int{1}, Weight: 1},
		"does not hang":       &animator.Chain{Joints: []int{2, 1}, Weight: 1},
		"NaN":                 &animator.Chain{Joints: []int{1, 3}, Limits: []float32{nan}, Weight: 1},
		"1 Joints and 0":      &animator.Ragdoll{Joints: []int{1}, Weight: 1},
		"no joint 9":          &animator.Ragdoll{Joints: []int{9}, Bodies: []animator.RagdollBody{still}, Weight: 1},
		"listed twice":        &animator.Ragdoll{Joints: []int{1, 1}, Bodies: []animator.RagdollBody{still, still}, Weight: 1},
		"body 1 has":          &animator.Ragdoll{Joints: []int{1, 2}, Bodies: []animator.RagdollBody{still, {}}, Weight: 1},
		"Ragdoll): it is nil": (*animator.Ragdoll)(nil),
		"r.Chain): it is nil": (*animator.Chain)(nil),
	} {
		if err := animator.NewStack(s.hero, c).Update(0.1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		s.step(0.1)
		s.nearPoint("the tip", s.at(arm.Tip), vec{2}, 0)
	}
}
