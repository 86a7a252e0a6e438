//go:build js

package browser

import (
	"syscall/js"

	"github.com/sinew/sinew/gpu/driver"
)

var _ driver.Graphics = (*Device)(nil)

// NewTexture implements [driver.Graphics].
func (d *Device) NewTexture(s driver.TextureSpec) (driver.Texture, error) {
	return d.create(func() js.Value {
		return d.device.Call("createTexture", object{
			"size": array{s.Width, s.Height, s.Layers}, "mipLevelCount": s.Levels, "sampleCount": s.Samples,
			"format": string(s.Format), "usage": uint32(s.Usage),
		})
	}, "out-of-memory")
}

// NewTextureView implements [driver.Graphics].
func (d *Device) NewTextureView(texture driver.Texture, layer int) (driver.TextureView, error) {
	var descriptor object
	if layer != driver.WholeTexture {
		descriptor = object{"dimension": "2d", "mipLevelCount": 1, "baseArrayLayer": layer, "arrayLayerCount": 1}
	}
	return d.create(func() js.Value { return value(texture).Call("createView", descriptor) })
}

// WriteTexture implements [driver.Graphics].
func (d *Device) WriteTexture(to driver.Texture, level, width, height int, texels []byte) error {
	return d.do(func() {
		d.queue.Call("writeTexture", object{"texture": value(to), "mipLevel": level},
			d.stage(texels).Call("subarray", 0, len(texels)), object{"bytesPerRow": 4 * width}, array{width, height})
	})
}

// ReadTexture implements [driver.Graphics].
func (d *Device) ReadTexture(from driver.Texture, width, height int, texels []byte) error {
	const alignment = 256
	stride := (4*width + alignment - 1) &^ (alignment - 1)
	padded := make([]byte, stride*height)
	err := d.readBack(padded, func(encoder, staging js.Value) {
		encoder.Call("copyTextureToBuffer", object{"texture": value(from)}, object{"buffer": staging, "bytesPerRow": stride}, array{width, height})
	})
	for y := range height {
		copy(texels[4*width*y:][:4*width], padded[stride*y:])
	}
	return err
}

// NewSampler implements [driver.Graphics].
func (d *Device) NewSampler(s driver.SamplerSpec) (driver.Sampler, error) {
	descriptor := object{
		"addressModeU": string(s.WrapU), "addressModeV": string(s.WrapV), "magFilter": "linear", "minFilter": "linear", "mipmapFilter": "linear",
	}
	if s.Nearest {
		descriptor["magFilter"] = "nearest"
	}
	if s.Compare != "" {
		descriptor["compare"] = string(s.Compare)
	}
	return d.create(func() js.Value { return d.device.Call("createSampler", descriptor) })
}

// NewShader implements [driver.Graphics].
func (d *Device) NewShader(label, source string) (driver.Shader, error) {
	return d.create(func() js.Value { return d.module(label, source) })
}

func vertexLayouts(l driver.VertexLayout) array {
	if len(l.Attributes) == 0 {
		return nil
	}
	var attributes array
	for _, a := range l.Attributes {
		attributes = append(attributes, object{"shaderLocation": a.Location, "format": string(a.Format), "offset": a.Offset})
	}
	layout := object{"arrayStride": l.Stride, "attributes": attributes}
	if l.PerInstance {
		layout["stepMode"] = "instance"
	}
	return array{layout}
}

func colorTargets(s driver.PipelineSpec) array {
	if s.Format == "" {
		return nil
	}
	target := object{"format": string(s.Format)}
	if s.Blend {
		target["blend"] = object{
			"color": object{"srcFactor": "src-alpha", "dstFactor": "one-minus-src-alpha"},
			"alpha": object{"srcFactor": "one", "dstFactor": "one-minus-src-alpha"},
		}
	}
	return array{target}
}

// NewPipeline implements [driver.Graphics].
func (d *Device) NewPipeline(s driver.PipelineSpec) (driver.Pipeline, error) {
	descriptor := object{
		"label":        s.Vertex,
		"vertex":       object{"module": value(s.Shader), "entryPoint": s.Vertex, "buffers": vertexLayouts(s.Input)},
		"depthStencil": object{"format": string(driver.FormatDepth32), "depthWriteEnabled": s.WriteDepth, "depthCompare": string(s.DepthTest)},
		"multisample":  object{"count": s.Samples},
	}
	if s.Strip {
		descriptor["primitive"] = object{"topology": "triangle-strip"}
	}
	if s.Fragment != "" {
		descriptor["fragment"] = object{"module": value(s.Shader), "entryPoint": s.Fragment, "targets": colorTargets(s)}
	}
	return d.create(func() js.Value {
		descriptor["layout"] = d.pipelineLayout(s.Layouts...)
		return d.device.Call("createRenderPipeline", descriptor)
	}, "internal")
}

// Render implements [driver.Graphics].
func (d *Device) Render(passes []driver.RenderPass) error {
	return d.submit(func(encoder js.Value) {
		for _, p := range passes {
			var colors array
			if p.Color != nil {
				colors = array{object{"view": value(p.Color), "resolveTarget": value(p.Resolve), "loadOp": "clear", "storeOp": "discard"}}
			}
			pass := encoder.Call("beginRenderPass", object{
				"colorAttachments":       colors,
				"depthStencilAttachment": object{"view": value(p.Depth), "depthLoadOp": "clear", "depthClearValue": 0, "depthStoreOp": "store"},
			})
			recordDraws(pass, p.Draws)
			pass.Call("end")
		}
	})
}

// recordDraws sets only the state that changes, since each call into JavaScript is dear.
func recordDraws(pass js.Value, draws []driver.Draw) {
	var last driver.Draw
	for _, draw := range draws {
		if draw.Pipeline != last.Pipeline {
			pass.Call("setPipeline", value(draw.Pipeline))
		}
		for i, group := range draw.BindGroups {
			if group != nil && group != last.BindGroups[i] {
				pass.Call("setBindGroup", i, value(group))
			}
		}
		if draw.Vertices != nil {
			pass.Call("setVertexBuffer", 0, value(draw.Vertices), draw.VerticesOffset, draw.VerticesSize)
		}
		if draw.Indices != nil && draw.Indices != last.Indices {
			pass.Call("setIndexBuffer", value(draw.Indices), "uint32")
		}
		if draw.Indices != nil {
			pass.Call("drawIndexedIndirect", value(draw.Indirect), draw.IndirectOffset)
		} else {
			pass.Call("draw", draw.VertexCount, draw.InstanceCount)
		}
		last = draw
	}
}
