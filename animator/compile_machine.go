package animator

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/sinew/sinew/internal/inspect"
)

// A scope is a layer's state machine, or one of its sub-state machines, while it is compiled.
type scope struct {
	*State
	at      place
	layer   *layer
	machine *state // Nil for the layer's own.
	outer   *scope
	exits   []route
}

// mostRoutes bounds the ways into and out of a machine, which multiply as machines lie within each other.
const mostRoutes = 1024

// addMachine gives a layer its states and transitions. Sub-state machines are flattened: a transition
// to one becomes a transition for each of its entries, with that entry's conditions added, and so for exits.
func (c *compiler) addMachine(at place, l *layer, d *Layer) {
	scopes := c.addStates(&scope{State: &State{States: d.States, Transitions: d.Transitions}, at: at, layer: l})
	if c.err != nil {
		return
	}
	var err error
	l.start, err = l.state(cmp.Or(d.Start, d.States[0].Name))
	c.ok(at.at("start"), err)
	for _, in := range slices.Backward(scopes[1:]) { // An entry may lead into a machine within.
		c.addEntries(in)
	}
	for _, in := range scopes { // An exit may lead out of the machine around.
		for i := 0; i < len(in.Exits) && c.err == nil; i++ {
			at := in.at.at("exits", i).called("exit to %.100q", in.Exits[i].To)
			routes, _ := c.routes(at, in.outer, in.Exits[i])
			in.exits = c.appendRoutes(at, in.exits, routes)
		}
		for i := 0; i < len(in.Transitions) && c.err == nil; i++ {
			if in.Transitions[i].From == AnyState {
				c.addTransition(in, i)
			}
		}
		for i := 0; i < len(in.Transitions) && c.err == nil; i++ {
			if in.Transitions[i].From != AnyState {
				c.addTransition(in, i)
			}
		}
	}
}

// addStates adds those of a scope at any depth, and returns all the scopes, each before those within it.
func (c *compiler) addStates(in *scope) []*scope {
	scopes := []*scope{in}
	for i := range in.States {
		d := &in.States[i]
		at := d.place(in.at, i)
		s := c.newState(at, in.layer, d)
		s.parent = in.machine
		in.layer.states = append(in.layer.states, s)
		if len(d.States) == 0 {
			c.addClips(at, in.layer, s, d)
			continue
		}
		bare := State{Name: d.Name, OnEnter: d.OnEnter, OnLeave: d.OnLeave, States: d.States, Entries: d.Entries, Start: d.Start, Transitions: d.Transitions, Exits: d.Exits}
		c.require(at, reflect.DeepEqual(*d, bare), "a sub-state machine plays nothing itself, so it takes only states, start, entries, transitions, exits, onEnter and onLeave")
		scopes = append(scopes, c.addStates(&scope{State: d, at: at, layer: in.layer, machine: s, outer: in})...)
	}
	return scopes
}

func (c *compiler) addEntries(in *scope) {
	for i, entry := range append(slices.Clone(in.Entries), Route{To: cmp.Or(in.Start, in.States[0].Name)}) {
		at := in.at.at("entries", i).called("entry to %.100q", entry.To)
		if i == len(in.Entries) {
			at = in.at.at("start")
		}
		to, err := in.layer.state(entry.To)
		if c.err != nil || !c.ok(at.at("to"), err) || !c.require(at.at("to"), to.parent.within(in.machine), "state %q does not lie in this machine", to.name) {
			return
		}
		routes, _ := c.routes(at, in, entry)
		in.machine.entries = c.appendRoutes(at, in.machine.entries, routes)
	}
}

func (c *compiler) appendRoutes(at place, routes, more []route) []route {
	c.require(at, len(routes)+len(more) <= mostRoutes, "it makes more than %d ways through the machines", mostRoutes)
	return append(routes, more...)
}

// routes returns the ways from a scope to the states that play, in the order in which they
// are tried. It also returns the state or the machine that is named, or nil for [Exit].
func (c *compiler) routes(at place, in *scope, d Route) (routes []route, target *state) {
	var when []condition
	for i, text := range d.When {
		parsed, err := c.parseCondition(text)
		c.ok(at.at("when", i), err)
		when = append(when, parsed)
	}
	onward := in.exits
	if d.To == Exit && in.machine != nil {
		c.require(at.at("to"), len(onward) > 0, "machine %q has no exits", in.Name)
	} else if to, err := in.layer.state(d.To); c.ok(at.at("to"), err) {
		onward, target = to.entries, to
	}
	for _, r := range onward {
		routes = append(routes, route{r.to, slices.Concat(when, r.when)})
	}
	return routes, target
}

func (c *compiler) addTransition(in *scope, index int) {
	d := &in.Transitions[index]
	from, list := any(d.From), []string{d.From}
	if d.FromList != nil {
		from, list = d.FromList, d.FromList
	}
	at := in.at.at("transitions", index).called("transition from %.100q to %.100q", from, d.To)
	c.require(at.at("from"), d.FromList == nil || d.From == "" && len(list) > 0, "it needs either one state to lead from, or a list of them")
	model := c.timingOf(at, d)
	model.ref = inspect.Ref{Machine: in.Name, Index: index}
	routes, target := c.routes(at, in, Route{d.To, d.When})
	var transitions []*transition
	for _, r := range routes {
		t := model
		t.route, t.target = r, cmp.Or(target, r.to)
		c.require(at.at("inStep"), !d.InStep || r.to.style.loops() && r.to.matcher == nil && d.Offset == 0, "to be in step, the new state must loop and have no offset")
		transitions = append(transitions, &t)
	}
	for i, name := range list {
		if c.err == nil {
			c.leadFrom(at, at.at("from", i), in, name, transitions)
		}
	}
}

