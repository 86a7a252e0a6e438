package ui

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew/cmd/viewer/internal/diagram"
	"github.com/sinew/sinew/cmd/viewer/internal/recording"
	"github.com/sinew/sinew/internal/inspect"
)

// A diagramView is a graph's diagram, and how it lies in its pane.
type diagramView struct {
	diagram *diagram.Diagram
	room    mgl32.Vec2 // That it was laid out for.
	scale   float32    // 0 fits it.
	centre  mgl32.Vec2 // Its point that is in the middle of the pane.
}

// A sketch draws one frame of a diagram.
type sketch struct {
	*UI
	list    imgui.DrawList
	origin  imgui.Vec2
	zoom    float32
	layers  []inspect.Layer
	firings []recording.Firing // The last of each layer.
	now     float64
	node    *diagram.Node // What the pointer is on, if anything: this,
	tag     *diagram.Tag  // this within it,
	link    *diagram.Link // or this.
}

func (u *UI) layOutDiagram(room mgl32.Vec2) {
	g := &u.panels.graph
	if g.diagram != nil && (g.room == room || imgui.IsAnyMouseDown()) {
		return
	}
	options := diagram.Options{Room: room, Width: func(text string, small bool) float32 {
		if small {
			imgui.PushFont(u.fonts.small)
			defer imgui.PopFont()
		}
		return textWidth(text)
	}}
	for layer := range g.definition.Layers {
		if !g.alone || layer == g.layer {
			options.Layers = append(options.Layers, layer)
		}
	}
	g.diagram, g.room = diagram.New(g.definition, options), room
}

func (u *UI) diagramPane(from, to imgui.Vec2) {
	g, size, middle := &u.panels.graph, to.Minus(from), from.Plus(to).Times(0.5)
	u.layOutDiagram(mgl32.Vec2{max(size.X-12, 1), size.Y - 12})
	imgui.SetCursorScreenPos(from)
	clicked := imgui.InvisibleButtonV("diagram", size, anyButton) && imgui.IsMouseReleased(0) && imgui.MouseDragDelta(0, 4) == imgui.Vec2{}
	zoom := g.moveView(imgui.MousePos().Minus(middle))

	recorded := u.s.Animator.Recording()
	k := &sketch{UI: u, list: imgui.WindowDrawList(), origin: middle.Minus(xy(g.centre.Mul(zoom).Elem())), zoom: zoom, layers: u.s.Animator.Describe(), now: recorded.Current().Time}
	for layer := range k.layers {
		k.firings = append(k.firings, recorded.LastFirings(layer)...)
	}
	if imgui.IsItemHovered() {
		k.findPointed()
		k.showTip()
		k.click(clicked)
	}
	k.list.AddRectFilledV(from, to, packed(wellColor), 5, 0)
	k.list.PushClipRect(from, to)
	defer k.list.PopClipRect()
	for _, n := range g.diagram.Nodes {
		k.drawNode(n)
	}
	for _, l := range g.diagram.Links {
		k.drawLink(l)
	}
}

// moveView zooms about a place from the pane's middle, and pans, as the pointer asks of the pane's item. It returns the scale.
func (v *diagramView) moveView(pointer imgui.Vec2) float32 {
	io, fitted := imgui.CurrentIO(), diagram.Fit(v.diagram.Size, v.room)
	if v.scale == 0 {
		v.centre = v.diagram.Size.Mul(0.5)
	}
	scale := cmp.Or(v.scale, fitted)
	if _, notches := io.MouseWheel(); notches != 0 && imgui.IsItemHovered() {
		v.scale = mgl32.Clamp(scale*float32(math.Pow(1.15, float64(notches))), fitted, max(fitted, 1.25))
		v.centre = v.centre.Add(mgl32.Vec2{pointer.X, pointer.Y}.Mul(1/scale - 1/v.scale))
		if scale = v.scale; scale == fitted {
			v.scale, v.centre = 0, v.diagram.Size.Mul(0.5)
		}
	}
	if moved := io.MouseDelta(); imgui.IsItemActive() && !imgui.IsItemActivated() && (!imgui.IsMouseDown(0) || imgui.IsMouseDragging(0, 4)) {
		v.scale = scale
		for axis, by := range []float32{moved.X, moved.Y} {
			v.centre[axis] = mgl32.Clamp(v.centre[axis]-by/scale, 0, v.diagram.Size[axis])
		}
	}
	return scale
}

func (k *sketch) place(p mgl32.Vec2) imgui.Vec2 { return k.origin.Plus(xy(p.Mul(k.zoom).Elem())) }

