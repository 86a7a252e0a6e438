package ui

import (
	_ "embed" // For the shader.
	"errors"
	"image"
	"unsafe"

	"github.com/inkyblackness/imgui-go/v4"
	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/wgpu"
)

//go:embed painter.wgsl
var painterSource string

// The textures that ImGui draws with.
const (
	fontTexture imgui.TextureID = iota
	viewportTexture
)

const textureFormat = webgpu.TextureFormat_RGBA8Unorm

// A painter draws ImGui's lists with WebGPU.
type painter struct {
	gpu      *wgpu.GPU
	device   *webgpu.Device
	queue    *webgpu.Queue
	layout   *webgpu.BindGroupLayout
	sampler  *webgpu.Sampler
	uniform  *webgpu.Buffer
	pipeline *webgpu.RenderPipeline
	format   webgpu.TextureFormat // The pipeline's.
	textures [2]texture

	vertices, indices stream
}

type texture struct {
	*webgpu.Texture
	view  *webgpu.TextureView
	group *webgpu.BindGroup
	size  image.Point
}

// A stream is a buffer that is filled afresh for each frame.
type stream struct {
	data   []byte
	buffer *webgpu.Buffer
}

// release releases those that are not nil.
func release[T any, P interface {
	*T
	Release()
}](objects ...P) {
	for _, object := range objects {
		if object != nil {
			object.Release()
		}
	}
}

func newPainter(gpu *wgpu.GPU) (*painter, error) {
	gpu.Lock()
	p := &painter{gpu: gpu, device: gpu.Device(), queue: gpu.Device().GetQueue()}
	var errs [3]error
	p.layout, errs[0] = p.device.CreateBindGroupLayout(&webgpu.BindGroupLayoutDescriptor{Entries: []webgpu.BindGroupLayoutEntry{
		{Visibility: webgpu.ShaderStage_Vertex, Buffer: webgpu.BufferBindingLayout{Type: webgpu.BufferBindingType_Uniform}},
		{Binding: 1, Visibility: webgpu.ShaderStage_Fragment, Texture: webgpu.TextureBindingLayout{SampleType: webgpu.TextureSampleType_Float, ViewDimension: webgpu.TextureViewDimension_2D}},
		{Binding: 2, Visibility: webgpu.ShaderStage_Fragment, Sampler: webgpu.SamplerBindingLayout{Type: webgpu.SamplerBindingType_Filtering}},
	}})
	p.sampler, errs[1] = p.device.CreateSampler(&webgpu.SamplerDescriptor{
		AddressModeU: webgpu.AddressMode_ClampToEdge, AddressModeV: webgpu.AddressMode_ClampToEdge,
		MagFilter: webgpu.FilterMode_Linear, MinFilter: webgpu.FilterMode_Linear, MaxAnisotrophy: 1,
	})
	p.uniform, errs[2] = p.device.CreateBuffer(&webgpu.BufferDescriptor{Size: 16, Usage: webgpu.BufferUsage_Uniform | webgpu.BufferUsage_CopyDst})
	gpu.Unlock()
	if err := errors.Join(errs[:]...); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *painter) close() {
	p.gpu.Lock()
	defer p.gpu.Unlock()
	for i := range p.textures {
		p.textures[i].release()
	}
	release(p.uniform, p.vertices.buffer, p.indices.buffer)
	release(p.pipeline)
	release(p.sampler)
	release(p.layout)
	release(p.queue)
}

func (t *texture) release() {
	release(t.group)
	release(t.view)
	release(t.Texture)
	*t = texture{}
}

func extent(size image.Point) webgpu.Extent3D {
	return webgpu.Extent3D{Width: uint32(size.X), Height: uint32(size.Y), DepthOrArrayLayers: 1}
}

func (p *painter) remake(t *texture, size image.Point) (err error) {
	t.release()
	if t.Texture, err = p.device.CreateTexture(&webgpu.TextureDescriptor{
		Size: extent(size), Format: textureFormat, Dimension: webgpu.TextureDimension_2D, MipLevelCount: 1, SampleCount: 1,
		Usage: webgpu.TextureUsage_TextureBinding | webgpu.TextureUsage_CopyDst | webgpu.TextureUsage_RenderAttachment,
	}); err != nil {
		return err
	}
	if t.view, err = t.CreateView(nil); err != nil {
		return err
	}
	t.size = size
	t.group, err = p.device.CreateBindGroup(&webgpu.BindGroupDescriptor{Layout: p.layout, Entries: []webgpu.BindGroupEntry{
		{Buffer: p.uniform, Size: webgpu.WholeSize}, {Binding: 1, TextureView: t.view}, {Binding: 2, Sampler: p.sampler},
	}})
	return err
}

func (p *painter) setFont(atlas *imgui.RGBA32Image) error {
	p.gpu.Lock()
	defer p.gpu.Unlock()
	t := &p.textures[fontTexture]
	if err := p.remake(t, image.Pt(atlas.Width, atlas.Height)); err != nil {
		return err
	}
	size := extent(t.size)
	return p.queue.WriteTexture(t.AsImageCopy(), unsafe.Slice((*byte)(atlas.Pixels), 4*atlas.Width*atlas.Height),
		&webgpu.TextureDataLayout{BytesPerRow: 4 * size.Width, RowsPerImage: size.Height}, &size)
}

// viewport returns the texture that keeps the 3D picture between frames, and whether it is a new one.
func (p *painter) viewport(size image.Point) (target render.Target, resized bool, err error) {
	p.gpu.Lock()
	defer p.gpu.Unlock()
	t := &p.textures[viewportTexture]
	if resized = t.size != size; resized {
		err = p.remake(t, size)
	}
	return render.Target{View: t.view, Format: textureFormat, Width: size.X, Height: size.Y}, resized, err
}

