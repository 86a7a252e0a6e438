package sinew_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

const tubeRings, tubeSides = 9, 12

// newTube returns a tube of radius 1 along X, whose weight goes from the shoulder to the hand. Its clip twists the hand and scales both.
func newTube(degrees, scale float32) *skeleton.Model {
	model, p := newArm(), &skeleton.Primitive{Influences: 2, Indices: []uint32{0, 1, tubeSides}}
	for v := range tubeRings * tubeSides {
		sin, cos := math.Sincos(2 * math.Pi * float64(v) / tubeSides)
		out, along := mgl32.Vec3{0, float32(cos), float32(sin)}, float32(v/tubeSides)/(tubeRings-1)
		p.Positions, p.Normals = append(p.Positions, out.Add(mgl32.Vec3{along, 0, 0})), append(p.Normals, out)
		p.Joints, p.Weights = append(p.Joints, shoulder, hand), append(p.Weights, 1-along, along)
	}
	skin := &skeleton.Skin{Joints: []int{shoulder, hand}, InverseBinds: []mgl32.Mat4{mgl32.Ident4(), mgl32.Ident4()}}
	model.Meshes = []*skeleton.Mesh{{Skin: skin, Primitives: []*skeleton.Primitive{p}}}
	q := mgl32.QuatRotate(mgl32.DegToRad(degrees), mgl32.Vec3{1, 0, 0})
	addClip(model, "twist", hold(skeleton.Rotation, q.X(), q.Y(), q.Z(), q.W),
		skeleton.Track{Target: shoulder, Channel: skeleton.Scale, Times: []float32{0}, Values: []float32{scale, scale, scale}})
	return model
}

func TestTwistedTubeKeepsItsRadius(t *testing.T) {
	linear := float32(math.Cos(85 * math.Pi / 180))
	onEachPath(t, func(t *testing.T, start starter) {
		svc := start(sinew.Config{})
		for _, c := range []struct{ share, scale, radius float32 }{{0, 1, linear}, {1, 1, 1}, {1, 2, 2}, {1, -2, 2}, {0.5, 1, (1 + linear) / 2}} {
			hero := must(svc.Spawn(must(svc.Add(newTube(170, c.scale).WithDualQuaternions(c.share)))))
			hero.Play(hero.Rig().Clips()[0])
			update(t, svc, 0)
			drawn, least := must(hero.Read()), float32(math.MaxFloat32)
			for _, vertex := range drawn.Vertices(0, 0).Surface {
				out := mgl32.Vec3{0, vertex.Position.Y(), vertex.Position.Z()}
				least = min(least, out.Len())
				near(t, "a normal", vertex.Normal.Normalize(), out.Normalize(), 1e-3)
				if !inside(hero.Bounds(), vertex.Position) {
					t.Fatalf("%+v: %v is outside %v", c, vertex.Position, hero.Bounds())
				}
			}
			if !(mgl32.Abs(least-c.radius) < 1e-3) {
				t.Errorf("%+v: the radius falls to %v", c, least)
			}
		}
	})
}

// wildModel has a clip that holds every joint at any rotation at all, and at a scale. The roots are scaled once more.
func (r random) wildModel(root float32, scale func() mgl32.Vec3) *skeleton.Model {
	model := r.model(7, 0)
	var tracks []skeleton.Track
	for j, joint := range model.Skeleton.Joints {
		q, size := mgl32.Quat{W: r.between(-1, 1), V: r.vector(1)}.Normalize(), scale()
		if joint.Parent < 0 {
			size = size.Mul(root)
		}
		tracks = append(tracks,
			skeleton.Track{Target: j, Channel: skeleton.Rotation, Times: []float32{0}, Values: append(q.V[:], q.W)},
			skeleton.Track{Target: j, Channel: skeleton.Scale, Times: []float32{0}, Values: size[:]})
		model.Meshes[0].Skin.InverseBinds[j] = mgl32.Translate3D(r.vector(0.3).Elem()).Mul4(r.rotation().Mat4())
	}
	addClip(model, "wild", tracks...)
	return model
}

func unscaled() mgl32.Vec3 { return mgl32.Vec3{1, 1, 1} }

