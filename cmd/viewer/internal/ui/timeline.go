package ui

import (
	"fmt"
	"slices"

	"github.com/inkyblackness/imgui-go/v4"
)

// timelineState is what the timeline remembers.
type timelineState struct {
	zoom    zoom
	clip    string  // That the zoom is for.
	time    float64 // The playhead's, in the last frame.
	ranging bool    // The drag sets the range,
	anchor  float64 // from this time.
	grabbed float32 // How far from its middle the scroll bar is held.
}

func (u *UI) timeline() {
	s := u.s
	beginPanel("timeline", u.layout.Timeline, 0)
	defer imgui.End()
	u.transport()
	if s.Animator.Running() {
		u.graphView()
		return
	}
	u.followPlayhead()
	list, r := imgui.WindowDrawList(), u.ruler()
	from, to := r.from.Minus(xy(padding, 0)), r.to.Plus(xy(padding, 0))
	list.AddRectFilledV(from, to, packed(wellColor), 5, 0)
	if r.length == 0 {
		list.AddText(r.from.Plus(xy(0, padding)), packed(dimColor), "Nothing moves, so there is no timeline.")
		return
	}

	u.scrollBar(r)
	list.PushClipRect(from, to)
	defer list.PopClipRect()
	imgui.PushFont(u.fonts.small)
	u.drawFrames(list, r)
	u.drawRange(list, r)
	u.drawCurves(list, r)
	u.drawPlayhead(list, r)
	imgui.PopFont()
	u.drawMarks(list, r)
	u.rangeGrips(r)

	// The ground comes last, so that all that lies on it takes the pointer first.
	imgui.SetCursorScreenPos(from)
	imgui.InvisibleButtonV("ruler", to.Minus(from), anyButton)
	switch {
	case !imgui.IsItemActive():
	case imgui.IsMouseDown(0) && !imgui.CurrentIO().KeyAltPressed():
		u.scrub(r)
	case !imgui.IsItemActivated():
		u.panels.timeline.zoom = r.panned(-imgui.CurrentIO().MouseDelta().X)
	}
	u.wheelOnRuler(r)
}

func (u *UI) scrub(r ruler) {
	t, at := &u.panels.timeline, u.dragTo(r)
	if imgui.IsItemActivated() {
		t.anchor, t.ranging = at, imgui.CurrentIO().KeyShiftPressed()
	}
	if t.ranging {
		u.setRange(min(at, t.anchor), max(at, t.anchor))
	} else {
		u.s.Timeline.Seek(at)
	}
}

// setRange sets the part that plays. With nothing between its ends, all does.
func (u *UI) setRange(from, to float64) {
	if u.s.Range = [2]float64{from, to}; from >= to {
		u.s.Range = [2]float64{}
	}
}

// moveRangeEnd puts the range's start (0) or its end (1) at the frame that is nearest a time, but not past the other.
func (u *UI) moveRangeEnd(end int, seconds float64) {
	s := u.s
	from, to := s.Timeline.Span()
	if frame := s.Timeline.FrameAt(seconds); end == 0 {
		from = float64(max(min(frame, s.Timeline.FrameAt(to)-1), 0)) / s.Timeline.Rate()
	} else {
		to = min(float64(max(frame, s.Timeline.FrameAt(from)+1))/s.Timeline.Rate(), s.Timeline.Length())
	}
	u.setRange(from, to)
}

// markRangeEnd puts an end of the range at the playhead. If that passes the other end, the other gives way.
func (u *UI) markRangeEnd(end int) {
	if from, to := u.s.Timeline.Span(); end == 0 && u.s.Time >= to || end == 1 && u.s.Time <= from {
		u.s.Range = [2]float64{}
	}
	u.moveRangeEnd(end, u.s.Time)
}

// rangeGrips are the range's ends. Dragging one shows the pose there.
func (u *UI) rangeGrips(r ruler) {
	if u.s.Range == [2]float64{} {
		return
	}
	from, to := u.s.Timeline.Span()
	for end, seconds := range []float64{from, to} {
		if at, dragged := u.grip(r, fmt.Sprint("range", end), seconds, 0, numbersEnd); dragged {
			u.moveRangeEnd(end, at)
			u.s.Timeline.Seek(u.s.Range[end])
		}
	}
}

