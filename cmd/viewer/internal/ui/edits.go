package ui

import (
	"fmt"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/internal/recipe"
)

// An edit is a command that is also a button of the Edit panel.
type edit struct {
	row, button string
	command
	about string
}

// edits lists those of `bake edit`.
func (u *UI) edits() []edit {
	s := u.s
	_, _, ranged := s.Edits.Part()
	on := func(e bake.Edit) func() { return func() { s.Edits.Apply(u.onChosen(e)) } }
	all := []edit{
		{"Clip", "Rename…", keyed("Rename…", "F2", u.askToRename), "Gives the clip another name."},
		{"Clip", "Duplicate…", keyed("Duplicate…", "Ctrl+D", u.askToDuplicate), "Makes a copy, to edit while the clip stays as it is."},
		{"Clip", "Delete", keyed("Delete", "Shift+Delete", on(bake.Edit{Delete: true})), "Takes the clip out of the model."},

		{"Cut", "To range", keyed("Cut to the range", "C", func() { s.Edits.Cut("") }), "Keeps only the range. Shift-drag on the timeline to choose one."},
		{"Cut", "Copy range…", keyed("Copy the range to a new clip…", "", u.askToCopyRange).unless(!ranged), "Makes a new clip of the range, and leaves this one whole."},
		{"Cut", "Split", keyed("Split at the range or the playhead", "X", s.Edits.Split), "Replaces the clip with its parts before, in and after the range, or on each side of the playhead."},

		{"Cycle", "Find", keyed("Cut to the best cycle", "Shift+C", u.findCycle), "Cuts to the part whose ends are most alike, such as one stride. With a range, it looks only there."},
		{"Cycle", "Close loop", keyed("Close the loop", "Shift+L", on(bake.Edit{Loop: true})), "Makes the clip end as it starts, in pose and in velocity. Root motion is kept."},
		{"Cycle", "Plant feet", keyed("Plant the feet", "Shift+P", on(bake.Edit{PlantFeet: true})), "Keeps each foot still while it bears weight."},

		{"Motion", "To origin", keyed("Move to the origin", "Shift+O", on(bake.Edit{Origin: true})), "Starts the clip at the origin, on the floor, facing forwards."},
		{"Motion", "Speed…", keyed("Change the speed…", "", u.askForSpeed), "Retimes the keys and the events."},
		{"Motion", "Reverse", keyed("Reverse", "", on(bake.Edit{Reverse: true})), "Makes the clip play backwards."},

		{"Root", "Extract", keyed("Extract root motion", "Shift+R", on(bake.Edit{RootMotion: "extract"})), "Moves travel and turning from the hips to a root joint, which is added if need be."},
		{"Root", "Strip", keyed("Strip root motion", "", on(bake.Edit{RootMotion: "strip"})), "Takes travel and turning out, so that the clip plays in place."},
		{"Root", "Add", keyed("Add root motion", "", on(bake.Edit{RootMotion: "add"})), "Moves the root of a walk in place as fast as its feet push."},

		{"Mirror", "A copy", keyed("Mirror a copy", "M", u.mirrorCopy), "Makes a new clip with left and right swapped."},
		{"Mirror", "Itself", keyed("Mirror", "Shift+M", on(bake.Edit{Mirror: true})), "Swaps left and right in this clip."},

		{"Events", "Add…", keyed("Add an event…", "E", u.askForEvent), "Adds an event at the playhead, or a window over the range. Drag them on the timeline."},
		{"Events", "Footsteps", keyed("Add footsteps", "Shift+E", on(bake.Edit{Footsteps: true})), "Adds an event wherever a foot lands."},
		{"Events", "Remove…", keyed("Remove events…", "", u.askToRemoveEvents), "Removes events by name."},

		{"Layer", "Additive…", keyed("Make additive…", "", u.askForAdditive), "Takes the clip's difference from a pose, for an additive layer."},
		{"Layer", "Only joint", keyed("Keep only the selected joint's branch", "", on(bake.Edit{OnlyJoints: []string{s.Joint}})).unless(s.Selected() < 0),
			"Keeps only the tracks of the selected joint and of those below it."},

		{"Keys", "Resample…", keyed("Resample…", "", u.askToResample), "Gives every track evenly spaced keys."},
		{"Keys", "Reduce…", keyed("Reduce the keys…", "", u.askToReduce), "Keeps the fewest keys that move no vertex by more than a tolerance."},
		{"Keys", "Springs", keyed("Bake the springs", "", on(bake.Edit{BakeSprings: true})).unless(s.Library.Model.Springs == nil), "Turns the model's springs into keys."},

		{"Model", "Scale…", keyed("Scale…", "", u.askForScale), "Scales the whole model, with all its clips."},
		{"Model", "Turn…", keyed("Turn, or set the up axis…", "", u.askForTurn), "Turns the whole model, with all its clips."},
		{"Model", "Springs…", keyed("Take springs from a file…", "", u.askForSprings), "Gives the model the springs of a JSON file, in place of its own."},
	}
	for i := range all {
		e := &all[i]
		if e.row == "Model" {
			e.menu, e.disabled = "Model", len(s.Files) == 0
		} else {
			e.menu, e.apart = "Clip", i > 0 && all[i-1].row != e.row
			e.disabled = e.disabled || s.Timeline.Keys() == nil || s.Animator.Running()
		}
	}
	return all
}

func keyed(name, key string, run func()) command {
	return command{name: name, keys: strings.Fields(key), run: run}
}

