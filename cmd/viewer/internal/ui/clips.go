package ui

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/bake"
)

func (u *UI) clipsPanel() {
	s, l := u.s, u.s.Library
	if len(l.ClipNames) == 0 {
		dim("No clips. Open or drop a glTF, FBX or BVH file to play its clips on this character.")
		return
	}
	searchBox("Search "+counted(len(l.ClipNames), "clip"), &u.panels.clipSearch)
	found := search(l.ClipNames, u.panels.clipSearch)
	if len(found) == 0 {
		dim("No clip matches.")
	}
	imgui.BeginChild("list")
	defer imgui.EndChild()
	imgui.Dummy(xy(0, 0))
	if u.panels.shownClip != s.Clip {
		u.panels.shownClip = s.Clip
		scrollTo(imgui.CursorPosY() + float32(slices.Index(found, l.Clip(s.Clip)))*imgui.TextLineHeightWithSpacing())
	}
	rows(len(found), func(i int) {
		name, origin := l.ClipNames[found[i]], l.Origins[found[i]]
		detail, about := fmt.Sprintf("%.2f s", l.Model.Clips[found[i]].Duration), "From "
		note := ""
		if origin.Retargeted {
			note, about = "retargeted, ", "Retargeted from "
		}
		if origin.Edited {
			note = "edited, "
		}
		if name == s.Compare {
			note = "second take, "
		}
		if note != "" && textWidth(name+note+detail)+18 > imgui.ContentRegionAvail().X {
			note = "» " // The name matters more.
			if origin.Edited {
				note = "• "
			}
		}
		detail = note + detail
		if row(name, detail, name == s.Clip && !s.Animator.Running()) {
			s.Timeline.Play(name)
		}
		if origin.Path != l.Path {
			tip(about + filepath.Base(origin.Path))
		}
		if imgui.BeginPopupContextItemV("menu", imgui.PopupFlagsMouseButtonRight) {
			u.clipMenu(name)
			u.dialogs.endPopup(imgui.EndPopup)
		}
	})
}

func (u *UI) clipMenu(name string) {
	for _, item := range []struct {
		name string
		ask  func()
	}{{"Rename…", u.askToRename}, {"Duplicate…", u.askToDuplicate}} {
		if imgui.MenuItem(item.name) {
			u.s.Timeline.Play(name)
			item.ask()
		}
	}
	if imgui.MenuItem("Delete") {
		u.s.Edits.Apply(u.s.Edits.On(bake.Edit{Delete: true}, name))
	}
	imgui.Separator()
	if imgui.MenuItem("Show beside this take") {
		u.s.Compare, u.panels.show = name, "Blend"
		u.s.View.Frame()
	}
	if l := u.s.Library; l.Origins[l.Clip(name)].Retarget != nil && imgui.MenuItem("Show its source") {
		u.s.Timeline.Play(name)
		u.s.Mapper.Show(true)
		u.panels.show = "Source"
	}
	if imgui.MenuItem("Cross-fade to it") {
		u.s.Timeline.FadeTo(name)
		u.panels.show = "Blend"
	}
}

// scrollTo brings a line of the current window into sight, if it is not.
func scrollTo(y float32) {
	if y < imgui.ScrollY() || y > imgui.ScrollY()+imgui.WindowHeight()-imgui.TextLineHeightWithSpacing() {
		imgui.SetScrollY(max(y-imgui.WindowHeight()/2, 0))
	}
}
