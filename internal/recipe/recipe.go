// Package recipe reads, writes and runs the files that say how a character is built from its sources.
//
//	r, err := recipe.Load("hero.recipe.json")
//	...
//	built, err := r.Build(ctx)
//	...
//	warnings, err := built.Save()
//
// Each step is a function of package bake, so a program that applies the same steps itself gets the same model.
package recipe

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/internal/jsonfile"
	"github.com/sinew/sinew/internal/modelfile"
)

const version = 1

// A Recipe is a character, what is done to it, and where it goes. Its paths start at its own folder, and have forward slashes.
type Recipe struct {
	Character string `json:"character"` // A model, or "demo".
	Steps     []Step `json:"steps,omitempty"`
	Output    string `json:"output"`
	Compress  *bool  `json:"compress,omitempty"` // With nil, the output is compressed if the character is.

	// Path is where the recipe is, or would be if it were saved.
	Path string `json:"-"`
	// Instead, unless empty, is written in place of Output. It does not start at the recipe's folder.
	Instead string `json:"-"`

	file *jsonfile.File // Nil unless it was loaded.
}

// A Step has exactly one field set.
type Step struct {
	Retarget *Retarget  `json:"retarget,omitempty"`
	Edit     *bake.Edit `json:"edit,omitempty"`
	Levels   *Levels    `json:"lod,omitempty"`
	Springs  string     `json:"springs,omitempty"` // A springs file.
}

// Levels are [bake.LevelOptions].
type Levels struct {
	Shares []float64 `json:"shares,omitempty"`
	Pixels float64   `json:"pixels,omitempty"`
}

func (l *Levels) options() bake.LevelOptions {
	return bake.LevelOptions{Shares: l.Shares, Pixels: l.Pixels}
}

// Load reads a recipe, and finds the faults that can be seen without its sources.
func Load(path string) (*Recipe, error) {
	r := &Recipe{Path: path}
	var err error
	if r.file, err = jsonfile.Read(path, version, r); err != nil {
		return nil, err
	}
	if err := r.validate(); err != nil {
		return nil, err
	}
	return r, nil
}

// Save writes the recipe to its Path. An error leaves the old file as it was.
func (r *Recipe) Save() error {
	if err := r.validate(); err != nil {
		return err
	}
	return jsonfile.Write(r.Path, version, r)
}

// A keyError is an error about one key of a step.
type keyError struct {
	path []any
	error
}

func (e keyError) Unwrap() error { return e.error }

func at(err error, path ...any) error {
	if err == nil {
		return nil
	}
	return keyError{path, err}
}

// fault returns an error, which may be nil, with the line that it is about.
func (r *Recipe) fault(err error, path ...any) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[keyError](err); ok {
		err, path = inner.error, append(path, inner.path...)
	}
	if inner, ok := errors.AsType[*bake.EditError](err); ok {
		err, path = inner.Err, append(path, inner.Key)
	}
	if r.file == nil {
		return fmt.Errorf("%v: %w", path, err)
	}
	return r.file.Fault(err, path...)
}

func (r *Recipe) validate() error {
	switch {
	case r.Character == "":
		return r.fault(errors.New(`it must name a model, or be "demo"`), "character")
	case !modelfile.Writable(r.Output):
		return r.fault(fmt.Errorf("it must name a file that ends in one of .%s", strings.Join(modelfile.WritableExtensions(), ", .")), "output")
	}
	for i, step := range r.Steps {
		if err := r.fault(step.Validate(), "steps", i); err != nil {
			return err
		}
	}
	return nil
}

// Validate returns the first fault that can be seen without a model.
func (s Step) Validate() error {
	var faults []error
	if s.Retarget != nil {
		faults = append(faults, s.Retarget.validate())
	}
	if s.Edit != nil {
		faults = append(faults, at(s.Edit.Validate(), "edit"))
	}
	if s.Levels != nil {
		faults = append(faults, at(s.Levels.options().Validate(), "lod"))
	}
	if s.Springs != "" {
		faults = append(faults, nil)
	}
	if len(faults) != 1 {
		return errors.New(`a step must have exactly one of "retarget", "edit", "lod" and "springs"`)
	}
	return faults[0]
}
