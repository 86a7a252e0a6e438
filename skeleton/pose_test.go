package skeleton_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

func findJoint(t *testing.T, s *skeleton.Skeleton, name string) int {
	t.Helper()
	joint, err := s.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return joint
}

func TestNewPoseIsTheBindPose(t *testing.T) {
	model := demo.Character()
	model.Skeleton.Joints[findJoint(t, model.Skeleton, "spine")].Rest.Rotation = mgl32.QuatRotate(1, mgl32.Vec3{1, 0, 0})
	model.Skeleton.Morphs[0].Rest = 1
	pose := skeleton.NewPose(model, 5)
	var vertices skeleton.Vertices
	for range 2 {
		for _, mesh := range model.Meshes {
			pose.Skin(&vertices, mesh, 0)
			for v, want := range mesh.Primitives[0].Positions {
				if !(vertices.Positions[v].Sub(want).Len() < 1e-5) {
					t.Fatalf("vertex %d is at %v, want %v", v, vertices.Positions[v], want)
				}
			}
		}
		pose.Compose() // The locals agree with the matrices.
	}
	if !pose.Updated || pose.Slot() != 5 {
		t.Errorf("Updated is %v and the slot %d", pose.Updated, pose.Slot())
	}
}

func TestCloneSharesTheShapeAndNothingThatChanges(t *testing.T) {
	model := demo.Character()
	pose := skeleton.NewPose(model, 1)
	if err := pose.SetShape(&skeleton.Shape{Morphs: map[string]float32{"jaw": 0.25}}); err != nil {
		t.Fatal(err)
	}
	clone, before := pose.Clone(2), slices.Clone(pose.Matrices)
	clone.Sample(model.Clips[1], 0.3)
	if !slices.Equal(pose.Matrices, before) || slices.Equal(clone.Matrices, before) || clone.Slot() != 2 {
		t.Error("sampling the clone moved the original, or not the clone")
	}
	if !slices.Contains(clone.Weights, 0.25) {
		t.Errorf("the clone's weights are %v, without the shape's", clone.Weights)
	}
}

func TestPoseAllocatesNothing(t *testing.T) {
	model := demo.Character()
	pose := skeleton.NewPose(model, 0)
	var vertices skeleton.Vertices
	if allocations := testing.AllocsPerRun(3, func() {
		pose.Sample(model.Clips[0], 0.1)
		pose.Blend([]skeleton.Layer{{Additive: true, Weight: 1, Plays: []skeleton.Play{{Clip: model.Clips[1], Time: 0.3, Weight: 1}}}})
		pose.Skin(&vertices, model.Meshes[0], 0)
	}); allocations != 0 {
		t.Errorf("it allocates %v times", allocations)
	}
}

func TestShapeKeepsTheFeetOnTheGround(t *testing.T) {
	model := demo.Character()
	legs := func(length float32) map[string]skeleton.Proportion {
		return map[string]skeleton.Proportion{"thigh.l": {Length: length}, "thigh.r": {Length: length}, "shin.l": {Length: length}, "shin.r": {Length: length}}
	}
	lowest := func(shape *skeleton.Shape, clip *skeleton.Clip, time float64) float32 {
		pose, low := skeleton.NewPose(model, 0), float32(math.Inf(1))
		if err := pose.SetShape(shape); err != nil {
			t.Fatal(err)
		}
		pose.Sample(clip, time)
		var vertices skeleton.Vertices
		pose.Skin(&vertices, model.Meshes[0], 0)
		for _, position := range vertices.Positions {
			low = min(low, position[1])
		}
		return low
	}
	for _, proportions := range []map[string]skeleton.Proportion{legs(1.3), legs(0.7), {"hips": {Scale: mgl32.Vec3{1.2, 1.2, 1.2}}}, {"root": {Scale: mgl32.Vec3{2, 2, 2}}}} {
		shape := &skeleton.Shape{Proportions: proportions}
		if got, want := lowest(shape, nil, 0), lowest(nil, nil, 0); mgl32.Abs(got-want) > 1e-3 {
			t.Errorf("%v: at rest the soles are at %v, want %v", proportions, got, want)
		}
		// The foot keeps its size, so as it rolls the ankle rises some 0.1 m on legs that are 30% longer or shorter.
		for time := 0.0; time < 1; time += 0.125 {
			if got := lowest(shape, model.Clips[1], time); mgl32.Abs(got) > 0.3*0.1 {
				t.Errorf("%v: %v s into the walk the soles are at %v", proportions, time, got)
			}
		}
	}
	if got := lowest(&skeleton.Shape{Proportions: legs(1.3), Floating: true}, nil, 0); got > -0.2 {
		t.Errorf("floating, the longer legs end at %v", got)
	}
}

