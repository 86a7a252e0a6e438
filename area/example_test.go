package area_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/area"
	"github.com/sinew/sinew/ecs"
)

// A park is drawn with a crossing, refused, mended and applied.
func Example() {
	world := ark.NewWorld()
	areas, scheduler := area.NewSystem(&world, nil, 0), ecs.NewScheduler(&world, nil)
	park, err := areas.Draw([]mgl32.Vec3{{0, 0, 0}, {10, 0, 10}, {10, 0, 0}, {0, 0, 10}}, ark.Entity{})
	areas.Apply()
	if err := errors.Join(err, scheduler.Add(ecs.PreRender, areas), scheduler.Update(1.0/60)); err != nil {
		log.Fatal(err)
	}
	fault := ecs.NewLookup[area.Fault](&world).Get(park)
	fmt.Println(fault.Reason, "at", fault.At)

	err = areas.Reshape(park, []mgl32.Vec3{{0, 0, 0}, {10, 0, 0}, {10, 0, 10}, {0, 0, 10}})
	areas.Apply()
	if err := errors.Join(err, scheduler.Update(1.0/60)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(ecs.NewLookup[area.Geometry](&world).Get(park).Surface, len(areas.At(nil, mgl32.Vec3{3, 0, 3})))
	// Output:
	// the outline crosses itself at [5 0 5]
	// 100 1
}

// A goroutine that must not touch the world lays out a field.
func ExampleBuffer() {
	world := ark.NewWorld()
	areas := area.NewSystem(&world, nil, 0)
	buffer := areas.Open(1)
	go func() {
		defer buffer.Close()
		buffer.Draw([]mgl32.Vec3{{0, 0, 0}, {10, 0, 0}, {10, 0, 10}}, ark.Entity{}, nil)
		buffer.Apply()
	}()
	if _, err := areas.Update(ecs.Frame{}); err != nil { // It waits for the buffer.
		log.Fatal(err)
	}
	fmt.Println(len(areas.At(nil, mgl32.Vec3{8, 0, 2})))
	// Output: 1
}
