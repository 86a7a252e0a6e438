package animator

// A Definition describes a graph by name, in code or as JSON. [Compile] binds it to a rig.
type Definition struct {
	Parameters []Parameter `json:"parameters,omitempty"`
	Layers     []Layer     `json:"layers"`
	Root       Root        `json:"root,omitzero"`
	// Footsteps names two events, one for each foot. In clips that have them,
	// they are the markers for [ByFeet], which otherwise finds its own.
	Footsteps []string `json:"footsteps,omitempty"`
	// Events are added to those that the clips have.
	Events []ClipEvent `json:"events,omitempty"`
}

// A Parameter is a value that the game sets and the graph reads.
type Parameter struct {
	Name    string        `json:"name"`
	Type    ParameterType `json:"type,omitempty"`
	Default any           `json:"default,omitempty"` // A number or a bool. Nil is 0, or false.
}

// A ParameterType is what a parameter holds.
type ParameterType string

// The types of a parameter.
const (
	Float   ParameterType = "float" // The default.
	Int     ParameterType = "int"
	Bool    ParameterType = "bool"
	Trigger ParameterType = "trigger" // It is true from when it is fired until a transition uses it.
)

// A Root says where root motion comes from.
type Root struct {
	// Joint is by default the one that the graph's clips seem to travel by, if any.
	Joint string `json:"joint,omitempty"`
	// Axes are some of "x", "y", "z" and "yaw", in model space. Nil means all but "y".
	Axes []string `json:"axes,omitzero"`
}

// A ClipEvent marks a moment of a clip, in every state that plays it.
type ClipEvent struct {
	Clip string  `json:"clip"`
	Name string  `json:"name"`
	Time float64 `json:"time"` // In seconds.
}

// A Layer is a state machine that has one of the rig's layers to itself.
type Layer struct {
	// Name is the rig's layer, which is added if the rig lacks it. Empty means "body".
	Name     string `json:"name,omitempty"`
	Additive bool   `json:"additive,omitempty"`
	// Mask gives joints a weight, which those below them inherit. The others have 0. Nil is 1 everywhere.
	Mask map[string]float32 `json:"mask,omitzero"`
	// Weight names a float parameter, from 0 to 1, for how much of the layer shows.
	Weight string `json:"weight,omitempty"`
	// Start is the first state, by default the first in the list.
	Start       string       `json:"start,omitempty"`
	States      []State      `json:"states"`
	Transitions []Transition `json:"transitions,omitempty"`
}

// A State plays a clip or a blend space. With neither, it shows the layers below.
type State struct {
	Name string `json:"name"`
	Clip string `json:"clip,omitempty"`

	// Blend names the one or two number parameters that choose among Points.
	Blend  []string `json:"blend,omitempty"`
	Points []Point  `json:"points,omitempty"`

	Mode Mode `json:"mode,omitempty"`
	Sync Sync `json:"sync,omitempty"`

	// Speed multiplies the rate of play: new(-1.0) is backwards, and new(0.0) holds still. Nil means 1.
	Speed *float64 `json:"speed,omitempty"`
	// SpeedBy names a number parameter that multiplies it too.
	SpeedBy string `json:"speedBy,omitempty"`
	// MatchSpeed names a number parameter with the character's speed, in model
	// units a second. The clips play at the rate at which their feet keep up with it.
	MatchSpeed string `json:"matchSpeed,omitempty"`

	// Axes, unless nil, stand in for those of [Root], as for a climb that takes "y".
	Axes []string `json:"axes,omitzero"`
	// Reference is the clip whose first frame an additive layer takes the
	// difference from. By default each clip is its own.
	Reference string `json:"reference,omitempty"`
}

// A Point places a clip in a blend space.
type Point struct {
	Clip string `json:"clip"`
	// At has a value for each parameter of the blend. Nil means the clip's
	// ground speed, or in two dimensions its velocity along X and Z.
	At []float64 `json:"at,omitempty"`
}

// A Mode is what a state does at the end of its clips.
type Mode string

// The modes of a state.
const (
	Loop     Mode = "loop" // The default.
	Once     Mode = "once" // It holds the end.
	PingPong Mode = "pingPong"
)

// A Sync is how the clips of a state keep in step.
type Sync string

// The ways to keep in step.
const (
	// ByTime keeps every clip at the same share of its length. It is the default.
	ByTime Sync = "time"
	// ByFeet has the same foot under the body at the same moment, wherever each clip starts
	// and however many strides it has. A clip that takes no steps runs at its own pace.
	ByFeet Sync = "feet"
)

// AnyState is the From of a transition that leads from every state of its layer.
const AnyState = "*"

// A Transition leads from one state to another. Those from [AnyState] are tried
// first, and then the others, each in the order listed.
type Transition struct {
	From string `json:"from"`
	To   string `json:"to"`

	// When holds conditions that must all be true: "grounded", "!grounded", or
	// a comparison with a number by <, <=, >, >=, == or !=, such as "speed > 0.1".
	When []string `json:"when,omitempty"`
	// ExitTime, unless 0, is how many cycles of the state must have played. A
	// state that repeats can be left at that moment, and again in each later
	// cycle. One that plays once can be left from then on.
	ExitTime float64 `json:"exitTime,omitempty"`

	Duration float64 `json:"duration,omitempty"` // Of the cross-fade, in seconds. 0 is a cut.
	Eased    bool    `json:"eased,omitempty"`    // The fade starts and ends gently.
	Offset   float64 `json:"offset,omitempty"`   // How far into its cycle the new state starts, from 0 to 1.
	// InStep makes the new state go on from the phase of the old, and keeps the
	// two in step through the fade. They must loop, and agree in Sync, Axes and Reference.
	InStep bool `json:"inStep,omitempty"`

	Interruption Interruption `json:"interruption,omitempty"`
	// Restart lets a transition from AnyState lead from a state to itself.
	Restart bool `json:"restart,omitempty"`
}

// An Interruption says which transitions may be taken during another's fade.
// Those from [AnyState] may, unless it is [Never].
type Interruption string

// The kinds of interruption.
const (
	ByTarget Interruption = "target" // Those from the new state. It is the default.
	BySource Interruption = "source" // Those from the old state that have no exit time.
	ByEither Interruption = "either"
	Never    Interruption = "never"
)
