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

// helpDialog has as many columns as fit, and puts each group in the shortest.
func (u *UI) helpDialog() bool {
	columns := make([][]helpGroup, max(int(imgui.ContentRegionAvail().X/helpColumn), 1))
	lines := make([]int, len(columns))
	for _, g := range u.helpGroups() {
		i := slices.Index(lines, slices.Min(lines))
		columns[i], lines[i] = append(columns[i], g), lines[i]+len(g.entries)+1
	}
	for i, groups := range columns {
		if i > 0 {
			imgui.SameLineV(18+float32(i)*helpColumn, 0)
		}
		imgui.BeginGroup()
		for _, g := range groups {
			u.title(g.name)
			for _, entry := range g.entries {
				colored(accentTextColor, entry[0])
				imgui.SameLineV(100, 0)
				imgui.Text(shortened(entry[1], helpColumn-108))
			}
			imgui.Spacing()
		}
		imgui.EndGroup()
	}
	u.dialogs.help = !primaryButton("Close") && len(u.dialogs.pressed) == 0
	return !u.dialogs.help
}
