package ui

import (
	"slices"
	"strings"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/state"
	"github.com/sinew/sinew/cmd/viewer/internal/viewport"
	"github.com/sinew/sinew/internal/modelfile"
)

// A command is in a menu, and in the list of keys if it has one.
type command struct {
	menu, name string
	detail     string   // Follows the name in the menu.
	keys       []string // The first is the one shown.
	run        func()
	disabled   bool
	checked    bool
	apart      bool // It has a line above it.
}

// caption keeps ImGui from reading a name from a file as markup.
func (c command) caption() string {
	if c.detail == "" {
		return c.name
	}
	return c.name + ": " + strings.ReplaceAll(wrapped(c.detail, 320, 1), "##", "# #")
}

func (u *UI) commands() []command {
	s := u.s
	canUndo, canRedo := s.CanUndo()
	try := func(action func() error) func() { return func() { s.Report(action()) } }
	view := func(name string) func() { return func() { s.View.SetView(name) } }
	keys := func(chords ...string) []string { return chords }
	drafting, timeless := s.Zones.Draft() != nil, s.Timeline.Length() == 0 || s.Animator.Running()
	compress := s.Compress != nil && *s.Compress
	undone, redone := s.History.Next()
	if drafting {
		undone, redone = "", ""
	}
	return slices.Concat([]command{
		{menu: "File", name: "Open…", keys: keys("Ctrl+O"), run: u.askToOpen},
		{menu: "File", name: "Open the built-in character", run: func() { s.Open([]string{modelfile.Demo}, true, nil) }},
		{menu: "File", name: "Open the built-in avatar, with a cape", run: func() { s.Open([]string{modelfile.DemoAvatar}, true, nil) }},
		{menu: "File", name: "Recover unsaved work", run: func() { u.afterSaving(s.Recover) }, disabled: s.Recoverable() == ""},
		{menu: "File", name: "Save scene", keys: keys("Ctrl+S"), run: func() { u.save(nil) }, apart: true},
		{menu: "File", name: "Save scene as…", keys: keys("Ctrl+Shift+S"), run: func() { u.saveAs(nil) }},
		{menu: "File", name: "Save the model…", keys: keys("Ctrl+E"), run: func() { u.saveModel(nil) }, apart: true},
		{menu: "File", name: "Save the steps as a recipe…", keys: keys("Ctrl+R"), run: u.saveRecipe},
		{menu: "File", name: "Compress the saved model", run: func() { s.Compress = new(!compress) }, checked: compress},
		{menu: "File", name: "Export a screenshot…", keys: keys("F12"), run: func() { u.askForPicture(".png", u.viewportPixels(), s.Export.ExportScreenshot) }, apart: true},
		{menu: "File", name: "Export an animated GIF…", run: func() { u.askForPicture(".gif", u.gifSize(), s.Export.ExportGIF) }},
		{menu: "File", name: "Export a contact sheet…", run: func() { u.askForPicture(".sheet.png", sheetSize, s.Export.ExportSheet) }},
		{menu: "File", name: "Export numbered frames…", run: u.askForFrames},
		{menu: "File", name: "Export a sprite sheet…", run: u.askForSprites},
		{menu: "File", name: "Show a frame counter in exports", run: func() { s.Export.Counter = !s.Export.Counter }, checked: s.Export.Counter},
		{menu: "File", name: "Export the pose…", run: func() { u.askToExport(".pose.json", s.Export.ExportPose) }},
		{menu: "File", name: "Export with this pose as the rest pose…", run: func() { u.askToExport(".rest.glb", s.Export.ExportRest) }},
		{menu: "File", name: "Quit", keys: keys("Ctrl+Q"), run: u.quit, apart: true},

		{menu: "Edit", name: "Undo", detail: undone, keys: keys("Ctrl+Z"), run: try(s.Undo), disabled: !canUndo},
		{menu: "Edit", name: "Redo", detail: redone, keys: keys("Ctrl+Shift+Z", "Ctrl+Y"), run: try(s.Redo), disabled: !canRedo},
		{menu: "Edit", name: "Draw a zone", keys: keys("Z"), run: try(s.Zones.DrawZone), apart: true},
		{menu: "Edit", name: "Apply the zone", keys: keys("Enter"), run: try(s.Zones.ApplyZone), disabled: !drafting},
		{menu: "Edit", name: "Delete the zone", keys: keys("Delete", "Backspace"), run: try(s.Zones.DeleteZone), disabled: !drafting},
		{menu: "Edit", name: "Cancel, or select nothing", keys: keys("Escape"), run: u.escape},
	}, u.poseCommands(), u.mapCommands(), u.editCommands(), []command{
		{menu: "View", name: "Frame the joint, or all", keys: keys("F"), run: s.Stage.FrameSelected},
		{menu: "View", name: "Frame all", keys: keys("Shift+F"), run: s.View.Frame},
		{menu: "View", name: "Follow the root", keys: keys("L"), run: s.Stage.ToggleFollow, checked: s.Follow},
		{menu: "View", name: "Show the source", keys: keys("V"), run: func() { s.Mapper.Show(!s.ShowSource) }, checked: s.ShowSource, disabled: len(s.Files) == 0},
		{menu: "View", name: "Front", keys: keys("1"), run: view(viewport.Front), apart: true},
		{menu: "View", name: "Side", keys: keys("2"), run: view(viewport.Side)},
		{menu: "View", name: "Top", keys: keys("3"), run: view(viewport.Top)},
		{menu: "View", name: "Three-quarter", keys: keys("4"), run: view(viewport.ThreeQuarter)},
		{menu: "View", name: "Back", keys: keys("5"), run: view(viewport.Back)},
		u.overlayCommand(scene.Skeleton, "S", true),
		u.overlayCommand(scene.Wireframe, "W", false),
		u.overlayCommand(scene.Trails, "T", false),
		u.overlayCommand(scene.Onion, "O", false),
		{menu: "View", name: "Reset the panels' sizes", run: func() { u.sizes = sizes{}; u.keepSizes() }, disabled: u.sizes == sizes{}, apart: true},

		{menu: "Play", name: "Play or pause", keys: keys("Space"), run: s.Timeline.TogglePause},
		{menu: "Play", name: "In place", keys: keys("P"), run: func() { s.InPlace = !s.InPlace }, checked: s.InPlace, disabled: s.Library.Root < 0},
		{menu: "Play", name: "Next frame", keys: keys("Right"), run: func() { u.stepFrames(1) }, apart: true},
		{menu: "Play", name: "Previous frame", keys: keys("Left"), run: func() { u.stepFrames(-1) }},
		{menu: "Play", name: "Next key or transition", keys: keys("Shift+Right"), run: func() { u.stepKey(1) }},
		{menu: "Play", name: "Previous key or transition", keys: keys("Shift+Left"), run: func() { u.stepKey(-1) }},
		{menu: "Play", name: "First frame", keys: keys("Home"), run: func() { u.seekEnd(0) }},
		{menu: "Play", name: "Last frame", keys: keys("End"), run: func() { u.seekEnd(1) }},
		{menu: "Play", name: "Next clip", keys: keys("Down"), run: func() { u.stepClip(1) }, apart: true},
		{menu: "Play", name: "Previous clip", keys: keys("Up"), run: func() { u.stepClip(-1) }},

		{menu: "Timeline", name: "Start the range here", keys: keys("["), run: func() { u.markRangeEnd(0) }, disabled: timeless},
		{menu: "Timeline", name: "End the range here", keys: keys("]"), run: func() { u.markRangeEnd(1) }, disabled: timeless},
		{menu: "Timeline", name: "Clear the range", run: func() { s.Range = [2]float64{} }, disabled: s.Range == [2]float64{}},
		{menu: "Timeline", name: "Zoom in", keys: keys("+", "="), run: func() { u.zoomTimeline(2) }, disabled: timeless, apart: true},
		{menu: "Timeline", name: "Zoom out", keys: keys("-"), run: func() { u.zoomTimeline(-2) }, disabled: timeless},
		{menu: "Timeline", name: "Fit the range, or all", keys: keys("A"), run: u.fitTimeline},

		{menu: "Help", name: "Keys", keys: keys("?", "F1"), run: func() { u.dialogs.help = true }},
	})
}

