package editing

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/internal/recipe"
)

// Describe says what a step does, and to which clips.
func Describe(step recipe.Step) string {
	action, clips := Parts(step)
	if clips == "" {
		return action
	}
	return action + " (" + clips + ")"
}

// Parts returns the two apart. A step that names no clips has "" for them.
func Parts(step recipe.Step) (action, clips string) {
	switch {
	case step.Retarget != nil:
		return "Retarget " + few(step.WithPaths(filepath.Base).Retarget.Sources, "sources"), ""
	case step.Springs != "":
		return "Take the springs of " + filepath.Base(step.Springs), ""
	case step.Edit == nil:
		return "Add levels of detail", ""
	}
	return describeEdit(step.Edit), few(step.Edit.Clips, "clips")
}

func few(names []string, plural string) string {
	if len(names) > 2 {
		return fmt.Sprint(len(names), " ", plural)
	}
	return strings.Join(names, ", ")
}

func describeEdit(e *bake.Edit) string {
	var parts []string
	say := func(asked bool, format string, values ...any) {
		if asked {
			parts = append(parts, fmt.Sprintf(format, values...))
		}
	}
	say(e.From.Value != 0 && e.To.Value != 0, "cut to %s-%s", brief(e.From), brief(e.To))
	say(e.From.Value != 0 && e.To.Value == 0, "cut off all before %s", brief(e.From))
	say(e.From.Value == 0 && e.To.Value != 0, "cut off all after %s", brief(e.To))
	say(len(e.Splits) > 0, "split in %d", len(e.Splits))
	say(e.FindCycle, "find a cycle")
	say(e.Copy != "" && !e.Mirror, "copy as %s", e.Copy)
	say(e.Rename != "", "rename to %s", e.Rename)
	say(e.Delete && len(e.Splits) == 0, "delete")
	say(e.Up != "", "turn %s up", strings.ToUpper(e.Up))
	say(e.Turn != 0, "turn by %g°", e.Turn)
	say(e.Scale != 0, "scale by %g", e.Scale)
	say(e.Speed != 0, "play %g times as fast", e.Speed)
	say(e.Reverse, "reverse")
	say(e.Mirror && e.Copy == "", "mirror")
	say(e.Mirror && e.Copy != "", "mirror a copy")
	var joints []string
	for _, offset := range e.Offsets {
		joints = append(joints, offset.Joint)
	}
	say(len(joints) > 0, "offset %s", few(joints, "joints"))
	say(e.Loop, "close the loop")
	say(e.Origin, "move to the origin")
	say(e.PlantFeet, "plant the feet")
	say(e.BakeSprings, "bake the springs")
	say(e.RootMotion != "", "%s root motion", e.RootMotion)
	say(e.Footsteps, "add footsteps")
	say(len(e.RemoveEvents) > 0 && len(e.Events) > 0, "change %s", few(e.RemoveEvents, "events"))
	say(len(e.RemoveEvents) > 0 && len(e.Events) == 0, "remove %s", few(e.RemoveEvents, "events"))
	var added []string
	for _, event := range e.Events {
		added = append(added, event.Name)
	}
	say(len(e.RemoveEvents) == 0 && len(added) > 0, "add %s", few(added, "events"))
	say(e.Additive != nil, "make additive")
	say(len(e.OnlyJoints) > 0, "keep only %s", few(e.OnlyJoints, "branches"))
	say(e.Resample != 0, "resample at %g Hz", e.Resample)
	say(e.Reduce, "reduce the keys")
	text := cmp.Or(strings.Join(parts, ", "), "edit")
	return strings.ToUpper(text[:1]) + text[1:]
}

func brief(t bake.Time) string {
	if t.InFrames {
		return t.String()
	}
	return fmt.Sprintf("%.4g s", t.Value)
}

// Cause words a step's error without the key that a recipe has for it.
func Cause(err error) string {
	if fault, ok := errors.AsType[*bake.EditError](err); ok {
		err = fault.Err
	}
	return err.Error()
}

// summary tells of a step that was done, as `bake edit` does.
func summary(name string, step library.Step, l *library.Library) string {
	text := name + "."
	if done := step.Edited; done != nil && len(done.Clips) > 0 {
		keys := 0
		for _, c := range done.Clips {
			for _, track := range l.Model.Clips[c.Index].Tracks {
				keys += len(track.Times)
			}
		}
		text = fmt.Sprintf("%s: %d clips, %d keys.", name, len(done.Clips), keys)
		if c := done.Clips[0]; len(done.Clips) == 1 {
			clip := l.Model.Clips[c.Index]
			text = fmt.Sprintf("%s: %s has %.2f s and %d keys.", describeEdit(step.Edit), clip.Name, clip.Duration, keys)
			if step.Edit.FindCycle {
				text += fmt.Sprintf(" It was from %.2f to %.2f s.", c.From, c.To)
			}
		}
		if done.AddedRoot != "" {
			text += fmt.Sprintf(" The joint %q is new.", done.AddedRoot)
		}
	}
	return strings.Join(append([]string{text}, step.Warnings[:min(len(step.Warnings), 3)]...), "\n")
}
