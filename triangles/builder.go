package triangles

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/bridge"
)

// A Builder makes batches of an engine's own vertices and images. It keeps its memory, so
// that a steady frame allocates nothing, and one goroutine uses it at a time. Make it with [New].
type Builder[V Vertex, Image any] struct {
	images    images[Image]
	projector projector
	sorter    sorter
	grouper   grouper
	character sinew.Character // The one being read, where a pointer to it costs no allocation.

	places   []place // For each of the projector's points.
	numbered []uint32
	vertices []V
	indices  []uint32
	batches  []Batch[V, Image]
}

// A place is where a point lies in the last batch that had it, which is counted from 1.
type place struct{ batch, index uint32 }

// A Batch is the arguments of one call of DrawTrianglesShader32 or DrawTriangles32.
type Batch[V Vertex, Image any] struct {
	Vertices []V
	Indices  []uint32 // Three for each triangle.
	Image    Image    // The texture, or a white one.
}

// New returns a builder. Upload makes an engine's image, as ebiten.NewImageFromImage does. Build calls it
// when a texture is first drawn, and the builder keeps the result for as long as the texture lives.
func New[V Vertex, Image any](upload func(image.Image) Image) *Builder[V, Image] {
	return &Builder[V, Image]{images: images[Image]{upload: upload}}
}

// Build returns what the last Update made of some characters and their props, as batches
// to draw in order. They hold until the next Build. Each character is at its level of detail,
// without its hidden meshes. One that is hidden, or was spawned after that Update, is left out.
//
// So is one that is stale, or whose service has Output.SkinInShader: the batches then come with an error.
func (b *Builder[V, Image]) Build(scene Scene, characters ...sinew.Character) ([]Batch[V, Image], error) {
	if b == nil || b.images.upload == nil {
		return nil, errors.New("triangles: Build: the builder must come from New, with a function that uploads")
	}
	if err := b.projector.begin(&scene); err != nil {
		return nil, fmt.Errorf("triangles: Build: %w", err)
	}
	b.images.begin()
	var first error
	for i, character := range characters {
		if err := b.add(character); err != nil && first == nil {
			first = fmt.Errorf("triangles: Build: character %d: %w", i, err)
		}
	}
	b.character = sinew.Character{}
	b.fill(b.grouper.group(b.sorter.farToNear(b.projector.faces), b.projector.points, len(b.images.used)))
	return b.batches, first
}

func (b *Builder[V, Image]) add(character sinew.Character) error {
	if !character.Alive() {
		return sinew.ErrStale
	}
	if _, prop := character.Prop(); prop.Alive() {
		if err := b.add(prop); err != nil {
			return err
		}
	}
	b.character = character
	rig := bridge.Drawable(&b.character, &b.projector.views)
	if rig == nil {
		return nil
	}
	drawn, err := character.Read()
	if err != nil {
		return err
	}
	b.projector.place(&drawn)
	for i := range rig.Parts {
		part := &rig.Parts[i]
		source, mesh := part.Source(), int(part.Mesh)
		if len(source.Indices) == 0 || !part.ShownAt(drawn.Level) || !character.Shows(mesh) {
			continue
		}
		vertices := drawn.Vertices(mesh, part.Primitive).Surface
		if vertices == nil {
			return errors.New("it has no vertices, since the service has Output.SkinInShader")
		}
		if b.projector.project(vertices) {
			s := newSurface(source, vertices, rig.MeshEntries[mesh], rig.Model.Meshes[mesh].Skin != nil)
			s.image, s.size = b.images.use(s.texture, s.opaque)
			b.projector.addFaces(&s)
		}
	}
	return nil
}

// fill gives each batch only its own vertices, since Ebitengine copies all that it is given.
func (b *Builder[V, Image]) fill(faces []face, groups []group) {
	points := b.projector.points
	b.places, b.indices = resized(b.places, len(points)), resized(b.indices, 3*len(faces))
	clear(b.places)
	clear(b.batches)
	b.vertices, b.batches = b.vertices[:0], b.batches[:0]
	indices := b.indices
	for g, group := range groups {
		own := slices.Clip(indices[:3*group.faces])
		b.number(own, faces[:group.faces], uint32(g+1))
		first := len(b.vertices)
		b.vertices = slices.Grow(b.vertices, len(b.numbered))[:first+len(b.numbered)]
		vertices := slices.Clip(b.vertices[first:])
		for i, point := range b.numbered { // In a separate loop, so that cache misses overlap.
			vertices[i] = V(points[point])
		}
		b.batches = append(b.batches, Batch[V, Image]{vertices, own, b.images.used[group.image]})
		faces, indices = faces[group.faces:], indices[len(own):]
	}
}

// number lists the points of a batch's faces, and writes each corner's index in that list.
func (b *Builder[V, Image]) number(indices []uint32, faces []face, batch uint32) {
	numbered := b.numbered[:0]
	for i := range faces {
		for corner, point := range &faces[i].points {
			at := &b.places[point]
			if at.batch != batch {
				*at, numbered = place{batch, uint32(len(numbered))}, append(numbered, point)
			}
			indices[3*i+corner] = at.index
		}
	}
	b.numbered = numbered
}

// resized returns a slice of some length, whose contents are left over. It grows by more than is asked, as append does.
func resized[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }
