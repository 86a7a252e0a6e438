package ui

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/gizmo"
	"github.com/sinew/sinew/cmd/viewer/internal/overlay"
)

// drawGizmo draws the selected joint's handles or, while one is held, only that.
func (u *UI) drawGizmo(list imgui.DrawList) {
	p, corner := u.s.Poser, point(u.layout.Viewport.Min)
	place := func(at mgl32.Vec2) imgui.Vec2 { return corner.Plus(xy(at.Elem())) }
	for _, h := range p.Gizmo().Handles() {
		if p.Held != nil && h.Axis != p.Held.Axis || u.s.Zones.Draft() != nil {
			continue
		}
		c, width := overlay.AxisColors[h.Axis], float32(2.5)
		if h.Axis == gizmo.Free {
			width = 1.5
		}
		if p.Held != nil || h.Axis == u.panels.handle {
			c, width = warningColor, 3.5
		}
		stroke := func(lines [][2]mgl32.Vec2, ink imgui.PackedColor, width float32) {
			for _, line := range lines {
				list.AddLineV(place(line[0]), place(line[1]), ink, width)
			}
		}
		from, to := h.Lines[0][0], h.Lines[0][1]
		if p.Tool == gizmo.Move && h.Axis == gizmo.Free {
			list.AddCircleFilled(place(to), gizmo.DiscRadius, packed(faded(c, 0.3)))
			list.AddCircleV(place(to), gizmo.DiscRadius, packed(c), 0, 1.5)
			continue
		}
		stroke(h.Behind, packed(faded(c, 0.3)), 1)
		stroke(h.Lines, packed(faded(wellColor, 0.45)), width+2)
		stroke(h.Lines, packed(c), width)
		if p.Tool == gizmo.Move {
			along := to.Sub(from).Normalize().Mul(6)
			base, aside := to.Sub(along), mgl32.Vec2{-along.Y(), along.X()}
			list.AddTriangleFilled(place(base.Sub(aside)), place(to.Add(along.Mul(1.3))), place(base.Add(aside)), packed(c))
		}
	}
}

// poseHint says how far a drag has gone, or what may be done next.
func (u *UI) poseHint() string {
	s, p := u.s, u.s.Poser
	switch offset := counted(len(s.Offsets), "offset"); {
	case p.Held != nil && p.Tool == gizmo.Rotate:
		return fmt.Sprintf("%.1f°. Ctrl snaps to %d°, Escape cancels.", rounded(p.Held.Amount, 1), gizmo.Snap)
	case p.Held != nil:
		return fmt.Sprintf("%.4g units. Escape cancels.", p.Held.Amount)
	case u.canApplyOffsets():
		return offset + ", not yet in the clip. Enter applies."
	case len(s.Offsets) > 0:
		return offset + " in this pose, which the File menu exports."
	case p.Tool != gizmo.None && s.Selected() < 0:
		return "Click a joint to turn or move it."
	}
	return ""
}
