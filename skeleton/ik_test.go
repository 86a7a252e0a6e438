package skeleton_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// A limb is an armature and a chain of three joints, numbered 1 to 3.
type limb struct{ *skeleton.Pose }

// newLimb lays two bones along +Y, and bends the second about +X.
func newLimb(armature skeleton.Transform, first, second, bend float32) limb {
	s := &skeleton.Skeleton{Joints: []skeleton.Joint{{Parent: -1, Rest: armature}}}
	for j, length := range []float32{0, first, second} {
		rest := skeleton.Identity()
		rest.Translation[1] = length / armature.Scale[1]
		s.Joints = append(s.Joints, skeleton.Joint{Parent: j, Rest: rest})
	}
	s.Joints[2].Rest.Rotation = mgl32.QuatRotate(bend, mgl32.Vec3{1, 0, 0})
	return limb{skeleton.NewPose(&skeleton.Model{Skeleton: s}, 0)}
}

func (l limb) at(joint int) mgl32.Vec3 { return l.Matrices[joint].Col(3).Vec3() }

func (l limb) joint(j int) skeleton.IKJoint {
	return skeleton.IKJoint{Matrix: l.Matrices[j], Local: l.Locals[j]}
}

func (l limb) with(rotations ...mgl32.Quat) limb {
	solved := l.Clone(0)
	for i, rotation := range rotations {
		solved.Locals[1+i].Rotation = rotation
	}
	solved.Compose()
	return limb{solved}
}

func (l limb) reach(ik skeleton.TwoBoneIK) limb {
	return l.with(ik.Solve(l.joint(1), l.joint(2), l.at(3)))
}

func (l limb) aim(ik skeleton.AimIK) limb {
	return l.with(ik.Solve(nil, []skeleton.IKJoint{l.joint(1), l.joint(2), l.joint(3)})...)
}

func (l limb) sight() mgl32.Vec3 { return l.Matrices[3].Col(2).Vec3().Normalize() }

// turnFrom returns the angle between a joint's local rotations in two limbs.
func (l limb) turnFrom(other limb, joint int) float32 {
	q := l.Locals[joint].Rotation.Mul(other.Locals[joint].Rotation.Conjugate())
	return float32(2 * math.Atan2(float64(q.V.Len()), math.Abs(float64(q.W))))
}

func randomDirection(random *rand.Rand) mgl32.Vec3 {
	return mgl32.Vec3{float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64())}.Normalize()
}

func checkPoint(t *testing.T, what string, got, want mgl32.Vec3, tolerance float32) {
	t.Helper()
	if !(got.Sub(want).Len() <= tolerance) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestTwoBoneReachesWithItsKneeToThePole(t *testing.T) {
	for name, armature := range armatures() {
		random := rand.New(rand.NewPCG(2, 0))
		for i := range 200 {
			l := newLimb(armature, 1, 0.8, []float32{0, 0.5, -2, math.Pi}[i%4])
			l.Locals[1].Rotation = mgl32.QuatRotate(6*random.Float32(), randomDirection(random))
			if i%3 == 0 {
				l.Locals[1].Scale[0] = -1
			}
			l.Compose()
			line, pole := randomDirection(random), randomDirection(random)
			ik := skeleton.TwoBoneIK{Target: l.at(1).Add(line.Mul(0.25 + 1.5*random.Float32())), Pole: pole, Weight: 1}
			solved := l.reach(ik)
			side := func(v mgl32.Vec3) mgl32.Vec3 { return v.Sub(line.Mul(v.Dot(line))).Normalize() }
			checkPoint(t, name+": the tip", solved.at(3), ik.Target, 1e-5)
			checkPoint(t, name+": the knee's side", side(solved.at(2).Sub(l.at(1))), side(pole), 1e-4)
		}
	}
}

func TestTwoBoneBendsOnlyAboutItsHinge(t *testing.T) {
	for name, armature := range armatures() {
		for _, bend := range []float32{0.4, 0, -0.05} {
			l := newLimb(armature, 1, 1, bend)
			ik := skeleton.TwoBoneIK{Target: l.at(1).Add(mgl32.Vec3{1, 0, 1}), Pole: mgl32.Vec3{0, 1, 0}, Hinge: mgl32.Vec3{1, 0, 0}, Weight: 1}
			solved := l.reach(ik)
			checkPoint(t, name+": the tip", solved.at(3), ik.Target, 1e-5)
			checkPoint(t, name+": the shin, from the thigh,", solved.Locals[2].Rotation.Rotate(mgl32.Vec3{0, 1, 0}), mgl32.Vec3{0, 0, 1}, 1e-5)
		}
	}
}

func TestTwoBoneAwkwardTargets(t *testing.T) {
	for _, c := range []struct {
		name               string
		first, second      float32
		target, pole, want mgl32.Vec3
	}{
		{"out of reach", 1, 1, mgl32.Vec3{3, 0, 0}, mgl32.Vec3{0, 0, 1}, mgl32.Vec3{2, 0, 0}},
		{"at full reach", 1, 1, mgl32.Vec3{0, 0, 2}, mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 0, 2}},
		{"on the root", 1, 1, mgl32.Vec3{}, mgl32.Vec3{0, 0, 1}, mgl32.Vec3{}},
		{"too near", 1, 0.5, mgl32.Vec3{0.1, 0, 0}, mgl32.Vec3{0, 0, 1}, mgl32.Vec3{0.5, 0, 0}},
		{"in line with the pole", 1, 1, mgl32.Vec3{1.5, 0, 0}, mgl32.Vec3{1, 0, 0}, mgl32.Vec3{1.5, 0, 0}},
		{"straight behind", 1, 1, mgl32.Vec3{0, -1.5, 0}, mgl32.Vec3{}, mgl32.Vec3{0, -1.5, 0}},
		{"no upper bone", 0, 1, mgl32.Vec3{3, 0, 0}, mgl32.Vec3{0, 0, 1}, mgl32.Vec3{1, 0, 0}},
		{"no lower bone", 1, 0, mgl32.Vec3{3, 0, 0}, mgl32.Vec3{0, 0, 1}, mgl32.Vec3{1, 0, 0}},
		{"no bones", 0, 0, mgl32.Vec3{3, 0, 0}, mgl32.Vec3{0, 0, 1}, mgl32.Vec3{}},
	} {
		for _, bend := range []float32{0, 1} {
			l := newLimb(skeleton.Identity(), c.first, c.second, bend)
			solved := l.reach(skeleton.TwoBoneIK{Target: c.target, Pole: c.pole, Weight: 1})
			checkPoint(t, c.name+": the tip", solved.at(3), c.want, 1e-4)
			random := rand.New(rand.NewPCG(3, 0))
			for range 20 {
				shaken := l.reach(skeleton.TwoBoneIK{Target: c.target.Add(randomDirection(random).Mul(1e-6)), Pole: c.pole, Weight: 1})
				checkPoint(t, c.name+": after a tremor, the knee", shaken.at(2), solved.at(2), 2e-3)
			}
		}
	}
}

