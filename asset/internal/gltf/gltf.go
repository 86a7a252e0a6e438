// Package gltf reads glTF 2.0, as text or as GLB, into a model, and writes a model over the document that it came from.
package gltf

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/sinew/sinew/asset/internal/draco"
	"github.com/sinew/sinew/asset/internal/intake"
	"github.com/sinew/sinew/asset/internal/picture"
	"github.com/sinew/sinew/skeleton"
)

// A Source is the document that a model came from, with nothing left out. The
// model's joints give their nodes' indices, its clips are the document's
// animations in order, and its meshes keep their primitives' and vertices' order.
type Source struct {
	JSON    []byte   // UTF-8, with no byte-order mark or padding.
	Binary  bool     // Whether the file was a GLB.
	Buffers [][]byte // One for each of the document's; nil for the fallback of compressed data.
	Outside []string // The buffers' files that lie outside the model's folder.

	materials map[int]skeleton.Material // By index, as they were read.
}

// A reader turns one document into one model.
type reader struct {
	*intake.Load
	doc    document
	source *Source
	model  *skeleton.Model

	tree      *tree
	levels    levelNodes
	jointOf   []int         // For each node, its joint or -1.
	morphsOf  map[int][]int // For each joint with a mesh, its morphs.
	pictureOf map[*skeleton.Texture]*picture.Picture

	extensions map[string]json.RawMessage // The document's own.
	springs    *springsReader
	face       faceNodes
	materials0 []material0 // VRM 0.x's, in the order of the document's.

	// What the file shares is read once, and kept by its index in the file.
	meshes      map[int]*geometry
	skins       map[int]*skeleton.Skin
	materials   map[int]*surface
	textures    map[int]*skeleton.Texture
	pictures    map[int]*picture.Picture
	times       map[int]*timeline
	views       map[int]*view
	dracoMeshes map[int]*draco.Mesh
}

// Read returns the model in a GLB, or in glTF's JSON. The source refers to data.
func Read(load *intake.Load, data []byte) (*skeleton.Model, *Source, error) {
	r := newReader(load, &Source{JSON: data, Binary: IsBinary(data)})
	for _, step := range []func() error{r.readDocument, r.readMaterials0, r.readScene, r.readRigging, r.readClips, r.readLevels} {
		if err := step(); err != nil {
			return nil, nil, err
		}
	}
	r.finishMaterials()
	return r.model, r.source, nil
}

func newReader(load *intake.Load, source *Source) *reader {
	return &reader{
		Load:        load,
		source:      source,
		model:       &skeleton.Model{Skeleton: &skeleton.Skeleton{}},
		morphsOf:    map[int][]int{},
		meshes:      map[int]*geometry{},
		skins:       map[int]*skeleton.Skin{},
		materials:   map[int]*surface{},
		textures:    map[int]*skeleton.Texture{},
		pictures:    map[int]*picture.Picture{},
		pictureOf:   map[*skeleton.Texture]*picture.Picture{},
		times:       map[int]*timeline{},
		views:       map[int]*view{},
		dracoMeshes: map[int]*draco.Mesh{},
	}
}

func (r *reader) readDocument() (err error) {
	var chunk []byte
	if r.source.Binary {
		if r.source.JSON, chunk, err = splitBinary(r.source.JSON); err != nil {
			return err
		}
	}
	if err := r.parse(); err != nil {
		return err
	}
	if err := r.checkExtensions(); err != nil {
		return err
	}
	for _, image := range r.doc.Images {
		if image.URI != "" && !intake.IsData(image.URI) {
			_, _ = r.Locate(image.URI) // Even one that no material needs is a dependency.
		}
	}
	err = r.readBuffers(chunk)
	r.source.Outside = slices.Clone(r.Outside)
	return err
}

var (
	understood = []string{
		"KHR_mesh_quantization", "EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_draco_mesh_compression",
		"KHR_texture_transform", "EXT_texture_webp", "KHR_materials_pbrSpecularGlossiness", lodExtension,
		unlitExtension, emissiveExtension, toonExtension,
	}

	// cosmetic are the beginnings of the names of extensions that move no vertex.
	cosmetic = []string{
		"KHR_materials_", "KHR_texture_", "KHR_lights_", "KHR_technique", "KHR_blend", "KHR_xmp", "KHR_node_", "KHR_animation_pointer",
		"EXT_materials_", "EXT_texture_", "EXT_lights_", "MSFT_texture_", "MSFT_packing_", "ADOBE_materials_", "VRM",
	}
)

func (r *reader) checkExtensions() error {
	for _, name := range r.doc.ExtensionsRequired {
		switch {
		case slices.Contains(understood, name):
		case slices.ContainsFunc(cosmetic, func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
			r.Warnf("the required extension %q is ignored, so the model may look different", name)
		default:
			return fmt.Errorf("the file requires the extension %q, which is not supported; export it without", name)
		}
	}
	if slices.Contains(r.doc.ExtensionsUsed, "EXT_mesh_gpu_instancing") {
		r.Warnf("the extension EXT_mesh_gpu_instancing is ignored, so each instanced mesh is shown once")
	}
	return nil
}

// item returns the entry of a list that a reference names.
func item[T any](list []T, at ref, kind string) (*T, error) {
	switch {
	case !at.set():
		return nil, fmt.Errorf("it names no %s", kind)
	case at.index() >= len(list):
		return nil, fmt.Errorf("there is no %s %d; the file has %d", kind, at.index(), len(list))
	}
	return &list[at.index()], nil
}

// once returns what read gives for an entry of a list, and calls it only the first time.
func once[T, R any](cache map[int]*R, list []T, at ref, kind string, read func(int, *T) (*R, error)) (*R, error) {
	entry, err := item(list, at, kind)
	if err != nil {
		return nil, err
	}
	result, done := cache[at.index()]
	if !done {
		if result, err = read(at.index(), entry); err != nil {
			return nil, fmt.Errorf("%s %d: %w", kind, at.index(), err)
		}
		cache[at.index()] = result
	}
	return result, nil
}
