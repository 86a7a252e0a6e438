package animator

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unique"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/gait"
	"github.com/sinew/sinew/internal/jsonfile"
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
	images   map[*sinew.Clip]*sinew.Clip // The mirror image of each clip that an alias mirrors.
	named    map[*sinew.Clip]string      // As the definition first names each.
	onlyHeld map[*skeleton.Clip]bool     // Every state that has the clip holds it still.
	gaits    map[*skeleton.Clip]gait.Gait
	root     int // -1 for none.
	axes     skeleton.Axes
	legs     *gait.Legs             // Nil if the rig has none.
	feet     []int                  // The legs' ankles, or else the joints that the gaits name.
	given    map[*skeleton.Clip]int // The index among the definition's gaits.
	match    matchCompiler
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
		Graph: &Graph{rig: rig, front: rig.Model().Facing(), definition: definition, aliases: map[string]*sinew.Clip{}},

		skeleton: rig.Model().Skeleton, sources: map[*sinew.Clip]*skeleton.Clip{}, named: map[*sinew.Clip]string{},
		images: map[*sinew.Clip]*sinew.Clip{}, onlyHeld: map[*skeleton.Clip]bool{},
		gaits: map[*skeleton.Clip]gait.Gait{}, given: map[*skeleton.Clip]int{},
	}
	for _, stage := range []func(){
		c.addParameters, c.addAliases, c.readClips, c.copyDefinition, c.addEvents, c.addCurves, c.findJoints, c.readGaits, c.addLayers,
		c.measureHeadings, c.measureMatched, c.listGaits,
		c.addForms, c.addMatchedForms, c.bindLayers, // These change the rig, so they wait until all else has passed.
	} {
		stage()
		if c.err != nil {
			return nil, c.err
		}
	}
	return c.Graph, nil
}

// copyDefinition makes the copy in which the later stages note what they infer.
func (c *compiler) copyDefinition() { c.inferred = jsonfile.Clone(c.definition) }

func (c *compiler) addParameters() {
	var signature strings.Builder
	for i, p := range c.definition.Parameters {
		at := place{}.at("parameters", i).called("parameter %.100q", p.Name)
		twice := slices.ContainsFunc(c.parameters, func(other parameter) bool { return other.name == p.Name })
		c.require(at, !twice, "there are two of that name")
		c.ok(at.at("name"), checkParameterName(p.Name))
		added := parameter{name: p.Name, kind: choose(c, at, "type", p.Type, Float, Int, Bool, Trigger), damping: p.Damping, buffer: p.Buffer}
		var err error
		added.initial, err = added.valueOf(p.Default)
		c.ok(at.at("default"), err)
		c.within(at, "damping", p.Damping, 0, longestFade)
		c.within(at, "buffer", p.Buffer, 0, longestFade)
		c.require(at.at("damping"), p.Damping == 0 || added.kind == Float, "only a float can be damped")
		c.require(at.at("buffer"), p.Buffer == 0 || added.kind == Trigger, "only a trigger can be buffered")
		if p.Damping > 0 || p.Buffer > 0 {
			added.timing = len(c.definition.Parameters) + timingSize*len(c.timed)
			c.timed = append(c.timed, i)
		}
		c.parameters = append(c.parameters, added)
		fmt.Fprintf(&signature, "%q%s", p.Name, added.kind)
	}
	c.signature = unique.Make(signature.String())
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
	for i := range c.inferred.Layers {
		d := &c.inferred.Layers[i]
		l := &layer{index: i, name: d.name(), additive: d.Additive, rootShare: 1}
		at := d.place(i)
		twice := slices.ContainsFunc(c.layers, func(other *layer) bool { return other.name == l.name })
		c.require(at, !twice, "there are two of that name")
		c.require(at.at("modelSpace"), !d.ModelSpace || !d.Additive && d.Mask != nil, "a layer in model space needs a mask, and cannot be additive")
		l.weightBy = c.number(at.at("weight"), d.Weight)
		c.addMask(at.at("mask"), l, d.Mask)
		l.movesFeet = !l.additive && (l.mask == nil || slices.ContainsFunc(c.feet, func(foot int) bool { return l.mask[foot] > 0 }))
		c.require(at.at("states"), len(d.States) > 0, "it needs at least one state")
		c.addMachine(at, l, d)
		for j := range d.Shots {
			c.addShot(d.Shots[j].place(at, j), l, &d.Shots[j])
		}
		if c.err != nil {
			return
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

func (d *Shot) place(layer place, index int) place {
	return layer.at("shots", index).called("shot %.100q", d.Name)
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

// newState returns a state with its name and its events.
func (c *compiler) newState(at place, l *layer, d *State) *state {
	twice := slices.ContainsFunc(slices.Concat(l.states, l.shots), func(other *state) bool { return other.name == d.Name })
	c.require(at, !twice, "there are two of that name")
	c.require(at.at("name"), d.Name != "" && d.Name != AnyState, "a state needs a name, other than %q", AnyState)
	return &state{name: d.Name, onEnter: d.OnEnter, onLeave: d.OnLeave}
}

// addClips gives a state what it plays.
func (c *compiler) addClips(at place, l *layer, s *state, d *State) {
	c.require(at, d.Start == "" && len(d.Entries)+len(d.Exits)+len(d.Transitions)+len(d.States) == 0,
		"only a sub-state machine, which has states, takes a start, entries, transitions or exits")
	s.speed, s.entries = *cmp.Or(d.Speed, new(1.0)), []route{{to: s}}
	c.within(at, "speed", s.speed, -largest, largest)
	s.style, s.ownsRootMotion, s.skipFadingOut = c.styleOf(at, l, d), d.OwnsRootMotion, d.SkipFadingOut
	s.speedBy, s.matchSpeed = c.number(at.at("speedBy"), d.SpeedBy), c.number(at.at("matchSpeed"), d.MatchSpeed)
	switch {
	case c.err != nil:
	case d.Matching != nil:
		c.addMatcher(at, l, s, d)
		return
	case len(d.Blend) > 0 || len(d.Points) > 0 || d.Aim != "":
		c.require(at.at("clip"), d.Clip == "", "it has both a clip and a blend space")
		c.addBlend(at, l, s, d)
	case d.Clip != "":
		// A single pose has no second pass, in which its events would fire again.
		if s.style.loops() && !s.style.byFeet && c.read(at, d.Clip).Duration == 0 {
			s.style.once = true
		}
		s.space.points, s.space.width = []point{{stateClip: c.stateClip(d.Clip, s.style, nil)}}, 1
	}
	if c.err != nil {
		return
	}
	s.clips = s.space.clips()
	moves := false
	for _, p := range s.clips {
		s.turns, l.hasSpans = s.turns || p.turns, l.hasSpans || len(p.spans) > 0
		moves = moves || s.matchSpeed != none && c.velocity(p).length() > 0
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
		s.reference, err = c.Clip(d.Reference)
		c.ok(at.at("reference"), err)
		c.require(at.at("reference"), l.additive, "only an additive layer takes a reference")
		if err == nil && (d.Aim != "" || c.hasCurves()) {
			c.read(at.at("reference"), d.Reference)
		}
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

// longestFade is in seconds.
const longestFade = 3600

func (c *compiler) bindLayers() {
	for i, l := range c.layers {
		mode := sinew.Override
		if l.additive {
			mode = sinew.Additive
		} else if c.definition.Layers[i].ModelSpace {
			mode = sinew.ModelSpace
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
