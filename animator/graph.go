package animator

import (
	"errors"
	"fmt"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/jsonfile"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/skeleton"
)

const graphVersion = 1

// A Graph is a [Definition] bound to a rig. It never changes, so any number of
// animators and goroutines may share it. After the rig or one of its clips is
// replaced, compile it again and carry animators over by [Animator.Snapshot].
type Graph struct {
	rig        *sinew.Rig
	definition *Definition
	parameters []parameter
	layers     []*layer // In the rig's order.
	stateClips []*stateClip
}

type parameter struct {
	name    string
	kind    ParameterType
	initial float64
}

// none is the index of no parameter.
const none = -1

type layer struct {
	name      string
	id        sinew.Layer
	additive  bool
	mask      skeleton.Mask
	rootShare float32 // The mask's weight at the root joint.
	weightBy  int
	states    []*state
	start     *state
	fromAny   []*transition
}

type state struct {
	name                string
	style               style
	space               space
	speed               float64
	speedBy, matchSpeed int
	turns               bool // One of its clips has yaw in its root motion.
	transitions         []*transition
}

// A style is what clips must have in common to play in step.
type style struct {
	once, pingPong, byFeet bool
	axes                   skeleton.Axes
	reference              *sinew.Clip
}

func (s style) loops() bool { return !s.once && !s.pingPong }

type transition struct {
	to                     *state
	when                   []condition
	exit, duration, offset float64
	interruption           Interruption
	eased, inStep, restart bool
}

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

// A ParameterID stands for one parameter of one graph. The zero value stands for none.
type ParameterID struct {
	graph *Graph
	index int
}

// Parameter returns the ID of a parameter. A miss names the nearest.
func (g *Graph) Parameter(name string) (ParameterID, error) {
	index, err := g.parameter(name)
	if err != nil {
		return ParameterID{}, fmt.Errorf("animator: %w", err)
	}
	return ParameterID{g, index}, nil
}

func (g *Graph) parameter(name string) (int, error) {
	return find("parameter", name, g.parameters, func(p parameter) string { return p.name })
}

func (l *layer) state(name string) (*state, error) {
	index, err := find("state", name, l.states, func(s *state) string { return s.name })
	if err != nil {
		return nil, err
	}
	return l.states[index], nil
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
