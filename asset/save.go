package asset

import (
	"fmt"
	"path/filepath"

	"github.com/sinew/sinew/asset/internal/gltf"
	"github.com/sinew/sinew/asset/internal/intake"
	"github.com/sinew/sinew/internal/atomicfile"
	"github.com/sinew/sinew/skeleton"
)

// Save writes any model as one glTF file that needs no other: binary if the path
// ends in .glb, .vrm or .vrma, and text if in .gltf. The warnings name what glTF cannot
// hold. An error leaves the old file as it was.
//
// A model has only a part of what a glTF may hold. To keep the rest, use [File.Save].
func Save(path string, model *skeleton.Model) (warnings []string, err error) {
	return new(File).Save(path, model)
}

// Save is like the function [Save], but writes over f's document, if that was a
// glTF. The model must then be f's or be made from it: it starts with the same
// joints, among which new ones have a Node of -1. Only what differs is written anew, and all else is kept, known to Sinew
// or not. The warnings name what could not be.
//
// To change a texture, give it another image. Pixels that are changed in place are not noticed.
// Meshopt compression is undone, with a warning. [File.SaveWith] keeps it.
func (f *File) Save(path string, model *skeleton.Model) (warnings []string, err error) {
	return f.save(path, model, gltf.Lose)
}

// SaveOptions change how a model is written. The zero value has the defaults.
type SaveOptions struct {
	Compression Compression

	_ [0]func() // Not comparable, so that a field of any type can be added.
}

// A Compression says how meshes and clips are stored in a file.
type Compression uint8

// The choices of compression. A Draco mesh that has not changed stays as it is with any of them.
const (
	// KeepCompression is MeshoptCompression if the file had that, and else NoCompression. Only what has changed is rounded.
	KeepCompression Compression = iota
	// MeshoptCompression writes EXT_meshopt_compression, which the file's reader must then support.
	// It rounds numbers: a position or a rotation to 16 bits.
	MeshoptCompression
	// NoCompression undoes meshopt compression. Numbers that were rounded stay so.
	NoCompression
)

var compressions = [...]gltf.Compression{KeepCompression: gltf.Keep, MeshoptCompression: gltf.Compress, NoCompression: gltf.Decompress}

// SaveWith is like [File.Save], with options. For a model that came from no file, f may be the zero File.
func (f *File) SaveWith(path string, model *skeleton.Model, options SaveOptions) (warnings []string, err error) {
	if int(options.Compression) >= len(compressions) {
		return nil, fmt.Errorf("cannot write %s: there is no compression %d", path, options.Compression)
	}
	return f.save(path, model, compressions[options.Compression])
}

func (f *File) save(path string, model *skeleton.Model, compression gltf.Compression) (warnings []string, err error) {
	if f == nil {
		return nil, fmt.Errorf("cannot write %s: the file is nil; asset.Save needs none", path)
	}
	visit := f.visit
	if visit == nil {
		visit = withoutFiles(newSettings(nil).limits)
	}
	err = visit(func(load *intake.Load) error {
		format, err := writerFor(filepath.Ext(path))
		if err != nil {
			return err
		}
		if err := model.Validate(); err != nil {
			return err
		}
		data, err := format.write(load, f, model, compression)
		if err != nil {
			return err
		}
		warnings = load.Warnings
		return atomicfile.Write(path, data)
	})
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, err)
	}
	return warnings, nil
}
