package ui

import (
	"fmt"
	"strings"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/editing"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
)

func (u *UI) editPanel() {
	s := u.s
	switch clips := len(search(s.Library.ClipNames, u.panels.clipSearch)); {
	case s.Animator.Running():
		dim("A graph is running. Choose a clip to edit it.")
	case s.Timeline.Keys() == nil:
		dim("There is no clip to edit.")
	default:
		u.title(shortened(s.Clip, imgui.ContentRegionAvail().X-buttonWidth("All 000")-8))
		if u.panels.editAll = u.panels.editAll && clips > 1; clips > 1 {
			u.allClipsButton(clips)
		}
	}
	u.editButtons()
	u.steps()
}

func (u *UI) allClipsButton(count int) {
	if u.panels.editAll {
		imgui.PushStyleColor(imgui.StyleColorButton, vector(accentColor))
		imgui.PushStyleColor(imgui.StyleColorButtonHovered, vector(accentColor))
		defer imgui.PopStyleColorV(2)
	}
	if headingButton(fmt.Sprint("All ", count)) {
		u.panels.editAll = !u.panels.editAll
	}
	tip("While this is lit, an edit goes to every clip that the search of the Clips list leaves, unless it needs a range or a name.")
}

// editButtons lays the edits out in labelled rows.
func (u *UI) editButtons() {
	const labelWidth, gap, columns = 46, 3, 3
	imgui.PushFont(u.fonts.small)
	defer imgui.PopFont()
	imgui.PushStyleVarVec2(imgui.StyleVarItemSpacing, xy(gap, gap))
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, xy(1, 4))
	defer imgui.PopStyleVarV(2)
	size, row := xy(max((imgui.ContentRegionAvail().X-labelWidth+gap)/columns-gap, 1), 0), ""
	for i, e := range u.edits() {
		if e.row != row {
			row = e.row
			imgui.AlignTextToFramePadding()
			caption(row)
			imgui.SameLineV(labelWidth, 0)
		} else {
			imgui.SameLine()
		}
		imgui.PushIDInt(i)
		if e.disabled {
			imgui.PushStyleVarFloat(imgui.StyleVarAlpha, 0.4)
			imgui.ButtonV(e.button, size)
			imgui.PopStyleVar()
		} else if imgui.ButtonV(e.button, size) {
			e.run()
		}
		imgui.PopID()
		if tipIsDue() {
			// Beside the panel, where it hides none of the other buttons.
			imgui.SetNextWindowPosV(xy(float32(u.layout.Right.Min.X-4), imgui.ItemRectMin().Y), imgui.ConditionAlways, xy(1, 0))
			showTip(strings.TrimSpace(strings.TrimSuffix(e.name, "…")+"    "+keyCaption(strings.Join(e.keys, ""))) + "\n" + e.about)
		}
	}
}

// steps lists what has been done, above the buttons that save it.
func (u *UI) steps() {
	s, steps := u.s, u.s.Library.Steps
	imgui.Dummy(xy(0, 0))
	height := max(imgui.ContentRegionAvail().Y-imgui.FrameHeightWithSpacing(), 3*imgui.TextLineHeightWithSpacing())
	imgui.PushStyleColor(imgui.StyleColorChildBg, vector(wellColor))
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, xy(6, 5))
	imgui.BeginChildV("steps", xy(0, height), false, imgui.WindowFlagsAlwaysUseWindowPadding)
	imgui.PopStyleVar()
	imgui.PopStyleColor()
	imgui.PushFont(u.fonts.small)
	if len(steps) == 0 {
		dim("Each edit is listed here as a step. No file changes until you save.")
	}
	rows(len(steps), func(i int) { u.stepRow(i, steps[i]) })
	if len(steps) > u.panels.shownSteps {
		imgui.SetScrollHereY(1)
	}
	u.panels.shownSteps = len(steps)
	imgui.PopFont()
	imgui.EndChild()

	if toggle("Save model…", s.Edits.Unsaved()) {
		u.saveModel(nil)
	}
	tip("Writes the character with all its clips as glTF.")
	if imgui.SameLine(); imgui.Button("Save recipe…") {
		u.saveRecipe()
	}
	tip("Writes the files and the steps, from which bake build makes the same model.")
}

func (u *UI) stepRow(i int, step library.Step) {
	c, about := textColor, append([]string{editing.Describe(*step.Step)}, step.Warnings...)
	if step.Err != nil {
		c, about = errorColor, append(about, "It is passed over: "+editing.Cause(step.Err))
	} else if len(step.Warnings) > 0 {
		c = warningColor
	}
	action, clips := editing.Parts(*step.Step)
	room := imgui.ContentRegionAvail().X - buttonWidth("×") - 10
	text := wrapped(fmt.Sprint(i+1, ".  ", action), room, 1)
	imgui.PushStyleColor(imgui.StyleColorText, vector(c))
	imgui.Text(text)
	imgui.PopStyleColor()
	tip(strings.Join(about, "\n"))
	if left := room - textWidth(text) - 10; left > 30 {
		clips = shortened(clips, left)
		imgui.SameLineV(room+8-textWidth(clips), 0)
		caption(clips)
		tip(strings.Join(about, "\n"))
	}
	if headingButton("×") {
		u.s.Edits.Remove(i)
	}
	tip("Take this step out, and do those after it again.")
}
