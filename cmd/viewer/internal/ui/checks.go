package ui

import (
	"fmt"
	"image/color"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/editing"
	"github.com/sinew/sinew/internal/recipe"
)

func severityColor(f bake.Finding) color.NRGBA {
	if f.Severity == bake.Error {
		return errorColor
	}
	return warningColor
}

// place says where a finding is.
func (u *UI) place(f bake.Finding) string {
	place := "The rig"
	if f.Clip >= 0 {
		place = fmt.Sprintf("%s at %.2f s", u.s.Library.ClipNames[f.Clip], f.Time)
	}
	if f.Joint >= 0 {
		place += ", " + u.s.Library.JointNames[f.Joint]
	}
	return place
}

func (u *UI) describe(f bake.Finding) string {
	text := fmt.Sprintf("%s: %s\n%s\nClick to go there. Right-click to copy a command that does.", f.ID, f.Message, u.place(f))
	if _, mendable := u.s.Checks.Remedy(f); mendable {
		text += "\nMend, in the Checks panel, makes the edit for it."
	}
	return text
}

// findingActions acts on the clicks of whatever shows a finding and is under the pointer.
func (u *UI) findingActions(f bake.Finding) {
	showTip(u.describe(f))
	if imgui.IsMouseClicked(0) {
		u.s.Checks.GoTo(f)
	}
	if imgui.IsMouseClicked(1) {
		u.clipboard.SetText(u.s.Checks.Command(f))
		u.s.Notice.Text, u.s.Notice.Error = "Copied: "+u.s.Checks.Command(f), false
	}
}

func (u *UI) checksPanel() {
	s := u.s
	for _, problem := range s.Library.Problems {
		colored(errorColor, problem.Error())
	}
	if count := len(s.Library.Warnings); count > 0 && imgui.TreeNode(counted(count, "warning")+" from reading###warnings") {
		for _, warning := range s.Library.Warnings {
			dim(warning)
		}
		imgui.TreePop()
	}
	switch {
	case s.Checks.Checking:
		dim("Checking…")
	case len(s.Checks.Findings) > 0:
		dim(counted(len(s.Checks.Findings), "finding"))
	case len(s.Checks.Findings) == 0:
		colored(goodColor, "Nothing found in the rig or its clips.")
	}
	imgui.Dummy(xy(0, 0))
	rows(len(s.Checks.Findings), func(i int) {
		f, at, width, line := s.Checks.Findings[i], imgui.CursorScreenPos(), imgui.ContentRegionAvail().X, imgui.TextLineHeight()
		remedy, mendable := s.Checks.Remedy(f)
		if mendable {
			width -= buttonWidth("Mend") + 8
		}
		imgui.SelectableV("", s.Checks.Concerns(f) && f.Joint == s.Selected() && (f.Clip < 0 || f.Time == s.Time), 0, xy(max(width, 1), 2*line))
		list := imgui.WindowDrawList()
		list.AddCircleFilled(at.Plus(xy(10, line/2)), 4, packed(severityColor(f)))
		list.AddText(at.Plus(xy(22, 0)), packed(textColor), wrapped(fmt.Sprintf("%s  %.3g %s", f.ID, f.Size, f.Unit), width-26, 1))
		imgui.PushFont(u.fonts.small)
		list.AddText(at.Plus(xy(22, line+2)), packed(dimColor), shortened(u.place(f), width-26))
		imgui.PopFont()
		if imgui.IsItemHovered() {
			u.findingActions(f)
		}
		if !mendable {
			return
		}
		if imgui.SameLine(); imgui.Button("Mend") {
			s.Checks.GoTo(f)
			s.Edits.Apply(remedy)
		}
		tip(editing.Describe(recipe.Step{Edit: &remedy}))
	})
}
