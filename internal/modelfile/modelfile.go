// Package modelfile says what the programs take for a model: a file with one of the
// usual endings, a folder of them, or the word that stands for the built-in character.
// It also knows which files a model is made of, so that no output replaces one.
package modelfile

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

// The words for the built-in character, and for it with a cape and expressions. A file of such a name is "./demo".
const (
	Demo       = "demo"
	DemoAvatar = "demo-avatar"
)

var builtIn = map[string]func() *skeleton.Model{Demo: demo.Character, DemoAvatar: demo.Avatar}

// IsBuiltIn reports whether a path is one of those words.
func IsBuiltIn(path string) bool { return builtIn[path] != nil }

// Open reads the model at a path, or makes a built-in one.
func Open(path string) (*asset.File, error) {
	if IsBuiltIn(path) {
		return &asset.File{Model: builtIn[path]()}, nil
	}
	return asset.Open(path)
}

// Extensions returns the usual endings of the files that are read, with no dot.
func Extensions() []string { return extensions(false) }

// WritableExtensions returns those of the files that can also be written.
func WritableExtensions() []string { return extensions(true) }

func extensions(writable bool) (all []string) {
	for _, format := range asset.Formats() {
		for _, ending := range format.Extensions {
			if format.Writable || !writable {
				all = append(all, strings.TrimPrefix(ending, "."))
			}
		}
	}
	return all
}

func extension(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// Readable reports whether a file is named as a model is.
func Readable(path string) bool { return slices.Contains(Extensions(), extension(path)) }

// Writable reports whether a model can be written under a name.
func Writable(path string) bool { return slices.Contains(WritableExtensions(), extension(path)) }

// Hidden reports whether a search of its folder passes over a file, or a folder.
func Hidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

// SaveOptions returns those for a choice of whether to compress. With none, a file stays as it is.
func SaveOptions(compress *bool) asset.SaveOptions {
	switch {
	case compress == nil:
		return asset.SaveOptions{}
	case *compress:
		return asset.SaveOptions{Compression: asset.MeshoptCompression}
	}
	return asset.SaveOptions{Compression: asset.NoCompression}
}

// Relative returns an absolute path as a file in a folder stores it: from there, with forward slashes.
func Relative(folder, path string) string {
	if IsBuiltIn(path) {
		return path
	}
	if relative, err := filepath.Rel(folder, path); err == nil { // It fails between drives.
		path = relative
	}
	if IsBuiltIn(path) {
		return "./" + path
	}
	return filepath.ToSlash(path)
}
