package ui

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/pairing"
	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/humanoid"
)

// rolesState is what the joint map's list remembers.
type rolesState struct {
	shown    humanoid.Role // The list scrolls when this falls behind the selection.
	offset   mgl32.Vec3    // The selected role's, while it is dragged.
	dragging bool
}

func (u *UI) mapCommands() []command {
	m := u.s.Mapper
	return []command{
		{menu: "Edit", name: "Retarget the clips of a file…", run: u.askForSource, disabled: len(u.s.Files) == 0, apart: true},
		{menu: "Edit", name: "Unmap the role", keys: []string{"Delete", "Backspace"}, run: m.Unmap,
			disabled: !m.Active || m.Pairing() == nil || m.Role == anatomy.NoRole || u.s.Zones.Draft() != nil},
	}
}

// roleColor tells the sides apart, so that a swapped limb shows.
func roleColor(role humanoid.Role) color.NRGBA {
	switch name := role.String(); {
	case strings.HasPrefix(name, "left"):
		return seriesColor(0)
	case strings.HasPrefix(name, "right"):
		return seriesColor(3)
	}
	return seriesColor(5)
}

// listedRoles has the fingers last.
func listedRoles() (roles []humanoid.Role) {
	for _, fingers := range []bool{false, true} {
		for role := range humanoid.Count {
			if role.InFinger() == fingers {
				roles = append(roles, role)
			}
		}
	}
	return roles
}

// roles lists the joint map, above the selected role's fields and a line of buttons.
func (u *UI) roles(p *pairing.Pairing) {
	m, roles := u.s.Mapper, listedRoles()
	width := imgui.ContentRegionAvail().X - 22
	columns := [4]float32{0, 0.32 * width, 0.66 * width, width}
	for i, name := range []string{"Role", "Source", "Target"} {
		if i > 0 {
			imgui.SameLine()
		}
		imgui.SetCursorPos(xy(6+columns[i], imgui.CursorPosY()))
		caption(name)
	}
	below := 4 * imgui.FrameHeightWithSpacing()
	imgui.PushStyleColor(imgui.StyleColorChildBg, vector(wellColor))
	imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, xy(6, 5))
	imgui.BeginChildV("roles", xy(0, max(imgui.ContentRegionAvail().Y-below, 4*imgui.TextLineHeightWithSpacing())), false, imgui.WindowFlagsAlwaysUseWindowPadding)
	imgui.PopStyleVar()
	imgui.PopStyleColor()
	if u.panels.roles.shown != m.Role && m.Role != anatomy.NoRole {
		scrollTo(imgui.CursorPosY() + float32(slices.Index(roles, m.Role))*imgui.TextLineHeightWithSpacing())
	}
	u.panels.roles.shown = m.Role
	rows(len(roles), func(i int) { u.roleRow(p, roles[i], columns) })
	imgui.EndChild()
	top := imgui.CursorPosY()
	u.roleFields(p)
	imgui.SetCursorPos(xy(0, top+3*imgui.FrameHeightWithSpacing()))
}

func (u *UI) roleRow(p *pairing.Pairing, role humanoid.Role, columns [4]float32) {
	m, at := u.s.Mapper, imgui.CursorScreenPos()
	if imgui.SelectableV("", role == m.Role, 0, imgui.Vec2{}) {
		m.Arm(role)
	}
	for i, text := range []string{role.String(), p.Source.Name(role), p.Target.Name(role)} {
		c := textColor
		switch {
		case i == 0 && p.Source.Rig[role] >= 0 && p.Target.Rig[role] >= 0:
			c = roleColor(role)
		case text == "" && role.Required():
			c, text = errorColor, "needed"
		case text == "" || i == 0:
			c, text = dimColor, cmp.Or(text, "–")
		}
		imgui.WindowDrawList().AddText(at.Plus(xy(columns[i], 0)), packed(c), shortened(text, columns[i+1]-columns[i]-5))
	}
}