// drawFrames numbers as many frames as there is room for.
func (u *UI) drawFrames(list imgui.DrawList, r ruler) {
	perFrame := 1 / r.rate / r.perPoint()
	every, playhead := 1, r.x(u.s.Time)
	for i := 0; float64(every)*perFrame < 92 && every < 1e8; i++ {
		every = every * []int{4, 5, 4}[i%3] / 2
	}
	tick := max(every/5, 1)
	if perFrame >= 6 {
		tick = 1
	}
	for frame := int(r.start*r.rate) / every * every; float64(frame) <= r.end*r.rate+0.01; frame += tick {
		seconds := float64(frame) / r.rate
		x := r.x(seconds)
		if frame%every != 0 {
			list.AddLine(xy(x, r.from.Y+numbersEnd-4), xy(x, r.from.Y+numbersEnd), packed(hoverColor))
			continue
		}
		list.AddLine(xy(x, r.from.Y+4), xy(x, r.to.Y-4), packed(controlColor))
		number, clock := fmt.Sprint(frame), fmt.Sprintf("%.2f s", seconds)
		end := x + 11 + textWidth(number) + textWidth(clock)
		covered := u.s.Paused && playhead > x-12 && playhead < end+12 // While playing, hiding it would flicker.
		if x >= r.from.X-padding && end < r.to.X+padding && !covered {
			list.AddText(xy(x+5, r.from.Y+3), packed(textColor), number)
			list.AddText(xy(x+11+textWidth(number), r.from.Y+3), packed(faded(dimColor, 0.8)), clock)
		}
	}
}

// drawRange lights the part that plays, if that is not all, and draws the cross-fade as a ramp.
func (u *UI) drawRange(list imgui.DrawList, r ruler) {
	if from, to := u.s.Timeline.Span(); from > 0 || to < r.length {
		list.AddRectFilled(xy(r.x(from), r.from.Y), xy(r.x(to), r.to.Y), packed(faded(accentColor, 0.16)))
		list.AddRectFilled(xy(r.x(from), r.from.Y), xy(r.x(to), r.from.Y+2), packed(accentTextColor))
		for _, x := range []float32{r.x(from) - 2, r.x(to) + 2} {
			list.AddRectFilledV(xy(x-2, r.from.Y), xy(x+2, r.from.Y+numbersEnd), packed(accentTextColor), 2, 0)
		}
	}
	if fade := u.s.Fade; u.s.Library.Clip(fade.To) >= 0 {
		start, end, top, bottom := r.x(float64(fade.Start)), r.x(float64(fade.Start+fade.Duration)), r.from.Y+numbersEnd+2, r.from.Y+marksEnd
		fill := packed(faded(goodColor, 0.25))
		list.AddTriangleFilled(xy(start, bottom), xy(end, top), xy(end, bottom), fill)
		list.AddRectFilled(xy(end, top), xy(r.to.X, bottom), fill)
	}
}

func (u *UI) drawPlayhead(list imgui.DrawList, r ruler) {
	x, number := r.x(u.s.Time), fmt.Sprint(u.s.Timeline.FrameAt(u.s.Time))
	half := textWidth(number)/2 + 6
	list.AddLineV(xy(x, r.from.Y+4), xy(x, r.to.Y-2), packed(accentTextColor), 1.5)
	list.AddRectFilledV(xy(x-half, r.from.Y+1), xy(x+half, r.from.Y+numbersEnd-2), packed(accentTextColor), 4, 0)
	list.AddText(xy(x-half+6, r.from.Y+3), packed(wellColor), number)
}

// drawKeys draws a diamond for each key, and joins those that are too close to tell apart into a band.
func drawKeys(list imgui.DrawList, r ruler, times []float32, y float32) {
	x := func(i int) float32 { return r.x(float64(times[i])) }
	first, _ := slices.BinarySearch(times, float32(r.seconds(0)))
	for ; first < len(times) && x(first) < r.to.X+padding; first++ {
		last := first
		for last+1 < len(times) && x(last+1)-x(last) < 6 && x(last) < r.to.X+padding {
			last++
		}
		list.AddCircleFilledV(xy(x(first), y), 3, packed(dimColor), 4)
		if last > first {
			list.AddRectFilled(xy(x(first), y-1.5), xy(x(last), y+1.5), packed(faded(dimColor, 0.6)))
			list.AddCircleFilledV(xy(x(last), y), 3, packed(dimColor), 4)
		}
		first = last
	}
}

// drawMarks draws keys, events and findings.
func (u *UI) drawMarks(list imgui.DrawList, r ruler) {
	s, y := u.s, r.from.Y+(numbersEnd+marksEnd)/2+1
	drawKeys(list, r, s.Timeline.KeyTimes(), y)
	u.events(list, r)
	pointed := false
	for i, f := range s.Checks.Findings {
		if f.Clip < 0 || !s.Checks.Concerns(f) || !r.shows(f.Time) {
			continue
		}
		x := r.x(f.Time)
		list.AddCircleFilled(xy(x, y), 7, packed(wellColor))
		list.AddCircleFilled(xy(x, y), 5.5, packed(severityColor(f)))
		imgui.SetCursorScreenPos(xy(x-7, y-7))
		imgui.InvisibleButtonV(fmt.Sprint("finding", i), xy(14, 14), anyButton)
		if !pointed && imgui.IsItemHovered() {
			u.findingActions(f)
			pointed = true
		}
	}
}
