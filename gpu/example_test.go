package gpu_test

import (
	"errors"
	"fmt"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/gpu"
	"github.com/sinew/sinew/gpu/driver"
)

// A game whose device is lost goes on with the CPU.
func Example_lostDevice() {
	device := &failingDevice{Device: new(blankDevice), from: 100, to: 1 << 30, err: driver.ErrLost} // Or the game's driver.
	backend := must(gpu.New(device, gpu.Config{}))
	defer backend.Close()
	svc := must(sinew.New(sinew.Config{Backend: backend}))
	defer svc.Close()
	must(svc.Spawn(must(svc.Add(demo.Character()))))

	for range 60 {
		if err := svc.Update(1.0 / 60); errors.Is(err, driver.ErrLost) {
			fmt.Println("moving to the CPU:", svc.SetBackend(nil))
		}
	}
	fmt.Println(svc.Stats().Backend)
	// Output:
	// moving to the CPU: <nil>
	// cpu
}
