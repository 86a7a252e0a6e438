package wgpu

import (
	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew/gpu/driver"
)

var _ driver.Graphics = (*native)(nil)

var (
	formats = map[driver.Format]webgpu.TextureFormat{
		driver.FormatRGBA8: webgpu.TextureFormat_RGBA8Unorm, driver.FormatRGBA8SRGB: webgpu.TextureFormat_RGBA8UnormSrgb,
		driver.FormatBGRA8: webgpu.TextureFormat_BGRA8Unorm, driver.FormatBGRA8SRGB: webgpu.TextureFormat_BGRA8UnormSrgb,
		driver.FormatDepth32: webgpu.TextureFormat_Depth32Float,
	}
	wraps = map[driver.Wrap]webgpu.AddressMode{
		driver.WrapRepeat: webgpu.AddressMode_Repeat, driver.WrapClamp: webgpu.AddressMode_ClampToEdge, driver.WrapMirror: webgpu.AddressMode_MirrorRepeat,
	}
	comparisons = map[driver.Comparison]webgpu.CompareFunction{
		driver.CompareGreaterEqual: webgpu.CompareFunction_GreaterEqual, driver.CompareAlways: webgpu.CompareFunction_Always,
	}
	vertexFormats = map[driver.VertexFormat]webgpu.VertexFormat{
		driver.VertexFloat32: webgpu.VertexFormat_Float32, driver.VertexFloat32x3: webgpu.VertexFormat_Float32x3,
		driver.VertexUint32x2: webgpu.VertexFormat_Uint32x2, driver.VertexUnorm8x4: webgpu.VertexFormat_Unorm8x4,
	}
)

func extent(width, height, layers int) *webgpu.Extent3D {
	return &webgpu.Extent3D{Width: uint32(width), Height: uint32(height), DepthOrArrayLayers: uint32(layers)}
}

func (n *native) NewTexture(s driver.TextureSpec) (driver.Texture, error) {
	return resource(n.device.CreateTexture(&webgpu.TextureDescriptor{
		Dimension: webgpu.TextureDimension_2D, Size: *extent(s.Width, s.Height, s.Layers),
		MipLevelCount: uint32(s.Levels), SampleCount: uint32(s.Samples), Format: formats[s.Format], Usage: webgpu.TextureUsage(s.Usage),
	}))
}

func (n *native) NewTextureView(texture driver.Texture, layer int) (driver.TextureView, error) {
	t := texture.(*webgpu.Texture)
	if layer == driver.WholeTexture {
		return resource(t.CreateView(nil))
	}
	return resource(t.CreateView(&webgpu.TextureViewDescriptor{
		Dimension: webgpu.TextureViewDimension_2D, MipLevelCount: 1, BaseArrayLayer: uint32(layer), ArrayLayerCount: 1,
	}))
}

func (n *native) WriteTexture(to driver.Texture, level, width, height int, texels []byte) error {
	return n.queue.WriteTexture(&webgpu.ImageCopyTexture{Texture: to.(*webgpu.Texture), MipLevel: uint32(level)}, texels,
		&webgpu.TextureDataLayout{BytesPerRow: uint32(4 * width), RowsPerImage: uint32(height)}, extent(width, height, 1))
}

func (n *native) ReadTexture(from driver.Texture, width, height int, texels []byte) error {
	stride := (4*width + webgpu.CopyBytesPerRowAlignment - 1) &^ (webgpu.CopyBytesPerRowAlignment - 1)
	return n.readBack(stride*height, func(encoder *webgpu.CommandEncoder, staging *webgpu.Buffer) error {
		layout := webgpu.TextureDataLayout{BytesPerRow: uint32(stride), RowsPerImage: uint32(height)}
		return encoder.CopyTextureToBuffer(from.(*webgpu.Texture).AsImageCopy(), &webgpu.ImageCopyBuffer{Buffer: staging, Layout: layout}, extent(width, height, 1))
	}, func(mapped []byte) {
		for y := range height {
			copy(texels[4*width*y:][:4*width], mapped[stride*y:])
		}
	})
}

func (n *native) NewSampler(s driver.SamplerSpec) (driver.Sampler, error) {
	d := webgpu.SamplerDescriptor{
		AddressModeU: wraps[s.WrapU], AddressModeV: wraps[s.WrapV], Compare: comparisons[s.Compare],
		MagFilter: webgpu.FilterMode_Linear, MinFilter: webgpu.FilterMode_Linear, MipmapFilter: webgpu.MipmapFilterMode_Linear,
		LodMaxClamp: 32, MaxAnisotrophy: 1,
	}
	if s.Nearest {
		d.MagFilter = webgpu.FilterMode_Nearest
	}
	return resource(n.device.CreateSampler(&d))
}