// timingOf returns a transition with all but where it leads.
func (c *compiler) timingOf(at place, d *Transition) transition {
	t := transition{
		exit: d.ExitTime, window: d.Window, during: d.During, duration: d.Duration, offset: d.Offset, inStep: d.InStep, restart: d.Restart,
		fadeKind:     fadeKind{d.Eased || d.Inertialize, d.Inertialize},
		interruption: choose(c, at, "interruption", d.Interruption, ByTarget, BySource, ByEither, Never),
	}
	c.within(at, "exitTime", d.ExitTime, 0, largest)
	c.within(at, "duration", d.Duration, 0, longestFade)
	c.within(at, "offset", d.Offset, 0, 1)
	c.require(at.at("window"), d.Window == nil || len(d.Window) == 2, "window must have two phases, not %d", len(d.Window))
	for _, phase := range d.Window {
		c.within(at, "window", phase, 0, 1)
	}
	c.require(at, len(d.When) > 0 || t.timed(), "it needs a condition or an exit time")
	return t
}

// leadFrom gives some transitions, which differ only in their routes, to the states that a name stands for.
func (c *compiler) leadFrom(at, atName place, in *scope, name string, transitions []*transition) {
	from, l, first := in.machine, in.layer, transitions[0]
	if name != AnyState {
		var err error
		from, err = l.state(name)
		if !c.ok(atName, err) {
			return
		}
	}
	if from == nil {
		l.fromAny = append(l.fromAny, transitions...)
	}
	hasSpan := false
	for _, s := range l.states {
		if s.isMachine() || from != nil && !s.within(from) {
			continue
		}
		hasSpan = hasSpan || slices.ContainsFunc(s.clips, func(p *stateClip) bool { return p.hasSpan(first.during) })
		c.require(at.at("window"), first.window == nil || first.window[0] <= first.window[1] || !s.style.once, "state %q plays once, so its window cannot run over the end", s.name)
		for _, t := range transitions {
			c.require(at.at("inStep"), s != from || !t.inStep || s.style == t.to.style, "to be in step, the states must agree in mode, sync, axes and reference")
			if s == from || from != nil && (t.restart || !s.within(t.target)) {
				s.transitions = append(s.transitions, t)
			}
		}
	}
	c.require(at.at("during"), first.during == "" || hasSpan, "no clip of %q has an event %.100q with a length", name, first.during)
}

func (c *compiler) addShot(at place, l *layer, d *Shot) {
	c.require(at.at("matching"), d.Matching == nil, "a shot cannot match motion")
	played := d.State
	played.Mode = choose(c, at, "mode", d.Mode, Once)
	s := c.newState(at, l, &played)
	c.addClips(at, l, s, &played)
	c.require(at, d.Clip != "" || len(d.Points) > 0, "a shot needs a clip or a blend space")
	c.require(at.at("speed"), s.speed >= 0, "a shot cannot play backwards")
	c.require(at.at("sections"), len(d.Sections) == 0 || d.Clip != "", "only a shot of one clip can have sections")
	c.within(at, "fadeIn", d.FadeIn, 0, longestFade)
	c.within(at, "fadeOut", d.FadeOut, 0, longestFade)
	if c.err != nil {
		return
	}
	s.shot = &shot{fadeIn: d.FadeIn, fadeOut: d.FadeOut, fadeKind: fadeKind{d.Eased || d.Inertialize, d.Inertialize}, sections: []section{{end: 1, next: none}}}
	if len(d.Sections) > 0 {
		c.addSections(at, s, d.Sections)
	}
	l.shots = append(l.shots, s)
}

func (c *compiler) addSections(at place, s *state, given []Section) {
	// shortest, in cycles, keeps a section longer than the margin at its end.
	const shortest = 100 * slack
	sections := make([]section, len(given))
	placeOf := func(i int) place { return at.at("sections", i).called("section %.100q", given[i].Name) }
	end, next := 1.0, none
	for i, d := range slices.Backward(given) {
		start := d.Start / s.clips[0].length
		c.require(placeOf(i).at("name"), d.Name != "" && d.Name != Exit, "a section needs a name, other than %q", Exit)
		c.require(placeOf(i), !slices.ContainsFunc(given[:i], func(other Section) bool { return other.Name == d.Name }), "there are two of that name")
		c.require(placeOf(i).at("start"), start >= 0 && start < end-shortest, "start is %v, but must be from 0, and before the next section's and the clip's end", d.Start)
		sections[i] = section{name: d.Name, start: start, end: end, next: next}
		end, next = start, i
	}
	s.shot.sections = sections
	for i, d := range given {
		if d.Next != "" {
			var err error
			sections[i].next, err = s.shot.section(d.Next)
			c.ok(placeOf(i).at("next"), err)
		}
	}
}
