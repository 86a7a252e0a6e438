package main

import (
	"fmt"
	"runtime"

	"github.com/go-gl/glfw/v3.3/glfw"
	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"
	glfwsurface "github.com/rajveermalviya/go-webgpu/wgpuext/glfw"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/wgpu"
)

func init() { runtime.LockOSThread() } // GLFW needs the main thread.

// playInWindow keeps to one size. For a window that can be resized, see examples/game.
func playInWindow(c *cast) {
	check(glfw.Init())
	defer glfw.Terminate()
	glfw.WindowHint(glfw.ClientAPI, glfw.NoAPI)
	glfw.WindowHint(glfw.Resizable, glfw.False)
	window := must(glfw.CreateWindow(960, 540, "Arrows move, Shift locks on, X attacks, C stabs, Space vaults", nil, nil))
	window.SetInputMode(glfw.StickyKeysMode, glfw.True) // So that a tap between two frames is not lost.

	instance := webgpu.CreateInstance(&webgpu.InstanceDescriptor{Backends: webgpu.InstanceBackend_Primary})
	defer instance.Release()
	surface := instance.CreateSurface(glfwsurface.GetSurfaceDescriptor(window))
	defer surface.Release()
	adapter := must(instance.RequestAdapter(&webgpu.RequestAdapterOptions{CompatibleSurface: surface}))
	defer adapter.Release()
	device := must(adapter.RequestDevice(nil))
	defer device.Release()
	gpu := must(wgpu.Share(device))
	defer gpu.Close()
	svc := must(sinew.New(sinew.Config{Backend: gpu}))
	defer svc.Close()
	renderer := must(render.New(gpu))
	defer renderer.Close()

	target := render.Target{Format: surface.GetPreferredFormat(adapter)}
	target.Width, target.Height = window.GetFramebufferSize()
	chain := must(device.CreateSwapChain(surface, &webgpu.SwapChainDescriptor{
		Usage: webgpu.TextureUsage_RenderAttachment, Format: target.Format, PresentMode: webgpu.PresentMode_Fifo,
		Width: uint32(target.Width), Height: uint32(target.Height),
	}))
	defer chain.Release()
	defer gpu.Wait()

	g, keys := newGame(svc, c), keyboard{window: window, held: map[glfw.Key]bool{}}
	for played := glfw.GetTime() - dt; !window.ShouldClose() && !keys.down(glfw.KeyEscape); glfw.PollEvents() {
		now := glfw.GetTime()
		for played = max(played, now-0.25); played+dt <= now; played += dt {
			g.frame(keys.read())
		}
		var err error
		if target.View, err = chain.GetCurrentTextureView(); err != nil { // It is minimised.
			glfw.WaitEventsTimeout(0.1)
			continue
		}
		check(renderer.Draw(g.scene(camera.Distance), target))
		chain.Present()
		target.View.Release()
	}
	fmt.Printf("%d hits for %v\n", g.hits, g.score)
}

type keyboard struct {
	window *glfw.Window
	held   map[glfw.Key]bool
}

func (k keyboard) down(key glfw.Key) bool { return k.window.GetKey(key) == glfw.Press }

// pressed reports whether a key has gone down since the last call.
func (k keyboard) pressed(key glfw.Key) bool {
	was := k.held[key]
	k.held[key] = k.down(key)
	return k.held[key] && !was
}

func (k keyboard) read() input {
	in := input{lock: k.down(glfw.KeyLeftShift), attack: k.pressed(glfw.KeyX), stab: k.pressed(glfw.KeyC), vault: k.pressed(glfw.KeySpace)}
	for key, way := range map[glfw.Key]vec{glfw.KeyRight: {0, 0, 1}, glfw.KeyLeft: {0, 0, -1}, glfw.KeyUp: {1, 0, 0}, glfw.KeyDown: {-1, 0, 0}} {
		if k.down(key) {
			in.stick = in.stick.Add(way)
		}
	}
	in.stick = in.stick.Mul(1 / max(1, in.stick.Len()))
	return in
}
