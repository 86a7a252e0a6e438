package ui

import (
	"fmt"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/zones"
	"github.com/sinew/sinew/icon"
)

// An icon is a pin, whose head is above its place.
const iconRadius, iconLift = 10, 19

func (u *UI) iconCentre(c icon.Cluster) imgui.Vec2 {
	return point(u.layout.Viewport.Min).Plus(xy(c.Screen.X(), c.Screen.Y()-iconLift))
}

func distance(a, b imgui.Vec2) float32 { return mgl32.Vec2{a.X - b.X, a.Y - b.Y}.Len() }

func (u *UI) viewportInput() {
	s, area, io := u.s, u.layout.Viewport, imgui.CurrentIO()
	beginPanel("viewport", area, imgui.WindowFlagsNoBackground)
	defer imgui.End()
	imgui.SetCursorScreenPos(point(area.Min))
	imgui.InvisibleButtonV("scene", xy(s.Size.Elem()), anyButton)
	mouse := imgui.MousePos().Minus(point(area.Min))
	at, moved := mgl32.Vec2{mouse.X, mouse.Y}, io.MouseDelta()
	s.Poser.Snap, u.panels.handle, u.panels.pointed = io.KeyCtrlPressed(), -1, mgl32.Vec2{-1e6, -1e6}
	if imgui.IsItemHovered() && !imgui.IsAnyMouseDown() || imgui.IsItemActivated() {
		u.panels.handle = s.Poser.Gizmo().At(at)
		u.nameJointAt(at)
	}

	switch {
	case u.panels.holding && imgui.IsMouseDown(0):
		s.Drag(at)
	case u.panels.holding:
		s.Release(at)
		u.panels.holding = false
	case imgui.IsItemActive() && !imgui.IsItemActivated() && (!imgui.IsMouseDown(0) || io.KeyShiftPressed()):
		s.View.Pan(mgl32.Vec2{moved.X, moved.Y})
	case !imgui.IsItemHovered() || u.iconInput():
	case imgui.IsMouseClicked(0) && !io.KeyShiftPressed():
		s.Press(at)
		if !s.Notice.Error { // An error stays until it is mended, or Escape is pressed.
			s.Notice.Text = ""
		}
		u.panels.holding, u.panels.offered = true, true
	}
	if _, notches := io.MouseWheel(); notches != 0 && imgui.IsItemHovered() {
		s.View.Zoom(notches)
	}
}

// iconInput reports whether the pointer is on an icon, and acts on it.
func (u *UI) iconInput() bool {
	for _, c := range u.s.Icons() {
		if u.s.Zones.Draft() != nil || distance(u.iconCentre(c), imgui.MousePos()) > iconRadius {
			continue
		}
		if c.Icon.Kind == zones.FindingIcon {
			u.findingActions(u.s.Checks.Findings[c.Icon.Value])
		} else if showTip(fmt.Sprintf("Zone %d: %s", c.Icon.Value, counted(u.s.Crowds.ZonePopulation(int(c.Icon.Value)), "character"))); imgui.IsMouseClicked(0) {
			u.s.Report(u.s.Zones.EditZone(int(c.Icon.Value)))
		}
		return true
	}
	return false
}

// viewportOutput follows the session's update, so that icons keep up with the picture.
func (u *UI) viewportOutput() {
	s, list := u.s, imgui.BackgroundDrawList()
	from, to := point(u.layout.Viewport.Min), point(u.layout.Viewport.Max)
	list.AddImage(viewportTexture, from, to)
	list.PushClipRect(from, to)
	defer list.PopClipRect()
	icons := s.Icons()
	for i := len(icons) - 1; i >= 0; i-- {
		u.drawIcon(list, icons[i])
	}
	u.drawRoles(list)
	u.drawGizmo(list)
	if hint := u.hint(); hint != "" {
		banner(list, from.Plus(xy(padding, padding)), s.Size.X(), hint, textColor, 0)
	}
	if s.Notice.Text != "" {
		c := textColor
		if s.Notice.Error {
			c = errorColor
		}
		banner(list, xy(from.X+padding, to.Y-padding), s.Size.X(), s.Notice.Text, c, 1)
	}
}

