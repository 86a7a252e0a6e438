// Package diagram lays an animator graph out as boxes and arrows. It draws nothing.
//
// A sub-state machine is a box about its states. Transitions between two states, either way, share one link.
// What would need a line to nearly everywhere, or to nowhere, is a tag on its state: "any", "start", "entry", "exit" and "again".
package diagram

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/animator"
)

// A Diagram is in points, from its top left.
type Diagram struct {
	Size  mgl32.Vec2
	Nodes []*Node // Each is before those within it.
	Links []*Link
}

// A Kind is what a node stands for.
type Kind int

// The kinds of node.
const (
	State Kind = iota
	Shot
	Machine
	Layer
)

// A Node is a box with a name.
type Node struct {
	Kind      Kind
	Layer     int // Its index in the definition.
	Name      string
	Detail    string // What it plays, or how a layer blends. It is empty in a diagram that has no room for that.
	Box       Box
	NameAt    mgl32.Vec2 // The top left of its name. The detail is a line below that, or in a layer after it.
	NameWidth float32
	Tags      []*Tag

	blends   bool
	parent   *Node
	children []*Node
	start    *Node
	links    []*Link // Between its children.
}

// A Tag is a word in a node, for some ways into it or out of it.
type Tag struct {
	Text string
	Box  Box
	Ways []Way
}

// A Link is a line between two nodes of one machine, with the ways that go along it, and those that go back.
type Link struct {
	From, To    *Node
	Path        []mgl32.Vec2
	Along, Back []Way
}

// A Box is a rectangle.
type Box struct{ Min, Max mgl32.Vec2 }

// Size returns its width and height.
func (b Box) Size() mgl32.Vec2 { return b.Max.Sub(b.Min) }

// Contains reports whether a point is in it, or on its edge.
func (b Box) Contains(p mgl32.Vec2) bool {
	return p[0] >= b.Min[0] && p[0] <= b.Max[0] && p[1] >= b.Min[1] && p[1] <= b.Max[1]
}

func (b Box) moved(by mgl32.Vec2) Box { return Box{b.Min.Add(by), b.Max.Add(by)} }

// Options say what to lay out, and for what.
type Options struct {
	Layers []int      // Their indices in the definition.
	Room   mgl32.Vec2 // That it should fit, at the largest scale that it can.
	// Width measures a name, or the small text of a tag or a detail.
	Width func(text string, small bool) float32
}

// The sizes of a node's parts.
const (
	LineHeight   = 16
	tagHeight    = 16
	inset        = 9
	headHeight   = 28
	longest      = 190 // The most room that a name or a detail is given.
	weightsWidth = 150 // The room that a blend's live weights get, in its detail's place.
)

// New lays out a definition that compiles.
func New(d *animator.Definition, o Options) *Diagram {
	plain := build(d, o, false)
	if Fit(plain.Size, o.Room) == 1 {
		if detailed := build(d, o, true); Fit(detailed.Size, o.Room) > 0.9 {
			return detailed
		}
	}
	return plain
}

// Fit returns the scale, up to 1, at which a size fits a room.
func Fit(size, room mgl32.Vec2) float32 { return min(room[0]/size[0], room[1]/size[1], 1) }

func build(d *animator.Definition, o Options, detailed bool) *Diagram {
	all := &Node{}
	for _, index := range o.Layers {
		all.children = append(all.children, newLayer(&d.Layers[index], index))
	}
	diagram := &Diagram{Size: all.arrangeChildren(o, detailed)}
	for _, layer := range all.children {
		diagram.add(layer)
	}
	return diagram
}

