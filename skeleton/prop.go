package skeleton

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/names"
)

// A Prop is a mesh that was taken out of a model, and the place where it was held.
type Prop struct {
	// Model has the mesh and its morphs on one joint, with no clips or levels of detail. Its origin
	// and axes are those of Joint, and its size is what the mesh had at rest. It shares the geometry.
	Model *Model
	// Attached to this joint of the first model, with this offset, the prop is where the mesh was.
	Joint  int
	Offset mgl32.Mat4
	// Bending is the share of the mesh's weights that other joints had. Above 0 the mesh used to bend, and the prop does not.
	Bending float32
}

// ExtractProps returns a new model without some meshes, and each of those as a prop, such as a sword that a character
// can put down. A rigid mesh is held by its own joint, and a skinned one by the joint with most of its weight.
// The new model shares the skeleton and all else, but later meshes have lower indices. Names are found as by [Model.Clip].
func (m *Model) ExtractProps(meshes ...string) (*Model, []Prop, error) {
	if err := m.Validate(); err != nil {
		return nil, nil, fmt.Errorf("skeleton: ExtractProps: %w", err)
	}
	all := make([]string, len(m.Meshes))
	for i, mesh := range m.Meshes {
		all[i] = mesh.Name
	}
	body, props, atRest := *m, make([]Prop, len(meshes)), restMatrices(m.Skeleton, nil)
	body.Meshes = slices.Clone(m.Meshes)
	for p, name := range meshes {
		i, err := names.Find("mesh", name, all)
		if err != nil {
			return nil, nil, fmt.Errorf("skeleton: ExtractProps: %w", err)
		}
		props[p], body.Meshes[i] = extractProp(m.Meshes[i], m.Skeleton, atRest), nil
	}
	body.Meshes = slices.DeleteFunc(body.Meshes, func(mesh *Mesh) bool { return mesh == nil })
	return &body, props, nil
}

func extractProp(source *Mesh, s *Skeleton, atRest []mgl32.Mat4) Prop {
	prop, mesh := Prop{Joint: source.Joint}, &Mesh{Name: source.Name, Primitives: source.Primitives}
	if source.Skin != nil && len(source.Skin.Joints) > 0 {
		// A skin of one joint keeps the inverse bind, which may shear as no joint can.
		var heaviest int
		heaviest, prop.Bending = source.heaviestJoint()
		mesh = mesh.MapPrimitives(onFirstJoint)
		prop.Joint, mesh.Skin = source.Skin.Joints[heaviest], &Skin{Joints: []int{0}, InverseBinds: []mgl32.Mat4{source.Skin.InverseBinds[heaviest]}}
	}

	root := Joint{Name: source.Name, Parent: -1, Rest: Identity(), Node: -1}
	if _, solid := Inverse(atRest[prop.Joint]); solid { // Some files hide a mesh by a scale of 0.
		root.Rest.Scale = Decompose(atRest[prop.Joint]).Scale
	}
	prop.Offset, _ = Inverse(root.Rest.Matrix())
	prop.Model = &Model{Name: source.Name, Skeleton: &Skeleton{Joints: []Joint{root}}, Meshes: []*Mesh{mesh}}
	for i, morph := range source.Morphs {
		own := s.Morphs[morph]
		own.Joint = 0
		mesh.Morphs, prop.Model.Skeleton.Morphs = append(mesh.Morphs, i), append(prop.Model.Skeleton.Morphs, own)
	}
	return prop
}

// heaviestJoint returns the index in a mesh's skin of the joint with the most weight, and the share that the others have.
func (m *Mesh) heaviestJoint() (heaviest int, others float32) {
	weights := make([]float64, len(m.Skin.Joints))
	var influences []Influence
	for _, p := range m.Primitives {
		for vertex := range p.Positions {
			influences = p.AppendInfluences(influences[:0], vertex)
			for _, influence := range influences {
				weights[influence.Joint] += float64(influence.Weight)
			}
		}
	}
	heaviest = slices.Index(weights, slices.Max(weights))
	var total float64
	for _, weight := range weights {
		total += weight
	}
	if total == 0 {
		return heaviest, 0
	}
	return heaviest, float32(1 - weights[heaviest]/total)
}

func onFirstJoint(source *Primitive) *Primitive {
	p := *source
	p.Influences, p.Joints, p.Weights = 1, make([]uint16, len(p.Positions)), slices.Repeat([]float32{1}, len(p.Positions))
	return &p
}
