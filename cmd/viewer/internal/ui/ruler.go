package ui

import (
	"math"

	"github.com/inkyblackness/imgui-go/v4"
)

// A zoom is the part of the timeline that is in sight, in seconds. With no span, all of it is.
type zoom struct{ start, span float64 }

// fewestFrames is how many are in sight at the closest zoom.
const fewestFrames = 8

// within returns a zoom that keeps to a timeline's length.
func (z zoom) within(length float64) zoom {
	if z.span <= 0 || z.span >= length {
		return zoom{}
	}
	return zoom{min(max(z.start, 0), length-z.span), z.span}
}

// A ruler maps the seconds that are in sight, from start to end, across an area.
type ruler struct {
	from, to     imgui.Vec2
	start, end   float64
	length, rate float64 // Of the whole timeline, and its frames a second.
}

// The heights within a ruler at which its parts end: numbers, then marks. Curves take the rest.
const numbersEnd, marksEnd = 20, 40

func (u *UI) ruler() ruler {
	r := ruler{from: point(u.layout.Ruler.Min), to: point(u.layout.Ruler.Max), length: u.s.Timeline.Length(), rate: u.s.Timeline.Rate()}
	z := u.panels.timeline.zoom.within(r.length)
	if r.start, r.end = z.start, z.start+z.span; z.span == 0 {
		r.end = r.length
	}
	return r
}

func (r ruler) span() float64 { return r.end - r.start }

// perPoint returns the seconds in a point.
func (r ruler) perPoint() float64 { return r.span() / float64(r.to.X-r.from.X) }

// x may lie out of sight, but never so far that it could not be drawn.
func (r ruler) x(seconds float64) float32 {
	return r.from.X + float32(min(max((seconds-r.start)/r.perPoint(), -1e5), 1e5))
}

// seconds returns the time under a place, or the nearer end of the timeline.
func (r ruler) seconds(x float32) float64 {
	return min(max(r.start+float64(x-r.from.X)*r.perPoint(), 0), r.length)
}

// snapped returns the time of the frame that is nearest a place.
func (r ruler) snapped(x float32) float64 {
	return min(math.Round(r.seconds(x)*r.rate)/r.rate, r.length)
}

func (r ruler) shows(seconds float64) bool {
	x := r.x(seconds)
	return x >= r.from.X-1 && x <= r.to.X+1
}

// zoomed returns the zoom that is some notches closer, with a time staying where it is.
func (r ruler) zoomed(notches float32, about float64) zoom {
	span := max(r.span()*math.Pow(0.75, float64(notches)), fewestFrames/r.rate)
	return zoom{about - (about-r.start)*span/r.span(), span}.within(r.length)
}

// panned returns the zoom that lies some points later.
func (r ruler) panned(points float32) zoom {
	return zoom{r.start + float64(points)*r.perPoint(), r.span()}.within(r.length)
}

// grip makes a time draggable, between two heights within the ruler. While it is dragged, it returns the time of
// the frame under the pointer. It is an ImGui item, and of two that overlap, the one made first takes the pointer.
func (u *UI) grip(r ruler, id string, seconds float64, top, bottom float32) (to float64, dragged bool) {
	const reach = 6
	x := r.x(seconds)
	// One that is out of sight is still made, beside the window, or a drag would lose it.
	imgui.SetCursorScreenPos(xy(x-reach, r.from.Y+top))
	imgui.InvisibleButton(id, xy(2*reach, bottom-top))
	if imgui.IsItemHovered() || imgui.IsItemActive() {
		imgui.SetMouseCursor(imgui.MouseCursorResizeEW)
	}
	if !imgui.IsItemActive() || !imgui.IsMouseDragging(0, 2) {
		return seconds, false
	}
	return u.dragTo(r), true
}

// dragTo returns the time of the frame under the pointer, and scrolls while that is beyond an end of the ruler.
func (u *UI) dragTo(r ruler) float64 {
	x := imgui.MousePos().X
	inside := min(max(x, r.from.X), r.to.X)
	if z := r.panned(float32(u.step) * 40 * (x - inside)); x != inside && z != u.panels.timeline.zoom {
		u.panels.timeline.zoom = z
		u.input.linger()
	}
	return r.snapped(inside)
}

