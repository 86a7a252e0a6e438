package ui

import (
	"fmt"
	"slices"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
)

func (u *UI) meshesPanel() {
	s, names := u.s, u.s.Library.MeshNames
	if len(names) == 0 {
		dim("No meshes: this is a bare skeleton.")
		return
	}
	if imgui.Button("All") {
		s.Hidden = nil
	}
	if imgui.SameLine(); imgui.Button("None") {
		s.Hidden = slices.Clone(names)
	}
	imgui.SameLine()
	imgui.AlignTextToFramePadding()
	dim(fmt.Sprintf("%d vertices", s.VertexCount()))
	rows(len(names), func(i int) {
		if shown := !slices.Contains(s.Hidden, names[i]); checkbox(names[i], &shown) {
			scene.Switch(&s.Hidden, names[i], !shown)
		}
	})
}
