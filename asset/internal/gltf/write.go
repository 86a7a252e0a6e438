package gltf

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/sinew/sinew/asset/internal/intake"
	"github.com/sinew/sinew/skeleton"
)

// A writer changes a document until it describes a model. It finds what to
// change by reading the document again, so a model may have been edited in place.
type writer struct {
	*intake.Load
	old     *reader // With the model that the document describes now.
	model   *skeleton.Model
	details Details
	root    object

	compression  Compression
	fallbackSize int // Of the buffer that compressed views expand into, which the file does not hold.

	nodeOf     []int // For each joint.
	meshNodes  []int // For each mesh.
	accessors  map[[sha256.Size]byte]int
	materialOf map[*skeleton.Material]int
	textureOf  map[*skeleton.Texture]int
	imageOf    map[[sha256.Size]byte]int
	expanded   bool // Some primitive has lost its Draco compression.
}

// Write returns a valid model as a GLB or as text. With a source, that is the
// source's document with the model's changes. Images are read through load, which gets the warnings.
func Write(load *intake.Load, source *Source, details Details, model *skeleton.Model, binary bool, compression Compression) ([]byte, error) {
	w := &writer{Load: load, model: model, details: details, compression: compression, accessors: map[[sha256.Size]byte]int{},
		materialOf: map[*skeleton.Material]int{}, textureOf: map[*skeleton.Texture]int{},
		imageOf: map[[sha256.Size]byte]int{}}
	if err := w.open(source); err != nil {
		return nil, err
	}
	if err := w.insertNodes(source); err != nil {
		return nil, err
	}
	w.markViews()
	tidy := w.watchReferences()
	for _, step := range []func() error{w.embedImages, w.writeNodes, w.writeRigging, w.writeMeshes, w.writeClips, w.writeLevels, w.joinRoots} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	tidy()
	if w.compresses() {
		if err := w.compress(); err != nil {
			return nil, err
		}
	}
	buffer, err := w.packViews()
	if err != nil {
		return nil, err
	}
	w.reportLosses()
	return w.encode(buffer, binary)
}

func (w *writer) open(source *Source) error {
	if source == nil {
		w.old = newReader(&intake.Load{}, &Source{})
		w.root = object{"asset": object{"version": "2.0", "generator": "Sinew"}}
		return nil
	}
	w.old = newReader(&intake.Load{Limits: w.Limits}, new(*source))
	for _, step := range []func() error{w.old.parse, w.old.readMaterials0, w.old.readScene, w.old.readRigging, w.old.readClips, w.old.readLevels} {
		if err := step(); err != nil {
			return err
		}
	}
	w.old.restoreMaterials()
	decoder := json.NewDecoder(bytes.NewReader(source.JSON))
	decoder.UseNumber()
	if err := decoder.Decode(&w.root); err != nil {
		return err
	}
	if err := (speller{}).correct(w.root, reflect.TypeFor[document]()); err != nil {
		return err
	}
	if asset := child(w.root, "asset"); asset["version"] == nil {
		asset["version"] = "2.0"
	}
	return nil
}

func (w *writer) count(key string) int { return len(list(w.root, key)) }

func (w *writer) reportLosses() {
	for _, warning := range w.details.Warnings {
		w.Warnf("%s", warning)
	}
	if w.expanded {
		w.Warnf("%s cannot be kept on the meshes that changed; compress the file again if you need it", dracoExtension)
		kept := false
		eachAt(w.root, dracoViews, func(any) any { kept = true; return nil })
		if !kept {
			w.dropExtension(dracoExtension)
		}
	}
	for _, name := range meshoptExtensions {
		if w.dropExtension(name) && w.compression == Lose {
			w.Warnf("%s cannot be kept; compress the file again if you need it", name)
		}
	}
	outside := slices.Concat(w.old.source.Outside, w.Outside)
	slices.Sort(outside)
	for _, uri := range slices.Compact(outside) {
		w.Warnf("%.200q lies outside the model's folder, and is now embedded", uri)
	}
	for _, uri := range extensionFiles(w.root, false) {
		w.Warnf("an extension names the file %.200q, which is not embedded; copy it too", uri)
	}
}

func (w *writer) dropExtension(name string) (found bool) {
	for _, key := range []string{"extensionsUsed", "extensionsRequired"} {
		found = found || slices.Contains(list(w.root, key), any(name))
		setList(w.root, key, slices.DeleteFunc(list(w.root, key), func(entry any) bool { return entry == name }))
	}
	return found
}

func (w *writer) encode(buffer []byte, asBinary bool) ([]byte, error) {
	first := entry(w.root, "buffers", 0)
	dropMeshopt(first)
	delete(first, "uri")
	if first["byteLength"] = len(buffer); !asBinary {
		first["uri"] = "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(buffer)
	}
	if w.root["buffers"] = []any{first}; len(buffer) == 0 {
		delete(w.root, "buffers")
	}
	if w.fallbackSize > 0 {
		push(w.root, "buffers", object{"byteLength": w.fallbackSize, "extensions": object{meshoptExtension: object{"fallback": true}}})
		w.requireExtension(meshoptExtension)
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	if encoder.SetEscapeHTML(false); !asBinary {
		encoder.SetIndent("", " ")
	}
	if err := encoder.Encode(w.root); err != nil || !asBinary {
		return text.Bytes(), err
	}
	const headers = 12 + 2*(8+3)
	if size := int64(text.Len()) + int64(len(buffer)); size > math.MaxUint32-headers {
		return nil, fmt.Errorf("it has %d bytes, and a GLB holds 4 GiB", size)
	}
	file := append(make([]byte, 0, headers+text.Len()+len(buffer)), "glTF\x02\x00\x00\x00size"...)
	file = appendChunk(file, "JSON", bytes.TrimSpace(text.Bytes()), ' ')
	if len(buffer) > 0 {
		file = appendChunk(file, "BIN\x00", buffer, 0)
	}
	binary.LittleEndian.PutUint32(file[8:], uint32(len(file)))
	return file, nil
}

func appendChunk(file []byte, kind string, data []byte, padding byte) []byte {
	file = append(binary.LittleEndian.AppendUint32(file, uint32((len(data)+3)&^3)), kind...)
	return aligned(append(file, data...), padding)
}

func aligned(data []byte, padding byte) []byte {
	for len(data)%4 != 0 {
		data = append(data, padding)
	}
	return data
}
