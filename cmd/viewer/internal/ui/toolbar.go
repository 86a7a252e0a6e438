package ui

import (
	"slices"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/session"
)

var overlayNames = map[string]string{
	session.Skeleton: "Skeleton", session.Axes: "Joint axes", session.Weights: "Weights", session.Wireframe: "Wireframe",
	session.Normals: "Normals", session.Bounds: "Bounds", session.Trails: "Motion trails", session.Onion: "Onion skins",
	session.RootPath: "Root's path", session.Motion: "Motion vectors", session.Springs: "Springs", session.Findings: "Findings",
}

func (u *UI) toolbar() {
	s := u.s
	beginPanel("toolbar", u.layout.Toolbar, 0)
	defer imgui.End()
	const near, apart = 2, 14
	button := func(name string, on bool, gap float32) bool {
		defer imgui.SameLineV(0, gap)
		return toggle(name, on)
	}

	if button("Overlays", false, apart) {
		imgui.OpenPopup("overlays")
	}
	imgui.SetNextWindowPos(xy(imgui.ItemRectMin().X, imgui.ItemRectMax().Y+4))
	if imgui.BeginPopup("overlays") {
		for _, overlay := range session.Overlays {
			if on := slices.Contains(s.Overlays, overlay); checkbox(overlayNames[overlay], &on) {
				session.Switch(&s.Overlays, overlay, on)
			}
		}
		u.dialogs.endPopup(imgui.EndPopup)
	}
	for _, pose := range []struct {
		name, pose string
		gap        float32
	}{{"Animated", session.Animated, near}, {"Rest", session.Rest, near}, {"Bind", session.Bind, apart}} {
		if button(pose.name, s.Pose == pose.pose, pose.gap) && s.Pose != pose.pose {
			s.StopGraph()
			s.Pose = pose.pose
		}
	}
	if s.Library.Root >= 0 && button("In place", s.InPlace, near) {
		s.InPlace = !s.InPlace
	}
	if button("Follow", s.Follow, apart) {
		s.ToggleFollow()
	}
	if button("Frame", false, near) {
		s.Frame()
	}
	for _, view := range [][2]string{{"Front", session.Front}, {"Side", session.Side}, {"Top", session.Top}} {
		angles := s.ViewAngles(view[1])
		if on := s.Camera.Orthographic && s.Camera.Yaw == angles.Yaw && s.Camera.Pitch == angles.Pitch; !button(view[0], on, near) {
			continue
		} else if on {
			view[1] = session.ThreeQuarter
		}
		s.SetView(view[1])
	}
}
