package ui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/overlay"
)

var arrows = map[string]mgl32.Vec2{"Left": {-1, 0}, "Right": {1, 0}, "Up": {0, 1}, "Down": {0, -1}}

// hold notes which arrows are down, and whether Shift is. It reports whether the key is an arrow that repeats.
func (in *input) hold(key Key) (repeats bool) {
	repeats = key.Down && slices.Contains(in.held, key.Name)
	in.held = slices.DeleteFunc(in.held, func(name string) bool { return name == key.Name })
	_, isArrow := arrows[key.Name]
	if isArrow && key.Down {
		in.held = append(in.held, key.Name)
	}
	in.shift = key.Shift
	return repeats
}

// steer gives the arrows to a graph that matches motion, and returns the other keys.
func (u *UI) steer(chords []string) []string {
	d := u.s.Animator.Drive()
	if d == nil {
		return chords
	}
	d.Stick, d.Running = mgl32.Vec2{}, u.input.shift
	if u.Typing() || imgui.IsPopupOpenV("", imgui.PopupFlagsAnyPopup) {
		return chords
	}
	for _, name := range u.input.held {
		d.Stick = d.Stick.Add(arrows[name])
	}
	return slices.DeleteFunc(chords, func(chord string) bool {
		_, isArrow := arrows[strings.TrimPrefix(chord, "Shift+")]
		return isArrow
	})
}

func (u *UI) matchingPanel() {
	d := u.s.Animator.Drive()
	if d == nil {
		return
	}
	u.heading("Motion matching")
	dim("The arrows walk, and with Shift run.")
	slider("Walk", &d.Walk, 0, 2*u.s.Library.Scale, "%.2f")
	slider("Run", &d.Run, 0, 5*u.s.Library.Scale, "%.2f")
	checkbox("Strafe", &d.Strafing)
	match := u.s.Animator.Match()
	if match == nil {
		return
	}
	colored(overlay.WantedColor, "Wanted")
	imgui.SameLine()
	colored(overlay.MatchedColor, "Matched")
	frame := fmt.Sprintf("frame %.0f", math.Floor(match.Time*u.s.Animator.RateOf(match.Clip)))
	if match.Mirrored {
		frame += ", mirrored"
	}
	row(match.Clip.Name(), frame, true)
	for i, cost := range match.Costs {
		imgui.PushIDInt(i)
		row(cost.Feature, fmt.Sprintf("%.2f", cost.Cost), false)
		imgui.PopID()
	}
}
