package gpu

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
)

// A Batch is one indirect, instanced draw: one primitive, on every character of
// one page that shows its mesh and is in view. The instances keep their order from frame to frame.
type Batch struct {
	Model     *skeleton.Model
	Mesh      *skeleton.Mesh
	Primitive *skeleton.Primitive // It has the material, which is nil for plain white.

	// The resources are the driver's own, so a game asserts them back to its binding's types.

	// BindGroup has the layout of [GPU.DrawLayout], and all that wgsl.Snippet reads.
	BindGroup driver.BindGroup
	// Indices is to be bound whole, as 32-bit indices.
	Indices driver.Buffer
	// Draws holds the arguments of DrawIndexedIndirect at Arguments, and the
	// vertex buffer of [InstanceLayout] at Instances. All are in bytes.
	Draws                               driver.Buffer
	Arguments, Instances, InstancesSize int
}

// InstanceLayout describes the one vertex attribute of a batch, which a vertex
// shader takes as `@location(location) instance: vec2u` and hands to the snippet.
func InstanceLayout(location int) driver.VertexLayout {
	return driver.VertexLayout{Stride: 8, PerInstance: true, Attributes: []driver.Attribute{{Location: location, Format: driver.VertexUint32x2}}}
}

// DrawLayout returns the layout of a batch's bind group, for vertex and compute
// shaders. It takes six of a stage's storage buffers. The GPU keeps it until it is closed.
func (g *GPU) DrawLayout() driver.Layout { return g.draw.Layout }

// Batches returns what the last Update left to draw, in its first view if it had any. They, and
// what they point to, are valid until the service is next updated, reset, moved or closed.
func (g *GPU) Batches() []Batch { return g.ViewBatches(0) }

// ViewBatches is [GPU.Batches] for one of the last Update's views. It is nil if there was no such view.
func (g *GPU) ViewBatches(view int) []Batch {
	e := g.current
	if e == nil || view < 0 || view >= e.lists {
		return nil
	}
	each := len(e.batches) / e.lists
	return e.batches[view*each:][:each:each]
}

// ViewProjections returns the matrix of each of the last Update's views. It is valid as long as the batches are.
func (g *GPU) ViewProjections() []mgl32.Mat4 {
	if g.current == nil {
		return nil
	}
	return g.current.views
}

// Triangles returns how many the batches of a view draw. It waits for the frame, so it suits tools and tests.
func (g *GPU) Triangles(view int) (triangles int64, err error) {
	g.Lock()
	defer g.Unlock()
	e := g.current
	if e == nil || view < 0 || view >= e.lists {
		return 0, fmt.Errorf("gpu: Triangles: the last Update had no view %d", view)
	}
	batches := g.ViewBatches(view)
	for _, p := range e.pages {
		draws, count := &p.buffers[drawsBinding], 0
		for count < len(batches) && batches[count].Draws == draws.Buffer {
			count++
		}
		if count == 0 {
			continue
		}
		data, err := e.readBack(draws, 0, batches[count-1].Arguments+4*frame.DrawSize)
		if err != nil {
			return 0, fmt.Errorf("gpu: Triangles: %w", err)
		}
		for _, batch := range batches[:count] {
			draw := frame.Cast[frame.Draw](data[batch.Arguments:])[0]
			triangles += int64(draw.IndexCount/3) * int64(draw.InstanceCount)
		}
		batches = batches[count:]
	}
	return triangles, nil
}

// Generation changes whenever a buffer was replaced or the batches changed.
// While it stays the same so do they, and a render bundle of them can be used again.
func (g *GPU) Generation() uint64 { return g.generation }

func (e *evaluator) listBatches(t *frame.Tables) error {
	e.batches, e.lists, e.views = e.batches[:0], t.Lists(), append(e.views[:0], t.ViewMatrices...)
	for view := range e.lists {
		for _, p := range e.pages {
			if err := e.listPage(p, view); err != nil {
				e.batches = e.batches[:0]
				return err
			}
		}
	}
	return nil
}

func (e *evaluator) listPage(p *page, view int) error {
	bindGroup, err := e.group(p, e.gpu.draw)
	if err != nil {
		return err
	}
	for _, group := range p.source.Groups {
		first := int(group.Draws) + view*len(group.Rig.Parts)*frame.DrawSize
		draws := frame.Cast[frame.Draw](p.source.Draws.Data[first:])
		for i := range group.Rig.Parts {
			part := &group.Rig.Parts[i]
			if part.IndexCount == 0 {
				continue
			}
			e.batches = append(e.batches, Batch{
				Model: group.Rig.Model, Mesh: group.Rig.Model.Meshes[part.Mesh], Primitive: part.Source(),
				BindGroup: bindGroup, Indices: e.buffers[meshesBinding].Buffer, Draws: p.buffers[drawsBinding].Buffer,
				Arguments: 4 * (first + i*frame.DrawSize),
				Instances: 4 * int(draws[i].Instances), InstancesSize: 8 * group.Capacity,
			})
		}
	}
	return nil
}
