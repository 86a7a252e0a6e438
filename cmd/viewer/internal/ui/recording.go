package ui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/cmd/viewer/internal/diagram"
	"github.com/sinew/sinew/cmd/viewer/internal/recording"
)

// The sizes of the recording's strip: a row for each layer under the numbers, with the layers' names at their left.
const ribbonHeight, ribbonNames = 17, 64

func (u *UI) liveButton() {
	if toggle("Live", u.s.Animator.Recording().Live() && !u.s.Paused) {
		u.seekEnd(1)
		u.s.Paused = false
	}
	tip("Leave the recording, and play on from its end.")
}

// graphView takes the timeline's place while a graph runs.
func (u *UI) graphView() {
	u.followGraph()
	if u.s.Animator.Recording().Current() == nil {
		return
	}
	u.layerButtons()
	from, to := point(u.layout.Ruler.Min).Minus(xy(padding, 0)), point(u.layout.Ruler.Max).Plus(xy(padding, 0))
	between := min(from.Y+numbersEnd+ribbonHeight*float32(len(u.panels.graph.definition.Layers))+3, to.Y)
	u.recordingStrip(from, xy(to.X, between))
	if to.Y > between+30 {
		u.diagramPane(xy(from.X, between+4), to)
	}
}

// layerButtons choose what the diagram shows. Where there is room, a line before them says what the recording does.
func (u *UI) layerButtons() {
	g, r := &u.panels.graph, u.s.Animator.Recording()
	var names []string
	width := float32(0)
	for i := -1; i < len(g.definition.Layers) && len(g.definition.Layers) > 1; i++ {
		name := "All layers"
		if i >= 0 {
			name = shortened(diagram.LayerName(&g.definition.Layers[i]), 90)
		}
		names, width = append(names, name), width+buttonWidth(name)+2
	}
	left, text := imgui.WindowContentRegionMax().X-width+2, "Drag in the strip to look back."
	if frames := r.Frames(); !r.Live() {
		text = fmt.Sprintf("%.2f s back. Any input goes on from here.", frames[len(frames)-1].Time-r.Current().Time)
	}
	if imgui.ItemRectMax().X+textWidth(text)+24 < left {
		imgui.SameLineV(0, 14)
		caption(text)
	}
	for i, name := range names {
		imgui.SameLineV(max(left, imgui.ItemRectMax().X+2), 0)
		imgui.PushIDInt(i)
		if chip(name, g.alone && g.layer == i-1 || !g.alone && i == 0) {
			g.alone, g.layer, g.diagram, g.scale = i > 0, max(i-1, 0), nil, 0
		}
		imgui.PopID()
	}
}

