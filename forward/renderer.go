package forward

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sinew/sinew/gpu"
	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
)

// A Renderer draws what the service on a GPU last updated. One goroutine
// at a time uses it, and not while that service is updating. It takes the GPU's lock itself.
type Renderer struct {
	gpu     *gpu.GPU
	device  driver.Graphics // Nil once closed.
	largest int             // A texture's side.

	shader     driver.Shader
	pipelines  map[pipelineKey]driver.Pipeline
	viewLayout driver.Layout
	materials  materials
	camera     binding
	suns       [shadowMaps]binding
	sunTargets [shadowMaps]driver.TextureView
	owned      []func() // Releases each of the above.

	size         driver.Target // Of the next two, with no view.
	color, depth texture
	layers       layers          // Empty until something is blended.
	shapes       [4]vertexBuffer // Each overlay's triangles and lines.

	passes []driver.RenderPass // Scratch.
	draws  []driver.Draw
}

var encodesSRGB = map[driver.Format]bool{driver.FormatRGBA8: false, driver.FormatRGBA8SRGB: true, driver.FormatBGRA8: false, driver.FormatBGRA8SRGB: true}

// New returns a renderer, which the caller must close before the GPU. The GPU's device must be a [driver.Graphics].
func New(g *gpu.GPU) (*Renderer, error) {
	if g == nil || g.Device() == nil {
		return nil, errors.New("forward: the GPU is nil or closed")
	}
	device, draws := g.Device().(driver.Graphics)
	if !draws {
		return nil, fmt.Errorf("forward: the driver only computes: %T is not a driver.Graphics", g.Device())
	}
	r := &Renderer{gpu: g, device: device, pipelines: map[pipelineKey]driver.Pipeline{}}
	r.materials.bindings, r.materials.textures = map[*skeleton.Material]*kept[look]{}, map[textureKey]*kept[texture]{}
	g.Lock()
	err := r.start()
	g.Unlock()
	if err != nil {
		r.Close()
		return nil, fmt.Errorf("forward: %w", err)
	}
	return r, nil
}

func (r *Renderer) start() (err error) {
	r.largest = r.device.Limits().TextureSize
	if r.shader, err = r.device.NewShader("forward", shaderSource()); err != nil {
		return err
	}
	r.owned = append(r.owned, r.shader.Release)
	sampled := []driver.BindingType{driver.BindingTexture, driver.BindingSampler}
	for layout, types := range map[*driver.Layout][]driver.BindingType{
		&r.viewLayout:             {driver.BindingDepthTextureArray, driver.BindingComparisonSampler},
		&r.materials.plainLayout:  sampled,
		&r.materials.mappedLayout: slices.Repeat(sampled, 1+mapCount),
		&r.layers.layout:          {driver.BindingDepthTextureArray, driver.BindingDepthTextureArray},
	} {
		if *layout, err = newLayout(r.device, types...); err != nil {
			return err
		}
		r.owned = append(r.owned, (*layout).Release)
	}
	return r.startShadows()
}

func (r *Renderer) startShadows() error {
	sampler, err := r.device.NewSampler(driver.SamplerSpec{WrapU: driver.WrapClamp, WrapV: driver.WrapClamp, Compare: nearer})
	if err != nil {
		return err
	}
	defer sampler.Release()
	// A pass cannot bind the map that it draws, so the sun's passes bind a blank.
	var maps, blank texture
	for t, size := range map[*texture]int{&maps: shadowSize, &blank: 1} {
		if *t, err = newTexture(r.device, driver.TextureSpec{
			Width: size, Height: size, Layers: shadowMaps, Format: driver.FormatDepth32, Usage: driver.TextureAttachment | driver.TextureSampled,
		}); err != nil {
			return err
		}
		r.owned = append(r.owned, t.release)
	}
	empty := frame.Cast[byte]([]view{{}})
	if r.camera, err = newBinding(r.device, r.viewLayout, empty, driver.Binding{View: maps.view}, driver.Binding{Sampler: sampler}); err != nil {
		return err
	}
	r.owned = append(r.owned, r.camera.release)
	for i := range shadowMaps {
		if r.suns[i], err = newBinding(r.device, r.viewLayout, empty, driver.Binding{View: blank.view}, driver.Binding{Sampler: sampler}); err != nil {
			return err
		}
		r.owned = append(r.owned, r.suns[i].release)
		if r.sunTargets[i], err = r.device.NewTextureView(maps.Texture, i); err != nil {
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
	r.layers.release()
	for i := range r.shapes {
		r.shapes[i].release()
	}
	for _, p := range r.pipelines {
		p.Release()
	}
	for _, release := range r.owned {
		release()
	}
	r.device = nil
}

// Draw submits a picture that fills a target of 8-bit RGBA or BGRA, sRGB or not. It does not wait for the GPU.
func (r *Renderer) Draw(scene *Scene, target driver.Target) error {
	r.gpu.Lock()
	defer r.gpu.Unlock()
	err := r.check(scene, target.Width, target.Height)
	if _, known := encodesSRGB[target.Format]; err == nil && (!known || target.View == nil) {
		err = errors.New("a target needs a view, and a format of 8-bit RGBA or BGRA")
	}
	if err == nil {
		err = r.draw(scene, target)
	}
	if err != nil {
		return fmt.Errorf("forward: %w", err)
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
