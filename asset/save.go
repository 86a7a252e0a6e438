package asset

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/sinew/sinew/asset/internal/gltf"
	"github.com/sinew/sinew/asset/internal/intake"
	"github.com/sinew/sinew/internal/atomicfile"
	"github.com/sinew/sinew/skeleton"
)

// Save writes any model as one glTF file that needs no other: binary if the path
// ends in .glb or .vrm, and text if in .gltf. The warnings name what glTF cannot
// hold. An error leaves the old file as it was.
//
// A model has only a part of what a glTF may hold. To keep the rest, use [File.Save].
func Save(path string, model *skeleton.Model) (warnings []string, err error) {
	return new(File).Save(path, model)
}

// Save is like the function [Save], but writes over f's document, if that was a
// glTF. The model must then be f's or be made from it: it starts with the same
// joints. Only what differs is written anew, and all else is kept, known to Sinew
// or not. The warnings name what could not be.
//
// To change a texture, give it another image. Pixels that are changed in place are not noticed.
func (f *File) Save(path string, model *skeleton.Model) (warnings []string, err error) {
	visit := f.visit
	if visit == nil {
		visit = withoutFiles(newSettings(nil).limits)
	}
	err = visit(func(load *intake.Load) error {
		kind := strings.ToLower(filepath.Ext(path))
		if kind != ".glb" && kind != ".gltf" && kind != ".vrm" {
			return errors.New("the name must end in .glb, .gltf or .vrm")
		}
		if err := model.Validate(); err != nil {
			return err
		}
		data, err := gltf.Write(load, f.source, model, kind != ".gltf")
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
