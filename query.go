package sinew

import (
	"fmt"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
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

// A Forecast gives a character's joints as they will be at the next Update. The
// zero value is ready, and each goroutine needs its own.
type Forecast struct {
	character Character
	query     frame.Query
}

// Set looks at a character as it will be dt seconds on. The forecast holds
// until the character or its rig is changed, or the service is updated.
func (f *Forecast) Set(h Character, dt float64) error {
	f.character = Character{}
	c, err := h.get()
	if err != nil {
		return fmt.Errorf("sinew: Forecast: %w", err)
	}
	step, err := ticks("dt", dt)
	if err != nil {
		return fmt.Errorf("sinew: Forecast: %w", err)
	}
	t := h.service.tables
	plays, _ := c.encode(f.query.Plays[:0], t.Clock+step)
	f.character, f.query = h, frame.Query{Tables: t, Rig: c.rig.tables, Plays: plays, Clock: t.Clock + step}
	if c.extras != nil {
		f.query.Shape = c.extras.shape.address()
	}
	return nil
}

// find returns the character, if it is still as Set saw it and has a joint.
func (f *Forecast) find(joint int) *character {
	c, err := f.character.get()
	if err != nil || c.rig.tables != f.query.Rig || c.rig.checkJoint(joint) != nil {
		return nil
	}
	return c
}

// Local returns the transform that the clips and the shape give a joint, in its
// parent's space, or the identity if there is no such joint. It leaves overrides
// out, so IK that starts from it never starts from its own last result.
func (f *Forecast) Local(joint int) skeleton.Transform {
	if f.find(joint) == nil {
		return skeleton.Identity()
	}
	return f.query.Local(joint)
}

// Joint returns the matrix that the next Update will draw a joint with, in model
// space: overrides, an uploaded pose and the update rate all count.
func (f *Forecast) Joint(joint int) mgl32.Mat4 {
	c := f.find(joint)
	switch {
	case c == nil:
		return mgl32.Ident4()
	case !c.follows(f.query.Tables.Frame):
		return c.joint(joint, f.query.Tables.Frame-1)
	case c.extras == nil:
		return f.query.Matrix(joint)
	case c.extras.given != nil:
		return frame.Cast[frame.Affine](c.extras.given)[joint].Matrix()
	}
	query := f.query
	if query.Overrides = c.extras.overrides; c.rate == Frozen {
		query.Clock = c.poseClock()
		query.Plays, _ = c.encode(nil, query.Clock)
	}
	return query.Matrix(joint)
}
