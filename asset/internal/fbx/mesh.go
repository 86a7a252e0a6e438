package fbx

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinew/sinew/skeleton"
)

// An instance is a geometry as some node shows it. Nodes that show it in the same way share one.
type instance struct {
	primitives []*skeleton.Primitive
	skin       *skeleton.Skin
	dual       float32
	morphs     []morph
	vertices   int
}

type instanceKey struct {
	geometry  *object
	transform mgl64.Mat4
	materials string
}

func (r *reader) readMeshes() error {
	var hidden []string
	for _, n := range r.nodes {
		for _, geometry := range n.object.sourcesOf("Geometry", "Mesh") {
			before := len(r.model.Meshes)
			if err := r.check(n.object, r.showMesh(n, geometry)); err != nil {
				return err
			}
			if n.hidden && len(r.model.Meshes) > before {
				hidden = append(hidden, strconv.Quote(n.name))
			}
		}
	}
	if len(hidden) > 0 {
		r.Warnf("meshes that the file hides are shown: %.300s", strings.Join(hidden, ", "))
	}
	return r.roomForJoints(len(r.model.Skeleton.Joints))
}

func (r *reader) showMesh(n *node, geometry *object) error {
	if err := r.visit(n.object); err != nil {
		return err
	}
	key := instanceKey{geometry: geometry, transform: uniformScale(n.unit).Mul4(n.geometric)}
	var materials []*object
	for material := range n.object.sources("Material") {
		materials = append(materials, material.object)
	}
	key.materials = pointersOf(materials)
	shown := r.instances[key]
	if shown == nil {
		var err error
		shown, err = r.newInstance(n, geometry, materials)
		if err != nil {
			return err
		}
		if shown.skin == nil { // A skin may need a joint under its own node.
			r.instances[key] = shown
		}
	} else if err := r.AddVertices(shown.vertices); err != nil {
		return err
	}
	if len(shown.primitives) == 0 {
		return nil
	}
	if err := r.Reserve(len(shown.morphs)+len(shown.primitives), 128); err != nil {
		return err
	}
	s := r.model.Skeleton
	mesh := &skeleton.Mesh{Name: n.name, Joint: n.joint, Skin: shown.skin, Primitives: shown.primitives, DualQuaternions: shown.dual}
	for _, m := range shown.morphs {
		if err := r.Reserve(len(m.channel.name), 1); err != nil {
			return err
		}
		mesh.Morphs = append(mesh.Morphs, len(s.Morphs))
		s.Morphs = append(s.Morphs, skeleton.Morph{Name: m.name(), Joint: n.joint, Rest: float32(m.channel.weight(m.shape, m.channel.rest))})
		r.morphs = append(r.morphs, m)
	}
	r.model.Meshes = append(r.model.Meshes, mesh)
	return nil
}

func pointersOf(objects []*object) string {
	var text []byte
	for _, o := range objects {
		text = fmt.Appendf(text, "%p", o)
	}
	return string(text)
}

func (r *reader) newInstance(n *node, source *object, materials []*object) (*instance, error) {
	if err := r.visit(source); err != nil {
		return nil, err
	}
	clusters, dual, err := r.readClusters(n, source)
	if err != nil {
		return nil, err
	}
	space, intoSpace := r.bindSpace(n, clusters)
	g, err := r.readGeometry(n, source, materials, space.Mul4(n.geometric))
	if err != nil {
		return nil, err
	}
	shown := &instance{dual: dual}
	for _, part := range g.parts {
		shown.primitives = append(shown.primitives, part.Primitive)
		shown.vertices += len(part.Positions)
	}
	if shown.vertices == 0 {
		return shown, nil
	}
	shown.skin, err = r.bind(n, g, clusters, intoSpace)
	if err == nil {
		shown.morphs, err = r.readMorphs(g, source)
	}
	return shown, err
}
