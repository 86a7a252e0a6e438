package ui

import (
	"cmp"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/internal/modelfile"
)

var sheetSize = image.Pt(1920, 1080)

func (u *UI) gifSize() image.Point {
	const height = 480
	return image.Pt(min(max(int(height*u.s.Size.X()/u.s.Size.Y()), 1), 2*height), height)
}

func (u *UI) askToOpen() {
	u.pick(request{title: "Open a model, a folder of clips, a scene, a recipe or a graph", offerAlone: true, done: func(path string) { u.open([]string{path}, u.picker.alone) }})
}

func (u *UI) open(paths []string, alone bool) {
	open := func() { u.s.Open(paths, alone, nil) }
	if slices.ContainsFunc(paths, scene.IsScene) {
		u.afterSaving(open)
	} else {
		open()
	}
}

func (u *UI) quit() { u.afterSaving(func() { u.Quit = true }) }

// afterSaving does something that would lose the zones and the edits, once the user has saved them or let them go.
func (u *UI) afterSaving(action func()) {
	if u.s.Unsaved() {
		u.askToSave(action, u.s.Zones.Unsaved())
	} else {
		action()
	}
}

// askToSave asks about something that loses the edits, and perhaps the zones.
func (u *UI) askToSave(action func(), losesZones bool) {
	u.dialogs.unsaved, u.dialogs.losesZones = action, losesZones
}

// saveModel asks where to save it and then, if that worked, calls a function that may be nil.
func (u *UI) saveModel(then func()) {
	s := u.s
	r := request{title: "Save the model with its clips", name: u.suggestName("edited"), ending: ".glb", done: func(path string) { s.Edits.SaveModel(path, then) }}
	if s.Output != "" {
		r.start, r.ending = filepath.Dir(s.Output), filepath.Ext(s.Output)
		r.name = strings.TrimSuffix(filepath.Base(s.Output), r.ending)
	}
	r.suits = modelfile.Writable
	r.warning = func(path string) string {
		const own = "is the character's own file. If you replace it, the edits can no longer be undone"
		switch file := s.Edits.StepsFile(); {
		case !s.Edits.IsCharacter(path):
			return "exists."
		case file != "":
			return own + ", and " + filepath.Base(file) + " would do them a second time."
		}
		return own + "."
	}
	u.pick(r)
}

func (u *UI) saveRecipe() {
	u.pick(request{title: "Save the steps as a recipe", name: u.suggestName(""), ending: ".recipe.json", done: func(path string) { u.s.Report(u.s.Edits.SaveRecipe(path)) }})
}

// save saves the scene and then, if that worked, calls a function that may be nil.
func (u *UI) save(then func()) {
	if u.s.Path == "" {
		u.saveAs(then)
	} else {
		u.saveTo(u.s.Path, then)
	}
}

func (u *UI) saveAs(then func()) {
	u.pick(request{title: "Save the scene", ending: ".scene.json", name: u.suggestName(""), done: func(path string) { u.saveTo(path, then) }})
}

func (u *UI) saveTo(path string, then func()) {
	err := u.s.Save(path)
	if u.s.Report(err); err == nil && then != nil {
		then()
	}
}

func (u *UI) askToExport(ending string, export func(path string)) {
	u.pick(request{title: "Export", ending: ending, name: u.suggestName(u.s.Clip), done: export})
}

func (u *UI) askForPicture(ending string, size image.Point, export func(string, image.Point) error) {
	u.askToExport(ending, func(path string) { u.s.Report(export(path, size)) })
}

// suggestName returns a file's name from the model's and a clip's, with nothing that could make it a path.
func (u *UI) suggestName(clip string) string {
	model := filepath.Base(cmp.Or(u.s.Library.Path, "scene"))
	words := strings.FieldsFunc(strings.TrimSuffix(model, filepath.Ext(model))+" "+clip, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	})
	return strings.Join(words, "-")
}
