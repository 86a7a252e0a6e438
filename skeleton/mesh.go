package skeleton

import "github.com/go-gl/mathgl/mgl32"

// A Mesh is geometry that a skeleton moves, and that is shown or hidden as one.
type Mesh struct {
	Name       string
	Joint      int          // The joint that carries it. Only a mesh with no skin follows that joint.
	Skin       *Skin        // Nil for a rigid mesh.
	Morphs     []int        // For each morph target of the primitives, its weight's index in Skeleton.Morphs.
	Primitives []*Primitive // Meshes may share them.

	// Levels has the primitives to show at each of [Model.Levels], in place of
	// Primitives and with the same skin and morphs. An empty one shows nothing.
	// The last serves all later levels, and with none Primitives serves them all.
	Levels [][]*Primitive

	// DualQuaternions is how much of its skinning is by dual quaternions, from 0
	// to 1, and the rest is linear. They keep the volume of a twisted limb, and
	// bulge at a sharp bend. A rigid mesh ignores it. See [Model.WithDualQuaternions].
	DualQuaternions float32
}

// A Skin lists the joints that a mesh's vertices are weighted to.
type Skin struct {
	Joints       []int        // Indices in Skeleton.Joints.
	InverseBinds []mgl32.Mat4 // One for each joint: from the mesh's space to that joint's, in the bind pose.
}

// A Primitive is a list of triangles with one material. Each optional
// attribute is nil or has a value for every position.
type Primitive struct {
	Positions []mgl32.Vec3
	Normals   []mgl32.Vec3 // Optional. Without them the surface is shaded flat.
	Tangents  []mgl32.Vec4 // Optional. W is 1 or -1, the side of the bitangent.
	UVs       []mgl32.Vec2 // Optional. Where the material's texture is read, with 0,0 at its top left.
	Colors    []mgl32.Vec4 // Optional. Linear RGBA, which multiplies the material's.
	Indices   []uint32     // Three for each triangle, anticlockwise. With none, nothing is drawn.

	// Each vertex has Influences consecutive entries in Joints and in Weights.
	// Joints index Skin.Joints. Weights are rescaled to sum to 1, and a vertex
	// whose weights are all 0 follows its first joint. A rigid mesh ignores all three.
	Influences int
	Joints     []uint16
	Weights    []float32

	Targets  []Target  // One for each of Mesh.Morphs.
	Material *Material // Nil for plain white.
}

// A Target is what a morph adds to each vertex at weight 1. Each slice is nil
// or has a value for every position.
type Target struct {
	Positions []mgl32.Vec3
	Normals   []mgl32.Vec3
	Tangents  []mgl32.Vec3
}

// An Influence is one joint's share of a vertex.
type Influence struct {
	Joint  int // Index in Skin.Joints.
	Weight float32
}

// AppendInfluences appends to dst the joints that move a vertex of a skinned
// mesh, with weights that are above 0 and sum to 1. A game that skins
// vertices of its own gets what Sinew does by filling its buffers from these.
func (p *Primitive) AppendInfluences(dst []Influence, vertex int) []Influence {
	first := vertex * p.Influences
	weights := p.Weights[first:][:p.Influences]
	var sum float64
	for _, weight := range weights {
		sum += float64(weight)
	}
	if sum == 0 {
		return append(dst, Influence{int(p.Joints[first]), 1})
	}
	for i, weight := range weights {
		if weight > 0 {
			dst = append(dst, Influence{int(p.Joints[first+i]), float32(float64(weight) / sum)})
		}
	}
	return dst
}
