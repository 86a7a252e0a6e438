package wgpu_test

import (
	"fmt"
	"log"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/wgpu"
)

// A game takes the GPU where there is a real one, and otherwise the CPU.
func Example() {
	var config sinew.Config
	if gpu, err := wgpu.Open(wgpu.HardwareOnly()); err == nil {
		defer gpu.Close()
		config.Backend = gpu
	}
	svc, err := sinew.New(config)
	if err != nil {
		log.Panic(err)
	}
	defer svc.Close()
	rig, err := svc.Add(demo.Character())
	if err != nil {
		log.Panic(err)
	}
	if _, err := svc.Spawn(rig); err != nil {
		log.Panic(err)
	}
	err = svc.Update(1.0 / 60)
	fmt.Println(svc.Stats().Frame.Evaluated, err)
	// Output: 1 <nil>
}
