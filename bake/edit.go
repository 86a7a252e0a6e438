package bake

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/sinew/sinew/internal/names"
)

// An Edit is one use of `bake edit`, or one step of a recipe: some of a model's clips, and what to do to them.
// [Edit.Apply] does the edits in the order of the fields. Each is also a function of this package, which says more.
type Edit struct {
	// Clips are names, indices as in "#2", or patterns in which * stands for any text. With none, all are meant.
	Clips []string `json:"clips,omitempty"`
	// FPS says what a frame is, for times in frames. With 0 each clip's keys tell; see [FrameRate].
	FPS float64 `json:"fps,omitempty"`

	From      Time    `json:"from,omitzero"`       // See [Cut].
	To        Time    `json:"to,omitzero"`         // 0 is the end.
	Splits    []Split `json:"splits,omitempty"`    // New clips from parts of one. The edits below go to those.
	FindCycle bool    `json:"findCycle,omitempty"` // Cuts again, to what [FindCycle] gives.

	// In these two names, * stands for the clip's own.
	Copy   string `json:"copy,omitempty"` // The edits go to a copy of this name.
	Rename string `json:"rename,omitempty"`
	Delete bool   `json:"delete,omitempty"` // With Splits, it deletes the clip that they come from.

	// These three change the whole model, whichever clips are chosen.
	Up    string  `json:"up,omitempty"`    // The axis that is up now, and becomes +Y: "z", "-z", "x", "-x" or "-y".
	Turn  float64 `json:"turn,omitempty"`  // In degrees about +Y, from +Z towards +X.
	Scale float64 `json:"scale,omitempty"` // See [Scale].

	Speed   float64 `json:"speed,omitempty"` // See [Retime].
	Reverse bool    `json:"reverse,omitempty"`
	Mirror  bool    `json:"mirror,omitempty"`

	Offsets []JointOffset `json:"offsets,omitempty"` // See [OffsetJoints].

	Loop   bool `json:"loop,omitempty"`   // See [CloseLoop].
	Origin bool `json:"origin,omitempty"` // See [ToOrigin].

	// RootMotion is "add", which comes before PlantFeet, or "extract" or "strip", which come after it.
	// A root joint is added if one is needed.
	RootMotion string `json:"rootMotion,omitempty"`
	PlantFeet  bool   `json:"plantFeet,omitempty"`

	// BakeSprings comes straight after PlantFeet; see [KeySprings]. Once every clip has their keys, the model loses its springs.
	BakeSprings bool `json:"bakeSprings,omitempty"`

	// The times of events are in the clip as it is by now.
	RemoveEvents []string    `json:"removeEvents,omitempty"` // Names, or patterns.
	Footsteps    bool        `json:"footsteps,omitempty"`
	Events       []EditEvent `json:"events,omitempty"`

	Additive   *ClipTime `json:"additive,omitempty"` // A pose of a clip as that was before this edit.
	OnlyJoints []string  `json:"onlyJoints,omitempty"`

	Resample  float64 `json:"resample,omitempty"` // Keys a second.
	Reduce    bool    `json:"reduce,omitempty"`
	Tolerance float64 `json:"tolerance,omitempty"` // For Reduce.
}

// A Split is a part of a clip that becomes a clip.
type Split struct {
	Name string `json:"name"`
	From Time   `json:"from,omitzero"`
	To   Time   `json:"to,omitzero"` // 0 is the end.
}

// A ClipTime names a pose.
type ClipTime struct {
	Clip string `json:"clip"`
	Time Time   `json:"time,omitzero"`
}

// An EditEvent is a [skeleton.Event] whose times may be in frames.
type EditEvent struct {
	Name          string  `json:"name"`
	Time          Time    `json:"time"`
	End           Time    `json:"end,omitzero"` // 0 makes it a moment.
	Text          string  `json:"text,omitempty"`
	Number        float64 `json:"number,omitempty"`
	SkipFadingOut bool    `json:"skipFadingOut,omitempty"`
}

// An EditError says which part of an [Edit] failed.
type EditError struct {
	Key string // The field's name in JSON, such as "plantFeet".
	Err error
}

// Error returns the key and the cause.
func (e *EditError) Error() string { return e.Key + ": " + e.Err.Error() }

// Unwrap returns the cause.
func (e *EditError) Unwrap() error { return e.Err }

// ErrNoEffect is wrapped by the error for a part of an [Edit] that would change nothing.
var ErrNoEffect = errors.New("it would do nothing")

func editFault(key, format string, args ...any) error {
	return &EditError{key, fmt.Errorf(format, args...)}
}

func noEffect(key, why string) error { return editFault(key, "%w: %s", ErrNoEffect, why) }

