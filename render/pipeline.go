package render

import (
	_ "embed" // For the shaders.
	"fmt"
	"unsafe"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew/wgpu"
	"github.com/sinew/sinew/wgsl"
)

var (
	//go:embed view.wgsl
	viewSource string
	//go:embed character.wgsl
	characterSource string
	//go:embed backdrop.wgsl
	backdropSource string
	//go:embed overlay.wgsl
	overlaySource string
)

// The bind groups.
const (
	viewGroup = iota
	materialGroup
	batchGroup
)

const (
	samples     = 4
	depthFormat = webgpu.TextureFormat_Depth32Float
)

func shaderSource() string {
	return wgsl.Snippet(batchGroup) + viewSource + characterSource + backdropSource + overlaySource
}

// A style is one way of drawing.
type style struct {
	vertex, fragment string
	input            input
	depth            webgpu.CompareFunction // Depth falls with distance.
	writesDepth      bool
	blends           bool
}

type input uint8

const (
	noInput input = iota
	batchInput
	triangleInput
	lineInput
)

const (
	nearer = webgpu.CompareFunction_GreaterEqual
	always = webgpu.CompareFunction_Always
)

var (
	solidShadowStyle = style{"solid_shadow_vertex", "", batchInput, nearer, true, false}
	cutShadowStyle   = style{"character_vertex", "cut_shadow_fragment", batchInput, nearer, true, false}
	opaqueStyle      = style{"character_vertex", "character_fragment", batchInput, nearer, true, false}
	blendedStyle     = style{"character_vertex", "character_fragment", batchInput, nearer, false, true}
	backdropStyle    = style{"screen_vertex", "backdrop_fragment", noInput, nearer, false, false}
	triangleStyle    = style{"triangle_vertex", "triangle_fragment", triangleInput, nearer, true, true}
	lineStyle        = style{"line_vertex", "line_fragment", lineInput, nearer, false, true}
)

var inputLayouts = [...][]webgpu.VertexBufferLayout{
	batchInput: {wgpu.InstanceLayout(0)},
	triangleInput: {{ArrayStride: uint64(unsafe.Sizeof(Corner{})), Attributes: []webgpu.VertexAttribute{
		{Format: webgpu.VertexFormat_Float32x3},
		{Format: webgpu.VertexFormat_Unorm8x4, Offset: uint64(unsafe.Offsetof(Corner{}.Color)), ShaderLocation: 1},
	}}},
	lineInput: {{ArrayStride: uint64(unsafe.Sizeof(Line{})), StepMode: webgpu.VertexStepMode_Instance, Attributes: []webgpu.VertexAttribute{
		{Format: webgpu.VertexFormat_Float32x3},
		{Format: webgpu.VertexFormat_Float32x3, Offset: uint64(unsafe.Offsetof(Line{}.To)), ShaderLocation: 1},
		{Format: webgpu.VertexFormat_Unorm8x4, Offset: uint64(unsafe.Offsetof(Line{}.Color)), ShaderLocation: 2},
		{Format: webgpu.VertexFormat_Float32, Offset: uint64(unsafe.Offsetof(Line{}.Width)), ShaderLocation: 3},
	}}},
}

// A pipelineKey's format is undefined for a shadow map.
type pipelineKey struct {
	style
	format webgpu.TextureFormat
}

// pipeline compiles each pipeline when it is first used.
func (r *Renderer) pipeline(key pipelineKey) (*webgpu.RenderPipeline, error) {
	if p := r.pipelines[key]; p != nil {
		return p, nil
	}
	groups := []*webgpu.BindGroupLayout{viewGroup: r.viewLayout}
	if key.input == batchInput {
		groups = append(groups, r.materials.layout, r.gpu.DrawLayout())
	}
	layout, err := r.device.CreatePipelineLayout(&webgpu.PipelineLayoutDescriptor{BindGroupLayouts: groups})
	if err != nil {
		return nil, err
	}
	defer layout.Release()

	noStencil := webgpu.StencilFaceState{Compare: always}
	d := webgpu.RenderPipelineDescriptor{
		Label: key.vertex, Layout: layout,
		Vertex:    webgpu.VertexState{Module: r.shader, EntryPoint: key.vertex, Buffers: inputLayouts[key.input]},
		Primitive: webgpu.PrimitiveState{Topology: webgpu.PrimitiveTopology_TriangleList, FrontFace: webgpu.FrontFace_CCW, CullMode: webgpu.CullMode_None},
		DepthStencil: &webgpu.DepthStencilState{
			Format: depthFormat, DepthWriteEnabled: key.writesDepth, DepthCompare: key.depth, StencilFront: noStencil, StencilBack: noStencil,
		},
		Multisample: webgpu.MultisampleState{Count: 1, Mask: ^uint32(0)},
	}
	if key.input == lineInput {
		d.Primitive.Topology = webgpu.PrimitiveTopology_TriangleStrip
	}
	if key.fragment != "" {
		d.Fragment = &webgpu.FragmentState{Module: r.shader, EntryPoint: key.fragment}
	}
	if key.format != webgpu.TextureFormat_Undefined {
		d.Multisample.Count = samples
		d.Fragment.Targets = []webgpu.ColorTargetState{{Format: key.format, WriteMask: webgpu.ColorWriteMask_All}}
		if key.blends {
			d.Fragment.Targets[0].Blend = &webgpu.BlendState_AlphaBlending
		}
	}
	p, err := r.device.CreateRenderPipeline(&d)
	if err != nil {
		return nil, fmt.Errorf("compiling %s: %w", key.vertex, err)
	}
	r.pipelines[key] = p
	return p, nil
}

// newTextureLayout returns the layout of a uniform, a texture and its sampler.
func newTextureLayout(device *webgpu.Device, texture webgpu.TextureBindingLayout, sampler webgpu.SamplerBindingType) (*webgpu.BindGroupLayout, error) {
	return device.CreateBindGroupLayout(&webgpu.BindGroupLayoutDescriptor{Entries: []webgpu.BindGroupLayoutEntry{
		{Visibility: webgpu.ShaderStage_Vertex | webgpu.ShaderStage_Fragment, Buffer: webgpu.BufferBindingLayout{Type: webgpu.BufferBindingType_Uniform}},
		{Binding: 1, Visibility: webgpu.ShaderStage_Fragment, Texture: texture},
		{Binding: 2, Visibility: webgpu.ShaderStage_Fragment, Sampler: webgpu.SamplerBindingLayout{Type: sampler}},
	}})
}

// A binding is a bind group of such a layout, and its uniform.
type binding struct {
	uniform *webgpu.Buffer
	group   *webgpu.BindGroup
}

func newBinding(device *webgpu.Device, layout *webgpu.BindGroupLayout, contents []byte, texture *webgpu.TextureView, sampler *webgpu.Sampler) (b binding, err error) {
	b.uniform, err = device.CreateBufferInit(&webgpu.BufferInitDescriptor{Contents: contents, Usage: webgpu.BufferUsage_Uniform | webgpu.BufferUsage_CopyDst})
	if err != nil {
		return binding{}, err
	}
	b.group, err = device.CreateBindGroup(&webgpu.BindGroupDescriptor{Layout: layout, Entries: []webgpu.BindGroupEntry{
		{Buffer: b.uniform, Size: webgpu.WholeSize}, {Binding: 1, TextureView: texture}, {Binding: 2, Sampler: sampler},
	}})
	if err != nil {
		b.uniform.Release()
		return binding{}, err
	}
	return b, nil
}

func (b binding) release() {
	if b.group != nil {
		b.group.Release()
		b.uniform.Release()
	}
}
