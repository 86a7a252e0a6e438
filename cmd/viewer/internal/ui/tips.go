package ui

import "github.com/inkyblackness/imgui-go/v4"

// tipDelay is for how many seconds the pointer must rest before advice shows, so that none gets in the way of work.
const tipDelay = 0.45

// tips is the state of that wait. Like ImGui's own, there is one for the program.
var tips struct {
	rested  float64 // Seconds.
	waiting bool    // The pointer is on an item that has advice.
}

// ageTips starts a frame, some seconds after the last.
func ageTips(dt float64) {
	if tips.rested, tips.waiting = tips.rested+dt, false; imgui.CurrentIO().MouseDelta() != (imgui.Vec2{}) || imgui.IsAnyMouseDown() {
		tips.rested = 0
	}
}

// tipIsDue reports whether the pointer has rested on the last item.
func tipIsDue() bool {
	if !imgui.IsItemHovered() || imgui.IsAnyItemActive() {
		return false
	}
	tips.waiting = tips.rested < tipDelay
	return !tips.waiting
}

// tip gives the last item some advice.
func tip(text string) {
	if tipIsDue() {
		showTip(text)
	}
}

// showTip shows a text at the pointer, at once.
func showTip(text string) {
	imgui.BeginTooltip()
	imgui.PushTextWrapPosV(380)
	imgui.Text(text)
	imgui.PopTextWrapPos()
	imgui.EndTooltip()
}