// zoomTimeline moves some notches closer, about the playhead if that is in sight.
func (u *UI) zoomTimeline(notches float32) {
	r, about := u.ruler(), u.s.Time
	if r.length == 0 {
		return
	}
	if !r.shows(about) {
		about = (r.start + r.end) / 2
	}
	u.panels.timeline.zoom = r.zoomed(notches, about)
}

// fitTimeline shows the range with a margin. If it is shown so already, it shows all. Under a graph, it fits the diagram.
func (u *UI) fitTimeline() {
	u.panels.graph.scale = 0
	from, to := u.s.Timeline.Span()
	span := max(1.2*(to-from), fewestFrames/u.s.Timeline.Rate())
	fitted, z := zoom{(from + to - span) / 2, span}.within(u.s.Timeline.Length()), &u.panels.timeline.zoom
	if *z == fitted {
		fitted = zoom{}
	}
	*z = fitted
}

// followPlayhead turns the page when the playhead leaves it. A view that was moved away from a playing clip stays.
func (u *UI) followPlayhead() {
	s, t := u.s, &u.panels.timeline
	if t.clip != s.Clip {
		t.clip, t.zoom = s.Clip, zoom{}
	}
	if r := u.ruler(); r.length > 0 && s.Time != t.time && !r.shows(s.Time) && (s.Paused || r.shows(t.time)) && !imgui.IsAnyMouseDown() {
		lead := 0.5
		if !s.Paused {
			lead -= math.Copysign(0.45, float64(s.Speed))
		}
		t.zoom = zoom{s.Time - lead*r.span(), r.span()}.within(r.length)
	}
	t.time = s.Time
}

// wheelOnRuler zooms about the pointer, or with Shift pans.
func (u *UI) wheelOnRuler(r ruler) {
	sideways, notches := imgui.CurrentIO().MouseWheel()
	if imgui.CurrentIO().KeyShiftPressed() {
		sideways, notches = sideways+notches, 0
	}
	switch z := &u.panels.timeline.zoom; {
	case !imgui.IsWindowHovered() || imgui.MousePos().Y < r.from.Y:
	case notches != 0:
		*z = r.zoomed(notches, r.seconds(imgui.MousePos().X))
	case sideways != 0:
		*z = r.panned(-60 * sideways)
	}
}

// scrollBar shows, under a ruler that is zoomed, where its part lies in the whole, with the range and the playhead.
func (u *UI) scrollBar(r ruler) {
	if r.span() == r.length {
		return
	}
	whole, list := r, imgui.WindowDrawList()
	whole.start, whole.end = 0, r.length
	top, bottom := r.to.Y+2, r.to.Y+padding-2
	middle, half := whole.x((r.start+r.end)/2), max((whole.x(r.end)-whole.x(r.start))/2, 8)
	imgui.SetCursorScreenPos(xy(r.from.X-padding, r.to.Y))
	imgui.InvisibleButton("scroll", xy(r.to.X-r.from.X+2*padding, padding))
	t, x, thumb := &u.panels.timeline, imgui.MousePos().X, hoverColor
	if imgui.IsItemActivated() {
		if t.grabbed = x - middle; max(t.grabbed, -t.grabbed) > half {
			t.grabbed = 0
		}
	}
	if imgui.IsItemActive() {
		t.zoom = zoom{whole.seconds(x-t.grabbed) - r.span()/2, r.span()}.within(r.length)
	}
	if imgui.IsItemActive() || imgui.IsItemHovered() {
		thumb = dimColor
	}
	list.AddRectFilledV(xy(middle-half, top), xy(middle+half, bottom), packed(thumb), 3, 0)
	if from, to := u.s.Timeline.Span(); to-from < r.length {
		list.AddRectFilled(xy(whole.x(from), top+2), xy(whole.x(to)+1, bottom-2), packed(accentColor))
	}
	list.AddRectFilled(xy(whole.x(u.s.Time)-1, top), xy(whole.x(u.s.Time)+1, bottom), packed(accentTextColor))
}
