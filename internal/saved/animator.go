package saved

import (
	"errors"

	"github.com/sinew/sinew/internal/jsonfile"
	"github.com/sinew/sinew/skeleton"
)

const animatorVersion = 2

// AnimatorKey is an animator's among a snapshot's extras.
const AnimatorKey = "animator"

// An Animator is one's parameters, and its place in each layer of its graph.
type Animator struct {
	Speed      float64        `json:"speed"`
	RootMotion uint8          `json:"rootMotion,omitempty"`
	Values     map[string]any `json:"values,omitempty"`
	Layers     []Machine      `json:"layers"`

	Resend  bool              `json:"resend,omitempty"` // The character's prop or time scale has changed since the last update.
	Timings map[string]Timing `json:"timings,omitempty"`
	Warps   []Warp            `json:"warps,omitempty"`
	Skipped float64           `json:"skipped,omitempty"` // The seconds that its layers are behind its character, since it is distant.

	Teleported bool `json:"teleported,omitempty"` // It was teleported after those seconds, so their travel is dropped.
	// RootMotionPending says that root motion has been put into the pose, or taken out of it, since the last update.
	RootMotionPending bool `json:"rootMotionPending,omitempty"`

	Steering *Steering `json:"steering,omitempty"`
}

// Coasting is the rate of phase and the weight at which a layer plays the time that was skipped.
type Coasting struct {
	Rate   float64 `json:"rate"`
	Weight float32 `json:"weight"`
}

// A Timing is where a damped parameter is going and how fast, or the seconds that are left of a trigger's buffer.
type Timing struct {
	Target   float64 `json:"target,omitempty"`
	Velocity float64 `json:"velocity,omitempty"`
	Left     float64 `json:"left,omitempty"`
}

// A Warp is where an event with a length is to end.
type Warp struct {
	Event  string     `json:"event"`
	Place  [3]float32 `json:"place"`
	Facing [3]float32 `json:"facing,omitzero"`
	Layer  string     `json:"layer,omitempty"` // Once it has started.
	Turned float64    `json:"turned,omitempty"`
}

// Encode returns the animator in the newest version.
func (a *Animator) Encode() ([]byte, error) { return jsonfile.Compact(animatorVersion, a) }

// DecodeAnimator reads any version.
func DecodeAnimator(data []byte) (*Animator, error) {
	if data == nil {
		return nil, errors.New("the snapshot has no animator")
	}
	a := &Animator{Speed: 1}
	_, err := jsonfile.Decode("the snapshot's animator", data, animatorVersion, a)
	return a, err
}

// A Machine is an animator's place in one layer.
type Machine struct {
	SyncGroup
	Name       string      `json:"name"`
	State      string      `json:"state"`
	Phase      float64     `json:"phase"`
	Progress   float64     `json:"progress"`
	Checked    float64     `json:"checked"`
	Fresh      bool        `json:"fresh,omitempty"`
	Transition *Transition `json:"transition,omitempty"`
	Outgoing   []Outgoing  `json:"fades,omitempty"`
	Requests   []Request   `json:"requests,omitempty"`
	Coasting   Coasting    `json:"coasting,omitzero"`

	// If State is a shot: the state machine beneath it, the section that plays, and the one to follow.
	Base    *Machine `json:"base,omitempty"`
	Section string   `json:"section,omitempty"`
	Next    string   `json:"next,omitempty"`
}

// A Ramp is the timing of a fade, in seconds.
type Ramp struct {
	Left     float64 `json:"left"`
	Duration float64 `json:"duration"`
	Eased    bool    `json:"eased,omitempty"`
}

// A Transition is the one into a machine's state.
type Transition struct {
	Ramp
	From         string  `json:"from"`
	Interruption string  `json:"interruption,omitempty"`
	InStep       bool    `json:"inStep,omitempty"`
	Tempo        float64 `json:"tempo,omitempty"`
	Match        float64 `json:"match,omitempty"`
}

// Outgoing is a state that has been left, and is fading out.
type Outgoing struct {
	SyncGroup
	Ramp
	Rate  float64 `json:"rate"`
	Share float32 `json:"share"`
	State string  `json:"state,omitempty"` // Version 1 has none.

	Inertialized bool `json:"inertialized,omitempty"`
}

// A Request is a call that takes effect at the next update.
type Request struct {
	Enter   string  `json:"enter,omitempty"`
	Seconds float64 `json:"seconds"`
	Advance bool    `json:"advance,omitempty"`

	Start    bool   `json:"start,omitempty"` // The layer is yet to enter its first state.
	Shot     string `json:"shot,omitempty"`  // To play from Section, or with Queue, to go on to that.
	Section  string `json:"section,omitempty"`
	Queue    bool   `json:"queue,omitempty"`
	StopShot bool   `json:"stopShot,omitempty"`
}

// A SyncGroup is clips that play in step.
type SyncGroup struct {
	Tracks       []Track       `json:"tracks,omitempty"`
	PhasePlayed  float64       `json:"odometer,omitempty"`
	RecentEvents []RecentEvent `json:"echoes,omitempty"`
	OpenEvents   []OpenEvent   `json:"open,omitempty"`
}

// An OpenEvent is one with a length that has begun and not ended.
type OpenEvent struct {
	Name   string  `json:"name"`
	Clip   string  `json:"clip"`
	State  string  `json:"state"`
	Text   string  `json:"text,omitempty"`
	Number float64 `json:"number,omitempty"`
	Weight float32 `json:"weight"`
}

// A RecentEvent is one that other clips of a group must not repeat.
type RecentEvent struct {
	Name        string  `json:"name"`
	Text        string  `json:"text,omitempty"`
	Clip        string  `json:"clip"`
	PhasePlayed float64 `json:"odometer"`
}

// A Track is one clip of a group.
type Track struct {
	StateClip
	Position      float64 `json:"position"`
	Rate          float64 `json:"rate"`
	Weight        float32 `json:"weight"`
	InitialWeight float32 `json:"was,omitempty"`
	Sent          Sent    `json:"sent,omitzero"`
}

// Sent is a track's position and rate in the service, which may be a little apart from the
// animator's, and the duration of the clip that is shown. With another, those do not hold.
type Sent struct {
	Position float64 `json:"position"`
	Rate     float64 `json:"rate"`
	Duration float64 `json:"duration"`
}

// A StateClip is a clip and the way in which a state plays it.
type StateClip struct {
	Clip      string        `json:"clip"`
	Once      bool          `json:"once,omitempty"`
	PingPong  bool          `json:"pingPong,omitempty"`
	ByFeet    bool          `json:"byFeet,omitempty"`
	Axes      skeleton.Axes `json:"axes,omitempty"`
	Reference string        `json:"reference,omitempty"`

	ReferenceTime float64 `json:"referenceTime,omitempty"`
	Held          bool    `json:"held,omitempty"`
	HeldAt        float64 `json:"heldAt,omitempty"`
}
