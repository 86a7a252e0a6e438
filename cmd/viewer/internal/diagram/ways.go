package diagram

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/internal/inspect"
)

// The words of tags.
const (
	startTag = "start"
	entryTag = "entry"
	anyTag   = "any"
	exitTag  = "exit"
	againTag = "again"
)

// A Way is a transition from one state or machine, or a route into a machine.
type Way struct {
	Title string // Such as "idle to walk".
	Terms string // What it needs, and how it fades.

	ref      *inspect.Ref // Nil for a route in.
	from, to *Node
}

// Takes reports whether a firing went this way.
func (w Way) Takes(f *inspect.Firing) bool {
	return w.ref != nil && *w.ref == f.Ref && w.from.Layer == f.Layer && w.from.Holds(f.From) && (w.to == nil || w.to.Holds(f.To))
}

// A builder makes the nodes and the links of one layer.
type builder struct {
	layer  int
	nodes  map[string]*Node // States and machines.
	states map[*Node]*animator.State
	order  []*Node // The layer and its machines.
}

func newLayer(d *animator.Layer, index int) *Node {
	b := &builder{layer: index, nodes: map[string]*Node{}, states: map[*Node]*animator.State{}}
	layer := &Node{Kind: Layer, Layer: index, Name: LayerName(d), Detail: layerDetail(d)}
	b.addStates(layer, &animator.State{States: d.States, Start: d.Start, Transitions: d.Transitions})
	for _, machine := range b.order {
		b.addWays(machine)
	}
	for i := range d.Shots {
		shot := &d.Shots[i].State
		layer.children = append(layer.children, &Node{Kind: Shot, Layer: index, Name: shot.Name, Detail: "shot of " + Plays(shot), parent: layer})
	}
	return layer
}

// LayerName returns what a layer is called.
func LayerName(l *animator.Layer) string { return cmp.Or(l.Name, "body") }

func layerDetail(l *animator.Layer) string {
	var words []string
	if l.Additive {
		words = append(words, "additive")
	}
	if l.Mask != nil {
		words = append(words, "masked")
	}
	if l.Weight != "" {
		words = append(words, "by "+l.Weight)
	}
	return strings.Join(words, ", ")
}

// Plays says in a few words what a state plays.
func Plays(s *animator.State) string {
	switch {
	case len(s.States) > 0:
		return ""
	case s.Matching != nil:
		return "motion matching"
	case len(s.Points) > 0:
		return "blend by " + strings.Join(s.Blend, ", ")
	}
	return cmp.Or(s.Clip, "no clip")
}

func (b *builder) addStates(machine *Node, d *animator.State) {
	b.states[machine], b.order = d, append(b.order, machine)
	for i := range d.States {
		s := &d.States[i]
		n := &Node{Layer: b.layer, Name: s.Name, Detail: Plays(s), blends: len(s.Points) > 0, parent: machine}
		b.nodes[s.Name], machine.children = n, append(machine.children, n)
		if len(s.States) > 0 {
			n.Kind = Machine
			b.addStates(n, s)
		}
	}
}

func (b *builder) addWays(machine *Node) {
	d := b.states[machine]
	start := b.nodes[cmp.Or(d.Start, d.States[0].Name)]
	machine.start = start.under(machine)
	if len(machine.children) > 1 {
		start.tag(startTag, Way{Title: machine.Name + " starts in " + start.Name})
	}
	for _, entry := range d.Entries {
		b.nodes[entry.To].tag(entryTag, Way{Title: machine.Name + " is entered at " + entry.To, Terms: needs(entry.When)})
	}
	for i := range d.Transitions {
		for _, w := range b.waysOf(machine, i) {
			b.connect(w)
		}
	}
	for _, exit := range d.Exits {
		for _, w := range b.leaving(machine) {
			w.from, w.to = machine, b.nodes[exit.To]
			if w.to != nil {
				w.Title += ", and on to " + exit.To
			}
			if len(exit.When) > 0 {
				w.Terms += "; this exit " + needs(exit.When)
			}
			b.connect(w)
		}
	}
}

// waysOf returns a machine's transition as a way from each state that it names. One that exits leads to nil.
func (b *builder) waysOf(machine *Node, index int) (ways []Way) {
	d := b.states[machine]
	t := &d.Transitions[index]
	sources := t.FromList
	if sources == nil {
		sources = []string{t.From}
	}
	for _, from := range sources {
		w := Way{Terms: Terms(t), ref: &inspect.Ref{Machine: d.Name, Index: index}, from: b.nodes[from], to: b.nodes[t.To]}
		if from == animator.AnyState {
			if from, w.from = "any state", machine; machine.Kind == Machine {
				from += " of " + machine.Name
			}
		}
		if w.Title = from + " to " + t.To; w.to == nil {
			w.Title = from + " to the exit"
		}
		ways = append(ways, w)
	}
	return ways
}

