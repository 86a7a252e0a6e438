package session

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/sinew/sinew/cmd/viewer/internal/history"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/viewport"
	"github.com/sinew/sinew/internal/textfile"
)

// openScene replaces everything. The caller has asked about the work that is unsaved now.
func (s *Session) openScene(path string, then func() error) {
	file, err := scene.Read(path)
	if err != nil {
		s.Report(err)
		return
	}
	plan, givenUp := library.Plan{Steps: file.Steps, Output: file.Output}, s.stored()
	read := func() (*library.Library, error) {
		l, err := s.Loader.Reader.ReadEdited(file.Files, plan)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return l, nil
	}
	s.Loader.Load(file.Files, read, func(l *library.Library) error {
		use := func() error {
			if err := s.showScene(path, file, l); err != nil {
				return err
			}
			defer s.Edits.Forget()
			if then == nil {
				return l.StepFault()
			}
			return errors.Join(then(), l.StepFault())
		}
		if s.Unsaved() && !sameWork(givenUp, s.stored()) { // A scene whose model was missing opens whenever that appears.
			return s.confirm(use, s.Zones.Unsaved())
		}
		return use()
	})
}

// showScene starts on a scene whose files have been read. An error changes nothing.
func (s *Session) showScene(path string, file scene.File, l *library.Library) error {
	file.MigrateClipNames(l)
	useZones, err := s.Zones.Prepare(file)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if textfile.NeedsGuess(path) {
		l.Warn(path, textfile.Guessed)
	}
	l.Warn(path, file.MissingFrom(l)...)
	s.Tell(strings.Join(firstWarnings(l), "\n"))
	before := s.Scene
	s.Scene, s.standIn = file.Scene, standIn{}
	if err := s.setLibrary(l); err != nil {
		s.Scene = before
		return err
	}
	useZones()
	*s.History = history.History{}
	s.View.Framing = viewport.Framing{Wanted: file.Camera.Distance == 0, Crowds: true, Placed: true}
	file.Zones, _ = s.Zones.Stored() // An empty list becomes nil, as Unsaved expects.
	s.markSaved(path, file)
	if scene.IsRecipe(path) { // Saving the scene must not replace it.
		s.Path, s.Overlays = "", before.Overlays
	}
	s.adoptRecovery()
	if file.Camera == (scene.Camera{}) {
		s.Camera = s.View.ViewAngles(viewport.ThreeQuarter)
	}
	return nil
}

// markSaved notes which file is the scene's, and what work that has.
func (s *Session) markSaved(path string, file scene.File) {
	s.Path = path
	s.Zones.MarkSaved(file.Zones)
	s.Edits.MarkSaved(file.Steps, path)
	s.Poser.MarkSaved(file.Offsets)
}

// Save writes the scene with its steps, whole or not at all. A zone that is still a preview is not part of it.
func (s *Session) Save(path string) error {
	if len(s.Files) == 0 {
		return errors.New("there is nothing to save: no file is open")
	}
	if err := s.Spare(path); err != nil {
		return err
	}
	file, path := s.stored(), library.Absolute(path)
	file.Preview = nil
	if err := file.Write(path); err != nil {
		return err
	}
	s.markSaved(path, file)
	if s.Tell("Saved " + filepath.Base(path) + "."); len(file.Steps) > 0 {
		s.Notice.Text += " It has the edits as steps; File > Save the model writes their result."
	}
	return nil
}

// stored returns all that a file can hold of the session.
func (s *Session) stored() scene.File {
	file := scene.File{Scene: s.Clone(), Steps: s.Edits.Steps()}
	file.Zones, file.Preview = s.Zones.Stored()
	return file
}
