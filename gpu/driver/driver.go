// Package driver is what Sinew needs of a WebGPU binding. Packages wgpu and browser each have a
// driver. For another binding, implement [Device] over the game's own device, check it with package
// drivertest, and hand it to gpu.New. To use package forward as well, implement [Graphics].
//
// Strings and flags have WebGPU's own values, so most can be passed on as they are. Sizes and offsets are in bytes.
//
// The interfaces will not gain methods. Structs may gain fields, whose zero values mean what they do today.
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
// say so wait. They come one at a time, with the GPU's lock held, and keep no slice that they are given.
//
// A driver that learns of an error only later returns it from the next BeginFrame or call that waits.
type Device interface {
	// Limits returns the device's limits. It must have WebGPU's defaults for all the others.
	Limits() Limits

	// NewBuffer returns a buffer of zeros. Its size is a multiple of 4, and not 0.
	NewBuffer(label string, size int, usage BufferUsage) (Buffer, error)
	// Write replaces part of a buffer. The offset and the length are multiples of 4, and the length is not 0.
	Write(to Buffer, offset int, data []byte) error
	// Copy copies the start of one buffer to the start of another.
	Copy(to, from Buffer, size int) error
	// Read waits for the device, and fills data from a buffer with CopySource usage. The rules are those of Write.
	Read(from Buffer, offset int, data []byte) error

	// NewLayout returns the layout of a bind group.
	NewLayout(entries []LayoutEntry) (Layout, error)
	// NewBindGroup binds a resource to each entry of a layout.
	NewBindGroup(layout Layout, entries []Binding) (BindGroup, error)
	// NewKernel compiles WGSL, whose entry point is main and whose only bind group has the layout.
	NewKernel(label, source string, layout Layout) (Kernel, error)
	// Compute submits a pass.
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
	// Release is called once, when Sinew is done with it. Work that has been submitted may still use it.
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
	CopySource      BufferUsage = 0x04
	CopyDestination BufferUsage = 0x08
	Index           BufferUsage = 0x10
	Vertex          BufferUsage = 0x20
	Uniform         BufferUsage = 0x40
	Storage         BufferUsage = 0x80
	Indirect        BufferUsage = 0x100
)

// A ShaderStage is a set of GPUShaderStage flags.
type ShaderStage uint32

// The stages of a pipeline.
const (
	VertexStage   ShaderStage = 1
	FragmentStage ShaderStage = 2
	ComputeStage  ShaderStage = 4
)

// A BindingType is what a shader declares at one binding.
type BindingType int

// The types of binding. Those after the buffers are only for [Graphics].
const (
	UniformBuffer     BindingType = iota // var<uniform>
	ReadOnlyBuffer                       // var<storage, read>
	StorageBuffer                        // var<storage, read_write>
	ColorTexture                         // texture_2d<f32>, filterable
	DepthTextureArray                    // texture_depth_2d_array
	FilteringSampler                     // sampler
	ComparisonSampler                    // sampler_comparison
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
	View    View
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
	Stage     int // What its time counts towards. It is below Stages, and never falls within a pass.
}

// Stages is how many parts of a pass a [Timer] tells apart.
const Stages = 3

// A Profiler is a device that may be able to time passes. A driver need not be one.
type Profiler interface {
	// NewTimer returns nil if the device has no timestamps.
	NewTimer() (Timer, error)
}

// A Timer times some of the passes that name it.
type Timer interface {
	Resource
	// Times returns those of the latest pass that it has results for, and does not wait.
	// It is called once a frame, when every pass that names the timer has been submitted.
	Times() [Stages]time.Duration
}
