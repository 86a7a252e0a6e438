package ui

import (
	"fmt"
	"math"

	"github.com/inkyblackness/imgui-go/v4"
)

// A ruler maps the timeline's seconds across an area.
type ruler struct {
	from, to imgui.Vec2
	length   float64
}

// The heights within a ruler at which its parts end: numbers, then marks. Curves take the rest.
const numbersEnd, marksEnd = 20, 40

func (r ruler) x(seconds float64) float32 {
	return r.from.X + (r.to.X-r.from.X)*float32(seconds/r.length)
}

func (r ruler) seconds(x float32) float64 {
	return r.length * float64(min(max((x-r.from.X)/(r.to.X-r.from.X), 0), 1))
}

func (u *UI) timeline() {
	s := u.s
	beginPanel("timeline", u.layout.Timeline, 0)
	defer imgui.End()
	list := imgui.WindowDrawList()
	r := ruler{point(u.layout.Ruler.Min), point(u.layout.Ruler.Max), s.Timeline.Length()}
	u.transport()
	list.AddRectFilledV(r.from.Minus(xy(padding, 0)), r.to.Plus(xy(padding, 0)), packed(wellColor), 5, 0)
	if r.length == 0 || s.Graph != "" {
		text := "Nothing moves, so there is no timeline."
		if s.Graph != "" {
			text = "The graph keeps its own time."
		}
		list.AddText(r.from.Plus(xy(0, padding)), packed(dimColor), text)
		return
	}

	imgui.SetCursorScreenPos(r.from.Minus(xy(padding, 0)))
	imgui.InvisibleButton("ruler", r.to.Minus(r.from).Plus(xy(2*padding, 0)))
	hovered := imgui.IsItemHovered()
	imgui.PushFont(u.fonts.small)
	u.drawFrames(list, r)
	u.drawRange(list, r)
	u.drawCurves(list, r)
	u.drawPlayhead(list, r)
	imgui.PopFont()
	if onFinding := u.drawMarks(list, r, hovered); imgui.IsItemActivated() {
		u.panels.scrubbing = !onFinding
	}
	if u.panels.scrubbing && (imgui.IsItemActive() || imgui.IsItemDeactivated()) {
		u.scrub(r)
	}
}

func (u *UI) scrub(r ruler) {
	s, x := u.s, imgui.MousePos().X
	if imgui.IsItemActivated() {
		u.panels.anchor, u.panels.ranging = x, imgui.CurrentIO().KeyShiftPressed()
	}
	if !u.panels.ranging {
		s.Timeline.Seek(r.seconds(x))
		return
	}
	snapped := func(x float32) float64 { return float64(s.Timeline.FrameAt(r.seconds(x))) / s.Timeline.Rate() }
	if s.Range = [2]float64{snapped(min(x, u.panels.anchor)), snapped(max(x, u.panels.anchor))}; s.Range[0] == s.Range[1] {
		s.Range = [2]float64{}
	}
}

// drawFrames numbers as many frames as there is room for.
func (u *UI) drawFrames(list imgui.DrawList, r ruler) {
	rate := u.s.Timeline.Rate()
	perFrame := float64(r.x(1/rate) - r.from.X)
	every, playhead := 1.0, r.x(u.s.Time)
	for i := 0; every*perFrame < 92 && every < 1e12; i++ {
		every *= []float64{2, 2.5, 2}[i%3]
	}
	for frame := 0.0; frame <= r.length*rate+0.01; frame += max(every/5, 1) {
		x := r.x(frame / rate)
		if math.Mod(frame, every) != 0 {
			list.AddLine(xy(x, r.from.Y+numbersEnd-4), xy(x, r.from.Y+numbersEnd), packed(hoverColor))
			continue
		}
		list.AddLine(xy(x, r.from.Y+4), xy(x, r.to.Y-4), packed(controlColor))
		number := fmt.Sprint(int(frame))
		covered := u.s.Paused && playhead > x-12 && playhead < x+textWidth(number)+16 // While playing, hiding it would flicker.
		if x+75 < r.to.X && !covered {
			list.AddText(xy(x+5, r.from.Y+3), packed(textColor), number)
			list.AddText(xy(x+11+textWidth(number), r.from.Y+3), packed(faded(dimColor, 0.8)), fmt.Sprintf("%.2f s", frame/rate))
		}
	}
}

// drawRange lights the part that plays, if that is not all, and draws the cross-fade as a ramp.
func (u *UI) drawRange(list imgui.DrawList, r ruler) {
	if from, to := u.s.Timeline.Span(); from > 0 || to < r.length {
		list.AddRectFilled(xy(r.x(from), r.from.Y), xy(r.x(to), r.to.Y), packed(faded(accentColor, 0.16)))
		list.AddRectFilled(xy(r.x(from), r.from.Y), xy(r.x(to), r.from.Y+2), packed(accentTextColor))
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

// drawMarks draws keys, events and findings, and reports whether the pointer is on a finding.
func (u *UI) drawMarks(list imgui.DrawList, r ruler, hovered bool) (onFinding bool) {
	s, y := u.s, r.from.Y+(numbersEnd+marksEnd)/2+1
	last := float32(math.Inf(-1))
	for _, time := range s.Timeline.KeyTimes() {
		if x := r.x(float64(time)); x-last >= 7 {
			list.AddCircleFilledV(xy(x, y), 3, packed(dimColor), 4)
			last = x
		}
	}
	pointed := func(x float32) bool { return hovered && distance(xy(x, y), imgui.MousePos()) < 8 }
	if clip := s.Timeline.Keys(); clip != nil {
		for _, event := range clip.Events {
			x := r.x(event.Time)
			list.AddTriangleFilled(xy(x-6, y-6), xy(x+6, y-6), xy(x, y+6), packed(goodColor))
			if pointed(x) {
				showTip(fmt.Sprintf("Event %s at %.3f s", event.Name, event.Time))
			}
		}
	}
	for _, f := range s.Checks.Findings {
		if f.Clip < 0 || !s.Checks.Concerns(f) {
			continue
		}
		x := r.x(f.Time)
		list.AddCircleFilled(xy(x, y), 7, packed(wellColor))
		list.AddCircleFilled(xy(x, y), 5.5, packed(severityColor(f)))
		if !onFinding && pointed(x) {
			u.findingActions(f)
			onFinding = true
		}
	}
	return onFinding
}
