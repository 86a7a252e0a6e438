package forward

import (
	"cmp"
	"slices"

	"github.com/sinew/sinew/gpu"
	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
)

// draw submits the shadow maps, the layers and then the picture.
func (r *Renderer) draw(scene *Scene, target driver.Target) error {
	if err := r.fit(target); err != nil {
		return err
	}
	blends := false
	for _, batch := range r.gpu.Batches() { // Every view has the same primitives.
		material := materialOf(batch.Primitive)
		if err := r.keepMaterial(material); err != nil {
			return err
		}
		blends = blends || material.Alpha == skeleton.AlphaBlend
	}
	r.materials.sweep()

	v := newView(scene, target)
	r.passes, r.draws = r.passes[:0], r.draws[:0]
	err := cmp.Or(r.device.Write(r.camera.uniform, 0, frame.Cast[byte]([]view{v})), r.drawShadows(v))
	if err == nil && blends {
		err = r.peel(v, target)
	}
	if err != nil {
		return err
	}

	p := r.begin(r.camera, v, r.depth.view, target)
	p.characters(plainStyle, mappedStyle, isNotBlended)
	if !scene.Transparent {
		p.add(backdropStyle, driver.Draw{VertexCount: 3, InstanceCount: 1})
	}
	for i := layerCount - 1; i >= 0 && blends; i-- {
		p.layer = r.layers.draws[i].group
		p.characters(plainLayerStyle, mappedLayerStyle, isBlended)
	}
	if scene.SunkenTint.A > 0 {
		p.characters(sunkenStyle, sunkenStyle, func(skeleton.AlphaMode) bool { return true })
	}
	p.overlay(&scene.Overlay, nearer, r.shapes[:2])
	p.overlay(&scene.OnTop, always, r.shapes[2:])
	if err := p.end(); err != nil {
		return err
	}
	return r.device.Render(r.passes)
}

func isOpaque(mode skeleton.AlphaMode) bool     { return mode == skeleton.AlphaOpaque }
func isNotOpaque(mode skeleton.AlphaMode) bool  { return mode != skeleton.AlphaOpaque }
func isBlended(mode skeleton.AlphaMode) bool    { return mode == skeleton.AlphaBlend }
func isNotBlended(mode skeleton.AlphaMode) bool { return mode != skeleton.AlphaBlend }

func (r *Renderer) drawShadows(v view) error {
	for i, sun := range r.suns {
		if v.Radii[i] == 0 {
			continue
		}
		v.Clip = v.Shadows[i]
		p := r.begin(sun, v, r.sunTargets[i], driver.Target{})
		p.err = r.device.Write(sun.uniform, 0, frame.Cast[byte]([]view{v}))
		p.characters(solidShadowStyle, solidShadowStyle, isOpaque)
		p.characters(cutShadowStyle, cutShadowStyle, isNotOpaque)
		if err := p.end(); err != nil {
			return err
		}
	}
	return nil
}

// peel finds the depths of the layers.
func (r *Renderer) peel(v view, target driver.Target) error {
	err := r.layers.fit(r.device, target.Width, target.Height)
	for i := 0; i < layerCount && err == nil; i++ {
		p := r.begin(r.camera, v, r.layers.targets[i], driver.Target{})
		p.layer = r.layers.peels[i].group
		p.characters(peelStyle, peelStyle, isBlended)
		err = p.end()
	}
	return err
}

// fit makes the multisampled attachments suit a target.
func (r *Renderer) fit(target driver.Target) (err error) {
	if target.View = nil; target == r.size {
		return nil
	}
	r.size = driver.Target{}
	r.color.release()
	r.depth.release()
	s := driver.TextureSpec{Width: target.Width, Height: target.Height, Samples: samples, Format: target.Format, Usage: driver.TextureAttachment}
	if r.color, err = newTexture(r.device, s); err != nil {
		return err
	}
	s.Format = driver.FormatDepth32
	if r.depth, err = newTexture(r.device, s); err != nil {
		return err
	}
	r.size = target
	return nil
}

