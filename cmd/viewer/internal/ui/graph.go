package ui

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/cmd/viewer/internal/diagram"
	"github.com/sinew/sinew/internal/inspect"
)

// A stateName is a state, a machine or a shot, in the layer of an index.
type stateName struct {
	layer int
	name  string
}

// graphState is what the panels remember of the running graph.
type graphState struct {
	path       string
	definition *animator.Definition
	layer      int       // The one that the reasons are for.
	alone      bool      // The diagram shows no other.
	selected   stateName // With no name, none is.
	plotted    stateName // Whose blend space is shown.
	diagramView
}

// followGraph starts afresh for a new graph, and keeps what still applies when one is reloaded.
func (u *UI) followGraph() {
	g, d := &u.panels.graph, u.s.Animator.Definition()
	if d == g.definition {
		return
	}
	if d == nil || g.definition == nil || g.path != u.s.Graph || len(d.Layers) != len(g.definition.Layers) {
		*g = graphState{}
	}
	if g.definition == nil {
		u.panels.show = "Graph"
	}
	g.path, g.definition, g.diagram, g.selected, g.plotted = u.s.Graph, d, nil, stateName{}, stateName{}
}

// stateCount returns how many states and shots the running graph has, or 0.
func (u *UI) stateCount() (count int) {
	if d := u.s.Animator.Definition(); d != nil {
		for i := range d.Layers {
			count += len(diagram.States(&d.Layers[i]))
		}
	}
	return count
}

func (u *UI) graphPanel() {
	s := u.s
	if u.followGraph(); !s.Animator.Running() {
		if s.Graph != "" && s.Animator.Fault != nil {
			dim("The graph starts again when this is mended: " + s.Animator.Fault.Error())
		} else {
			dim("An animator graph, from a JSON file, runs here with live parameters and a diagram of its states.")
		}
		if imgui.Button("Open a graph…") {
			u.pick(request{title: "Open an animator graph", done: func(path string) { s.Report(s.Animator.RunGraph(path)) }})
		}
		return
	}
	if u.heading(shortened(filepath.Base(s.Graph), imgui.ContentRegionAvail().X-70)); headingButton("Stop") {
		s.Animator.StopGraph()
		return
	}
	layers := s.Animator.Describe()
	u.parameters()
	u.matchingPanel()
	u.blendSpaces(layers)
	u.lastTransition()
	u.waysOut(layers)
}

// parameters shows the numbers, then the switches, and then the triggers.
func (u *UI) parameters() {
	s, d := u.s, u.panels.graph.definition
	imgui.PushStyleVarVec2(imgui.StyleVarItemSpacing, xy(7, 4))
	defer imgui.PopStyleVar()
	for _, p := range d.Parameters {
		if p.Type != animator.Bool && p.Type != animator.Trigger {
			u.numberParameter(p)
		}
	}
	for _, kind := range []animator.ParameterType{animator.Bool, animator.Trigger} {
		first := true
		for i, p := range d.Parameters {
			if p.Type != kind {
				continue
			}
			if !first {
				flow(buttonWidth(p.Name) + 10)
			}
			first = false
			if kind == animator.Trigger {
				if chip(p.Name, s.Animator.Value(i) > 0) {
					s.Animator.Fire(i)
				}
				tip("Fire this trigger. It is lit until it is used or expires.")
			} else if on := s.Parameters[p.Name] != 0; checkbox(p.Name, &on) {
				s.Parameters[p.Name] = map[bool]float32{true: 1}[on]
			}
		}
	}
}

func (u *UI) numberParameter(p animator.Parameter) {
	value, format, speed := u.s.Parameters[p.Name], "%.2f", blendSpan(p.Name, u.panels.graph.definition)/200
	if p.Type == animator.Int {
		format, speed = "%.0f", 0.05
	}
	const largest = 1e6
	if namedField(p.Name, 0, func(imgui.DrawList, imgui.Vec2, imgui.Vec2) (string, bool) {
		changed := imgui.DragFloatV("", &value, speed, -largest, largest, "##"+format, imgui.SliderFlagsAlwaysClamp)
		tip("Drag, or double-click to type.")
		return fmt.Sprintf(format, rounded(value, 2)), changed
	}) {
		u.setParameter(p.Name, float64(value))
	}
}

