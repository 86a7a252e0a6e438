// Package modelfile says what the programs take for a model: a file with one of the
// usual endings, or the word that stands for the built-in character.
package modelfile

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
)

// Demo is the word for the built-in character. A file of that name is "./demo".
const Demo = "demo"

// Open reads the model at a path, or makes the one that [Demo] stands for.
func Open(path string) (*asset.File, error) {
	if path == Demo {
		return &asset.File{Model: demo.Character()}, nil
	}
	return asset.Open(path)
}

// Extensions returns the usual endings of the files that are read, with no dot.
func Extensions() []string { return []string{"glb", "gltf", "vrm", "bvh"} }

func extension(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// Readable reports whether a file is named as a model is.
func Readable(path string) bool { return slices.Contains(Extensions(), extension(path)) }

// Writable reports whether a model can be written under a name.
func Writable(path string) bool { return Readable(path) && extension(path) != "bvh" }

// Hidden reports whether a search of its folder passes over a file, or a folder.
func Hidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

// NoneIn returns the error for a folder that has no models.
func NoneIn(folder string) error {
	return fmt.Errorf("%s: the folder has no .%s file", folder, strings.Join(Extensions(), ", ."))
}
