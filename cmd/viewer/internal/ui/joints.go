package ui

import (
	"fmt"
	"slices"

	"github.com/inkyblackness/imgui-go/v4"
)

func (u *UI) jointsPanel() {
	s, names := u.s, u.s.Library.JointNames
	searchBox("Search "+counted(len(names), "joint"), &u.panels.jointSearch)
	imgui.BeginChildV("tree", imgui.Vec2{}, false, imgui.WindowFlagsHorizontalScrollbar)
	defer imgui.EndChild()
	if u.panels.jointSearch != "" {
		found := search(names, u.panels.jointSearch)
		rows(len(found), func(i int) {
			if row(names[found[i]], "", names[found[i]] == s.Joint) {
				s.Joint = names[found[i]]
			}
		})
		return
	}

	tree := s.Library.Model.Skeleton
	children := map[int][]int{}
	for i, joint := range tree.Joints {
		children[joint.Parent] = append(children[joint.Parent], i)
	}
	var reveal []int // The way down to a joint that was picked elsewhere.
	if u.panels.shownJoint != s.Joint && s.Selected() >= 0 {
		reveal = tree.Chain(nil, s.Selected())
	}
	for _, root := range children[-1] {
		u.jointBranch(root, children, reveal)
	}
	u.panels.shownJoint = s.Joint
}

func (u *UI) jointBranch(joint int, children map[int][]int, reveal []int) {
	name := u.s.Library.JointNames[joint]
	flags := imgui.TreeNodeFlagsOpenOnArrow | imgui.TreeNodeFlagsSpanFullWidth | imgui.TreeNodeFlagsDefaultOpen
	if len(children[joint]) == 0 {
		flags |= imgui.TreeNodeFlagsLeaf
	}
	if name == u.s.Joint {
		flags |= imgui.TreeNodeFlagsSelected
	}
	if slices.Contains(reveal, joint) {
		imgui.SetNextItemOpen(true, imgui.ConditionAlways)
		if name == u.s.Joint {
			scrollTo(imgui.CursorPosY())
		}
	}
	open := imgui.TreeNodeV(fmt.Sprint("##", joint), flags)
	if imgui.IsItemClicked() && !imgui.IsItemToggledOpen() {
		u.s.Joint = name
	}
	imgui.SameLineV(0, -4)
	imgui.Text(name)
	if open {
		for _, child := range children[joint] {
			u.jointBranch(child, children, reveal)
		}
		imgui.TreePop()
	}
}
