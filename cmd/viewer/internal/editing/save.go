package editing

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/internal/recipe"
)

// Unsaved reports whether there are steps that no file has, or has the result of.
func (e *Editor) Unsaved() bool { return len(e.Library.Steps) > 0 && !slices.Equal(e.Steps(), e.saved) }

// MarkSaved notes which steps the scene or the recipe at a path has.
func (e *Editor) MarkSaved(steps []*recipe.Step, path string) {
	if e.saved, e.savedIn = steps, path; len(steps) == 0 {
		e.savedIn = ""
	}
}

// StepsFile returns the scene or the recipe that would repeat its steps if the character's own file were replaced, or "".
func (e *Editor) StepsFile() string { return e.savedIn }

var errNothingOpen = errors.New("there is nothing to save: no file is open")

const offsetsLeftOut = "It lacks the joints' offsets that have not been applied to a clip."

// IsCharacter reports whether a path is that of the character's own file.
func (e *Editor) IsCharacter(path string) bool {
	var own modelfile.Inputs
	own.Add(e.Library.Path)
	return own.Role(path) != ""
}

// SaveModel writes the character with all its clips and then, if that has all the steps, calls a function that may be nil.
// Of the open files it replaces only the character's own, which from then on stands for them all, and for the steps.
func (e *Editor) SaveModel(path string, then func()) {
	path = library.Absolute(path)
	l, options, replacing := e.Library, modelfile.SaveOptions(e.Compress), e.IsCharacter(path)
	if err := e.checkOutput(path); err != nil {
		e.Report(err)
		return
	}
	e.Editing = "Save " + filepath.Base(path)
	e.jobs.Write(func() func() {
		var warnings []string
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		if err == nil {
			warnings, err = l.File.SaveWith(path, l.Named(), options)
		}
		return func() {
			if e.Editing = ""; err != nil {
				e.Report(err)
				return
			}
			if l.StepFault() == nil {
				e.saved = l.Plan("").Steps
			} else {
				warnings, then = append(warnings, "It lacks the steps that fail, which only a scene can keep."), nil
			}
			if len(e.Offsets) > 0 {
				warnings = append(warnings, offsetsLeftOut)
			}
			finish := func() {
				e.Tell(strings.Join(append([]string{"Saved " + filepath.Base(path) + "."}, warnings...), "\n"))
				if then != nil {
					then()
				}
			}
			if replacing {
				e.startAfresh(finish)
				return
			}
			e.Output = path
			finish()
		}
	})
}

func (e *Editor) checkOutput(path string) error {
	if len(e.Files) == 0 {
		return errNothingOpen
	}
	if err := cmp.Or(e.Ready(), e.SpareExcept(path, e.Library.Path)); err != nil {
		return err
	}
	if e.IsCharacter(path) && e.Library.StepFault() != nil {
		return errors.New("a step that fails would be lost if the character's own file were replaced: remove those that the Edit panel marks, or save somewhere else")
	}
	if path == e.Output || e.IsCharacter(path) {
		return nil
	}
	var folders modelfile.Inputs
	for _, source := range slices.Concat(e.Files, e.Library.Dependencies()) {
		folders.Add(source)
	}
	if folders.Role(filepath.Dir(path)) != "" {
		return fmt.Errorf("every model in %s is a source, and this one would become one; save it in another folder", filepath.Dir(path))
	}
	return nil
}

// startAfresh opens the character's file alone, since it now has the result of the steps.
func (e *Editor) startAfresh(then func()) {
	files := []string{e.Library.Path}
	e.loader.Accept(files[0])
	e.loader.Load(files, func() (*library.Library, error) { return e.loader.Reader.Read(files) }, func(l *library.Library) error {
		if err := e.show(l); err != nil {
			return err
		}
		e.history.KeepLasting()
		e.Output = ""
		e.MarkSaved(nil, "")
		then()
		return nil
	})
}

// SaveRecipe writes the files and the steps as a recipe. It builds the model where that was last saved, or else in a folder "build" beside itself.
func (e *Editor) SaveRecipe(path string) error {
	if len(e.Files) == 0 {
		return errNothingOpen
	}
	path = library.Absolute(path)
	if err := cmp.Or(e.Ready(), e.Spare(path)); err != nil {
		return err
	}
	if e.Library.StepFault() != nil {
		return errors.New("a recipe with a step that fails cannot be built: remove those that the Edit panel marks, or save the scene")
	}
	r := e.Library.Recipe()
	stem := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), ".recipe")
	r.Output, r.Compress = cmp.Or(e.Output, filepath.Join(filepath.Dir(path), "build", stem+".glb")), e.Compress
	r = r.At(path)
	if err := r.Save(); err != nil {
		return err
	}
	e.MarkSaved(e.Steps(), path)
	e.Tell(fmt.Sprintf("Saved %s, from which bake build makes %s.", filepath.Base(path), r.Output))
	if len(e.Offsets) > 0 {
		e.Notice.Text += "\n" + offsetsLeftOut
	}
	return nil
}
