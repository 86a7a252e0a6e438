package render

import (
	"errors"
	"image"
	"image/color"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/forward"
	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/wgpu"
)

type (
	// A Scene is all that a picture has beside the service's characters.
	Scene = forward.Scene
	// A Camera orbits a point.
	Camera = forward.Camera
	// An Overlay is unlit shapes in the world.
	Overlay = forward.Overlay
	// A Line has round ends, so one of no length is a dot.
	Line = forward.Line
	// A Triangle blends the colours of its corners.
	Triangle = forward.Triangle
	// A Corner is one of a triangle's.
	Corner = forward.Corner
)

// NewScene returns a scene that shows a box standing on the ground, from the front and a little to one side.
func NewScene(bounds sinew.Box, aspect float32) *Scene { return forward.NewScene(bounds, aspect) }

// Tint returns a number for [sinew.Character.SetValue] that recolours a character, as [forward.Tint] does.
func Tint(dye color.Color, shade float32) uint32 { return forward.Tint(dye, shade) }

// A Renderer draws what the service on a GPU last updated. One goroutine
// at a time uses it, and not while that service is updating. It takes the GPU's lock itself.
type Renderer struct{ forward *forward.Renderer }

// A Target is a texture to draw into, such as a window's. It has one sample for each pixel, and RenderAttachment usage.
type Target struct {
	View          *webgpu.TextureView
	Format        webgpu.TextureFormat // RGBA8Unorm or BGRA8Unorm, or either's sRGB form.
	Width, Height int
}

var formats = map[webgpu.TextureFormat]driver.Format{
	webgpu.TextureFormat_RGBA8Unorm: driver.FormatRGBA8, webgpu.TextureFormat_RGBA8UnormSrgb: driver.FormatRGBA8SRGB,
	webgpu.TextureFormat_BGRA8Unorm: driver.FormatBGRA8, webgpu.TextureFormat_BGRA8UnormSrgb: driver.FormatBGRA8SRGB,
}

// New returns a renderer, which the caller must close before the GPU.
func New(gpu *wgpu.GPU) (*Renderer, error) {
	if gpu == nil {
		return nil, errors.New("render: the GPU is nil")
	}
	r, err := forward.New(gpu.Core())
	if err != nil {
		return nil, err
	}
	return &Renderer{r}, nil
}

// Draw submits a picture that fills a target. It does not wait for the GPU.
func (r *Renderer) Draw(scene *Scene, target Target) error {
	t := driver.Target{Format: formats[target.Format], Width: target.Width, Height: target.Height}
	if target.View != nil { // A nil pointer would make an interface that is not nil.
		t.View = target.View
	}
	return r.forward.Draw(scene, t)
}

// Image draws a picture off screen, and waits for it. It needs no display.
func (r *Renderer) Image(scene *Scene, width, height int) (*image.RGBA, error) {
	return r.forward.Image(scene, width, height)
}

// Close releases everything. Closing twice does nothing.
func (r *Renderer) Close() { r.forward.Close() }
