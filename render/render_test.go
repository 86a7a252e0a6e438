package render_test

import (
	"image/color"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/render"
)

// Package forward tests the pictures.
func TestDrawsIntoTheBindingsTextures(t *testing.T) {
	gpu := testpath.GPU(t)
	renderer := must(render.New(gpu))
	defer renderer.Close()
	scene := &render.Scene{}
	scene.OnTop.AddLine(mgl32.Vec3{}, mgl32.Vec3{}, color.NRGBA{255, 0, 0, 255}, 20)
	for format, want := range map[webgpu.TextureFormat][4]byte{
		webgpu.TextureFormat_RGBA8Unorm: {255, 0, 0, 255}, webgpu.TextureFormat_RGBA8UnormSrgb: {255, 0, 0, 255},
		webgpu.TextureFormat_BGRA8Unorm: {0, 0, 255, 255}, webgpu.TextureFormat_BGRA8UnormSrgb: {0, 0, 255, 255},
	} {
		texture := must(gpu.Device().CreateTexture(&webgpu.TextureDescriptor{
			Size: webgpu.Extent3D{Width: 1, Height: 1, DepthOrArrayLayers: 1}, Format: format, Dimension: webgpu.TextureDimension_2D,
			MipLevelCount: 1, SampleCount: 1, Usage: webgpu.TextureUsage_RenderAttachment | webgpu.TextureUsage_CopySrc,
		}))
		var got [4]byte
		err := renderer.Draw(scene, render.Target{View: must(texture.CreateView(nil)), Format: format, Width: 1, Height: 1})
		if err == nil {
			err = gpu.Core().Device().(driver.Graphics).ReadTexture(texture, 1, 1, got[:])
		}
		if err != nil || got != want {
			t.Errorf("in %v a red dot is %v, with the error %v", format, got, err)
		}
		if renderer.Draw(scene, render.Target{Format: format, Width: 1, Height: 1}) == nil {
			t.Error("a target with no view was accepted")
		}
	}
}
