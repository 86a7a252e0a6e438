package ui

import (
	"cmp"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
)

var sheetSize = image.Pt(1920, 1080)

func (u *UI) gifSize() image.Point {
	const height = 480
	return image.Pt(min(max(int(height*u.s.Size.X()/u.s.Size.Y()), 1), 2*height), height)
}

func (u *UI) askToOpen() {
	u.pick(request{title: "Open a model, a folder of clips, a scene or a graph", offerAlone: true, done: func(path string) { u.open([]string{path}, u.picker.alone) }})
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

// afterSaving does something that would lose the zones, once the user has saved them or let them go.
func (u *UI) afterSaving(action func()) {
	if u.s.Unsaved() {
		u.dialogs.unsaved = action
	} else {
		action()
	}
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
