package ui

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"sort"
	"strings"

	"github.com/inkyblackness/imgui-go/v4"
)

// ImGui reads "##" in a label as markup, so names from files are drawn as text and never made labels.

const anyButton = imgui.ButtonFlagsMouseButtonLeft | imgui.ButtonFlagsMouseButtonRight | imgui.ButtonFlagsMouseButtonMiddle

func point(p image.Point) imgui.Vec2 { return imgui.Vec2{X: float32(p.X), Y: float32(p.Y)} }

func xy(x, y float32) imgui.Vec2 { return imgui.Vec2{X: x, Y: y} }

func textWidth(text string) float32 { return imgui.CalcTextSize(text, false, 0).X }

// beginPanel starts a window that fills an area. End it with imgui.End.
func beginPanel(name string, area image.Rectangle, flags imgui.WindowFlags) {
	imgui.SetNextWindowPos(point(area.Min))
	imgui.SetNextWindowSize(point(area.Size()))
	imgui.BeginV(name, nil, flags|imgui.WindowFlagsNoDecoration|imgui.WindowFlagsNoMove|imgui.WindowFlagsNoScrollWithMouse|imgui.WindowFlagsNoBringToFrontOnFocus)
}

// colored shows text that wraps.
func colored(c color.NRGBA, text string) {
	imgui.PushStyleColor(imgui.StyleColorText, vector(c))
	imgui.PushTextWrapPos()
	imgui.Text(text)
	imgui.PopTextWrapPos()
	imgui.PopStyleColor()
}

func dim(text string) { colored(dimColor, text) }

// caption is dim text that does not wrap.
func caption(text string) {
	imgui.PushStyleColor(imgui.StyleColorText, vector(dimColor))
	imgui.Text(text)
	imgui.PopStyleColor()
}

func (u *UI) title(text string) {
	imgui.PushFont(u.fonts.heading)
	colored(textColor, text)
	imgui.PopFont()
}

// heading starts a part of a panel.
func (u *UI) heading(text string) {
	if imgui.CursorPosY() > 1 {
		imgui.Dummy(xy(0, 1))
		imgui.Separator()
	}
	u.title(text)
}

// headingButton is a small button at the right of the heading that was just made.
func headingButton(label string) bool {
	imgui.SameLineV(imgui.WindowContentRegionMax().X-buttonWidth(label), 0)
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, xy(imgui.CurrentStyle().FramePadding().X, 0))
	defer imgui.PopStyleVar()
	return imgui.Button(label)
}

func buttonWidth(label string) float32 {
	return textWidth(label) + 2*imgui.CurrentStyle().FramePadding().X
}

func primaryButton(label string) bool { return toggle(label, true) }

// toggle is a button that is lit while it is on.
func toggle(label string, on bool) bool {
	if on {
		imgui.PushStyleColor(imgui.StyleColorButton, vector(accentColor))
		imgui.PushStyleColor(imgui.StyleColorButtonHovered, vector(accentHoverColor))
		defer imgui.PopStyleColorV(2)
	}
	return imgui.Button(label)
}

// label names the next widget, which takes the rest of the line.
func label(text string) {
	const width = 78
	imgui.AlignTextToFramePadding()
	caption(shortened(text, width-4))
	if textWidth(text) > width-4 {
		tip(text)
	}
	imgui.SameLineV(width, 0)
	imgui.SetNextItemWidth(-1)
}

// counted returns "1 clip" or "2 clips".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// shortened makes a text fit. It drops a namespace, as in "mixamorig:LeftHand" or "Armature|Walk", and
// then the middle: names differ most at their ends, and some at their starts, as in "2H_Attack".
func shortened(text string, width float32) string {
	if textWidth(text) <= width {
		return text
	}
	if at := strings.LastIndexAny(text, ":|"); at >= 0 && at < len(text)-1 && !strings.Contains(text[:at], " ") {
		if text = text[at+1:]; textWidth("…"+text) <= width {
			return "…" + text
		}
	}
	letters := []rune(text)
	keeping := func(count int) string {
		return string(letters[:count/4]) + "…" + string(letters[len(letters)-(count-count/4):])
	}
	return keeping(sort.Search(len(letters)-1, func(count int) bool { return textWidth(keeping(count+1)) > width }))
}

