package wgpu

import (
	"slices"
	"sync"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew/gpu"
	"github.com/sinew/sinew/skeleton"
)

// A Batch is one indirect, instanced draw: one primitive, on every character of
// one page that shows its mesh and is in view. The instances keep their order from frame to frame.
type Batch struct {
	Model     *skeleton.Model
	Mesh      *skeleton.Mesh
	Primitive *skeleton.Primitive // It has the material, which is nil for plain white.

	// The rest is what [Batch.Draw] uses, for a game that records its draws in
	// another way, such as in a render bundle.

	// BindGroup has the layout of [GPU.DrawLayout], and all that wgsl.Snippet reads.
	BindGroup *webgpu.BindGroup
	// Indices is to be bound whole, as 32-bit indices.
	Indices *webgpu.Buffer
	// Draws holds the arguments of DrawIndexedIndirect at Arguments, and the
	// vertex buffer of [InstanceLayout] at Instances. All are in bytes.
	Draws                               *webgpu.Buffer
	Arguments, Instances, InstancesSize uint64
}

// Draw draws the batch with the pipeline that is set, which has the snippet's
// bindings in a group and [InstanceLayout] as its first vertex buffer. Hold the lock.
func (b *Batch) Draw(pass *webgpu.RenderPassEncoder, group int) {
	if pass == nil || b.BindGroup == nil {
		return
	}
	pass.SetBindGroup(uint32(group), b.BindGroup, nil)
	pass.SetIndexBuffer(b.Indices, webgpu.IndexFormat_Uint32, 0, b.Indices.GetSize())
	pass.SetVertexBuffer(0, b.Draws, b.Instances, b.InstancesSize)
	pass.DrawIndexedIndirect(b.Draws, b.Arguments)
}

// InstanceLayout describes the one vertex attribute of a batch, which a vertex
// shader takes as `@location(location) instance: vec2u` and hands to the snippet.
func InstanceLayout(location int) webgpu.VertexBufferLayout {
	return vertexLayout(gpu.InstanceLayout(location))
}

// DrawLayout returns the layout of a batch's bind group, for vertex and compute
// shaders. It takes six of a stage's storage buffers. The GPU keeps it until it is closed.
func (g *GPU) DrawLayout() *webgpu.BindGroupLayout {
	return g.core.DrawLayout().(*webgpu.BindGroupLayout)
}

// Batches returns what the last Update left to draw, in its first view if it had any. They, and
// what they point to, are valid until the service is next updated, reset, moved or closed.
func (g *GPU) Batches() []Batch { return g.ViewBatches(0) }

// ViewBatches is [GPU.Batches] for one of the last Update's views. It is nil if there was no such view.
func (g *GPU) ViewBatches(view int) []Batch {
	sources := g.core.ViewBatches(view)
	if sources == nil {
		return nil
	}
	return g.batches.convert(view, sources)
}

// Triangles returns how many the batches of a view draw. It waits for the frame, so it suits tools and tests.
func (g *GPU) Triangles(view int) (int64, error) { return g.core.Triangles(view) }

// Generation changes whenever a buffer was replaced or the batches changed.
// While it stays the same so do they, and a render bundle of them can be used again.
func (g *GPU) Generation() uint64 { return g.core.Generation() }

// A batchCache holds each view's batches in the binding's types.
type batchCache struct {
	sync.Mutex
	views [][]Batch
}

func (c *batchCache) convert(view int, sources []gpu.Batch) []Batch {
	c.Lock()
	defer c.Unlock()
	for len(c.views) <= view {
		c.views = append(c.views, nil)
	}
	batches := slices.Grow(c.views[view][:0], len(sources))[:len(sources)]
	for i, s := range sources {
		b := Batch{
			Model: s.Model, Mesh: s.Mesh, Primitive: s.Primitive,
			BindGroup: s.BindGroup.(*webgpu.BindGroup), Indices: s.Indices.(*webgpu.Buffer), Draws: s.Draws.(*webgpu.Buffer),
			Arguments: uint64(s.Arguments), Instances: uint64(s.Instances), InstancesSize: uint64(s.InstancesSize),
		}
		if batches[i] != b { // Another goroutine may be reading this frame's.
			batches[i] = b
		}
	}
	c.views[view] = batches
	return slices.Clip(batches)
}
