package gltf

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// A revision is what one of the document's meshes or skins becomes for some nodes.
type revision struct {
	from  int // Its index in the source, or -1 for a new one.
	nodes []int
	make  func(copied object) error
}

// revisions gather the nodes that want the same change.
type revisions struct {
	byKey map[string]*revision
	all   []*revision
}

func (r *revisions) add(key string, from, node int, make func(object) error) {
	if key = fmt.Sprint(from, " ", key); r.byKey[key] == nil {
		r.byKey[key] = &revision{from: from, make: make}
		r.all = append(r.all, r.byKey[key])
	}
	r.byKey[key].nodes = append(r.byKey[key].nodes, node)
}

// apply puts each revision in its original's place if no other node needs that, and otherwise at the end of the list.
func (r *revisions) apply(w *writer, listKey, nodeKey string) error {
	users := map[int]int{}
	eachAt(w.root, "nodes/*/"+nodeKey, func(value any) any { users[indexOf(value)]++; return nil })
	for _, change := range r.all {
		copied := deepCopy(entry(w.root, listKey, change.from)).(object)
		if err := change.make(copied); err != nil {
			return err
		}
		index := change.from
		if users[index] -= len(change.nodes); index >= 0 && index < w.count(listKey) && users[index] == 0 {
			list(w.root, listKey)[index] = copied
		} else {
			index = push(w.root, listKey, copied)
		}
		for _, node := range change.nodes {
			w.node(node)[nodeKey] = index
		}
	}
	return nil
}

func (w *writer) writeMeshes() error {
	meshes, skins := &revisions{byKey: map[string]*revision{}}, &revisions{byKey: map[string]*revision{}}
	unclaimed, inSkin := map[int]*skeleton.Mesh{}, map[int]bool{}
	for _, mesh := range w.old.model.Meshes {
		unclaimed[mesh.Joint] = mesh
	}
	for _, mesh := range w.model.Meshes {
		for i := 0; mesh.Skin != nil && i < len(mesh.Skin.Joints); i++ {
			inSkin[mesh.Skin.Joints[i]] = true
		}
	}
	for _, mesh := range w.model.Meshes {
		old, node := unclaimed[mesh.Joint], w.nodeOf[mesh.Joint]
		delete(unclaimed, mesh.Joint)
		var source struct{ Mesh, Skin ref }
		switch {
		case old != nil:
			source.Mesh, source.Skin = w.old.doc.Nodes[node].Mesh, w.old.doc.Nodes[node].Skin
		case !slices.ContainsFunc(mesh.Primitives, isDrawn):
			w.Warnf("the mesh %q has no triangles, and is left out", mesh.Name)
			w.meshNodes = append(w.meshNodes, -1)
			continue
		default:
			node = w.nodeForMesh(mesh, inSkin[mesh.Joint])
		}
		w.meshNodes = append(w.meshNodes, node)
		writeDualShare(w.node(node), mesh, old)
		if names := morphNames(w.model, mesh); old == nil || !sameGeometry(old, mesh) || !slices.Equal(names, morphNames(w.old.model, old)) {
			meshes.add(geometryKey(mesh, names), source.Mesh.index(), node, func(o object) error { return w.writeGeometry(o, source.Mesh, old, mesh) })
		}
		switch {
		case mesh.Skin == nil && old != nil && old.Skin != nil:
			delete(w.node(node), "skin")
		case mesh.Skin != nil && (old == nil || !sameSkin(old.Skin, mesh.Skin)):
			skins.add(fmt.Sprintf("%p", mesh.Skin), source.Skin.index(), node, func(o object) error { w.writeSkin(o, mesh.Skin); return nil })
		}
		if weights := restWeights(w.model, mesh); old != nil && !slices.Equal(weights, restWeights(w.old.model, old)) {
			setList(w.node(node), "weights", weights)
		}
	}
	for joint := range unclaimed {
		for _, key := range []string{"mesh", "skin", "weights"} {
			delete(w.node(w.nodeOf[joint]), key)
		}
	}
	if err := meshes.apply(w, "meshes", "mesh"); err != nil {
		return err
	}
	return skins.apply(w, "skins", "skin")
}

func isDrawn(p *skeleton.Primitive) bool { return len(p.Indices) > 0 }

