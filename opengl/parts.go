package opengl

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/skeleton"
)

// A Vertex is 24 floats, as a vertex buffer takes them. It will gain no field.
type Vertex struct {
	Position mgl32.Vec3
	Normal   mgl32.Vec3 // 0 if the primitive has none.
	Tangent  mgl32.Vec4 // Likewise. W is the side of the bitangent.
	UV       mgl32.Vec2 // With 0, 0 at the start of the image's first row.
	Color    mgl32.Vec4 // Linear RGBA, or white. The material's is not in it.
	Joints   mgl32.Vec4 // Indices in [sinew.Drawn].Palette, as floats since every engine takes those.
	Weights  mgl32.Vec4 // The greatest first. They sum to 1.
}

// A Part is one primitive of a mesh, and one draw call.
type Part struct {
	// Mesh and Primitive are its indices, as [sinew.Character.Shows] and [sinew.Drawn.Vertices] take them.
	Mesh, Primitive int

	Vertices []Vertex
	Indices  []uint32           // The model's own, which must not be changed.
	Material *skeleton.Material // Nil for plain white.

	// Warnings has a sentence for each thing that Sinew does to the primitive and the snippet does not: influences
	// past the four greatest, morphs, and dual quaternions. With none, the two agree.
	Warnings []string
}

// Parts returns what a rig shows at a level of detail, such as [sinew.Drawn].Level. A rig with no [sinew.Levels]
// has only level 0. A rigid mesh is weighted to one matrix, so one shader draws them all. Morphs are fixed at their rest weights.
//
// The parts serve every character of the rig, until [sinew.Rig.Replace].
func Parts(rig *sinew.Rig, level int) ([]Part, error) {
	tables := bridge.Tables(rig)
	if tables == nil {
		return nil, fmt.Errorf("opengl: Parts: the rig: %w", sinew.ErrStale)
	}
	if levels := max(len(tables.Detail), 1); level < 0 || level >= levels {
		return nil, fmt.Errorf("opengl: Parts: there is no level %d: the rig has %d", level, levels)
	}
	var parts []Part
	for i := range tables.Parts {
		if from := &tables.Parts[i]; from.ShownAt(level) {
			source, mesh := from.Source(), tables.Model.Meshes[from.Mesh]
			part := Part{Mesh: int(from.Mesh), Primitive: from.Primitive, Vertices: attributes(source), Indices: source.Indices, Material: source.Material}
			part.weigh(source, mesh, tables.MeshEntries[from.Mesh])
			part.morph(source, mesh, tables.Model.Skeleton)
			parts = append(parts, part)
		}
	}
	return parts, nil
}

func attributes(p *skeleton.Primitive) []Vertex {
	vertices := make([]Vertex, len(p.Positions))
	for v, position := range p.Positions {
		vertices[v] = Vertex{
			Position: position, Normal: at(p.Normals, v, mgl32.Vec3{}), Tangent: at(p.Tangents, v, mgl32.Vec4{}),
			UV: at(p.UVs, v, mgl32.Vec2{}), Color: at(p.Colors, v, mgl32.Vec4{1, 1, 1, 1}),
		}
	}
	return vertices
}

// at reads an optional attribute.
func at[T any](values []T, vertex int, otherwise T) T {
	if len(values) == 0 {
		return otherwise
	}
	return values[vertex]
}

// weigh keeps each vertex's four greatest influences. Entries has the place in the palette of each joint of the skin.
func (p *Part) weigh(source *skeleton.Primitive, mesh *skeleton.Mesh, entries []int) {
	influences := []skeleton.Influence{{Weight: 1}}
	var cut int
	var mostLost float32
	for v := range p.Vertices {
		if mesh.Skin != nil {
			influences = merged(source.AppendInfluences(influences[:0], v))
		}
		kept := influences[:min(4, len(influences))]
		var sum float32
		for _, influence := range kept {
			sum += influence.Weight
		}
		for i, influence := range kept {
			p.Vertices[v].Joints[i], p.Vertices[v].Weights[i] = float32(entries[influence.Joint]), influence.Weight/sum
		}
		if len(influences) > len(kept) {
			cut, mostLost = cut+1, max(mostLost, 1-sum)
		}
	}
	if cut > 0 {
		p.Warnings = append(p.Warnings, fmt.Sprintf("mesh %q: %d of %d vertices have more than four joints, and lose up to %.2g%% of their weight",
			mesh.Name, cut, len(p.Vertices), 100*mostLost))
	}
	if mesh.Skin != nil && mesh.DualQuaternions != 0 {
		p.Warnings = append(p.Warnings, fmt.Sprintf("mesh %q: it is skinned linearly, not by dual quaternions", mesh.Name))
	}
}

// merged returns influences from the greatest down. A joint that a file lists twice takes one place.
func merged(influences []skeleton.Influence) []skeleton.Influence {
	distinct := influences[:0]
	for _, influence := range influences {
		if i := slices.IndexFunc(distinct, func(other skeleton.Influence) bool { return other.Joint == influence.Joint }); i >= 0 {
			distinct[i].Weight += influence.Weight
		} else {
			distinct = append(distinct, influence)
		}
	}
	slices.SortStableFunc(distinct, func(a, b skeleton.Influence) int { return cmp.Compare(b.Weight, a.Weight) })
	return distinct
}

// morph applies the rest weights.
func (p *Part) morph(source *skeleton.Primitive, mesh *skeleton.Mesh, s *skeleton.Skeleton) {
	var moving int
	for t, target := range source.Targets {
		moves := func(delta mgl32.Vec3) bool { return delta != mgl32.Vec3{} }
		if !slices.ContainsFunc(target.Positions, moves) && !slices.ContainsFunc(target.Normals, moves) && !slices.ContainsFunc(target.Tangents, moves) {
			continue
		}
		moving++
		weight := s.Morphs[mesh.Morphs[t]].Rest
		for v, delta := range target.Positions {
			p.Vertices[v].Position = p.Vertices[v].Position.Add(delta.Mul(weight))
		}
		for v := range min(len(target.Normals), len(source.Normals)) {
			p.Vertices[v].Normal = p.Vertices[v].Normal.Add(target.Normals[v].Mul(weight))
		}
		for v := range min(len(target.Tangents), len(source.Tangents)) {
			p.Vertices[v].Tangent = p.Vertices[v].Tangent.Add(target.Tangents[v].Mul(weight).Vec4(0))
		}
	}
	if moving > 0 {
		p.Warnings = append(p.Warnings, fmt.Sprintf("mesh %q: its morphs, of which %d move this primitive, stay at their rest weights", mesh.Name, moving))
	}
}
