package ui

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/skeleton"
)

// An eventDrag is an event that is being moved, or whose move is being applied.
type eventDrag struct {
	clip    *skeleton.Clip // Nil if there is none.
	index   int
	event   skeleton.Event // As it is to be.
	grabbed float64        // Seconds from a window's start to where it is held.
}

// events draws the clip's, as triangles and as bars for windows, and lets them be dragged.
func (u *UI) events(list imgui.DrawList, r ruler) {
	clip, d := u.s.Timeline.Keys(), &u.panels.eventDrag
	if clip == nil {
		return
	}
	events := slices.Clone(clip.Events)
	if d.clip == clip {
		events[d.index] = d.event
	}
	u.drawEvents(list, r, events)
	// Moments and ends come first, since they may lie on another's bar.
	for _, bars := range []bool{false, true} {
		for i, event := range events {
			if hidden := r.x(event.Time) > r.to.X+padding || r.x(event.Time+event.Length) < r.from.X-padding; hidden && (d.clip == nil || d.index != i) {
				continue
			}
			imgui.PushIDInt(i)
			if bars {
				u.eventBar(r, i, event)
			} else {
				u.eventEnds(r, i, event)
			}
			imgui.PopID()
		}
	}
	if !imgui.IsMouseDown(0) && u.s.Editing == "" {
		d.clip = nil
	}
}

func (u *UI) drawEvents(list imgui.DrawList, r ruler, events []skeleton.Event) {
	imgui.PushFont(u.fonts.small)
	defer imgui.PopFont()
	y := r.from.Y + (numbersEnd+marksEnd)/2 + 1
	for i, event := range events {
		from, to, room := r.x(event.Time), r.x(event.Time+event.Length), r.to.X
		if to < r.from.X-padding || from > r.to.X+padding {
			continue
		}
		if event.Length > 0 {
			list.AddRectFilledV(xy(from, y-8), xy(to, y+8), packed(faded(goodColor, 0.3)), 2, 0)
			list.AddRectFilled(xy(from-1, y-8), xy(from+2, y+8), packed(goodColor))
			list.AddRectFilled(xy(to-2, y-8), xy(to+1, y+8), packed(goodColor))
			room = to
		} else {
			list.AddTriangleFilled(xy(from-6, y-6), xy(from+6, y-6), xy(from, y+6), packed(goodColor))
		}
		if i+1 < len(events) && events[i+1].Time >= event.Time {
			room = min(room, r.x(events[i+1].Time))
		}
		if from = max(from, r.from.X-padding) + 8; room-from > 40 {
			name := shortened(event.Name, room-from-8)
			list.AddRectFilledV(xy(from-1, y-7), xy(from+textWidth(name)+2, y+7), packed(faded(wellColor, 0.85)), 3, 0)
			list.AddText(xy(from, y-7), packed(goodColor), name)
		}
	}
}

// eventEnds are the grips of a window's ends, or of a moment, which with Shift is drawn out to a window.
func (u *UI) eventEnds(r ruler, i int, event skeleton.Event) {
	clip := u.s.Timeline.Keys()
	was := clip.Events[i]
	if at, dragged := u.grip(r, "start", event.Time, numbersEnd, marksEnd); dragged {
		switch at = min(at, clip.Duration); {
		case was.Length > 0:
			u.stretchEvent(i, at, was.Time+was.Length)
		case imgui.CurrentIO().KeyShiftPressed():
			u.stretchEvent(i, at, was.Time)
		default:
			u.stretchEvent(i, at, at)
		}
	}
	u.eventActions(i, event)
	if was.Length > 0 {
		if at, dragged := u.grip(r, "end", event.Time+event.Length, numbersEnd, marksEnd); dragged {
			u.stretchEvent(i, min(at, clip.Duration), was.Time)
		}
		u.eventActions(i, event)
	}
}

// stretchEvent shows an event between the end that is held and another time, and the pose at the first.
func (u *UI) stretchEvent(i int, held, other float64) {
	d := &u.panels.eventDrag
	d.clip, d.index, d.event = u.s.Timeline.Keys(), i, u.s.Timeline.Keys().Events[i]
	d.event.Time, d.event.Length = min(held, other), math.Abs(other-held)
	u.s.Time, u.s.Paused = held, true
}

// eventBar moves a whole window.
func (u *UI) eventBar(r ruler, i int, event skeleton.Event) {
	clip, d := u.s.Timeline.Keys(), &u.panels.eventDrag
	was := clip.Events[i]
	if was.Length == 0 {
		return
	}
	imgui.SetCursorScreenPos(xy(r.x(event.Time), r.from.Y+numbersEnd))
	imgui.InvisibleButton("bar", xy(max(r.x(event.Time+event.Length)-r.x(event.Time), 1), marksEnd-numbersEnd))
	if imgui.IsItemActivated() {
		d.grabbed = r.snapped(imgui.MousePos().X) - r.snapped(r.x(was.Time))
	}
	if imgui.IsItemActive() && imgui.IsMouseDragging(0, 2) {
		start := min(max(u.dragTo(r)-d.grabbed, 0), clip.Duration-was.Length)
		u.stretchEvent(i, start, start+was.Length)
	}
	u.eventActions(i, event)
}

