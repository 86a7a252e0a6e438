package ui

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/editing"
)

// A form is a dialog that asks for the values of an edit.
type form struct {
	title, about string
	verb         string // On its button.
	fields       []*field
	more         func()       // Shows other widgets, unless it is nil.
	apply        func() error // An error keeps the form open.
	remove       func() error // Unless it is nil, there is a button that deletes what the form is about.

	problem string
	focused bool
}

// A field is a line of text in a form.
type field struct{ name, text, hint string }

// number reads a field, in which a comma may stand for the point.
func (f *field) number() (float64, error) {
	value, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(f.text), ",", ".", 1), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("%s: it must be a number", f.name)
	}
	return value, nil
}

// optional reads a field that may be empty, which gives 0.
func (f *field) optional() (float64, error) {
	if strings.TrimSpace(f.text) == "" {
		return 0, nil
	}
	return f.number()
}

func (u *UI) ask(f form) {
	u.dialogs.form = &f
	u.input.dropText()
}

// askForName offers a name for a clip. One that another clip has is refused.
func (u *UI) askForName(title, verb, name string, use func(name string)) {
	given := &field{name: "Name", text: name}
	u.ask(form{title: title, verb: verb, fields: []*field{given}, apply: func() error {
		switch name := strings.TrimSpace(given.text); {
		case name == "":
			return errors.New("a clip needs a name")
		case u.s.Library.Clip(name) >= 0:
			return fmt.Errorf("there is already a clip named %q", name)
		default:
			use(name)
			return nil
		}
	}})
}

// askForNumber makes an edit of one number, which must not be 0.
func (u *UI) askForNumber(title, about string, given field, edit func(float64) bake.Edit) {
	u.ask(form{title: title, about: about, verb: "Apply", fields: []*field{&given}, apply: func() error {
		value, err := given.number()
		if err == nil && value == 0 {
			err = fmt.Errorf("%s: it must not be 0", given.name)
		}
		if err != nil {
			return err
		}
		return u.applyIfValid(edit(value))
	}})
}

func (u *UI) applyIfValid(edit bake.Edit) error {
	if err := edit.Validate(); err != nil {
		return errors.New(editing.Cause(err))
	}
	u.s.Edits.Apply(edit)
	return nil
}

// formDialog reports whether it is finished.
func (u *UI) formDialog() bool {
	f := u.dialogs.form
	u.title(f.title)
	if f.about != "" {
		dim(f.about)
	}
	for i, field := range f.fields {
		imgui.AlignTextToFramePadding()
		caption(field.name)
		imgui.SameLineV(formLabelWidth, 0)
		imgui.SetNextItemWidth(-1)
		if i == 0 && !f.focused {
			imgui.SetKeyboardFocusHere()
			u.input.awaitFocus()
			f.focused = true
		}
		imgui.InputTextWithHintV("##"+field.name, field.hint, &field.text, imgui.InputTextFlagsAutoSelectAll, nil)
	}
	if f.more != nil {
		f.more()
	}
	if f.problem != "" {
		colored(warningColor, f.problem)
	}
	imgui.Spacing()
	finish := func(action func() error) {
		if err := action(); err != nil {
			f.problem, f.focused = err.Error(), false
		} else {
			u.dialogs.form = nil
		}
	}
	if primaryButton(f.verb) || slices.Contains(u.dialogs.pressed, "Enter") {
		finish(f.apply)
	}
	if f.remove != nil {
		if imgui.SameLine(); imgui.Button("Delete") {
			finish(f.remove)
		}
	}
	if imgui.SameLine(); imgui.Button("Cancel") || u.dialogs.escaped() {
		u.dialogs.form = nil
	}
	return u.dialogs.form == nil
}

const formLabelWidth = 110
