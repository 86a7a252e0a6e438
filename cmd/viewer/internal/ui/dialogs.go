package ui

import (
	"slices"

	"github.com/inkyblackness/imgui-go/v4"
)

// dialogs says which are open.
type dialogs struct {
	help       bool
	unsaved    func() // What to do once the work is saved or given up,
	losesZones bool   // and whether that has zones.
	form       *form
	sprites    []*field // The last sprite sheet's, so that the next matches it.
	pressed    []string // This frame's keys.
}

func (d *dialogs) escaped() bool { return slices.Contains(d.pressed, "Escape") }

// endPopup ends a menu or a list with its own function, and closes it on Escape.
func (d *dialogs) endPopup(end func()) {
	if d.escaped() {
		imgui.CloseCurrentPopup()
	}
	end()
}

// showDialogs shows one at a time.
func (u *UI) showDialogs() {
	switch {
	case u.picker.done != nil:
		u.modal("picker", 600, u.pickerDialog)
	case u.dialogs.unsaved != nil:
		u.modal("unsaved", 470, u.unsavedDialog)
	case u.dialogs.form != nil:
		u.modal("form", 420, u.formDialog)
	case u.dialogs.help:
		u.modal("help", 3*helpColumn+40, u.helpDialog)
	}
}

// modal shows a dialog until its contents report that it is finished.
func (u *UI) modal(name string, width float32, contents func() bool) {
	if !imgui.IsPopupOpen(name) {
		imgui.OpenPopup(name)
	}
	window := imgui.MainViewport()
	imgui.SetNextWindowPosV(window.Center(), imgui.ConditionAlways, imgui.Vec2{X: 0.5, Y: 0.5})
	imgui.SetNextWindowSize(imgui.Vec2{X: min(width, window.Size().X)})
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, imgui.Vec2{X: 18, Y: 14})
	imgui.PushStyleVarFloat(imgui.StyleVarWindowRounding, 8)
	open := imgui.BeginPopupModalV(name, nil, imgui.WindowFlagsNoTitleBar|imgui.WindowFlagsNoResize|imgui.WindowFlagsNoMove)
	imgui.PopStyleVarV(2)
	if open {
		if contents() {
			imgui.CloseCurrentPopup()
			u.input.awaitFocus() // Until its field has let go, a key would be taken for text.
		}
		imgui.EndPopup()
	}
}

// unsavedDialog offers the scene, which holds both zones and steps, and for edits alone the model.
func (u *UI) unsavedDialog() bool {
	action, zones := u.dialogs.unsaved, u.dialogs.losesZones
	saveScene := func() {
		var err error
		if zones {
			err = u.s.Zones.ApplyZone()
		}
		if u.s.Report(err); err == nil {
			u.save(action)
		}
	}
	type choice struct {
		name string
		act  func()
	}
	title, text, choices := "Save the zones first?", "The scene has zones, or changes to them, that are in no file.", []choice{{"Save the scene", saveScene}}
	if edits := counted(len(u.s.Library.Steps), "edit"); !zones && u.s.Poser.Unsaved() {
		title, text = "Save the pose first?", "Some joints have offsets that are in no clip. A scene keeps them, with any edits."
	} else if !zones {
		title, text = "Save the edits first?", "The model has "+edits+", whose result is in no file. A scene keeps them as steps, to go on with."
		choices = slices.Insert(choices, 0, choice{"Save the model", func() { u.saveModel(action) }})
	} else if u.s.Edits.Unsaved() {
		title, text = "Save the zones and the edits first?", "A scene keeps the zones, and the model's "+edits+" as steps."
	}
	u.title(title)
	dim(text)
	imgui.Spacing()
	choices = append(choices, choice{"Don't save", action}, choice{"Cancel", func() {}})
	for i, c := range choices {
		if i > 0 {
			imgui.SameLine()
		}
		if toggle(c.name, i == 0) || i == 0 && slices.Contains(u.dialogs.pressed, "Enter") || i == len(choices)-1 && u.dialogs.escaped() {
			u.dialogs.unsaved = nil
			c.act()
			return true
		}
	}
	return false
}
