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

// Save writes a model as one glTF file that needs no other: binary if the path
// ends in .glb or .vrm, and text if in .gltf. An error leaves the old file as it was.
//
// If f came from a glTF, the model must be f's or be made from it: it starts
// with the same joints. Then only what differs is written anew, and all else in
// the document is kept, known to Sinew or not. The warnings name what could not
// be. Any model can be saved through an empty File:
//
//	warnings, err := new(asset.File).Save("hero.glb", model)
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
