// Package saved has the stored forms of characters and animators. They name
// everything, so that another process can load them, and know nothing of a service.
package saved

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/jsonfile"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/skeleton"
)

const snapshotVersion = 2

// A Snapshot is a whole file.
type Snapshot struct {
	Character Character                  `json:"character"`
	Extras    map[string]json.RawMessage `json:"extras,omitempty"`
}

// Encode returns the snapshot in the newest version.
func (s *Snapshot) Encode() ([]byte, error) {
	return jsonfile.CompactWith(snapshotVersion, &Snapshot{Character: s.Character}, "extras", s.Extras)
}

// DecodeSnapshot reads any version.
func DecodeSnapshot(data []byte) (*Snapshot, error) {
	s := &Snapshot{Character: Character{Placement: mgl32.Ident4(), Rate: 1}, Extras: map[string]json.RawMessage{}}
	file, err := jsonfile.Decode("snapshot", data, snapshotVersion, s)
	if err != nil {
		return nil, err
	}
	// Version 1 kept a stack's results among the game's overrides.
	for i := 0; file.Version == 1 && i < len(s.Character.Overrides); i++ {
		s.Character.Overrides[i].Unowned = true
	}
	return s, nil
}

// A Character is all that the game has asked of one.
type Character struct {
	Placement    mgl32.Mat4 `json:"placement"`
	Value        uint32     `json:"value,omitempty"`
	Rate         uint8      `json:"rate"`
	FrozenFor    uint64     `json:"frozenFor,omitempty"` // Ticks: the age of its pose.
	Turn         *uint8     `json:"turn,omitempty"`      // At a rate above 1, how many frames past due it is in the next.
	Prop         string     `json:"prop,omitempty"`
	Invisible    bool       `json:"invisible,omitempty"`
	HiddenMeshes []Name     `json:"hidden,omitempty"`
	Shape        *Shape     `json:"shape,omitempty"`
	Layers       []Layer    `json:"layers,omitempty"`
	Plays        []Play     `json:"plays,omitempty"`
	Overrides    []Override `json:"overrides,omitempty"`
	TimeScale    *float64   `json:"timeScale,omitempty"` // The last that was not 0, at which fades take their ticks. None means 1.
	Stopped      bool       `json:"stopped,omitempty"`   // Its time scale is 0.
	Inertia      *Inertia   `json:"inertia,omitempty"`

	// The results of its stacks, and the state of their constraints by name.
	Constrained []Result                   `json:"constrained,omitempty"`
	Expressed   []AddedWeight              `json:"expressed,omitempty"` // What the stacks added to morphs.
	Constraints map[string]json.RawMessage `json:"constraints,omitempty"`
}

// A Name is a mesh or a clip.
type Name struct {
	Name     string   `json:"name"`
	Nth      int      `json:"nth,omitempty"` // How many before it have the same name.
	InPlace  *InPlace `json:"inPlace,omitempty"`
	Mirrored bool     `json:"mirrored,omitempty"`
}

// NameOf returns the name of one of a list.
func NameOf(all []string, index int) Name {
	n := Name{Name: all[index]}
	for _, name := range all[:index] {
		if name == n.Name {
			n.Nth++
		}
	}
	return n
}

// Find returns the name's index in a list. Kind is a singular noun, for the error.
func (n *Name) Find(kind string, all []string) (int, error) {
	seen := 0
	for i, name := range all {
		if name != n.Name {
			continue
		}
		if seen == n.Nth {
			return i, nil
		}
		seen++
	}
	return -1, names.Missing(kind, n.Name, all)
}

// InPlace is the root motion that is taken out of a clip.
type InPlace struct {
	Root string        `json:"root"`
	Axes skeleton.Axes `json:"axes"`

	Centered bool `json:"centered,omitempty"` // For motion matching.
}

// A Shape is a [skeleton.Shape].
type Shape struct {
	Morphs      map[string]float32    `json:"morphs,omitempty"`
	Proportions map[string]Proportion `json:"proportions,omitempty"`
	Floating    bool                  `json:"floating,omitempty"`
}

// A Proportion is a [skeleton.Proportion].
type Proportion struct {
	Length float32    `json:"length"`
	Scale  mgl32.Vec3 `json:"scale"`
}

// NewShape returns the stored form of a shape, with which it shares the morphs.
func NewShape(shape *skeleton.Shape) *Shape {
	s := &Shape{shape.Morphs, map[string]Proportion{}, shape.Floating}
	for name, proportion := range shape.Proportions {
		s.Proportions[name] = Proportion(proportion)
	}
	return s
}

// Shape is the inverse of NewShape. It is nil for nil.
func (s *Shape) Shape() *skeleton.Shape {
	if s == nil {
		return nil
	}
	shape := &skeleton.Shape{Morphs: s.Morphs, Proportions: map[string]skeleton.Proportion{}, Floating: s.Floating}
	for name, proportion := range s.Proportions {
		shape.Proportions[name] = skeleton.Proportion(proportion)
	}
	return shape
}

// A Layer is a character's weight and mask for one.
type Layer struct {
	Layer  string             `json:"layer"`
	Weight float32            `json:"weight"`
	Masked bool               `json:"masked,omitempty"`
	Mask   map[string]float32 `json:"mask,omitempty"` // The joints whose weight differs from their parent's, or for a root from 0.
}

