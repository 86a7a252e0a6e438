package main

import (
	_ "embed"
	"image"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew/wgpu"
	"github.com/sinew/sinew/wgsl"
)

//go:embed shader.wgsl
var shader string

const (
	cameraGroup = 0
	sinewGroup  = 1
	depthFormat = webgpu.TextureFormat_Depth32Float
)

// A painter is the game's renderer. Four lines of it concern Sinew, and each is marked.
type painter struct {
	gpu      *wgpu.GPU
	queue    *webgpu.Queue
	pipeline *webgpu.RenderPipeline
	camera   *webgpu.Buffer
	group    *webgpu.BindGroup

	size  image.Point
	depth *webgpu.TextureView
}

func newPainter(gpu *wgpu.GPU, format webgpu.TextureFormat) *painter {
	device := gpu.Device()
	layout := must(device.CreateBindGroupLayout(&webgpu.BindGroupLayoutDescriptor{Entries: []webgpu.BindGroupLayoutEntry{{
		Visibility: webgpu.ShaderStage_Vertex, Buffer: webgpu.BufferBindingLayout{Type: webgpu.BufferBindingType_Uniform},
	}}}))
	defer layout.Release()

	p := &painter{gpu: gpu, queue: device.GetQueue(), pipeline: newPipeline(gpu, layout, format)}
	p.camera = must(device.CreateBuffer(&webgpu.BufferDescriptor{Size: 64, Usage: webgpu.BufferUsage_Uniform | webgpu.BufferUsage_CopyDst}))
	p.group = must(device.CreateBindGroup(&webgpu.BindGroupDescriptor{
		Layout: layout, Entries: []webgpu.BindGroupEntry{{Buffer: p.camera, Size: webgpu.WholeSize}},
	}))
	return p
}

func newPipeline(gpu *wgpu.GPU, cameraLayout *webgpu.BindGroupLayout, format webgpu.TextureFormat) *webgpu.RenderPipeline {
	device := gpu.Device()
	module := must(device.CreateShaderModule(&webgpu.ShaderModuleDescriptor{WGSLDescriptor: &webgpu.ShaderModuleWGSLDescriptor{
		Code: wgsl.Snippet(sinewGroup) + shader, // Sinew: its functions,
	}}))
	defer module.Release()
	layout := must(device.CreatePipelineLayout(&webgpu.PipelineLayoutDescriptor{BindGroupLayouts: []*webgpu.BindGroupLayout{
		cameraGroup: cameraLayout,
		sinewGroup:  gpu.DrawLayout(), // Sinew: the buffers that they read,
	}}))
	defer layout.Release()

	noStencil := webgpu.StencilFaceState{Compare: webgpu.CompareFunction_Always}
	return must(device.CreateRenderPipeline(&webgpu.RenderPipelineDescriptor{
		Layout: layout,
		Vertex: webgpu.VertexState{
			Module: module, EntryPoint: "vertex_main",
			Buffers: []webgpu.VertexBufferLayout{wgpu.InstanceLayout(0)}, // Sinew: and which character this is.
		},
		Primitive: webgpu.PrimitiveState{Topology: webgpu.PrimitiveTopology_TriangleList, CullMode: webgpu.CullMode_Back},
		DepthStencil: &webgpu.DepthStencilState{
			Format: depthFormat, DepthWriteEnabled: true, DepthCompare: webgpu.CompareFunction_Less,
			StencilFront: noStencil, StencilBack: noStencil,
		},
		Multisample: webgpu.MultisampleState{Count: 1, Mask: ^uint32(0)},
		Fragment: &webgpu.FragmentState{
			Module: module, EntryPoint: "fragment_main",
			Targets: []webgpu.ColorTargetState{{Format: format, WriteMask: webgpu.ColorWriteMask_All}},
		},
	}))
}

// draw submits a picture of what the service last updated.
func (p *painter) draw(target *webgpu.TextureView, size image.Point) {
	p.fitDepth(size)
	matrix := camera(float32(size.X) / float32(size.Y))
	check(p.queue.WriteBuffer(p.camera, 0, webgpu.ToBytes(matrix[:])))

	check(p.gpu.Submit(func(encoder *webgpu.CommandEncoder) error {
		pass := encoder.BeginRenderPass(&webgpu.RenderPassDescriptor{
			ColorAttachments: []webgpu.RenderPassColorAttachment{{
				View: target, LoadOp: webgpu.LoadOp_Clear, StoreOp: webgpu.StoreOp_Store,
				ClearValue: webgpu.Color{R: 0.45, G: 0.38, B: 0.27, A: 1},
			}},
			DepthStencilAttachment: &webgpu.RenderPassDepthStencilAttachment{
				View: p.depth, DepthLoadOp: webgpu.LoadOp_Clear, DepthStoreOp: webgpu.StoreOp_Discard, DepthClearValue: 1,
				StencilLoadOp: webgpu.LoadOp_Clear, StencilStoreOp: webgpu.StoreOp_Discard,
			},
		})
		defer pass.Release()
		pass.SetPipeline(p.pipeline)
		pass.SetBindGroup(cameraGroup, p.group, nil)
		for _, batch := range p.gpu.Batches() {
			// This character is coloured by its vertices. For one from a file, bind batch.Primitive.Material here.
			batch.Draw(pass, sinewGroup) // Sinew: one primitive, on every character that has it.
		}
		return pass.End()
	}))
}

func (p *painter) fitDepth(size image.Point) {
	if size == p.size {
		return
	}
	if p.depth != nil {
		p.depth.Release()
	}
	texture := newTarget(p.gpu.Device(), size, depthFormat, 0)
	defer texture.Release()
	p.depth, p.size = must(texture.CreateView(nil)), size
}

// newTarget returns a texture to draw into, which may have other uses too.
func newTarget(device *webgpu.Device, size image.Point, format webgpu.TextureFormat, uses webgpu.TextureUsage) *webgpu.Texture {
	return must(device.CreateTexture(&webgpu.TextureDescriptor{
		Format: format, Usage: webgpu.TextureUsage_RenderAttachment | uses,
		Dimension: webgpu.TextureDimension_2D, Size: extent(size), MipLevelCount: 1, SampleCount: 1,
	}))
}

func extent(size image.Point) webgpu.Extent3D {
	return webgpu.Extent3D{Width: uint32(size.X), Height: uint32(size.Y), DepthOrArrayLayers: 1}
}

func (p *painter) close() {
	if p.depth != nil {
		p.depth.Release()
	}
	p.group.Release()
	p.camera.Release()
	p.pipeline.Release()
	p.queue.Release()
}
