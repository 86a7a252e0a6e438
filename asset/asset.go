// Package asset reads models from files, glTF 2.0 (.gltf, .glb, .vrm), FBX and BVH, and writes them as glTF.
//
//	model, err := asset.Load("Knight.glb")
//
// [Load], [LoadFS] and [LoadBytes] return the model alone. [Open], [OpenFS] and
// [OpenBytes] return a [File], which also says what was repaired or left out.
// The kind of a file comes from its content, never from its name. [Save] writes
// any model; [File.Save] writes a changed one, and keeps all else that its file held,
// and [File.SaveWith] can compress it.
// [LoadPose], [LoadShape] and [LoadSprings] read Sinew's own JSON files.
//
// Every model that is returned passes [skeleton.Model.Validate]. Files need not
// be trusted: a bad one gives an error that names the file, the place and the
// cause, [Limits] bound the time and memory that one can take, and none can make
// the package use the network, or read a device, a pipe or an absolute path.
package asset

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/sinew/sinew/asset/internal/gltf"
	"github.com/sinew/sinew/asset/internal/intake"
	"github.com/sinew/sinew/skeleton"
)

// A File is a model together with the document that it came from.
type File struct {
	Model    *skeleton.Model
	Warnings []string // What was repaired or left out, each with its place in the file.
	Format   string   // The Name of one of [Formats], or "" if the model came from no file.

	// Dependencies are the buffers and images that the file names, found or not. They
	// are paths of the same kind as the file's own: on disk, or in its file system.
	Dependencies []string

	source  *gltf.Source // Nil unless the file is glTF.
	details gltf.Details // What a file of another format holds beyond its model.
	visit   visit        // Nil unless the file was opened.
}

// A visit calls use with a new load, which reaches the files beside a model until use returns.
type visit func(use func(*intake.Load) error) error

// Load reads a model from a path. The model is named after the file, and may
// name files in neighbouring folders unless it is [Confined].
func Load(path string, options ...Option) (*skeleton.Model, error) {
	return modelOf(Open(path, options...))
}

// LoadFS reads a model from a file system, such as an embed.FS, and nothing from outside it.
func LoadFS(fsys fs.FS, name string, options ...Option) (*skeleton.Model, error) {
	return modelOf(OpenFS(fsys, name, options...))
}

// LoadBytes reads a model that needs no other file. The model does not refer to data.
func LoadBytes(data []byte, options ...Option) (*skeleton.Model, error) {
	return modelOf(fromBytes(data, options))
}

// Open is like [Load], but keeps the warnings and the source document.
func Open(path string, options ...Option) (*File, error) {
	s := newSettings(options)
	file, err := fromFiles(filepath.Base(path), func(use func(*intake.Load) error) error {
		if !s.confined {
			return use(s.load(intake.Disk(filepath.Dir(path)), ""))
		}
		root, err := os.OpenRoot(filepath.Dir(path))
		if err != nil {
			return err
		}
		defer root.Close()
		return use(s.load(root.FS(), ""))
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i, name := range file.Dependencies {
		file.Dependencies[i] = filepath.Join(filepath.Dir(path), name)
	}
	return file, nil
}

// OpenFS is like [LoadFS], but keeps the warnings and the source document.
func OpenFS(fsys fs.FS, name string, options ...Option) (*File, error) {
	s := newSettings(options)
	if fsys == nil {
		return nil, fmt.Errorf("%s: the file system is nil", name)
	}
	var err error
	base := name
	if s.confined {
		base = path.Base(name)
		fsys, err = fs.Sub(fsys, path.Dir(name))
	}
	var file *File
	if err == nil {
		file, err = fromFiles(base, func(use func(*intake.Load) error) error {
			return use(s.load(fsys, path.Dir(base)))
		})
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if s.confined {
		for i, inner := range file.Dependencies {
			file.Dependencies[i] = path.Join(path.Dir(name), inner)
		}
	}
	return file, nil
}

// OpenBytes is like [LoadBytes], but keeps the warnings and a copy of the source document.
func OpenBytes(data []byte, options ...Option) (*File, error) {
	if int64(len(data)) <= newSettings(options).limits.Bytes {
		data = bytes.Clone(data)
	}
	return fromBytes(data, options)
}

func fromFiles(name string, visit visit) (file *File, err error) {
	err = visit(func(load *intake.Load) error {
		data, err := load.ReadFile(name)
		if err == nil {
			file, err = decode(load, data, strings.TrimSuffix(path.Base(name), path.Ext(name)))
		}
		return err
	})
	if err == nil {
		file.visit = visit
	}
	return file, err
}

func fromBytes(data []byte, options []Option) (*File, error) {
	load := newSettings(options).load(nil, "")
	if err := load.AddBytes(int64(len(data))); err != nil {
		return nil, err
	}
	file, err := decode(load, data, "")
	if err == nil {
		file.visit = withoutFiles(load.Limits)
	}
	return file, err
}

func withoutFiles(limits intake.Limits) visit {
	return func(use func(*intake.Load) error) error { return use(&intake.Load{Limits: limits}) }
}

func modelOf(file *File, err error) (*skeleton.Model, error) {
	if err != nil {
		return nil, err
	}
	return file.Model, nil
}
