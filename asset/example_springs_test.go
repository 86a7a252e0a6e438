package asset_test

import (
	"fmt"
	"log"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
)

func ExampleLoadSpringsBytes() {
	model := demo.Character()
	springs, err := asset.LoadSpringsBytes([]byte(`{"chains": [{"tree": "hand.l", "tipLength": 0.02, "stiffness": 0.5}]}`), model.Skeleton)
	if err != nil {
		log.Fatal(err)
	}
	model.Springs = springs
	fmt.Println(len(springs.Chains), "chains") // Five digits, and the socket in the palm.
	// Output: 6 chains
}
