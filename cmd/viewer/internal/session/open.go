package session

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/viewport"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/internal/textfile"
)

// Open reads models, folders of them, a graph or a scene, in the background. Clips with no
// meshes go on the open character, unless they are opened alone. Then, which may be nil, follows success.
func (s *Session) Open(paths []string, alone bool, then func() error) {
	var models []string
	graph := ""
	for _, path := range paths {
		switch path = library.Absolute(path); {
		case scene.IsScene(path):
			s.openScene(path, then)
			return
		case scene.IsJSON(path):
			graph = path
		default:
			models = append(models, path)
		}
	}
	finish := func() (err error) {
		if graph != "" {
			err = s.Animator.RunGraph(graph)
		}
		if err != nil && !s.Animator.Running() {
			s.Graph, s.Follow = graph, true // So that it starts once it, or the model, is mended.
		}
		if err == nil && textfile.NeedsGuess(graph) {
			s.Library.Warn(graph, textfile.Guessed)
			s.Tell(filepath.Base(graph) + ": " + textfile.Guessed)
		}
		if err == nil && then != nil {
			err = then()
		}
		return err
	}
	if len(models) == 0 && len(s.Files) > 0 {
		s.Report(finish())
		return
	}
	if len(models) == 0 {
		models = []string{modelfile.Demo}
	}
	s.openModels(models, alone, finish)
}

// openModels keeps the steps if the models only add to what is open.
func (s *Session) openModels(models []string, alone bool, then func() error) {
	open, onto, plan := s.Library, s.Library, s.Library.Plan(s.Output)
	if alone {
		onto = library.Empty()
	}
	read := func() (*library.Library, error) {
		l, err := s.Loader.Reader.ReadOnto(onto, models)
		if err == nil && l.Extends(open) {
			l = l.Follow(plan)
		}
		return l, err
	}
	s.Loader.Load(models, read, func(l *library.Library) error {
		use := func() error {
			if err := s.show(l, models); err != nil {
				return err
			}
			defer s.Edits.Forget()
			return errors.Join(then(), l.StepFault())
		}
		if l.Extends(open) || !s.Edits.Unsaved() && !s.Poser.Unsaved() {
			return use()
		}
		return s.confirm(use, false)
	})
}

// confirm does something that loses work, once the user has agreed.
func (s *Session) confirm(action func() error, losesZones bool) error {
	if s.Confirm == nil {
		return action()
	}
	s.Confirm(func() { s.Report(action()) }, losesZones)
	return nil
}

// show starts on a newly opened library, at the first clip of the paths that were added.
func (s *Session) show(l *library.Library, added []string) error {
	before := s.Scene
	another, extends := l.Path != s.Library.Path, l.Extends(s.Library)
	if another {
		s.Scene = scene.New()
		s.Speed, s.Overlays, s.InPlace, s.ShowSource = before.Speed, before.Overlays, before.InPlace, before.ShowSource
	}
	if err := s.setLibrary(l); err != nil {
		s.Scene = before
		return err
	}
	if !extends {
		s.History.KeepLasting()
		s.Output, s.Path = "", "" // The scene's file may be the only one with the old steps, so saving must not replace it unasked.
		s.Edits.MarkSaved(nil, "")
	}
	if another {
		s.View.SetView(viewport.ThreeQuarter)
	}
	first := firstClip(l, added)
	if first >= 0 {
		s.Timeline.Play(l.ClipNames[first])
	}
	s.View.Frame()
	notes := firstWarnings(l)
	if i := slices.IndexFunc(l.Origins, func(o library.Origin) bool { return o.Retargeted }); i >= 0 {
		notes = append(notes, fmt.Sprintf("Retargeted %s onto %s. V shows or hides the source.", filepath.Base(l.Origins[max(i, first)].Path), filepath.Base(l.Path)))
	}
	s.Tell(strings.Join(notes, "\n"))
	return nil
}

// firstClip returns the first that came from some paths, or -1. It passes over the single pose that an FBX character often has for a take.
func firstClip(l *library.Library, paths []string) int {
	first := -1
	for i, o := range l.Origins {
		switch {
		case !slices.Contains(paths, o.Path) && !slices.Contains(paths, filepath.Dir(o.Path)):
		case l.Model.Clips[i].Duration > library.LongestPose:
			return i
		case first < 0:
			first = i
		}
	}
	return first
}

// firstWarnings returns as many as a notice has room for.
func firstWarnings(l *library.Library) []string {
	return slices.Clone(l.Warnings[:min(len(l.Warnings), 3)])
}

// setLibrary replaces the character, and keeps the scene.
func (s *Session) setLibrary(l *library.Library) error {
	if err := s.Stage.SetLibrary(l); err != nil {
		return err
	}
	if s.exporting() { // It would be of two models.
		s.Export.CancelExport()
		s.Report(errors.New("the export was stopped, since the model has changed; export again"))
	}
	s.Files = l.Paths
	s.Clip = s.standIn.choose(l, s.Clip)
	s.Checks.Start()
	return nil
}

// A standIn is a clip that plays while the library lacks the one that was chosen.
type standIn struct{ clip, chosen string }

// choose returns the clip to play of a new library, given the one that plays now.
func (s *standIn) choose(l *library.Library, clip string) string {
	switch {
	case clip == s.clip && l.Clip(s.chosen) >= 0:
		clip, *s = s.chosen, standIn{}
	case l.Clip(clip) < 0 && len(l.ClipNames) > 0:
		clip, *s = l.ClipNames[0], standIn{l.ClipNames[0], clip}
	}
	return clip
}
