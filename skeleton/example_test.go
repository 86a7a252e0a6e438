package skeleton_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

// A model needs no file: this one is a flag that rises up a pole.
func Example() {
	pole := &skeleton.Skeleton{Joints: []skeleton.Joint{{Name: "rope", Parent: -1, Rest: skeleton.Identity()}}}
	flag := &skeleton.Mesh{Name: "flag", Primitives: []*skeleton.Primitive{{
		Positions: []mgl32.Vec3{{0, 0, 0}, {1, 0.5, 0}, {0, 1, 0}},
		Indices:   []uint32{0, 1, 2},
	}}}
	raise := &skeleton.Clip{Name: "raise", Skeleton: pole, Duration: 2, Tracks: []skeleton.Track{{
		Channel: skeleton.Translation, Times: []float32{0, 2}, Values: []float32{0, 0, 0, 0, 8, 0},
	}}}
	model := &skeleton.Model{Skeleton: pole, Meshes: []*skeleton.Mesh{flag}, Clips: []*skeleton.Clip{raise}}
	if err := model.Validate(); err != nil {
		log.Fatal(err)
	}

	pose := skeleton.NewPose(model, 0)
	pose.Sample(raise, 0.5)
	var vertices skeleton.Vertices
	pose.Skin(&vertices, flag, 0)
	fmt.Println(vertices.Positions)
	// Output: [[0 2 0] [1 2.5 0] [0 3 0]]
}

// A second body of the same build starts from the bind pose, whatever the first is doing.
func ExamplePose_CloneAtBind() {
	model := demo.Character()
	first := skeleton.NewPose(model, 0)
	if err := first.SetShape(&skeleton.Shape{Proportions: map[string]skeleton.Proportion{"thigh.l": {Length: 1.2}}}); err != nil {
		log.Fatal(err)
	}
	first.Sample(model.Clips[0], 0.5)
	second := first.CloneAtBind(7)
	fmt.Println(second.Slot(), second.Shape().Proportions["thigh.l"].Length)
	// Output: 7 1.2
}