// A Play is one clip on one layer.
type Play struct {
	Layer          string  `json:"layer"`
	Clip           *Name   `json:"clip,omitempty"`
	Instance       uint8   `json:"instance,omitempty"`
	Shown          *Name   `json:"shown,omitempty"`
	Reference      *Name   `json:"reference,omitempty"`
	ReferencePhase uint32  `json:"referencePhase,omitempty"`
	Mode           string  `json:"mode"`
	Cycle          float64 `json:"cycle"` // From 0 to 1.
	Duration       float64 `json:"duration"`
	Speed          float32 `json:"speed"`
	Weight         float32 `json:"weight"`
	Fade           *Fade   `json:"fade,omitempty"`
}

// A Fade belongs to a play that is on its way out.
type Fade struct {
	Share   float32 `json:"share"`
	Ticks   float32 `json:"ticks"`
	Left    uint64  `json:"left"`
	Eased   bool    `json:"eased,omitempty"`
	Waiting bool    `json:"waiting,omitempty"` // It starts when the layer's clips are resident.
}

// Modes are the names of package mix's, by value.
var Modes = []string{"loop", "once", "pingPong"}

// Validate checks a play's mode and numbers.
func (p *Play) Validate(maxWeight float32) error {
	if !slices.Contains(Modes, p.Mode) {
		return names.Missing("mode", p.Mode, Modes)
	}
	valid := p.Cycle >= 0 && p.Cycle <= 1 && p.Duration >= 0 && p.Duration <= math.MaxFloat32 && p.Weight >= 0 && p.Weight <= maxWeight
	if f := p.Fade; f != nil {
		valid = valid && f.Share >= 0 && f.Share <= 1 && f.Ticks >= 0.5 && f.Ticks < 1<<61 && f.Left < 1<<61
	}
	if !valid {
		return fmt.Errorf("a play on layer %q has a number out of range", p.Layer)
	}
	return nil
}

// An Override is a [skeleton.Override].
type Override struct {
	Joint       string     `json:"joint"`
	Weight      float32    `json:"weight"`
	Translation mgl32.Vec3 `json:"translation"`
	Rotation    mgl32.Vec4 `json:"rotation"`
	Scale       mgl32.Vec3 `json:"scale"`
	Unowned     bool       `json:"unowned,omitempty"` // It may be the game's or a stack's.
}

// An AddedWeight is added to a morph's.
type AddedWeight struct {
	Morph  Name    `json:"morph"`
	Weight float32 `json:"weight"`
}

// A Result is a joint that a stack holds. Results are most of a snapshot, so they leave out what is as at rest, and a weight of 1.
type Result struct {
	Joint       string      `json:"joint"`
	Weight      *float32    `json:"weight,omitempty"`
	Translation *mgl32.Vec3 `json:"translation,omitempty"`
	Rotation    mgl32.Vec4  `json:"rotation"`
	Scale       *mgl32.Vec3 `json:"scale,omitempty"`
}

// NewResult returns an override as a result, given its joint's rest pose.
func NewResult(o *Override, rest *skeleton.Transform) Result {
	return Result{o.Joint, unless(o.Weight, 1), unless(o.Translation, rest.Translation), o.Rotation, unless(o.Scale, rest.Scale)}
}

// Override is the inverse of NewResult.
func (r *Result) Override(rest *skeleton.Transform) Override {
	return Override{
		Joint: r.Joint, Weight: or(r.Weight, 1), Translation: or(r.Translation, rest.Translation), Rotation: r.Rotation, Scale: or(r.Scale, rest.Scale),
	}
}

func unless[T comparable](value, usual T) *T {
	if value == usual {
		return nil
	}
	return new(value)
}

func or[T any](value *T, usual T) T {
	if value == nil {
		return usual
	}
	return *value
}

// BuiltInKey is the name of a [BuiltIn] among a character's constraints.
const BuiltInKey = "sinew"

// BuiltIn is the state of Sinew's own constraints.
type BuiltIn struct {
	Pins    []Pin     `json:"pins,omitempty"`
	Swings  []Swing   `json:"swings,omitempty"`
	Springs []Springs `json:"springs,omitempty"`
	// FadedOut is how far the constraints have given way to a level of detail, from 0 to 1.
	FadedOut float32  `json:"fadedOut,omitempty"`
	Heights  []Height `json:"heights,omitempty"`
}

// Springs are a spring.State, which is known by the first joint that swings. They start at rest if Rows does not suit the rig.
type Springs struct {
	Joint     string     `json:"joint"`
	Rows      []float32  `json:"rows"`
	Placement mgl32.Mat4 `json:"placement"`
	Since     float64    `json:"since,omitempty"`
	Speed     float32    `json:"speed,omitempty"`
	Ahead     float64    `json:"ahead,omitempty"`
}

// A Height is the smoothed ground under a foot or a pelvis.
type Height struct {
	Joint    string     `json:"joint"`
	Point    mgl32.Vec3 `json:"point"`
	Normal   mgl32.Vec3 `json:"normal,omitzero"`
	Lag      float32    `json:"lag,omitempty"`
	Rate     float32    `json:"rate,omitempty"`
	Climbs   [2]float32 `json:"climbs,omitzero"`
	Velocity mgl32.Vec3 `json:"velocity,omitzero"`
	Farthest float32    `json:"farthest,omitempty"`
}

// A Swing is an aim whose target is behind it, or has just passed there.
type Swing struct {
	Joint   string  `json:"joint"`
	Bearing float32 `json:"bearing"`
	Lag     float32 `json:"lag,omitempty"`
}

// A Pin holds the ball of a foot to a place in the world.
type Pin struct {
	Toe     string     `json:"toe"`
	Shift   mgl32.Vec3 `json:"shift"`
	Anchor  mgl32.Vec3 `json:"anchor"`
	Planted bool       `json:"planted,omitempty"`
	Stepped float32    `json:"stepped,omitempty"`
}
