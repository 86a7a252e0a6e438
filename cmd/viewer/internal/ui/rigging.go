package ui

import (
	"cmp"

	"github.com/inkyblackness/imgui-go/v4"
)

func (u *UI) springs() {
	s := u.s
	if s.Library.Model.Springs == nil {
		return
	}
	u.heading("Springs")
	if swing := !s.Still; checkbox("Swing", &swing) {
		s.Still = !swing
	}
	tip("Simulate the model's springs. The Springs overlay draws them and their colliders.")
}

func (u *UI) expressions() {
	s := u.s
	all := s.Library.Model.Expressions
	if len(all) == 0 {
		return
	}
	u.heading("Expressions")
	imgui.PushID("expressions") // A morph may have the same name.
	defer imgui.PopID()
	rows(len(all), func(i int) {
		if weight := s.Expressions[all[i].Name]; slider(cmp.Or(all[i].Name, "Unnamed"), &weight, 0, 1, "%.2f") {
			s.Expressions[all[i].Name] = weight
		}
	})
	if len(s.Expressions) > 0 && imgui.Button("Reset all expressions") {
		clear(s.Expressions)
	}
}
