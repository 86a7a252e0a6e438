package editing

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/skeleton"
)

// frameRounding is how far from a frame, in seconds, a time is still on it.
const frameRounding = 1e-4

// On returns an edit that is made to some of the library's clips.
func (e *Editor) On(edit bake.Edit, clips ...string) bake.Edit {
	for _, name := range clips {
		if reference := e.Library.Reference(name); reference != "" || len(clips) == 1 {
			edit.Clips = append(edit.Clips, cmp.Or(reference, name))
		}
	}
	return edit
}

// timeIn returns a time of the clip on show, for an edit: in frames if it is on one, so that it means that frame's keys exactly.
func (e *Editor) timeIn(edit *bake.Edit, seconds float64) bake.Time {
	rate := e.timeline.Rate()
	frame := math.Round(seconds * rate)
	if frame == 0 || math.Abs(frame/rate-seconds) > frameRounding {
		return bake.Time{Value: seconds}
	}
	edit.FPS = rate
	return bake.Time{Value: frame, InFrames: true}
}

// partIn returns a part of the clip on show, for an edit.
func (e *Editor) partIn(edit *bake.Edit, from, to float64) bake.Split {
	part := bake.Split{From: e.timeIn(edit, from)}
	if to < e.timeline.Keys().Duration-frameRounding {
		part.To = e.timeIn(edit, to)
	}
	return part
}

// Part returns what the timeline's range has of the clip on show, and whether that is some of it but not all.
func (e *Editor) Part() (from, to float64, chosen bool) {
	clip := e.timeline.Keys()
	if clip == nil {
		return 0, 0, false
	}
	from, to = e.timeline.Span()
	to = min(to, clip.Duration)
	return from, to, from < to-frameRounding && to-from < clip.Duration-frameRounding
}

var errNoRange = errors.New("choose a range first: Shift-drag on the timeline, or press [ and ]")

// Cut cuts the clip on show to the range. With a name it leaves that clip, and makes another.
func (e *Editor) Cut(name string) { e.cutAnd(bake.Edit{Copy: name}) }

// FindCycleInRange cuts the clip on show to the part of the range that loops best.
func (e *Editor) FindCycleInRange() { e.cutAnd(bake.Edit{FindCycle: true}) }

func (e *Editor) cutAnd(edit bake.Edit) {
	from, to, chosen := e.Part()
	if !chosen {
		e.Report(errNoRange)
		return
	}
	part := e.partIn(&edit, from, to)
	edit.From, edit.To = part.From, part.To
	e.Apply(e.On(edit, e.Clip))
}

// Split replaces the clip on show with its parts before, in and after the range. With no range, it parts at the playhead.
func (e *Editor) Split() {
	from, to, chosen := e.Part()
	if !chosen {
		from = float64(e.timeline.FrameAt(e.Time)) / e.timeline.Rate()
	}
	edit, start, number := bake.Edit{Delete: true}, 0.0, 0
	for _, end := range []float64{from, to, e.timeline.Keys().Duration} {
		if end = min(end, e.timeline.Keys().Duration); end > start+frameRounding {
			part := e.partIn(&edit, start, end)
			part.Name, number = e.numbered(e.Clip, number+1)
			edit.Splits, start = append(edit.Splits, part), end
		}
	}
	if len(edit.Splits) < 2 {
		e.Report(errors.New("choose a range, or put the playhead inside the clip, to say where to split it"))
		return
	}
	e.Apply(e.On(edit, e.Clip))
}

// FreeName returns a name, with a number after it if a clip has it.
func (e *Editor) FreeName(name string) string {
	if e.Library.Clip(name) >= 0 {
		name, _ = e.numbered(name, 2)
	}
	return name
}

// numbered returns the first name that no clip has, of a stem and a number from some number on.
func (e *Editor) numbered(stem string, number int) (string, int) {
	for e.Library.Clip(fmt.Sprint(stem, " ", number)) >= 0 {
		number++
	}
	return fmt.Sprint(stem, " ", number), number
}

// SetEvent puts an event in place of the one of an index in the clip on show. An index of -1 adds it, and nil removes the old one.
func (e *Editor) SetEvent(index int, event *skeleton.Event) {
	var edit bake.Edit
	keep := func(event skeleton.Event, at func(float64) bake.Time) {
		kept := bake.EditEvent{Name: event.Name, Time: at(event.Time), Text: event.Text, Number: event.Number, SkipFadingOut: event.SkipFadingOut}
		if event.Length > 0 {
			kept.End = at(event.Time + event.Length)
		}
		edit.Events = append(edit.Events, kept)
	}
	if event != nil {
		keep(*event, func(seconds float64) bake.Time { return e.timeIn(&edit, seconds) })
	}
	if events := e.timeline.Keys().Events; index >= 0 {
		// An edit removes events by a pattern, so the others that fit it are added again.
		pattern := events[index].Name
		if strings.Contains(pattern, "*") {
			pattern = "*"
		}
		edit.RemoveEvents = []string{pattern}
		for i, other := range events {
			if i != index && (other.Name == pattern || pattern == "*") {
				keep(other, func(seconds float64) bake.Time { return bake.Time{Value: seconds} })
			}
		}
	}
	e.Apply(e.On(edit, e.Clip))
}
