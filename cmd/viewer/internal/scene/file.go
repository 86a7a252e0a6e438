package scene

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinew/sinew/internal/jsonfile"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/internal/recipe"
	"github.com/sinew/sinew/internal/textfile"
)

// A File is a scene as it is stored.
type File struct {
	Scene
	Steps   []*recipe.Step `json:"steps,omitempty"` // What has been done to the files.
	Zones   []Zone         `json:"zones,omitempty"`
	Preview *Draft         `json:"preview,omitempty"` // Only in a recovery file.
}

const version = 2

// IsJSON reports whether a path is that of a scene or a graph.
func IsJSON(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// IsScene reports whether a path is that of a scene, or of a recipe, which opens as one. Other JSON is a graph.
func IsScene(path string) bool {
	keys, text, ok := peek(path)
	if keys != nil {
		return keys["files"] != nil || keys["layers"] == nil
	}
	return ok && !strings.Contains(text, `"states"`) // It is broken, and the reader that it was meant for will say how.
}

// IsRecipe reports whether a path is that of a recipe for `bake build`.
func IsRecipe(path string) bool {
	keys, text, _ := peek(path)
	return keys["character"] != nil || keys == nil && strings.Contains(text, `"character"`)
}

// peek returns a JSON file's text and, unless that is broken, its keys.
func peek(path string) (keys map[string]json.RawMessage, text string, ok bool) {
	if info, err := os.Stat(path); !IsJSON(path) || err != nil || !info.Mode().IsRegular() {
		return nil, "", false
	}
	data, _ := os.ReadFile(path) // The reader gives the error.
	data = textfile.UTF8(data)
	if json.Unmarshal(data, &keys) != nil {
		keys = nil
	}
	return keys, string(data), true
}

// withPaths returns a copy in which each path of a file is changed.
func (s File) withPaths(change func(string) string) File {
	s.Files, s.Zones = slices.Clone(s.Files), slices.Clone(s.Zones)
	paths := []*string{&s.Graph, &s.Output}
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
	changed := func(path string) string {
		if path == "" || modelfile.IsBuiltIn(path) {
			return path
		}
		return change(path)
	}
	for _, path := range paths {
		*path = changed(*path)
	}
	s.Steps = slices.Clone(s.Steps)
	for i, step := range s.Steps {
		s.Steps[i] = new(step.WithPaths(changed))
	}
	return s
}

// Write writes the file whole or not at all. Its path is absolute.
func (s File) Write(path string) error {
	return jsonfile.Write(path, version, s.withPaths(func(file string) string { return modelfile.Relative(filepath.Dir(path), file) }))
}

func readRecipe(path string) (File, error) {
	r, err := recipe.Load(path)
	if err != nil {
		return File{}, err
	}
	s := File{Scene: New()}
	r = r.Resolved()
	s.Files, s.Output, s.Compress = []string{r.Character}, r.Output, r.Compress
	for i := range r.Steps {
		s.Steps = append(s.Steps, &r.Steps[i])
	}
	return s, nil
}

// Read reads a scene file or a recipe, whose path is absolute.
func Read(path string) (File, error) {
	if IsRecipe(path) {
		return readRecipe(path)
	}
	s := File{Scene: New()}
	file, err := jsonfile.Read(path, version, &s)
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
func (s *File) check() (place []any, err error) {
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
	for i, step := range s.Steps {
		if err := cmp.Or(step, &recipe.Step{}).Validate(); err != nil {
			fault(err, "steps", i)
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
