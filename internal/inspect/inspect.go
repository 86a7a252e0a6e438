// Package inspect is what a tool sees of an animator: what shows, and why a transition is taken or not.
// Package animator sets its functions, so that they are no part of the API.
package inspect

var (
	// Layers describes each layer of an *animator.Animator, in the order of its definition.
	Layers func(animator any) []Layer
	// Spaces describes a state's or a shot's blend space, and then those within it, at an *animator.Animator's values.
	Spaces func(animator any, layer int, state string) []Space
	// Observe has a function called, within Evaluate, for each transition that an animator of an *animator.Graph takes.
	// Call it before the graph is shared.
	Observe func(graph any, observer func(Firing))
)

// A Layer is where one layer of an animator is.
type Layer struct {
	State  string  // The one that takes the transitions.
	Shot   string  // What plays in its place, if anything.
	Cycle  float64 // How far through its cycle the one of those that shows is, from 0 to 1.
	Weight float32 // The layer's own.
	// States and Clips are those that show, with their shares of the layer. An inertialized state counts while its offset decays.
	States, Clips []Share
	Transitions   []Transition // Those that lead from the state, in the order in which they are tried.
}

// A Share is how much something shows, from 0 to 1.
type Share struct {
	Name   string
	Weight float32
}

// A Ref names a transition of a layer's definition, by its index in the list of a sub-state machine, or with no name of the layer.
type Ref struct {
	Machine string
	Index   int
}

// A Transition is one way on from a state. One that leads into a sub-state machine, or out of it, is listed for each route.
type Transition struct {
	Ref
	To     string // The state that would play.
	Checks []Check
}

// A Check is one thing that a transition needs.
type Check struct {
	Need  string // Such as "speed > 0.5".
	Value string // What there is.
	Holds bool
}

// A Firing is a transition being taken.
type Firing struct {
	Transition
	Layer   int
	From    string
	Elapsed float64      // Seconds into the update.
	Passed  []Transition // Those that were tried before it.
}

// A Space is a blend space of one or two parameters.
type Space struct {
	Parameters []string
	At         [2]float64 // Their values, as far as damping has brought them.
	Points     []Point
	Edges      [][2]int // Between points, in two dimensions.
}

// A Point is a clip in a blend space, or another space. The weights of a space's points sum to 1.
type Point struct {
	Share
	At [2]float64
}