func (k *sketch) findPointed() {
	d, mouse := k.panels.graph.diagram, imgui.MousePos().Minus(k.origin).Times(1/k.zoom)
	at, reach := mgl32.Vec2{mouse.X, mouse.Y}, 5/k.zoom
	for _, n := range d.Nodes {
		if n.Box.Contains(at) {
			k.node = n
		}
	}
	if k.node == nil {
		return
	}
	for _, t := range k.node.Tags {
		if t.Box.Contains(at) {
			k.tag = t
		}
	}
	for _, l := range d.Links {
		if off := l.Distance(at); off < reach && k.node.Kind >= diagram.Machine {
			k.link, reach = l, off
		}
	}
}

func (k *sketch) showTip() {
	var ways []diagram.Way
	switch n := k.node; {
	case imgui.IsAnyMouseDown():
	case k.link != nil:
		ways = slices.Concat(k.link.Along, k.link.Back)
	case k.tag != nil:
		ways = k.tag.Ways
	case n != nil && n.Kind <= diagram.Shot && tipIsDue():
		state, advice := diagram.Find(&k.panels.graph.definition.Layers[n.Layer], n.Name), "Click to pick out its transitions. Double-click to go to it."
		if n.Kind == diagram.Shot {
			advice = "Click to play this shot."
		}
		ways = []diagram.Way{{Title: n.Name + ": " + cmp.Or(k.liveDetail(n), diagram.Plays(state)), Terms: advice}}
	}
	if len(ways) == 0 {
		return
	}
	imgui.BeginTooltip()
	imgui.PushTextWrapPosV(420)
	for _, w := range ways {
		if imgui.Text(w.Title); w.Terms != "" {
			imgui.PushFont(k.fonts.small)
			caption(w.Terms)
			imgui.PopFont()
		}
	}
	imgui.PopTextWrapPos()
	imgui.EndTooltip()
}

func (k *sketch) click(clicked bool) {
	g, n := &k.panels.graph, k.node
	switch {
	case imgui.IsMouseDoubleClicked(0) && n != nil && n.Kind == diagram.State:
		k.s.Animator.Enter(n.Layer, n.Name)
	case !clicked:
	case n == nil:
		g.selected = stateName{}
	case n.Kind == diagram.Shot:
		k.s.Animator.PlayShot(n.Layer, n.Name)
	default:
		if g.selected = (stateName{n.Layer, n.Name}); n.Kind == diagram.Layer {
			g.selected = stateName{}
		}
		k.focusLayer(n.Layer)
	}
}

// text draws a line that is cut to a width, in the diagram's points.
func (k *sketch) text(at mgl32.Vec2, text string, width float32, small bool, ink color.NRGBA) {
	font, zoom := imgui.DefaultFont, k.zoom
	if small {
		font = k.fonts.small
	}
	imgui.PushFont(font)
	for at := strings.LastIndex(text, ", "); at > 0 && textWidth(text) > width+1; at = strings.LastIndex(text, ", ") {
		text = text[:at] + " …" // A list loses its last items whole.
	}
	text = shortened(text, width+1)
	if !small && zoom < 0.9 { // It is sharper for being shrunk less.
		font, zoom = k.fonts.small, zoom*textPoints/smallPoints
	}
	imgui.CurrentIO().SetFontGlobalScale(zoom / k.scale)
	imgui.PushFont(font)
	k.list.AddText(k.place(at), packed(ink), text)
	imgui.CurrentIO().SetFontGlobalScale(1 / k.scale)
	imgui.PopFont()
	imgui.PopFont()
}

// share returns how much of its layer a node shows.
func (k *sketch) share(n *diagram.Node) (sum float32) {
	for _, s := range k.layers[n.Layer].States {
		if n.Holds(s.Name) {
			sum += s.Weight
		}
	}
	return sum
}

// liveDetail says what a state that is playing blends, or where a shot is. It is empty for any other.
func (k *sketch) liveDetail(n *diagram.Node) string {
	l := k.layers[n.Layer]
	if n.Kind == diagram.Layer || n.Name != showing(l) {
		return ""
	}
	if status := k.s.Animator.Status(n.Layer); n.Kind == diagram.Shot {
		return strings.TrimSpace(fmt.Sprintf("%s %.2f s", status.Section, status.ShotTime))
	}
	var words []string
	if len(l.States) == 1 && (len(l.Clips) > 1 || len(l.Clips) == 1 && l.Clips[0].Name != n.Detail) {
		for _, c := range slices.SortedStableFunc(slices.Values(l.Clips), func(a, b inspect.Share) int { return cmp.Compare(b.Weight, a.Weight) }) {
			words = append(words, c.Name+" "+percent(c.Weight))
		}
	}
	return strings.Join(words, ", ")
}

