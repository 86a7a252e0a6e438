package ui

import (
	"slices"
	"strings"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/skeleton"
)

// A jointRow is a line of the joint tree. The tree is indented only where it forks, which leaves room for a finger's name.
type jointRow struct {
	joint, depth int
	follows      bool // It is the only child of the joint above it.
	hasChildren  bool
}

// jointRows lists a skeleton depth first, without what lies below the joints that are closed.
func jointRows(tree *skeleton.Skeleton, closed func(joint int) bool) (list []jointRow) {
	children := map[int][]int{}
	for i, joint := range tree.Joints {
		children[joint.Parent] = append(children[joint.Parent], i)
	}
	var add func(parent, depth int)
	add = func(parent, depth int) {
		follows := parent >= 0 && len(children[parent]) == 1
		if !follows {
			depth++
		}
		for _, joint := range children[parent] {
			list = append(list, jointRow{joint, depth, follows, len(children[joint]) > 0})
			if follows || !closed(joint) {
				add(joint, depth)
			}
		}
	}
	add(-1, -1)
	return list
}

// namespace returns the start, up to a colon, that most of some names share, as in "mixamorig:".
func namespace(names []string) string {
	counts := map[string]int{}
	for _, name := range names {
		prefix := name[:strings.LastIndexByte(name, ':')+1]
		if counts[prefix]++; 2*counts[prefix] > len(names) {
			return prefix
		}
	}
	return ""
}

func (u *UI) jointsPanel() {
	s, names, p := u.s, u.s.Library.JointNames, &u.panels
	searchBox("Search "+counted(len(names), "joint"), &p.jointSearch)
	imgui.BeginChild("tree")
	defer imgui.EndChild()
	imgui.Dummy(xy(0, 0))
	tree, prefix := s.Library.Model.Skeleton, namespace(names)
	reveal := p.shownJoint != s.Joint && s.Selected() >= 0 // It was picked elsewhere.
	if reveal {
		for _, joint := range tree.Chain(nil, s.Selected()) {
			scene.Switch(&p.closedJoints, names[joint], false)
		}
	}
	closed := func(joint int) bool { return slices.Contains(p.closedJoints, names[joint]) }
	var list []jointRow
	if p.jointSearch == "" {
		list = jointRows(tree, closed)
	} else {
		for _, joint := range search(names, p.jointSearch) {
			list = append(list, jointRow{joint: joint})
		}
	}
	if at := slices.IndexFunc(list, func(r jointRow) bool { return r.joint == s.Selected() }); reveal && at >= 0 {
		scrollTo(imgui.CursorPosY() + float32(at)*imgui.TextLineHeightWithSpacing())
	}
	rows(len(list), func(i int) {
		r, name := list[i], names[list[i].joint]
		at, width, draw := imgui.CursorScreenPos(), imgui.ContentRegionAvail().X, imgui.WindowDrawList()
		indent := min(float32(r.depth)*12, width/3)
		mark, opens := at.Plus(xy(indent+9, imgui.TextLineHeight()/2)), r.hasChildren && !r.follows
		if imgui.SelectableV("", name == s.Joint, 0, imgui.Vec2{}) {
			if opens && distance(mark, imgui.MousePos()) < 10 {
				scene.Switch(&p.closedJoints, name, !closed(r.joint))
			} else {
				s.Joint = name
			}
		}
		shown := shortened(strings.TrimPrefix(name, prefix), width-indent-22)
		if shown != name {
			tip(name)
		}
		draw.AddText(at.Plus(xy(indent+20, 0)), packed(textColor), shown)
		switch ink := packed(dimColor); {
		case opens && closed(r.joint):
			draw.AddTriangleFilled(mark.Plus(xy(-3, -4.5)), mark.Plus(xy(4, 0)), mark.Plus(xy(-3, 4.5)), ink)
		case opens:
			draw.AddTriangleFilled(mark.Plus(xy(-4.5, -3)), mark.Plus(xy(4.5, -3)), mark.Plus(xy(0, 4)), ink)
		case r.follows:
			draw.AddRectFilled(mark.Minus(xy(0.5, imgui.TextLineHeightWithSpacing()-3)), mark.Plus(xy(0.5, 0)), packed(faded(dimColor, 0.5)))
			fallthrough
		default:
			draw.AddCircleFilled(mark, 2.5, ink)
		}
	})
	p.shownJoint = s.Joint
}