func TestDecomposeAndInverse(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	vector := func() mgl32.Vec3 { return mgl32.Vec3{r.Float32() - 0.5, r.Float32() - 0.5, r.Float32() - 0.5} }
	for i := range 200 {
		transform := skeleton.Transform{Translation: vector(), Rotation: mgl32.Quat{W: r.Float32() - 0.5, V: vector()}, Scale: vector()}
		for a := range 3 {
			if transform.Scale[a] += float32(math.Copysign(0.2, float64(transform.Scale[a]))); i>>a&1 == 1 {
				transform.Scale[a] = 0
			}
		}
		m := transform.Matrix()
		if got := skeleton.Decompose(m).Matrix(); !got.ApproxFuncEqual(m, within(1e-5)) {
			t.Fatalf("%v comes back as %v", m, got)
		}
		tiny := m.Mul4(mgl32.Scale3D(1e-9, 1e-9, 1e-9))
		if inverse, ok := skeleton.Inverse(tiny); ok != (i%8 == 0) || ok && !tiny.Mul4(inverse).ApproxFuncEqual(mgl32.Ident4(), within(1e-5)) {
			t.Fatalf("the inverse of %v is %v, %v", tiny, inverse, ok)
		}
	}
}

func within(tolerance float32) func(a, b float32) bool {
	return func(a, b float32) bool { return mgl32.Abs(a-b) <= tolerance }
}

// newTree returns a skeleton from names and their parents' indices.
func newTree(names string, parents ...int) *skeleton.Skeleton {
	s := &skeleton.Skeleton{}
	for j, name := range strings.Split(names, ",") {
		s.Joints = append(s.Joints, skeleton.Joint{Name: name, Parent: parents[j], Rest: skeleton.Identity()})
	}
	return s
}

func TestFindTellsNamesakesApart(t *testing.T) {
	s := newTree("root,left,hand,right,hand,,hand,a/b", -1, 0, 1, 0, 3, 0, 3, 0)
	for j := range s.Joints {
		if got := findJoint(t, s, s.UniqueName(j)); got != j {
			t.Errorf("%q finds joint %d, want %d", s.UniqueName(j), got, j)
		}
	}
	for name, says := range map[string]string{"hand": `"left/hand", "#4", "#6"`, "rihgt": `nearest: "right"`, "#8": `no joint is named "#8"`} {
		if _, err := s.Find(name); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("Find(%q) gives %v, want it to say %s", name, err, says)
		}
	}
}

func TestMatchPairsByNameThenParent(t *testing.T) {
	from, to := newTree("armature,left,tip,right,tip,tail", -1, 0, 1, 0, 3, 0), newTree("rig,right,tip,left,tip", -1, 0, 1, 0, 3)
	from.Morphs = []skeleton.Morph{{Name: "smile", Joint: 1}, {Name: "smile", Joint: 3}, {Name: "blink", Joint: 5}, {Name: "frown"}}
	to.Morphs = []skeleton.Morph{{Name: "blink"}, {Name: "smile", Joint: 1}, {Name: "smile", Joint: 3}}
	if match := from.Match(to); !slices.Equal(match.Joints, []int{-1, 3, 4, 1, 2, -1}) || !slices.Equal(match.Morphs, []int{2, 1, 0, -1}) {
		t.Errorf("the match is %v", match)
	}
	clip := &skeleton.Clip{Skeleton: from, Tracks: []skeleton.Track{{Target: 5}, {Target: 2}, {Target: 3, Channel: skeleton.MorphWeight}}}
	bound, mismatch := clip.Bind(to)
	if len(bound.Tracks) != 1 || bound.Tracks[0].Target != 4 || mismatch.String() != `missing joints: "tail"; missing morphs: "frown"` {
		t.Errorf("the bound tracks are %v, with %v", bound.Tracks, mismatch)
	}
}

