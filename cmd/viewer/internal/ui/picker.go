package ui

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/internal/modelfile"
)

// A request asks the user for a path.
type request struct {
	title        string
	name, ending string                   // Of a file to write. With no ending, one is to be read.
	start        string                   // The folder to start in, unless that is empty.
	suits        func(name string) bool   // Unless it is nil, it says which other endings will do.
	warning      func(path string) string // Unless it is nil, it says why a file that exists should be spared.
	offerAlone   bool
	writes       func(path string) []string // The files that a path stands for, if not itself.
	done         func(path string)
}

// fits reports whether a name ends as that of the file to write may.
func (r *request) fits(name string) bool {
	return strings.EqualFold(filepath.Ext(name), filepath.Ext(r.ending)) || r.suits != nil && r.suits(name)
}

// A picker is the dialog that answers a request.
type picker struct {
	request
	folder         string
	folders, files []string
	typed          string
	problem        string
	replacing      string // The file that the user has been warned of.
	alone          bool
	focus          bool
}

func (u *UI) pick(r request) {
	p := &u.picker
	p.request, p.typed, p.focus = r, r.name+r.ending, true
	here, _ := os.Getwd()
	if filepath.IsAbs(u.s.Library.Path) {
		here = filepath.Dir(u.s.Library.Path)
	}
	if !modelfile.IsFolder(r.start) {
		r.start = ""
	}
	p.enter(cmp.Or(r.start, p.folder, here))
}

func (p *picker) enter(folder string) {
	p.folder, p.folders, p.files, p.problem, p.replacing = folder, nil, nil, "", ""
	entries, err := os.ReadDir(folder)
	if err != nil {
		p.problem = err.Error()
	}
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case modelfile.Hidden(name):
		case entry.IsDir() || entry.Type()&os.ModeSymlink != 0 && modelfile.IsFolder(filepath.Join(folder, name)):
			p.folders = append(p.folders, name)
		case p.ending == "" && (modelfile.Readable(name) || scene.IsJSON(name)), p.ending != "" && p.fits(name):
			p.files = append(p.files, name)
		}
	}
	for _, names := range [][]string{p.folders, p.files} {
		slices.SortFunc(names, func(a, b string) int { return cmp.Compare(strings.ToLower(a), strings.ToLower(b)) })
	}
}

// accept acts on what was typed, and returns a path once there is one to use.
func (p *picker) accept() string {
	path := p.typed
	if rest, atHome := strings.CutPrefix(filepath.ToSlash(path), "~/"); atHome {
		home, _ := os.UserHomeDir()
		path = filepath.Join(home, rest)
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.folder, path)
	}
	p.focus = true
	if modelfile.IsFolder(path) {
		p.typed = p.name + p.ending
		p.enter(filepath.Clean(path))
		return ""
	}
	if p.ending != "" && !p.fits(path) {
		path += p.ending
	}
	file := p.fileAtRisk(path)
	switch _, err := os.Stat(file); {
	case p.ending == "" && err != nil:
		p.problem = err.Error()
	case p.ending != "" && err == nil && p.replacing != path:
		warning := "exists."
		if p.warning != nil {
			warning = p.warning(path)
		}
		p.problem, p.replacing = fmt.Sprintf("%s %s Save again to replace it.", filepath.Base(file), warning), path
	default:
		p.folder = filepath.Dir(path)
		return path
	}
	return ""
}

// fileAtRisk returns the first file that is there of those that a path stands for, or else any of them.
func (p *picker) fileAtRisk(path string) string {
	if p.writes == nil {
		return path
	}
	files := p.writes(path)
	return files[max(slices.IndexFunc(files, func(file string) bool { _, err := os.Stat(file); return err == nil }), 0)]
}

// pickerDialog reports whether it is finished.
func (u *UI) pickerDialog() bool {
	p := &u.picker
	u.title(p.title)
	if imgui.Button("Up") {
		p.enter(filepath.Dir(p.folder))
	}
	imgui.SameLine()
	dim(p.folder)
	accepted := p.list()

	imgui.SetNextItemWidth(-1)
	if p.focus {
		imgui.SetKeyboardFocusHere()
		u.input.awaitFocus()
		p.focus = false
	}
	accepted = imgui.InputTextWithHintV("##path", "A name or a whole path", &p.typed, imgui.InputTextFlagsEnterReturnsTrue|imgui.InputTextFlagsAutoSelectAll, nil) || accepted
	if p.problem != "" {
		colored(warningColor, p.problem)
	}
	verb, path := "Save", ""
	if p.ending == "" {
		verb = "Open"
	}
	if primaryButton(verb) || accepted {
		path = p.accept()
	}
	imgui.SameLine()
	cancelled := imgui.Button("Cancel") || u.dialogs.escaped()
	if p.offerAlone {
		if imgui.SameLine(); imgui.Button("Open this folder") {
			path = p.folder
		}
		imgui.SameLine()
		imgui.Checkbox("Clips on their own skeleton", &p.alone)
	}
	done := p.done
	if cancelled || path != "" {
		p.request = request{}
	}
	if path != "" {
		done(path)
	}
	return cancelled || path != ""
}

// list shows the folder, and reports a double click on a file.
func (p *picker) list() (accepted bool) {
	imgui.BeginChildV("entries", imgui.Vec2{Y: min(300, 0.4*imgui.MainViewport().Size().Y)}, true, 0)
	defer imgui.EndChild()
	folders, files := p.folders, p.files
	rows(len(folders)+len(files), func(i int) {
		if i < len(folders) {
			if row(folders[i]+"/", "folder", false) {
				p.enter(filepath.Join(p.folder, folders[i]))
			}
			return
		}
		name := files[i-len(folders)]
		if row(name, "", name == p.typed) {
			p.typed = name
		}
		if imgui.IsItemHovered() && imgui.IsMouseDoubleClicked(0) {
			p.typed, accepted = name, true
		}
	})
	return accepted
}
