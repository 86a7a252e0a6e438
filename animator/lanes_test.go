package animator_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

// randomCrowd spawns characters with clips, placements, overrides and built-in constraints that depend only on the seed.
func (s *scene) randomCrowd(seed uint64, count int) (stacks []*animator.Stack) {
	r := rand.New(rand.NewPCG(seed, 0))
	index := func(name string) int { return must(s.rig.Joint(name)) }
	point := func() vec { return vec{r.Float32() - 0.5, r.Float32() - 0.5, r.Float32() - 0.5} }
	weight := func() float32 { return min(1, 2*r.Float32()) * float32(min(r.IntN(12), 1)) }
	for i := range count {
		h := must(s.svc.Spawn(s.rig))
		h.Play(s.rig.Clips()[r.IntN(len(s.rig.Clips()))], sinew.Speed(0.5+r.Float64()))
		size := 0.5 + r.Float32()
		placement := mgl32.Translate3D(point().Elem()).Mul4(mgl32.HomogRotate3DY(6 * r.Float32())).Mul4(mgl32.Scale3D(size, size, size))
		h.Place(placement)
		inWorld := func(at vec) animator.Target { return animator.Target{Point: mgl32.TransformCoordinate(at, placement)} }

		if i%5 == 0 { // Its neighbours leave at rest what this moves.
			h.SetShape(&skeleton.Shape{Proportions: map[string]skeleton.Proportion{"shin.r": {Length: 1.1}, "toes.r": {Scale: vec{1.1, 1.1, 1.1}}, "foot.l": {Scale: vec{1.1, 1.1, 1.1}}}})
		}
		if joint := index([]string{"spine", "hips", "shin.l", "neck"}[r.IntN(4)]); r.IntN(3) == 0 {
			local := s.rig.Model().Skeleton.Joints[joint].Rest
			local.Rotation = mgl32.QuatRotate(0.3, point().Normalize())
			local.Scale = []vec{{1, 1, 1}, {1.2, 1.2, 1.2}, {1, 1.2, 1}}[r.IntN(3)]
			h.Override(skeleton.Override{Joint: joint, Local: local, Weight: r.Float32()})
		}

		slope, base := point().Mul(0.6), placement[13]
		feet := s.feet(func(at vec) (float32, vec, bool) {
			return base + slope[0]*at[0] + slope[2]*at[2], vec{-slope[0], 1, -slope[2]}, slope[1] < 0.25
		})
		feet.Weight, feet.MaxTilt = weight(), r.Float32()
		if seed%2 == 0 {
			feet.Toes = []int{index("toes.l"), index([]string{"toes.r", "foot.r"}[seed/2])}
		}
		if seed == 3 && r.IntN(3) == 0 { // Legs that move each other cannot be solved at once.
			feet.Legs[1] = feet.Legs[0]
		}
		look := &animator.Aim{
			Chain: []int{index("neck"), index("head")}, Target: inWorld(point().Mul(4).Add(vec{0, 1.5, 3})), Offset: point().Mul(0.2), Weight: weight(),
		}
		if r.IntN(3) > 0 {
			look.Limits = []float32{r.Float32(), r.Float32()}
		}
		reach := &animator.TwoBone{
			Limb:   animator.Limb{Upper: index("upper_arm.l"), Lower: index("forearm.l"), Tip: index("hand.l"), Hinge: vec{0, -1}},
			Target: inWorld(point().Add(vec{0.4, 1.2, 0.6})), Pole: vec{0, -float32(r.IntN(2))}, Weight: weight(),
		}
		stack := animator.NewStack(h, feet, look, reach)
		if seed >= 2 {
			feet.Smoothing, reach.Softness, reach.Rotation = 0.12*float32(r.IntN(3)), 0.1*float32(r.IntN(2)), mgl32.QuatRotate(1, point().Normalize())
			stack.Constraints = slices.Insert(stack.Constraints, 1, animator.Constraint(&animator.Chain{
				Joints: []int{index("spine"), index("chest"), index("neck")}, Target: inWorld(point().Mul(0.3).Add(vec{0, 1.5})), Limits: []float32{0.3, 0.3}, Weight: weight(),
			}))
		}
		stacks = append(stacks, stack)
	}
	return stacks
}

func TestLanesAgreeWithTheConstraintsSolvedOneByOne(t *testing.T) {
	const count, dt = 21, 0.05
	for seed := range uint64(4) {
		s := sceneOf(t, newService(t), demo.Character(), single(animator.State{}))
		together, alone, plain := s.randomCrowd(seed, count), s.randomCrowd(seed, count), s.randomCrowd(seed, count)
		for _, stack := range plain { // What follows a game's constraint is solved with no lanes.
			stack.Constraints = slices.Insert(stack.Constraints, 0, custom(func(*animator.Pose) {}))
		}
		for frame := range 12 {
			animator.SolveEach(dt, together...)
			var err error
			for i := range count {
				err = errors.Join(err, together[i].Publish(), alone[i].Update(dt), plain[i].Update(dt))
			}
			if err = errors.Join(err, s.svc.Update(dt)); err != nil {
				t.Fatal(err)
			}
			for i := range count {
				got, want := together[i].Character().Joints(nil, nil), plain[i].Character().Joints(nil, nil)
				if !slices.Equal(got, alone[i].Character().Joints(nil, nil)) {
					t.Fatalf("seed %d, frame %d: character %d depends on its company", seed, frame, i)
				}
				for joint := range got {
					for at, number := range got[joint] {
						if !(math.Abs(float64(number-want[joint][at])) <= mm) {
							t.Fatalf("seed %d, frame %d, character %d, joint %d: got %v, want %v", seed, frame, i, joint, got[joint], want[joint])
						}
					}
				}
			}
		}
	}
}
