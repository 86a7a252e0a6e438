package ui

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/pairing"
	"github.com/sinew/sinew/internal/recipe"
)

// sourcePanel shows how the clip was retargeted, and changes that.
func (u *UI) sourcePanel() {
	s, p := u.s, u.s.Mapper.Pairing()
	imgui.PushFont(u.fonts.small)
	defer imgui.PopFont()
	imgui.PushStyleVarVec2(imgui.StyleVarItemSpacing, xy(5, 4))
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, xy(7, 4))
	defer imgui.PopStyleVarV(2)
	u.chooseSource()
	if p == nil {
		if s.Stage.Source.Retarget() == nil {
			dim("This clip is the character's own. Choose one that was retargeted, or take the clips of another file.")
		}
		return
	}
	s.Mapper.Active = true
	u.retargetSettings(p)
	u.retargetSummary(p.Retarget)
	u.roles(p)
	u.mapButtons(p.Retarget)
}

func (u *UI) chooseSource() {
	const another = "Another file…"
	s, shown := u.s, ""
	var names []string
	for i, r := range s.Library.Retargets {
		name := filepath.Base(r.Path)
		if r.Err != nil {
			name += " (does not fit)"
		}
		if slices.Contains(names, name) {
			name += fmt.Sprint(" #", i)
		}
		if names = append(names, name); r == s.Stage.Source.Retarget() {
			shown = name
		}
	}
	if !u.choose("Source", &shown, append(names, another), "") {
		return
	}
	if i := slices.Index(names, shown); i >= 0 {
		s.Mapper.TurnTo(s.Library.Retargets[i])
	} else {
		u.askForSource()
	}
}

func (u *UI) askForSource() {
	u.pick(request{title: "Retarget the clips of a file", done: u.s.Edits.AddSource})
}

func (u *UI) retargetSettings(p *pairing.Pairing) {
	m, settings := u.s.Mapper, p.Retarget.Settings()
	u.chooseReference(p, settings.Reference)
	if method := settings.Method; u.choose("Method", &method, slices.Sorted(maps.Keys(recipe.Methods)), "The first that fits") && method != settings.Method {
		m.Change("Change the method", func(r *recipe.Retarget) { r.Method = method })
	}
	imgui.Dummy(xy(0, 0))
	imgui.SameLineV(78, 0)
	if keep := !settings.NoContacts; checkbox("Keep the contacts, by IK", &keep) {
		m.Change("Switch the contacts", func(r *recipe.Retarget) { r.NoContacts = !keep })
	}
}

func (u *UI) chooseReference(p *pairing.Pairing, now *recipe.Reference) {
	const frame, file = "This frame of the source", "Another file…"
	m, rest, shown := u.s.Mapper, "The source's rest pose", ""
	if p.Retarget.File.Format == "BVH" {
		rest = "The source's first frame"
	}
	switch {
	case now == nil:
	case *now == recipe.Reference{File: p.Retarget.Path}:
		shown = rest
	case now.Clip == "" && now.Time == 0:
		shown = filepath.Base(now.File)
	default:
		shown = fmt.Sprintf("%s at %.2f s", cmp.Or(strings.TrimPrefix(now.Clip, "#0"), filepath.Base(now.File)), now.Time)
	}
	choices := []string{rest, frame, file}
	if p.Origin.Take == nil {
		choices = []string{rest, file}
	}
	changed := u.choose("Reference", &shown, choices, "Automatic")
	switch {
	case !changed:
		tip("A pose in which the source stands straight, with its feet flat. The set of the trunk, the shoulders and the feet is measured from it.")
	case shown == rest:
		m.SetReference(&recipe.Reference{File: p.Retarget.Path})
	case shown == frame:
		m.SetReference(m.ThisFrame())
	case shown == file:
		u.pickFor(request{title: "Take the reference pose from a file"}, func(path string) { m.SetReference(&recipe.Reference{File: library.Absolute(path)}) })
	case now != nil:
		m.SetReference(nil)
	}
}

// pickFor asks for a path that is to do with the source on show, which a reload may take away meanwhile.
func (u *UI) pickFor(r request, use func(path string)) {
	r.done = func(path string) {
		if u.s.Mapper.Pairing() != nil {
			use(path)
		}
	}
	u.pick(r)
}

// retargetSummary says what `bake retarget` would print, in lines of a fixed number, so that the list below stays where it is.
func (u *UI) retargetSummary(r *library.Retarget) {
	const lines = 3
	top, width := imgui.CursorPosY(), imgui.ContentRegionAvail().X
	defer imgui.SetCursorPos(xy(0, top+lines*imgui.TextLineHeightWithSpacing()))
	if r.Err != nil {
		text := r.Err.Error()
		text = text[max(strings.Index(text, bake.ErrUnmatched.Error()), 0):]
		colored(errorColor, wrapped(strings.ToUpper(text[:1])+text[1:], width, lines))
		tip(r.Err.Error())
		return
	}
	result := r.Result
	if result.Method != bake.ByRole {
		dim(wrapped(map[bake.Method]string{bake.Merged: "The rigs are the same, so the keys are copied.", bake.ByName: "Matched by name."}[result.Method], width, 1))
	} else {
		dim(wrapped("Matched by role, standing as in the "+result.NeutralFrom+".", width, 1))
		dim(wrapped(fmt.Sprintf("Worst slide %.2f%%, and depth in the floor %.2f%%.", result.Slide.Percent, result.Depth.Percent), width, 1))
		tip("Of the character's size, in all the clips of this file, before any edit.")
	}
	if count := len(result.Warnings); count > 0 {
		colored(warningColor, wrapped(counted(count, "warning")+": "+result.Warnings[0], width-8, 1))
		tip(strings.Join(result.Warnings, "\n"))
	}
}

func (u *UI) mapButtons(r *library.Retarget) {
	m := u.s.Mapper
	if imgui.Button("Save map…") {
		u.pickFor(request{title: "Save the joint map", name: u.suggestName(""), ending: ".joints.json"}, func(path string) { u.s.Report(m.SaveMap(path)) })
	}
	tip("Writes it for bake retarget --map. A saved model, recipe or scene has it without that.")
	if imgui.SameLine(); imgui.Button("Load map…") {
		u.pickFor(request{title: "Take the joint map from a JSON file"}, m.UseMap)
	}
	if settings := r.Settings(); settings.Joints != nil || settings.Map != "" {
		if imgui.SameLine(); imgui.Button("Reset map") {
			m.UseMap("")
		}
	}
	if imgui.SameLineV(imgui.WindowContentRegionMax().X-buttonWidth("Hide"), 0); imgui.Button("Hide") {
		m.Show(false)
	}
	tip("Hides the source.    V")
}
