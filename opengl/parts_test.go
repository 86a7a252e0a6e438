package opengl_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/opengl"
	"github.com/sinew/sinew/skeleton"
)

// The folder examples/opengl draws these with go-gl, and its test runs the snippet.
func Example() {
	svc := must(sinew.New(sinew.Config{Output: sinew.Output{SkinInShader: true}}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character()))
	for _, part := range must(opengl.Parts(rig, 0)) {
		fmt.Printf("mesh %d: %d bytes a vertex, %q\n", part.Mesh, unsafe.Sizeof(part.Vertices[0]), part.Warnings)
	}
	// Output:
	// mesh 0: 96 bytes a vertex, []
	// mesh 1: 96 bytes a vertex, ["mesh \"head\": its morphs, of which 3 move this primitive, stay at their rest weights"]
}

func add(t *testing.T, model *skeleton.Model, options ...sinew.RigOption) *sinew.Rig {
	svc := must(sinew.New(sinew.Config{}))
	t.Cleanup(svc.Close)
	return must(svc.Add(model, options...))
}

// sixJoints has a rigid mesh on its last joint, and a skin that lists the others backwards.
func sixJoints() *skeleton.Model {
	skinned := &skeleton.Primitive{
		Positions:  make([]mgl32.Vec3, 3),
		Influences: 5,
		Joints:     []uint16{0, 1, 2, 3, 4, 0, 1, 2, 3, 0, 2, 0, 0, 0, 0},
		Weights:    []float32{2, 4, 1, 8, 5, 2, 1, 3, 2, 2, 0, 0, 0, 0, 0},
	}
	rigid := &skeleton.Primitive{
		Positions: []mgl32.Vec3{{1, 0, 0}}, Normals: []mgl32.Vec3{{0, 1, 0}}, UVs: []mgl32.Vec2{{2, 3}},
		Targets: []skeleton.Target{{Positions: []mgl32.Vec3{{0, 4, 0}}, Normals: []mgl32.Vec3{{4, 0, 0}}, Tangents: []mgl32.Vec3{{1, 1, 1}}}},
	}
	return &skeleton.Model{
		Skeleton: &skeleton.Skeleton{Joints: slices.Repeat([]skeleton.Joint{{Parent: -1, Rest: skeleton.Identity()}}, 6), Morphs: []skeleton.Morph{{Rest: 0.25}}},
		Meshes: []*skeleton.Mesh{
			{Joint: 5, Morphs: []int{0}, Primitives: []*skeleton.Primitive{rigid}},
			{DualQuaternions: 1, Primitives: []*skeleton.Primitive{skinned},
				Skin: &skeleton.Skin{Joints: []int{4, 3, 2, 1, 0}, InverseBinds: slices.Repeat([]mgl32.Mat4{mgl32.Ident4()}, 5)}},
		},
	}
}

func TestARigidMeshFollowsOneMatrix(t *testing.T) {
	want := opengl.Vertex{
		Position: mgl32.Vec3{1, 1, 0}, Normal: mgl32.Vec3{1, 1, 0}, UV: mgl32.Vec2{2, 3},
		Color: mgl32.Vec4{1, 1, 1, 1}, Joints: mgl32.Vec4{5}, Weights: mgl32.Vec4{1},
	}
	if got := must(opengl.Parts(add(t, sixJoints()), 0))[0].Vertices[0]; got != want {
		t.Errorf("the vertex is %v, want %v", got, want)
	}
}

func TestTheFourGreatestInfluencesAreKept(t *testing.T) {
	part := must(opengl.Parts(add(t, sixJoints()), 0))[1]
	for v, want := range [][2]mgl32.Vec4{
		{{1, 0, 3, 4}, {8.0 / 19, 5.0 / 19, 4.0 / 19, 2.0 / 19}},
		{{4, 2, 1, 3}, {0.4, 0.3, 0.2, 0.1}}, // One joint is listed twice.
		{{2}, {1}},                           // It has no weight at all.
	} {
		if got := part.Vertices[v]; got.Joints != want[0] || !(got.Weights.Sub(want[1]).Len() < 1e-6) {
			t.Errorf("vertex %d has %v and %v, want %v", v, got.Joints, got.Weights, want)
		}
	}
	if len(part.Warnings) != 2 || !strings.Contains(part.Warnings[0], "1 of 3 vertices") || !strings.Contains(part.Warnings[0], " 5% ") || !strings.Contains(part.Warnings[1], "dual") {
		t.Errorf("it loses %q", part.Warnings)
	}
}

func TestLevels(t *testing.T) {
	model := sixJoints()
	model.Levels = []skeleton.Level{{MinSize: 0.1}, {}}
	model.Meshes[0].Levels = [][]*skeleton.Primitive{model.Meshes[0].Primitives, nil}
	if parts := must(opengl.Parts(add(t, model, sinew.Levels()), 1)); len(parts) != 1 || parts[0].Mesh != 1 {
		t.Errorf("level 1 has %v, want only the second mesh", parts)
	}
	rig := add(t, model)
	if _, err := opengl.Parts(rig, 1); err == nil {
		t.Error("a rig with no levels has a second")
	}
	rig.Remove()
	for _, stale := range []*sinew.Rig{rig, nil} {
		if _, err := opengl.Parts(stale, 0); !errors.Is(err, sinew.ErrStale) {
			t.Errorf("the error is %v", err)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
