package library

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/internal/recipe"
	"github.com/sinew/sinew/skeleton"
)

// A Step is one of a recipe's, and how it went.
type Step struct {
	*recipe.Step              // Its paths are absolute. It never changes, so the pointer tells one step from another.
	Err          error        // Why it was passed over, if it was.
	Edited       *bake.Edited // What it did, if it is an edit.
	Warnings     []string
	Read         []string // Files and folders.

	result *Library
}

// A Plan is the steps to take, and where their result goes.
type Plan struct {
	Steps  []*recipe.Step
	Output string // A folder of sources is read without this file.
}

// Plan returns the library's own steps.
func (l *Library) Plan(output string) Plan {
	plan := Plan{Output: output}
	for _, step := range l.Steps {
		plan.Steps = append(plan.Steps, step.Step)
	}
	return plan
}

// Unedited returns the library as its files have it.
func (l *Library) Unedited() *Library { return cmp.Or(l.unedited, l) }

// opened returns the library that its first step was done to.
func (l *Library) opened() *Library { return cmp.Or(l.start, l) }

// Follow returns the library that a plan makes of this one's files. It runs only the steps that follow
// those that the two have in common. One that fails changes nothing, and stays for when the files suit it again.
func (l *Library) Follow(plan Plan) *Library {
	result := l.first(plan.Steps)
	for i, step := range plan.Steps {
		if i < len(l.Steps) && l.Steps[i].Step == step && (i == 0 && result == l.start || i > 0 && result == l.Steps[i-1].result) {
			result = l.Steps[i].result
		} else {
			result = result.then(step, plan.Output)
		}
	}
	return result
}

// Named returns the model as a recipe has it. A file that is open alone keeps the exporter's name for its take, and a recipe's does not.
func (l *Library) Named() *skeleton.Model {
	if l.Model == l.File.Model && l.unedited == nil {
		return modelfile.NameTakes(l.File)
	}
	return l.Model
}

// Reference returns the word by which a step names one of ClipNames. It is "" for a clip that a recipe does not have.
func (l *Library) Reference(name string) string {
	clip, model := l.Keys(name), l.Named()
	at := slices.Index(model.Clips, clip)
	if clip != nil && at < 0 && clip == modelfile.PlaceholderTake(l.Model) {
		at = slices.IndexFunc(model.Clips, func(c *skeleton.Clip) bool { return !slices.Contains(l.Model.Clips, c) })
	}
	if at < 0 {
		return ""
	}
	name = model.Clips[at].Name
	if name == "" || slices.ContainsFunc(model.Clips, func(c *skeleton.Clip) bool { return c.Name == name && c != model.Clips[at] }) {
		return fmt.Sprint("#", at)
	}
	return name
}

func (l *Library) then(step *recipe.Step, output string) *Library {
	before := l.Named()
	built, err := (&recipe.Recipe{Character: l.Path, Output: output}).Apply(context.Background(), before, *step)
	next := &Library{
		Paths: l.Paths, Model: built.Model, File: l.File, Path: l.Path, Sources: l.Sources,
		Warnings: slices.Clip(l.Warnings), Problems: l.Problems, unedited: l.Unedited(), start: l.opened(), Retargets: slices.Clip(l.Retargets),
	}
	if err != nil {
		next.Model = before
	}
	done := Step{Step: step, Err: err, Edited: built.Edited, Warnings: built.Warnings, Read: slices.Sorted(maps.Keys(built.Read)), result: next}
	next.Steps = append(slices.Clip(l.Steps), done)
	next.Origins = l.originsAfter(before, done)
	for _, source := range built.Sources {
		r := &Retarget{Source: source, Step: step, Err: err}
		next.Retargets, next.Origins = append(next.Retargets, r), append(next.Origins, r.origins()...)
	}
	next.survey()
	return next
}

// originsAfter returns those of the clips that a step has made of a model's. It leaves out those that the step has retargeted.
func (l *Library) originsAfter(before *skeleton.Model, step Step) (origins []Origin) {
	originOf := func(name string) Origin {
		if i := slices.IndexFunc(l.Model.Clips, func(c *skeleton.Clip) bool { return c.Name == name }); i >= 0 {
			return l.Origins[i]
		}
		return Origin{Path: l.Path}
	}
	for i, clip := range step.result.Model.Clips {
		if step.Retarget == nil || i < len(before.Clips) {
			origins = append(origins, originOf(clip.Name))
		}
	}
	if step.Edited != nil {
		for _, c := range step.Edited.Clips {
			origins[c.Index] = originOf(before.Clips[c.Source].Name).edited(step.Edit, c)
		}
	}
	return origins
}

// Recipe returns the one that builds the library's model, with absolute paths. It leaves out the files that gave no clip.
func (l *Library) Recipe() *recipe.Recipe {
	r, last := &recipe.Recipe{Character: l.Path}, l.Path
	for _, origin := range l.opened().Origins {
		if origin.Path != last {
			r.Steps, last = append(r.Steps, recipe.Step{Retarget: &recipe.Retarget{Sources: []string{origin.Path}}}), origin.Path
		}
	}
	for _, step := range l.Steps {
		r.Steps = append(r.Steps, *step.Step)
	}
	return r
}

// StepFault returns an error that tells of the steps that failed, or nil.
func (l *Library) StepFault() error {
	failed := slices.DeleteFunc(slices.Clone(l.Steps), func(s Step) bool { return s.Err == nil })
	if len(failed) == 0 {
		return nil
	}
	return fmt.Errorf("%d of the %d steps cannot be done to these files, and the Edit panel marks them; the first: %w", len(failed), len(l.Steps), failed[0].Err)
}

// ReadEdited is [Reader.Read], followed by a plan.
func (r *Reader) ReadEdited(paths []string, plan Plan) (*Library, error) {
	l, err := r.Read(paths)
	if err != nil {
		return nil, err
	}
	return l.Follow(plan), nil
}

// Extends reports whether the library has the character of another, and all of its files, so that the other's steps still mean what they did.
func (l *Library) Extends(other *Library) bool {
	return l.Path == other.Path && !slices.ContainsFunc(other.Paths, func(path string) bool { return !slices.Contains(l.Paths, path) })
}
