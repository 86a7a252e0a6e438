package ui

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/overlay"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

var channelNames = []string{skeleton.Translation: "Position", skeleton.Rotation: "Rotation", skeleton.Scale: "Scale", skeleton.MorphWeight: "Morphs"}

// curvesState is what the timeline remembers of its curves.
type curvesState struct {
	channel skeleton.Channel
	hidden  []string // By their names in the legend.
	takes   [2]plot
}

// A plot is the curves of one channel of a joint in a clip.
type plot struct {
	clip    *skeleton.Clip
	joint   int
	channel skeleton.Channel
	curves  []curve
}

// A curve is one number of a track, sampled at each key and often enough between them.
type curve struct {
	name          string
	color         color.NRGBA
	times, values []float32
}

// takeClips returns the first take's clip and the second's, either of which may be nil.
func (u *UI) takeClips() [2]*skeleton.Clip {
	return [2]*skeleton.Clip{u.s.Timeline.Keys(), u.s.Library.Keys(u.s.Compare)}
}

// channels returns those that the selected joint has keys for in either take, and the one to plot.
func (u *UI) channels() (keyed []skeleton.Channel, shown skeleton.Channel) {
	for _, clip := range u.takeClips() {
		for _, track := range u.s.Timeline.Curves(clip) {
			keyed = append(keyed, track.Channel)
		}
	}
	slices.Sort(keyed)
	if keyed = slices.Compact(keyed); len(keyed) > 0 && !slices.Contains(keyed, u.panels.curves.channel) {
		return keyed, keyed[0]
	}
	return keyed, u.panels.curves.channel
}

func (u *UI) curveButtonsWidth() (width float32) {
	keyed, _ := u.channels()
	for _, channel := range keyed {
		width += buttonWidth(channelNames[channel]) + 2
	}
	return width
}

func (u *UI) curveButtons() {
	keyed, shown := u.channels()
	for i, channel := range keyed {
		if i == 0 {
			imgui.SameLineV(max(imgui.WindowContentRegionMax().X-u.curveButtonsWidth()+2, imgui.ItemRectMax().X+8), 0)
		} else {
			imgui.SameLineV(0, 2)
		}
		if toggle(channelNames[channel], channel == shown) {
			u.panels.curves.channel = channel
		}
	}
}

// takeCurves returns each take's curves of the selected joint. Of morphs, it keeps those that their search finds.
func (u *UI) takeCurves() (takes [2][]curve) {
	_, channel := u.channels()
	for i, clip := range u.takeClips() {
		p, joint := &u.panels.curves.takes[i], u.s.Selected()
		if p.clip != clip || p.joint != joint || p.channel != channel {
			*p = plot{clip: clip, joint: joint, channel: channel}
			for _, track := range u.s.Timeline.Curves(clip) {
				if track.Channel == channel {
					p.curves = append(p.curves, sampleCurves(clip, &track)...)
				}
			}
		}
		for _, c := range p.curves {
			if channel != skeleton.MorphWeight || len(search([]string{c.name}, u.panels.morphSearch)) > 0 {
				takes[i] = append(takes[i], c)
			}
		}
	}
	return takes
}

// sampleCurves gives a curve for each number of a track. A rotation's are degrees, which run on past a half turn.
func sampleCurves(clip *skeleton.Clip, track *skeleton.Track) []curve {
	const steps = 600
	times := slices.Clone(track.Times)
	for i := range steps + 1 {
		times = append(times, float32(clip.Duration*float64(i)/steps))
	}
	slices.Sort(times)
	times = slices.Compact(times)
	var curves []curve
	if track.Channel == skeleton.MorphWeight {
		curves = []curve{{name: morphCaption(clip.Skeleton.Morphs[track.Target].Name), color: seriesColor(track.Target), times: times}}
	} else {
		for axis, name := range []string{"X", "Y", "Z"} {
			curves = append(curves, curve{name: name, color: overlay.AxisColors[axis], times: times})
		}
	}
	for i, time := range times {
		value := track.Sample(float64(time))
		if track.Channel == skeleton.Rotation {
			value = space.Euler(mgl32.Quat{W: value.W(), V: value.Vec3()}).Vec4(0)
		}
		for axis := range curves {
			c := &curves[axis]
			if track.Channel == skeleton.Rotation && i > 0 {
				value[axis] = c.values[i-1] + float32(math.Remainder(float64(value[axis]-c.values[i-1]), 360))
			}
			c.values = append(c.values, value[axis])
		}
	}
	return curves
}

