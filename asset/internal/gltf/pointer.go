package gltf

import (
	"regexp"
	"strconv"

	"github.com/sinew/sinew/skeleton"
)

// A target is what one of glTF's channels animates.
type target struct {
	node    int
	channel skeleton.Channel
}

// everyMorph stands where a channel does not single out one weight.
const everyMorph = -1

// playable matches the pointers of KHR_animation_pointer that lead to something a clip can move.
var playable = regexp.MustCompile(`^/(nodes|meshes)/(\d{1,9})/(translation|rotation|scale|weights)(?:/(\d{1,9}))?$`)

func (c *channel) isPointer() bool { return c.Target.Extensions.Pointer.Pointer != "" }

// targetsOf returns what a channel moves, if a model has that. Only a pointer to a mesh's weights has several targets.
func (r *reader) targetsOf(c *channel) (targets []target, morph int) {
	if kind, known := channels[c.Target.Path]; known && c.Target.Node.set() {
		return []target{{c.Target.Node.index(), kind}}, everyMorph
	}
	parts := playable.FindStringSubmatch(c.Target.Extensions.Pointer.Pointer)
	if parts == nil {
		return nil, everyMorph
	}
	index, _ := strconv.Atoi(parts[2]) // The pattern allows only what fits.
	kind, morph := channels[parts[3]], everyMorph
	if parts[4] != "" {
		morph, _ = strconv.Atoi(parts[4])
	}
	switch {
	case kind != skeleton.MorphWeight && (parts[1] == "meshes" || morph != everyMorph):
		return nil, everyMorph
	case parts[1] == "nodes":
		return []target{{index, kind}}, morph
	}
	for _, mesh := range r.model.Meshes {
		n := r.model.Skeleton.Joints[mesh.Joint].Node
		if node := &r.doc.Nodes[n]; node.Mesh.index() == index && len(node.Weights) == 0 { // A node's own weights hide its mesh's.
			targets = append(targets, target{n, kind})
		}
	}
	return targets, morph
}
