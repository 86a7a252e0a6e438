package gltf

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset/internal/intake"
	"github.com/sinew/sinew/skeleton"
)

// readScene makes the joints, and the meshes that they show.
func (r *reader) readScene() error {
	if len(r.doc.Nodes) == 0 {
		return errors.New("the file has no nodes, so there is nothing to show or to animate")
	}
	if err := intake.Within(len(r.doc.Nodes), r.Limits.Nodes, "nodes", "Nodes"); err != nil {
		return err
	}
	tree, err := r.readTree()
	if err != nil {
		return err
	}
	r.tree = tree
	tops, err := r.sceneNodes(tree)
	if err != nil {
		return err
	}
	shown := make([]bool, len(r.doc.Nodes))
	tree.walk(tops, func(n int) bool {
		first := !shown[n]
		shown[n] = true
		return first
	})
	if err := r.readJoints(tree, tops, r.needed(tree, shown)); err != nil {
		return err
	}
	for j, joint := range r.model.Skeleton.Joints {
		if n := &r.doc.Nodes[joint.Node]; shown[joint.Node] && n.Mesh.set() {
			if err := r.showMesh(j, n); err != nil {
				return fmt.Errorf("%s: %w", r.nodeName(joint.Node), err)
			}
		}
	}
	return nil
}

func (r *reader) nodeName(n int) string { return label("node", n, r.doc.Nodes[n].Name) }

func label(kind string, index int, name string) string {
	if name == "" {
		return fmt.Sprintf("%s %d", kind, index)
	}
	return fmt.Sprintf("%s %d %.100q", kind, index, name)
}

// A tree is the hierarchy of all the file's nodes.
type tree struct {
	parents  []int
	children [][]int
	roots    []int
}

// walk visits nodes depth first, and goes below those for which visit returns true.
func (t *tree) walk(tops []int, visit func(node int) bool) {
	stack := slices.Clone(tops)
	slices.Reverse(stack)
	for len(stack) > 0 {
		n := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; visit(n) {
			for _, child := range slices.Backward(t.children[n]) {
				stack = append(stack, child)
			}
		}
	}
}

func (r *reader) readTree() (*tree, error) {
	nodes := r.doc.Nodes
	t := &tree{parents: slices.Repeat([]int{-1}, len(nodes)), children: make([][]int, len(nodes))}
	for n := range nodes {
		for _, at := range nodes[n].Children {
			if _, err := item(nodes, at, "node"); err != nil {
				return nil, fmt.Errorf("%s: a child: %w", r.nodeName(n), err)
			}
			switch child := at.index(); t.parents[child] {
			case -1:
				t.parents[child], t.children[n] = n, append(t.children[n], child)
			case n:
				r.Warnf("%s lists node %d as its child twice", r.nodeName(n), child)
			default:
				return nil, fmt.Errorf("%s has two parents, nodes %d and %d", r.nodeName(child), t.parents[child], n)
			}
		}
	}
	for n, parent := range t.parents {
		if parent < 0 {
			t.roots = append(t.roots, n)
		}
	}
	rooted := make([]bool, len(nodes))
	t.walk(t.roots, func(n int) bool { rooted[n] = true; return true })
	if n := slices.Index(rooted, false); n >= 0 {
		for range nodes { // So many steps up end inside the cycle.
			n = t.parents[n]
		}
		return nil, fmt.Errorf("%s is its own ancestor: the nodes form a cycle", r.nodeName(n))
	}
	return t, nil
}

// sceneNodes returns the top nodes of the default scene, else of the first, else every root.
func (r *reader) sceneNodes(t *tree) ([]int, error) {
	if len(r.doc.Scenes) == 0 {
		return t.roots, nil
	}
	at := max(r.doc.Scene, refTo(0))
	scene, err := item(r.doc.Scenes, at, "scene")
	if err != nil {
		return nil, fmt.Errorf("the default scene: %w", err)
	}
	if len(scene.Nodes) == 0 {
		r.Warnf("scene %d is empty, so every node is shown", at.index())
		return t.roots, nil
	}
	tops := make([]int, len(scene.Nodes))
	for i, top := range scene.Nodes {
		if _, err := item(r.doc.Nodes, top, "node"); err != nil {
			return nil, fmt.Errorf("scene %d: %w", at.index(), err)
		}
		tops[i] = top.index()
	}
	return tops, nil
}

