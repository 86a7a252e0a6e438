package window

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/go-gl/glfw/v3.3/glfw"
	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"
	glfwsurface "github.com/rajveermalviya/go-webgpu/wgpuext/glfw"

	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/wgpu"
)

// A surface is the window's pictures, made again whenever they stop suiting it.
type surface struct {
	gpu     *wgpu.GPU
	window  *glfw.Window
	inner   *webgpu.Surface
	chain   *webgpu.SwapChain
	format  webgpu.TextureFormat
	size    image.Point // The chain's.
	largest int
	lost    int // How many frames in a row got no picture.
}

func newSurface(gpu *wgpu.GPU, window *glfw.Window) (*surface, error) {
	gpu.Lock()
	defer gpu.Unlock()
	instance, adapter := gpu.Origin()
	s := &surface{gpu: gpu, window: window, inner: instance.CreateSurface(glfwsurface.GetSurfaceDescriptor(window)), largest: int(gpu.Device().GetLimits().Limits.MaxTextureDimension2D)}
	formats := s.inner.GetCapabilities(adapter).Formats
	// The panels' colours are sRGB already, so the surface must not encode them.
	for _, s.format = range []webgpu.TextureFormat{webgpu.TextureFormat_BGRA8Unorm, webgpu.TextureFormat_RGBA8Unorm} {
		if slices.Contains(formats, s.format) {
			return s, nil
		}
	}
	s.inner.Release()
	return nil, fmt.Errorf("%v cannot draw to this display: choose another with --adapter, or write a picture with --screenshot", gpu.Adapter())
}

// room returns the window's size, or as much of it as a texture can have, and whether any of it shows.
func (s *surface) room() (size image.Point, shown bool) {
	width, height := s.window.GetFramebufferSize()
	return image.Pt(min(width, s.largest), min(height, s.largest)), width > 0 && height > 0 && s.window.GetAttrib(glfw.Iconified) == glfw.False
}

func (s *surface) dropChain() {
	if s.chain != nil {
		s.chain.Release()
	}
	s.chain, s.size = nil, image.Point{}
}

func (s *surface) close() {
	s.gpu.Wait()
	s.gpu.Lock()
	defer s.gpu.Unlock()
	s.dropChain()
	s.inner.Release()
}

// present draws a picture and shows it. If the window changed meanwhile it skips the frame, and the next tries afresh.
func (s *surface) present(size image.Point, draw func(render.Target) error) error {
	// The library gives up on a busy device after some seconds, which one frame of a software adapter can take.
	if s.gpu.Adapter().Software || size != s.size {
		s.gpu.Wait()
	}
	view, err := s.acquire(size)
	if err != nil {
		if s.lost++; s.lost > 200 {
			return fmt.Errorf("the window's surface is lost: %w", err)
		}
		return nil
	}
	s.lost = 0
	err = draw(render.Target{View: view, Format: s.format, Width: size.X, Height: size.Y})
	s.gpu.Lock()
	defer s.gpu.Unlock()
	s.chain.Present()
	view.Release()
	return err
}

func (s *surface) acquire(size image.Point) (view *webgpu.TextureView, err error) {
	s.gpu.Lock()
	defer s.gpu.Unlock()
	if size != s.size {
		s.dropChain()
		// A chain for a window that has gone, or has no size, aborts the program. So ask again at the last moment.
		if _, shown := s.room(); !shown {
			return nil, errors.New("the window is hidden")
		}
		if s.chain, err = s.gpu.Device().CreateSwapChain(s.inner, &webgpu.SwapChainDescriptor{
			Usage: webgpu.TextureUsage_RenderAttachment, Format: s.format, Width: uint32(size.X), Height: uint32(size.Y), PresentMode: webgpu.PresentMode_Fifo,
		}); err != nil {
			return nil, err
		}
		s.size = size
	}
	if view, err = s.chain.GetCurrentTextureView(); err != nil {
		s.dropChain()
	}
	return view, err
}