func TestValidateNamesTheFault(t *testing.T) {
	nan := float32(math.NaN())
	for says, spoil := range map[string]func(*skeleton.Model, *skeleton.Primitive, *skeleton.Track){
		"must be -1 or an earlier": func(m *skeleton.Model, _ *skeleton.Primitive, _ *skeleton.Track) { m.Skeleton.Joints[1].Parent = 1 },
		"rotation is all zeros": func(m *skeleton.Model, _ *skeleton.Primitive, _ *skeleton.Track) {
			m.Skeleton.Joints[1].Rest = skeleton.Transform{}
		},
		"0 inverse binds":          func(m *skeleton.Model, _ *skeleton.Primitive, _ *skeleton.Track) { m.Meshes[0].Skin.InverseBinds = nil },
		"not on the model's":       func(m *skeleton.Model, _ *skeleton.Primitive, _ *skeleton.Track) { m.Clips[0].Skeleton = nil },
		"its duration is -1":       func(m *skeleton.Model, _ *skeleton.Primitive, _ *skeleton.Track) { m.Clips[0].Duration = -1 },
		"positions are not finite": func(_ *skeleton.Model, p *skeleton.Primitive, _ *skeleton.Track) { p.Positions[3][1] = nan },
		"2 normals for":            func(_ *skeleton.Model, p *skeleton.Primitive, _ *skeleton.Track) { p.Normals = p.Normals[:2] },
		"index 99999 is past":      func(_ *skeleton.Model, p *skeleton.Primitive, _ *skeleton.Track) { p.Indices[0] = 99999 },
		"uses joint 999":           func(_ *skeleton.Model, p *skeleton.Primitive, _ *skeleton.Track) { p.Joints[0], p.Weights[0] = 999, 1 },
		"joint weight -1":          func(_ *skeleton.Model, p *skeleton.Primitive, _ *skeleton.Track) { p.Weights[0] = -1 },
		"no such joint": func(_ *skeleton.Model, _ *skeleton.Primitive, k *skeleton.Track) {
			k.Target, k.Channel = 999, skeleton.Scale
		},
		"but there are 1":     func(_ *skeleton.Model, _ *skeleton.Primitive, k *skeleton.Track) { k.Values = k.Values[:1] },
		"a key is not finite": func(_ *skeleton.Model, _ *skeleton.Primitive, k *skeleton.Track) { k.Values[0] = nan },
	} {
		model := demo.Character()
		spoil(model, model.Meshes[0].Primitives[0], &model.Clips[0].Tracks[0])
		if err := model.Validate(); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("the error is %v, want one that says %q", err, says)
		}
	}
}

// reacher is an arm that is bound with its hand 2 m along X, and rests with it at 1 m.
func reacher() *skeleton.Model {
	s := newTree("arm,hand", -1, 0)
	s.Joints[1].Rest.Translation[0] = 1
	s.Morphs = []skeleton.Morph{{Name: "fist", Rest: 0.25}}
	skin := &skeleton.Skin{Joints: []int{1, 0}, InverseBinds: []mgl32.Mat4{mgl32.Translate3D(-2, 0, 0), mgl32.Ident4()}}
	return &skeleton.Model{Skeleton: s, Meshes: []*skeleton.Mesh{{Skin: skin}, {Joint: 1}}}
}

func TestSkinningMatricesFollowTheSkinsOrder(t *testing.T) {
	model := reacher()
	pose := skeleton.NewPose(model, 0)
	pose.Sample(nil, 0)
	got := pose.AppendSkinningMatrices(pose.AppendSkinningMatrices(nil, model.Meshes[0]), model.Meshes[1])
	if want := []mgl32.Mat4{mgl32.Translate3D(-1, 0, 0), mgl32.Ident4(), mgl32.Translate3D(1, 0, 0)}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCloneAtBindKeepsOnlyTheShape(t *testing.T) {
	pose := skeleton.NewPose(reacher(), 1)
	pose.Sample(nil, 0)
	if plain := pose.CloneAtBind(2); plain.Matrices[1][12] != 2 || plain.Shape() != nil {
		t.Errorf("with no shape the hand is at %v, and the shape is %v", plain.Matrices[1][12], plain.Shape())
	}
	shape := &skeleton.Shape{Morphs: map[string]float32{"fist": 0.5}, Proportions: map[string]skeleton.Proportion{"arm": {Length: 3}}}
	if err := pose.SetShape(shape); err != nil {
		t.Fatal(err)
	}
	shape.Morphs["fist"], pose.Shape().Morphs["fist"] = 9, 9 // Neither is the pose's own.
	if pose.SetShape(&skeleton.Shape{Morphs: map[string]float32{"none": 1}}) == nil {
		t.Error("an unknown morph was accepted")
	}
	fresh := pose.Clone(2).CloneAtBind(3)
	if fresh.Slot() != 3 || !fresh.Updated || fresh.Matrices[1][12] != 6 || fresh.Weights[0] != 0.5 || fresh.Shape().Morphs["fist"] != 0.5 {
		t.Errorf("the slot is %v, the hand at %v, the weight %v and the shape %v", fresh.Slot(), fresh.Matrices[1][12], fresh.Weights[0], fresh.Shape())
	}
	fresh.Sample(nil, 0)
	if fresh.Matrices[1][12] != 3 || fresh.Weights[0] != 0.75 {
		t.Errorf("at rest the hand is at %v and the weight is %v, want 3 and 0.75", fresh.Matrices[1][12], fresh.Weights[0])
	}
}