// measure lays out what is in a node, from its own top left, and returns its size.
func (n *Node) measure(o Options, detailed bool) mgl32.Vec2 {
	if !detailed && n.Kind != Layer {
		n.Detail = ""
	}
	x := float32(inset)
	placeTags := func(leading bool) {
		for _, t := range n.Tags {
			if t.leadsIn() == leading {
				t.Box = Box{Max: mgl32.Vec2{min(o.Width(t.Text, true), longest) + 10, tagHeight}}.moved(mgl32.Vec2{x - 3, (headHeight - tagHeight) / 2})
				x = t.Box.Max[0] + 6
			}
		}
	}
	placeTags(true)
	n.NameAt = mgl32.Vec2{x, (headHeight - LineHeight) / 2}
	n.NameWidth = min(o.Width(n.Name, false), longest)
	x += n.NameWidth + inset
	placeTags(false)
	detail := min(o.Width(n.Detail, true), longest)
	if n.blends && n.Detail != "" {
		detail = max(detail, weightsWidth)
	}
	switch {
	case len(n.children) > 0:
		inside := n.arrangeChildren(o, detailed)
		n.moveContents(mgl32.Vec2{inset, headHeight})
		return mgl32.Vec2{max(x+detail+inset, inside[0]+2*inset), headHeight + inside[1] + inset}
	case n.Detail != "":
		return mgl32.Vec2{max(x, detail+2*inset), headHeight + LineHeight}
	}
	return mgl32.Vec2{max(x, 48), headHeight}
}

func (t *Tag) leadsIn() bool {
	return t.Text == startTag || t.Text == entryTag || t.Text == anyTag || strings.HasPrefix(t.Text, "from ")
}

// arrangeChildren places a node's children and its links, and returns the size that they take.
func (n *Node) arrangeChildren(o Options, detailed bool) mgl32.Vec2 {
	g := graph{start: max(slices.Index(n.children, n.start), 0)}
	for _, child := range n.children {
		g.sizes = append(g.sizes, child.measure(o, detailed))
	}
	for _, l := range n.links {
		g.edges = append(g.edges, edge{slices.Index(n.children, l.From), slices.Index(n.children, l.To), len(l.Back) > 0})
	}
	placed := g.arrange(o.Room)
	for i, child := range n.children {
		child.Box = placed.boxes[i]
	}
	for i, l := range n.links {
		l.Path = placed.paths[i]
	}
	return placed.size
}

func (n *Node) moveContents(by mgl32.Vec2) {
	for _, child := range n.children {
		child.Box = child.Box.moved(by)
	}
	for _, l := range n.links {
		for i := range l.Path {
			l.Path[i] = l.Path[i].Add(by)
		}
	}
}

// add lists a node and all within it, whose places are then the diagram's.
func (d *Diagram) add(n *Node) {
	head := n.Box.Min
	if len(n.children) == 0 { // It may have been stretched for its links.
		height := float32(headHeight)
		if n.Detail != "" {
			height += LineHeight
		}
		head[1] += (n.Box.Size()[1] - height) / 2
	}
	n.NameAt = n.NameAt.Add(head)
	for _, t := range n.Tags {
		t.Box = t.Box.moved(head)
	}
	n.moveContents(n.Box.Min)
	d.Nodes, d.Links = append(d.Nodes, n), append(d.Links, n.links...)
	for _, child := range n.children {
		d.add(child)
	}
}

// Holds reports whether a node is the state or the shot of a name, or has it within.
func (n *Node) Holds(name string) bool {
	return n.Kind != Layer && n.Name == name || slices.ContainsFunc(n.children, func(child *Node) bool { return child.Holds(name) })
}

// Distance returns how far a point is from a link.
func (l *Link) Distance(p mgl32.Vec2) float32 {
	nearest := p.Sub(l.Path[0]).Len()
	for i, from := range l.Path[:len(l.Path)-1] {
		along := l.Path[i+1].Sub(from)
		fraction := mgl32.Clamp(p.Sub(from).Dot(along)/cmp.Or(along.Dot(along), 1), 0, 1)
		nearest = min(nearest, p.Sub(from.Add(along.Mul(fraction))).Len())
	}
	return nearest
}
