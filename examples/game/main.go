// Game has its own window, WebGPU device and shader, and lends the device to
// Sinew. Sinew works out the poses, and the game's vertex shader skins them.
//
// Run about with the arrow keys, and greet every villager. With -o, the game
// plays itself off screen for some seconds and writes a picture instead.
//
//	go run ./examples/game
//	go run ./examples/game -o game.png
package main

import (
	"flag"
	"fmt"
	"log"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/wgpu"
)

func main() {
	path := flag.String("o", "", "write a picture, and open no window")
	flag.Parse()
	if *path == "" {
		playInWindow()
	} else {
		playOffScreen(*path)
	}
}

// A game does all on one goroutine, so it need not lock the device.
type game struct {
	adapter *webgpu.Adapter
	device  *webgpu.Device
	gpu     *wgpu.GPU
	svc     *sinew.Service
	world   *world
}

func newInstance() *webgpu.Instance {
	return webgpu.CreateInstance(&webgpu.InstanceDescriptor{Backends: webgpu.InstanceBackend_Primary})
}

// newGame opens a device that can draw to a surface, which may be nil.
func newGame(instance *webgpu.Instance, surface *webgpu.Surface) *game {
	g := &game{}
	g.adapter = must(instance.RequestAdapter(&webgpu.RequestAdapterOptions{CompatibleSurface: surface}))
	g.device = must(g.adapter.RequestDevice(nil))

	g.gpu = must(wgpu.Share(g.device))
	g.svc = must(sinew.New(sinew.Config{Backend: g.gpu, Output: sinew.Output{SkinInShader: true}}))
	g.world = newWorld(g.svc)
	return g
}

func (g *game) close() {
	fmt.Printf("greeted %d of %d\n", g.world.greeted, len(g.world.villagers))
	g.svc.Close()
	g.gpu.Close()
	g.device.Release()
	g.adapter.Release()
}

// This game has nothing better to do with an error than to stop.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