// nodeForMesh returns the node for a new mesh. A node shows one mesh, and importers dislike a skinned one on a joint.
func (w *writer) nodeForMesh(mesh *skeleton.Mesh, isJoint bool) int {
	node, parent := w.nodeOf[mesh.Joint], mesh.Joint
	if mesh.Skin != nil {
		parent = -1
	}
	if w.node(node)["mesh"] != nil || slices.Contains(w.meshNodes, node) || mesh.Skin != nil && isJoint {
		node = w.addNode(parent)
		// A second "head" would make the joint's name ambiguous. A node with none leaves the mesh its own.
		if !slices.ContainsFunc(w.model.Skeleton.Joints, func(joint skeleton.Joint) bool { return joint.Name == mesh.Name }) {
			setName(w.node(node), mesh.Name)
		}
	}
	if weights := restWeights(w.model, mesh); slices.ContainsFunc(weights, func(weight any) bool { return weight != float32(0) }) {
		w.node(node)["weights"] = weights
	}
	return node
}

func restWeights(model *skeleton.Model, mesh *skeleton.Mesh) (weights []any) {
	for _, m := range mesh.Morphs {
		weights = append(weights, model.Skeleton.Morphs[m].Rest)
	}
	return weights
}

func morphNames(model *skeleton.Model, mesh *skeleton.Mesh) (names []any) {
	for _, m := range mesh.Morphs {
		names = append(names, model.Skeleton.Morphs[m].Name)
	}
	return names
}

// geometryKey is the same for meshes that share their primitives and their morphs' names.
func geometryKey(mesh *skeleton.Mesh, morphNames []any) string {
	key := fmt.Appendf(nil, "%v %q", mesh.Skin == nil, morphNames)
	for _, p := range mesh.Primitives {
		key = fmt.Appendf(key, "%p", p)
	}
	return string(key)
}

func sameGeometry(old, mesh *skeleton.Mesh) bool {
	return (old.Skin == nil) == (mesh.Skin == nil) && slices.EqualFunc(old.Primitives, mesh.Primitives, samePrimitive)
}

func sameSkin(old, skin *skeleton.Skin) bool {
	return old != nil && slices.Equal(old.Joints, skin.Joints) && slices.Equal(old.InverseBinds, skin.InverseBinds)
}

func (w *writer) writeSkin(o object, skin *skeleton.Skin) {
	var nodes []any
	for _, joint := range skin.Joints {
		nodes = append(nodes, w.nodeOf[joint])
	}
	if !slices.EqualFunc(nodes, list(o, "joints"), func(a, b any) bool { return a == indexOf(b) }) {
		o["joints"] = nodes
		delete(o, "skeleton") // It may no longer be above them all.
	}
	binds := slices.Clone(skin.InverseBinds)
	for i := range binds {
		binds[i].SetRow(3, mgl32.Vec4{0, 0, 0, 1}) // Inverting leaves rounding errors there, which glTF forbids.
	}
	o["inverseBindMatrices"] = addAccessor(w, flatten(binds), layout{kind: "MAT4", component: float32Type})
}

func (w *writer) writeGeometry(o object, from ref, old, mesh *skeleton.Mesh) error {
	var primitives []any
	for i, p := range mesh.Primitives {
		patch := primitivePatch{writer: w, object: entry(o, "primitives", i), old: &skeleton.Primitive{}, new: p, skinned: mesh.Skin != nil}
		switch {
		case old != nil && i < len(old.Primitives) && sameSurface(old.Primitives[i], p):
			patch.source, patch.old, patch.wasSkinned = &w.old.doc.Meshes[from.index()].Primitives[i], old.Primitives[i], old.Skin != nil
		case !isDrawn(p):
			continue
		case len(patch.object) > 0:
			w.Warnf("primitive %d of %q has another surface, and keeps only what a model holds", i, mesh.Name)
			patch.object = object{}
		}
		if err := patch.write(); err != nil {
			return fmt.Errorf("mesh %q: primitive %d: %w", mesh.Name, i, err)
		}
		primitives = append(primitives, patch.object)
	}
	o["primitives"] = primitives
	if old == nil {
		setName(o, mesh.Name)
	}
	if old == nil || len(old.Morphs) != len(mesh.Morphs) {
		setList(o, "weights", restWeights(w.model, mesh))
	}
	if names := morphNames(w.model, mesh); old == nil || !slices.Equal(names, morphNames(w.old.model, old)) {
		if dropChild(o, "extras", "targetNames"); names != nil {
			child(o, "extras")["targetNames"] = names
		}
	}
	return nil
}
