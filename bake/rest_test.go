package bake_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/skeleton"
)

// arm has a vertex on each of two joints and one that they share, and a morph that adds (1,0,0) to all.
func arm() *skeleton.Model {
	elbow := skeleton.Identity()
	elbow.Translation[0] = 1
	x, y := mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 1, 0}
	return &skeleton.Model{
		Skeleton: &skeleton.Skeleton{
			Joints: []skeleton.Joint{{Name: "shoulder", Parent: -1, Rest: skeleton.Identity()}, {Name: "elbow", Rest: elbow}},
			Morphs: []skeleton.Morph{{Name: "push"}},
		},
		Meshes: []*skeleton.Mesh{{
			Skin:   &skeleton.Skin{Joints: []int{0, 1}, InverseBinds: []mgl32.Mat4{mgl32.Ident4(), mgl32.Translate3D(-1, 0, 0)}},
			Morphs: []int{0},
			Primitives: []*skeleton.Primitive{{
				Positions: []mgl32.Vec3{{0, 0, 0}, {2, 0, 0}, {1, 1, 0}}, Indices: []uint32{0, 1, 2},
				Normals: []mgl32.Vec3{y, y, y}, Tangents: slices.Repeat([]mgl32.Vec4{{1, 0, 0, 1}}, 3),
				Influences: 2, Joints: []uint16{0, 1, 0, 1, 0, 1}, Weights: []float32{1, 0, 0, 1, 0.5, 0.5},
				Targets: []skeleton.Target{{Positions: []mgl32.Vec3{x, x, x}, Normals: []mgl32.Vec3{x, x, x}, Tangents: []mgl32.Vec3{y, y, y}}},
			}},
		}},
	}
}

func bent(model *skeleton.Model) *skeleton.Pose {
	pose := sample(model, nil, 0)
	pose.Locals[1].Rotation = turn(90, 0, 0, 1)
	pose.Compose()
	return pose
}

