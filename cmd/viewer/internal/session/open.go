package session

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/internal/textfile"
)

// A loader is the state of reading files.
type loader struct {
	// Loading names what is being read, if anything is.
	Loading string

	reader  library.Reader
	request int      // Counts them, so that only the last takes effect.
	tried   []string // The paths of a request that failed, which is made again when they change.
	retry   func()
	watcher *watcher
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil && !modelfile.IsBuiltIn(path) {
		return whole
	}
	return path
}

// Open reads models, folders of them, a graph or a scene, in the background. Clips with no
// meshes go on the open character, unless they are opened alone. Then, which may be nil, follows success.
func (s *Session) Open(paths []string, alone bool, then func() error) {
	var models []string
	graph := ""
	for _, path := range paths {
		switch path = absolute(path); {
		case IsScene(path):
			s.openScene(path, then)
			return
		case IsJSON(path):
			graph = path
		default:
			models = append(models, path)
		}
	}
	finish := func() (err error) {
		if graph != "" {
			err = s.RunGraph(graph)
		}
		if err == nil && textfile.NeedsGuess(graph) {
			s.Library.Warn(graph, textfile.Guessed)
			s.Notice = Notice{Text: filepath.Base(graph) + ": " + textfile.Guessed}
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
	open := s.Library
	if alone {
		open = library.Empty()
	}
	s.load(models, func() (*library.Library, error) { return s.reader.ReadOnto(open, models) }, func(l *library.Library) error {
		if err := s.show(l, models); err != nil {
			return err
		}
		return finish()
	})
}

// load reads a library in the background, and uses it unless another was asked for meanwhile.
func (s *Session) load(paths []string, read func() (*library.Library, error), use func(*library.Library) error) {
	s.request++
	request := s.request
	s.Loading, s.tried, s.retry = filepath.Base(paths[0]), nil, nil
	s.start(func() func() {
		l, err := read()
		return func() {
			if request != s.request {
				return
			}
			if s.Loading = ""; err != nil {
				s.tried, s.retry = paths, func() { s.load(paths, read, use) }
				s.Report(err)
			} else {
				s.Notice = Notice{}
				s.Report(errors.Join(use(l), errors.Join(l.Problems...)))
			}
			s.watch()
		}
	})
}

// show starts on a newly opened library, at the first clip of the paths that were added.
func (s *Session) show(l *library.Library, added []string) error {
	before := s.Scene
	another := l.Path != s.Library.Path
	if another {
		s.Scene = newScene()
		s.Speed, s.Overlays, s.InPlace = before.Speed, before.Overlays, before.InPlace
	}
	if err := s.setLibrary(l); err != nil {
		s.Scene = before
		return err
	}
	if another {
		s.SetView(ThreeQuarter)
	}
	first := slices.IndexFunc(l.Origins, func(o library.Origin) bool {
		return slices.Contains(added, o.Path) || slices.Contains(added, filepath.Dir(o.Path))
	})
	if first >= 0 {
		s.Play(l.ClipNames[first])
	}
	s.Frame()
	notes := firstWarnings(l)
	if i := slices.IndexFunc(l.Origins, func(o library.Origin) bool { return o.Retargeted }); i >= 0 {
		notes = append(notes, fmt.Sprintf("Retargeted %s onto %s.", filepath.Base(l.Origins[max(i, first)].Path), filepath.Base(l.Path)))
	}
	s.Notice = Notice{Text: strings.Join(notes, "\n")}
	return nil
}

// firstWarnings returns as many as a notice has room for.
func firstWarnings(l *library.Library) []string {
	return slices.Clone(l.Warnings[:min(len(l.Warnings), 3)])
}

// setLibrary replaces the character, and keeps the scene.
func (s *Session) setLibrary(l *library.Library) error {
	c, err := newCast(s.svc, l)
	if err != nil {
		return fmt.Errorf("%s: %w", l.Path, err)
	}
	s.dismiss(s.cast)
	s.cast, s.Library, s.Files, s.takes, s.graph, s.stale = c, l, l.Paths, [2]*take{}, nil, true
	s.scratch = scratch{}
	if l.Clip(s.Clip) < 0 && len(l.ClipNames) > 0 {
		s.Clip = l.ClipNames[0]
	}
	s.check()
	keep := s.watched()
	go s.reader.Forget(keep) // It waits for any read.
	if s.Graph != "" {
		s.Report(s.RunGraph(s.Graph))
	}
	return nil
}

// watched lists the paths that the scene is made of.
func (s *Session) watched() []string {
	paths := slices.Concat(s.Files, s.Library.Dependencies(), s.tried, []string{s.Graph})
	for path := range s.guests {
		paths = append(paths, s.guestFiles(path)...)
	}
	return paths
}

// guestFiles lists the paths that a zone's model is made of.
func (s *Session) guestFiles(path string) []string {
	if guest := s.guests[path]; guest != nil {
		return append(guest.Dependencies(), path)
	}
	return []string{path}
}

// reload reads again whatever some changed files are part of.
func (s *Session) reload(changed []string) {
	affected := func(paths ...string) bool {
		return slices.ContainsFunc(changed, func(file string) bool { return library.Affects(file, paths) })
	}
	files := s.Files
	switch parts := slices.Concat(files, s.Library.Dependencies()); {
	case affected(s.tried...):
		s.retry()
	case affected(parts...) && s.Loading != "":
		s.watcher.again(changed)
	case affected(parts...):
		s.load(files, func() (*library.Library, error) { return s.reader.Read(files) }, func(l *library.Library) error {
			s.Notice = Notice{Text: "Reloaded " + filepath.Base(changed[0]) + "."}
			return s.setLibrary(l)
		})
	case affected(s.Graph):
		s.Notice = Notice{Text: "Reloaded " + filepath.Base(s.Graph) + "."}
		s.Report(s.RunGraph(s.Graph))
	}
	for path := range s.guests {
		if affected(s.guestFiles(path)...) {
			s.invite(path)
		}
	}
}

func (s *Session) openScene(path string, then func() error) {
	scene, err := ReadScene(path)
	if err != nil {
		s.Report(err)
		return
	}
	s.load(scene.Files, func() (*library.Library, error) { return s.reader.Read(scene.Files) }, func(l *library.Library) error {
		b, err := newBoard(scene.Zones, scene.Preview)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if textfile.NeedsGuess(path) {
			l.Warn(path, textfile.Guessed)
		}
		l.Warn(path, scene.missingFrom(l)...)
		s.Notice = Notice{Text: strings.Join(firstWarnings(l), "\n")}
		before := s.Scene
		s.Scene, s.Zones, s.Preview = scene, nil, nil
		if err := s.setLibrary(l); err != nil {
			s.Scene = before
			return err
		}
		s.board, s.Path, s.framing = b, path, framing{wanted: scene.Camera.Distance == 0, crowds: true}
		s.adoptRecovery()
		if scene.Camera == (Camera{}) {
			s.Camera = s.ViewAngles(ThreeQuarter)
		}
		if then != nil {
			return then()
		}
		return nil
	})
}

// Save writes the scene, whole or not at all. A zone that is still a preview is not part of it.
func (s *Session) Save(path string) error {
	if len(s.Files) == 0 {
		return errors.New("there is nothing to save: no file is open")
	}
	if err := s.Spare(path); err != nil {
		return err
	}
	scene := s.Scene
	scene.Zones, path = s.board.list(), absolute(path)
	if err := writeScene(path, scene); err != nil {
		return err
	}
	s.Path, s.board.saved, s.Notice = path, scene.Zones, Notice{Text: "Saved " + filepath.Base(path) + "."}
	return nil
}
