package sinew

import (
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
)

// Joint returns a joint's matrix in the world: the pose that the last Update
// drew, at the character's placement. It is worked out on the host, at the cost
// of that joint's chain, so it never waits for the GPU.
func (h Character) Joint(joint int) mgl32.Mat4 {
	c := h.find("Joint")
	if c == nil {
		return mgl32.Ident4()
	}
	if err := c.rig.checkJoint(joint); err != nil {
		h.service.report("Joint", err)
		return mgl32.Ident4()
	}
	return c.placement().Mul4(c.joint(joint, h.service.tables.Frame-1))
}

func (c *character) placement() mgl32.Mat4 {
	return c.rig.service.tables.Placements.Data[c.slot].Matrix()
}

// joint returns a joint's matrix in model space, in the last frame or in the one being prepared.
func (c *character) joint(joint int, number uint32) mgl32.Mat4 {
	t := c.rig.service.tables
	record := &t.Records.Data[c.slot]
	if record.Given != 0 {
		matrices, _ := t.Given(c.rig.tables, record.Given)
		return matrices[joint].Matrix()
	}
	if record.Shape != 0 && record.PlayCount+record.OverrideCount == 0 {
		return c.extras.shownShape.rest()[joint]
	}
	query := c.drawn(number)
	return query.Matrix(joint)
}

// drawn returns a query of the pose that the character shows in a frame.
func (c *character) drawn(number uint32) frame.Query {
	s := c.rig.service
	t := s.tables
	record := &t.Records.Data[c.slot]
	return frame.Query{
		Tables: t, Rig: c.rig.tables, Clock: s.drawnAt(c.slot, number),
		Plays: t.Plays.Data[record.Plays:][:record.PlayCount], Shape: record.Shape, Overrides: t.Overrides(record),
	}
}

// A Box is aligned with the world's axes. One about nothing has Min above Max.
type Box struct{ Min, Max mgl32.Vec3 }

type boundsScratch struct {
	matrices []mgl32.Mat4
	palette  []frame.Affine
	weights  []float32
}

var boundsScratches = sync.Pool{New: func() any { return new(boundsScratch) }}

// Bounds returns a box that holds every visible vertex that the last Update
// drew, morphs included. It is worked out on the host, at the cost of every joint.
func (h Character) Bounds() Box {
	box := frame.EmptyBox()
	if c := h.find("Bounds"); c != nil {
		box = c.bounds()
	}
	return Box{box.Low, box.High}
}

func (c *character) bounds() frame.Box {
	t, rig := c.rig.service.tables, c.rig.tables
	b, _ := boundsScratches.Get().(*boundsScratch)
	defer boundsScratches.Put(b)
	b.matrices, b.palette, b.weights = b.matrices[:0], b.palette[:0], b.weights[:0]
	if given := t.Records.Data[c.slot].Given; given != 0 {
		matrices, weights := t.Given(rig, given)
		for j := range matrices {
			b.matrices = append(b.matrices, matrices[j].Matrix())
		}
		b.weights = append(b.weights, weights...)
	} else {
		query := c.drawn(t.Frame - 1)
		b.matrices = query.AppendMatrices(b.matrices)
		for m := range int(rig.Morphs) {
			b.weights = append(b.weights, query.Weight(m))
		}
	}
	for _, entry := range rig.Entries {
		product := b.matrices[entry.Joint].Mul4(entry.InverseBind)
		b.palette = append(b.palette, frame.NewAffine(&product))
	}
	box := t.Enclose(c.slot, b.palette, b.weights)
	if box.Empty() {
		return box
	}
	// A back end rounds in its own way.
	margin := 1e-4*box.High.Sub(box.Low).Len() + 1e-6*box.High.Len()
	pad := mgl32.Vec3{margin, margin, margin}
	return frame.Box{Low: box.Low.Sub(pad), High: box.High.Add(pad)}
}
