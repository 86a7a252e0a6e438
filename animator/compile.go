package animator

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/gait"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/skeleton"
)

// A place is a part of a definition: its path in the JSON, and what a person calls it.
type place struct {
	path []any
	name string
}

func (p place) at(steps ...any) place { return place{slices.Concat(p.path, steps), p.name} }

func (p place) called(format string, args ...any) place {
	return place{p.path, p.name + fmt.Sprintf(format, args...) + ": "}
}

type fault struct {
	place
	cause error
}

func (f *fault) Error() string { return f.name + f.cause.Error() }
func (f *fault) Unwrap() error { return f.cause }

// A compiler keeps the first fault that it meets. It may go on after that, but its result is dropped.
type compiler struct {
	*Graph
	skeleton *skeleton.Skeleton
	sources  map[*sinew.Clip]*skeleton.Clip
	gaits    map[*skeleton.Clip]gait.Gait
	root     int // -1 for none.
	axes     skeleton.Axes
	legs     *gait.Legs // Nil if the rig has none.
	err      error
}

func (c *compiler) ok(at place, err error) bool {
	if err != nil && c.err == nil {
		c.err = &fault{at, err}
	}
	return err == nil
}

func (c *compiler) require(at place, condition bool, format string, args ...any) bool {
	return condition || c.ok(at, fmt.Errorf(format, args...))
}

// largest bounds every number of a graph and every parameter, so that their products stay finite.
const largest = 1e9

func (c *compiler) within(at place, key string, value, low, high float64) {
	c.require(at.at(key), value >= low && value <= high, "%s is %v, but must be from %v to %v", key, value, low, high)
}

// choose checks a keyword. The first choice is the default.
func choose[T ~string](c *compiler, at place, key string, value T, choices ...T) T {
	value = cmp.Or(value, choices[0])
	c.require(at.at(key), slices.Contains(choices, value), "%s is %.100q, but must be one of %q", key, value, choices)
	return value
}

func compile(definition *Definition, rig *sinew.Rig) (*Graph, error) {
	switch {
	case definition == nil:
		return nil, errors.New("the definition is nil")
	case rig == nil || rig.Model() == nil:
		return nil, fmt.Errorf("the rig: %w", sinew.ErrStale)
	}
	c := &compiler{
		Graph: &Graph{rig: rig, definition: definition}, skeleton: rig.Model().Skeleton,
		sources: map[*sinew.Clip]*skeleton.Clip{}, gaits: map[*skeleton.Clip]gait.Gait{},
	}
	// The last two change the rig, so they wait until all else has passed.
	for _, stage := range []func(){c.addParameters, c.readClips, c.addEvents, c.findJoints, c.addLayers, c.measureHeadings, c.measureMatched, c.addForms, c.bindLayers} {
		stage()
		if c.err != nil {
			return nil, c.err
		}
	}
	return c.Graph, nil
}

func (c *compiler) addParameters() {
	for i, p := range c.definition.Parameters {
		at := place{}.at("parameters", i).called("parameter %.100q", p.Name)
		twice := slices.ContainsFunc(c.parameters, func(other parameter) bool { return other.name == p.Name })
		c.require(at, !twice, "there are two of that name")
		c.ok(at.at("name"), checkParameterName(p.Name))
		added := parameter{name: p.Name, kind: choose(c, at, "type", p.Type, Float, Int, Bool, Trigger)}
		var err error
		added.initial, err = added.valueOf(p.Default)
		c.ok(at.at("default"), err)
		c.parameters = append(c.parameters, added)
	}
}

// number returns the index of a float or int parameter, or none for no name.
func (c *compiler) number(at place, name string) int {
	if name == "" {
		return none
	}
	index, err := c.parameter(name)
	if c.ok(at, err) {
		c.require(at, c.parameters[index].isNumber(), "parameter %q is a %s, and a number is needed", name, c.parameters[index].kind)
	}
	return index
}

