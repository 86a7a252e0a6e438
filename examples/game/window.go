package main

import (
	"image"
	"runtime"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl32"
	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"
	glfwsurface "github.com/rajveermalviya/go-webgpu/wgpuext/glfw"
)

func init() { runtime.LockOSThread() } // GLFW needs the main thread.

func playInWindow() {
	check(glfw.Init())
	defer glfw.Terminate()
	glfw.WindowHint(glfw.ClientAPI, glfw.NoAPI)
	window := must(glfw.CreateWindow(pictureSize.X, pictureSize.Y, "Greet the villagers", nil, nil))

	instance := newInstance()
	defer instance.Release()
	surface := instance.CreateSurface(glfwsurface.GetSurfaceDescriptor(window))
	defer surface.Release()
	g := newGame(instance, surface)
	defer g.close()
	s := &screen{game: g, surface: surface, format: surface.GetPreferredFormat(g.adapter)}
	defer s.dropChain()
	p := newPainter(g.gpu, s.format)
	defer p.close()

	for last := glfw.GetTime(); !window.ShouldClose() && window.GetKey(glfw.KeyEscape) != glfw.Press; {
		glfw.PollEvents()
		now := glfw.GetTime()
		g.world.update(arrows(window), min(now-last, 0.1))
		last = now
		if size := image.Pt(window.GetFramebufferSize()); size.X > 0 && size.Y > 0 {
			s.show(p, size)
		} else {
			glfw.WaitEvents() // It is minimised.
		}
	}
}

// arrows returns the direction that the keys point in, along the ground.
func arrows(window *glfw.Window) mgl32.Vec3 {
	held := func(key glfw.Key) float32 {
		if window.GetKey(key) == glfw.Press {
			return 1
		}
		return 0
	}
	return mgl32.Vec3{held(glfw.KeyRight) - held(glfw.KeyLeft), 0, held(glfw.KeyDown) - held(glfw.KeyUp)}
}

// A screen is the window's swap chain, made again whenever that stops suiting it.
type screen struct {
	game    *game
	surface *webgpu.Surface
	format  webgpu.TextureFormat
	chain   *webgpu.SwapChain
	size    image.Point
}

func (s *screen) show(p *painter, size image.Point) {
	if size != s.size {
		s.dropChain()
		s.size, s.chain = size, must(s.game.device.CreateSwapChain(s.surface, &webgpu.SwapChainDescriptor{
			Usage: webgpu.TextureUsage_RenderAttachment, Format: s.format, PresentMode: webgpu.PresentMode_Fifo,
			Width: uint32(size.X), Height: uint32(size.Y),
		}))
	}
	view, err := s.chain.GetCurrentTextureView()
	if err != nil { // The window changed just now. The next frame starts afresh.
		s.dropChain()
		return
	}
	defer view.Release()
	p.draw(view, size)
	s.chain.Present()
}

func (s *screen) dropChain() {
	if s.chain != nil {
		s.game.gpu.Wait()
		s.chain.Release()
	}
	s.chain, s.size = nil, image.Point{}
}