func TestTwoBoneFollowsThePoleSmoothly(t *testing.T) {
	l := newLimb(skeleton.Identity(), 1, 1, 0.3)
	knee := func(degrees int) mgl32.Vec3 {
		pole := mgl32.Rotate3DY(mgl32.DegToRad(float32(degrees))).Col(0)
		return l.reach(skeleton.TwoBoneIK{Target: mgl32.Vec3{0, 1.5, 0}, Pole: pole, Weight: 1}).at(2)
	}
	for degrees := range 360 {
		checkPoint(t, "one degree on, the knee", knee(degrees+1), knee(degrees), 0.02)
	}
}

func TestTwoBoneWithNoPoleLeavesAReachedPose(t *testing.T) {
	for name, armature := range armatures() {
		l := newLimb(armature, 1, 0.8, 0.7)
		solved := l.reach(skeleton.TwoBoneIK{Target: l.at(3), Weight: 1})
		if turn := solved.turnFrom(l, 1) + solved.turnFrom(l, 2); !(turn < 1e-5) {
			t.Errorf("%s: the joints turned by %v", name, turn)
		}
	}
}

func TestIKWeightAndState(t *testing.T) {
	for name, solve := range map[string]func(limb, mgl32.Vec3, float32) limb{
		"two-bone": func(l limb, target mgl32.Vec3, weight float32) limb {
			return l.reach(skeleton.TwoBoneIK{Target: target, Weight: weight})
		},
		"aim": func(l limb, target mgl32.Vec3, weight float32) limb {
			return l.aim(skeleton.AimIK{Target: target, Weight: weight})
		},
	} {
		l, target := newLimb(skeleton.Identity(), 0.5, 0.5, 0.3), mgl32.Vec3{0.3, 0.2, 0.6}
		if name == "aim" {
			target = target.Mul(10)
		}
		full, half := solve(l, target, 1), solve(l, target, 0.5)
		for joint := 1; joint <= 2; joint++ {
			if got, want := half.turnFrom(l, joint), full.turnFrom(l, joint)/2; !(mgl32.Abs(got-want) < 1e-5 && want > 0.01) {
				t.Errorf("%s: at half weight joint %d turns by %v, want %v", name, joint, got, want)
			}
		}
		for range 10000 {
			if !slices.Equal(solve(l, target, 1).Locals, full.Locals) {
				t.Fatalf("%s: a still pose and target gave another result", name)
			}
		}
		collapsed := newLimb(skeleton.Identity(), 1, 1, 0.3)
		collapsed.Locals[0].Scale = mgl32.Vec3{}
		collapsed.Compose()
		for what, pair := range map[string][2]limb{
			"weight 0":     {solve(l, target, 0), l},
			"a NaN target": {solve(l, mgl32.Vec3{float32(math.NaN())}, 1), l},
			"scale 0":      {solve(collapsed, target, 1), collapsed},
		} {
			if !slices.Equal(pair[0].Locals, pair[1].Locals) {
				t.Errorf("%s: %s changed the pose", name, what)
			}
		}
	}
}

