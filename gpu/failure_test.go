package gpu_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/gpu"
	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A game is a service whose characters are triangles, each with x equal to the time since it was spawned.
type game struct {
	*testing.T
	svc   *sinew.Service
	rig   *sinew.Rig
	crowd []sinew.Character
	born  []float32
	now   float32
}

func newGame(t *testing.T) *game {
	s := &skeleton.Skeleton{Joints: []skeleton.Joint{{Parent: -1, Rest: skeleton.Identity()}}}
	p := &skeleton.Primitive{Positions: []mgl32.Vec3{{}, {0, 1, 0}, {0, 0, 1}}, Indices: []uint32{0, 1, 2}}
	g := &game{T: t, svc: must(sinew.New(sinew.Config{}))}
	g.rig = must(g.svc.Add(&skeleton.Model{
		Skeleton: s, Meshes: []*skeleton.Mesh{{Primitives: []*skeleton.Primitive{p}}},
		Clips: []*skeleton.Clip{{Skeleton: s, Duration: 5, Tracks: []skeleton.Track{{Times: []float32{0, 5}, Values: []float32{0, 0, 0, 5, 0, 0}}}}},
	}))
	return g
}

func (g *game) spawn(count int) {
	for range count {
		c := must(g.svc.Spawn(g.rig))
		c.Play(g.rig.Clips()[0])
		g.crowd, g.born = append(g.crowd, c), append(g.born, g.now)
	}
}

// play runs frames that make, grow and patch buffers, and hands on each one's error.
func (g *game) play(updated func(error)) {
	for _, change := range []func(){
		func() { g.spawn(2) },
		func() { g.spawn(300) },
		func() {
			for i := 1; i < len(g.crowd); i += 50 {
				g.crowd[i].Seek(g.rig.Clips()[0], 0)
				g.born[i] = g.now
			}
		},
		func() { g.svc.SetView(mgl32.Ortho(-50, 50, -5, 5, -5, 5)) },
	} {
		change()
		g.now++
		updated(g.svc.Update(1))
	}
}

// expect checks a character that was sought, and the first and last.
func (g *game) expect(when string) {
	g.Helper()
	for _, i := range []int{0, 1, len(g.crowd) - 1} {
		drawn, err := g.crowd[i].Read()
		if err != nil {
			g.Fatalf("%s: %v", when, err)
		}
		if x, want := drawn.Vertices(0, 0).Surface[0].Position.X(), g.now-g.born[i]; !(mgl32.Abs(x-want) < 0.01) {
			g.Fatalf("%s: character %d is at x = %v, want %v", when, i, x, want)
		}
	}
}

func (g *game) check(when string, err error) {
	g.Helper()
	if err != nil {
		g.Fatalf("%s: %v", when, err)
	}
}

func TestLosingTheDeviceAtAnyCallLeavesTheCPU(t *testing.T) {
	for name, config := range map[string]struct {
		gpu.Config
		onCPU bool
	}{"plain": {}, "manual": {Config: gpu.Config{RecordManually: true}}, "on the CPU": {onCPU: true}} {
		t.Run(name, func(t *testing.T) {
			for call := 1; ; call++ {
				when, blank := fmt.Sprintf("lost at call %d", call), &blankDevice{T: t}
				device := &failingDevice{Device: blank, from: call, to: 1 << 30, err: driver.ErrLost}
				backend, err := gpu.New(device, config.Config)
				if errors.Is(err, driver.ErrLost) {
					continue
				}
				g := newGame(t)
				if config.onCPU {
					g.check(when, g.svc.SetBackend(backend.OnCPU(1)))
				} else {
					g.check(when, g.svc.SetBackend(backend))
				}
				moved := false
				g.play(func(err error) {
					if device.failed() && !moved {
						moved = true
						if !errors.Is(err, driver.ErrLost) {
							t.Fatalf("%s: Update gives %v", when, err)
						}
						g.check(when, g.svc.SetBackend(nil))
						err = g.svc.Update(0)
					}
					g.check(when, err)
					if moved {
						g.expect(when)
					}
				})
				g.svc.Close()
				backend.Close()
				if blank.live != 0 {
					t.Fatalf("%s: %d resources were not released", when, blank.live)
				}
				if !moved {
					t.Logf("the frames make %d calls", call-1)
					return
				}
			}
		})
	}
}

// The frame after a failure must make up for all that the failed one left out.
func TestAFailureAtAnyCallPasses(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs a hundred services on the device")
	}
	device := &failingDevice{Device: testpath.Core(t).Device(), err: driver.ErrOutOfMemory}
	backend := must(gpu.New(device, gpu.Config{}))
	defer backend.Close()
	for call, failures := 0, 0; ; call++ { // The first round does not fail, and compiles the kernels.
		when, g := fmt.Sprintf("failing at call %d", call), newGame(t)
		g.check(when, g.svc.SetBackend(backend))
		device.calls, device.from, device.to = 0, call, call
		g.play(func(err error) {
			if err != nil {
				failures++
				g.check(when, g.svc.Update(0))
				g.expect(when)
			}
		})
		failed := device.failed()
		device.from, device.to = 0, 0
		g.expect(when)
		g.svc.Close()
		if !failed {
			return
		}
		if failures != call {
			t.Fatalf("%s: Update did not say so", when)
		}
	}
}
