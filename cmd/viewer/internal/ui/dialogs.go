package ui

import (
	"slices"

	"github.com/inkyblackness/imgui-go/v4"
)

// dialogs says which are open.
type dialogs struct {
	help    bool
	unsaved func()   // What to do once the zones are saved or given up.
	pressed []string // This frame's keys.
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
		modal("picker", 600, u.pickerDialog)
	case u.dialogs.unsaved != nil:
		modal("unsaved", 420, u.unsavedDialog)
	case u.dialogs.help:
		modal("help", 720, u.helpDialog)
	}
}

// modal shows a dialog until its contents report that it is finished.
func modal(name string, width float32, contents func() bool) {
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
		}
		imgui.EndPopup()
	}
}

func (u *UI) unsavedDialog() bool {
	action := u.dialogs.unsaved
	u.title("Save the zones first?")
	dim("The scene has zones, or changes to them, that are in no file.")
	imgui.Spacing()
	save := primaryButton("Save") || slices.Contains(u.dialogs.pressed, "Enter")
	imgui.SameLine()
	discard := imgui.Button("Don't save")
	imgui.SameLine()
	if cancel := imgui.Button("Cancel"); !save && !discard && !cancel && !u.dialogs.escaped() {
		return false
	}
	if u.dialogs.unsaved = nil; discard {
		action()
	} else if save {
		err := u.s.Zones.ApplyZone()
		if u.s.Report(err); err == nil {
			u.save(action)
		}
	}
	return true
}

var gestures = [][2]string{
	{"Drag", "Orbit"}, {"Right drag", "Pan"}, {"Shift+drag", "Pan"}, {"Wheel", "Zoom"},
	{"Click", "Pick a joint, a zone or an icon"}, {"Shift+drag", "On the timeline: set the range"},
	{"Wheel", "On the timeline: zoom"}, {"Right drag", "On the timeline: pan"},
}

func (u *UI) helpDialog() bool {
	u.title("Keys and gestures")
	var entries [][2]string
	for _, c := range u.commands() {
		if len(c.keys) > 0 {
			entries = append(entries, [2]string{keyCaption(c.keys[0]), c.name})
		}
	}
	entries = append(entries, gestures...)
	half := (len(entries) + 1) / 2
	for i := range half {
		for column := 0; column < 2 && i+column*half < len(entries); column++ {
			entry, left := entries[i+column*half], 18+float32(column)*330
			if column > 0 {
				imgui.SameLineV(left, 0)
			}
			colored(accentTextColor, entry[0])
			imgui.SameLineV(left+105, 0)
			imgui.Text(entry[1])
		}
	}
	imgui.Spacing()
	u.dialogs.help = !primaryButton("Close") && len(u.dialogs.pressed) == 0
	return !u.dialogs.help
}
