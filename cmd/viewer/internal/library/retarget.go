package library

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/internal/recipe"
	"github.com/sinew/sinew/skeleton"
)

// A Retarget is a file whose clips have been put on the character, or could not be.
type Retarget struct {
	*recipe.Source
	Step *recipe.Step // Nil for a file that was only opened.
	Err  error
}

// Settings returns the step's, or those that opening a file comes to.
func (r *Retarget) Settings() recipe.Retarget {
	if r.Step == nil {
		return recipe.Retarget{Sources: []string{r.Path}}
	}
	return *r.Step.Retarget
}

// Alone returns the library of just that file.
func (r *Retarget) Alone() *Library {
	l := &Library{Model: r.Model, File: r.File, Path: r.Path}
	l.survey()
	return l
}

// origins returns one for each clip that it gave.
func (r *Retarget) origins() (origins []Origin) {
	if r.Err != nil {
		return nil
	}
	for _, take := range r.Originals() {
		origins = append(origins, Origin{Path: r.Path, Retargeted: r.Result.Method != bake.Merged, Retarget: r, Take: take, Rate: 1})
	}
	return origins
}

// edited returns the origin of a clip that an edit has made of a part of this one's.
func (o Origin) edited(edit *bake.Edit, part bake.EditedClip) Origin {
	start := part.From
	if edit.Reverse {
		start = part.To
	}
	o.Edited, o.Start = true, o.Start+o.Rate*start
	if edit.Speed != 0 {
		o.Rate *= edit.Speed
	}
	if edit.Reverse {
		o.Rate = -o.Rate
	}
	return o
}

// retarget puts a file's clips on the character, exactly as a recipe's step for that one file does.
func (l *Library) retarget(path string, file *asset.File) *Retarget {
	r := &Retarget{Source: &recipe.Source{Path: path, File: file, Model: modelfile.NameTakes(file), Target: l.Model}}
	r.Options.Takes = []*skeleton.Model{r.Model}
	r.Result, r.Err = bake.Retarget(r.Target, r.Model, r.Options)
	return r
}

// adopt takes the clips of a file that was opened.
func (l *Library) adopt(r *Retarget) {
	if l.Retargets = append(l.Retargets, r); r.Err != nil {
		l.Problems = append(l.Problems, fmt.Errorf("%s does not fit %s: %w", r.Path, filepath.Base(l.Path), r.Err))
		return
	}
	l.Warn(r.Path, r.Result.Warnings...)
	l.Model, l.Origins = recipe.AddClips(l.Model, r.Result.Clips, r.Path), append(l.Origins, r.origins()...)
}

// first returns the library that the first of some steps is done to. It leaves out the open files that one of them takes whole.
func (l *Library) first(steps []*recipe.Step) *Library {
	all := l.Unedited()
	left := slices.DeleteFunc(slices.Clone(all.Retargets), func(r *Retarget) bool {
		return slices.ContainsFunc(steps, func(s *recipe.Step) bool {
			return s.Retarget != nil && slices.Contains(s.Retarget.Sources, r.Path) && len(s.Retarget.Clips) == 0 && s.Retarget.From+s.Retarget.To == 0
		})
	})
	for _, known := range []*Library{all, l.opened()} {
		if slices.Equal(left, known.Retargets) {
			return known
		}
	}
	some := *all.own
	some.unedited, some.Origins, some.Warnings, some.Problems = all, slices.Clip(some.Origins), slices.Clip(some.Warnings), slices.Clip(some.Problems)
	for _, r := range left {
		some.adopt(r)
	}
	some.survey()
	return &some
}

// StepsWith returns the library's steps, and the index of the one that takes a file. A file that was only opened is given
// one, which it shares with its neighbours of the same skeleton. The files after those get one each, so that the clips keep their order and names.
func (l *Library) StepsWith(r *Retarget) (steps []*recipe.Step, index int) {
	if steps = l.Plan("").Steps; r.Step != nil {
		return steps, slices.Index(steps, r.Step)
	}
	opened := l.opened().Retargets
	alike := func(i int) bool {
		return i >= 0 && i < len(opened) && slices.EqualFunc(r.Model.Skeleton.Joints, opened[i].Model.Skeleton.Joints,
			func(a, b skeleton.Joint) bool { return a.Name == b.Name && a.Parent == b.Parent })
	}
	i, shared := slices.Index(opened, r), &recipe.Retarget{}
	for alike(i - 1) {
		i--
	}
	for ; alike(i); i++ {
		shared.Sources = append(shared.Sources, opened[i].Path)
	}
	added := []*recipe.Step{{Retarget: shared}}
	for _, later := range opened[i:] {
		if len(later.origins()) > 0 {
			added = append(added, &recipe.Step{Retarget: new(later.Settings())})
		}
	}
	return append(added, steps...), 0
}

// FormerClipNames gives today's name for each that release 1 gave a clip. It named one that clashed after its file's whole path.
func (l *Library) FormerClipNames() map[string]string {
	l = l.Unedited()
	if l.own == nil {
		return nil
	}
	model, current := l.own.Model, map[string]string{}
	for _, r := range l.Retargets {
		if r.Err == nil {
			model = bake.AddClips(model, r.Result.Clips, r.Path)
		}
	}
	for i, name := range uniqueNames(model.Clips, func(c *skeleton.Clip) string { return c.Name }) {
		current[name] = l.ClipNames[i]
	}
	return current
}
