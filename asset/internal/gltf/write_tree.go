package gltf

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// An object is a part of the document being written, with every key that it came with.
type object = map[string]any

func list(o object, key string) []any {
	entries, _ := o[key].([]any)
	return entries
}

// setList leaves out an empty list, which glTF forbids.
func setList(o object, key string, entries []any) {
	if o[key] = entries; len(entries) == 0 {
		delete(o, key)
	}
}

// push adds an entry to a list, and returns its index.
func push(o object, key string, value any) int {
	o[key] = append(list(o, key), value)
	return len(list(o, key)) - 1
}

// entry returns an object in a list, or a spare one if there is none there.
func entry(o object, key string, index int) object {
	if entries := list(o, key); index >= 0 && index < len(entries) {
		if found, ok := entries[index].(object); ok {
			return found
		}
	}
	return object{}
}

// child returns the object under a key, and makes it if need be.
func child(o object, key string) object {
	found, ok := o[key].(object)
	if !ok {
		found = object{}
		o[key] = found
	}
	return found
}

func dropChild(o object, parent, key string) {
	if found, ok := o[parent].(object); ok && found[key] != nil {
		if delete(found, key); len(found) == 0 {
			delete(o, parent)
		}
	}
}

func setName(o object, name string) {
	if o["name"] = name; name == "" {
		delete(o, "name")
	}
}

func deepCopy(value any) any {
	switch v := value.(type) {
	case object:
		copied := make(object, len(v))
		for key, inner := range v {
			copied[key] = deepCopy(inner)
		}
		return copied
	case []any:
		copied := make([]any, len(v))
		for i, inner := range v {
			copied[i] = deepCopy(inner)
		}
		return copied
	}
	return value
}

// indexOf returns the index that a value holds, or -1.
func indexOf(value any) int {
	switch v := value.(type) {
	case int:
		return v
	case json.Number:
		var at ref
		if at.UnmarshalJSON([]byte(v)) == nil {
			return at.index()
		}
	}
	return -1
}

// eachAt visits the values at a path, in which * is every entry or key. A result that is not nil replaces the value.
func eachAt(value any, path string, visit func(any) any) any {
	if path == "" {
		return visit(value)
	}
	step, rest, _ := strings.Cut(path, "/")
	switch v := value.(type) {
	case object:
		for key, inner := range v {
			if step != "*" && step != key {
				continue
			}
			if changed := eachAt(inner, rest, visit); changed != nil {
				v[key] = changed
			}
		}
	case []any:
		for i := 0; step == "*" && i < len(v); i++ {
			if changed := eachAt(v[i], rest, visit); changed != nil {
				v[i] = changed
			}
		}
	}
	return nil
}

// referred returns the indices that the values at some paths hold.
func referred(o object, paths []string) map[int]bool {
	found := map[int]bool{}
	for _, path := range paths {
		eachAt(o, path, func(value any) any { found[indexOf(value)] = true; return nil })
	}
	return found
}

// watch notes which entries of a list the values at some paths refer to. The
// function that it returns removes those that have since lost every reference.
func watch(o object, key string, paths ...string) (sweep func()) {
	before := referred(o, paths)
	return func() {
		after, moved := referred(o, paths), map[int]int{}
		var kept []any
		for i, entry := range list(o, key) {
			if after[i] || !before[i] {
				moved[i], kept = len(kept), append(kept, entry)
			}
		}
		setList(o, key, kept)
		for _, path := range paths {
			eachAt(o, path, func(value any) any {
				if to, ok := moved[indexOf(value)]; ok {
					return to
				}
				return nil
			})
		}
	}
}

const (
	dracoExtension = "KHR_draco_mesh_compression"
	dracoViews     = "meshes/*/primitives/*/extensions/" + dracoExtension + "/bufferView"
)

// Where a document names its accessors and its buffer views.
var (
	accessorPaths = []string{
		"meshes/*/primitives/*/attributes/*", "meshes/*/primitives/*/indices", "meshes/*/primitives/*/targets/*/*",
		"skins/*/inverseBindMatrices", "animations/*/samplers/*/input", "animations/*/samplers/*/output",
	}
	viewPaths = []string{"accessors/*/bufferView", "accessors/*/sparse/*/bufferView", "images/*/bufferView", dracoViews}
)

// withoutData are the beginnings of the names of extensions known to name no accessor and no buffer view.
var withoutData = []string{
	"KHR_materials_", "KHR_texture_", "KHR_lights_", "KHR_xmp", "KHR_node_", "KHR_animation_pointer", "EXT_materials_", "EXT_texture_", "VRM",
}

// watchReferences returns a function that removes the data that changes have replaced.
// An unknown extension may refer to data by index, so with one of those all of it stays in place.
func (w *writer) watchReferences() (tidy func()) {
	sweeps := []func(){watch(w.root, "skins", "nodes/*/skin")}
	if !slices.ContainsFunc(w.old.doc.ExtensionsUsed, func(name string) bool {
		return !slices.Contains(understood, name) && !slices.ContainsFunc(withoutData, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}) {
		sweeps = append(sweeps, watch(w.root, "accessors", accessorPaths...), watch(w.root, "bufferViews", viewPaths...))
	}
	return func() {
		for _, sweep := range sweeps {
			sweep()
		}
	}
}

// extensionFiles returns the files that extensions name, in the way that glTF does.
func extensionFiles(value any, inside bool) (uris []string) {
	switch v := value.(type) {
	case object:
		if uri, ok := v["uri"].(string); ok && inside && !strings.Contains(uri, ":") {
			uris = append(uris, uri)
		}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if key != "extras" {
				uris = append(uris, extensionFiles(v[key], inside || key == "extensions")...)
			}
		}
	case []any:
		for _, inner := range v {
			uris = append(uris, extensionFiles(inner, inside)...)
		}
	}
	return uris
}