// leaving returns the ways that lead to a machine's exits, its own and those of machines within it.
func (b *builder) leaving(machine *Node) (ways []Way) {
	for i, t := range b.states[machine].Transitions {
		if t.To == animator.Exit {
			ways = append(ways, b.waysOf(machine, i)...)
		}
	}
	for _, child := range machine.children {
		if child.Kind == Machine && slices.ContainsFunc(b.states[child].Exits, func(r animator.Route) bool { return r.To == animator.Exit }) {
			ways = append(ways, b.leaving(child)...)
		}
	}
	return ways
}

// connect shows a way as a tag, or as a link in the innermost machine that holds both its ends.
func (b *builder) connect(w Way) {
	switch {
	case w.to == nil:
		w.from.tag(exitTag, w)
		return
	case w.from == w.to || w.from.under(w.to) != nil:
		w.from.tag(againTag, w)
		return
	case w.to.under(w.from) != nil:
		w.to.tag(anyTag, w)
		return
	}
	machine := w.from.parent
	for w.to.under(machine) == nil {
		machine = machine.parent
	}
	from, to := w.from.under(machine), w.to.under(machine)
	if from != w.from {
		w.from.tag("to "+w.to.Name, w)
	}
	if to != w.to {
		w.to.tag("from "+w.from.Name, w)
	}
	for _, l := range machine.links {
		switch {
		case l.From == from && l.To == to:
			l.Along = append(l.Along, w)
			return
		case l.From == to && l.To == from:
			l.Back = append(l.Back, w)
			return
		}
	}
	machine.links = append(machine.links, &Link{From: from, To: to, Along: []Way{w}})
}

// under returns the child of a machine that is the node or holds it, or nil.
func (n *Node) under(machine *Node) *Node {
	for n != nil && n.parent != machine {
		n = n.parent
	}
	return n
}

func (n *Node) tag(text string, w Way) {
	i := slices.IndexFunc(n.Tags, func(t *Tag) bool { return t.Text == text })
	if i < 0 {
		i, n.Tags = len(n.Tags), append(n.Tags, &Tag{Text: text})
	}
	n.Tags[i].Ways = append(n.Tags[i].Ways, w)
}

func needs(conditions []string) string {
	if len(conditions) == 0 {
		return "always"
	}
	return "when " + strings.Join(conditions, " and ")
}

// Terms says what a transition needs, and how it fades.
func Terms(t *animator.Transition) string {
	var parts []string
	if len(t.When) > 0 {
		parts = append(parts, needs(t.When))
	}
	if t.ExitTime != 0 {
		parts = append(parts, fmt.Sprint("at exit time ", t.ExitTime))
	}
	if t.Window != nil {
		parts = append(parts, fmt.Sprint("from ", t.Window[0], " to ", t.Window[1], " of the cycle"))
	}
	if t.During != "" {
		parts = append(parts, "during "+t.During)
	}
	return strings.Join(append(parts, Fade(t)), ", ")
}

// Fade says how a transition fades.
func Fade(t *animator.Transition) string {
	switch {
	case t.Duration == 0:
		return "a cut"
	case t.Inertialize:
		return fmt.Sprint("inertialized over ", t.Duration, " s")
	case t.InStep:
		return fmt.Sprint("a fade of ", t.Duration, " s, in step")
	}
	return fmt.Sprint("a fade of ", t.Duration, " s")
}

// Defined returns the transition of a layer that a reference names.
func Defined(l *animator.Layer, ref inspect.Ref) *animator.Transition {
	if ref.Machine == "" {
		return &l.Transitions[ref.Index]
	}
	return &Find(l, ref.Machine).Transitions[ref.Index]
}

// States returns a layer's states and machines at any depth, and then its shots.
func States(l *animator.Layer) (all []*animator.State) {
	var add func(states []animator.State)
	add = func(states []animator.State) {
		for i := range states {
			all = append(all, &states[i])
			add(states[i].States)
		}
	}
	add(l.States)
	for i := range l.Shots {
		all = append(all, &l.Shots[i].State)
	}
	return all
}

// Find returns the one of a layer's [States] that has a name, or nil.
func Find(l *animator.Layer, name string) *animator.State {
	for _, s := range States(l) {
		if s.Name == name {
			return s
		}
	}
	return nil
}