func (k *sketch) drawNode(n *diagram.Node) {
	from, to, round := k.place(n.Box.Min), k.place(n.Box.Max), 5*k.zoom
	l, share, width := k.layers[n.Layer], k.share(n), n.Box.Max[0]-n.NameAt[0]-6
	border, ink := hoverColor, textColor
	switch n.Kind {
	case diagram.Layer:
		border, ink = controlColor, dimColor
		k.list.AddRectFilledV(from, to, packed(faded(panelColor, 0.55)), round, 0)
		detail := n.Detail
		if l.Weight < 1 {
			detail += " " + percent(l.Weight)
		}
		after := n.NameWidth + 8
		k.text(n.NameAt.Add(mgl32.Vec2{after, 2}), detail, width-after, true, faded(dimColor, 0.75))
	case diagram.Machine:
		border, ink = mixed(hoverColor, accentColor, share), mixed(dimColor, accentTextColor, share)
		k.list.AddRectFilledV(from, to, packed(faded(controlColor, 0.25)), round, 0)
	default:
		if n.Kind == diagram.Shot {
			round = 12 * k.zoom
		}
		k.list.AddRectFilledV(from, to, packed(mixed(controlColor, accentColor, share)), round, 0)
		k.drawProgress(n, from, to, share)
		if n.Detail != "" {
			k.text(mgl32.Vec2{n.Box.Min[0] + 9, n.NameAt[1] + diagram.LineHeight + 1}, cmp.Or(k.liveDetail(n), n.Detail), n.Box.Size()[0]-14, true, mixed(dimColor, textColor, share))
		}
		if n.Name == l.State { // Under a shot it does not show, but it still takes the transitions.
			border = accentTextColor
		}
	}
	if k.isSelected(n) || n == k.node && n.Kind <= diagram.Shot {
		border = textColor
	}
	k.list.AddRectV(from, to, packed(border), round, 0, 1)
	k.text(n.NameAt, n.Name, n.NameWidth, false, ink)
	for _, t := range n.Tags {
		heat := k.heat(t.Ways)
		k.list.AddRectFilledV(k.place(t.Box.Min), k.place(t.Box.Max), packed(mixed(faded(wellColor, 0.7), warningColor, 0.2*heat)), 8*k.zoom, 0)
		k.text(t.Box.Min.Add(mgl32.Vec2{5, 1}), t.Text, t.Box.Size()[0]-10, true, mixed(goodColor, warningColor, heat))
	}
}

// drawProgress draws how far through its cycle a state is, and while it fades, its share.
func (k *sketch) drawProgress(n *diagram.Node, from, to imgui.Vec2, share float32) {
	if l := k.layers[n.Layer]; n.Name == showing(l) && len(l.Clips) > 0 {
		left, right := from.X+5*k.zoom, to.X-5*k.zoom
		k.list.AddRectFilled(xy(left, to.Y-4), xy(left+float32(l.Cycle)*(right-left), to.Y-2), packed(faded(textColor, 0.8)))
	}
	if share > 0.005 && share < 0.995 {
		k.text(mgl32.Vec2{n.Box.Max[0] - 28, n.Box.Min[1] - 13}, percent(share), 40, true, warningColor)
	}
}

func (k *sketch) isSelected(n *diagram.Node) bool {
	return n.Kind != diagram.Layer && k.panels.graph.selected == stateName{n.Layer, n.Name}
}

// heat is 1 while a transition along one of some ways fades, and then cools to 0 within a second.
func (k *sketch) heat(ways []diagram.Way) float32 {
	for _, f := range k.firings {
		if slices.ContainsFunc(ways, func(w diagram.Way) bool { return w.Takes(&f.Firing) }) {
			duration := diagram.Defined(&k.panels.graph.definition.Layers[f.Layer], f.Ref).Duration
			return float32(min(max(1.5-1.5*(k.now-f.Time-duration), 0), 1))
		}
	}
	return 0
}

func (k *sketch) drawLink(l *diagram.Link) {
	ink, along, back := faded(dimColor, 0.75), k.heat(l.Along), k.heat(l.Back)
	if l == k.link || k.isSelected(l.From) || k.isSelected(l.To) || l.From == k.node || l.To == k.node {
		ink = textColor
	}
	heat, last := max(along, back), len(l.Path)-1
	for i := range last {
		k.list.AddLineV(k.place(l.Path[i]), k.place(l.Path[i+1]), packed(mixed(ink, warningColor, heat)), 1.1+heat)
	}
	k.arrowhead(l.Path[last-1], l.Path[last], mixed(ink, warningColor, along))
	if len(l.Back) > 0 {
		k.arrowhead(l.Path[1], l.Path[0], mixed(ink, warningColor, back))
	}
}

func (k *sketch) arrowhead(from, tip mgl32.Vec2, ink color.NRGBA) {
	along := tip.Sub(from).Normalize()
	base, aside := tip.Sub(along.Mul(8)), mgl32.Vec2{-along[1], along[0]}.Mul(4)
	ink.A = 255
	k.list.AddTriangleFilled(k.place(tip), k.place(base.Add(aside)), k.place(base.Sub(aside)), packed(ink))
}