// during returns the part of a curve that reaches across two times.
func (c curve) during(start, end float64) curve {
	first, _ := slices.BinarySearch(c.times, float32(start))
	last, _ := slices.BinarySearch(c.times, float32(end))
	first, last = max(first-1, 0), min(last+1, len(c.times))
	c.times, c.values = c.times[first:last], c.values[first:last]
	return c
}

func (c curve) at(seconds float64) float32 {
	next, exact := slices.BinarySearch(c.times, float32(seconds))
	if exact || next == 0 || next == len(c.times) {
		return c.values[min(next, len(c.values)-1)]
	}
	fraction := (float32(seconds) - c.times[next-1]) / (c.times[next] - c.times[next-1])
	return c.values[next-1] + fraction*(c.values[next]-c.values[next-1])
}

// trace calls line for each piece of a curve. Samples that lie closer than a stroke become
// one from their least to their greatest, so that a spike of one frame shows in a long take.
func (c curve) trace(r ruler, y func(float32) float32, line func(from, to imgui.Vec2)) {
	last := xy(r.x(float64(c.times[0])), y(c.values[0]))
	low, high := last.Y, last.Y
	for i := 1; i < len(c.times); i++ {
		next := xy(r.x(float64(c.times[i])), y(c.values[i]))
		if next.X-last.X < 2 && i < len(c.times)-1 {
			low, high = min(low, next.Y), max(high, next.Y)
			continue
		}
		if low < min(last.Y, next.Y)-1 || high > max(last.Y, next.Y)+1 {
			line(xy(last.X+1, low), xy(last.X+1, high))
		}
		line(last, next)
		last, low, high = next, next.Y, next.Y
	}
}

// drawCurves plots the selected joint's tracks in both takes, to the one scale that fits what is in sight.
func (u *UI) drawCurves(list imgui.DrawList, r ruler) {
	takes := u.takeCurves()
	top, bottom := r.from.Y+marksEnd+legendHeight+4, r.to.Y-8
	if bottom < top+8 {
		return
	}
	if (u.s.Selected() < 0 || u.s.Mapper.Active) && u.drawContacts(list, r) {
		return
	}
	if len(takes[0])+len(takes[1]) == 0 {
		text := "Select a joint to see its curves."
		if keyed, _ := u.channels(); len(keyed) > 0 {
			text = "No morph that has keys matches the search."
		} else if u.s.Selected() >= 0 {
			text = "This clip has no keys for " + u.s.Joint + "."
		}
		list.AddText(xy((r.from.X+r.to.X-textWidth(text))/2, (top+bottom-legendHeight)/2-8), packed(dimColor), text)
		return
	}
	format := "%.3f"
	if _, channel := u.channels(); channel == skeleton.Rotation {
		format = "%.1f°"
	}
	u.legend(list, r, takes, format)

	low, high := float32(math.Inf(1)), float32(math.Inf(-1))
	for i, curves := range takes {
		takes[i] = slices.DeleteFunc(curves, func(c curve) bool { return slices.Contains(u.panels.curves.hidden, c.name) })
		for n, c := range takes[i] {
			c = c.during(r.start, r.end)
			takes[i][n], low, high = c, min(low, slices.Min(c.values)), max(high, slices.Max(c.values))
		}
	}
	if low > high {
		return
	}
	if high-low < 1e-4 {
		low, high = low-1, high+1
	}
	y := func(value float32) float32 { return bottom + (top-bottom)*(value-low)/(high-low) }
	for _, c := range takes[1] {
		ink := packed(faded(c.color, 0.85))
		c.trace(r, y, func(from, to imgui.Vec2) { dashes(list, r, from, to, ink) })
	}
	for _, c := range takes[0] {
		ink := packed(c.color)
		c.trace(r, y, func(from, to imgui.Vec2) { list.AddLineV(from, to, ink, 1.4) })
	}
	for _, level := range [][2]float32{{top - 4, high}, {bottom - 11, low}} {
		corner, text := xy(r.from.X+4, level[0]), fmt.Sprintf(format, rounded(level[1], 3))
		list.AddRectFilled(corner, corner.Plus(imgui.CalcTextSize(text, false, 0)), packed(faded(wellColor, 0.8)))
		list.AddText(corner, packed(dimColor), text)
	}
}

