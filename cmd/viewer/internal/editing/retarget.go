package editing

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/internal/recipe"
)

// AddSource takes the clips of a file by a step, even if that has meshes or does not fit.
func (e *Editor) AddSource(path string) {
	path = library.Absolute(path)
	steps := append(e.Steps(), &recipe.Step{Retarget: &recipe.Retarget{Sources: []string{path}}})
	if slices.ContainsFunc(e.Library.Retargets, func(r *library.Retarget) bool { return r.Path == path }) {
		e.Report(fmt.Errorf("%s is a source already", filepath.Base(path)))
		return
	}
	e.retarget("Retarget "+filepath.Base(path), steps, len(steps)-1, path)
}

// ChangeRetarget takes a file's clips again with other settings, and does the later steps again.
// The function must replace what it changes, since the old step shares it.
func (e *Editor) ChangeRetarget(name string, r *library.Retarget, change func(*recipe.Retarget)) {
	steps, index := e.Library.StepsWith(r)
	settings := *steps[index].Retarget
	change(&settings)
	steps[index] = &recipe.Step{Retarget: &settings}
	e.retarget(name, steps, index, r.Path)
}

// retarget keeps a step whose joints cannot be matched, since a map may need several changes before it works.
func (e *Editor) retarget(name string, steps []*recipe.Step, index int, path string) {
	e.follow(name, steps, func(l *library.Library) error {
		done := l.Steps[index]
		if done.Err != nil && !errors.Is(done.Err, bake.ErrUnmatched) {
			return fmt.Errorf("%s: %w", name, done.Err)
		}
		return e.commit(name, l, func(before moment) {
			ofStep := func(o library.Origin) bool { return o.Retarget != nil && o.Retarget.Step == done.Step }
			if before.scene.Clip != "" {
				e.lastClip = before.scene.Clip
			}
			e.ShowSource, e.Graph, e.Unmatched, e.Clip = true, "", path, ""
			if i := l.Clip(e.lastClip); i >= 0 && ofStep(l.Origins[i]) {
				e.Clip = e.lastClip
			} else if i := slices.IndexFunc(l.Origins, ofStep); i >= 0 {
				e.Clip, e.Time, e.Range = l.ClipNames[i], 0, [2]float64{}
			}
			if e.Clip != before.scene.Clip || !before.scene.ShowSource {
				e.view.Frame()
			}
			if e.Tell(name + "."); done.Err == nil {
				e.Report(l.StepFault())
			}
		})
	})
}