func (c command) unless(disabled bool) command {
	c.disabled = disabled
	return c
}

func (u *UI) editCommands() (commands []command) {
	for _, e := range u.edits() {
		commands = append(commands, e.command)
	}
	return commands
}

// chosenClips returns the clip on show, or all that the list has if the panel says so.
func (u *UI) chosenClips() (clips []string) {
	for _, i := range search(u.s.Library.ClipNames, u.panels.clipSearch) {
		clips = append(clips, u.s.Library.ClipNames[i])
	}
	if !u.panels.editAll || len(clips) == 0 {
		return []string{u.s.Clip}
	}
	return clips
}

func (u *UI) onChosen(edit bake.Edit) bake.Edit { return u.s.Edits.On(edit, u.chosenClips()...) }

func (u *UI) findCycle() {
	if _, _, ranged := u.s.Edits.Part(); ranged {
		u.s.Edits.FindCycleInRange()
	} else {
		u.s.Edits.Apply(u.onChosen(bake.Edit{FindCycle: true}))
	}
}

func (u *UI) mirrorCopy() {
	name := "* mirrored"
	if clips := u.chosenClips(); len(clips) == 1 && u.s.Library.Clip(clips[0]+" mirrored") >= 0 {
		name = "*" + strings.TrimPrefix(u.s.Edits.FreeName(clips[0]+" mirrored"), clips[0])
	}
	u.s.Edits.Apply(u.onChosen(bake.Edit{Mirror: true, Copy: name}))
}

func (u *UI) askToRename() {
	s := u.s
	u.askForName("Rename the clip", "Rename", s.Clip, func(name string) { s.Edits.Apply(s.Edits.On(bake.Edit{Rename: name}, s.Clip)) })
}

func (u *UI) askToDuplicate() {
	s := u.s
	u.askForName("Duplicate the clip", "Duplicate", s.Edits.FreeName(s.Clip), func(name string) { s.Edits.Apply(s.Edits.On(bake.Edit{Copy: name}, s.Clip)) })
}

func (u *UI) askToCopyRange() {
	u.askForName("Copy the range to a new clip", "Copy", u.s.Edits.FreeName(u.s.Clip), u.s.Edits.Cut)
}

func (u *UI) askForSpeed() {
	u.askForNumber("Change the speed", "At 2, the clip takes half as long.", field{name: "Factor", text: fmt.Sprint(mgl32.Abs(u.s.Speed))},
		func(factor float64) bake.Edit { return u.onChosen(bake.Edit{Speed: factor}) })
}

func (u *UI) askToResample() {
	u.askForNumber("Resample", "", field{name: "Keys a second", text: "30"}, func(rate float64) bake.Edit { return u.onChosen(bake.Edit{Resample: rate}) })
}

func (u *UI) askForScale() {
	u.askForNumber("Scale the whole model", fmt.Sprintf("It is about %.3g units tall. 0.01 takes centimetres to metres.", u.s.Library.Scale), field{name: "Factor", text: "1"},
		func(factor float64) bake.Edit { return bake.Edit{Scale: factor} })
}

func (u *UI) askToReduce() {
	tolerance := &field{name: "Tolerance", hint: "0.02% of the model's size"}
	u.ask(form{title: "Reduce the keys", about: "No vertex moves by more than this, in the model's units.", verb: "Reduce", fields: []*field{tolerance}, apply: func() error {
		distance, err := tolerance.optional()
		if err != nil {
			return err
		}
		return u.applyIfValid(u.onChosen(bake.Edit{Reduce: true, Tolerance: distance}))
	}})
}

func (u *UI) askForTurn() {
	turn, up := &field{name: "Degrees", hint: "About +Y, from +Z towards +X"}, &field{name: "Up is now", hint: "y, or z, -z, x, -x or -y"}
	u.ask(form{title: "Turn the whole model", verb: "Turn", fields: []*field{turn, up}, apply: func() error {
		degrees, err := turn.optional()
		if err != nil {
			return err
		}
		edit := bake.Edit{Turn: degrees, Up: strings.ToLower(strings.Trim(up.text, " +"))}
		if edit.Up == "y" {
			edit.Up = ""
		}
		return u.applyIfValid(edit)
	}})
}

func (u *UI) askToRemoveEvents() {
	name := &field{name: "Name", text: "*"}
	u.ask(form{title: "Remove events", about: "A * stands for any text.", verb: "Remove", fields: []*field{name}, apply: func() error {
		return u.applyIfValid(u.onChosen(bake.Edit{RemoveEvents: []string{name.text}}))
	}})
}

func (u *UI) askForAdditive() {
	s, reference, time := u.s, u.s.Clip, &field{name: "At", text: "0", hint: "Seconds, or a frame as 12f"}
	u.ask(form{
		title: "Make additive", about: "The clip becomes its difference from this pose.", verb: "Apply", fields: []*field{time},
		more: func() { u.choose("Of the clip", &reference, s.Library.ClipNames, "") },
		apply: func() error {
			pose := &bake.ClipTime{Clip: s.Library.Reference(reference)}
			if err := pose.Time.Set(strings.TrimSpace(time.text)); err != nil {
				return err
			}
			return u.applyIfValid(u.onChosen(bake.Edit{Additive: pose}))
		},
	})
}

func (u *UI) askForSprings() {
	u.pick(request{title: "Take springs from a JSON file", done: func(path string) { u.s.Edits.Do(recipe.Step{Springs: path}) }})
}