func slider(name string, value *float32, low, high float32, format string) {
	label(name)
	imgui.PushID(name)
	defer imgui.PopID()
	imgui.SliderFloatV("", value, low, high, format, imgui.SliderFlagsAlwaysClamp)
}

// namedSlider is a bar with a name from a file on it, which so has the whole line but for a margin. A right click gives the usual value.
func namedSlider(name string, value *float32, low, high, usual, margin float32) bool {
	return namedField(name, margin, func(list imgui.DrawList, from, to imgui.Vec2) (string, bool) {
		x := func(v float32) float32 { return from.X + (to.X-from.X)*(min(max(v, low), high)-low)/(high-low) }
		if *value != 0 {
			list.AddRectFilledV(xy(min(x(0), x(*value)), from.Y), xy(max(x(0), x(*value)), to.Y), packed(faded(accentColor, 0.6)), 3, 0)
		}
		changed := imgui.SliderFloatV("", value, low, high, "##%.2f", imgui.SliderFlagsAlwaysClamp)
		if imgui.IsItemHovered() && imgui.IsMouseClicked(1) {
			*value, changed = usual, true
		}
		return fmt.Sprintf("%.2f", rounded(*value, 2)), changed
	})
}

// namedField draws a name and a value over a widget that shows neither, and has no ground of its own.
func namedField(name string, margin float32, widget func(list imgui.DrawList, from, to imgui.Vec2) (value string, changed bool)) bool {
	imgui.PushID(name)
	defer imgui.PopID()
	list, from, width := imgui.WindowDrawList(), imgui.CursorScreenPos(), max(imgui.ContentRegionAvail().X-margin, 1)
	to, inset := from.Plus(xy(width, imgui.FrameHeight())), imgui.CurrentStyle().FramePadding()
	list.AddRectFilledV(from, to, packed(wellColor), 4, 0)
	for _, part := range []imgui.StyleColorID{imgui.StyleColorFrameBg, imgui.StyleColorSliderGrab, imgui.StyleColorSliderGrabActive} {
		imgui.PushStyleColor(part, imgui.Vec4{})
	}
	imgui.PushStyleColor(imgui.StyleColorFrameBgHovered, vector(faded(textColor, 0.06)))
	imgui.PushStyleColor(imgui.StyleColorFrameBgActive, vector(faded(textColor, 0.06)))
	imgui.SetNextItemWidth(width)
	value, changed := widget(list, from, to)
	imgui.PopStyleColorV(5)
	if imgui.IsItemActive() && imgui.CurrentIO().WantTextInput() {
		return changed
	}
	shown := shortened(name, width-textWidth(value)-3*inset.X)
	if shown != name {
		tip(name)
	}
	list.AddText(from.Plus(inset), packed(textColor), shown)
	list.AddText(xy(to.X-inset.X-textWidth(value), from.Y+inset.Y), packed(faded(textColor, 0.7)), value)
	return changed
}

// chip is a button with a name from a file, which is lit while it is on.
func chip(name string, on bool) bool {
	imgui.PushID(name)
	defer imgui.PopID()
	if on {
		imgui.PushStyleColor(imgui.StyleColorButton, vector(accentColor))
		imgui.PushStyleColor(imgui.StyleColorButtonHovered, vector(accentHoverColor))
		defer imgui.PopStyleColorV(2)
	}
	at := imgui.CursorScreenPos().Plus(imgui.CurrentStyle().FramePadding())
	clicked := imgui.ButtonV("", xy(buttonWidth(name), 0))
	imgui.WindowDrawList().AddText(at, packed(textColor), name)
	return clicked
}

// flow keeps the next item, of some width, on the line of the last if there is room.
func flow(width float32) {
	if imgui.ItemRectMax().X+width+7 < imgui.WindowPos().X+imgui.WindowContentRegionMax().X {
		imgui.SameLine()
	}
}