func TestAimLooksAtTheTarget(t *testing.T) {
	for name, armature := range armatures() {
		random := rand.New(rand.NewPCG(4, 0))
		for range 200 {
			l := newLimb(armature, 0.3, 0.2, random.Float32())
			ik := skeleton.AimIK{Target: l.at(1).Add(randomDirection(random).Mul(2)), Weight: 1}
			ik.Offset = randomDirection(random).Mul(0.1 / armature.Scale[1])
			solved := l.aim(ik)
			eye := solved.Matrices[3].Mul4x1(ik.Offset.Vec4(1)).Vec3()
			checkPoint(t, name+": the sight", solved.sight(), ik.Target.Sub(eye).Normalize(), 1e-3)
		}
	}
}

func TestAimSharesByItsLimits(t *testing.T) {
	l, limits := newLimb(skeleton.Identity(), 0.3, 0.2, 0), []float32{0.25, 0, 0.75}
	for _, c := range []struct{ bearing, want float32 }{{0.4, 0.4}, {-1, -1}, {2, 1}, {-3, -1}} {
		target := mgl32.Rotate3DY(c.bearing).Col(2).Add(l.at(3))
		solved := l.aim(skeleton.AimIK{Target: target, Limits: limits, Weight: 1})
		checkPoint(t, "the sight", solved.sight(), mgl32.Rotate3DY(c.want).Col(2), 1e-5)
		turns := mgl32.Vec3{solved.turnFrom(l, 1), solved.turnFrom(l, 2), solved.turnFrom(l, 3)}
		checkPoint(t, "each joint's turn", turns, mgl32.Vec3(limits).Mul(mgl32.Abs(c.want)), 1e-5)
	}
	random := rand.New(rand.NewPCG(5, 0))
	for range 200 {
		solved := l.aim(skeleton.AimIK{Target: randomDirection(random).Mul(3), Limits: limits, Weight: 1})
		for i, limit := range limits {
			if turn := solved.turnFrom(l, 1+i); !(turn <= limit+1e-5) {
				t.Fatalf("joint %d turned by %v, past its limit of %v", i, turn, limit)
			}
		}
	}
}

func TestAimKeepsTheHeadLevel(t *testing.T) {
	solved := newLimb(skeleton.Identity(), 0.3, 0.2, 0).aim(skeleton.AimIK{Target: mgl32.Vec3{100, 80, 0}, Weight: 1})
	if roll := solved.Matrices[3][1]; !(mgl32.Abs(roll) < 0.01) {
		t.Errorf("the head's side axis rises by %v", roll)
	}
}

func TestAimAwkwardTargets(t *testing.T) {
	l, random := newLimb(skeleton.Identity(), 0.3, 0.2, 0), rand.New(rand.NewPCG(6, 0))
	for name, target := range map[string]mgl32.Vec3{"on the root": {}, "on the eye": l.at(3), "overhead": {0, 3, 0}, "behind": {0, 0.5, -3}} {
		ik := skeleton.AimIK{Target: target, Limits: []float32{0.3, 0.3, 0.6}, Weight: 1}
		want := l.aim(ik).sight()
		for range 20 {
			ik.Target = target.Add(randomDirection(random).Mul(1e-6))
			checkPoint(t, name+": after a tremor, the sight", l.aim(ik).sight(), want, 1e-3)
		}
	}
}

func solveBoth(l limb) func() {
	chain, rotations := []skeleton.IKJoint{l.joint(1), l.joint(2), l.joint(3)}, make([]mgl32.Quat, 3)
	return func() {
		skeleton.TwoBoneIK{Target: mgl32.Vec3{1, 1, 0}, Pole: mgl32.Vec3{0, 0, 1}, Weight: 1}.Solve(chain[0], chain[1], l.at(3))
		skeleton.AimIK{Target: mgl32.Vec3{3, 1, 2}, Weight: 1}.Solve(rotations[:0], chain)
	}
}

func TestIKAndMotionAllocateNothing(t *testing.T) {
	solve, motion := solveBoth(newLimb(skeleton.Identity(), 1, 1, 0.3)), arcClip(1).Motion(1, skeleton.GroundAxes)
	if count := testing.AllocsPerRun(10, func() { solve(); motion.Between(0.3, 7) }); count != 0 {
		t.Errorf("%v allocations", count)
	}
}

func BenchmarkTwoBoneAndAim(b *testing.B) {
	solve := solveBoth(newLimb(skeleton.Identity(), 1, 1, 0.3))
	for b.Loop() {
		solve()
	}
}
