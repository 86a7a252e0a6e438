// Package scene is what the user has chosen in the viewer, as plain data, and the file that holds it.
package scene

import (
	"maps"
	"reflect"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// A Scene is all that the user has chosen. It names clips, joints
// and meshes as the library does. A name that the model lacks gives a warning, and is kept for when it is back.
type Scene struct {
	Files   []string `json:"files"`
	Clip    string   `json:"clip,omitempty"`
	Compare string   `json:"compare,omitempty"` // The clip of a second take.

	ShowSource bool   `json:"showSource,omitempty"` // What the clip was retargeted from plays beside it.
	Unmatched  string `json:"-"`                    // With no clip, the path of the source to show.

	Time   float64    `json:"time"`
	Speed  float32    `json:"speed"`
	Paused bool       `json:"paused,omitempty"`
	Once   bool       `json:"once,omitempty"`
	Range  [2]float64 `json:"range,omitzero"` // What plays, in seconds. An end of 0 is the timeline's.

	Camera       Camera   `json:"camera"`
	Follow       bool     `json:"follow,omitempty"`
	Pose         string   `json:"pose"`
	InPlace      bool     `json:"inPlace,omitempty"`
	Joint        string   `json:"joint,omitempty"`
	Overlays     []string `json:"overlays,omitempty"`
	NoSunkenTint bool     `json:"noSunkenTint,omitempty"` // What is under the ground keeps its colour.

	Setup
	Graph      string             `json:"graph,omitempty"`
	Parameters map[string]float32 `json:"parameters,omitempty"`

	Output   string `json:"output,omitempty"`   // Where the model was last saved.
	Compress *bool  `json:"compress,omitempty"` // With nil, it is saved compressed if the character is.
}

// A Camera is a [render.Camera] in a file.
type Camera struct {
	Target       mgl32.Vec3 `json:"target"`
	Distance     float32    `json:"distance"`
	Yaw          float32    `json:"yaw"`
	Pitch        float32    `json:"pitch"`
	FieldOfView  float32    `json:"fieldOfView,omitempty"`
	Orthographic bool       `json:"orthographic,omitempty"`
}

// A Fade goes from the clip to another, at a place on the timeline.
type Fade struct {
	To       string  `json:"to"`
	Start    float32 `json:"start"`
	Duration float32 `json:"duration"`
}

// A Layer plays a clip over those below.
type Layer struct {
	Clip     string  `json:"clip"`
	Weight   float32 `json:"weight"`
	Mask     string  `json:"mask,omitempty"` // A joint, which with those below it is all that the layer moves.
	Additive bool    `json:"additive,omitempty"`
}

// A Proportion resizes a bone.
type Proportion struct {
	Length float32 `json:"length"`
	Scale  float32 `json:"scale"`
}

// A Target is a point that a joint reaches for, or looks at.
type Target struct {
	Joint    string     `json:"joint"`
	Look     bool       `json:"look,omitempty"`
	Position mgl32.Vec3 `json:"position"`
	Weight   float32    `json:"weight"`
}

// The poses.
const (
	Animated = "animated"
	Rest     = "rest"
	Bind     = "bind"
)

// The limits of a scene.
const (
	MaxLayers = 8
	MaxCrowd  = 100_000
	MaxSpeed  = 16
)

// New returns a scene with nothing chosen.
func New() Scene {
	return Scene{Speed: 1, Pose: Animated, Setup: Setup{Morphs: map[string]float32{}, Expressions: map[string]float32{}, Proportions: map[string]Proportion{}}, Parameters: map[string]float32{}}
}

// Switch puts a name in a list, or takes it out.
func Switch(list *[]string, name string, in bool) {
	*list = slices.DeleteFunc(slices.Clone(*list), func(n string) bool { return n == name })
	if in {
		*list = append(*list, name)
	}
}

// The overlays.
const (
	Skeleton  = "skeleton"
	Axes      = "axes"
	Weights   = "weights"
	Wireframe = "wireframe"
	Normals   = "normals"
	Bounds    = "bounds"
	Trails    = "trails"
	Onion     = "onion"
	RootPath  = "path"
	Motion    = "motion"
	Springs   = "springs"
	Findings  = "findings"
)

// Overlays lists them in the order of the menu.
var Overlays = []string{Skeleton, Axes, Weights, Wireframe, Normals, Bounds, Trails, Onion, RootPath, Motion, Springs, Findings}

// Clone returns a copy that shares no memory.
func (s *Scene) Clone() Scene {
	c := *s
	c.Setup, c.Files, c.Overlays, c.Parameters = s.Setup.Clone(), slices.Clone(s.Files), slices.Clone(s.Overlays), maps.Clone(s.Parameters)
	if s.Compress != nil {
		c.Compress = new(*s.Compress)
	}
	return c
}

// Equal reports whether two scenes have the same values.
func (s *Scene) Equal(other *Scene) bool { return reflect.DeepEqual(s, other) }
