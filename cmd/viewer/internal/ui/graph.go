package ui

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/animator"
)

func (u *UI) graphPanel() {
	s := u.s
	definition, layers, events := s.Animator.GraphStatus()
	if definition == nil {
		dim("An animator graph, from a JSON file, runs here with live parameters.")
		if imgui.Button("Open a graph…") {
			u.pick(request{title: "Open an animator graph", done: func(path string) { s.Report(s.Animator.RunGraph(path)) }})
		}
		return
	}
	u.heading(filepath.Base(s.Graph))
	for i, p := range definition.Parameters {
		imgui.PushIDInt(i)
		u.parameter(i, p, definition)
		imgui.PopID()
	}
	for i, layer := range definition.Layers {
		u.heading("Layer " + cmp.Or(layer.Name, "body"))
		imgui.PushIDInt(i)
		stateRows(layer.States, layers[i], "")
		for _, shot := range layer.Shots {
			playing, detail := shot.Name == layers[i].Shot, "click to play"
			if playing {
				detail = fmt.Sprintf("%s  %.2f s", layers[i].Section, layers[i].ShotTime)
			}
			imgui.PushID(shot.Name)
			if row(shot.Name, detail, playing) {
				s.Animator.PlayShot(i, shot.Name)
			}
			imgui.PopID()
		}
		imgui.PopID()
	}
	u.matchingPanel()
	if len(events) > 0 {
		u.heading("Last events")
		dim(strings.Join(events, "  "))
	}
	imgui.Separator()
	if imgui.Button("Stop the graph") {
		s.Animator.StopGraph()
	}
}

// stateRows lists some states, with those of each sub-state machine indented beneath it.
func stateRows(states []animator.State, status animator.Status, indent string) {
	for _, state := range states {
		detail := ""
		switch {
		case state.Name != status.State:
		case status.Fading > 0:
			detail = fmt.Sprintf("fading in, %.2f s left", status.Fading)
		default:
			detail = fmt.Sprintf("%.2f s", status.Time)
		}
		imgui.PushID(state.Name)
		row(indent+state.Name, detail, state.Name == status.State)
		imgui.PopID()
		stateRows(state.States, status, indent+"    ")
	}
}

func (u *UI) parameter(index int, p animator.Parameter, d *animator.Definition) {
	value := u.s.Parameters[p.Name]
	switch label(p.Name); p.Type {
	case animator.Trigger:
		if imgui.Button("Fire") {
			u.s.Animator.Fire(index)
		}
		return
	case animator.Bool:
		on := value != 0
		imgui.Checkbox("", &on)
		if value = 0; on {
			value = 1
		}
	case animator.Int:
		whole := int32(value)
		imgui.InputInt("", &whole)
		value = float32(whole)
	default:
		low, high := blendRange(p.Name, d)
		imgui.DragFloatV("", &value, (high-low)/200, -math.MaxFloat32, math.MaxFloat32, "%.2f", 0)
		tip("Drag, or double-click to type.")
	}
	u.s.Parameters[p.Name] = value
}

// blendRange returns the span of the points that a parameter chooses among, and at least 0 to 2.
func blendRange(name string, d *animator.Definition) (low, high float32) {
	high = 2
	for _, layer := range d.Layers {
		for _, state := range layer.States {
			axis := slices.Index(state.Blend, name)
			for _, p := range state.Points {
				if axis >= 0 && axis < len(p.At) {
					low, high = min(low, float32(p.At[axis])), max(high, float32(p.At[axis]))
				}
			}
		}
	}
	return low, high
}
