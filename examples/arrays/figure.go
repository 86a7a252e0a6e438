package main

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/skeleton"
)

// A figure is a character as an engine holds it.
type figure struct {
	character sinew.Character
	placement mgl32.Mat4 // The model matrix: the arrays are in model space.
	parts     []part
}

// A part is one draw call.
type part struct {
	mesh, primitive int
	visible         bool

	// Its Indices, UVs, Colors and Material never change, so an engine uploads them once.
	source *skeleton.Primitive
	// These have three numbers for each vertex, and change in every frame.
	positions, normals []float32
}

func newFigure(character sinew.Character) *figure {
	f := &figure{character: character}
	for m, mesh := range character.Rig().Model().Meshes {
		for p, source := range mesh.Primitives {
			size := 3 * len(source.Positions)
			f.parts = append(f.parts, part{
				mesh: m, primitive: p, source: source,
				positions: make([]float32, size), normals: make([]float32, size),
			})
		}
	}
	return f
}

// refill takes what the last Update skinned. It allocates nothing.
//
// An engine that takes interleaved vertices, and normalises in its shader, needs
// no copy at all: Surface is a position and a normal in every 24 bytes.
func (f *figure) refill() error {
	drawn, err := f.character.Read()
	if err != nil {
		return err
	}
	f.placement = drawn.Placement
	for i := range f.parts {
		p := &f.parts[i]
		if p.visible = f.character.Shows(p.mesh); !p.visible {
			continue
		}
		for v, vertex := range drawn.Vertices(p.mesh, p.primitive).Surface {
			if length := vertex.Normal.Len(); length > 0 {
				vertex.Normal = vertex.Normal.Mul(1 / length)
			}
			copy(p.positions[3*v:], vertex.Position[:])
			copy(p.normals[3*v:], vertex.Normal[:])
		}
	}
	return nil
}