// keys returns those of the fields that are set.
func (e *Edit) keys() (keys []string) {
	for field, value := range reflect.ValueOf(*e).Fields() {
		if !value.IsZero() && (value.Kind() != reflect.Slice || value.Len() > 0) {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			keys = append(keys, key)
		}
	}
	return keys
}

// Validate returns the first fault that can be seen without a model, or nil. That is an [*EditError], unless the edit is empty.
func (e *Edit) Validate() error {
	if e == nil || len(e.keys()) == 0 {
		return fmt.Errorf("%w: no edit is asked for", ErrNoEffect)
	}
	for _, check := range []func() error{e.validateValues, e.validateTimes, e.validateCompany} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

func (e *Edit) validateValues() error {
	for _, number := range []struct {
		key   string
		value float64
	}{{"fps", e.FPS}, {"scale", e.Scale}, {"speed", e.Speed}, {"resample", e.Resample}, {"tolerance", e.Tolerance}} {
		if number.value != 0 && !(positive(number.value) && float32(number.value) > 0) {
			return editFault(number.key, "it must be above 0, and is %v", number.value)
		}
	}
	_, known := upTurns[e.Up]
	switch modes := []string{"extract", "strip", "add"}; {
	case e.Up == "y":
		return noEffect("up", "+Y is up already")
	case !known && e.Up != "":
		return editFault("up", "it must be z, -z, x, -x or -y, and is %.40q", e.Up)
	case e.Turn != 0 && !positive(math.Abs(e.Turn)):
		return editFault("turn", "it must be a number of degrees, and is %v", e.Turn)
	case e.Turn != 0 && math.Mod(e.Turn, 360) == 0:
		return noEffect("turn", "that is a whole turn")
	case e.Speed == 1:
		return noEffect("speed", "that is the speed that clips have")
	case e.RootMotion != "" && !slices.Contains(modes, e.RootMotion):
		return editFault("rootMotion", "it must be extract, strip or add, and is %s", names.Quoted([]string{e.RootMotion}))
	case slices.ContainsFunc(e.Splits, func(s Split) bool { return s.Name == "" }):
		return editFault("splits", "each needs a name")
	case slices.ContainsFunc(e.Events, func(event EditEvent) bool { return event.Name == "" }):
		return editFault("events", "each needs a name")
	}
	for _, offset := range e.Offsets {
		if err := offset.validate(); err != nil {
			return &EditError{"offsets", err}
		}
	}
	return nil
}

func (e *Edit) validateTimes() error {
	type span struct {
		key      string
		from, to Time
	}
	spans := []span{{"to", e.From, e.To}}
	for _, s := range e.Splits {
		spans = append(spans, span{"splits", s.From, s.To})
	}
	for _, event := range e.Events {
		spans = append(spans, span{"events", event.Time, event.End})
	}
	if e.Additive != nil {
		spans = append(spans, span{key: "additive", from: e.Additive.Time})
	}
	for _, s := range spans {
		if s.from.Value != 0 && !positive(s.from.Value) || s.to.Value != 0 && !positive(s.to.Value) {
			return editFault(s.key, "a time must be a number from 0")
		}
		if s.to.Value != 0 && s.from.InFrames == s.to.InFrames && s.to.Value <= s.from.Value {
			return editFault(s.key, "the end, %v, must come after the start, %v", s.to, s.from)
		}
	}
	if e.FPS != 0 && !slices.ContainsFunc(spans, func(s span) bool { return s.from.InFrames || s.to.InFrames }) {
		return noEffect("fps", "no time is given in frames")
	}
	return nil
}

// validateCompany finds the fields that make no sense together, or alone.
func (e *Edit) validateCompany() error {
	ofClips := slices.DeleteFunc(e.keys(), func(key string) bool { return slices.Contains([]string{"clips", "up", "turn", "scale"}, key) })
	other := slices.IndexFunc(ofClips, func(key string) bool { return key != "delete" })
	switch splits := len(e.Splits) > 0; {
	case len(ofClips) == 0 && len(e.keys()) == 1 && len(e.Clips) > 0:
		return noEffect("clips", "no edit is asked for")
	case len(ofClips) == 0 && len(e.Clips) > 0:
		return noEffect("clips", "scaling and turning change the whole model, with all its clips")
	case e.Delete && !splits && other >= 0:
		return noEffect(ofClips[other], "the clips are deleted")
	case splits && (e.From.Value != 0 || e.To.Value != 0):
		return editFault("splits", "each has its own range, so there can be no other cut")
	case splits && e.Copy+e.Rename != "":
		return editFault("splits", "each has its own name, so there is nothing to copy or to rename")
	case e.Copy != "" && e.Rename != "":
		return editFault("rename", "a copy has its own name")
	case e.Tolerance != 0 && !e.Reduce:
		return noEffect("tolerance", "it is for reducing, which is not asked for")
	}
	return nil
}
