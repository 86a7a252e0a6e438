package ui

import (
	"fmt"
	"slices"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
)

func (u *UI) blendPanel() {
	s, clips := u.s, u.s.Library.ClipNames
	switch {
	case len(clips) == 0:
		dim("There are no clips to blend.")
		return
	case s.Animator.Running():
		dim("The graph decides what plays. Stop it, or choose a clip, to blend by hand.")
		return
	}
	u.heading("Second take")
	if u.choose("Beside it", &s.Compare, clips, "Nothing") {
		s.View.Frame()
	}

	u.heading("Cross-fade")
	if to := s.Fade.To; u.choose("To", &to, clips, "No fade") {
		s.Timeline.FadeTo(to)
	}
	if keys := s.Timeline.Keys(); keys != nil && s.Fade.To != "" {
		slider("Start", &s.Fade.Start, 0, max(2*float32(keys.Duration), 1), "%.2f s")
		slider("Duration", &s.Fade.Duration, 0, 2, "%.2f s")
	}

	for i := 0; i < len(s.Layers); i++ {
		layer := &s.Layers[i]
		imgui.PushIDInt(i)
		u.heading(fmt.Sprint("Layer ", i+1))
		u.choose("Clip", &layer.Clip, clips, "")
		u.choose("Mask", &layer.Mask, s.Library.JointNames, "Whole body")
		slider("Weight", &layer.Weight, 0, 1, "%.2f")
		imgui.Checkbox("Additive", &layer.Additive)
		tip("Adds the clip's difference from its first frame.")
		if imgui.SameLine(); imgui.Button("Remove") {
			s.Layers = slices.Delete(s.Layers, i, i+1)
		}
		imgui.PopID()
	}
	imgui.Separator()
	if len(s.Layers) < scene.MaxLayers && imgui.Button("Add a layer") {
		s.Timeline.AddLayer()
	}
}