func TestRestTurnsMorphDeltas(t *testing.T) {
	target := must(bake.Rest(bent(arm()), nil)).Meshes[0].Primitives[0].Targets[0]
	got := []mgl32.Vec3{target.Positions[0], target.Positions[1], target.Positions[2], target.Normals[1], target.Tangents[1]}
	if want := []mgl32.Vec3{{1, 0, 0}, {0, 1, 0}, {0.5, 0.5, 0}, {0, 1, 0}, {-1, 0, 0}}; furthest(got, want) > 1e-6 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRestLooksAsThePoseDid(t *testing.T) {
	for name, scale := range map[string]mgl32.Vec3{"plain": {1, 1, 1}, "stretched": {2, 1, 0.5}, "mirrored": {-1, 1, 1}} {
		for _, weight := range []float32{0, 1} {
			pose := bent(arm())
			pose.Locals[0].Scale, pose.Weights[0] = scale, weight
			pose.Compose()
			for _, model := range []*skeleton.Model{must(bake.Rest(pose, nil)), must(bake.Static(pose, nil))} {
				got, want := vertices(sample(model, nil, 0)), vertices(pose)
				if furthest(got.Positions, want.Positions) > 1e-5 || furthest(got.Normals, want.Normals) > 1e-5 ||
					!slices.EqualFunc(got.Tangents, want.Tangents, func(a, b mgl32.Vec4) bool { return a.Sub(b).Len() < 1e-5 }) {
					t.Errorf("%s, weight %v: got %v, want %v", name, weight, got, want)
				}
			}
		}
	}
}

func TestRestTurnsMirroredTrianglesTheRightWayOut(t *testing.T) {
	pose := sample(arm(), nil, 0)
	pose.Locals[0].Scale[0] = -1
	if got := must(bake.Rest(pose, nil)).Meshes[0].Primitives[0].Indices; !slices.Equal(got, []uint32{0, 2, 1}) {
		t.Errorf("the indices are %v", got)
	}
}

func TestRestRefusesAFlatJoint(t *testing.T) {
	pose := sample(arm(), nil, 0)
	pose.Locals[1].Scale = mgl32.Vec3{}
	if _, err := bake.Rest(pose, nil); err == nil || !strings.Contains(err.Error(), `"elbow" has a scale of 0`) {
		t.Errorf("got %v", err)
	}
}

func TestDriftOfASharedVertex(t *testing.T) {
	model := arm()
	model.Clips = []*skeleton.Clip{{Skeleton: model.Skeleton, Duration: 1}}
	// The vertex is 1 from the elbow. Each half turn of the blend, there and back, shortens that by cos 45°.
	drift := must(bake.MeasureDrift(model, nil, must(bake.Rest(bent(model), nil))))
	if mgl32.Abs(drift.Distance-0.5) > 1e-6 || drift.Clip != 0 {
		t.Errorf("got %+v, want 0.5", drift)
	}
}

func TestRestOverTheCorpus(t *testing.T) {
	corpus.Each(t, func(t *testing.T, c *corpus.Case) {
		posed := slices.IndexFunc(c.Samples, func(s *corpus.Sample) bool { return s.Pose != nil })
		if posed < 0 {
			t.Skip("it has no posed sample")
		}
		file := must(asset.Open(c.Path))
		pose := c.Samples[posed].Exact(t, file.Model)
		baked := saved(t, file, must(bake.Rest(pose, nil)))
		rest := sample(baked, nil, 0)
		if err := c.Samples[posed].Check(baked, corpus.ResultOf(rest)); err != nil {
			t.Errorf("at rest: %v", err)
		}
		for _, mesh := range baked.Meshes {
			for i := 0; mesh.Skin != nil && i < len(mesh.Skin.Joints); i++ {
				world := rest.Matrices[mesh.Skin.Joints[i]]
				// A float32 cannot place a joint that is 100 from the origin to within 1e-5.
				sameMatrices(t, "skinning at rest", []mgl32.Mat4{world.Mul4(mesh.Skin.InverseBinds[i])}, []mgl32.Mat4{mgl32.Ident4()},
					1e-5*max(1, world.Col(3).Vec3().Len()/10))
			}
		}
		for _, s := range c.Samples {
			if s.Clip < 0 {
				continue
			}
			// Vertices may move, so the new joints are given the old meshes.
			result, got := s.Exact(t, file.Model), s.Exact(t, baked)
			result.Matrices, result.Weights = got.Matrices, got.Weights
			if err := s.Check(file.Model, corpus.ResultOf(result)); err != nil {
				t.Error(err)
			}
		}
		static := saved(t, file, must(bake.Static(pose, nil)))
		got := corpus.ResultOf(sample(static, nil, 0))
		got.Matrices = pose.Matrices // A flat mesh node has to change.
		if err := c.Samples[posed].Check(static, got); err != nil || slices.ContainsFunc(static.Meshes, func(m *skeleton.Mesh) bool { return m.Skin != nil }) {
			t.Errorf("static: %v, or a skin is left", err)
		}
	})
}

func TestBindIsLossless(t *testing.T) {
	corpus.Each(t, func(t *testing.T, c *corpus.Case) {
		file := must(asset.Open(c.Path))
		bound, err := bake.Bind(file.Model)
		if err != nil {
			t.Skip(err)
		}
		bound = saved(t, file, bound)
		for _, s := range c.Samples {
			if s.Clip >= 0 {
				if err := s.Check(bound, corpus.ResultOf(s.Exact(t, bound))); err != nil {
					t.Error(err)
				}
			}
		}
		if found := must(bake.Check(&skeleton.Model{Skeleton: bound.Skeleton, Meshes: bound.Meshes}, only("rest-not-bind"))); len(found) > 0 {
			t.Errorf("%+v", found)
		}
	})
}

func TestBindKeepsTheSceneItsUnits(t *testing.T) {
	for _, unit := range []float32{1, 100, 0.37} { // The mesh in metres, in centimetres, and quantised.
		model := arm()
		mesh := model.Meshes[0]
		for i, bind := range mesh.Skin.InverseBinds {
			mesh.Skin.InverseBinds[i] = bind.Mul4(mgl32.Scale3D(1/unit, 1/unit, 1/unit))
		}
		model.Skeleton.Joints[1].Rest.Rotation = turn(90, 0, 0, 1)
		sameMatrices(t, "bound", sample(must(bake.Bind(model)), nil, 0).Matrices, sample(arm(), nil, 0).Matrices, 1e-5)
	}
}

func TestShapeIsBakedIntoMeshesAndClips(t *testing.T) {
	model := demo.Character()
	shape := &skeleton.Shape{Morphs: map[string]float32{"smile": 0.6}, Proportions: map[string]skeleton.Proportion{
		"thigh.l": {Length: 1.3}, "thigh.r": {Length: 1.3}, "head": {Scale: mgl32.Vec3{1.2, 1.2, 1.2}},
	}}
	baked := must(bake.Rest(sample(model, nil, 0), shape))
	want := skeleton.NewPose(model, 0)
	if err := want.SetShape(shape); err != nil {
		t.Fatal(err)
	}
	if off := furthest(vertices(sample(baked, nil, 0)).Positions, vertices(want).Positions); off > 1e-5 {
		t.Errorf("at rest, a vertex is off by %v", off)
	}
	for c, clip := range model.Clips {
		want.Sample(clip, 0.4)
		sameMatrices(t, clip.Name, sample(baked, baked.Clips[c], 0.4).Matrices, want.Matrices, 1e-5)
	}
	// The last clip moves only morphs, which must add to the shape as they did.
	if off := furthest(vertices(sample(baked, baked.Clips[len(baked.Clips)-1], 0.4)).Positions, vertices(want).Positions); off > 1e-5 {
		t.Errorf("smiling, a vertex is off by %v", off)
	}
}

func TestHumanPose(t *testing.T) {
	model := demo.Character()
	for down, want := range map[float32]mgl32.Vec3{bake.TPose: {1, 0, 0}, bake.APose: {1, -1, 0}} {
		pose := must(bake.HumanPose(model, down, nil))
		for _, limb := range []struct {
			from, to string
			want     mgl32.Vec3
		}{
			{"upper_arm.l", "forearm.l", want}, {"forearm.l", "hand.l", want}, {"forearm.r", "hand.r", mgl32.Vec3{-1, want[1], 0}},
			{"thigh.l", "shin.l", mgl32.Vec3{0, -1, 0}}, {"shin.r", "foot.r", mgl32.Vec3{0, -1, 0}},
		} {
			if off := degrees(at(pose, limb.to).Sub(at(pose, limb.from)), limb.want); off > 0.01 {
				t.Errorf("%v radians down: %s is off by %.2f°", down, limb.from, off)
			}
		}
		if got, want := at(pose, "toes.l")[1], at(sample(model, nil, 0), "toes.l")[1]; mgl32.Abs(got-want) > 1e-5 {
			t.Errorf("the toes are at %v, want %v", got, want)
		}
	}
	if _, err := bake.HumanPose(arm(), bake.TPose, nil); err == nil || !strings.Contains(err.Error(), "leftUpperLeg") {
		t.Errorf("an arm alone: %v", err)
	}
}

// Half-way between two joints that are 90° apart, dual quaternions turn by 45° and shrink nothing.
func TestRestAndStaticSkinWithDualQuaternions(t *testing.T) {
	pose := bent(arm().WithDualQuaternions(1))
	want := vertices(pose).Positions
	for _, model := range []*skeleton.Model{must(bake.Rest(pose, nil)), must(bake.Static(pose, nil))} {
		near(t, "the vertices", vertices(sample(model, nil, 0)).Positions, want, 1e-5)
		near(t, "the shared vertex's delta", model.Meshes[0].Primitives[0].Targets[0].Positions[2], mgl32.Vec3{0.70711, 0.70711, 0}, 1e-5)
	}
}
