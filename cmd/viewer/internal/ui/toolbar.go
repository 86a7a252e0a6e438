package ui

import (
	"slices"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/viewport"
)

var overlayNames = map[string]string{
	scene.Skeleton: "Skeleton", scene.Axes: "Joint axes", scene.Weights: "Weights", scene.Wireframe: "Wireframe",
	scene.Normals: "Normals", scene.Bounds: "Bounds", scene.Trails: "Motion trails", scene.Onion: "Onion skins",
	scene.RootPath: "Root's path", scene.Motion: "Motion vectors", scene.Springs: "Springs", scene.Findings: "Findings",
}

func (u *UI) toolbar() {
	s := u.s
	beginPanel("toolbar", u.layout.Toolbar, 0)
	defer imgui.End()
	const near, roomy = 2, 680
	apart, inset := float32(14), imgui.CurrentStyle().FramePadding()
	if u.layout.Toolbar.Dx() < roomy {
		apart, inset.X = 7, 4
	}
	imgui.PushStyleVarVec2(imgui.StyleVarFramePadding, inset)
	defer imgui.PopStyleVar()
	button := func(name string, on bool, gap float32) bool {
		defer imgui.SameLineV(0, gap)
		return toggle(name, on)
	}

	if button("Overlays", false, apart) {
		imgui.OpenPopup("overlays")
	}
	imgui.SetNextWindowPos(xy(imgui.ItemRectMin().X, imgui.ItemRectMax().Y+4))
	if imgui.BeginPopup("overlays") {
		for _, overlay := range scene.Overlays {
			if on := slices.Contains(s.Overlays, overlay); checkbox(overlayNames[overlay], &on) {
				scene.Switch(&s.Overlays, overlay, on)
			}
		}
		if on := !s.NoSunkenTint; checkbox("Tint under the ground", &on) {
			s.NoSunkenTint = !on
		}
		u.dialogs.endPopup(imgui.EndPopup)
	}
	for _, pose := range []struct {
		name, pose string
		gap        float32
	}{{"Animated", scene.Animated, near}, {"Rest", scene.Rest, near}, {"Bind", scene.Bind, apart}} {
		if button(pose.name, s.Pose == pose.pose, pose.gap) && s.Pose != pose.pose {
			s.Animator.StopGraph()
			s.Pose = pose.pose
		}
	}
	if s.Library.Root >= 0 && button("In place", s.InPlace, near) {
		s.InPlace = !s.InPlace
	}
	if button("Follow", s.Follow, apart) {
		s.Stage.ToggleFollow()
	}
	if button("Frame", false, near) {
		s.View.Frame()
	}
	for _, view := range [][2]string{{"Front", viewport.Front}, {"Back", viewport.Back}, {"Side", viewport.Side}, {"Top", viewport.Top}} {
		angles := s.View.ViewAngles(view[1])
		if on := s.Camera.Orthographic && s.Camera.Yaw == angles.Yaw && s.Camera.Pitch == angles.Pitch; !button(view[0], on, near) {
			continue
		} else if on {
			view[1] = viewport.ThreeQuarter
		}
		s.View.SetView(view[1])
	}
}
