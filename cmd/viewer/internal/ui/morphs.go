package ui

import (
	"cmp"
	"slices"

	"github.com/inkyblackness/imgui-go/v4"
)

func morphCaption(name string) string { return cmp.Or(name, "Unnamed") }

func (u *UI) morphs() {
	var names []string
	for _, morph := range u.s.Library.Model.Skeleton.Morphs {
		if !slices.Contains(names, morph.Name) {
			names = append(names, morph.Name)
		}
	}
	u.weights("Morphs", "morph", names, u.s.Morphs, -1, &u.panels.morphSearch)
}

func (u *UI) expressions() {
	var names []string
	for _, expression := range u.s.Library.Model.Expressions {
		names = append(names, expression.Name)
	}
	u.weights("Expressions", "expression", names, u.s.Expressions, 0, &u.panels.expressionSearch)
}

// weights is a slider for each of some names, from a low value to 1, with a reset and, for many, a search.
func (u *UI) weights(title, noun string, names []string, weights map[string]float32, low float32, query *string) {
	if len(names) == 0 {
		return
	}
	imgui.PushID(title) // A morph and an expression may have the same name.
	defer imgui.PopID()
	if u.heading(title); len(weights) > 0 && headingButton("Reset") {
		clear(weights)
	}
	if len(names) > 8 || *query != "" {
		searchBox("Search "+counted(len(names), noun), query)
	}
	found := search(names, *query)
	if len(found) == 0 {
		dim("No " + noun + " matches.")
	}
	imgui.PushStyleVarVec2(imgui.StyleVarItemSpacing, xy(7, 3))
	defer imgui.PopStyleVar()
	rows(len(found), func(i int) {
		name := names[found[i]]
		weight := weights[name]
		if !namedSlider(morphCaption(name), &weight, low, 1, 0, 0) {
			return
		}
		if weights[name] = weight; weight == 0 {
			delete(weights, name)
		}
	})
}
