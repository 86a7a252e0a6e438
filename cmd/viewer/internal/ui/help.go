package ui

import (
	"slices"

	"github.com/inkyblackness/imgui-go/v4"
)

// A helpGroup is a heading, with some keys or gestures and what each does.
type helpGroup struct {
	name    string
	entries [][2]string
}

var gestures = []helpGroup{
	{"In the viewport", [][2]string{{"Drag", "Orbit"}, {"Right drag", "Pan, as Shift+drag does"}, {"Wheel", "Zoom"}, {"Click", "Pick a joint, a zone or a pin"}}},
	{"On the timeline", [][2]string{{"Drag", "Scrub"}, {"Shift+drag", "Set the range"}, {"Right drag", "Pan, as Shift+wheel does"}, {"Wheel", "Zoom"}}},
}

// helpGroups returns the keys of each menu, and then the gestures.
func (u *UI) helpGroups() (groups []helpGroup) {
	for _, c := range u.commands() {
		if len(c.keys) == 0 {
			continue
		}
		if len(groups) == 0 || groups[len(groups)-1].name != c.menu {
			groups = append(groups, helpGroup{name: c.menu})
		}
		last := &groups[len(groups)-1]
		last.entries = append(last.entries, [2]string{keyCaption(c.keys[0]), c.name})
	}
	return slices.Concat(groups, gestures)
}

const helpColumn = 345

// helpDialog fills as many columns as fit, about evenly.
func (u *UI) helpDialog() bool {
	groups, columns, lines := u.helpGroups(), max(int(imgui.ContentRegionAvail().X/helpColumn), 1), 0
	for _, g := range groups {
		lines += len(g.entries) + 1
	}
	column, line := 0, 0
	imgui.BeginGroup()
	for _, g := range groups {
		if middle := line + len(g.entries)/2; middle*columns > lines*(column+1) {
			column++
			imgui.EndGroup()
			imgui.SameLineV(18+float32(column)*helpColumn, 0)
			imgui.BeginGroup()
		}
		u.title(g.name)
		for _, entry := range g.entries {
			colored(accentTextColor, entry[0])
			imgui.SameLineV(100, 0)
			imgui.Text(shortened(entry[1], helpColumn-108))
		}
		imgui.Spacing()
		line += len(g.entries) + 1
	}
	imgui.EndGroup()
	u.dialogs.help = !primaryButton("Close") && len(u.dialogs.pressed) == 0
	return !u.dialogs.help
}
