package render

import (
	"errors"
	"slices"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew/skeleton"
	"github.com/sinew/sinew/wgpu"
)

// record records the shadow maps and then the picture.
func (r *Renderer) record(encoder *webgpu.CommandEncoder, scene *Scene, target Target) error {
	if err := r.fit(target); err != nil {
		return err
	}
	for _, batch := range r.gpu.Batches() { // Every view has the same primitives.
		if err := r.keepMaterial(materialOf(batch.Primitive)); err != nil {
			return err
		}
	}
	r.materials.sweep()

	v := newView(scene, target)
	for i, sun := range r.suns {
		if v.Radii[i] == 0 {
			continue
		}
		fromSun := v
		fromSun.Clip = v.Shadows[i]
		p := r.begin(encoder, sun, fromSun, r.sunTargets[i], Target{})
		p.characters(solidShadowStyle, skeleton.AlphaOpaque)
		p.characters(cutShadowStyle, skeleton.AlphaMask)
		p.characters(cutShadowStyle, skeleton.AlphaBlend)
		if err := p.end(); err != nil {
			return err
		}
	}

	p := r.begin(encoder, r.camera, v, r.depth.view, target)
	p.characters(opaqueStyle, skeleton.AlphaOpaque)
	p.characters(opaqueStyle, skeleton.AlphaMask)
	if p.use(backdropStyle) {
		p.Draw(3, 1, 0, 0)
	}
	p.characters(blendedStyle, skeleton.AlphaBlend)
	p.overlay(&scene.Overlay, nearer, r.shapes[:2])
	p.overlay(&scene.OnTop, always, r.shapes[2:])
	return p.end()
}

// fit makes the multisampled attachments suit a target.
func (r *Renderer) fit(target Target) (err error) {
	if target.View = nil; target == r.size {
		return nil
	}
	r.size = Target{}
	r.color.release()
	r.depth.release()
	d := webgpu.TextureDescriptor{Format: target.Format, SampleCount: samples, Usage: webgpu.TextureUsage_RenderAttachment}
	if r.color, err = newTexture(r.device, target.Width, target.Height, d); err != nil {
		return err
	}
	d.Format = depthFormat
	if r.depth, err = newTexture(r.device, target.Width, target.Height, d); err != nil {
		return err
	}
	r.size = target
	return nil
}

// A pass is a render pass that draws nothing more after its first error.
type pass struct {
	*webgpu.RenderPassEncoder
	r       *Renderer
	batches []wgpu.Batch
	format  webgpu.TextureFormat
	err     error
}

// begin starts a pass, which draws only depth if the target is empty.
func (r *Renderer) begin(encoder *webgpu.CommandEncoder, b binding, v view, depth *webgpu.TextureView, target Target) pass {
	d := webgpu.RenderPassDescriptor{DepthStencilAttachment: &webgpu.RenderPassDepthStencilAttachment{
		View: depth, DepthLoadOp: webgpu.LoadOp_Clear, DepthStoreOp: webgpu.StoreOp_Store,
		StencilLoadOp: webgpu.LoadOp_Clear, StencilStoreOp: webgpu.StoreOp_Discard, // There is no stencil, but the binding aborts without these.
	}}
	if target.View != nil {
		d.ColorAttachments = []webgpu.RenderPassColorAttachment{{
			View: r.color.view, ResolveTarget: target.View, LoadOp: webgpu.LoadOp_Clear, StoreOp: webgpu.StoreOp_Discard,
		}}
	}
	batches := r.gpu.ViewBatches(max(0, slices.Index(r.gpu.Views(), v.Clip)))
	p := pass{encoder.BeginRenderPass(&d), r, batches, target.Format, r.queue.WriteBuffer(b.uniform, 0, webgpu.ToBytes([]view{v}))}
	p.SetBindGroup(viewGroup, b.group, nil)
	return p
}

func (p *pass) end() error {
	defer p.Release()
	return errors.Join(p.err, p.End())
}

// use sets a pipeline, and reports whether to go on and draw.
func (p *pass) use(s style) bool {
	if p.err != nil {
		return false
	}
	var pipeline *webgpu.RenderPipeline
	if pipeline, p.err = p.r.pipeline(pipelineKey{s, p.format}); p.err == nil {
		p.SetPipeline(pipeline)
	}
	return p.err == nil
}

// characters draws the batches that have one alpha mode.
func (p *pass) characters(s style, mode skeleton.AlphaMode) {
	ready := false
	for _, batch := range p.batches {
		material := materialOf(batch.Primitive)
		if material.Alpha != mode {
			continue
		}
		if ready = ready || p.use(s); ready {
			p.SetBindGroup(materialGroup, p.r.materials.bindings[material].value.group, nil)
			batch.Draw(p.RenderPassEncoder, batchGroup)
		}
	}
}

func (p *pass) overlay(o *Overlay, depth webgpu.CompareFunction, buffers []*webgpu.Buffer) {
	triangles, lines := triangleStyle, lineStyle
	triangles.depth, lines.depth = depth, depth
	if len(o.Triangles) > 0 && p.use(triangles) && p.feed(&buffers[0], webgpu.ToBytes(o.Triangles)) {
		p.Draw(3*uint32(len(o.Triangles)), 1, 0, 0)
	}
	if len(o.Lines) > 0 && p.use(lines) && p.feed(&buffers[1], webgpu.ToBytes(o.Lines)) {
		p.Draw(4, uint32(len(o.Lines)), 0, 0)
	}
}

// feed uploads vertices to a buffer that grows as it must, and binds it.
func (p *pass) feed(buffer **webgpu.Buffer, data []byte) bool {
	size := uint64(len(data))
	if *buffer != nil && (*buffer).GetSize() < size {
		(*buffer).Release()
		*buffer = nil
	}
	if *buffer == nil {
		*buffer, p.err = p.r.device.CreateBuffer(&webgpu.BufferDescriptor{Label: "overlay", Size: size + size/8*4, Usage: webgpu.BufferUsage_Vertex | webgpu.BufferUsage_CopyDst})
	}
	if p.err == nil {
		p.err = p.r.queue.WriteBuffer(*buffer, 0, data)
		p.SetVertexBuffer(0, *buffer, 0, size)
	}
	return p.err == nil
}