func (u *UI) overlayCommand(overlay, key string, apart bool) command {
	on := slices.Contains(u.s.Overlays, overlay)
	return command{menu: "View", name: overlayNames[overlay], keys: []string{key}, checked: on, apart: apart, run: func() { scene.Switch(&u.s.Overlays, overlay, !on) }}
}

// press runs the commands of some keys, unless a dialog has the keyboard. A text field leaves only those of files.
func (u *UI) press(chords []string) {
	u.dialogs.pressed = chords
	if !imgui.IsPopupOpenV("", imgui.PopupFlagsAnyPopup) {
		u.dialogs.pressed = nil
		for _, chord := range chords {
			for _, c := range u.commands() {
				if slices.Contains(c.keys, chord) && !c.disabled && (!u.Typing() || c.menu == "File") {
					c.run()
				}
			}
		}
	}
	for _, event := range u.input.others {
		if paths, dropped := event.(Drop); dropped {
			u.open(paths, false)
		} else {
			u.quit()
		}
	}
	u.input.others = nil
}

func (u *UI) menuBar() {
	if !imgui.BeginMainMenuBar() {
		return
	}
	defer imgui.EndMainMenuBar()
	commands := u.commands()
	for i, first := range commands {
		if i > 0 && commands[i-1].menu == first.menu || !imgui.BeginMenu(first.menu) {
			continue
		}
		for _, c := range commands {
			if c.menu != first.menu {
				continue
			}
			if c.apart {
				imgui.Separator()
			}
			if imgui.MenuItemV(c.caption(), keyCaption(append(c.keys, "")[0]), c.checked, !c.disabled) {
				c.run()
			}
		}
		u.dialogs.endPopup(imgui.EndMenu)
	}
}

func (u *UI) escape() {
	_, exporting := u.s.Export.Exporting()
	switch {
	case exporting:
		u.s.Export.CancelExport()
	case u.s.Poser.Held != nil:
		u.s.Poser.Cancel()
	case u.s.Zones.Draft() != nil:
		u.s.Report(u.s.Zones.CancelZone())
	default:
		u.s.Joint = ""
		u.s.Mapper.Deselect()
	}
	u.s.Notice, u.panels.offered = state.Notice{}, true
}

// stepClip goes through the clips that the search has left.
func (u *UI) stepClip(step int) {
	found := search(u.s.Library.ClipNames, u.panels.clipSearch)
	if at := slices.Index(found, u.s.Library.Clip(u.s.Clip)); len(found) > 0 {
		u.s.Timeline.Play(u.s.Library.ClipNames[found[(max(at+step, -1)+len(found))%len(found)]])
	}
}
