// Package state is what the viewer's parts share: the scene, the open models, and the last notice.
package state

import (
	"fmt"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/internal/modelfile"
)

// A State is what every part of the viewer reads and may change. One goroutine uses it.
type State struct {
	scene.Scene
	Library *library.Library
	Guests  map[string]*library.Library // The other models that zones use, by path. One that is loading, or bad, is nil.
	Notice  Notice

	// Editing names the edit or the save that is under way, if one is. The library must not be replaced meanwhile.
	Editing string

	Size       mgl32.Vec2 // Of the viewport, in points.
	PixelScale float32    // Pixels to a point.

	// Stale says that something that shows, other than the scene and the size, has changed since the last frame.
	Stale bool

	failure error // The last that was shown.
}

// New returns a state with nothing open.
func New() *State {
	return &State{Scene: scene.New(), Library: library.Empty(), Guests: map[string]*library.Library{}, Size: mgl32.Vec2{1280, 720}, PixelScale: 1}
}

// A Notice tells the user of the last thing that happened.
type Notice struct {
	Text  string
	Error bool
}

// Report shows an error, if there is one.
func (s *State) Report(err error) {
	if err != nil {
		s.Notice, s.failure = Notice{err.Error(), true}, err
	}
}

// Tell shows a text in place of the last notice.
func (s *State) Tell(text string) { s.Notice = Notice{Text: text} }

// TakeFailure returns the last error that was shown since the last call.
func (s *State) TakeFailure() error {
	err := s.failure
	s.failure = nil
	return err
}

// Selected returns the index of the selected joint, or -1.
func (s *State) Selected() int { return s.Library.Joint(s.Joint) }

// VertexCount returns how many vertices one character shows.
func (s *State) VertexCount() (count int) {
	for i, mesh := range s.Library.Model.Meshes {
		for _, primitive := range mesh.Primitives {
			if !slices.Contains(s.Hidden, s.Library.MeshNames[i]) {
				count += len(primitive.Positions)
			}
		}
	}
	return count
}

// ZoneLibrary returns the library of a zone's model, or nil until that has loaded.
func (s *State) ZoneLibrary(zone *scene.Zone) *library.Library {
	if zone.Model == "" {
		return s.Library
	}
	return s.Guests[zone.Model]
}

// Spare returns an error if writing to some paths would replace an open model, or a buffer or a texture of one.
func (s *State) Spare(paths ...string) error { return s.spare(paths, "") }

// SpareExcept lets one model's own file be replaced.
func (s *State) SpareExcept(path, model string) error { return s.spare([]string{path}, model) }

func (s *State) spare(paths []string, model string) error {
	var inputs modelfile.Inputs
	for _, l := range append(slices.Collect(maps.Values(s.Guests)), s.Library) {
		if l == nil {
			continue
		}
		for source, file := range l.Sources {
			if source != model {
				inputs.Add(source)
			}
			inputs.AddDependencies(source, file)
		}
		for _, step := range l.Steps {
			for _, read := range step.Read {
				inputs.Add(read)
			}
		}
	}
	for _, path := range paths {
		if role := inputs.Role(path); role != "" {
			return fmt.Errorf("%s is %s; write somewhere else", path, role)
		}
	}
	return nil
}
