package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/jsonfile"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/internal/textfile"
)

// A Scene is all that the user has chosen, and what a scene file holds. It names clips, joints
// and meshes as the library does. A name that the model lacks gives a warning, and is kept for when it is back.
type Scene struct {
	Files   []string `json:"files"`
	Clip    string   `json:"clip,omitempty"`
	Compare string   `json:"compare,omitempty"` // The clip of a second take.

	Time   float64    `json:"time"`
	Speed  float32    `json:"speed"`
	Paused bool       `json:"paused,omitempty"`
	Once   bool       `json:"once,omitempty"`
	Range  [2]float64 `json:"range,omitzero"` // What plays, in seconds. An end of 0 is the timeline's.

	Camera   Camera   `json:"camera"`
	Follow   bool     `json:"follow,omitempty"`
	Pose     string   `json:"pose"`
	InPlace  bool     `json:"inPlace,omitempty"`
	Hidden   []string `json:"hidden,omitempty"`
	Joint    string   `json:"joint,omitempty"`
	Overlays []string `json:"overlays,omitempty"`

	Fade        Fade                  `json:"fade,omitzero"`
	Layers      []Layer               `json:"layers,omitempty"`
	Morphs      map[string]float32    `json:"morphs,omitempty"`
	Expressions map[string]float32    `json:"expressions,omitempty"`
	Still       bool                  `json:"still,omitempty"` // The model's springs do not swing.
	Proportions map[string]Proportion `json:"proportions,omitempty"`
	Targets     []Target              `json:"targets,omitempty"`
	Graph       string                `json:"graph,omitempty"`
	Parameters  map[string]float32    `json:"parameters,omitempty"`

	Crowd     int    `json:"crowd,omitempty"` // How many characters there are, with the one at the origin.
	CrowdClip string `json:"crowdClip,omitempty"`
	Zones     []Zone `json:"zones,omitempty"`   // Only in a file. See [Session.AppliedZones].
	Preview   *Draft `json:"preview,omitempty"` // Only in a recovery file. See [Session.Draft].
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

const sceneVersion = 2

func newScene() Scene {
	return Scene{Speed: 1, Pose: Animated, Morphs: map[string]float32{}, Expressions: map[string]float32{}, Proportions: map[string]Proportion{}, Parameters: map[string]float32{}}
}

// IsJSON reports whether a path is that of a scene or a graph.
func IsJSON(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// IsScene tells a scene from a graph, which names no files.
func IsScene(path string) bool {
	if info, err := os.Stat(path); !IsJSON(path) || err != nil || !info.Mode().IsRegular() {
		return false
	}
	var keys map[string]json.RawMessage
	data, err := os.ReadFile(path)
	if err == nil && json.Unmarshal(textfile.UTF8(data), &keys) == nil {
		return keys["files"] != nil || keys["layers"] == nil
	}
	return !strings.Contains(string(data), `"states"`) // It is broken, and the reader that it was meant for will say how.
}

// withPaths returns a copy in which each path of a file is changed.
func (s Scene) withPaths(change func(string) string) Scene {
	s.Files, s.Zones = slices.Clone(s.Files), slices.Clone(s.Zones)
	paths := []*string{&s.Graph}
	for i := range s.Files {
		paths = append(paths, &s.Files[i])
	}
	for i := range s.Zones {
		paths = append(paths, &s.Zones[i].Model)
	}
	if s.Preview != nil {
		s.Preview = new(*s.Preview)
		paths = append(paths, &s.Preview.Model)
	}
	for _, path := range paths {
		if *path != "" && !modelfile.IsBuiltIn(*path) {
			*path = change(*path)
		}
	}
	return s
}

func writeScene(path string, s Scene) error {
	return jsonfile.Write(path, sceneVersion, s.withPaths(func(file string) string {
		if relative, err := filepath.Rel(filepath.Dir(path), file); err == nil { // It fails between drives.
			file = relative
		}
		if modelfile.IsBuiltIn(file) {
			return "./" + file
		}
		return filepath.ToSlash(file)
	}))
}

// ReadScene reads a scene file, whose path is absolute.
func ReadScene(path string) (Scene, error) {
	s := newScene()
	file, err := jsonfile.Read(path, sceneVersion, &s)
	if err != nil {
		return s, err
	}
	if place, err := s.check(); err != nil {
		return s, file.Fault(err, place...)
	}
	for _, m := range []*map[string]float32{&s.Morphs, &s.Expressions, &s.Parameters} {
		if *m == nil {
			*m = map[string]float32{}
		}
	}
	if s.Proportions == nil {
		s.Proportions = map[string]Proportion{}
	}
	return s.withPaths(func(file string) string {
		if file = filepath.FromSlash(file); filepath.IsAbs(file) {
			return file
		}
		return filepath.Join(filepath.Dir(path), file)
	}), nil
}

// check returns the first fault, and its place.
func (s *Scene) check() (place []any, err error) {
	fault := func(e error, at ...any) {
		if err == nil {
			place, err = at, e
		}
	}
	within := func(value, low, high float32, at ...any) {
		if value < low || value > high {
			fault(fmt.Errorf("it must be from %v to %v, not %v", low, high, value), at...)
		}
	}
	if len(s.Files) == 0 || slices.Contains(s.Files, "") {
		fault(errors.New("a scene needs one or more files"), "files")
	}
	if poses := []string{Animated, Rest, Bind}; !slices.Contains(poses, s.Pose) {
		fault(names.Missing("pose", s.Pose, poses), "pose")
	}
	for i, overlay := range s.Overlays {
		if !slices.Contains(Overlays, overlay) {
			fault(names.Missing("overlay", overlay, Overlays), "overlays", i)
		}
	}
	const day, far = 86400, 1e15
	within(s.Speed, -MaxSpeed, MaxSpeed, "speed")
	within(s.Camera.Distance, 0, far, "camera", "distance")
	within(s.Camera.FieldOfView, 0, 3, "camera", "fieldOfView")
	within(s.Fade.Start, 0, day, "fade", "start")
	within(s.Fade.Duration, 0, day, "fade", "duration")
	within(float32(s.Crowd), 0, MaxCrowd, "crowd")
	if len(s.Layers) > MaxLayers {
		fault(fmt.Errorf("there are %d, and the limit is %d", len(s.Layers), MaxLayers), "layers")
	}
	for i, layer := range s.Layers {
		within(layer.Weight, 0, 1, "layers", i, "weight")
	}
	for i, target := range s.Targets {
		within(target.Weight, 0, 1, "targets", i, "weight")
	}
	for i, zone := range s.Zones {
		within(zone.Density, MinDensity, 1, "zones", i, "density")
	}
	if s.Preview != nil {
		within(s.Preview.Density, MinDensity, 1, "preview", "zone", "density")
		within(float32(s.Preview.ID), 0, float32(len(s.Zones)), "preview", "replaces")
	}
	return place, err
}

// Switch puts a name in a list, or takes it out.
func Switch(list *[]string, name string, in bool) {
	*list = slices.DeleteFunc(slices.Clone(*list), func(n string) bool { return n == name })
	if in {
		*list = append(*list, name)
	}
}
