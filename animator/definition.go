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
	// FootEvent names an event that fires whenever a foot comes down, with the foot's
	// joint as its Text and the foot's index as its Number.
	FootEvent string `json:"footEvent,omitempty"`
	// Curves are added to those that the clips have, and replace any of the same name.
	Curves []ClipCurve `json:"curves,omitempty"`
	// Gaits stand in for what [Compile] would measure; see [Graph.Inferred].
	Gaits []Gait `json:"gaits,omitempty"`
	// Aliases are names that the definition may use wherever it names a clip.
	Aliases []Alias `json:"aliases,omitempty"`
}

// An Alias stands for one of the rig's clips, or for its mirror image. It hides any clip of its own
// name. So one graph serves rigs whose clips are named differently, with a list of aliases for each.
type Alias struct {
	Name string `json:"name"`
	Clip string `json:"clip"` // The rig's name for it, and not another alias.
	// Mirrored is as for [sinew.Clip.Mirrored]. The image also has the events and curves that the
	// definition gives the clip, but not its [Gait]: that is measured, unless the alias is given one.
	Mirrored bool `json:"mirrored,omitempty"`
}

// A Parameter is a value that the game sets and the graph reads.
type Parameter struct {
	Name    string        `json:"name"`
	Type    ParameterType `json:"type,omitempty"`
	Default any           `json:"default,omitempty"` // A number or a bool. Nil is 0, or false.
	// Damping makes a float ease towards the value that was set, and is the seconds that it takes to get half-way.
	Damping float64 `json:"damping,omitempty"`
	// Buffer is for how many seconds a trigger waits to be used before it expires. With 0 it never does.
	Buffer float64 `json:"buffer,omitempty"`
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

// A ClipEvent marks a moment or a stretch of a clip, in every state that plays it. Its fields are those of [skeleton.Event].
type ClipEvent struct {
	Clip          string  `json:"clip"`
	Name          string  `json:"name"`
	Time          float64 `json:"time"` // In seconds.
	Length        float64 `json:"length,omitempty"`
	Text          string  `json:"text,omitempty"`
	Number        float64 `json:"number,omitempty"`
	SkipFadingOut bool    `json:"skipFadingOut,omitempty"`
}

// A ClipCurve gives a clip a curve for [Animator.Curve], which runs straight from key to key.
type ClipCurve struct {
	Clip   string    `json:"clip"`
	Name   string    `json:"name"`
	Times  []float32 `json:"times"` // In seconds.
	Values []float32 `json:"values"`
}

// A Gait is how a clip meets the ground. What is nil is measured.
type Gait struct {
	Clip string `json:"clip"`
	// Velocity is over the ground along X and Z, in model units a second. It places
	// the clip in blend spaces, and is what MatchSpeed matches. Root motion stays the clip's own.
	Velocity []float64 `json:"velocity,omitzero"`
	// Contacts give the markers for [ByFeet], and the moments of FootEvent.
	Contacts []Contact `json:"contacts,omitzero"`
}

// A Contact is a time for which a foot is on the ground, in seconds. One that runs over a loop's end has an End past it.
type Contact struct {
	Foot  string  `json:"foot"` // A joint.
	Start float64 `json:"start"`
	End   float64 `json:"end"`
}

// A Layer is a state machine that has one of the rig's layers to itself.
type Layer struct {
	// Name is the rig's layer, which is added if the rig lacks it. Empty means "body".
	Name     string `json:"name,omitempty"`
	Additive bool   `json:"additive,omitempty"`
	// ModelSpace keeps the aim of the branches that Mask starts at; see [sinew.ModelSpace].
	ModelSpace bool `json:"modelSpace,omitempty"`
	// Mask gives joints a weight, which those below them inherit. The others have 0. Nil is 1 everywhere.
	Mask map[string]float32 `json:"mask,omitzero"`
	// Weight names a float parameter, from 0 to 1, for how much of the layer shows.
	Weight string `json:"weight,omitempty"`
	// Start is the first state, by default the first in the list.
	Start       string       `json:"start,omitempty"`
	States      []State      `json:"states"`
	Transitions []Transition `json:"transitions,omitempty"`
	// Shots are what [Animator.PlayShot] can play on the layer.
	Shots []Shot `json:"shots,omitempty"`
}

// A State plays a clip or a blend space, matches motion, or is a sub-state machine. With none of these, it shows the layers below.
type State struct {
	// Name is its own within the layer, whichever machines it lies in.
	Name string `json:"name"`
	Clip string `json:"clip,omitempty"`

	// Blend names the one or two number parameters that choose among Points.
	Blend  []string `json:"blend,omitempty"`
	Points []Point  `json:"points,omitempty"`
	// Aim names a joint, and makes the blend an aim offset on an additive layer. The first point is the neutral
	// pose. A point with no At is at the yaw and the pitch, in radians, by which it turns the joint from that pose.
	Aim string `json:"aim,omitempty"`

	// Matching, unless nil, chooses its clips by motion matching. Its cycles are then seconds, and it cannot be sought or played backwards.
	Matching *Matching `json:"matching,omitempty"`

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
	// OwnsRootMotion gives the state's travel in full while it fades in and out, and that of no other state.
	OwnsRootMotion bool `json:"ownsRootMotion,omitempty"`

	// OnEnter and OnLeave name events that fire as a transition into the state begins, and one out of it.
	OnEnter string `json:"onEnter,omitempty"`
	OnLeave string `json:"onLeave,omitempty"`
	// SkipFadingOut keeps all of its clips' events from firing once it has been left.
	SkipFadingOut bool `json:"skipFadingOut,omitempty"`

	// States make it a sub-state machine, which plays nothing itself. A transition to it goes on by
	// the first of Entries that is open, or else to Start, which is by default the first state.
	States  []State `json:"states,omitempty"`
	Entries []Route `json:"entries,omitempty"`
	Start   string  `json:"start,omitempty"`
	// Among its Transitions, [AnyState] means any of its own. One to [Exit] goes on
	// by the first of Exits that is open, and is closed while none is.
	Transitions []Transition `json:"transitions,omitempty"`
	Exits       []Route      `json:"exits,omitempty"`
}

// A Route is a way into or out of a sub-state machine, which is open while its conditions hold.
type Route struct {
	To   string   `json:"to"`
	When []string `json:"when,omitempty"`
}

// A Point places a clip in a blend space, or another blend space.
type Point struct {
	Clip string `json:"clip"`
	// At has a value for each parameter of the blend. Nil means the clip's ground speed,
	// or in two dimensions its velocity along X and Z, and for a blend space the mean of its clips'.
	At []float64 `json:"at,omitempty"`
	// Time, unless nil, holds the clip still at so many seconds. So one clip can give many poses.
	Time *float64 `json:"time,omitempty"`

	// Blend and Points, in place of Clip, are as a state's.
	Blend  []string `json:"blend,omitempty"`
	Points []Point  `json:"points,omitempty"`
}

// A Shot is a state that no transition leads to. The game plays it once over
// whatever state its layer is in, and it returns by itself; see [Animator.PlayShot].
// It cannot match motion, and holds still at a speed below 0.
type Shot struct {
	State
	// FadeIn and FadeOut are in seconds. The fade out ends as the shot does.
	FadeIn  float64 `json:"fadeIn,omitempty"`
	FadeOut float64 `json:"fadeOut,omitempty"`
	// Eased and Inertialize are as a transition's, and apply to both fades.
	Eased       bool `json:"eased,omitempty"`
	Inertialize bool `json:"inertialize,omitempty"`
	// Sections divide its clip, in order of time. Each lasts until the next starts.
	Sections []Section `json:"sections,omitempty"`
}

// A Section is a part of a shot's clip.
type Section struct {
	Name  string  `json:"name"`
	Start float64 `json:"start"` // In seconds.
	// Next is the section that follows: its own name to loop, or [Exit] to
	// end the shot. By default it is the next in the list, and Exit for the last.
	Next string `json:"next,omitempty"`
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

// AnyState is the From of a transition that leads from every state of its layer, or of its sub-state machine.
const AnyState = "*"

// Exit is the To that leaves a sub-state machine by its Exits, and the Next that ends a shot.
const Exit = ".."

// A Transition leads from one state to another. Those from [AnyState] are tried first,
// and then the others in the order listed, a machine's before those of the machines within it.
type Transition struct {
	// From and To are states or sub-state machines. From a machine is from any state in it.
	From string `json:"from"`
	To   string `json:"to"`
	// FromList, in place of From, makes it a transition from each. In a file it is a list in "from".
	FromList []string `json:"-" list:"from"`

	// When holds conditions that must all be true: "grounded", "!grounded", or
	// a comparison with a number by <, <=, >, >=, == or !=, such as "speed > 0.1".
	When []string `json:"when,omitempty"`
	// ExitTime, unless 0, is how many cycles of the state must have played. A
	// state that repeats can be left at that moment, and again in each later
	// cycle. One that plays once can be left from then on.
	ExitTime float64 `json:"exitTime,omitempty"`
	// Window, unless nil, has the two phases of the state's cycle between which
	// the transition is open, from 0 to 1. In a loop, {0.9, 0.1} runs over the end.
	Window []float64 `json:"window,omitempty"`
	// During names an event with a length. The transition is open only while the state is in one.
	During string `json:"during,omitempty"`

	Duration float64 `json:"duration,omitempty"` // Of the cross-fade, in seconds. 0 is a cut.
	Eased    bool    `json:"eased,omitempty"`    // The fade starts and ends gently.
	Offset   float64 `json:"offset,omitempty"`   // How far into its cycle the new state starts, from 0 to 1.
	// Inertialize takes the place of the cross-fade; see [sinew.Inertialize]. The old state stops at once,
	// and fires no more events. Root motion and curves ease from the old state's to the new one's.
	Inertialize bool `json:"inertialize,omitempty"`
	// InStep makes the new state go on from the phase of the old, and keeps the
	// two in step through the fade. They must loop, and agree in Sync, Axes and Reference.
	InStep bool `json:"inStep,omitempty"`

	Interruption Interruption `json:"interruption,omitempty"`
	// Restart lets a transition from AnyState or a machine lead to the state or the machine that the layer is already in.
	Restart bool `json:"restart,omitempty"`
}

// An Interruption says which transitions may be taken during another's fade.
// The layer's from [AnyState] may, unless it is [Never]. A sub-state machine's count as each of its states' own.
type Interruption string

// The kinds of interruption.
const (
	ByTarget Interruption = "target" // Those from the new state. It is the default.
	BySource Interruption = "source" // Those from the old state that have no exit time or window.
	ByEither Interruption = "either"
	Never    Interruption = "never"
)
