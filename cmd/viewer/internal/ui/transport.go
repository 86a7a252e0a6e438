package ui

import (
	"fmt"
	"math"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/recording"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
)

// glyphButton is a button with some triangles, which point in a direction, and bars. Each is at an offset from its middle.
func glyphButton(name string, lit bool, direction float32, triangles, bars []float32) bool {
	at, size := imgui.CursorScreenPos(), xy(32, imgui.FrameHeight())
	if lit {
		imgui.PushStyleColor(imgui.StyleColorButton, vector(accentColor))
		defer imgui.PopStyleColor()
	}
	clicked := imgui.ButtonV("##"+name, size)
	tip(name)
	middle, list, ink := at.Plus(size.Times(0.5)), imgui.WindowDrawList(), packed(textColor)
	for _, x := range triangles {
		// The corners go clockwise, or ImGui smooths their edges inwards.
		list.AddTriangleFilled(middle.Plus(xy(x-4*direction, -5.5*direction)), middle.Plus(xy(x+5*direction, 0)), middle.Plus(xy(x-4*direction, 5.5*direction)), ink)
	}
	for _, x := range bars {
		list.AddRectFilled(middle.Plus(xy(x-1.5, -5)), middle.Plus(xy(x+1.5, 5)), ink)
	}
	imgui.SameLineV(0, 2)
	return clicked
}

// seekEnd pauses at the start (0) or the end (1) of what plays, or of a graph's recording.
func (u *UI) seekEnd(end int) {
	if u.s.Animator.Running() {
		u.s.Animator.Review(func(r *recording.Recording) { r.Seek(math.Inf(2*end - 1)) })
		return
	}
	from, to := u.s.Timeline.Span()
	u.s.Time, u.s.Paused = []float64{from, to}[end], true
}

func (u *UI) stepFrames(count int) {
	if u.s.Animator.Running() {
		u.s.Animator.Step(count)
	} else {
		u.s.Timeline.Step(count)
	}
}

func (u *UI) stepKey(direction int) {
	if u.s.Animator.Running() {
		u.s.Animator.Review(func(r *recording.Recording) { r.StepFiring(direction) })
	} else {
		u.s.Timeline.StepKey(direction)
	}
}

// transport is the row of controls above the ruler.
func (u *UI) transport() {
	s := u.s
	imgui.SetCursorPos(xy(padding, 9))
	if glyphButton("First frame (Home)", false, -1, []float32{2}, []float32{-5.5}) {
		u.seekEnd(0)
	}
	if glyphButton("Previous frame (Left)", false, -1, []float32{-2}, []float32{5.5}) {
		u.stepFrames(-1)
	}
	triangles, bars := []float32(nil), []float32{-3.5, 3.5}
	if s.Paused {
		triangles, bars = []float32{0}, nil
	}
	if glyphButton("Play or pause (Space)", true, 1, triangles, bars) {
		s.Timeline.TogglePause()
	}
	if glyphButton("Next frame (Right)", false, 1, []float32{2}, []float32{-5.5}) {
		u.stepFrames(1)
	}
	if glyphButton("Last frame (End)", false, 1, []float32{-2}, []float32{5.5}) {
		u.seekEnd(1)
	}

	if imgui.SameLineV(0, 14); s.Animator.Running() {
		u.liveButton()
	} else {
		if toggle("Loop", !s.Once) {
			s.Once = !s.Once
		}
		tip("Shift-drag on the timeline to loop a part of it.")
	}
	imgui.SameLine()
	imgui.SetNextItemWidth(104)
	imgui.DragFloatV("##speed", &s.Speed, 0.01, -scene.MaxSpeed, scene.MaxSpeed, "Speed %.2f", imgui.SliderFlagsAlwaysClamp)
	if tip("Drag, or double-click to type. Right-click for 1."); imgui.IsItemHovered() && imgui.IsMouseClicked(1) {
		s.Speed = 1
	}
	if s.Animator.Running() || s.Timeline.Length() == 0 {
		return
	}
	last := s.Timeline.FrameAt(s.Timeline.Length())
	imgui.SameLineV(0, 14)
	if frame, changed := frameField("Frame", s.Timeline.FrameAt(s.Time), last); changed {
		s.Timeline.Seek(float64(frame) / s.Timeline.Rate())
	}
	imgui.SameLine()
	caption(fmt.Sprint("of ", last))
	from, to := s.Timeline.Span()
	for end, seconds := range []float64{from, to} {
		imgui.SameLineV(0, []float32{14, 7}[end])
		if frame, changed := frameField([]string{"Range", "to"}[end], s.Timeline.FrameAt(seconds), last); changed {
			u.moveRangeEnd(end, float64(frame)/s.Timeline.Rate())
		}
	}
	if s.Range != [2]float64{} {
		if imgui.SameLineV(0, 2); imgui.Button("×") {
			s.Range = [2]float64{}
		}
		tip("Play the whole clip.")
	}
	clock := fmt.Sprintf("%.3f of %.3f s at %g fps", s.Time, s.Timeline.Length(), s.Timeline.Rate())
	if imgui.ItemRectMax().X+textWidth(clock)+28 < imgui.WindowContentRegionMax().X-u.curveButtonsWidth() {
		imgui.SameLineV(0, 14)
		caption(clock)
	}
	u.curveButtons()
}

// frameField is a frame's number, to drag or to type.
func frameField(name string, frame, last int) (to int, changed bool) {
	caption(name)
	imgui.SameLine()
	imgui.SetNextItemWidth(max(textWidth(fmt.Sprint(last))+20, 44))
	value := int32(frame)
	changed = imgui.DragIntV("##"+name, &value, 0.25, 0, int32(last), "%d", imgui.SliderFlagsAlwaysClamp)
	tip("Drag, or double-click to type.")
	return int(value), changed
}
