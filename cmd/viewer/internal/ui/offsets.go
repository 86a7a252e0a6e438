package ui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/gizmo"
	"github.com/sinew/sinew/cmd/viewer/internal/overlay"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

func (u *UI) poseCommands() []command {
	s, p := u.s, u.s.Poser
	held := p.Held != nil
	return []command{
		{menu: "Edit", name: "Rotate the joint", keys: []string{"R"}, run: func() { u.switchTool(gizmo.Rotate) }, checked: p.Tool == gizmo.Rotate, disabled: held, apart: true},
		{menu: "Edit", name: "Move the joint", keys: []string{"G"}, run: func() { u.switchTool(gizmo.Move) }, checked: p.Tool == gizmo.Move, disabled: held},
		{menu: "Edit", name: "Use the world's axes", keys: []string{"K"}, run: func() { p.World = !p.World }, checked: p.World, disabled: held},
		{menu: "Edit", name: "Apply the offsets to the clip", keys: []string{"Enter"}, run: u.applyOffsets, disabled: !u.canApplyOffsets() || held || s.Zones.Draft() != nil},
	}
}

// switchTool takes a tool, or puts it away if it is in hand.
func (u *UI) switchTool(tool gizmo.Tool) {
	if p := u.s.Poser; p.Tool == tool {
		p.Tool = gizmo.None
	} else {
		p.Tool, u.panels.show = tool, "Pose"
	}
}

func (u *UI) canApplyOffsets() bool {
	return len(u.s.Offsets) > 0 && u.s.Timeline.Keys() != nil && u.s.Graph == "" && u.s.Pose == scene.Animated
}

func (u *UI) applyOffsets() {
	u.s.Edits.Apply(u.onChosen(bake.Edit{Offsets: slices.Clone(u.s.Offsets)}))
}

func (u *UI) gizmoButtons() {
	p := u.s.Poser
	if toggle("Rotate", p.Tool == gizmo.Rotate) {
		u.switchTool(gizmo.Rotate)
	}
	tip("Rings to drag in the viewport.    R")
	if imgui.SameLineV(0, 2); toggle("Move", p.Tool == gizmo.Move) {
		u.switchTool(gizmo.Move)
	}
	tip("Arrows to drag in the viewport.    G")
	if imgui.SameLineV(0, 14); toggle("Local", !p.World) {
		p.World = false
	}
	tip("The handles have the joint's own axes.    K")
	if imgui.SameLineV(0, 2); toggle("World", p.World) {
		p.World = true
	}
	tip("The handles have the world's axes.    K")
}

// jointValues shows the selected joint's, of which the local ones and the offset can be dragged or typed.
func (u *UI) jointValues(local, world skeleton.Transform) {
	s, offset := u.s, u.s.Poser.Offset()
	imgui.PushFont(u.fonts.small)
	defer imgui.PopFont()
	imgui.PushStyleVarVec2(imgui.StyleVarItemSpacing, xy(3, 2))
	defer imgui.PopStyleVar()
	// A point of drag moves the joint by the same share of the body, whatever scale is above it.
	const perPoint, degrees = 0.002, 0.5
	length := perPoint * s.Library.Scale * local.Scale.Len() / max(world.Scale.Len(), mgl32.MinNormal)
	angles, decimals := space.Euler(local.Rotation), min(max(1-int(math.Floor(math.Log10(float64(max(length, 1e-9))))), 2), 7)

	axisNames("Local")
	if vectorField("  Position", &local.Translation, length, decimals, "") {
		s.Poser.SetLocal(local)
	}
	u.pauseWhileActive()
	if u.panels.angles.joint == s.Joint { // Past a quarter turn about Y, the rotation would give other angles than those being dragged.
		angles = u.panels.angles.degrees
	}
	if vectorField("  Rotation", &angles, degrees, 2, fmt.Sprintf("Degrees about X, then Y, then Z.\nAs a quaternion: %.5f", local.Rotation.V.Vec4(local.Rotation.W))) {
		local.Rotation = space.FromEuler(angles)
		s.Poser.SetLocal(local)
	}
	if u.panels.angles = (heldAngles{}); u.pauseWhileActive() {
		u.panels.angles = heldAngles{s.Joint, angles}
	}
	vectorText("  Scale", local.Scale, 4)

	caption("Offset, over every frame")
	moved := vectorField("  Move", &offset.Move, length, decimals, "In the parent's space.")
	if turned := vectorField("  Rotate", &offset.Rotate, degrees, 2, "Degrees about the joint's own X, then Y, then Z."); turned || moved {
		s.Poser.SetOffset(offset)
	}

	caption("World")
	vectorText("  Position", world.Translation, 4)
	vectorText("  Rotation", space.Euler(world.Rotation), 2)
	vectorText("  Scale", world.Scale, 4)
	imgui.Dummy(xy(0, 2))
}

