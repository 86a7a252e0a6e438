package ui

import (
	"cmp"
	"math"
	"slices"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/skeleton"
)

func (u *UI) posePanel() {
	s := u.s
	if joint := s.Selected(); joint >= 0 {
		u.heading(s.Joint)
		pose, placement := s.Takes.ShownPose()
		u.gizmoButtons()
		u.jointValues(pose.Locals[joint], skeleton.Decompose(placement.Mul4(pose.Matrices[joint])))
		u.applyButtons()
		u.proportions()
	} else {
		u.heading("Joint")
		dim("Click a joint in the viewport or the tree to see its values and curves, and to turn or move it.")
		u.applyButtons()
	}
	u.targets()
	u.springs()
	u.expressions()
	u.morphs()
}

// rounded never returns -0.
func rounded(value float32, decimals int) float64 {
	unit := math.Pow10(decimals)
	return cmp.Or(math.Round(float64(value)*unit)/unit, 0)
}

func (u *UI) proportions() {
	s, plain := u.s, scene.Proportion{Length: 1, Scale: 1}
	p := cmp.Or(s.Proportions[s.Joint], plain)
	slider("Length", &p.Length, 0.25, 2.5, "× %.2f")
	slider("Size", &p.Scale, 0.25, 2.5, "× %.2f")
	if s.Proportions[s.Joint] = p; p == plain {
		delete(s.Proportions, s.Joint)
	}
	if len(s.Proportions) > 0 && imgui.Button("Reset all proportions") {
		clear(s.Proportions)
	}
}

func (u *UI) targets() {
	s := u.s
	u.heading("Targets")
	if imgui.Button("Reach with joint") {
		s.Report(s.Takes.AddTarget(false))
	}
	tip("Two-bone IK: the selected hand or foot follows a point that you drag.")
	if imgui.SameLine(); imgui.Button("Look with joint") {
		s.Report(s.Takes.AddTarget(true))
	}
	tip("The selected joint and its parent turn to a point that you drag.")
	for i := 0; i < len(s.Targets); i++ {
		imgui.PushIDInt(i)
		namedSlider(s.Targets[i].Joint, &s.Targets[i].Weight, 0, 1, 1, 32)
		if imgui.SameLine(); imgui.Button("×") {
			s.Targets = slices.Delete(s.Targets, i, i+1)
		}
		imgui.PopID()
	}
}