func vertexLayout(l driver.VertexLayout) webgpu.VertexBufferLayout {
	layout := webgpu.VertexBufferLayout{ArrayStride: uint64(l.Stride), StepMode: webgpu.VertexStepMode_Vertex}
	if l.PerInstance {
		layout.StepMode = webgpu.VertexStepMode_Instance
	}
	for _, a := range l.Attributes {
		layout.Attributes = append(layout.Attributes, webgpu.VertexAttribute{Format: vertexFormats[a.Format], Offset: uint64(a.Offset), ShaderLocation: uint32(a.Location)})
	}
	return layout
}

func (n *native) NewPipeline(s driver.PipelineSpec) (driver.Pipeline, error) {
	layout, err := n.pipelineLayout(s.Layouts...)
	if err != nil {
		return nil, err
	}
	defer layout.Release()

	module, noStencil := s.Shader.(*webgpu.ShaderModule), webgpu.StencilFaceState{Compare: webgpu.CompareFunction_Always}
	d := webgpu.RenderPipelineDescriptor{
		Label: s.Vertex, Layout: layout,
		Vertex:    webgpu.VertexState{Module: module, EntryPoint: s.Vertex},
		Primitive: webgpu.PrimitiveState{Topology: webgpu.PrimitiveTopology_TriangleList, FrontFace: webgpu.FrontFace_CCW, CullMode: webgpu.CullMode_None},
		DepthStencil: &webgpu.DepthStencilState{
			Format: formats[driver.FormatDepth32], DepthWriteEnabled: s.WriteDepth, DepthCompare: comparisons[s.DepthTest], StencilFront: noStencil, StencilBack: noStencil,
		},
		Multisample: webgpu.MultisampleState{Count: uint32(s.Samples), Mask: ^uint32(0)},
	}
	if len(s.Input.Attributes) > 0 {
		d.Vertex.Buffers = []webgpu.VertexBufferLayout{vertexLayout(s.Input)}
	}
	if s.Strip {
		d.Primitive.Topology = webgpu.PrimitiveTopology_TriangleStrip
	}
	if s.Fragment != "" {
		d.Fragment = &webgpu.FragmentState{Module: module, EntryPoint: s.Fragment}
	}
	if s.Format != "" {
		d.Fragment.Targets = []webgpu.ColorTargetState{{Format: formats[s.Format], WriteMask: webgpu.ColorWriteMask_All}}
		if s.Blend {
			d.Fragment.Targets[0].Blend = &webgpu.BlendState_AlphaBlending
		}
	}
	return resource(n.device.CreateRenderPipeline(&d))
}

func (n *native) Render(passes []driver.RenderPass) error {
	return n.submit(func(encoder *webgpu.CommandEncoder) error {
		for _, p := range passes {
			if err := recordRender(encoder, p); err != nil {
				return err
			}
		}
		return nil
	})
}

func recordRender(encoder *webgpu.CommandEncoder, p driver.RenderPass) error {
	d := webgpu.RenderPassDescriptor{DepthStencilAttachment: &webgpu.RenderPassDepthStencilAttachment{
		View: p.Depth.(*webgpu.TextureView), DepthLoadOp: webgpu.LoadOp_Clear, DepthStoreOp: webgpu.StoreOp_Store,
		StencilLoadOp: webgpu.LoadOp_Clear, StencilStoreOp: webgpu.StoreOp_Discard, // There is no stencil, but the binding aborts without these.
	}}
	if p.Color != nil {
		d.ColorAttachments = []webgpu.RenderPassColorAttachment{{
			View: p.Color.(*webgpu.TextureView), ResolveTarget: p.Resolve.(*webgpu.TextureView), LoadOp: webgpu.LoadOp_Clear, StoreOp: webgpu.StoreOp_Discard,
		}}
	}
	pass := encoder.BeginRenderPass(&d)
	defer pass.Release()
	var last driver.Draw
	for _, draw := range p.Draws {
		if draw.Pipeline != last.Pipeline {
			pass.SetPipeline(draw.Pipeline.(*webgpu.RenderPipeline))
		}
		for i, group := range draw.BindGroups {
			if group != nil && group != last.BindGroups[i] {
				pass.SetBindGroup(uint32(i), group.(*webgpu.BindGroup), nil)
			}
		}
		if draw.Vertices != nil {
			pass.SetVertexBuffer(0, draw.Vertices.(*webgpu.Buffer), uint64(draw.VerticesOffset), uint64(draw.VerticesSize))
		}
		if indices, ok := draw.Indices.(*webgpu.Buffer); ok {
			pass.SetIndexBuffer(indices, webgpu.IndexFormat_Uint32, 0, indices.GetSize())
			pass.DrawIndexedIndirect(draw.Indirect.(*webgpu.Buffer), uint64(draw.IndirectOffset))
		} else {
			pass.Draw(uint32(draw.VertexCount), uint32(draw.InstanceCount), 0, 0)
		}
		last = draw
	}
	return pass.End()
}