func (u *UI) hint() string {
	s := u.s
	done, exporting := s.Export.Exporting()
	switch d := s.Zones.Draft(); {
	case exporting:
		return fmt.Sprintf("Exporting, %.0f%%. Escape cancels.", 100*done)
	case s.Editing != "":
		return s.Editing + "…"
	case s.Loader.Loading != "":
		return "Loading " + s.Loader.Loading + "…"
	case d != nil && d.Drawing:
		return "Click the ground to add corners. Enter applies, Escape cancels."
	case d != nil:
		return "Drag a corner, the middle of an edge, or the whole zone. Enter applies, Escape cancels."
	case u.mapHint() != "":
		return u.mapHint()
	case u.poseHint() != "":
		return u.poseHint()
	case s.Library.Clip(s.Compare) >= 0 && s.Graph == "":
		return s.Clip + "   |   " + s.Compare
	case s.Recoverable() != "" && !u.panels.offered:
		return "A viewer ended with unsaved work. File > Recover unsaved work opens it."
	case len(s.Files) == 0:
		return "Drop a glTF, FBX or BVH file here, or press Ctrl+O."
	}
	return ""
}

// banner draws text on a dark ground, hanging from a point or, with a rise of 1, standing on it.
func banner(list imgui.DrawList, at imgui.Vec2, room float32, text string, c color.NRGBA, rise float32) {
	text = wrapped(text, room-4*padding, 8)
	margin := xy(padding, 6)
	size := imgui.CalcTextSize(text, false, 0).Plus(margin.Times(2))
	at.Y -= rise * size.Y
	list.AddRectFilledV(at, at.Plus(size), packed(faded(wellColor, 0.86)), 5, 0)
	list.AddText(at.Plus(margin), packed(c), text)
}

// wrapped breaks text into some lines of a width, between words where it can.
func wrapped(text string, width float32, lines int) string {
	letters, start, space := []rune(text), 0, -1
	for i := 0; i < len(letters); i++ {
		if letters[i] == ' ' {
			space = i
		}
		if letters[i] != '\n' && (i == start || textWidth(string(letters[start:i+1])) <= width) {
			continue
		}
		if letters[i] != '\n' && space > start {
			i, letters[space] = space, '\n'
		} else if letters[i] != '\n' {
			letters = append(letters[:i], append([]rune{'\n'}, letters[i:]...)...)
		}
		if start, lines = i+1, lines-1; lines == 0 {
			return string(letters[:i]) + "…"
		}
	}
	return string(letters)
}

func (u *UI) drawIcon(list imgui.DrawList, c icon.Cluster) {
	grown := c.Animation.Progress()
	if c.Animation.Stage == icon.Resolving {
		grown = 1 - grown
	}
	fill, text := warningColor, "!"
	switch {
	case c.Icon.Kind == zones.ZoneIcon:
		fill, text = goodColor, "Z"
	case c.Icon.Priority >= icon.Error:
		fill = errorColor
	}
	if c.Count > 1 {
		text = fmt.Sprint(min(c.Count, 99))
	}
	centre, radius := u.iconCentre(c), iconRadius*grown
	list.AddCircleFilled(centre, radius+1.5, packed(faded(wellColor, 0.7*grown)))
	list.AddTriangleFilled(centre.Plus(xy(-0.6*radius, 0.7*radius)), centre.Plus(xy(0.6*radius, 0.7*radius)), centre.Plus(xy(0, iconLift-2)), packed(faded(fill, grown)))
	list.AddCircleFilled(centre, radius, packed(fill))
	imgui.PushFont(u.fonts.heading)
	list.AddText(centre.Minus(imgui.CalcTextSize(text, false, 0).Times(0.5)).Plus(xy(0.5, 0)), packed(faded(wellColor, grown)), text)
	imgui.PopFont()
}
