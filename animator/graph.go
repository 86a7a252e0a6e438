package animator

import (
	"errors"
	"fmt"
	"unique"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/inspect"
	"github.com/sinew/sinew/internal/jsonfile"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/skeleton"
)

const graphVersion = 2

// A Graph is a [Definition] bound to a rig. It never changes, so any number of
// animators and goroutines may share it. After the rig or one of its clips is
// replaced, compile it again and carry animators over by [Animator.Snapshot].
type Graph struct {
	rig        *sinew.Rig
	front      mgl32.Vec3 // The way that its model faces.
	definition *Definition
	inferred   *Definition // The compiler's own copy, with what it worked out filled in.
	parameters []parameter
	signature  unique.Handle[string] // The parameters' names and types.
	timed      []int                 // The parameters that are damped or buffered.
	layers     []*layer              // In the rig's order.
	stateClips []*stateClip
	aliases    map[string]*sinew.Clip

	matchingLayer *layer // The one that has matching states, or nil.

	curveNames, spanNames []string // Of all its clips' curves, and their events with a length.

	observer func(inspect.Firing) // Nil but in a tool.
}

type parameter struct {
	name            string
	kind            ParameterType
	initial         float64
	damping, buffer float64
	timing          int // With either, where its timing starts among an animator's values.
}

// none is the index of no parameter.
const none = -1

type layer struct {
	name      string
	id        sinew.Layer
	additive  bool
	hasSpans  bool // One of its clips has an event with a length.
	movesFeet bool // It overrides, and its mask lets the feet through.
	mask      skeleton.Mask
	rootShare float32 // The mask's weight at the root joint.
	weightBy  int
	states    []*state // With its sub-state machines, and all that they hold.
	shots     []*state
	start     *state
	fromAny   []*transition
	index     int // In the definition.
}

// A state is one that plays, or a sub-state machine, or a shot. Machines are
// flattened by the compiler, so a layer is only ever in a state that plays.
type state struct {
	name                string
	style               style
	space               space
	speed               float64
	speedBy, matchSpeed int
	turns               bool // One of its clips has yaw in its root motion.
	ownsRootMotion      bool
	skipFadingOut       bool
	transitions         []*transition
	shot                *shot    // Nil unless it is one.
	matcher             *matcher // Nil unless it matches motion.

	clips            []*stateClip // All that it may play.
	onEnter, onLeave string
	parent           *state  // The machine that it lies in, or nil.
	entries          []route // To the states that play. The last is always open, and for one of those leads to itself.
}

// within reports whether a state is another, or lies in it.
func (s *state) within(other *state) bool {
	for s != nil && s != other {
		s = s.parent
	}
	return s != nil
}

func (s *state) isMachine() bool { return s.entries[0].to != s }

// A route leads to a state that plays.
type route struct {
	to   *state
	when []condition
}

// A style is what clips must have in common to play in step.
type style struct {
	once, pingPong, byFeet bool
	matches                bool // Only a state's has it, so that no other is in step with a matching state.
	axes                   skeleton.Axes
	reference              *sinew.Clip
	referenceTime          float64
}

func (s style) loops() bool { return !s.once && !s.pingPong }

type transition struct {
	route
	target                 *state // The state or the machine that was named.
	exit, duration, offset float64
	window                 []float64
	during                 string
	interruption           Interruption
	inStep, restart        bool
	fadeKind
	ref inspect.Ref
}

// A fadeKind is how a change of state is smoothed.
type fadeKind struct{ eased, inertialize bool }

// timed reports whether the transition depends on where its state is.
func (t *transition) timed() bool { return t.exit != 0 || t.window != nil || t.during != "" }

// Compile checks a definition and binds it to a rig. It reads the keys of each
// clip that is named, loading streams to do so, and gives the rig the graph's
// layers and the in-place forms of its clips. An error names the layer, state,
// transition or parameter at fault.
func Compile(definition *Definition, rig *sinew.Rig) (*Graph, error) {
	graph, err := compile(definition, rig)
	if err != nil {
		return nil, fmt.Errorf("animator: %w", err)
	}
	return graph, nil
}

// Load reads a [Definition] from a JSON file and compiles it. An error also has the file and the line.
func Load(path string, rig *sinew.Rig) (*Graph, error) {
	var definition Definition
	file, err := jsonfile.Read(path, graphVersion, &definition)
	if err != nil {
		return nil, err
	}
	return compileFile(file, &definition, rig)
}

// LoadBytes is like [Load], for a file's bytes.
func LoadBytes(data []byte, rig *sinew.Rig) (*Graph, error) {
	var definition Definition
	file, err := jsonfile.Decode("graph", data, graphVersion, &definition)
	if err != nil {
		return nil, err
	}
	return compileFile(file, &definition, rig)
}

// Parse reads a graph's file without compiling it, for a game that adds to the definition first, as with each rig's aliases.
func Parse(data []byte) (*Definition, error) {
	var definition Definition
	if _, err := jsonfile.Decode("graph", data, graphVersion, &definition); err != nil {
		return nil, err
	}
	return &definition, nil
}

func compileFile(file *jsonfile.File, definition *Definition, rig *sinew.Rig) (*Graph, error) {
	graph, err := compile(definition, rig)
	if placed, ok := errors.AsType[*fault](err); ok {
		return nil, file.Fault(err, placed.path...)
	}
	return graph, err
}

// Definition returns what the graph was compiled from, such as for a tool to list
// its parameters. Changing that has no effect on the graph.
func (g *Graph) Definition() *Definition { return g.definition }

// Inferred returns a copy of the definition with all that [Compile] worked out filled in: the root joint, the
// place of each point, and the gait of each clip that it measured. That compiles to the same graph, so
// to overrule a part of it, change the copy and compile that, or put the part in the graph's file.
func (g *Graph) Inferred() *Definition { return jsonfile.Clone(g.inferred) }

// Clip returns the clip that the definition means by a name: that of an [Alias], or else the rig's own.
func (g *Graph) Clip(name string) (*sinew.Clip, error) {
	if clip := g.aliases[name]; clip != nil {
		return clip, nil
	}
	return g.rig.Clip(name)
}

// A ParameterID stands for one parameter of a definition, whichever rig that is compiled for. It serves
// every graph whose parameters have the same names and types, in the same order. The zero value stands for none.
type ParameterID struct {
	signature unique.Handle[string]
	index     int
}

// Parameter returns the ID of a parameter. A miss names the nearest.
func (g *Graph) Parameter(name string) (ParameterID, error) {
	index, err := g.parameter(name)
	if err != nil {
		return ParameterID{}, fmt.Errorf("animator: %w", err)
	}
	return ParameterID{g.signature, index}, nil
}

func (g *Graph) parameter(name string) (int, error) {
	return find("parameter", name, g.parameters, func(p parameter) string { return p.name })
}

func (l *layer) state(name string) (*state, error) { return findState("state", name, l.states) }

func findState(kind, name string, states []*state) (*state, error) {
	index, err := find(kind, name, states, func(s *state) string { return s.name })
	if err != nil {
		return nil, err
	}
	return states[index], nil
}

func find[T any](kind, name string, list []T, nameOf func(T) string) (int, error) {
	for i, item := range list {
		if nameOf(item) == name {
			return i, nil
		}
	}
	var all []string
	for _, item := range list {
		all = append(all, nameOf(item))
	}
	return none, names.Missing(kind, name, all)
}