func (u *UI) setParameter(name string, value float64) {
	if slices.ContainsFunc(u.panels.graph.definition.Parameters, func(p animator.Parameter) bool { return p.Name == name && p.Type == animator.Int }) {
		value = math.Round(value)
	}
	u.s.Parameters[name] = float32(value)
}

// blendSpan returns how far apart the points that a parameter chooses among lie, and at least 2.
func blendSpan(name string, d *animator.Definition) float32 {
	low, high := 0.0, 2.0
	for i := range d.Layers {
		for _, state := range diagram.States(&d.Layers[i]) {
			axis := slices.Index(state.Blend, name)
			for _, p := range state.Points {
				if axis >= 0 && axis < len(p.At) {
					low, high = min(low, p.At[axis]), max(high, p.At[axis])
				}
			}
		}
	}
	return float32(high - low)
}

// lastTransition says why the last one before the playhead was taken, and why those before it in the order were not.
func (u *UI) lastTransition() {
	g, r := &u.panels.graph, u.s.Animator.Recording()
	for i, f := range r.LastFirings(g.layer) {
		imgui.PushIDInt(i)
		u.heading(f.From + " to " + f.To)
		imgui.PushFont(u.fonts.small)
		dim(fmt.Sprintf("Taken %.2f s ago: %s", max(r.Current().Time-f.Time, 0), diagram.Fade(diagram.Defined(&g.definition.Layers[f.Layer], f.Ref))))
		imgui.PopFont()
		showChecks(f.Checks, 0)
		if len(f.Passed) > 0 && imgui.TreeNode(fmt.Sprint(len(f.Passed), " tried before it###passed")) {
			u.showTransitions(f.Passed)
			imgui.TreePop()
		}
		imgui.PopID()
	}
}

// waysOut lists the transitions from the state that a layer is in, as they stand.
func (u *UI) waysOut(layers []inspect.Layer) {
	l := layers[u.panels.graph.layer]
	u.heading("Ways out of " + l.State)
	if len(l.Transitions) == 0 {
		dim("No transition leads from it.")
	}
	u.showTransitions(l.Transitions)
}

func (u *UI) showTransitions(transitions []inspect.Transition) {
	imgui.PushStyleVarVec2(imgui.StyleVarItemSpacing, xy(7, 3))
	defer imgui.PopStyleVar()
	for _, t := range transitions {
		imgui.Text(shortened("to "+t.To, imgui.ContentRegionAvail().X))
		imgui.PushFont(u.fonts.small)
		showChecks(t.Checks, 8)
		imgui.PopFont()
	}
}

// showChecks lists what a transition needs, with a tick or a cross and the value.
func showChecks(checks []inspect.Check, indent float32) {
	list := imgui.WindowDrawList()
	for i, c := range checks {
		if slices.Contains(checks[:i], c) { // A machine's entry may ask what its transition does.
			continue
		}
		at, width, line := imgui.CursorScreenPos(), imgui.ContentRegionAvail().X-2, imgui.TextLineHeight()
		imgui.Dummy(xy(width, line))
		middle, ink := at.Plus(xy(indent+6, line/2)), errorColor
		strokes := [][2]imgui.Vec2{{xy(-3, -3), xy(3, 3)}, {xy(-3, 3), xy(3, -3)}}
		if c.Holds {
			ink, strokes = goodColor, [][2]imgui.Vec2{{xy(-4, 0), xy(-1, 3)}, {xy(-1, 3), xy(4, -4)}}
		}
		for _, stroke := range strokes {
			list.AddLineV(middle.Plus(stroke[0]), middle.Plus(stroke[1]), packed(ink), 1.6)
		}
		list.AddText(at.Plus(xy(indent+18, 0)), packed(textColor), shortened(c.Need, width-indent-textWidth(c.Value)-26))
		list.AddText(at.Plus(xy(width-textWidth(c.Value), 0)), packed(dimColor), c.Value)
	}
}

// showing returns the shot that a layer plays, or else its state.
func showing(l inspect.Layer) string { return cmp.Or(l.Shot, l.State) }
