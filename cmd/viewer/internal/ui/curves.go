package ui

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/overlay"
	"github.com/sinew/sinew/skeleton"
)

var channelNames = []string{skeleton.Translation: "Position", skeleton.Rotation: "Rotation", skeleton.Scale: "Scale", skeleton.MorphWeight: "Morphs"}

// channels returns those that the selected joint has keys for, and the one to plot.
func (u *UI) channels() (keyed []skeleton.Channel, shown skeleton.Channel) {
	for _, track := range u.s.Timeline.Curves() {
		keyed = append(keyed, track.Channel)
	}
	slices.Sort(keyed)
	if keyed = slices.Compact(keyed); len(keyed) > 0 && !slices.Contains(keyed, u.panels.curve) {
		return keyed, keyed[0]
	}
	return keyed, u.panels.curve
}

func (u *UI) curveButtons() {
	keyed, shown := u.channels()
	x := imgui.WindowContentRegionMax().X
	for _, channel := range keyed {
		x -= textWidth(channelNames[channel]) + 2*imgui.CurrentStyle().FramePadding().X + 2
	}
	for i, channel := range keyed {
		if i == 0 {
			imgui.SameLineV(max(x+2, imgui.ItemRectMax().X+8), 0)
		} else {
			imgui.SameLineV(0, 2)
		}
		if toggle(channelNames[channel], channel == shown) {
			u.panels.curve = channel
		}
	}
}

// drawCurves plots the selected joint's tracks, all to one scale.
func (u *UI) drawCurves(list imgui.DrawList, r ruler) {
	_, channel := u.channels()
	tracks := slices.DeleteFunc(u.s.Timeline.Curves(), func(t skeleton.Track) bool { return t.Channel != channel })
	top, bottom := r.from.Y+marksEnd+6, r.to.Y-8
	if len(tracks) == 0 {
		text := "Select a joint to see its curves."
		if u.s.Selected() >= 0 {
			text = "This clip has no keys for " + u.s.Joint + "."
		}
		list.AddText(xy((r.from.X+r.to.X-textWidth(text))/2, (top+bottom)/2-8), packed(dimColor), text)
		return
	}

	end := u.s.Timeline.Keys().Duration
	steps := max(int(r.x(end)-r.from.X)/4, 1)
	var curves [][]float32
	low, high := float32(math.Inf(1)), float32(math.Inf(-1))
	for _, track := range tracks {
		for _, curve := range plot(&track, end, steps) {
			curves, low, high = append(curves, curve), min(low, slices.Min(curve)), max(high, slices.Max(curve))
		}
	}
	if high-low < 1e-4 {
		low, high = low-1, high+1
	}
	at := func(curve []float32, i int) imgui.Vec2 {
		return xy(r.x(end*float64(i)/float64(steps)), bottom+(top-bottom)*(curve[i]-low)/(high-low))
	}
	for n, curve := range curves {
		c := packed(overlay.AxisColors[n%len(overlay.AxisColors)])
		for i := range steps {
			list.AddLineV(at(curve, i), at(curve, i+1), c, 1.4)
		}
	}
	format := "%.3f"
	if channel == skeleton.Rotation {
		format = "%.1f°"
	}
	for _, level := range [][2]float32{{top - 4, high}, {bottom - 11, low}} {
		corner, text := xy(r.from.X+4, level[0]), fmt.Sprintf(format, rounded(level[1], 3))
		list.AddRectFilled(corner, corner.Plus(imgui.CalcTextSize(text, false, 0)), packed(faded(wellColor, 0.8)))
		list.AddText(corner, packed(dimColor), text)
	}
}

// plot samples each number of a track evenly. A rotation's are degrees, which run on past a half turn.
func plot(track *skeleton.Track, end float64, steps int) [][]float32 {
	curves := make([][]float32, min(track.Channel.Width(), 3))
	for i := range steps + 1 {
		value := track.Sample(end * float64(i) / float64(steps))
		if track.Channel == skeleton.Rotation {
			value = eulerDegrees(mgl32.Quat{W: value.W(), V: value.Vec3()}).Vec4(0)
		}
		for axis, curve := range curves {
			if track.Channel == skeleton.Rotation && i > 0 {
				value[axis] = curve[i-1] + float32(math.Remainder(float64(value[axis]-curve[i-1]), 360))
			}
			curves[axis] = append(curve, value[axis])
		}
	}
	return curves
}
