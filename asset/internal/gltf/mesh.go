package gltf

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/sinew/sinew/skeleton"
)

// A geometry is one of the file's meshes, which many nodes may show.
type geometry struct {
	primitives []*skeleton.Primitive
	morphs     []skeleton.Morph // With no joint.
	vertices   int
	shown      bool
	fitsSkin   int // The fewest joints of a skin that it has been checked against, or 0.
}

// showMesh adds the mesh of a joint's node, and its morphs.
func (r *reader) showMesh(joint int, n *node) error {
	g, err := once(r.meshes, r.doc.Meshes, n.Mesh, "mesh", r.readGeometry)
	if err != nil {
		return err
	}
	if g.shown { // The first time, they were counted before they were read.
		if err := r.AddVertices(g.vertices); err != nil {
			return err
		}
	}
	g.shown = true
	if err := r.Reserve(len(g.morphs)+len(g.primitives), 64); err != nil {
		return err
	}
	s := r.model.Skeleton
	mesh := &skeleton.Mesh{Name: cmp.Or(n.Name, r.doc.Meshes[n.Mesh.index()].Name), Joint: joint, Primitives: g.primitives}
	for i, morph := range g.morphs {
		if morph.Joint = joint; i < len(n.Weights) {
			morph.Rest = n.Weights[i]
		}
		mesh.Morphs, s.Morphs = append(mesh.Morphs, len(s.Morphs)), append(s.Morphs, morph)
	}
	r.morphsOf[joint] = mesh.Morphs
	r.model.Meshes = append(r.model.Meshes, mesh)
	if n.Skin.set() {
		mesh.DualQuaternions = r.readDualShare(n)
		return r.bind(mesh, g, n.Skin)
	}
	return nil
}

func (r *reader) readGeometry(index int, m *mesh) (*geometry, error) {
	targets := 0
	for _, p := range m.Primitives {
		targets = max(targets, len(p.Targets))
	}
	g := &geometry{morphs: make([]skeleton.Morph, targets)}
	for i := range m.Primitives {
		source, place := &m.Primitives[i], fmt.Sprintf("%s: primitive %d", label("mesh", index, m.Name), i)
		if len(source.Targets) != targets && len(source.Targets) != 0 {
			r.Warnf("%s has %d of the mesh's %d morph targets; the others leave it alone", place, len(source.Targets), targets)
		}
		p, err := r.readPrimitive(source, targets, place)
		if err != nil {
			return nil, fmt.Errorf("primitive %d: %w", i, err)
		}
		g.primitives, g.vertices = append(g.primitives, p), g.vertices+len(p.Positions)
	}
	names := targetNames(m.Extras)
	for i := 0; names == nil && i < len(m.Primitives); i++ {
		names = targetNames(m.Primitives[i].Extras) // Where early VRM exporters put them.
	}
	for i := range g.morphs {
		if i < len(names) {
			g.morphs[i].Name = names[i]
		}
		if i < len(m.Weights) {
			g.morphs[i].Rest = m.Weights[i]
		}
	}
	return g, nil
}

func targetNames(extras json.RawMessage) []string {
	var known struct{ TargetNames []string }
	_ = json.Unmarshal(extras, &known) // Extras may be anything at all.
	return known.TargetNames
}