// A pass gathers a render pass, and takes nothing more after its first error.
type pass struct {
	driver.RenderPass
	r           *Renderer
	view, layer driver.BindGroup
	batches     []gpu.Batch
	format      driver.Format
	first       int // Of the renderer's draws.
	err         error
}

// begin starts a pass, which draws only depth if the target is empty.
func (r *Renderer) begin(b binding, v view, depth driver.TextureView, target driver.Target) pass {
	p := pass{r: r, view: b.group, format: target.Format, first: len(r.draws)}
	p.Depth, p.batches = depth, r.gpu.ViewBatches(max(0, slices.Index(r.gpu.ViewProjections(), v.Clip)))
	if target.View != nil {
		p.Color, p.Resolve = r.color.view, target.View
	}
	return p
}

func (p *pass) end() error {
	p.Draws = p.r.draws[p.first:]
	p.r.passes = append(p.r.passes, p.RenderPass)
	return p.err
}

// add gives a draw its pipeline and the view.
func (p *pass) add(s style, draw driver.Draw) {
	if p.err == nil {
		draw.Pipeline, p.err = p.r.pipeline(pipelineKey{s, p.format})
		draw.BindGroups[viewGroup] = p.view
		p.r.draws = append(p.r.draws, draw)
	}
}

// characters draws the batches that have some alpha modes, in one style for plain materials and another for the rest.
func (p *pass) characters(plain, mapped style, wanted func(skeleton.AlphaMode) bool) {
	for _, b := range p.batches {
		material := materialOf(b.Primitive)
		if !wanted(material.Alpha) {
			continue
		}
		l := &p.r.materials.bindings[material].value
		s, groups := plain, [4]driver.BindGroup{materialGroup: l.plain.group, batchGroup: b.BindGroup}
		if mapped.mapped && l.mapped.group != nil {
			s, groups[materialGroup] = mapped, l.mapped.group
		}
		if s.layered {
			groups[layerGroup] = p.layer
		}
		p.add(s, driver.Draw{
			BindGroups: groups,
			Vertices:   b.Draws, VerticesOffset: b.Instances, VerticesSize: b.InstancesSize,
			Indices: b.Indices, Indirect: b.Draws, IndirectOffset: b.Arguments,
		})
	}
}

func (p *pass) overlay(o *Overlay, depth driver.Comparison, buffers []vertexBuffer) {
	triangles, lines := triangleStyle, lineStyle
	triangles.depth, lines.depth = depth, depth
	p.shapes(triangles, &buffers[0], frame.Cast[byte](o.Triangles), 3*len(o.Triangles), 1)
	p.shapes(lines, &buffers[1], frame.Cast[byte](o.Lines), 4, len(o.Lines))
}

func (p *pass) shapes(s style, b *vertexBuffer, data []byte, count, instances int) {
	if len(data) > 0 && p.err == nil {
		p.err = b.fill(p.r.device, data)
		p.add(s, driver.Draw{Vertices: b.Buffer, VerticesSize: len(data), VertexCount: count, InstanceCount: instances})
	}
}

// A vertexBuffer grows as it must.
type vertexBuffer struct {
	driver.Buffer
	size int
}

func (b *vertexBuffer) fill(device driver.Device, data []byte) error {
	if len(data) > b.size {
		b.release()
		size := len(data) + len(data)/8*4
		created, err := device.NewBuffer("overlay", size, driver.BufferVertex|driver.BufferCopyDestination)
		if err != nil {
			return err
		}
		*b = vertexBuffer{created, size}
	}
	return device.Write(b.Buffer, 0, data)
}

func (b *vertexBuffer) release() {
	if b.Buffer != nil {
		b.Release()
	}
	*b = vertexBuffer{}
}
