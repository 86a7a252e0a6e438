package forward

import (
	_ "embed" // For the shaders.
	"fmt"
	"unsafe"

	"github.com/sinew/sinew/gpu"
	"github.com/sinew/sinew/gpu/driver"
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

const samples = 4

func shaderSource() string {
	return wgsl.Snippet(batchGroup) + viewSource + characterSource + backdropSource + overlaySource
}

// A style is one way of drawing.
type style struct {
	vertex, fragment string
	input            input
	depth            driver.Comparison // Depth falls with distance.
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
	nearer = driver.GreaterEqual
	always = driver.Always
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

var inputLayouts = [...]driver.VertexLayout{
	batchInput: gpu.InstanceLayout(0),
	triangleInput: {Stride: int(unsafe.Sizeof(Corner{})), Attributes: []driver.Attribute{
		{Format: driver.Float32x3},
		{Location: 1, Format: driver.Unorm8x4, Offset: int(unsafe.Offsetof(Corner{}.Color))},
	}},
	lineInput: {Stride: int(unsafe.Sizeof(Line{})), PerInstance: true, Attributes: []driver.Attribute{
		{Format: driver.Float32x3},
		{Location: 1, Format: driver.Float32x3, Offset: int(unsafe.Offsetof(Line{}.To))},
		{Location: 2, Format: driver.Unorm8x4, Offset: int(unsafe.Offsetof(Line{}.Color))},
		{Location: 3, Format: driver.Float32, Offset: int(unsafe.Offsetof(Line{}.Width))},
	}},
}

// A pipelineKey's format is empty for a shadow map.
type pipelineKey struct {
	style
	format driver.Format
}

// pipeline compiles each pipeline when it is first used.
func (r *Renderer) pipeline(key pipelineKey) (driver.Pipeline, error) {
	if p := r.pipelines[key]; p != nil {
		return p, nil
	}
	s := driver.PipelineSpec{
		Shader: r.shader, Vertex: key.vertex, Fragment: key.fragment, Layouts: []driver.Layout{viewGroup: r.viewLayout},
		Input: inputLayouts[key.input], Strip: key.input == lineInput,
		Format: key.format, Blend: key.blends, Samples: 1, DepthTest: key.depth, WriteDepth: key.writesDepth,
	}
	if key.input == batchInput {
		s.Layouts = append(s.Layouts, r.materials.layout, r.gpu.DrawLayout())
	}
	if key.format != "" {
		s.Samples = samples
	}
	p, err := r.device.NewPipeline(s)
	if err != nil {
		return nil, fmt.Errorf("compiling %s: %w", key.vertex, err)
	}
	r.pipelines[key] = p
	return p, nil
}

// newTextureLayout returns the layout of a uniform, a texture and its sampler.
func newTextureLayout(device driver.Device, texture, sampler driver.BindingType) (driver.Layout, error) {
	return device.NewLayout([]driver.LayoutEntry{
		{Binding: 0, Stages: driver.VertexStage | driver.FragmentStage, Type: driver.UniformBuffer},
		{Binding: 1, Stages: driver.FragmentStage, Type: texture},
		{Binding: 2, Stages: driver.FragmentStage, Type: sampler},
	})
}

// A binding is a bind group of such a layout, and its uniform.
type binding struct {
	uniform driver.Buffer
	group   driver.BindGroup
}

func newBinding(device driver.Device, layout driver.Layout, contents []byte, texture driver.View, sampler driver.Sampler) (b binding, err error) {
	if b.uniform, err = device.NewBuffer("uniforms", len(contents), driver.Uniform|driver.CopyDestination); err != nil {
		return binding{}, err
	}
	if err = device.Write(b.uniform, 0, contents); err == nil {
		b.group, err = device.NewBindGroup(layout, []driver.Binding{{Binding: 0, Buffer: b.uniform}, {Binding: 1, View: texture}, {Binding: 2, Sampler: sampler}})
	}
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
