package ui

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/skeleton"
)

func (u *UI) posePanel() {
	s := u.s
	if joint := s.Selected(); joint >= 0 {
		u.heading(s.Joint)
		pose, placement := s.Takes.ShownPose()
		u.transform("Local", pose.Locals[joint])
		u.transform("World", skeleton.Decompose(placement.Mul4(pose.Matrices[joint])))
		u.proportions()
	} else {
		u.heading("Joint")
		dim("Click a joint in the viewport or the tree to see its values and curves.")
	}
	u.targets()
	u.springs()
	u.expressions()
	u.morphs()
}

func (u *UI) transform(space string, t skeleton.Transform) {
	imgui.PushFont(u.fonts.small)
	defer imgui.PopFont()
	right, step := imgui.WindowContentRegionMax().X, (imgui.ContentRegionAvail().X-70)/3
	line := func(name string, cell func(axis int) string) {
		dim(name)
		for axis := range 3 {
			imgui.SameLineV(right-float32(2-axis)*step-textWidth(cell(axis)), 0)
			imgui.Text(cell(axis))
		}
	}
	numbers := func(name string, v mgl32.Vec3, decimals int) {
		line(name, func(axis int) string { return fmt.Sprintf("%.*f", decimals, rounded(v[axis], decimals)) })
	}
	line(space, func(axis int) string { return "XYZ"[axis : axis+1] })
	numbers("  Position", t.Translation, 4)
	numbers("  Rotation", eulerDegrees(t.Rotation), 2)
	tip(fmt.Sprintf("Degrees about X, then Y, then Z.\nAs a quaternion: %.5f", t.Rotation.V.Vec4(t.Rotation.W)))
	numbers("  Scale", t.Scale, 4)
}

// rounded never returns -0.
func rounded(value float32, decimals int) float64 {
	unit := math.Pow10(decimals)
	return cmp.Or(math.Round(float64(value)*unit)/unit, 0)
}

// eulerDegrees returns the turns about X, then Y, then Z that make a rotation.
func eulerDegrees(q mgl32.Quat) mgl32.Vec3 {
	m := q.Normalize().Mat4()
	angle := func(y, x float32) float32 { return mgl32.RadToDeg(float32(math.Atan2(float64(y), float64(x)))) }
	level := mgl32.Vec2{m.At(0, 0), m.At(1, 0)}.Len()
	if level < 1e-4 { // X and Z turn about the same line.
		return mgl32.Vec3{angle(-m.At(1, 2), m.At(1, 1)), angle(-m.At(2, 0), level), 0}
	}
	return mgl32.Vec3{angle(m.At(2, 1), m.At(2, 2)), angle(-m.At(2, 0), level), angle(m.At(1, 0), m.At(0, 0))}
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