func (u *UI) roleFields(p *pairing.Pairing) {
	m, state := u.s.Mapper, &u.panels.roles
	if m.Role == anatomy.NoRole {
		dim("Click a joint of the source, and then the joint of the target that is to follow it. Or choose a role, and click its joint on either body.")
		return
	}
	if name := p.Source.Name(m.Role); u.choose("In source", &name, p.Source.JointNames, "None") {
		m.Armed, m.Picked = false, ""
		m.Assign(p.Source, m.Role, name)
	}
	if name := p.Target.Name(m.Role); u.choose("In target", &name, p.Target.JointNames, "None") {
		m.Armed, m.Picked = false, ""
		m.Assign(p.Target, m.Role, name)
	}
	if m.Role == humanoid.Root || p.Target.Rig[m.Role] < 0 {
		return
	}
	if !state.dragging && u.s.Editing == "" {
		state.offset = m.Offset()
	}
	vectorField("Offset", &state.offset, 0.25, 1, "Degrees about the body's left, up and front. The contacts are kept afterwards.")
	if state.dragging = imgui.IsItemActive(); imgui.IsItemDeactivated() && state.offset != m.Offset() {
		m.SetOffset(state.offset)
	}
}

// drawRoles marks the joints of both bodies, and joins the two that have the selected role.
func (u *UI) drawRoles(list imgui.DrawList) {
	s, m, p := u.s, u.s.Mapper, u.s.Mapper.Pairing()
	if p == nil || !m.Active {
		return
	}
	pointed, pointedJoint := m.At(u.panels.pointed)
	var ends []imgui.Vec2
	for i, side := range []*pairing.Side{p.Source, p.Target} {
		position := []func(int) mgl32.Vec3{s.Stage.Source.JointPosition, s.Takes.JointPosition}[i]
		for joint, isBone := range side.Bones {
			place, seen := s.View.Project(position(joint))
			role, at := side.Role(joint), point(u.layout.Viewport.Min).Plus(xy(place.Elem()))
			if !seen || !isBone && role == anatomy.NoRole {
				continue
			}
			c, radius := dimColor, float32(2)
			if role != anatomy.NoRole && p.Source.Rig[role] >= 0 && p.Target.Rig[role] >= 0 {
				if c = roleColor(role); !role.InFinger() {
					radius = 3.5
				}
			}
			list.AddCircleFilled(at, radius+1.25, packed(faded(wellColor, 0.8)))
			list.AddCircleFilled(at, radius, packed(c))
			if side == pointed && joint == pointedJoint {
				list.AddCircleV(at, 7, packed(textColor), 0, 1.5)
			}
			if role == m.Role && role != anatomy.NoRole || side == p.Source && side.JointNames[joint] == m.Picked {
				list.AddCircleV(at, 8, packed(warningColor), 0, 2.5)
				ends = append(ends, at)
			}
		}
	}
	if len(ends) == 2 {
		list.AddLineV(ends[0], ends[1], packed(faded(warningColor, 0.7)), 1.5)
	}
}

// nameJointAt says what a click would take, while the map is being edited.
func (u *UI) nameJointAt(at mgl32.Vec2) {
	side, joint := u.s.Mapper.At(at)
	if u.panels.pointed = at; side == nil || u.panels.handle >= 0 {
		return
	}
	text := side.JointNames[joint]
	if role := side.Role(joint); role != anatomy.NoRole {
		text += fmt.Sprintf("  (%v)", role)
	}
	showTip(text)
}

func (u *UI) mapHint() string {
	switch m := u.s.Mapper; {
	case !m.Active:
	case m.Armed:
		return fmt.Sprintf("Click the %v of either body. Delete unmaps it, Escape cancels.", m.Role)
	case m.Picked != "" && m.Role != anatomy.NoRole:
		return fmt.Sprintf("Click the target's joint that is to follow %s. Delete unmaps it, Escape cancels.", m.Picked)
	case m.Picked != "":
		return fmt.Sprintf("Click the target's joint that is to follow %s. Escape cancels.", m.Picked)
	}
	return ""
}
