package main

import (
	"runtime"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl32"
	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"
	glfwsurface "github.com/rajveermalviya/go-webgpu/wgpuext/glfw"

	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/skeleton"
	"github.com/sinew/sinew/wgpu"
)

func init() { runtime.LockOSThread() } // GLFW needs the main thread.

// playInWindow keeps to one size. For a window that can be resized, see examples/game.
func playInWindow(gpu *wgpu.GPU, model *skeleton.Model) error {
	g, err := newGame(gpu, model)
	if err != nil {
		return err
	}
	defer g.close()
	if err := glfw.Init(); err != nil {
		return err
	}
	defer glfw.Terminate()
	glfw.WindowHint(glfw.ClientAPI, glfw.NoAPI)
	glfw.WindowHint(glfw.Resizable, glfw.False)
	window, err := glfw.CreateWindow(960, 540, "Arrows walk, Shift runs", nil, nil)
	if err != nil {
		return err
	}
	instance, adapter := gpu.Origin()
	surface := instance.CreateSurface(glfwsurface.GetSurfaceDescriptor(window))
	defer surface.Release()
	target := render.Target{Format: surface.GetPreferredFormat(adapter)}
	target.Width, target.Height = window.GetFramebufferSize()
	chain, err := gpu.Device().CreateSwapChain(surface, &webgpu.SwapChainDescriptor{
		Usage: webgpu.TextureUsage_RenderAttachment, Format: target.Format, PresentMode: webgpu.PresentMode_Fifo,
		Width: uint32(target.Width), Height: uint32(target.Height),
	})
	if err != nil {
		return err
	}
	defer chain.Release()
	defer gpu.Wait()

	for last := glfw.GetTime(); !window.ShouldClose() && window.GetKey(glfw.KeyEscape) != glfw.Press; glfw.PollEvents() {
		now := glfw.GetTime()
		if err := g.step(stick(window), min(now-last, 0.1)); err != nil {
			return err
		}
		last = now
		if target.View, err = chain.GetCurrentTextureView(); err != nil { // It is minimised.
			glfw.WaitEventsTimeout(0.1)
			continue
		}
		err = g.renderer.Draw(g.scene(7), target)
		chain.Present()
		target.View.Release()
		if err != nil {
			return err
		}
	}
	return nil
}

// stick returns the velocity that the keys ask for.
func stick(window *glfw.Window) (velocity mgl32.Vec3) {
	for key, way := range map[glfw.Key]mgl32.Vec3{glfw.KeyLeft: {-1, 0, 0}, glfw.KeyRight: {1, 0, 0}, glfw.KeyUp: {0, 0, -1}, glfw.KeyDown: {0, 0, 1}} {
		if window.GetKey(key) == glfw.Press {
			velocity = velocity.Add(way)
		}
	}
	speed := float32(walking)
	if window.GetKey(glfw.KeyLeftShift) == glfw.Press || window.GetKey(glfw.KeyRightShift) == glfw.Press {
		speed = running
	}
	return velocity.Mul(speed / max(velocity.Len(), 1))
}