// checkbox takes a name from a file.
func checkbox(name string, on *bool) bool {
	imgui.PushID(name)
	defer imgui.PopID()
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, xy(1, 1))
	defer imgui.PopStyleVar()
	imgui.PushStyleVarFloat(imgui.StyleVarFrameBorderSize, 1)
	imgui.PushStyleColor(imgui.StyleColorBorder, vector(hoverColor))
	changed := imgui.Checkbox("", on)
	imgui.PopStyleColor()
	imgui.PopStyleVar()
	imgui.SameLine()
	shown := name
	if !imgui.IsPopupOpenV("", imgui.PopupFlagsAnyPopup) { // A popup grows to fit.
		shown = shortened(name, imgui.ContentRegionAvail().X)
	}
	if imgui.Text(shown); imgui.IsItemClicked() {
		*on, changed = !*on, true
	}
	if shown != name {
		tip(name)
	}
	return changed
}

// fact shows a name on the left and its value on the right.
func fact(name, value string) {
	dim(name)
	imgui.SameLineV(max(imgui.WindowContentRegionMax().X-textWidth(value), textWidth(name)+8), 0)
	imgui.Text(value)
}

// rows shows those of a long list that are in sight, each with its own ID.
func rows(count int, each func(i int)) {
	var clipper imgui.ListClipper
	for clipper.Begin(count); clipper.Step(); {
		for i := clipper.DisplayStart; i < clipper.DisplayEnd; i++ {
			imgui.PushIDInt(i)
			each(i)
			imgui.PopID()
		}
	}
}

// row is a line of a list, with a detail on its right. It reports a click.
func row(name, detail string, selected bool) bool {
	at, width := imgui.CursorScreenPos(), imgui.ContentRegionAvail().X-6
	clicked := imgui.SelectableV("", selected, 0, imgui.Vec2{})
	list := imgui.WindowDrawList()
	shown := shortened(name, width-textWidth(detail)-12)
	if shown != name {
		tip(name)
	}
	list.AddText(xy(at.X+6, at.Y), packed(textColor), shown)
	list.AddText(xy(at.X+width-textWidth(detail), at.Y), packed(dimColor), detail)
	return clicked
}

// search returns the indices of the names that have every word of a query, in any letter case.
func search(names []string, query string) (found []int) {
	words := strings.Fields(strings.ToLower(query))
	for i, name := range names {
		name, match := strings.ToLower(name), true
		for _, word := range words {
			match = match && strings.Contains(name, word)
		}
		if match {
			found = append(found, i)
		}
	}
	return found
}

func searchBox(hint string, query *string) {
	clearable := *query != ""
	if imgui.SetNextItemWidth(-1); clearable {
		imgui.SetNextItemWidth(-buttonWidth("×") - 3)
	}
	if imgui.InputTextWithHint("##search", hint, query); !clearable {
		return
	}
	if imgui.SameLineV(0, 2); imgui.Button("×##search") {
		*query = ""
	}
}

// choose is a labelled list of names to pick from. Unless it is empty, none is offered too, as the name "".
func (u *UI) choose(name string, chosen *string, names []string, none string) (changed bool) {
	label(name)
	imgui.PushID(name)
	defer imgui.PopID()
	at, width, list := imgui.CursorScreenPos(), imgui.ContentRegionAvail().X, imgui.WindowDrawList()
	if imgui.BeginComboV("", "", imgui.ComboFlagsHeightLarge) {
		if imgui.IsWindowAppearing() {
			u.panels.comboSearch = ""
		}
		if len(names) > 12 {
			searchBox("Search", &u.panels.comboSearch)
		}
		if none != "" && row(none, "", *chosen == "") {
			*chosen, changed = "", true
		}
		found := search(names, u.panels.comboSearch)
		rows(len(found), func(i int) {
			if row(names[found[i]], "", names[found[i]] == *chosen) {
				*chosen, changed = names[found[i]], true
			}
		})
		u.dialogs.endPopup(imgui.EndCombo)
	}
	list.AddText(at.Plus(imgui.CurrentStyle().FramePadding()), packed(textColor), shortened(cmp.Or(*chosen, none), width-40))
	return changed
}