// dashes draws the parts of a line, from left to right, that lie in every other strip of the ruler.
func dashes(list imgui.DrawList, r ruler, from, to imgui.Vec2, ink imgui.PackedColor) {
	const period, dash = 8, 5
	if from.X == to.X {
		list.AddLine(from, to, ink)
		return
	}
	at := func(x float32) imgui.Vec2 { return xy(x, from.Y+(to.Y-from.Y)*(x-from.X)/(to.X-from.X)) }
	for x := float32(int(max(from.X, 0)/period) * period); x < min(to.X, r.to.X+padding); x += period {
		if x+dash > from.X {
			list.AddLine(at(max(x, from.X)), at(min(x+dash, to.X)), ink)
		}
	}
}

const legendHeight = 18

// legend names the curves, with each take's value at the playhead. A click hides one, or shows it again.
func (u *UI) legend(list imgui.DrawList, r ruler, takes [2][]curve, format string) {
	at, room, hidden := xy(r.from.X+4, r.from.Y+marksEnd+2), r.to.X, &u.panels.curves.hidden
	if len(takes[1]) > 0 {
		text := "Dashed: " + shortened(u.s.Compare, 200)
		room -= textWidth(text)
		list.AddText(xy(room, at.Y), packed(dimColor), text)
	}
	var entries []curve
	values := map[string][]string{}
	for _, c := range slices.Concat(takes[0], takes[1]) {
		if values[c.name] == nil {
			entries = append(entries, c)
		}
		values[c.name] = append(values[c.name], fmt.Sprintf(format, rounded(c.at(u.s.Time), 3)))
	}
	valueWidth := textWidth(fmt.Sprintf(format, -100.0)) + 6 // It is fixed, so that nothing jumps about in play.
	for i, c := range entries {
		name := shortened(c.name, 160)
		width := 16 + textWidth(name) + 6 + float32(len(values[c.name]))*valueWidth
		if at.X+width > room-60 {
			list.AddText(at, packed(dimColor), fmt.Sprint(len(entries)-i, " more"))
			return
		}
		imgui.SetCursorScreenPos(at)
		off, opacity := slices.Contains(*hidden, c.name), float32(1)
		if imgui.InvisibleButton(fmt.Sprint("legend", i), xy(width, legendHeight-2)) {
			scene.Switch(hidden, c.name, !off)
		}
		if tip("Click to hide or show this curve."); off {
			opacity = 0.3
		}
		list.AddRectFilledV(at.Plus(xy(0, 5)), at.Plus(xy(11, 8)), packed(faded(c.color, opacity)), 1, 0)
		list.AddText(at.Plus(xy(16, 0)), packed(faded(textColor, opacity)), name)
		for n, value := range values[c.name] {
			list.AddText(at.Plus(xy(22+textWidth(name)+float32(n)*valueWidth, 0)), packed(faded([]color.NRGBA{textColor, dimColor}[min(n, 1)], opacity)), value)
		}
		at.X += width + 8
	}
}
