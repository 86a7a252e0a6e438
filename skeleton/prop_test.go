package skeleton_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/skeleton"
)

func ExampleModel_ExtractProps() {
	body, props, err := demo.Character().ExtractProps("head")
	if err != nil {
		panic(err)
	}
	head := props[0] // For sinew.Rig.SetPropModel, or sinew.Character.Attach.
	fmt.Println(len(body.Meshes), "mesh is left, and the prop was on", body.Skeleton.Joints[head.Joint].Name)
	fmt.Println("it has", len(head.Model.Skeleton.Joints), "joint and", len(head.Model.Skeleton.Morphs), "morphs")
	// Output:
	// 1 mesh is left, and the prop was on head
	// it has 1 joint and 3 morphs
}

func TestAPropIsWhereItsMeshWasInTheCorpus(t *testing.T) {
	corpus.Each(t, func(t *testing.T, c *corpus.Case) {
		if testing.Short() && !strings.HasPrefix(c.Name, "cases/") {
			t.Skip("it is large")
		}
		model := c.Load(t)
		var names []string
		for i := range model.Meshes {
			names = append(names, fmt.Sprint("#", i))
		}
		body, props, err := model.ExtractProps(names...)
		if err != nil || len(body.Meshes) != 0 {
			t.Fatalf("meshes are left, or: %v", err)
		}
		pose := skeleton.NewPose(model, 0)
		pose.Sample(nil, 0)
		if len(model.Clips) > 0 {
			pose.Sample(model.Clips[0], 0.4*model.Clips[0].Duration)
		}
		for i, prop := range props {
			if err := prop.Model.Validate(); err != nil {
				t.Fatal(err)
			}
			if prop.Bending == 0 {
				wantInPlace(t, prop, pose, model.Meshes[i])
			}
		}
	})
}

func wantInPlace(t *testing.T, prop skeleton.Prop, pose *skeleton.Pose, mesh *skeleton.Mesh) {
	t.Helper()
	own := skeleton.NewPose(prop.Model, 0)
	own.Sample(nil, 0)
	for i, morph := range mesh.Morphs {
		own.Weights[i] = pose.Weights[morph]
	}
	var got, want skeleton.Vertices
	placement := pose.Matrices[prop.Joint].Mul4(prop.Offset)
	for p := range mesh.Primitives {
		pose.Skin(&want, mesh, p)
		own.Skin(&got, prop.Model.Meshes[0], p)
		for v, at := range want.Positions {
			if placed := mgl32.TransformCoordinate(got.Positions[v], placement); !(placed.Sub(at).Len() <= 1e-5*(1+at.Len())) {
				t.Fatalf("mesh %q: vertex %d is at %v, want %v", mesh.Name, v, placed, at)
			}
		}
	}
}

// A sword of 100 units, under an armature in centimetres, is a prop of 1 m.
func TestAPropKeepsItsSize(t *testing.T) {
	for _, c := range []struct {
		name    string
		scale   float32 // Of the armature.
		weights []float32
		joint   int
		bending float32
		tip     mgl32.Vec3
	}{
		{"rigid", 0.01, nil, 1, 0, mgl32.Vec3{0, 1, 0}},
		{"hidden by its scale", 0, nil, 1, 0, mgl32.Vec3{0, 100, 0}},
		{"skinned to the hand", 0.01, []float32{0, 1, 0, 1}, 1, 0, mgl32.Vec3{-0.5, 1, 0}},
		{"mostly on the armature", 0.01, []float32{1, 0, 2, 2}, 0, 0.25, mgl32.Vec3{0, 1, 0}},
	} {
		joints := []skeleton.Joint{{Parent: -1, Rest: skeleton.Identity()}, {Rest: skeleton.Identity()}}
		joints[0].Rest.Scale, joints[1].Rest.Translation = mgl32.Vec3{c.scale, c.scale, c.scale}, mgl32.Vec3{50, 0, 0}
		p := &skeleton.Primitive{Positions: []mgl32.Vec3{{}, {0, 100, 0}}}
		sword := &skeleton.Mesh{Name: "sword", Joint: 1, Primitives: []*skeleton.Primitive{p}}
		if c.weights != nil {
			p.Influences, p.Joints, p.Weights = 2, []uint16{0, 1, 0, 1}, c.weights
			sword.Skin = &skeleton.Skin{Joints: []int{0, 1}, InverseBinds: []mgl32.Mat4{mgl32.Ident4(), mgl32.Translate3D(-50, 0, 0)}}
		}
		model := &skeleton.Model{Skeleton: &skeleton.Skeleton{Joints: joints}, Meshes: []*skeleton.Mesh{sword, {Name: "body"}}}
		before := slices.Clone(model.Meshes)
		body, props, err := model.ExtractProps("sword")
		if err != nil || !slices.Equal(body.Meshes, before[1:]) || !slices.Equal(model.Meshes, before) {
			t.Fatalf("%s: the meshes are wrong, or: %v", c.name, err)
		}
		var got skeleton.Vertices
		pose := skeleton.NewPose(props[0].Model, 0)
		pose.Sample(nil, 0)
		pose.Skin(&got, props[0].Model.Meshes[0], 0)
		if props[0].Joint != c.joint || props[0].Bending != c.bending || !(got.Positions[1].Sub(c.tip).Len() < 1e-5) {
			t.Errorf("%s: the prop is %+v with its tip at %v", c.name, props[0], got.Positions[1])
		}
	}
}

func TestExtractPropsNamesWhatIsWrong(t *testing.T) {
	if _, _, err := demo.Character().ExtractProps("heed"); err == nil || !strings.Contains(err.Error(), `"head"`) {
		t.Errorf("the error is %v", err)
	}
	if _, _, err := (*skeleton.Model)(nil).ExtractProps("head"); err == nil {
		t.Error("a nil model gives no error")
	}
}