// recordingStrip shows each layer's states through the last seconds, and scrubs through them.
func (u *UI) recordingStrip(from, to imgui.Vec2) {
	g, list, recorded := &u.panels.graph, imgui.WindowDrawList(), u.s.Animator.Recording()
	frames := recorded.Frames()
	now := frames[len(frames)-1].Time
	r := ruler{from: from.Plus(xy(ribbonNames, 0)), to: xy(max(to.X-padding, from.X+ribbonNames+1), to.Y), length: now}
	r.end = max(now, recording.Seconds)
	r.start = r.end - recording.Seconds
	imgui.SetCursorScreenPos(from)
	imgui.InvisibleButton("recording", xy(to.X-from.X, max(to.Y-from.Y, 1)))
	mouse := imgui.MousePos()
	layer := int(math.Floor(float64(mouse.Y-from.Y-numbersEnd) / ribbonHeight))
	if layer >= 0 && layer < len(g.definition.Layers) && imgui.IsItemActivated() {
		u.focusLayer(layer)
	}
	firing := firingNear(frames, r, layer, mouse.X)
	switch {
	case imgui.IsItemActive() && firing != nil:
		u.s.Animator.Review(func(recorded *recording.Recording) { recorded.Seek(firing.Shown) })
	case imgui.IsItemActive():
		u.s.Animator.Review(func(recorded *recording.Recording) { recorded.Seek(r.seconds(mouse.X)) })
	case imgui.IsItemHovered() && firing != nil:
		imgui.BeginTooltip()
		imgui.Text(firing.From + " to " + firing.To)
		imgui.Dummy(xy(220, 0))
		showChecks(firing.Checks, 0)
		imgui.EndTooltip()
	case imgui.IsItemHovered() && layer < 0:
		eventsTip(frames, r, mouse.X)
	}

	list.AddRectFilledV(from, to, packed(wellColor), 5, 0)
	imgui.PushFont(u.fonts.small)
	defer imgui.PopFont()
	for i := range g.definition.Layers {
		ink := dimColor
		if i == g.layer {
			ink = textColor
		}
		list.AddText(from.Plus(xy(8, numbersEnd+1+ribbonHeight*float32(i))), packed(ink), shortened(diagram.LayerName(&g.definition.Layers[i]), ribbonNames-14))
	}
	list.PushClipRect(r.from.Minus(xy(4, 0)), to)
	defer list.PopClipRect()
	for second := math.Ceil(r.start); second <= r.end; second++ {
		list.AddLine(xy(r.x(second), from.Y+4), xy(r.x(second), to.Y-3), packed(controlColor))
		if text := fmt.Sprint(second, " s"); r.x(second)+textWidth(text) < r.to.X {
			list.AddText(xy(r.x(second)+4, from.Y+1), packed(dimColor), text)
		}
	}
	for i := range g.definition.Layers {
		drawRibbon(list, r, frames, i, &g.definition.Layers[i])
	}
	for _, f := range frames {
		if x, y := r.x(f.Time), from.Y+numbersEnd; len(f.Events) > 0 {
			list.AddTriangleFilled(xy(x-3.5, y-6), xy(x+3.5, y-6), xy(x, y), packed(goodColor))
		}
		for _, fired := range f.Firings {
			middle := xy(r.x(fired.Time), from.Y+numbersEnd+ribbonHeight*(float32(fired.Layer)+0.5))
			list.AddCircleFilledV(middle, 6, packed(wellColor), 4)
			list.AddCircleFilledV(middle, 4.5, packed(warningColor), 4)
		}
	}
	x := r.x(recorded.Current().Time)
	list.AddLineV(xy(x, from.Y+2), xy(x, to.Y-2), packed(accentTextColor), 1.5)
	list.AddTriangleFilled(xy(x-4.5, from.Y+2), xy(x+5.5, from.Y+2), xy(x+0.5, from.Y+9), packed(accentTextColor))
}

// focusLayer makes a layer the one that the reasons are for.
func (u *UI) focusLayer(layer int) {
	g := &u.panels.graph
	if g.alone && g.layer != layer {
		g.diagram, g.scale = nil, 0
	}
	g.layer, u.panels.show = layer, "Graph"
}

// firingNear returns a layer's transition that is within reach of a place on the ruler, or nil.
func firingNear(frames []*recording.Frame, r ruler, layer int, x float32) (nearest *recording.Firing) {
	reach := float32(5)
	for _, f := range frames {
		for i, fired := range f.Firings {
			if off := max(r.x(fired.Time)-x, x-r.x(fired.Time)); fired.Layer == layer && off < reach {
				nearest, reach = &f.Firings[i], off
			}
		}
	}
	return nearest
}

func eventsTip(frames []*recording.Frame, r ruler, x float32) {
	var lines []string
	for _, f := range frames {
		if len(f.Events) > 0 && max(r.x(f.Time)-x, x-r.x(f.Time)) < 5 {
			lines = append(lines, fmt.Sprintf("%s at %.2f s", strings.Join(f.Events, ", "), f.Time))
		}
	}
	if len(lines) > 0 {
		showTip(strings.Join(lines, "\n"))
	}
}

// drawRibbon draws a band for each stretch that a layer spent in one state.
func drawRibbon(list imgui.DrawList, r ruler, frames []*recording.Frame, layer int, definition *animator.Layer) {
	states, top := diagram.States(definition), r.from.Y+numbersEnd+ribbonHeight*float32(layer)
	start := frames[0].Time
	for i, f := range frames {
		name, end := f.States[layer], f.Time
		if i+1 < len(frames) {
			next := frames[i+1]
			if next.States[layer] == name {
				continue
			}
			end = next.Time
			if at := slices.IndexFunc(next.Firings, func(fired recording.Firing) bool { return fired.Layer == layer }); at >= 0 {
				end = next.Firings[at].Time
			}
		}
		left, right := max(r.x(start), r.from.X), r.x(end)
		fill := faded(seriesColor(slices.IndexFunc(states, func(s *animator.State) bool { return s.Name == name })), 0.34)
		list.AddRectFilled(xy(left, top+1), xy(right, top+ribbonHeight-1), packed(fill))
		if right-left > 28 {
			list.PushClipRect(xy(left, top), xy(right-5, top+ribbonHeight))
			list.AddText(xy(left+8, top+2), packed(textColor), name)
			list.PopClipRect()
		}
		start = end
	}
}