// The method as Kavan and others give it, for rigid joints.
func TestDualQuaternionsAreTheUsualOnesWithoutScale(t *testing.T) {
	model := newRandom(1).wildModel(1, unscaled).WithDualQuaternions(1)
	pose, mesh := skeleton.NewPose(model, 0), model.Meshes[0]
	pose.Sample(model.Clips[0], 0)
	clear(pose.Weights)
	var got skeleton.Vertices
	pose.Skin(&got, mesh, 0)
	matrices := pose.AppendSkinningMatrices(nil, mesh)
	for v, position := range mesh.Primitives[0].Positions {
		var turn, dual mgl32.Quat
		for _, influence := range mesh.Primitives[0].AppendInfluences(nil, v) {
			m := matrices[influence.Joint]
			q := mgl32.Mat4ToQuat(m).Scale(influence.Weight)
			if turn.Dot(q) < 0 {
				q = q.Scale(-1)
			}
			turn, dual = turn.Add(q), dual.Add(mgl32.Quat{V: m.Col(3).Vec3()}.Mul(q).Scale(0.5))
		}
		turn, dual = turn.Normalize(), dual.Scale(1/turn.Len())
		near(t, "a position", got.Positions[v], turn.Rotate(position).Add(dual.Mul(turn.Conjugate()).V.Mul(2)), 1e-5)
		near(t, "a normal", got.Normals[v], turn.Rotate(mesh.Primitives[0].Normals[v]), 1e-5)
	}
}

func TestDualQuaternionsAgreeInAnyPose(t *testing.T) {
	onEachPath(t, func(t *testing.T, start starter) {
		r, svc := newRandom(2), start(sinew.Config{Output: sinew.Output{MotionVectors: true, Bounds: true}})
		for i, scale := range slices.Repeat([]func() mgl32.Vec3{
			unscaled,
			func() mgl32.Vec3 { return unscaled().Mul(r.between(0.7, 1.3)) },
			func() mgl32.Vec3 { return unscaled().Add(r.vector(0.3)) },
			func() mgl32.Vec3 { return mgl32.Vec3{pick(r, []float32{1, 1, -1}), 1, 1} },
			func() mgl32.Vec3 { return unscaled().Mul(pick(r, []float32{1, 1, 1, 1, 0})) },
		}, 4) {
			model := r.wildModel(r.between(0.5, 2), scale).WithDualQuaternions(pick(r, []float32{1, 1, 0.3}))
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				hero, pose := must(svc.Spawn(must(svc.Add(model, sinew.EveryJoint())))), skeleton.NewPose(model, 0)
				defer hero.Rig().Remove()
				svc.ClearView()
				update(t, svc, 0)
				drawn := must(hero.Read())
				before := slices.Clone(drawn.Vertices(0, 0).Surface)
				hero.Play(hero.Rig().Clips()[0])
				update(t, svc, 0)
				drawn = must(hero.Read())
				pose.Sample(model.Clips[0], 0)
				var want skeleton.Vertices
				pose.Skin(&want, model.Meshes[0], 0)
				for v, vertex := range drawn.Vertices(0, 0).Previous {
					near(t, "a previous position", vertex.Position, before[v].Position, 1e-6)
					near(t, "a position", drawn.Vertices(0, 0).Surface[v].Position, want.Positions[v], 1e-4)
				}
				if i%5 != 4 { // Where joints have collapsed there are no directions to compare.
					matchesPose(t, hero, pose)
				}

				far := slices.MaxFunc(want.Positions, func(a, b mgl32.Vec3) int { return int(1e4 * (a.Len() - b.Len())) })
				svc.SetView(mgl32.Scale3D(1000, 1000, 1000).Mul4(mgl32.Translate3D(far.Mul(-1).Elem())))
				if update(t, svc, 0); !must(hero.Read()).InView {
					t.Errorf("a view of its vertex at %v culls it", far)
				}
			})
		}
	})
}

func TestDualQuaternionsAllocateNothing(t *testing.T) {
	svc := testpath.Start(t, testpath.Names()[0], sinew.Config{})
	for _, share := range []float32{1, 0.5} {
		r := newRandom(3)
		hero := must(svc.Spawn(must(svc.Add(r.model(9+int(20*share), 1).WithDualQuaternions(share)))))
		hero.Play(hero.Rig().Clips()[0])
	}
	frame := func() { _ = svc.Update(0.01) }
	for range 20 {
		frame()
	}
	if allocations := testpath.Allocations(t, 50, frame); allocations != 0 {
		t.Errorf("a frame allocates %v times", allocations)
	}
}
