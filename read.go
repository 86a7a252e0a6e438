package sinew

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/bridge"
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

	// With Output.Bounds or a view, these are about the visible meshes, at Placement. InView
	// is for the first view; with none, it is true unless the character is hidden.
	Bounds Box
	InView bool
	// Level is the level of detail that it was drawn at; see [Levels].
	Level int

	rig      *frame.Rig
	vertices []float32
	history  bool
	skipped  Character // It has no vertices until they are asked for.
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
//
// The host poses a character that every view skipped, at its finest level and with no motion. [Character.InView] avoids that.
func (h Character) Read() (Drawn, error) {
	c := h.lookUp()
	switch {
	case c == nil:
		return Drawn{}, fmt.Errorf("sinew: Read: %w", ErrStale)
	case c.dirty&noOutput != 0:
		return Drawn{}, errors.New("sinew: Read: the character has no output until the next Update")
	}
	s, rig := h.service, c.rig.tables
	output, vertices, sight, err := c.read()
	if err != nil {
		return Drawn{}, fmt.Errorf("sinew: Read: %w", err)
	}
	d := Drawn{
		Palette: frame.Cast[[3]mgl32.Vec4](output)[:len(rig.Entries)], Weights: frame.Cast[float32](output[rig.Weights:])[:rig.Morphs],
		Placement: c.placement(), InView: c.status&unseen == 0, Level: sight.Level(),
		rig: rig, vertices: vertices, history: s.tables.Options&frame.History != 0,
	}
	if sight == 0 {
		d.skipped = h
	}
	if d.history {
		d.PreviousPalette = frame.Cast[[3]mgl32.Vec4](output[rig.Previous:])[:len(rig.Entries)]
		d.PreviousPlacement = (*frame.Affine)(output[rig.Previous+rig.Carried:]).Matrix()
	}
	if s.hasBounds {
		box := s.tables.Enclose(c.slot, frame.Cast[frame.Affine](output), d.Weights)
		d.Bounds, d.InView = Box{box.Low, box.High}, !box.Empty()
		if s.tables.ViewCount > 0 {
			d.InView = d.InView && sight.Views()&1 != 0 && box.InView(&s.tables.Planes[0])
		}
	}
	return d, nil
}

// read returns the character's ranges of its page or, if it was skipped, a palette like them from the host.
func (c *character) read() (output []mgl32.Vec4, vertices []float32, sight frame.Sight, err error) {
	s := c.rig.service
	sight = frame.Live
	if s.tables.Options&frame.Culling != 0 {
		sight, err = s.evaluator.ReadSight(c.slot)
	}
	switch {
	case err != nil:
	case sight == 0:
		output = s.host.Output(c.slot, c.drawnAt(s.tables.Frame-1))
	default:
		output, vertices, err = s.evaluator.Read(int(c.output.Page), c.output.Palette, c.output.Vertices)
	}
	return output, vertices, sight, err
}

func init() {
	bridge.Drawable = func(character any, views *frame.Views) *frame.Rig {
		c := character.(*Character).lookUp()
		t := c.tables()
		if c.status&unseen != 0 || c.dirty&noOutput != 0 || t.ViewCount > 0 && views.Seeing(&t.Placements.Data[c.slot], t.Radii.Data[c.slot]) == 0 {
			return nil
		}
		return c.rig.tables
	}
	bridge.Tables = func(rig any) *frame.Rig {
		if r := rig.(*Rig); r.alive() {
			return r.tables
		}
		return nil
	}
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
// In a rig with [Levels], the primitive is one of the mesh's AtLevel(d.Level).
func (d Drawn) Vertices(mesh, primitive int) (v Vertices) {
	if c := d.skipped.lookUp(); c != nil && c.dirty&noOutput == 0 && c.rig.tables == d.rig {
		d.vertices = c.rig.service.host.Vertices(c.slot, c.drawnAt(c.tables().Frame-1))
	}
	for i := 0; len(d.vertices) > 0 && i < len(d.rig.Parts); i++ {
		part := &d.rig.Parts[i]
		if int(part.Mesh) != mesh || part.Primitive != primitive || !part.ShownAt(d.Level) {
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
