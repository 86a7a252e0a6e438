package driver

import (
	"errors"
	"time"
)

var (
	// ErrLost is wrapped by the errors of a device that no longer works. A driver
	// that has returned it returns it from every later call, and still allows Release.
	ErrLost = errors.New("the GPU device is lost")
	// ErrOutOfMemory is wrapped by the error of a buffer that the device has no room for.
	ErrOutOfMemory = errors.New("the GPU device is out of memory")
)

// A Device computes. Calls take effect in the order in which they were made, and only those that
// say so wait. They come one at a time, with the GPU's lock held, as do the calls to its resources.
// They may come from any goroutine. A driver must neither change nor keep a slice that it is given, except to fill it for a read.
//
// A driver that learns of an error only later returns it from the next BeginFrame or call that waits.
type Device interface {
	// Limits returns those that Sinew adapts to. For all the others, the device must have at least WebGPU's defaults.
	Limits() Limits

	// NewBuffer returns a buffer of zeros. Its size is a multiple of 4, and not 0.
	NewBuffer(label string, size int, usage BufferUsage) (Buffer, error)
	// Write replaces part of a buffer. The offset and the length are multiples of 4, and the length is not 0.
	Write(to Buffer, offset int, data []byte) error
	// Copy copies part of one buffer to another. The rules are those of Write.
	Copy(to Buffer, toOffset int, from Buffer, fromOffset, size int) error
	// Read waits for the device, and fills data from a buffer with [BufferCopySource] usage. The rules are those of Write.
	Read(from Buffer, offset int, data []byte) error

	// NewLayout returns the layout of a bind group.
	NewLayout(entries []LayoutEntry) (Layout, error)
	// NewBindGroup binds a resource to each entry of a layout.
	NewBindGroup(layout Layout, entries []Binding) (BindGroup, error)
	// NewKernel compiles WGSL, whose entry point is main and whose only bind group has the layout.
	NewKernel(label, source string, layout Layout) (Kernel, error)
	// Compute submits a pass. It does not wait.
	Compute(pass ComputePass) error

	// BeginFrame is called at the start of each Update. It frees what finished work held, and reports a
	// lost device. It may wait if the device is over two frames behind, as in a loop that presents nothing.
	BeginFrame() error
	// Wait returns when the device has done all that was asked of it.
	Wait() error
}

// Limits are those of a device that Sinew can adapt to.
type Limits struct {
	BufferSize  int // The most that a buffer can hold, and still be bound whole as storage.
	TextureSize int // The longest side of a 2D texture. Only [Graphics] needs it.
}

// A Resource is a driver's own object. It is comparable, as a pointer is.
type Resource interface {
	// Release is called once, when Sinew is done with it. Work that has been submitted may still
	// use it. So may what was made from it, unless it is a buffer or a texture, which may be destroyed.
	Release()
}

type (
	// A Buffer is a GPUBuffer.
	Buffer Resource
	// A Layout is a GPUBindGroupLayout.
	Layout Resource
	// A BindGroup is a GPUBindGroup.
	BindGroup Resource
	// A Kernel is a GPUComputePipeline.
	Kernel Resource
)

// A BufferUsage is a set of GPUBufferUsage flags.
type BufferUsage uint32

// The uses of a buffer.
const (
	BufferCopySource      BufferUsage = 0x04
	BufferCopyDestination BufferUsage = 0x08
	BufferIndex           BufferUsage = 0x10
	BufferVertex          BufferUsage = 0x20
	BufferUniform         BufferUsage = 0x40
	BufferStorage         BufferUsage = 0x80
	BufferIndirect        BufferUsage = 0x100
)

// A ShaderStage is a set of GPUShaderStage flags.
type ShaderStage uint32

// The stages of a pipeline.
const (
	StageVertex   ShaderStage = 1
	StageFragment ShaderStage = 2
	StageCompute  ShaderStage = 4
)

// A BindingType is what a shader declares at one binding.
type BindingType int

// The types of binding. Those after the buffers are only for [Graphics].
const (
	BindingUniform           BindingType = iota // var<uniform>
	BindingReadOnlyStorage                      // var<storage, read>
	BindingStorage                              // var<storage, read_write>
	BindingTexture                              // texture_2d<f32>, filterable
	BindingDepthTextureArray                    // texture_depth_2d_array
	BindingSampler                              // sampler
	BindingComparisonSampler                    // sampler_comparison
)

// A LayoutEntry is one binding of a [Layout].
type LayoutEntry struct {
	Binding int
	Stages  ShaderStage
	Type    BindingType
}

// A Binding is one entry of a [BindGroup]. It has one of a buffer, which is bound whole, a view and a sampler.
type Binding struct {
	Binding int
	Buffer  Buffer
	View    TextureView
	Sampler Sampler
}

// A ComputePass is some dispatches, each of which sees what those before it wrote. There may be none.
type ComputePass struct {
	Dispatches []Dispatch
	Timer      Timer // If not nil, it is the driver's own, and may time this pass.
}

// A Dispatch runs a kernel on X by Y workgroups, with one bind group as group 0.
type Dispatch struct {
	Kernel    Kernel
	BindGroup BindGroup
	X, Y      int
	// Section is the part of the pass that its time counts towards, from 0. The dispatches
	// of a pass are in the order of their sections. A driver with no [Timer] ignores it.
	Section int
}

// A Profiler is a device that may be able to time passes. A driver need not be one.
type Profiler interface {
	// NewTimer returns a timer for passes of so many sections, or nil if the device has no timestamps.
	NewTimer(sections int) (Timer, error)
}

// A Timer times some of the passes that name it.
type Timer interface {
	Resource
	// Times returns one for each section of the latest pass that it has results for, or zeros. It does not wait,
	// and may use the slice again. It is called once a frame, when every pass that names the timer has been submitted.
	Times() []time.Duration
}
