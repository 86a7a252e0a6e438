package gltf

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sinew/sinew/skeleton"
)

// readExtras reads the events and curves in an animation's extras. Extras may be
// anything at all, so what is not understood is left out with a warning.
func (r *reader) readExtras(clip *skeleton.Clip, extras json.RawMessage, place string) {
	var known struct{ Events, Curves []json.RawMessage }
	_ = json.Unmarshal(extras, &known)
	for i, text := range known.Events {
		r.readEvent(clip, text, i, place)
	}
	slices.SortStableFunc(clip.Events, func(a, b skeleton.Event) int { return cmp.Compare(a.Time, b.Time) })
	named := map[string]bool{}
	for i, text := range known.Curves {
		curve, err := readCurve(text)
		if err == nil && named[curve.Name] {
			err = fmt.Errorf("an earlier one is named %.100q", curve.Name)
		}
		if err != nil {
			r.Warnf("%s: curve %d is ignored: %v", place, i, err)
			continue
		}
		clip.Curves, named[curve.Name] = append(clip.Curves, curve), true
	}
}

func (r *reader) readEvent(clip *skeleton.Clip, text json.RawMessage, index int, place string) {
	var moment struct {
		Name *string
		Time *float64
	}
	if json.Unmarshal(text, &moment) != nil || moment.Name == nil || moment.Time == nil {
		r.Warnf(`%s: event %d is ignored, since it is not like {"name": "step", "time": 0.25}`, place, index)
		return
	}
	var event skeleton.Event // Its other keys are the names of its fields.
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(text, &event)); ok {
		r.Warnf("%s: event %.100q: its %s is ignored, since it is not a %v", place, event.Name, mismatch.Field, mismatch.Type)
	}
	event.Time = min(max(*moment.Time, 0), clip.Duration)
	if float32(event.Time) != float32(*moment.Time) {
		r.Warnf("%s: event %.100q at %v s is outside the clip, and is moved to %.6g s", place, event.Name, *moment.Time, event.Time)
	}
	if event.Length < 0 || float32(event.Time+event.Length) > float32(clip.Duration) {
		given := event.Length
		event.Length = min(max(given, 0), clip.Duration-event.Time)
		r.Warnf("%s: event %.100q has a length of %v s, which does not fit the clip, and is made %.6g s", place, event.Name, given, event.Length)
	}
	clip.Events = append(clip.Events, event)
}

func readCurve(text json.RawMessage) (skeleton.Curve, error) {
	var stored struct {
		Name, Interpolation string
		Times, Values       []float32
	}
	if json.Unmarshal(text, &stored) != nil {
		return skeleton.Curve{}, errors.New(`it is not like {"name": "grip", "times": [0, 1], "values": [0, 1]}`)
	}
	interpolation, known := interpolations[stored.Interpolation]
	if !known {
		return skeleton.Curve{}, fmt.Errorf("its interpolation is %.100q, and not one of %q", stored.Interpolation, interpolationNames)
	}
	curve := skeleton.Curve{Name: stored.Name, Interpolation: interpolation, Times: stored.Times, Values: stored.Values}
	return curve, curve.Validate()
}

// writeExtras writes a clip's events and curves, where they differ from the file's.
func (w *writer) writeExtras(o object, clip, old *skeleton.Clip) {
	if !slices.Equal(clip.Events, old.Events) {
		w.dropExtra(o, clip, "events", len(old.Events), "name", "time", "length", "text", "number", "skipFadingOut")
		for _, event := range clip.Events {
			push(child(o, "extras"), "events", eventObject(event))
		}
	}
	if !slices.EqualFunc(clip.Curves, old.Curves, sameCurve) {
		w.dropExtra(o, clip, "curves", len(old.Curves), "name", "interpolation", "times", "values")
		for _, c := range clip.Curves {
			push(child(o, "extras"), "curves", object{"name": c.Name, "interpolation": interpolationNames[c.Interpolation], "times": c.Times, "values": c.Values})
		}
	}
}

// dropExtra takes a list out of an animation's extras. It warns if that had more than the entries and keys that were read.
func (w *writer) dropExtra(o object, clip *skeleton.Clip, key string, read int, known ...string) {
	extras, isObject := o["extras"].(object)
	entries, isList := extras[key].([]any)
	lost := o["extras"] != nil && !isObject || extras[key] != nil && !isList || len(entries) > read
	for i := range entries {
		for name := range entry(extras, key, i) {
			lost = lost || !slices.ContainsFunc(known, func(k string) bool { return strings.EqualFold(k, name) })
		}
	}
	if lost {
		w.Warnf("the %s of the clip %q have changed, and replace a part of its extras that Sinew does not read", key, clip.Name)
	}
	dropChild(o, "extras", key)
}

func eventObject(event skeleton.Event) object {
	o := object{"name": event.Name, "time": event.Time}
	for key, value := range (object{"length": event.Length, "text": event.Text, "number": event.Number, "skipFadingOut": event.SkipFadingOut}) {
		if value != 0.0 && value != "" && value != false {
			o[key] = value
		}
	}
	return o
}

func sameCurve(a, b skeleton.Curve) bool {
	return a.Name == b.Name && a.Interpolation == b.Interpolation && slices.Equal(a.Times, b.Times) && slices.Equal(a.Values, b.Values)
}