// needed marks the shown nodes, the joints of their skins, those that key a face, and the ancestors of all those.
func (r *reader) needed(t *tree, shown []bool) []bool {
	needed := make([]bool, len(shown))
	need := func(n int) {
		for ; n >= 0 && n < len(needed) && !needed[n]; n = t.parents[n] {
			needed[n] = true
		}
	}
	r.face = r.readFaceNodes()
	need(r.face.gaze.index())
	for _, node := range r.face.expressions {
		need(node.index())
	}
	used := map[ref]bool{}
	for n, node := range r.doc.Nodes {
		if !shown[n] {
			continue
		}
		need(n)
		// A skin or a joint that does not exist is reported when the skin is read.
		if skin, err := item(r.doc.Skins, node.Skin, "skin"); err == nil && node.Mesh.set() && !used[node.Skin] {
			used[node.Skin] = true
			for _, joint := range skin.Joints {
				need(joint.index())
			}
		}
	}
	return needed
}

func (r *reader) readJoints(t *tree, tops []int, needed []bool) error {
	var order []int
	r.jointOf = slices.Repeat([]int{-1}, len(needed))
	roots := slices.DeleteFunc(slices.Concat(tops, t.roots), func(n int) bool { return t.parents[n] >= 0 })
	t.walk(roots, func(n int) bool {
		if !needed[n] || r.jointOf[n] >= 0 {
			return false
		}
		r.jointOf[n], order = len(order), append(order, n)
		return true
	})
	if err := intake.Within(len(order), r.Limits.Joints, "joints (every node of the scene is one)", "Joints"); err != nil {
		return err
	}
	joints := make([]skeleton.Joint, len(order))
	for j, n := range order {
		rest, err := r.restTransform(n)
		if err != nil {
			return fmt.Errorf("%s: %w", r.nodeName(n), err)
		}
		joints[j] = skeleton.Joint{Name: r.doc.Nodes[n].Name, Parent: -1, Rest: rest, Node: n}
		if parent := t.parents[n]; parent >= 0 {
			joints[j].Parent = r.jointOf[parent]
		}
	}
	r.model.Skeleton.Joints = joints
	return nil
}

func (r *reader) restTransform(n int) (skeleton.Transform, error) {
	node := &r.doc.Nodes[n]
	rest, matrix, rotation := skeleton.Identity(), mgl32.Ident4(), mgl32.Vec4{0, 0, 0, 1}
	err := errors.Join(fill(matrix[:], node.Matrix, "matrix"), fill(rest.Translation[:], node.Translation, "translation"),
		fill(rotation[:], node.Rotation, "rotation"), fill(rest.Scale[:], node.Scale, "scale"))
	switch {
	case err != nil:
		return rest, err
	case matrix != mgl32.Ident4():
		rest = skeleton.Decompose(matrix)
		if sheared(matrix) {
			r.Warnf("%s: its matrix has shear, which glTF forbids; the shear is dropped", r.nodeName(n))
		}
	case rotation.LenSqr() < 1e-30:
		r.Warnf("%s: its rotation is all zeros, and is read as no rotation", r.nodeName(n))
	default:
		rest.Rotation = mgl32.Quat{V: rotation.Vec3(), W: rotation[3]}.Normalize()
	}
	return rest, rest.Validate()
}

func sheared(m mgl32.Mat4) bool {
	for a := range 3 {
		u, v := m.Col(a).Vec3(), m.Col((a+1)%3).Vec3()
		if mgl32.Abs(u.Dot(v)) > 1e-3*u.Len()*v.Len() {
			return true
		}
	}
	return false
}

// fill replaces a default with the numbers that the file gives, if it gives any.
func fill(dst, given []float32, name string) error {
	if len(given) != 0 && len(given) != len(dst) {
		return fmt.Errorf("its %s has %d numbers, but must have %d", name, len(given), len(dst))
	}
	copy(dst, given)
	return nil
}