func (p *painter) compile(format webgpu.TextureFormat) error {
	module, err := p.device.CreateShaderModule(&webgpu.ShaderModuleDescriptor{WGSLDescriptor: &webgpu.ShaderModuleWGSLDescriptor{Code: painterSource}})
	if err != nil {
		return err
	}
	defer module.Release()
	layout, err := p.device.CreatePipelineLayout(&webgpu.PipelineLayoutDescriptor{BindGroupLayouts: []*webgpu.BindGroupLayout{p.layout}})
	if err != nil {
		return err
	}
	defer layout.Release()
	stride, position, uv, color := imgui.VertexBufferLayout()
	release(p.pipeline)
	p.format = format
	p.pipeline, err = p.device.CreateRenderPipeline(&webgpu.RenderPipelineDescriptor{
		Layout: layout,
		Vertex: webgpu.VertexState{Module: module, EntryPoint: "vertex", Buffers: []webgpu.VertexBufferLayout{{ArrayStride: uint64(stride), Attributes: []webgpu.VertexAttribute{
			{Format: webgpu.VertexFormat_Float32x2, Offset: uint64(position)},
			{Format: webgpu.VertexFormat_Float32x2, Offset: uint64(uv), ShaderLocation: 1},
			{Format: webgpu.VertexFormat_Unorm8x4, Offset: uint64(color), ShaderLocation: 2},
		}}}},
		Primitive:   webgpu.PrimitiveState{Topology: webgpu.PrimitiveTopology_TriangleList},
		Multisample: webgpu.MultisampleState{Count: 1, Mask: ^uint32(0)},
		Fragment: &webgpu.FragmentState{Module: module, EntryPoint: "fragment", Targets: []webgpu.ColorTargetState{
			{Format: format, Blend: &webgpu.BlendState_AlphaBlending, WriteMask: webgpu.ColorWriteMask_All},
		}},
	})
	return err
}

func (s *stream) add(start unsafe.Pointer, size int) {
	s.data = append(s.data, unsafe.Slice((*byte)(start), size)...)
}

func (p *painter) upload(s *stream, usage webgpu.BufferUsage) (err error) {
	s.data = append(s.data, make([]byte, 4-len(s.data)%4)...) // Whole words, and never none.
	if s.buffer == nil || s.buffer.GetSize() < uint64(len(s.data)) {
		release(s.buffer)
		if s.buffer, err = p.device.CreateBuffer(&webgpu.BufferDescriptor{Size: 2 * uint64(len(s.data)), Usage: usage | webgpu.BufferUsage_CopyDst}); err != nil {
			return err
		}
	}
	return p.queue.WriteBuffer(s.buffer, 0, s.data)
}

func (p *painter) draw(data imgui.DrawData, target render.Target, scale float32) error {
	p.gpu.Lock()
	defer p.gpu.Unlock()
	if p.pipeline == nil || p.format != target.Format {
		if err := p.compile(target.Format); err != nil {
			return err
		}
	}
	p.vertices.data, p.indices.data = p.vertices.data[:0], p.indices.data[:0]
	lists := data.CommandLists()
	for _, list := range lists {
		p.vertices.add(list.VertexBuffer())
		p.indices.add(list.IndexBuffer())
	}
	if err := errors.Join(p.upload(&p.vertices, webgpu.BufferUsage_Vertex), p.upload(&p.indices, webgpu.BufferUsage_Index),
		p.queue.WriteBuffer(p.uniform, 0, webgpu.ToBytes([]float32{float32(target.Width) / scale, float32(target.Height) / scale}))); err != nil {
		return err
	}
	return p.gpu.Submit(func(encoder *webgpu.CommandEncoder) error { return p.record(encoder, lists, target, scale) })
}

func (p *painter) record(encoder *webgpu.CommandEncoder, lists []imgui.DrawList, target render.Target, scale float32) error {
	ground := vector(wellColor)
	pass := encoder.BeginRenderPass(&webgpu.RenderPassDescriptor{ColorAttachments: []webgpu.RenderPassColorAttachment{{
		View: target.View, LoadOp: webgpu.LoadOp_Clear, StoreOp: webgpu.StoreOp_Store,
		ClearValue: webgpu.Color{R: float64(ground.X), G: float64(ground.Y), B: float64(ground.Z), A: 1},
	}}})
	defer pass.Release()
	pass.SetPipeline(p.pipeline)
	pass.SetVertexBuffer(0, p.vertices.buffer, 0, p.vertices.buffer.GetSize())
	pass.SetIndexBuffer(p.indices.buffer, webgpu.IndexFormat_Uint16, 0, p.indices.buffer.GetSize())
	stride, _, _, _ := imgui.VertexBufferLayout()
	vertex, index := 0, 0
	for _, list := range lists {
		for _, command := range list.Commands() {
			edges := command.ClipRect().Times(scale)
			clip := image.Rectangle{image.Pt(int(edges.X), int(edges.Y)), image.Pt(int(edges.Z+0.5), int(edges.W+0.5))}.Intersect(image.Rect(0, 0, target.Width, target.Height))
			if !clip.Empty() {
				pass.SetScissorRect(uint32(clip.Min.X), uint32(clip.Min.Y), uint32(clip.Dx()), uint32(clip.Dy()))
				pass.SetBindGroup(0, p.textures[command.TextureID()].group, nil)
				pass.DrawIndexed(uint32(command.ElementCount()), 1, uint32(index+command.IndexOffset()), int32(vertex+command.VertexOffset()), 0)
			}
		}
		_, vertexBytes := list.VertexBuffer()
		_, indexBytes := list.IndexBuffer()
		vertex, index = vertex+vertexBytes/stride, index+indexBytes/imgui.IndexBufferLayout()
	}
	return pass.End()
}
