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
	//go:embed light.wgsl
	lightSource string
	//go:embed character.wgsl
	characterSource string
	//go:embed maps.wgsl
	mapsSource string
	//go:embed layers.wgsl
	layersSource string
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
	layerGroup
)

const samples = 4

func shaderSource() string {
	return wgsl.Snippet(batchGroup) + viewSource + lightSource + characterSource + mapsSource + layersSource + backdropSource + overlaySource
}

// A style is one way of drawing.
type style struct {
	vertex, fragment string
	input            input
	depth            driver.Comparison // Depth falls with distance.
	writesDepth      bool
	blends           bool
	mapped           bool // It reads all of a material's maps.
	layered          bool // It reads the layers.
}

type input uint8

const (
	noInput input = iota
	batchInput
	triangleInput
	lineInput
)

const (
	nearer = driver.CompareGreaterEqual
	always = driver.CompareAlways
)

var (
	solidShadowStyle = style{vertex: "solid_shadow_vertex", input: batchInput, depth: nearer, writesDepth: true}
	cutShadowStyle   = style{vertex: "character_vertex", fragment: "cut_shadow_fragment", input: batchInput, depth: nearer, writesDepth: true}
	peelStyle        = style{vertex: "character_vertex", fragment: "peel_fragment", input: batchInput, depth: nearer, writesDepth: true, layered: true}
	plainStyle       = style{vertex: "character_vertex", fragment: "plain_fragment", input: batchInput, depth: nearer, writesDepth: true}
	mappedStyle      = style{vertex: "mapped_vertex", fragment: "mapped_fragment", input: batchInput, depth: nearer, writesDepth: true, mapped: true}
	plainLayerStyle  = style{vertex: "character_vertex", fragment: "plain_layer_fragment", input: batchInput, depth: nearer, blends: true, layered: true}
	mappedLayerStyle = style{vertex: "mapped_vertex", fragment: "mapped_layer_fragment", input: batchInput, depth: nearer, blends: true, mapped: true, layered: true}
	sunkenStyle      = style{vertex: "sunken_vertex", fragment: "sunken_fragment", input: batchInput, depth: always, blends: true}
	backdropStyle    = style{vertex: "screen_vertex", fragment: "backdrop_fragment", depth: nearer}
	triangleStyle    = style{vertex: "triangle_vertex", fragment: "triangle_fragment", input: triangleInput, depth: nearer, writesDepth: true, blends: true}
	lineStyle        = style{vertex: "line_vertex", fragment: "line_fragment", input: lineInput, depth: nearer, blends: true}
)

var inputLayouts = [...]driver.VertexLayout{
	batchInput: gpu.InstanceLayout(0),
	triangleInput: {Stride: int(unsafe.Sizeof(Corner{})), Attributes: []driver.Attribute{
		{Format: driver.VertexFloat32x3},
		{Location: 1, Format: driver.VertexUnorm8x4, Offset: int(unsafe.Offsetof(Corner{}.Color))},
	}},
	lineInput: {Stride: int(unsafe.Sizeof(Line{})), PerInstance: true, Attributes: []driver.Attribute{
		{Format: driver.VertexFloat32x3},
		{Location: 1, Format: driver.VertexFloat32x3, Offset: int(unsafe.Offsetof(Line{}.To))},
		{Location: 2, Format: driver.VertexUnorm8x4, Offset: int(unsafe.Offsetof(Line{}.Color))},
		{Location: 3, Format: driver.VertexFloat32, Offset: int(unsafe.Offsetof(Line{}.Width))},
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
		s.Layouts = append(s.Layouts, r.materials.plainLayout, r.gpu.DrawLayout())
	}
	if key.mapped {
		s.Layouts[materialGroup] = r.materials.mappedLayout
	}
	if key.layered {
		s.Layouts = append(s.Layouts, r.layers.layout)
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
