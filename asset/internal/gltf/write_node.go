package gltf

import (
	"errors"
	"slices"

	"github.com/sinew/sinew/skeleton"
)

func (w *writer) node(index int) object { return entry(w.root, "nodes", index) }

func (w *writer) writeNodes() error {
	old, joints := w.old.model.Skeleton.Joints, w.model.Skeleton.Joints
	if len(joints) < len(old) || !slices.EqualFunc(old, joints[:len(old)], func(a, b skeleton.Joint) bool { return (a.Node == b.Node || b.Node < 0) && a.Parent == b.Parent }) {
		return errors.New("the model does not start with the joints of the file that it is saved through")
	}
	for j, joint := range joints {
		was := skeleton.Joint{Rest: skeleton.Identity()}
		if j < len(old) {
			was, w.nodeOf = old[j], append(w.nodeOf, old[j].Node)
		} else {
			w.nodeOf = append(w.nodeOf, w.addNode(joint.Parent))
		}
		node := w.node(w.nodeOf[j])
		if joint.Name != was.Name {
			setName(node, joint.Name)
		}
		if joint.Rest != was.Rest {
			setTransform(node, joint.Rest, was.Rest)
		}
	}
	return nil
}

// addNode returns a new node under a joint or, for -1, at the top of the scene.
func (w *writer) addNode(parent int) int {
	node := push(w.root, "nodes", object{})
	if parent >= 0 {
		push(w.node(w.nodeOf[parent]), "children", node)
		return node
	}
	if node == 0 {
		w.root["scene"], w.root["scenes"] = 0, []any{object{}}
	}
	// Where there is no scene or it is empty, every root is shown.
	if scene := entry(w.root, "scenes", max(0, w.old.doc.Scene.index())); len(list(scene, "nodes")) > 0 || len(w.old.doc.Nodes) == 0 {
		push(scene, "nodes", node)
	}
	return node
}

// setTransform writes the parts of a node's transform that have changed, or all of them in place of a matrix.
func setTransform(node object, t, was skeleton.Transform) {
	identity, whole := skeleton.Identity(), node["matrix"] != nil
	delete(node, "matrix")
	set := func(key string, value any, changed, usual bool) {
		if changed || whole {
			if node[key] = value; usual {
				delete(node, key)
			}
		}
	}
	rotation := t.Rotation.V.Vec4(t.Rotation.W)
	set("translation", t.Translation, t.Translation != was.Translation, t.Translation == identity.Translation)
	set("rotation", rotation.Normalize(), t.Rotation != was.Rotation, t.Rotation == identity.Rotation)
	set("scale", t.Scale, t.Scale != was.Scale, t.Scale == identity.Scale)
}

// joinRoots puts one node above those top nodes of a new document that share a skin, since glTF requires a common root.
func (w *writer) joinRoots() error {
	if len(w.old.doc.Nodes) > 0 {
		return nil
	}
	const name = "Scene"
	joints := w.model.Skeleton.Joints
	top, joined := make([]int, len(joints)), map[any]bool{}
	for j, joint := range joints {
		top[j] = w.nodeOf[j]
		if joint.Parent >= 0 {
			top[j] = top[joint.Parent]
		}
	}
	for _, mesh := range w.model.Meshes {
		if skin := mesh.Skin; skin != nil && slices.ContainsFunc(skin.Joints, func(j int) bool { return top[j] != top[skin.Joints[0]] }) {
			for _, j := range skin.Joints {
				joined[top[j]] = true
			}
		}
	}
	if len(joined) == 0 {
		return nil
	}
	scene, root := entry(w.root, "scenes", 0), object{}
	for _, node := range list(scene, "nodes") {
		if joined[node] {
			push(root, "children", node)
		}
	}
	if !slices.ContainsFunc(joints, func(joint skeleton.Joint) bool { return joint.Name == name }) {
		setName(root, name)
	}
	others := slices.DeleteFunc(list(scene, "nodes"), func(node any) bool { return joined[node] })
	scene["nodes"] = append([]any{push(w.root, "nodes", root)}, others...)
	return nil
}
