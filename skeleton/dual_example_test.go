package skeleton_test

import (
	"fmt"

	"github.com/sinew/sinew/demo"
)

func ExampleModel_WithDualQuaternions() {
	model := demo.Character().WithDualQuaternions(1)
	model.Meshes[1].DualQuaternions = 0.25
	for _, mesh := range model.Meshes {
		fmt.Println(mesh.Name, mesh.DualQuaternions)
	}
	// Output:
	// body 1
	// head 0.25
}