func (c *compiler) addLayers() {
	c.require(place{}.at("layers"), len(c.definition.Layers) > 0, "a graph needs at least one layer")
	for i := range c.definition.Layers {
		d := &c.definition.Layers[i]
		l := &layer{name: d.name(), additive: d.Additive, rootShare: 1}
		at := d.place(i)
		twice := slices.ContainsFunc(c.layers, func(other *layer) bool { return other.name == l.name })
		c.require(at, !twice, "there are two of that name")
		l.weightBy = c.number(at.at("weight"), d.Weight)
		c.addMask(at.at("mask"), l, d.Mask)
		c.require(at.at("states"), len(d.States) > 0, "it needs at least one state")
		for j := range d.States {
			c.addState(d.States[j].place(at, j), l, &d.States[j])
		}
		if c.err != nil {
			return
		}
		var err error
		l.start, err = l.state(cmp.Or(d.Start, d.States[0].Name))
		c.ok(at.at("start"), err)
		for j := range d.Transitions {
			t := &d.Transitions[j]
			c.addTransition(at.at("transitions", j).called("transition from %.100q to %.100q", t.From, t.To), l, t)
		}
		c.layers = append(c.layers, l)
	}
}

func (d *Layer) name() string { return cmp.Or(d.Name, "body") }

func (d *Layer) place(index int) place {
	return place{}.at("layers", index).called("layer %.100q", d.name())
}

func (d *State) place(layer place, index int) place {
	return layer.at("states", index).called("state %.100q", d.Name)
}

func (c *compiler) addMask(at place, l *layer, branches map[string]float32) {
	if branches == nil {
		return
	}
	weights := map[int]float32{}
	for _, name := range slices.Sorted(maps.Keys(branches)) {
		if joint, err := c.skeleton.Find(name); c.ok(at.at(name), err) {
			c.within(at, name, float64(branches[name]), 0, 1)
			weights[joint] = branches[name]
		}
	}
	l.mask = c.skeleton.NewMask()
	for _, joint := range slices.Sorted(maps.Keys(weights)) { // Parents come first.
		l.mask.SetBranch(c.skeleton, joint, weights[joint])
	}
	if c.root >= 0 {
		l.rootShare = l.mask[c.root]
	}
}

func (c *compiler) addState(at place, l *layer, d *State) {
	twice := slices.ContainsFunc(l.states, func(other *state) bool { return other.name == d.Name })
	c.require(at, !twice, "there are two of that name")
	c.require(at.at("name"), d.Name != "" && d.Name != AnyState, "a state needs a name, other than %q", AnyState)
	speed := *cmp.Or(d.Speed, new(1.0))
	c.within(at, "speed", speed, -largest, largest)
	s := &state{
		name: d.Name, style: c.styleOf(at, l, d), speed: speed,
		speedBy: c.number(at.at("speedBy"), d.SpeedBy), matchSpeed: c.number(at.at("matchSpeed"), d.MatchSpeed),
	}
	l.states = append(l.states, s)
	switch {
	case c.err != nil:
	case len(d.Blend) > 0 || len(d.Points) > 0:
		c.require(at.at("clip"), d.Clip == "", "it has both a clip and a blend space")
		c.addSpace(at, s, d)
	case d.Clip != "":
		// A single pose has no second pass, in which its events would fire again.
		if s.style.loops() && !s.style.byFeet && c.read(at, d.Clip).Duration == 0 {
			s.style.once = true
		}
		s.space.points = []point{{stateClip: c.stateClip(d.Clip, s.style)}}
	}
	if c.err != nil {
		return
	}
	moves := false
	for _, p := range s.space.points {
		s.turns = s.turns || p.stateClip.turns
		moves = moves || s.matchSpeed != none && c.velocity(p.stateClip).length() > 0
	}
	c.require(at.at("matchSpeed"), moves || s.matchSpeed == none, "none of its clips covers any ground, so no speed can be matched")
}

func (c *compiler) styleOf(at place, l *layer, d *State) style {
	mode := choose(c, at, "mode", d.Mode, Loop, Once, PingPong)
	s := style{
		once: mode == Once, pingPong: mode == PingPong,
		byFeet: choose(c, at, "sync", d.Sync, ByTime, ByFeet) == ByFeet, axes: c.axesOf(at, d.Axes, c.axes),
	}
	c.require(at.at("sync"), !s.byFeet || s.loops(), "only a state that loops can keep in step by its feet")
	if d.Reference != "" {
		var err error
		s.reference, err = c.rig.Clip(d.Reference)
		c.ok(at.at("reference"), err)
		c.require(at.at("reference"), l.additive, "only an additive layer takes a reference")
	}
	return s
}