// eventActions acts on the item that was just made for an event.
func (u *UI) eventActions(i int, event skeleton.Event) {
	s, d := u.s, &u.panels.eventDrag
	switch was := s.Timeline.Keys().Events[i]; {
	case imgui.IsItemDeactivated() && d.clip == nil:
		s.Time, s.Paused = was.Time, true
	case imgui.IsItemDeactivated():
		if math.Abs(d.event.Time-was.Time)+math.Abs(d.event.Length-was.Length) > 0.01/s.Timeline.Rate() {
			s.Edits.SetEvent(i, &d.event)
		}
	case !imgui.IsItemHovered():
	case imgui.IsMouseDoubleClicked(0) || imgui.IsMouseClicked(1):
		u.eventForm(i, was)
	case !imgui.IsAnyMouseDown():
		when := fmt.Sprintf("frame %s, %.3f s", u.frameText(event.Time), event.Time)
		if event.Length > 0 {
			when = fmt.Sprintf("frames %s to %s", u.frameText(event.Time), u.frameText(event.Time+event.Length))
		}
		showTip(fmt.Sprintf("%s: %s\nDrag to move it, and with Shift to make a moment a window. Right-click to change or delete it.", event.Name, when))
	}
}

func (u *UI) frameText(seconds float64) string {
	return strconv.FormatFloat(math.Round(100*seconds*u.s.Timeline.Rate())/100, 'f', -1, 64)
}

// askForEvent offers one at the playhead, or a window over the range.
func (u *UI) askForEvent() {
	s := u.s
	s.Timeline.Seek(s.Time)
	event := skeleton.Event{Name: u.panels.lastEvent, Time: min(s.Time, s.Timeline.Keys().Duration)}
	if from, to, ranged := s.Edits.Part(); ranged {
		event.Time, event.Length = from, to-from
	}
	u.eventForm(-1, event)
}

// eventForm changes the event of an index in the clip on show, or for -1 adds one.
func (u *UI) eventForm(index int, event skeleton.Event) {
	s, clip, end := u.s, u.s.Timeline.Keys(), event.Time+event.Length
	name := &field{name: "Name", text: event.Name}
	first, last := &field{name: "Frame", text: u.frameText(event.Time)}, &field{name: "To frame", hint: "None: it is a moment"}
	text, number := &field{name: "Text", text: event.Text, hint: "For the game"}, &field{name: "Number", hint: "For the game"}
	if event.Length > 0 {
		last.text = u.frameText(end)
	}
	if event.Number != 0 {
		number.text = fmt.Sprint(event.Number)
	}
	// A time whose text was left alone stays exactly as it was.
	seconds := func(f *field, was float64) (float64, error) {
		frame, err := f.optional()
		if err != nil || f.text == u.frameText(was) {
			return was, err
		}
		if frame < 0 || frame > clip.Duration*s.Timeline.Rate()+0.01 {
			return 0, fmt.Errorf("%s: it must be from 0 to %s", f.name, u.frameText(clip.Duration))
		}
		return min(frame/s.Timeline.Rate(), clip.Duration), nil
	}
	set := func(to *skeleton.Event) error {
		if s.Timeline.Keys() != clip {
			return errors.New("the clip has been read again meanwhile: cancel, and try once more")
		}
		s.Edits.SetEvent(index, to)
		return nil
	}
	f := form{title: "Add an event", verb: "Add", fields: []*field{name, first, last, text, number}}
	f.more = func() {
		imgui.SetCursorPos(xy(formLabelWidth, imgui.CursorPosY()))
		checkbox("Not while fading out", &event.SkipFadingOut)
	}
	f.apply = func() error {
		changed := skeleton.Event{Name: strings.TrimSpace(name.text), Text: text.text, SkipFadingOut: event.SkipFadingOut}
		var errs [3]error
		var until float64
		changed.Time, errs[0] = seconds(first, event.Time)
		until, errs[1] = seconds(last, end)
		changed.Number, errs[2] = number.optional()
		if strings.TrimSpace(last.text) != "" {
			changed.Length = until - changed.Time
		}
		switch err := cmp.Or(errs[:]...); {
		case err != nil:
			return err
		case changed.Name == "":
			return errors.New("an event needs a name")
		case changed.Length < 0:
			return errors.New("it must not end before it starts")
		}
		u.panels.lastEvent = changed.Name
		return set(&changed)
	}
	if index >= 0 {
		f.title, f.verb, f.remove = "Change the event", "Change", func() error { return set(nil) }
	}
	u.ask(f)
}
