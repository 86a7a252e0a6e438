package bake_test

import (
	"fmt"
	"log"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
)

func ExampleAddLevels() {
	model, reports, err := bake.AddLevels(demo.Character(), bake.LevelOptions{Shares: []float64{0.2}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(model.Levels), "levels")
	fmt.Printf("%.0f%% of the triangles\n", 100*float64(reports[1].Triangles)/float64(reports[0].Triangles))
	fmt.Println("within 1% of its height in every clip:", reports[1].Error < 0.01)
	// Output:
	// 2 levels
	// 20% of the triangles
	// within 1% of its height in every clip: true
}