// heldAngles are a joint's, while their field is being dragged or typed in.
type heldAngles struct {
	joint   string
	degrees mgl32.Vec3
}

// pauseWhileActive keeps a value still under the last widget, and reports whether that is in use.
func (u *UI) pauseWhileActive() bool {
	u.s.Paused = u.s.Paused || imgui.IsItemActive()
	return imgui.IsItemActive()
}

// applyButtons are there while some joint has an offset.
func (u *UI) applyButtons() {
	s := u.s
	if len(s.Offsets) == 0 {
		return
	}
	if u.canApplyOffsets() {
		label := "Apply to the clip"
		if count := len(u.chosenClips()); count > 1 {
			label = "Apply to " + counted(count, "clip")
		}
		if primaryButton(label) {
			u.applyOffsets()
		}
		tip("Makes the offsets a step, as bake edit --offset does. Until then, a saved model does not have them.    Enter")
		imgui.SameLine()
	}
	if offset := s.Poser.Offset(); slices.Contains(s.Offsets, offset) {
		if imgui.Button("Reset") {
			s.Poser.SetOffset(bake.JointOffset{Joint: offset.Joint})
		}
		tip("Takes this joint's offset away.")
		imgui.SameLine()
	}
	if imgui.Button("Reset all") {
		s.Offsets = nil
	}
}

const vectorLabelWidth = 66

// vectorCells shows a name, and a text in the middle of each of three columns.
func vectorCells(name string, cell func(axis int) (string, imgui.Vec4)) {
	step := (imgui.ContentRegionAvail().X - vectorLabelWidth) / 3
	caption(name)
	for axis := range 3 {
		text, c := cell(axis)
		imgui.SameLineV(vectorLabelWidth+(float32(axis)+0.5)*step-textWidth(text)/2, 0)
		imgui.PushStyleColor(imgui.StyleColorText, c)
		imgui.Text(text)
		imgui.PopStyleColor()
	}
}

func axisNames(name string) {
	vectorCells(name, func(axis int) (string, imgui.Vec4) { return "XYZ"[axis : axis+1], vector(overlay.AxisColors[axis]) })
}

func vectorText(name string, v mgl32.Vec3, decimals int) {
	vectorCells(name, func(axis int) (string, imgui.Vec4) {
		return fmt.Sprintf("%.*f", decimals, rounded(v[axis], decimals)), vector(textColor)
	})
}

// vectorField is three numbers to drag, or to type after a double click. Those that are left alone keep all their digits.
func vectorField(name string, v *mgl32.Vec3, speed float32, decimals int, about string) (changed bool) {
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, xy(2, 2))
	defer imgui.PopStyleVar()
	imgui.AlignTextToFramePadding()
	caption(name)
	imgui.SameLineV(vectorLabelWidth, 0)
	imgui.SetNextItemWidth(-1)
	var shown [3]float32
	for axis := range shown {
		shown[axis] = float32(rounded(v[axis], decimals))
	}
	given := shown
	imgui.DragFloat3V("##"+name, &given, speed, 0, 0, fmt.Sprintf("%%.%df", decimals), imgui.SliderFlagsNone)
	if !imgui.IsAnyItemActive() {
		tip(strings.TrimSpace(about + "\nDrag a number, or double-click to type it."))
	}
	for axis := range given {
		if given[axis] != shown[axis] {
			v[axis], changed = given[axis], true
		}
	}
	return changed
}