func (c *compiler) axesOf(at place, given []string, otherwise skeleton.Axes) (axes skeleton.Axes) {
	if given == nil {
		return otherwise
	}
	all := []string{"x", "y", "z", "yaw"}
	for i, name := range given {
		if index := slices.Index(all, name); c.require(at.at("axes", i), index >= 0, "%.100q is not one of the axes %s", name, names.Quoted(all)) {
			axes |= skeleton.AxisX << index
		}
	}
	return axes
}

func (c *compiler) addSpace(at place, s *state, d *State) {
	c.require(at.at("blend"), len(d.Blend) == 1 || len(d.Blend) == 2, "blend must name one or two parameters, not %d", len(d.Blend))
	c.require(at.at("points"), len(d.Points) >= 1 && len(d.Points) <= maxPoints, "it has %d points, and needs from 1 to %d", len(d.Points), maxPoints)
	if c.err != nil {
		return
	}
	for i, name := range d.Blend {
		c.require(at.at("blend", i), name != "", "blend has an empty name")
		s.space.by = append(s.space.by, c.number(at.at("blend", i), name))
	}
	for i, p := range d.Points {
		at := at.at("points", i)
		added := point{stateClip: c.stateClip(p.Clip, s.style)}
		added.at = c.position(at.at("at"), added.stateClip, p.At, len(d.Blend))
		if same := slices.IndexFunc(s.space.points, func(other point) bool { return other.at == added.at }); same >= 0 {
			c.ok(at, fmt.Errorf("clips %q and %q are at the same place", d.Points[same].Clip, p.Clip))
		}
		s.space.points = append(s.space.points, added)
	}
	if c.err == nil {
		s.space.connect()
	}
}

func (c *compiler) position(at place, p *stateClip, given []float64, dimensions int) vec2 {
	if given == nil && dimensions == 1 {
		return vec2{x: c.velocity(p).length()}
	}
	if given == nil {
		return c.velocity(p)
	}
	c.require(at, len(given) == dimensions, "clip %q needs %d numbers in at, not %d", p.name, dimensions, len(given))
	var both [2]float64
	copy(both[:], given)
	c.require(at, math.Abs(both[0]) <= largest && math.Abs(both[1]) <= largest, "clip %q is at %v, which is beyond %v", p.name, given, largest)
	return vec2{both[0], both[1]}
}

// longestFade is in seconds.
const longestFade = 3600

func (c *compiler) addTransition(at place, l *layer, d *Transition) {
	t := &transition{
		exit: d.ExitTime, duration: d.Duration, offset: d.Offset, eased: d.Eased, inStep: d.InStep, restart: d.Restart,
		interruption: choose(c, at, "interruption", d.Interruption, ByTarget, BySource, ByEither, Never),
	}
	c.within(at, "exitTime", d.ExitTime, 0, largest)
	c.within(at, "duration", d.Duration, 0, longestFade)
	c.within(at, "offset", d.Offset, 0, 1)
	c.require(at, len(d.When) > 0 || d.ExitTime > 0, "it needs a condition or an exit time")
	for i, text := range d.When {
		when, err := c.parseCondition(text)
		c.ok(at.at("when", i), err)
		t.when = append(t.when, when)
	}
	var err error
	t.to, err = l.state(d.To)
	if !c.ok(at.at("to"), err) {
		return
	}
	c.require(at.at("inStep"), !d.InStep || t.to.style.loops() && d.Offset == 0, "to be in step, the new state must loop and have no offset")
	if d.From == AnyState {
		l.fromAny = append(l.fromAny, t)
	} else if from, err := l.state(d.From); c.ok(at.at("from"), err) {
		c.require(at.at("inStep"), !d.InStep || from.style == t.to.style, "to be in step, the states must agree in mode, sync, axes and reference")
		from.transitions = append(from.transitions, t)
	}
}

func (c *compiler) bindLayers() {
	for i, l := range c.layers {
		mode := sinew.Override
		if l.additive {
			mode = sinew.Additive
		}
		var err error
		l.id, err = c.rig.Layer(l.name)
		if err == nil {
			err = c.rig.SetLayerMode(l.id, mode)
		} else {
			l.id, err = c.rig.AddLayer(l.name, mode)
		}
		c.ok(c.definition.Layers[i].place(i), err)
	}
	slices.SortFunc(c.layers, func(a, b *layer) int { return cmp.Compare(a.id, b.id) })
}
