package driver

// Graphics is a [Device] that also draws. Only package forward needs it.
type Graphics interface {
	Device

	// NewTexture returns a 2D texture.
	NewTexture(spec TextureSpec) (Texture, error)
	// NewTextureView returns a 2D view of one layer's first level, or the view of a [WholeTexture].
	NewTextureView(texture Texture, layer int) (TextureView, error)
	// WriteTexture fills a mipmap level of the first layer, which has that size, with 4 bytes for each texel and none between rows.
	WriteTexture(to Texture, level, width, height int, texels []byte) error
	// ReadTexture waits for the device, and fills texels from the first level, laid out as for WriteTexture.
	ReadTexture(from Texture, width, height int, texels []byte) error
	// NewSampler returns a sampler.
	NewSampler(spec SamplerSpec) (Sampler, error)

	// NewShader compiles WGSL.
	NewShader(label, source string) (Shader, error)
	// NewPipeline returns a render pipeline.
	NewPipeline(spec PipelineSpec) (Pipeline, error)
	// Render submits some passes. It does not wait.
	Render(passes []RenderPass) error
}

type (
	// A Texture is a GPUTexture.
	Texture Resource
	// A TextureView is a GPUTextureView.
	TextureView Resource
	// A Sampler is a GPUSampler.
	Sampler Resource
	// A Shader is a GPUShaderModule.
	Shader Resource
	// A Pipeline is a GPURenderPipeline.
	Pipeline Resource
)

// WholeTexture asks for a texture's default view: all its levels and, as an array, all its layers if it has several.
const WholeTexture = -1

// A Format is a GPUTextureFormat.
type Format string

// The formats that a driver must know.
const (
	FormatRGBA8     Format = "rgba8unorm"
	FormatRGBA8SRGB Format = "rgba8unorm-srgb"
	FormatBGRA8     Format = "bgra8unorm"
	FormatBGRA8SRGB Format = "bgra8unorm-srgb"
	FormatDepth32   Format = "depth32float"
)

// A TextureUsage is a set of GPUTextureUsage flags.
type TextureUsage uint32

// The uses of a texture.
const (
	TextureCopySource      TextureUsage = 0x01
	TextureCopyDestination TextureUsage = 0x02
	TextureSampled         TextureUsage = 0x04 // TEXTURE_BINDING
	TextureAttachment      TextureUsage = 0x10 // RENDER_ATTACHMENT
)

// A TextureSpec describes a texture. Every count is at least 1.
type TextureSpec struct {
	Width, Height           int
	Layers, Levels, Samples int
	Format                  Format
	Usage                   TextureUsage
}

// A Target is a texture to draw into, such as a window's. It has one sample for each pixel, and [TextureAttachment] usage.
type Target struct {
	View          TextureView
	Format        Format // Of the view.
	Width, Height int
}

// A Wrap is a GPUAddressMode.
type Wrap string

// The ways to sample outside a texture.
const (
	WrapRepeat Wrap = "repeat"
	WrapClamp  Wrap = "clamp-to-edge"
	WrapMirror Wrap = "mirror-repeat"
)

// A Comparison is a GPUCompareFunction.
type Comparison string

// The comparisons that a driver must know.
const (
	CompareGreaterEqual Comparison = "greater-equal"
	CompareAlways       Comparison = "always"
)

// A SamplerSpec describes a sampler. Its filters are linear, between levels too.
type SamplerSpec struct {
	WrapU, WrapV Wrap
	Nearest      bool       // It magnifies without filtering.
	Compare      Comparison // Empty but for a comparison sampler.
}

// A VertexFormat is a GPUVertexFormat.
type VertexFormat string

// The vertex formats that a driver must know.
const (
	VertexFloat32   VertexFormat = "float32"
	VertexFloat32x3 VertexFormat = "float32x3"
	VertexUint32x2  VertexFormat = "uint32x2"
	VertexUnorm8x4  VertexFormat = "unorm8x4"
)

// A VertexLayout describes a vertex buffer.
type VertexLayout struct {
	Stride      int
	PerInstance bool
	Attributes  []Attribute
}

// An Attribute is one input of a vertex shader.
type Attribute struct {
	Location int
	Format   VertexFormat
	Offset   int
}

// A PipelineSpec describes a render pipeline. It culls nothing, its fronts are anticlockwise, and its depth is [FormatDepth32].
type PipelineSpec struct {
	Shader           Shader
	Vertex, Fragment string       // Entry points. Fragment may be empty if Format is.
	Layouts          []Layout     // Of the bind groups, in order.
	Input            VertexLayout // With no attributes there is no vertex buffer.
	Strip            bool         // A triangle strip, not a list.

	Format  Format // Of the one colour target. If it is empty there is none.
	Blend   bool   // By straight alpha: src-alpha, one-minus-src-alpha for colour, and one, one-minus-src-alpha for alpha.
	Samples int    // 1 or 4.

	DepthTest  Comparison
	WriteDepth bool
}

// A RenderPass clears its attachments to 0 and draws. Depth is stored. Color, which
// is multisampled, is resolved into Resolve and discarded; both are nil in a pass of depth alone.
type RenderPass struct {
	Color, Resolve, Depth TextureView
	Draws                 []Draw
}

// A Draw is one draw call, with all the state that it needs.
type Draw struct {
	Pipeline   Pipeline
	BindGroups [4]BindGroup // Nil where the pipeline has no layout.

	// Part of Vertices, unless it is nil, is vertex buffer 0.
	Vertices                     Buffer
	VerticesOffset, VerticesSize int

	// With Indices, which is bound whole as 32-bit indices, the draw is DrawIndexedIndirect(Indirect, IndirectOffset).
	Indices, Indirect Buffer
	IndirectOffset    int
	// Otherwise it is Draw(VertexCount, InstanceCount, 0, 0).
	VertexCount, InstanceCount int
}
