package gltf

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sinew/sinew/asset/internal/lod"
	"github.com/sinew/sinew/skeleton"
)

const (
	lodExtension = "MSFT_lod"
	coverageKey  = "MSFT_screencoverage" // In a node's extras: the least share of the screen's area for each level.
	mostLevels   = 32
)

// levelNodes are what the writer needs to know of a document's MSFT_lod.
type levelNodes struct {
	owners []int    // The nodes that have the extension.
	hidden []int    // Those that it names and their descendants, where they are in no scene.
	pairs  [][2]int // A node with a mesh, and one that stands in for it.

	copiedFrom map[*skeleton.Primitive]*skeleton.Primitive // For those that had to be fitted to another node.
}

// A levelReader reads MSFT_lod on nodes.
type levelReader struct {
	*reader
	meshOf map[int]*skeleton.Mesh // By node.
}

// readLevels gives no error, since a model can do without its levels.
func (r *reader) readLevels() error {
	if !slices.Contains(r.doc.ExtensionsUsed, lodExtension) && !slices.Contains(r.doc.ExtensionsRequired, lodExtension) {
		return nil
	}
	lr := &levelReader{reader: r, meshOf: map[int]*skeleton.Mesh{}}
	r.levels.copiedFrom = map[*skeleton.Primitive]*skeleton.Primitive{}
	for _, mesh := range r.model.Meshes {
		lr.meshOf[r.model.Skeleton.Joints[mesh.Joint].Node] = mesh
	}
	for _, joint := range r.model.Skeleton.Joints {
		if err := lr.readNode(joint.Node); err != nil {
			r.Warnf("%s: %s: %v; the model has no levels of detail", r.nodeName(joint.Node), lodExtension, err)
			r.model.Levels, r.levels = nil, levelNodes{}
			for _, mesh := range r.model.Meshes {
				mesh.Levels = nil
			}
			break
		}
	}
	return nil
}

func (r *levelReader) readNode(n int) error {
	var extensions struct {
		LOD struct{ IDs []ref } `json:"MSFT_lod"`
	}
	if source := r.doc.Nodes[n].Extensions; len(source) > 0 && json.Unmarshal(source, &extensions) != nil {
		return errors.New("its ids are not a list of nodes")
	}
	ids := extensions.LOD.IDs
	if len(ids) == 0 {
		return nil
	}
	if len(ids) >= mostLevels {
		return fmt.Errorf("it has %d levels, and the limit is %d", len(ids)+1, mostLevels)
	}
	r.levels.owners = append(r.levels.owners, n)
	if len(ids) >= len(r.model.Levels) {
		r.model.Levels = r.readSizes(n, len(ids)+1)
	}
	for l, id := range ids {
		if _, err := item(r.doc.Nodes, id, "node"); err != nil {
			return err
		}
		if err := r.readLevel(n, id.index(), l+1, len(ids)+1); err != nil {
			return fmt.Errorf("%s: %w", r.nodeName(id.index()), err)
		}
	}
	return nil
}

func (r *levelReader) readSizes(n, count int) []skeleton.Level {
	var extras struct {
		Coverage []float64 `json:"MSFT_screencoverage"`
	}
	_ = json.Unmarshal(r.doc.Nodes[n].Extras, &extras) // Extras may be anything at all.
	if len(extras.Coverage) == 0 {
		return lod.Sizes(count)
	}
	levels, last := make([]skeleton.Level, count), float64(math.MaxFloat32)
	for l := range min(count, max(count-1, len(extras.Coverage))) {
		if l >= len(extras.Coverage) || extras.Coverage[l] < 0 || extras.Coverage[l] > last {
			r.Warnf("%s: its %s is not a falling number for each level, and is ignored", r.nodeName(n), coverageKey)
			return lod.Sizes(count)
		}
		last, levels[l].MinSize = extras.Coverage[l], float32(math.Sqrt(extras.Coverage[l]))
	}
	return levels
}

// readLevel hands the meshes at and below a level's node to those of the node that it replaces.
func (r *levelReader) readLevel(owner, node, level, count int) error {
	// A lone node stands in for one mesh, and not for what hangs from that, as a sword does from a hand.
	fine, coarse := []int{owner}, r.below(node)
	if len(coarse) > 1 || r.meshOf[owner] == nil {
		fine = r.below(owner)
	}
	if err := r.Reserve(len(fine), 1024*len(coarse)); err != nil { // It stands for the time of pairing them.
		return err
	}
	if r.jointOf[node] < 0 {
		r.levels.hidden = append(r.levels.hidden, coarse...)
	}
	coarse = slices.DeleteFunc(coarse, func(n int) bool { return !r.doc.Nodes[n].Mesh.set() })
	fine = slices.DeleteFunc(fine, func(n int) bool { return r.meshOf[n] == nil || slices.Contains(coarse, n) })
	slot := func(mesh *skeleton.Mesh) *[]*skeleton.Primitive {
		for len(mesh.Levels) < count {
			mesh.Levels = append(mesh.Levels, nil)
		}
		return &mesh.Levels[level]
	}
	for _, n := range fine {
		mesh := r.meshOf[n]
		*slot(mesh) = nil
		mesh.Levels[0] = mesh.Primitives
	}
	for i, n := range coarse {
		if shown := r.meshOf[n]; shown != nil { // Some exporters put every level in the scene.
			*slot(shown) = shown.Primitives
			shown.Levels[0] = nil
			continue
		}
		if len(fine) == 0 {
			return errors.New("it has a mesh, and the node that it replaces has none")
		}
		replaced := r.partner(fine, n, i)
		primitives, err := r.readStandIn(replaced, owner, n, node)
		if err != nil {
			return err
		}
		*slot(r.meshOf[replaced]) = append(*slot(r.meshOf[replaced]), primitives...)
		r.levels.pairs = append(r.levels.pairs, [2]int{replaced, n})
	}
	return nil
}

// below returns a node and its descendants.
func (r *levelReader) below(top int) (nodes []int) {
	r.tree.walk([]int{top}, func(n int) bool { nodes = append(nodes, n); return true })
	return nodes
}

// partner returns the node that the nth mesh of a level replaces: by name, or else by order.
func (r *levelReader) partner(fine []int, node, nth int) int {
	stem, _ := lod.Split(r.doc.Nodes[node].Name)
	for _, n := range fine {
		if other, _ := lod.Split(r.doc.Nodes[n].Name); stem != "" && other == stem {
			return n
		}
	}
	return fine[min(nth, len(fine)-1)]
}
