package ui

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/diagram"
	"github.com/sinew/sinew/internal/inspect"
)

// blendSpaces plots those of the selected state, or else of the last one that played, or else of the first that has any.
func (u *UI) blendSpaces(layers []inspect.Layer) {
	g := &u.panels.graph
	choices := []stateName{g.selected, {g.layer, showing(layers[g.layer])}, g.plotted}
	if imgui.IsAnyItemActive() { // The plot must not change under a drag.
		choices = []stateName{g.plotted}
	}
	for layer := range g.definition.Layers {
		for _, state := range diagram.States(&g.definition.Layers[layer]) {
			choices = append(choices, stateName{layer, state.Name})
		}
	}
	at := slices.IndexFunc(choices, func(c stateName) bool {
		state := diagram.Find(&g.definition.Layers[c.layer], c.name)
		return state != nil && len(state.Points) > 0
	})
	if at < 0 {
		return
	}
	g.plotted = choices[at]
	u.heading("Blend of " + g.plotted.name)
	imgui.PushFont(u.fonts.small)
	defer imgui.PopFont()
	for i, space := range u.s.Animator.Spaces(g.plotted.layer, g.plotted.name) {
		imgui.PushIDInt(i)
		u.blendSpace(space)
		imgui.PopID()
	}
}

// A spacePlot maps a blend space onto an area. Its second parameter rises upwards.
type spacePlot struct {
	from, to  imgui.Vec2
	low, high [2]float64
}

func newSpacePlot(space inspect.Space, from, to imgui.Vec2) spacePlot {
	p := spacePlot{from: from, to: to, low: space.Points[0].At, high: space.Points[0].At}
	for axis := range 2 {
		for _, point := range space.Points {
			p.low[axis], p.high[axis] = min(p.low[axis], point.At[axis]), max(p.high[axis], point.At[axis])
		}
		margin := cmp.Or(0.14*(p.high[axis]-p.low[axis]), 1)
		p.low[axis], p.high[axis] = p.low[axis]-margin, p.high[axis]+margin
	}
	return p
}

// place keeps to the plot.
func (p spacePlot) place(at [2]float64) imgui.Vec2 {
	share := func(axis int) float32 {
		return float32(min(max((at[axis]-p.low[axis])/(p.high[axis]-p.low[axis]), 0), 1))
	}
	return xy(p.from.X+share(0)*(p.to.X-p.from.X), p.to.Y+share(1)*(p.from.Y-p.to.Y))
}

// values are rounded to the decimal place that a point on the screen can tell.
func (p spacePlot) values(place imgui.Vec2) (at [2]float64) {
	for axis, share := range []float32{(place.X - p.from.X) / (p.to.X - p.from.X), (place.Y - p.to.Y) / (p.from.Y - p.to.Y)} {
		span := p.high[axis] - p.low[axis]
		unit := math.Pow10(int(math.Floor(math.Log10(span / 100))))
		at[axis] = math.Round((p.low[axis]+span*float64(min(max(share, 0), 1)))/unit) * unit
	}
	return at
}

// blendSpace is a plot of clips and their weights, with a ring to drag. A dot follows that as the parameters are damped.
func (u *UI) blendSpace(space inspect.Space) {
	list, from, size := imgui.WindowDrawList(), imgui.CursorScreenPos(), xy(max(imgui.ContentRegionAvail().X, 30), 72)
	planar := len(space.Parameters) == 2
	if planar {
		size.Y = max(0.68*size.X, size.Y)
	}
	imgui.InvisibleButton("space", size)
	to, mouse := from.Plus(size), imgui.MousePos()
	plot := newSpacePlot(space, from.Plus(xy(7, 7)), to.Minus(xy(7, 7)))
	near := slices.IndexFunc(space.Points, func(p inspect.Point) bool { return distance(plot.place(p.At), mouse) < 6 })
	if imgui.IsItemActive() {
		at := plot.values(mouse)
		if near >= 0 {
			at = space.Points[near].At
		}
		for axis, name := range space.Parameters {
			u.setParameter(name, at[axis])
		}
	} else if near >= 0 {
		tip(fmt.Sprintf("%s, at %.4g", space.Points[near].Name, space.Points[near].At[:len(space.Parameters)]))
	}

	list.AddRectFilledV(from, to, packed(wellColor), 4, 0)
	axisName := func(axis int) string {
		return fmt.Sprintf("%s %.2f", space.Parameters[axis], rounded(float32(space.At[axis]), 2))
	}
	across := axisName(0)
	list.AddText(to.Minus(xy(textWidth(across)+5, 16)), packed(dimColor), across)
	if planar {
		list.AddText(from.Plus(xy(5, 3)), packed(dimColor), axisName(1))
	} else {
		list.AddLine(plot.place(space.Points[0].At), plot.place(space.Points[len(space.Points)-1].At), packed(hoverColor))
	}
	for _, edge := range space.Edges {
		list.AddLine(plot.place(space.Points[edge[0]].At), plot.place(space.Points[edge[1]].At), packed(hoverColor))
	}
	for _, p := range space.Points {
		list.AddCircleFilled(plot.place(p.At), 3, packed(dimColor))
		if p.Weight > 0 {
			list.AddCircleFilled(plot.place(p.At), 3+7*float32(math.Sqrt(float64(p.Weight))), packed(faded(accentTextColor, 0.55)))
		}
	}
	labelPoints(list, plot, space.Points)
	var set [2]float64
	for axis, name := range space.Parameters {
		set[axis] = float64(u.s.Parameters[name])
	}
	list.AddCircleFilled(plot.place(space.At), 3, packed(warningColor))
	list.AddCircleV(plot.place(set), 6.5, packed(warningColor), 20, 1.8)
}

// labelPoints names as many as there is room for, above or below them, starting with those that have weight.
func labelPoints(list imgui.DrawList, plot spacePlot, points []inspect.Point) {
	var taken [][2]imgui.Vec2
	for _, weighted := range []bool{true, false} {
		for _, p := range points {
			if p.Weight >= 0.005 != weighted {
				continue
			}
			text, ink := shortened(p.Name, 110), dimColor
			if weighted {
				text, ink = text+" "+percent(p.Weight), textColor
			}
			at, size := plot.place(p.At), imgui.CalcTextSize(text, false, 0)
			for _, y := range []float32{at.Y - 10 - size.Y, at.Y + 10} {
				from := xy(max(min(at.X-size.X/2, plot.to.X-size.X), plot.from.X), y)
				to := from.Plus(size).Plus(xy(4, 0))
				if y >= plot.from.Y-7 && !slices.ContainsFunc(taken, func(t [2]imgui.Vec2) bool {
					return from.X < t[1].X && t[0].X < to.X && from.Y < t[1].Y && t[0].Y < to.Y
				}) {
					list.AddText(from, packed(ink), text)
					taken = append(taken, [2]imgui.Vec2{from, to})
					break
				}
			}
		}
	}
}

func percent(share float32) string { return fmt.Sprintf("%.0f%%", 100*share) }
