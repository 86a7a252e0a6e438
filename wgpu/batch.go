package wgpu

import (
	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
)

// A Batch is one indirect, instanced draw: one primitive, on every character of
// one page that shows its mesh and is in view. The instances are in no set order.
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
	return webgpu.VertexBufferLayout{
		ArrayStride: 8, StepMode: webgpu.VertexStepMode_Instance,
		Attributes: []webgpu.VertexAttribute{{Format: webgpu.VertexFormat_Uint32x2, ShaderLocation: uint32(location)}},
	}
}

// DrawLayout returns the layout of a batch's bind group, for vertex and compute
// shaders. It takes six of a stage's storage buffers. The GPU keeps it until it is closed.
func (g *GPU) DrawLayout() *webgpu.BindGroupLayout { return g.draw.BindGroupLayout }

// Batches returns what the last Update left to draw. They, and what they point
// to, are valid until the service is next updated, reset, moved or closed.
func (g *GPU) Batches() []Batch {
	if g.current == nil {
		return nil
	}
	return g.current.batches
}

// Generation changes whenever a buffer was replaced or the batches changed.
// While it stays the same so do they, and a render bundle of them can be used again.
func (g *GPU) Generation() uint64 { return g.generation }

func (e *evaluator) listBatches() error {
	e.batches = e.batches[:0]
	for _, p := range e.pages {
		bindGroup, err := e.group(p, e.gpu.draw)
		if err != nil {
			return err
		}
		for _, group := range p.source.Groups {
			draws := frame.Cast[frame.Draw](p.source.Draws.Data[group.Draws:])
			for i := range group.Rig.Parts {
				part := &group.Rig.Parts[i]
				if part.IndexCount == 0 {
					continue
				}
				mesh := group.Rig.Model.Meshes[part.Mesh]
				e.batches = append(e.batches, Batch{
					Model: group.Rig.Model, Mesh: mesh, Primitive: mesh.Primitives[part.Primitive],
					BindGroup: bindGroup, Indices: e.buffers[meshesBinding].Buffer, Draws: p.buffers[drawsBinding].Buffer,
					Arguments: 4 * uint64(int(group.Draws)+i*frame.DrawSize),
					Instances: 4 * uint64(draws[i].Instances), InstancesSize: 8 * uint64(group.Capacity),
				})
			}
		}
	}
	return nil
}
