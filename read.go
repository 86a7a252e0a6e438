package sinew

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
)

// Drawn is what the back end made of one character in the last Update. Its
// slices hold until the next. Treat them as read-only: on the CPU they are the back end's own.
type Drawn struct {
	// Palette has the top three rows of each skinning matrix, in model space; see [Rig.PaletteIndices].
	Palette   [][3]mgl32.Vec4
	Weights   []float32 // One for each of the skeleton's morphs.
	Placement mgl32.Mat4

	// With Output.MotionVectors, these are what was drawn one frame earlier.
	PreviousPalette   [][3]mgl32.Vec4
	PreviousPlacement mgl32.Mat4

	// With Output.Bounds or a view, these are about the visible meshes. Without, InView is true unless the character is hidden.
	Bounds Box
	InView bool

	rig      *frame.Rig
	vertices []float32
	history  bool
}

// Vertices are one skinned primitive, in model space. Normals and tangents point
// the right way under any scale, but are not normalised. A hidden mesh's are stale.
type Vertices struct {
	// Surface has the position and the normal of each vertex. The normal is 0 if the primitive has none.
	Surface []Vertex
	// Tangents is nil if the primitive has none.
	Tangents []mgl32.Vec4
	// Previous has, with Output.MotionVectors, the positions of one frame earlier. Its normals mean nothing.
	Previous []Vertex
}

// A Vertex is six floats, as a vertex buffer takes them. It will gain no field.
type Vertex struct{ Position, Normal mgl32.Vec3 }

// Read returns the character's output. On the CPU that costs nothing. On the
// GPU it waits for the frame and copies, so it suits tools and tests; a game draws batches instead.
func (h Character) Read() (Drawn, error) {
	c := h.lookUp()
	switch {
	case c == nil:
		return Drawn{}, fmt.Errorf("sinew: Read: %w", ErrStale)
	case c.dirty&noOutput != 0:
		return Drawn{}, errors.New("sinew: Read: the character has no output until the next Update")
	}
	s, rig := h.service, c.rig.tables
	output, vertices, err := s.evaluator.Read(int(c.output.Page), c.output.Palette, c.output.Vertices)
	if err != nil {
		return Drawn{}, fmt.Errorf("sinew: Read: %w", err)
	}
	d := Drawn{
		Palette: frame.Cast[[3]mgl32.Vec4](output)[:len(rig.Entries)], Weights: frame.Cast[float32](output[rig.Weights:])[:rig.Morphs],
		Placement: c.placement(), InView: c.status&invisible == 0,
		rig: rig, vertices: vertices, history: s.tables.Options&frame.History != 0,
	}
	if d.history {
		d.PreviousPalette = frame.Cast[[3]mgl32.Vec4](output[rig.Previous:])[:len(rig.Entries)]
		d.PreviousPlacement = (*frame.Affine)(output[rig.Previous+rig.Carried:]).Matrix()
	}
	if s.hasBounds {
		extents, err := s.evaluator.ReadExtents(frame.Span{At: c.slot, Len: 1})
		if err != nil {
			return Drawn{}, fmt.Errorf("sinew: Read: %w", err)
		}
		d.Bounds, d.InView = Box{extents[0].Low, extents[0].High}, extents[0].InView != 0
	}
	return d, nil
}

// Joint returns a joint's matrix in model space. It reports false unless the rig was added with [EveryJoint].
func (d Drawn) Joint(joint int) (mgl32.Mat4, bool) {
	if d.rig == nil || joint < 0 || joint >= len(d.rig.JointEntries) {
		return mgl32.Ident4(), false
	}
	return (*frame.Affine)(&d.Palette[d.rig.JointEntries[joint]]).Matrix(), true
}

// Vertices returns one primitive of one of the model's meshes, in the order of
// its Positions, so that its Indices, UVs and Colors still apply. There are none with Output.SkinInShader.
func (d Drawn) Vertices(mesh, primitive int) (v Vertices) {
	for i := 0; len(d.vertices) > 0 && i < len(d.rig.Parts); i++ {
		part := &d.rig.Parts[i]
		if int(part.Mesh) != mesh || part.Primitive != primitive {
			continue
		}
		v.Surface = frame.Cast[Vertex](d.vertices[part.Output:][:6*part.Count])
		if part.Tangents != 0 {
			v.Tangents = frame.Cast[mgl32.Vec4](d.vertices[part.OutputTangents:][:4*part.Count])
		}
		if d.history {
			v.Previous = frame.Cast[Vertex](d.vertices[part.OutputPrevious:][:6*part.Count])
		}
	}
	return v
}
