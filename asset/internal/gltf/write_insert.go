package gltf

import (
	"encoding/json"
	"slices"

	"github.com/sinew/sinew/skeleton"
)

// insertNodes adds a node for each joint that the model has put above some of the document's. It
// then reads the document again, so that the other steps find the same joints in both.
func (w *writer) insertNodes(source *Source) error {
	old, joints := w.old.model.Skeleton.Joints, w.model.Skeleton.Joints
	known := func(joint skeleton.Joint) bool { return joint.Node >= 0 && joint.Node < len(w.old.doc.Nodes) }
	nodeOf, inserted := make([]int, len(joints)), 0
	for j, joint := range joints {
		if j-inserted >= len(old) {
			break
		}
		if nodeOf[j] = joint.Node; joint.Node >= 0 {
			continue
		}
		inserted++
		nodeOf[j] = push(w.root, "nodes", object{})
		if j+1 == len(joints) || joints[j+1].Parent != j || !known(joints[j+1]) || joint.Parent >= 0 && nodeOf[joint.Parent] < 0 {
			return nil // It is above none of them, which writeNodes reports.
		}
		for _, child := range joints {
			if child.Parent == j && known(child) {
				push(w.node(nodeOf[j]), "children", child.Node)
			}
		}
		if joint.Parent >= 0 {
			standIn(w.node(nodeOf[joint.Parent]), "children", nodeOf[j], list(w.node(nodeOf[j]), "children"))
			continue
		}
		for i := range w.count("scenes") {
			standIn(entry(w.root, "scenes", i), "nodes", nodeOf[j], list(w.node(nodeOf[j]), "children"))
		}
	}
	if inserted == 0 {
		return nil
	}
	text, err := json.Marshal(w.root)
	if err != nil {
		return err
	}
	changed := *source
	changed.JSON = text
	return w.open(&changed)
}

// standIn puts a node in a list in place of the first of some others, and takes those out.
func standIn(o object, key string, node int, others []any) {
	isOther := func(entry any) bool { return slices.Contains(others, any(indexOf(entry))) }
	if first := slices.IndexFunc(list(o, key), isOther); first >= 0 {
		list(o, key)[first] = node
		setList(o, key, slices.DeleteFunc(list(o, key), isOther))
	}
}
