package ui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/internal/modelfile"
)

func (u *UI) crowdPanel() {
	s := u.s
	if d := s.Zones.Draft(); d != nil {
		u.draftPanel(d)
		return
	}
	u.heading("Crowd")
	// The crowd is made when the slider is let go, since a large one takes a while.
	count := cmp.Or(u.panels.crowd, int32(max(s.Crowd, 1)))
	label("Characters")
	if imgui.SliderIntV("##count", &count, 1, scene.MaxCrowd, "%d", imgui.SliderFlagsLogarithmic) {
		u.panels.crowd = min(max(count, 1), scene.MaxCrowd)
	}
	if u.panels.crowd != 0 && !imgui.IsItemActive() {
		s.Crowds.Gather(int(u.panels.crowd))
		u.panels.crowd = 0
	}
	u.choose("Clip", &s.CrowdClip, s.Library.ClipNames, "Varied")

	u.heading("Zones")
	ids, zones := s.Zones.AppliedZones()
	for i, id := range ids {
		imgui.PushIDInt(id)
		if row(fmt.Sprintf("Zone %d, %s", id, u.modelName(zones[i].Model)), fmt.Sprint(s.Crowds.ZonePopulation(id)), false) {
			s.Report(s.Zones.EditZone(id))
		}
		imgui.PopID()
	}
	if len(ids) == 0 {
		dim("A zone is a polygon on the ground that fills with characters.")
	}
	if imgui.Button("Draw a zone") {
		s.Report(s.Zones.DrawZone())
	}
}

func (u *UI) modelName(path string) string { return filepath.Base(cmp.Or(path, u.s.Library.Path)) }

func (u *UI) draftPanel(d *scene.Draft) {
	s := u.s
	u.heading(fmt.Sprint("Zone ", d.ID))
	if spots, err := s.Crowds.DraftSpots(); err != nil {
		colored(errorColor, err.Error())
	} else {
		dim(counted(len(d.Nodes), "corner") + ", " + counted(len(spots), "character"))
	}
	if primaryButton("Apply") {
		s.Report(s.Zones.ApplyZone())
	}
	if imgui.SameLine(); imgui.Button("Cancel") {
		s.Report(s.Zones.CancelZone())
	}
	if imgui.SameLine(); imgui.Button("Delete") {
		s.Report(s.Zones.DeleteZone())
	}
	if imgui.SameLine(); imgui.Button("Shuffle") {
		d.Seed++
	}
	slider("Density", &d.Density, scene.MinDensity, 1, "%.2f")

	useModel := func(path string) { d.Model, d.Clips = path, nil }
	label("Model")
	if imgui.Button("Change…") {
		imgui.OpenPopup("model")
	}
	imgui.SameLine()
	imgui.Text(shortened(u.modelName(d.Model), imgui.ContentRegionAvail().X))
	if imgui.BeginPopup("model") {
		if imgui.MenuItem("The open character") {
			useModel("")
		}
		if imgui.MenuItem("The built-in character") {
			useModel(modelfile.Demo)
		}
		if imgui.MenuItem("A file…") {
			u.pick(request{title: "Choose the zone's model", done: useModel})
		}
		u.dialogs.endPopup(imgui.EndPopup)
	}

	u.heading("Clips")
	l := s.ZoneLibrary(&d.Zone)
	if l == nil {
		dim("The model has not loaded.")
		return
	}
	if len(d.Clips) == 0 {
		dim("With none ticked, all are played.")
	}
	rows(len(l.ClipNames), func(i int) {
		if on := slices.Contains(d.Clips, l.ClipNames[i]); checkbox(l.ClipNames[i], &on) {
			scene.Switch(&d.Clips, l.ClipNames[i], on)
		}
	})
}
