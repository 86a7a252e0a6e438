package recipe

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/skeleton"
)

// Built is what a recipe has made, and what from.
type Built struct {
	Model    *skeleton.Model
	Output   string // Where Save writes it.
	Warnings []string
	Read     Stamps       // Every file and folder that was read or looked for.
	Edited   *bake.Edited // What the last edit did, if there was one.
	Sources  []*Source    // Those of the last retargeting.

	recipe    *Recipe
	character *asset.File
	inputs    modelfile.Inputs
}

// Build runs the steps, and writes nothing. With an error, the result still says what was read.
func (r *Recipe) Build(ctx context.Context) (*Built, error) {
	b := &Built{recipe: r, Output: cmp.Or(r.Instead, r.resolve(r.Output)), Read: Stamps{}}
	err := r.validate()
	if err != nil {
		return b, err
	}
	b.inputs.Add(r.Path)
	if b.character, err = b.open(r.resolve(r.Character)); err != nil {
		return b, r.fault(err, "character")
	}
	b.Model = modelfile.NameTakes(b.character)
	for i, step := range r.Steps {
		if err := ctx.Err(); err != nil {
			return b, err
		}
		if err := b.apply(ctx, step); err != nil {
			return b, r.fault(err, "steps", i)
		}
	}
	return b, nil
}

// Apply runs one step on a model, as Build would. The result cannot be saved. With an error, it still says what was read.
func (r *Recipe) Apply(ctx context.Context, model *skeleton.Model, step Step) (*Built, error) {
	b := &Built{recipe: r, Model: model, Read: Stamps{}}
	if err := step.Validate(); err != nil {
		return b, err
	}
	return b, b.apply(ctx, step)
}

func (b *Built) apply(ctx context.Context, step Step) error {
	switch {
	case step.Retarget != nil:
		return b.retarget(ctx, step.Retarget)
	case step.Springs != "":
		path := b.recipe.resolve(step.Springs)
		b.note(path)
		model, err := modelfile.WithSprings(b.Model, path)
		if err == nil {
			b.Model = model
		}
		return at(err, "springs")
	case step.Edit != nil:
		edited, err := step.Edit.Apply(b.Model)
		if err == nil {
			b.Model, b.Edited = edited.Model, edited
			b.warn("", edited.Warnings)
		}
		return at(err, "edit")
	}
	model, _, err := bake.AddLevels(b.Model, step.Levels.options())
	if err == nil {
		b.Model = model
	}
	return at(err, "lod")
}

// note comes before a file is read, so that a change while it is being read is seen.
func (b *Built) note(path string) {
	b.Read.Add(path)
	b.inputs.Add(path)
}

func (b *Built) open(path string) (*asset.File, error) {
	b.note(path)
	file, err := modelfile.Open(path)
	if err != nil {
		return nil, err
	}
	for _, dependency := range file.Dependencies {
		b.Read.Add(dependency)
	}
	b.inputs.AddDependencies(path, file)
	b.warn(path, file.Warnings)
	return file, nil
}

// warn notes warnings about a file, or with no path about the character.
func (b *Built) warn(path string, warnings []string) {
	for _, warning := range warnings {
		if path != "" {
			warning = path + ": " + warning
		}
		if !slices.Contains(b.Warnings, warning) {
			b.Warnings = append(b.Warnings, warning)
		}
	}
}

// Save writes the model, whole or not at all, and makes its folder. It never replaces a file that was read.
func (b *Built) Save() (warnings []string, err error) {
	if role := b.inputs.Role(b.Output); role != "" {
		err = fmt.Errorf("%s is %s, so the next build would differ; write somewhere else", b.Output, role)
	} else if err = os.MkdirAll(filepath.Dir(b.Output), 0o777); err == nil {
		warnings, err = b.character.SaveWith(b.Output, b.Model, modelfile.SaveOptions(b.recipe.Compress))
	}
	return warnings, b.recipe.fault(err, "output")
}
