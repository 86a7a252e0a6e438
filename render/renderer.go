package render

import (
	"errors"
	"fmt"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew/skeleton"
	"github.com/sinew/sinew/wgpu"
)

// A Renderer draws what the service on a GPU last updated. One goroutine
// at a time uses it, and not while that service is updating. It takes the GPU's lock itself.
type Renderer struct {
	gpu     *wgpu.GPU
	device  *webgpu.Device // Nil once closed.
	queue   *webgpu.Queue
	largest int // A texture's side.

	shader     *webgpu.ShaderModule
	pipelines  map[pipelineKey]*webgpu.RenderPipeline
	viewLayout *webgpu.BindGroupLayout
	materials  materials
	camera     binding
	suns       [shadowMaps]binding
	sunTargets [shadowMaps]*webgpu.TextureView
	owned      []func() // Releases each of the above.

	size         Target // Of the next two, with no view.
	color, depth texture
	shapes       [4]*webgpu.Buffer // Each overlay's triangles and lines.
}

// A Target is a texture to draw into, such as a window's. It has one sample for each pixel, and RenderAttachment usage.
type Target struct {
	View          *webgpu.TextureView
	Format        webgpu.TextureFormat // RGBA8Unorm or BGRA8Unorm, or either's sRGB form.
	Width, Height int
}

var encodesSRGB = map[webgpu.TextureFormat]bool{
	webgpu.TextureFormat_RGBA8Unorm: false, webgpu.TextureFormat_RGBA8UnormSrgb: true,
	webgpu.TextureFormat_BGRA8Unorm: false, webgpu.TextureFormat_BGRA8UnormSrgb: true,
}

// New returns a renderer, which the caller must close before the GPU.
func New(gpu *wgpu.GPU) (*Renderer, error) {
	if gpu == nil || gpu.Device() == nil {
		return nil, errors.New("render: the GPU is nil or closed")
	}
	r := &Renderer{gpu: gpu, device: gpu.Device(), pipelines: map[pipelineKey]*webgpu.RenderPipeline{}}
	r.materials.bindings, r.materials.textures = map[*skeleton.Material]*kept[binding]{}, map[textureKey]*kept[texture]{}
	gpu.Lock()
	err := r.start()
	gpu.Unlock()
	if err != nil {
		r.Close()
		return nil, fmt.Errorf("render: %w", err)
	}
	return r, nil
}

func (r *Renderer) start() (err error) {
	r.queue, r.largest = r.device.GetQueue(), int(r.device.GetLimits().Limits.MaxTextureDimension2D)
	r.owned = append(r.owned, r.queue.Release)
	if r.shader, err = r.device.CreateShaderModule(&webgpu.ShaderModuleDescriptor{
		Label: "render", WGSLDescriptor: &webgpu.ShaderModuleWGSLDescriptor{Code: shaderSource()},
	}); err != nil {
		return err
	}
	r.owned = append(r.owned, r.shader.Release)
	if r.materials.layout, err = newTextureLayout(r.device, webgpu.TextureBindingLayout{
		SampleType: webgpu.TextureSampleType_Float, ViewDimension: webgpu.TextureViewDimension_2D,
	}, webgpu.SamplerBindingType_Filtering); err != nil {
		return err
	}
	r.owned = append(r.owned, r.materials.layout.Release)
	if r.viewLayout, err = newTextureLayout(r.device, webgpu.TextureBindingLayout{
		SampleType: webgpu.TextureSampleType_Depth, ViewDimension: webgpu.TextureViewDimension_2DArray,
	}, webgpu.SamplerBindingType_Comparison); err != nil {
		return err
	}
	r.owned = append(r.owned, r.viewLayout.Release)
	return r.startShadows()
}

func (r *Renderer) startShadows() error {
	sampler, err := r.device.CreateSampler(&webgpu.SamplerDescriptor{
		AddressModeU: webgpu.AddressMode_ClampToEdge, AddressModeV: webgpu.AddressMode_ClampToEdge,
		MagFilter: webgpu.FilterMode_Linear, MinFilter: webgpu.FilterMode_Linear, Compare: nearer, MaxAnisotrophy: 1,
	})
	if err != nil {
		return err
	}
	defer sampler.Release()
	// A pass cannot bind the map that it draws, so the sun's passes bind a blank.
	var maps, blank texture
	for t, size := range map[*texture]int{&maps: shadowSize, &blank: 1} {
		if *t, err = newTexture(r.device, size, size, webgpu.TextureDescriptor{
			Format: depthFormat, Size: webgpu.Extent3D{DepthOrArrayLayers: shadowMaps},
			Usage: webgpu.TextureUsage_RenderAttachment | webgpu.TextureUsage_TextureBinding,
		}); err != nil {
			return err
		}
		r.owned = append(r.owned, t.release)
	}
	empty := webgpu.ToBytes([]view{{}})
	if r.camera, err = newBinding(r.device, r.viewLayout, empty, maps.view, sampler); err != nil {
		return err
	}
	r.owned = append(r.owned, r.camera.release)
	for i := range shadowMaps {
		if r.suns[i], err = newBinding(r.device, r.viewLayout, empty, blank.view, sampler); err != nil {
			return err
		}
		r.owned = append(r.owned, r.suns[i].release)
		if r.sunTargets[i], err = maps.CreateView(&webgpu.TextureViewDescriptor{
			Format: depthFormat, Dimension: webgpu.TextureViewDimension_2D, MipLevelCount: 1, BaseArrayLayer: uint32(i), ArrayLayerCount: 1,
		}); err != nil {
			return err
		}
		r.owned = append(r.owned, r.sunTargets[i].Release)
	}
	return nil
}

// Close releases everything. Closing twice does nothing.
func (r *Renderer) Close() {
	r.gpu.Lock()
	defer r.gpu.Unlock()
	if r.device == nil {
		return
	}
	r.materials.sweep()
	r.materials.sweep() // The first leaves what a failed picture kept.
	r.color.release()
	r.depth.release()
	for _, buffer := range r.shapes {
		if buffer != nil {
			buffer.Release()
		}
	}
	for _, p := range r.pipelines {
		p.Release()
	}
	for _, release := range r.owned {
		release()
	}
	r.device = nil
}

// Draw submits a picture that fills a target. It does not wait for the GPU.
func (r *Renderer) Draw(scene *Scene, target Target) error {
	r.gpu.Lock()
	defer r.gpu.Unlock()
	err := r.check(scene, target.Width, target.Height)
	if _, known := encodesSRGB[target.Format]; err == nil && (!known || target.View == nil) {
		err = errors.New("a target needs a view, and a format of 8-bit RGBA or BGRA")
	}
	if err == nil {
		err = r.gpu.Submit(func(encoder *webgpu.CommandEncoder) error { return r.record(encoder, scene, target) })
	}
	if err != nil {
		return fmt.Errorf("render: %w", err)
	}
	return nil
}

func (r *Renderer) check(scene *Scene, width, height int) error {
	switch {
	case r.device == nil || r.gpu.Device() == nil:
		return errors.New("the renderer or its GPU is closed")
	case scene == nil:
		return errors.New("the scene is nil")
	case min(width, height) < 1 || max(width, height) > r.largest:
		return fmt.Errorf("a picture is from 1 to %d pixels each way, not %d by %d", r.largest, width, height)
	}
	return nil
}
